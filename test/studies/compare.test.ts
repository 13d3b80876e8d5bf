import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { buildScenario, compare, inputsOf, summarize } from '../../index.ts';
import { estimateOf } from '../../reports/studies/estimate.ts';
import { arrivals, pod, pool, settings, temporaryFolder, yamlOf } from '../reports/scenarios.ts';

const work = arrivals('work', 'exponential(20s)', 1500, pod('', { duration: 'exponential(60s)' }));
const cluster = (name, ...objects) => ({ name, inputs: inputsOf(yamlOf([settings(), work, ...objects])) });
const compared = (contenders, options) => compare(contenders, { workers: 0, ...options });

test("an interval is Student's", () => {
  const { mean, low, high } = estimateOf([1, 2, 3, 4, 5]);
  expect([mean, low.toFixed(4), high.toFixed(4)]).toEqual([3, '1.0368', '4.9632']);
  expect(estimateOf([7])).toEqual({ mean: 7, low: null, high: null, seeds: 1 });
});

test('differences are paired by seed, on the same arrivals', async () => {
  const { seeds, scenarios, notes } = await compared([cluster('four', pool(4)), cluster('six', pool(6))]);
  const [four, six] = scenarios;
  expect([seeds, notes]).toEqual([[1, 2, 3, 4, 5], []]);
  const paired = estimateOf(seeds.map((_, seed) => six.summaries[seed].wait.mean - four.summaries[seed].wait.mean));
  expect(six.delta['wait.mean']).toEqual({ ...paired, withinNoise: false });
  expect(paired.high).toBeLessThan(0);
  expect(six.delta['jobs.submitted']).toMatchObject({ mean: 0, high: 0 });
});

test.each([
  ['delta.wait.p95 < 1s', 6, true],
  ['delta.wait.p95 < 1s', 4, false],
  ['delta.wait.mean < 10%', 4, false],
  ['delta.wait.mean < -10%', 6, true],
  ['delta.by.class.*.wait.p95 < 1h', 4, true],
  ['delta.evictions.Preempted <= 0', 4, true],
  ['jobs.succeeded == 1500', 4, true],
])('%s with %i nodes against 5 is %s', async (assertion, nodes, passed) => {
  const { assertions } = await compared([cluster('a', pool(5)), cluster('b', pool(nodes))], {
    assert: [assertion],
    seeds: 2,
  });
  expect(assertions).toMatchObject([{ passed }]);
});

test('a change that refuses work does not pass as faster', async () => {
  const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'few' }, spec: { hard: { pods: 3 } } };
  const result = await compared([cluster('a', pool(4)), cluster('b', pool(4), quota)], {
    assert: ['delta.wait.p95 < 1m'],
  });
  expect(result.scenarios[1].delta['wait.p95'].mean).toBeLessThan(0);
  expect(result.assertions[0]).toMatchObject({ passed: false, message: expect.stringContaining('rejected') });
});

test('a saved result sets the seed, and results with no seed in common are refused', async () => {
  const live = cluster('live', pool(4));
  const saved = (seed) => ({ name: `saved-${seed}`, summaries: [summarize(buildScenario(live.inputs, { seed }))] });
  const { seeds, scenarios, notes } = await compared([saved(7), live]);
  expect([seeds, scenarios[1].delta['wait.mean'].mean]).toEqual([[7], 0]);
  expect(notes).toEqual([expect.stringContaining('One seed gives no interval')]);
  await expect(compared([saved(1), saved(2)])).rejects.toThrow('share no seed');
});

test('says when a fixed trace leaves demand out of the intervals', async () => {
  const folder = temporaryFolder();
  fs.writeFileSync(path.join(folder, 'jobs.csv'), 'submit,duration,cpu\n0,60,1\n5,60,1\n');
  const trace = { apiVersion: 'kubecast/v1', kind: 'Trace', metadata: { name: 'past' }, spec: { file: 'jobs.csv' } };
  const replay = (nodes) => ({
    name: `${nodes}`,
    inputs: inputsOf(yamlOf([trace, pool(nodes)]), path.join(folder, 'a.yaml')),
  });
  expect((await compared([replay(1), replay(2)])).notes).toEqual([
    expect.stringContaining('leave out variation in demand'),
  ]);
});
