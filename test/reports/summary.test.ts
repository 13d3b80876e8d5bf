import { describe, expect, test } from 'vitest';
import {
  arrivals,
  deployment,
  findingOf,
  flavor,
  job,
  passes,
  pod,
  pool,
  preemption,
  queue,
  resultsOf,
  settings,
  summaryOf,
} from './scenarios.ts';

const threeInLine = [pool(1), pod('a'), pod('b'), pod('c')];

describe('times', () => {
  test('jobs in line wait for those before them', () => {
    const summary = summaryOf(settings(), threeInLine);
    expect(summary.wait).toEqual({ count: 3, mean: 60, p50: 60, p90: 120, p95: 120, p99: 120, max: 120 });
    expect(summary).toMatchObject({
      jobs: { submitted: 3, succeeded: 3 },
      completionTime: { mean: 120 },
      slowdown: { mean: 2 },
      admissionWait: { count: 0, mean: null },
      waitByCause: { 'noRoom:cpu': 60 },
      makespan: 180,
      throughput: { jobsPerHour: 60 },
      allocation: { cpu: 1 },
    });
  });

  test('a job that still waits counts with its wait so far', () => {
    const summary = summaryOf(settings({ until: '90s' }), threeInLine);
    expect(summary).toMatchObject({
      jobs: { succeeded: 1, running: 1, waiting: 1 },
      pods: { created: 3, succeeded: 1, running: 1, pending: 1 },
      wait: { count: 3, max: 90 },
      schedulingWait: { count: 3, max: 90 },
      stillWaiting: 1,
      neverStarted: 0,
    });
    expect(findingOf(summary, 'still-waiting')).toContain('1 job still waiting');
  });

  test('the causes add up to the wait, overall and in every group', () => {
    const work = (name, options) =>
      arrivals(name, 'exponential(25s)', 400, job('', { duration: 'exponential(60s)', startup: '3s', ...options }));
    const summary = summaryOf(
      settings({ controlPlane: { bindsPerSecond: 1 }, until: '2h' }),
      [
        pool(3, { cpu: 3 }),
        flavor,
        ...queue('a', { cpu: 5 }, { queueingStrategy: 'StrictFIFO' }),
        ...queue('b', { cpu: 8 }),
      ],
      [work('small', { queue: 'a' }), work('wide', { queue: 'b', pods: 2, cpu: 2 })],
    );
    expect(Object.keys(summary.waitByCause)).toEqual(expect.arrayContaining(['queueQuota', 'startup', 'fragments']));
    for (const { wait, waitByCause } of [
      summary,
      ...Object.values(summary.by.queue),
      ...Object.values(summary.by.class),
    ]) {
      expect(Object.values(waitByCause).reduce((sum, part) => sum + part)).toBeCloseTo(wait.mean, 6);
    }
    expect(findingOf(summary, 'queue-wait')).toMatch(/^Jobs in queue . waited .* for /);
  });

  test('rate limits are named when they cause the waiting', () => {
    const summary = summaryOf(pool(20, { cpu: 100 }), arrivals('burst', '0s', 1600, pod('')));
    expect(findingOf(summary, 'rate-limit')).toContain('API rate limits caused 100%');
  });
});

describe('the window', () => {
  const work = [pool(4), pod('early', { duration: '100s' }), pod('late', { at: '200s', duration: '200s' })];

  test.each([
    ['ends at the last arrival', {}, { from: 0, to: 200 }, 100 / 800],
    ['ends at until', { until: '1000s' }, { from: 0, to: 1000 }, 300 / 4000],
    ['starts after the warm-up', { warmup: '50s' }, { from: 50, to: 200 }, 50 / 600],
  ])('%s', (_, spec, window, cpu) => {
    expect(summaryOf(settings(spec), work)).toMatchObject({ window, allocation: { cpu: expect.closeTo(cpu, 8) } });
  });

  test('covers the whole run if all work arrives in its first tenth', () => {
    expect(summaryOf(settings(), pool(2), pod('a', { at: '5s' })).window).toEqual({ from: 0, to: 65 });
  });

  test('jobs of the warm-up are counted but not timed', () => {
    expect(summaryOf(settings({ warmup: '50s' }), work)).toMatchObject({ jobs: { submitted: 2 }, wait: { count: 1 } });
  });
});

test('a preemption shows as an eviction, a requeue, lost work and a longer total wait', () => {
  const summary = summaryOf(preemption);
  const figures = {
    evictions: { Preempted: 1 },
    requeues: 1,
    lostGpuHours: 1,
    wait: { max: 0 },
    totalWait: { max: 300 },
  };
  expect(summary).toMatchObject({
    ...figures,
    pods: { created: 3, preempted: 1, succeeded: 2 },
    cost: 24,
    idleCost: 0.5,
  });
  expect(summary.by.queue.main).toMatchObject({ ...figures, cost: 23.5 });
  expect(Object.keys(summary.by.priority)).toEqual(['0', '100']);
  expect(summary.allocation.cpu - summary.goodput.cpu).toBeCloseTo(10 / 120, 8);
});

test('pods that linger on a deleted node hold nothing', () => {
  const timeline = [{ at: '10s', kubectl: 'delete node pool-0' }];
  const summary = summaryOf(
    settings({ timeline, until: '30s' }),
    pool(2, {}, { hourlyCost: 3600 }),
    pod('a'),
    pod('b'),
  );
  expect(summary).toMatchObject({ allocation: { cpu: 1 }, cost: 40, idleCost: 0, nodes: { max: 2, final: 1 } });
});

