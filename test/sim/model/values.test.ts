import { expect, test } from 'vitest';
import { randomStream } from '../../../sim/engine/random.ts';
import { parseDistribution, samplerOf } from '../../../sim/model/distribution.ts';
import { formatDuration, parseDuration } from '../../../sim/model/duration.ts';
import { amountOf, formatQuantity, parseQuantity } from '../../../sim/model/quantity.ts';

test.each([
  ['cpu', '0.1', 100],
  ['cpu', '1500u', 2],
  ['memory', '1.5Gi', 1.5 * 2 ** 30],
  ['memory', '12e6', 12e6],
  ['memory', '400m', 1],
])('%s %s counts as %d', (resource, text, amount) => {
  expect(amountOf(resource, text)).toBe(amount);
});

test.each([
  ['1000', '1k'],
  ['1.2e9', '1200e6'],
  ['0.334', '334m'],
  ['1.5Gi', '1536Mi'],
  ['0.5Ki', '512'],
])('the API server prints %s as %s', (text, canonical) => {
  expect(formatQuantity(parseQuantity(text))).toBe(canonical);
});

test.each([
  ['1h30m', 5400e6],
  ['2d', 172_800e6],
  ['250ms', 250e3],
  [1.5, 1.5e6],
])('%s is %d microseconds, and prints back', (text, time) => {
  expect([parseDuration(text), parseDuration(formatDuration(time))]).toEqual([time, time]);
});

function sorted(unit, text) {
  return Float64Array.from({ length: 40_000 }, samplerOf(parseDistribution(unit, text), randomStream(1, text))).sort();
}

test('distributions have the figures that they are written with', () => {
  const lognormal = sorted('duration', 'lognormal(10s, 100s)');
  expect(lognormal[20_000] / 10e6).toBeCloseTo(1, 1);
  expect(lognormal[38_000] / 100e6).toBeCloseTo(1, 1);
  expect(sorted('duration', 'exponential(1m)').reduce((sum, time) => sum + time) / 40_000 / 60e6).toBeCloseTo(1, 1);
  expect(sorted('count', 'uniform(1, 4)').indexOf(2) / 10_000).toBeCloseTo(1, 1);
  expect(sorted('memory', 'uniform(1Mi, 1Gi)').every((bytes) => bytes % 2 ** 20 === 0)).toBe(true);
});
