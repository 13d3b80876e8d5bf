import { expect, test } from 'vitest';
import { inputsOf, plan } from '../../index.ts';
import { presentPlan } from '../../reports/studies/plan-report.ts';
import { leastPassing, lowestBetween, settleAmongNeighbours } from '../../studies/plan/least-passing.ts';
import { parseParameter } from '../../studies/vary.ts';
import { arrivals, flavor, job, pod, pool, queue, settings, yamlOf } from '../reports/scenarios.ts';

const COUNT = 'NodePool/pool.spec.count';
const planOf = (objects, vary, assert, options) =>
  plan(inputsOf(yamlOf([settings(), ...objects])), { vary, assert, workers: 0, ...options });
const burst = (count, work = pod('')) => arrivals('burst', '0s', count, work);

function erlangWait(servers, load, service) {
  let blocking = 1;
  for (let n = 1; n <= servers; n++) blocking = (load * blocking) / (n + load * blocking);
  return ((blocking / (1 - (load / servers) * (1 - blocking))) * service) / (servers - load);
}

test.each([6.5, 1.4])("on M/M/c the plan for a mean wait of %d s is Erlang C's", async (target) => {
  const work = arrivals('work', 'exponential(10s)', 30_000, pod('', { duration: 'exponential(100s)' }));
  const { values, tried } = await planOf([pool(1), work], [`${COUNT}=1..100`], [`wait.mean < ${target}`]);
  let servers = 11;
  while (erlangWait(servers, 10, 100) >= target) servers++;
  expect(values).toEqual({ [COUNT]: servers });
  expect(tried.some(({ gaveUp }) => gaveUp)).toBe(true);
});

test('the search finds every threshold', async () => {
  for (let size = 1; size < 40; size++)
    for (let least = 0; least <= size; least++)
      for (const stride of [1, 3, Infinity])
        expect(await leastPassing(async (position) => position >= least, -1, size, stride)).toBe(least);
});

test('a value that passes just below one that fails is found', async () => {
  expect(await settleAmongNeighbours(async (position) => position >= 10 || position === 8, 10)).toBe(8);
});

test('several pools give the cheapest mix', async () => {
  const large = { ...pool(0, { cpu: 4 }, { hourlyCost: 3 }), metadata: { name: 'large' } };
  const vary = [`${COUNT}=0..60`, 'NodePool/large.spec.count=0..40'];
  const { values } = await planOf([pool(0, {}, { hourlyCost: 1 }), large, burst(42)], vary, ['wait.max <= 0s'], {
    seeds: 2,
  });
  expect(Object.values(values)).toEqual([2, 10]);
});

test('more nodes help a queue only when its quota grows with them', async () => {
  const objects = [pool(2), flavor, ...queue('main', { cpu: 2 }), burst(9, job('', { queue: 'main' }))];
  const fixed = await planOf(objects, [`${COUNT}=1..20`], ['wait.max < 1s']);
  expect(fixed.values).toBeNull();
  expect(fixed.notes.join(' ')).toMatch(/Even the largest value fails.*queue quota.*--scale-quota/);
  const scaled = await planOf(objects, [`${COUNT}=1..20`], ['wait.max < 1s'], { scaleQuota: ['plain'] });
  expect(scaled.values).toEqual({ [COUNT]: 9 });
});

test('a quota can be planned', async () => {
  const path = 'ClusterQueue/main.spec.resourceGroups[0].flavors[0].resources[name=cpu].nominalQuota';
  const objects = [pool(20), flavor, ...queue('main', { cpu: 2 }), burst(12, job('', { queue: 'main' }))];
  expect((await planOf(objects, [`${path}=1..20`], ['wait.max <= 2m'])).values).toEqual({ [path]: 4 });
});

test('a cap on cost is checked on the answer, and does not mislead the search', async () => {
  const objects = [pool(1, {}, { hourlyCost: 60 }), burst(5)];
  const capped = (cost) => planOf(objects, [`${COUNT}=1..100`], ['wait.max < 1s', `cost < ${cost}`]);
  expect([(await capped(6)).values, (await capped(4)).values]).toEqual([{ [COUNT]: 5 }, null]);
});

