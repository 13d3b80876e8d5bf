import { describe, expect, test } from 'vitest';
import { arrivals, job, node, object, pod, scenario, steps, summaryOf, watch } from './workloads.ts';

const failing = (duration, more = {}) => ({ timing: { duration, 'exit-code': 1 }, ...more });

describe('Job', () => {
  test('runs its completions in waves of its parallelism', () => {
    const summary = summaryOf(node('a'), job('j', { completions: 7, parallelism: 3 }, { timing: { duration: '1m' } }));
    expect(summary).toMatchObject({
      makespan: 180,
      jobs: { succeeded: 1 },
      pods: { created: 7 },
      totalWait: { max: 0 },
    });
  });

  test('doubles its backoff from 10 s up to 10 minutes', () => {
    const summary = summaryOf(node('a'), job('j', { backoffLimit: 8 }, failing('1s')));
    expect(summary.completionTime.max ?? summary.simulatedSeconds).toBe(9 + 10 + 20 + 40 + 80 + 160 + 320 + 600 + 600);
    expect(summary.jobs.failed).toBe(1);
  });

  test('under OnFailure, fails once its containers have restarted backoffLimit times', () => {
    const at = watch(node('a'), job('j', { backoffLimit: 3 }, failing('5s', { restartPolicy: 'OnFailure' })));
    // Restarts come at 5 s, at 10 + 10 s and at 25 + 20 s.
    expect(at('44s').status('Job')).toMatchObject({ active: 1 });
    expect(at('45s').status('Job').conditions.at(-1)).toMatchObject({ type: 'Failed', reason: 'BackoffLimitExceeded' });
  });

  test('ends by its success policy once the named indexes have succeeded', () => {
    const spec = {
      completionMode: 'Indexed',
      completions: 9,
      parallelism: 2,
      successPolicy: { rules: [{ succeededIndexes: '0,2-3' }] },
    };
    const status = watch(node('a'), job('j', spec, { timing: { duration: '10s' } }))('1m').status('Job');
    expect(status).toMatchObject({ completedIndexes: '0-3', completionTime: '2024-01-01T00:00:20Z' });
  });

  test('gives up an index at once under a FailIndex rule', () => {
    const podFailurePolicy = { rules: [{ action: 'FailIndex', onExitCodes: { operator: 'In', values: [1] } }] };
    const spec = {
      completionMode: 'Indexed',
      completions: 3,
      parallelism: 3,
      backoffLimitPerIndex: 5,
      podFailurePolicy,
    };
    expect(watch(node('a'), job('j', spec, failing('1s')))('2s').status('Job')).toMatchObject({
      failed: 3,
      failedIndexes: '0-2',
    });
  });

  test('drops its highest indexes when an Indexed Job shrinks', () => {
    const shrink = steps({ '5s': `patch job j -p '{"spec":{"completions":2,"parallelism":2}}'` });
    const at = watch(shrink, node('a'), job('j', { completionMode: 'Indexed', completions: 4, parallelism: 4 }));
    expect(
      at('6s')
        .names('Pod')
        .map((name) => name.slice(0, 3)),
    ).toEqual(['j-0', 'j-1']);
  });

  test('charges the wait for a ResourceQuota, retries included, to the quota', () => {
    const quota = object('v1', 'ResourceQuota', 'one', { hard: { pods: '1' } });
    const summary = summaryOf(
      node('a'),
      quota,
      pod('first', { timing: { duration: '20s' } }),
      job('j', {}, { timing: { duration: '1s' } }),
    );
    expect(summary.wait.max).toBe(1 + 2 + 4 + 8 + 16);
    expect(summary.waitByCause).toEqual({ resourceQuota: 31 / 2 });
  });

  test('in a large backlog behind a quota, takes freed quota within a retry period, without all retrying meanwhile', () => {
    const quota = object('v1', 'ResourceQuota', 'two', { hard: { pods: '2' } });
    const backlog = arrivals({ interval: '1.3s', count: 200 }, job('j', {}, { timing: { duration: '1h' } }));
    const { jobs, makespan, pods } = summaryOf(node('a'), quota, backlog);
    expect(jobs.succeeded).toBe(200);
    expect(makespan).toBeLessThan(100 * (3600 + 10));
    expect(pods.rejected).toBeLessThan(15 * 60 * 100);
  });

  test('in such a backlog, starts within a retry period of the quota being lifted', () => {
    const quota = object('v1', 'ResourceQuota', 'none', { hard: { pods: '0' } });
    const backlog = arrivals({ interval: '1.3s', count: 200 }, job('j', {}, { cpu: '100m' }));
    const at = watch(steps({ '1h': 'delete resourcequota none' }), node('a'), quota, backlog);
    expect(at('1h1m5s').running()).toHaveLength(200);
  });

  test('as a gang, makes no progress until all its pods run', () => {
    const blocker = pod('blocker', { timing: { duration: '1m' } });
    const spec = { parallelism: 2, completions: 2 };
    const gang = job('j', spec, { timing: { duration: '30s' } }, { gang: true });
    expect(watch(node('a', 2), blocker, gang)('89s').running()).toHaveLength(2);
    expect(summaryOf(node('a', 2), blocker, gang).makespan).toBe(90);
    expect(summaryOf(node('a', 2), blocker, job('j', spec, { timing: { duration: '30s' } })).makespan).toBe(60);
  });

  test('gives the same summary whether or not finished Jobs expire', () => {
    const run = (spec) =>
      summaryOf(
        node('a', 4),
        arrivals(
          { interval: 'exponential(10s)', count: 200 },
          job('j', spec, { timing: { duration: 'exponential(30s)' } }),
        ),
      );
    expect(run({ ttlSecondsAfterFinished: 3600 })).toEqual(run({}));
  });
});

