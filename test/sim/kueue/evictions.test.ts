import { expect, test } from 'vitest';
import { Cause } from '../../../sim/cluster/wait-clock.ts';
import { configuration, patch, queue, start, timeline, workload } from './builders.ts';

const lowerPriority = { preemption: { withinClusterQueue: 'LowerPriority' } };

test('a victim names its preemptor, and returns when quota is freed', () => {
  const run = start([
    queue('main', 2, lowerPriority),
    workload('low', 'main', 2),
    workload('high', 'main', 2, { at: 10, duration: 20, priority: 1 }),
  ]);
  run.runTo(15);
  expect(run.statusOf('Workload', 'low').conditions).toContainEqual(
    expect.objectContaining({
      type: 'Preempted',
      status: 'True',
      reason: 'InClusterQueue',
      message: expect.stringContaining('preemptor path: /main'),
    }),
  );
  expect(run.logUntil(40)).toEqual(['0s admitted low', '10s Preempted low', '10s admitted high', '30s admitted low']);
});

test('raising the priority of a running workload changes who is preempted', () => {
  const run = start([
    timeline([patch(5, 'workload newer', { priority: 1 })]),
    queue('main', 2, lowerPriority),
    workload('older', 'main', 1),
    workload('newer', 'main', 1, { at: 1 }),
    workload('high', 'main', 1, { at: 10, priority: 5 }),
  ]);
  expect(run.logUntil(20).slice(2)).toEqual(['10s Preempted older', '10s admitted high']);
});

test('backoff doubles up to its cap, ends in deactivation, and starts afresh after reactivation', () => {
  const requeuingStrategy = { backoffLimitCount: 3, backoffBaseSeconds: 10, backoffMaxSeconds: 30 };
  const run = start([
    timeline([patch(200, 'workload slow', { active: true })]),
    configuration({ waitForPodsReady: { timeout: '5s', requeuingStrategy } }),
    queue('main', 1),
    workload('slow', 'main', 1, { startup: 'never' }),
  ]);
  const log = run.logUntil(216);
  expect(log.filter((line) => line.includes('admitted')).map((line) => Number.parseInt(line, 10))).toEqual([
    0, 15, 40, 75, 200, 215,
  ]);
  expect(log).toContain('80s Deactivated slow');
  expect(run.waitsOf('slow')[Cause.RequeueBackoff]).toBeCloseTo(70, 1);
  expect(run.statusOf('Workload', 'slow').requeueState).toEqual({ count: 1 });
});

test('under blockAdmission the wait for another workload is a cause of its own', () => {
  const run = start([
    configuration({ waitForPodsReady: { timeout: '5m', blockAdmission: true } }),
    queue('a', 1),
    queue('b', 1),
    workload('slow', 'a', 1, { startup: 30 }),
    workload('next', 'b', 1, { at: 10 }),
  ]);
  expect(run.logUntil(60)).toEqual(['0s admitted slow', '30s admitted next']);
  expect(run.waitsOf('next')).toEqual({ [Cause.BlockedAdmission]: 20 });
});

test('finished workloads are kept only as long as the retention policy says', () => {
  const run = start([
    configuration({ objectRetentionPolicies: { workloads: { afterFinished: '1m' } } }),
    queue('main', 1),
    workload('job', 'main', 1, { duration: 10 }),
  ]);
  const stored = (seconds) => run.runTo(seconds) ?? run.simulation.cluster.objects.of('Workload').size;
  expect([stored(69), stored(71)]).toEqual([1, 0]);
});

test('a victim that wins its quota back before its preemptor does not hang the run', () => {
  // Both borrow, and without priority sorting across queues the older one goes first.
  const run = start([
    configuration({ featureGates: { PrioritySortingWithinCohort: false } }),
    queue('lender', 2, { cohortName: 'all' }),
    ...['a', 'b'].map((name) =>
      queue(name, 0, {
        cohortName: 'all',
        preemption: {
          withinClusterQueue: 'LowerPriority',
          reclaimWithinCohort: 'Any',
          borrowWithinCohort: { policy: 'LowerPriority' },
        },
      }),
    ),
    workload('small', 'a', 2),
    workload('urgent', 'b', 2, { at: 10, priority: 1 }),
  ]);
  const warnings = [];
  run.simulation.cluster.watch({ warned: (message) => warnings.push(message) });
  expect(run.logUntil(20).at(-1)).toBe('10s admitted urgent');
  expect(warnings).toEqual([expect.stringContaining('preemption loops')]);
});
