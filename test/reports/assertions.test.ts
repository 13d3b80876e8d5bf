import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkAssertions, parseAssertion, parseSummaryAssertion, refuseUncheckable } from '../../reports/assertions.ts';
import { formatPath } from '../../reports/summary-path.ts';
import { ValueError } from '../../sim/model/value-error.ts';
import { summarize } from '../../studies/run.ts';
import {
  arrivals,
  deployment,
  flavor,
  job,
  passes,
  pod,
  pool,
  preemption,
  queue,
  scenarioOf,
  settings,
  summaryOf,
} from './scenarios.ts';

const summary = summaryOf(preemption);

test.each([
  ['totalWait.max <= 5m', true],
  ['totalWait.max<5m', false],
  ['totalWait.max = 300', true],
  ['by.queue.*.totalWait.max > 4m59s', true],
  ['by.priority.*.totalWait.max < 1s', false],
  ['by.priority.100.totalWait.max < 1s', true],
  ['allocation["nvidia.com/gpu"] > 97%', true],
  ["goodput.'nvidia.com/gpu' > 0.97", false],
  ['allocation.nvidia.com/gpu < 99 %', true],
  ['evictions.Preempted == 1', true],
  ['evictions.PodsReadyTimeout == 0', true],
  ['waitByCause.* < 1s', true],
  ['drains.length == 0', true],
  ['endedBecause == finished', true],
  ['backlog.growing != false', false],
])('%s is %s', (text, expected) => {
  expect(passes(summary, text)).toBe(expected);
});

test.each([
  ['wait.p95', /not an assertion/],
  ['wait.p95 < soon', /not a duration/],
  ['wait..p95 < 1', /not a path/],
  ['wait.p97 < 5m', /matches nothing: wait has count, mean, p50/],
  ['by.queue.other.wait.p95 < 5m', /by.queue has main/],
  ['by.cluster.*.wait.p95 < 5m', /matches nothing/],
  ['evictions.Prempted == 0', /matches nothing/],
  ['waitByCause.quota < 1s', /matches nothing/],
  ['constructor.name == Object', /matches nothing/],
  ['wait < 5m', /such as wait.mean/],
  ['allocation.cpu < 5m', /is a share/],
  ['wait.p95 < 5%', /is a duration/],
])('%s is bad usage', (text, message) => {
  expect(() => passes(summary, text)).toThrow(message);
});

test.each([
  ['wiat.p95 < 5m', /the summary has jobs, wait, /],
  ['by.queue.*.wait.p97 < 5m', /by.queue.\*.wait has count, mean/],
  ['by.queue.a.b.wiat.p95 < 5m', /matches nothing/],
  ['by.queue.main.wiat < 5m', /by.queue.main has jobs, wait/],
  ['by.team.*.wait.p95 < 5m', /by has queue, namespace/],
  ['by.service.*.minredy > 1', /has desired, ready, minReady/],
  ['evictions.Prempted == 0', /evictions has Preempted/],
  ['waitByCause.quota < 1s', /queueQuota.*noRoom:RESOURCE/],
  ['by.queue.main.wait < 5m', /such as by.queue.main.wait.mean/],
  ['allocation.cpu < 5m', /is a share/],
])('%s is refused before any run', (text, message) => {
  expect(() => parseSummaryAssertion(text)).toThrow(message);
});

test('a queue that the scenario lacks is refused before the run', () => {
  const refuse = (name) => () =>
    refuseUncheckable(parseAssertion(`by.queue.${name}.wait.p95 < 5m`), scenarioOf(preemption));
  expect(refuse('mian')).toThrow('by.queue has main');
  expect(refuse('main')).not.toThrow();
});