describe('CronJob', () => {
  const cronJob = (spec, duration) =>
    object('batch/v1', 'CronJob', 'c', {
      schedule: '*/10 * * * *',
      jobTemplate: { spec: job('j', {}, { timing: { duration } }).spec },
      ...spec,
    });
  const hour = scenario({ until: '65m' });

  test('starts a Job at each scheduled time, and keeps the last three', () => {
    expect(summaryOf(hour, node('a'), cronJob({}, '1m')).jobs).toMatchObject({ submitted: 6, succeeded: 6 });
    expect(watch(node('a'), cronJob({}, '1m'))('65m').names('Job')).toEqual(['c-28401160', 'c-28401170', 'c-28401180']);
  });

  test.each([
    [{ concurrencyPolicy: 'Allow' }, { submitted: 6, succeeded: 4, failed: 0 }],
    // A missed time is made up for as soon as the running Job ends: at 10, 34 and 58 minutes.
    [{ concurrencyPolicy: 'Forbid' }, { submitted: 3, succeeded: 2 }],
    [
      { concurrencyPolicy: 'Forbid', startingDeadlineSeconds: 60 },
      { submitted: 2, succeeded: 2 },
    ],
    [{ concurrencyPolicy: 'Replace' }, { submitted: 6, succeeded: 0, failed: 5 }],
    [{ suspend: true }, { submitted: 0 }],
  ])('with %j, Jobs of 24 minutes give %j', (spec, jobs) => {
    expect(summaryOf(hour, node('a'), cronJob(spec, '24m')).jobs).toMatchObject(jobs);
  });

  test('follows its time zone', () => {
    const at = watch(node('a'), cronJob({ schedule: '0 9 * * MON', timeZone: 'Europe/Berlin' }, '1m'));
    expect(at('1d').status('CronJob').lastScheduleTime).toBe('2024-01-01T08:00:00Z');
  });

  test.each([
    { schedule: '* * *' },
    { schedule: '61 * * * *' },
    { schedule: 'H * * * *' },
    { timeZone: 'Mars/Olympus' },
  ])('is rejected with %j', (spec) => {
    expect(watch(node('a'), cronJob(spec, '1m'))('1h').list('CronJob')).toEqual([]);
  });
});
