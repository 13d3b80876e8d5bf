import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Samples, statisticsOf } from '../../reports/metrics/samples.ts';

function check(lists) {
  const samples = lists.map((values) => {
    const list = new Samples();
    for (const value of values) list.add(value);
    return list;
  });
  const sorted = Float64Array.from(lists.flat()).sort();
  const at = (percent) => sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? null;
  const mean = sorted.length > 0 ? sorted.reduce((sum, value) => sum + value) / sorted.length : null;
  const expected = { count: sorted.length, mean, p50: at(50), p90: at(90), p95: at(95), p99: at(99), max: at(100) };
  expect(statisticsOf(samples, 1)).toEqual(expected);
}

test('statistics by selection equal those by sorting', () => {
  fc.assert(fc.property(fc.array(fc.array(fc.nat(20), { size: 'large' }), { maxLength: 4 }), check));
});

test.each([
  ['rising', (at) => at],
  ['falling', (at) => 300_000 - at],
  ['equal', () => 7],
  ['rising and then falling', (at) => Math.min(at, 300_000 - at)],
  ['scattered', (at) => (at * 7919) % 10_007],
])('long lists of %s values are exact too', (_, valueAt) => {
  check([Array.from({ length: 300_000 }, (_, at) => valueAt(at))]);
});