test('no figure of a summary is refused before the run', () => {
  const timeline = [{ at: '1m', kubectl: 'drain pool-0 --force' }];
  const rich = summaryOf(settings({ timeline }), pool(2), deployment('web.v1', 1), pod('a'), pod('b'));
  const figures = (value, keys) =>
    Object(value) === value
      ? Object.keys(value).flatMap((key) => figures(value[key], [...keys, key]))
      : [[keys, value]];
  for (const [keys, value] of [...figures(summary, []), ...figures(rich, [])])
    for (const path of [formatPath(keys), keys.join('.')])
      expect(parseSummaryAssertion(`${path} != ${Number.isFinite(value ?? 0) ? 1 : 'word'}`).operator).toBe('!=');
});

test('any text gives a verdict or a clear error', () => {
  const pieces = [
    'wait',
    'by',
    'queue',
    'p95',
    'services',
    'drains',
    'evictions',
    '__proto__',
    '*',
    '.',
    '.',
    '[',
    ']',
    '"',
    '0',
    ' ',
    '<',
    '==',
    '5m',
    '%',
    '-',
  ];
  const soup = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));
  const texts = fc.oneof(
    fc.string(),
    soup,
    soup.map((path) => `${path} < 1`),
  );
  const check = (text) => {
    try {
      expect(checkAssertions(summary, [parseAssertion(text)])).toHaveLength(1);
    } catch (error) {
      expect(error).toBeInstanceOf(ValueError);
    }
  };
  fc.assert(fc.property(texts, check), { numRuns: 3000 });
});

test('an assertion over no samples fails', () => {
  const idle = summaryOf(pool(1));
  expect(['wait.p95 < 5m', 'wait.p95 > 5m', 'services.secondsDown == 0'].filter((text) => passes(idle, text))).toEqual(
    [],
  );
});

describe('a starved cluster does not look fast', () => {
  const quick = [
    pool(4),
    flavor,
    ...queue('main', { cpu: 4 }),
    arrivals('quick', '2m', 200, job('', { queue: 'main' })),
  ];
  const quota = {
    apiVersion: 'v1',
    kind: 'ResourceQuota',
    metadata: { name: 'small' },
    spec: { hard: { 'requests.cpu': 3 } },
  };
  const starved = {
    'a pod that fits no node': [pod('huge', { cpu: 2 })],
    'a rejected pod': [quota, pod('huge', { cpu: 4 })],
    'a Job whose pods exceed a whole ResourceQuota': [quota, job('huge', { cpu: 4 })],
    'a Job above its queue’s quota': [job('wide', { queue: 'main', pods: 5 })],
    'a Job for a missing queue': [job('lost', { queue: 'missing' })],
    'a pod that never starts': [pod('hung', { startup: 'never' })],
  };

  test('while a healthy one passes', () => {
    expect(passes(summaryOf(settings(), quick), 'wait.p95 < 1s')).toBe(true);
  });

  describe.each([{}, { until: '3h' }])('with the settings %o', (spec) => {
    test.each(Object.entries(starved))('%s misses every waiting target', (_, objects) => {
      const result = summaryOf(settings(spec), quick, objects);
      expect(result.wait.p95).toBe(0);
      expect(result.findings[0].severity).toBe('problem');
      for (const text of ['wait.p95 < 1000d', 'completionTime.p50 <= 1000d', 'by.queue.*.wait.p50 < 1000d']) {
        expect(passes(result, text), text).toBe(false);
      }
      expect(passes(result, 'by.class.quick.wait.p95 < 1s')).toBe(true);
    });
  });
});

test('a run is given up only once its target is lost', () => {
  const runWith = (nodes) => {
    const scenario = scenarioOf(settings(), pool(nodes), arrivals('work', 'exponential(10s)', 30_000, pod('')));
    return summarize(scenario, { giveUpOn: [parseAssertion('wait.p95 < 5m')] });
  };
  expect(runWith(9)).toMatchObject({ endedBecause: 'finished', jobs: { succeeded: 30_000 } });
  const hopeless = runWith(3);
  expect(hopeless.endedBecause).toBe('hopeless');
  expect(hopeless.jobs.submitted).toBeLessThan(15_000);
});