test('a job that can never start is explained in the words of Kueue or the scheduler', () => {
  const reasonFor = (work) => findingOf(summaryOf(pool(1), flavor, queue('main', { cpu: 1 }), work), 'never-started');
  expect(reasonFor(job('wide', { queue: 'main', pods: 2 }))).toMatch(/default\/wide.*insufficient quota for cpu/);
  expect(reasonFor(pod('huge', { cpu: 2 }))).toMatch(/default\/huge.*1 Insufficient cpu/);
});

test('a backlog that is still growing is flagged, with its queue', () => {
  const work = (name, interval) => arrivals(name, interval, 300, job('', { queue: name }));
  const summary = summaryOf(
    settings(),
    pool(9),
    flavor,
    queue('a', { cpu: 1 }),
    queue('b', { cpu: 1 }),
    work('a', '50s'),
    work('b', '61s'),
  );
  expect(summary.backlog).toMatchObject({ growing: true, growingQueues: ['a'] });
});

test('a Job with no duration is named, with the annotation to add', () => {
  expect(findingOf(summaryOf(pool(1), job('forever', { duration: '' })), 'never-ends')).toMatch(
    /default\/forever.*kubecast\/duration/,
  );
});

test('where no job succeeds, the throughput is a plain zero', () => {
  expect(summaryOf(pool(1), job('forever', { duration: '' }), settings({ until: '1h' })).throughput.jobsPerHour).toBe(
    0,
  );
});

test('the warm-up leaves out its jobs whole, and says so of those that still wait', () => {
  const jobs = ['a', 'b', 'c'].map((name) => job(name, { queue: 'main' }));
  const summary = summaryOf(
    settings({ warmup: '30s', until: '90s' }),
    pool(1),
    flavor,
    queue('main', { cpu: 1 }),
    jobs,
  );
  expect(summary.schedulingWait.count).toBe(0);
  expect(findingOf(summary, 'still-waiting')).toContain('1 came in the warm-up');
});

test('a Job whose pod a failed node cannot stop is explained', () => {
  const summary = summaryOf(
    settings({ timeline: [{ at: '30s', fail: 'pool-0' }] }),
    pool(2),
    job('a', { pods: 2, duration: '20m' }),
  );
  expect(findingOf(summary, 'stuck')).toContain('a failed node cannot stop');
});

describe('services', () => {
  const outage = (startup) => [
    settings({
      timeline: [
        { at: '10m', kubectl: 'taint node pool-0 down:NoExecute' },
        { at: '15m', kubectl: 'taint node pool-0 down-' },
      ],
    }),
    pool(1, { cpu: 2 }),
    deployment('web', 2, { startup }),
  ];

  test('are down from their eviction until replacements are ready, but not while first starting', () => {
    const summary = summaryOf(outage('20s'));
    expect(summary.by.service).toEqual({
      'default/web': { desired: 2, ready: 2, minReady: 0, secondsDown: 320, secondsDegraded: 320 },
    });
    expect(summary.pods.evicted).toBe(2);
    expect(findingOf(summary, 'zero-startup')).toBeUndefined();
  });

  test('say when their availability rests on a start-up time of 0', () => {
    expect(findingOf(summaryOf(outage('0s')), 'zero-startup')).toContain('kubecast/startup');
  });

  test('that never came up do not pass as never down', () => {
    const summary = summaryOf(pool(1), deployment('web', 1, { cpu: 2 }));
    expect(summary.services).toMatchObject({ count: 1, neverUp: 1, secondsDown: 0 });
    expect(passes(summary, 'services.secondsDown == 0')).toBe(false);
  });

  test('that are down when a run with no stated end stops do not pass as briefly down', () => {
    const left = (spec) =>
      summaryOf(settings({ timeline: [{ at: '1m', fail: 'pool-0' }], ...spec }), pool(1), deployment('web', 1));
    expect(findingOf(left(), 'service-down')).toContain('default/web from when the run ended');
    expect(passes(left(), 'services.secondsDown < 1h')).toBe(false);
    expect(passes(left(), 'by.service.*.secondsDegraded < 1h')).toBe(false);
    expect(passes(left({ until: '10m' }), 'services.secondsDown < 1h')).toBe(true);
  });

  test('that are deleted are not missed', () => {
    const summary = summaryOf(
      settings({ timeline: [{ at: '1m', kubectl: 'delete deploy web' }], until: '5m' }),
      pool(1),
      deployment('web', 1),
    );
    expect(summary.by.service['default/web']).toEqual({
      desired: 0,
      ready: 0,
      minReady: 1,
      secondsDown: 0,
      secondsDegraded: 0,
    });
  });

  test('that block a drain are named, and fail any assertion', () => {
    const spec = { minAvailable: 1, selector: { matchLabels: { app: 'web' } } };
    const budget = { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: { name: 'keep' }, spec };
    const summary = summaryOf(
      settings({ timeline: [{ at: '1m', kubectl: 'drain pool-0' }] }),
      pool(1),
      deployment('web', 1),
      budget,
    );
    expect(findingOf(summary, 'drain-unfinished')).toContain('keep');
    expect(passes(summary, 'services.secondsDown == 0')).toBe(false);
  });

  test('that are evicted and replaced for ever are named', () => {
    const web = deployment('web', 1);
    web.spec.template.spec.tolerations = [
      { key: 'down', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 30 },
    ];
    const summary = summaryOf(
      settings({ timeline: [{ at: '1m', kubectl: 'taint node pool-0 down:NoExecute' }] }),
      pool(1),
      web,
    );
    expect(summary.endedBecause).toBe('retrying');
    expect(findingOf(summary, 'loop')).toContain('Deployment default/web');
  });
});

test('the summary does not depend on which outputs are asked for', async () => {
  const objects = [
    ...preemption,
    arrivals('more', 'exponential(7m)', 50, job('', { queue: 'main', duration: 'exponential(5m)' })),
  ];
  expect((await resultsOf(objects)).summary).toEqual(summaryOf(objects));
});