test('a backlog that is still growing is flagged', async () => {
  const { notes } = await planOf(
    [pool(1), arrivals('work', '10s', 500, pod(''))],
    [`${COUNT}=1..10`],
    ['wait.max < 1d'],
  );
  expect(notes).toContainEqual(expect.stringContaining('still growing'));
});

test.each([
  ['1..3,8', ['1', '2', '3', '8']],
  ['10..25:5', ['10', '15', '20', '25']],
  ['1.0..1.2', ['1', '1.1', '1.2']],
  ['512Gi..1Ti:256Gi', ['512Gi', '768Gi', '1024Gi']],
  ['uniform(1s, 2s),{a: 1, b: 2},"x,y"', ['uniform(1s, 2s)', '{a: 1, b: 2}', '"x,y"']],
])('--vary reads %s', (text, values) => {
  expect(parseParameter(`Kind/a.spec[name=cpu].b=${text}`)).toEqual({ path: 'Kind/a.spec[name=cpu].b', values });
});

test.each(['5..1', '1..5:0', '1m..2h', '1..x', '1,,2', '1..999999999999'])('--vary refuses %s', (text) => {
  expect(() => parseParameter(`Kind/a.spec.b=${text}`)).toThrow('--vary');
});

test('a bad start is not given up when far more jobs follow than their mean interval suggests', async () => {
  // The one busy hour is not typical of the cycle of rates, which would bring 1,440 jobs in that time.
  const later = arrivals('later', '0.1s', undefined, pod('', { duration: '0s' }));
  Object.assign(later.spec, {
    from: '10h',
    until: '11h',
    hourlyRate: Array.from({ length: 25 }, (_, hour) => +(hour === 10)),
  });
  const objects = [pool(1), burst(9000, pod('', { duration: '1s' })), later];
  const { values } = await planOf(objects, [`${COUNT}=1`], ['wait.mean < 20m'], { seeds: 1 });
  expect(values).toEqual({ [COUNT]: 1 });
});

test('a target may name a class that has not arrived when a run is given up', async () => {
  const objects = [pool(1), arrivals('early', '1s', 20_000, pod('', { duration: '2s' })), pod('last', { at: '1d' })];
  const targets = ['wait.max < 1s', 'by.class.Pod.wait.max < 1s'];
  const { values, tried } = await planOf(objects, [`${COUNT}=1..3`], targets, { seeds: 1 });
  expect([values, tried[0].gaveUp]).toEqual([{ [COUNT]: 2 }, true]);
});

test('a value at which nothing can run is tried without error, and is left off the curve', async () => {
  const result = await planOf([pool(1), burst(2)], [`${COUNT}=0..2`], ['wait.max < 1s', 'allocation.cpu > 10%']);
  expect(result.values).toEqual({ [COUNT]: 2 });
  const { tables, sections } = presentPlan(result);
  expect(tables[0].rows[0].at(-1)).toBe('2 jobs not run');
  expect(sections[0].charts[0].x.values).toEqual([1, 2]);
});

test('fixed nodes are planned where they cost less than autoscaled ones, though none are needed', async () => {
  const autoscale = { min: 0, max: 9, provisionTime: '1m' };
  const elastic = { ...pool(0, {}, { hourlyCost: 3, autoscale }), metadata: { name: 'elastic' } };
  const objects = [pool(0, {}, { hourlyCost: 1 }), elastic, burst(6, pod('', { duration: '10h' }))];
  const vary = [`${COUNT}=0..20`, 'NodePool/elastic.spec.autoscale.max=8,9'];
  const { values } = await planOf(objects, vary, ['wait.max < 1h'], { seeds: 2 });
  expect(Object.values(values)).toEqual([6, 8]);
});

test('the search finds the bottom of every valley', async () => {
  for (let last = 0; last < 30; last++)
    for (let bottom = 0; bottom <= last; bottom++)
      expect(await lowestBetween(async (position) => Math.abs(position - bottom), 0, last)).toBe(bottom);
});
