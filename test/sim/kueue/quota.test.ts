import { expect, test } from 'vitest';
import { Cause } from '../../../sim/cluster/wait-clock.ts';
import { configuration, kueueObject, patch, queue, resourceGroup, start, timeline, workload } from './builders.ts';

const conditionOf = (status, type) => status.conditions.find((condition) => condition.type === type);

test('a small workload passes a large one in a best-effort queue, and waits behind it in a strict one', () => {
  const work = [
    workload('first', 'main', 3, { duration: 100 }),
    workload('large', 'main', 4, { at: 10, duration: 50 }),
    workload('small', 'main', 1, { at: 20, duration: 30 }),
  ];
  expect(start([queue('main', 4), ...work]).logUntil(200)).toEqual([
    '0s admitted first',
    '20s admitted small',
    '100s admitted large',
  ]);
  const strict = start([queue('main', 4, { queueingStrategy: 'StrictFIFO' }), ...work]);
  expect(strict.logUntil(200)).toEqual(['0s admitted first', '100s admitted large', '150s admitted small']);
  expect(strict.waitsOf('small')).toEqual({ [Cause.BehindStrictHead]: 80, [Cause.QueueQuota]: 50 });
});

test('a workload that fits is found at the back of a long line that does not', () => {
  const object = workload(undefined, 'main', 'uniform(5, 8)');
  delete object.metadata.annotations['kubecast/at'];
  const spec = { interval: '1ms', count: 2000, templates: [{ object }] };
  const backlog = { apiVersion: 'kubecast/v1', kind: 'Arrivals', metadata: { name: 'large' }, spec };
  const run = start([
    queue('main', 8),
    workload('stays', 'main', 4),
    workload('ends', 'main', 4, { duration: 60 }),
    backlog,
    workload('small', 'main', 2, { at: 10 }),
  ]);
  expect(run.logUntil(100)).toEqual(['0s admitted stays', '0s admitted ends', '60s admitted small']);
  expect(run.statusOf('ClusterQueue', 'main')).toMatchObject({ pendingWorkloads: 2000, admittedWorkloads: 2 });
});

test("a pending workload carries Kueue's reason for each flavor", () => {
  const resourceGroups = [resourceGroup({ default: { cpu: 4 }, small: { cpu: 1 }, spot: { cpu: 9 } })];
  const run = start([
    kueueObject('ResourceFlavor', 'small', {}),
    kueueObject('ResourceFlavor', 'spot', { nodeTaints: [{ key: 'spot', value: 'true', effect: 'NoSchedule' }] }),
    queue('main', 0, { resourceGroups }),
    workload('runs', 'main', 3),
    workload('waits', 'main', '2500m'),
    workload('lost', 'nowhere', 1),
  ]);
  run.runTo(1);
  expect(conditionOf(run.statusOf('Workload', 'waits'), 'QuotaReserved').message).toBe(
    "couldn't assign flavors to pod set main: insufficient quota for cpu in flavor small, previously considered podsets requests (0) + " +
      'current podset request (2500m) > maximum capacity (1), insufficient unused quota for cpu in flavor default, 1500m more needed, ' +
      'untolerated taint {spot true NoSchedule <nil>} in flavor spot',
  );
  expect(conditionOf(run.statusOf('Workload', 'lost'), 'QuotaReserved')).toMatchObject({
    reason: 'Inadmissible',
    message: "LocalQueue nowhere doesn't exist",
  });
});

test('a queue reports what it borrows, and its share under fair sharing', () => {
  const run = start([
    configuration({ fairSharing: {} }),
    queue('a', 2, { cohortName: 'all', fairSharing: { weight: 2 } }),
    queue('b', 8, { cohortName: 'all' }),
    workload('big', 'a', 6),
  ]);
  run.runTo(1);
  expect(run.statusOf('ClusterQueue', 'a')).toMatchObject({
    flavorsUsage: [{ name: 'default', resources: [{ name: 'cpu', total: '6', borrowed: '4' }] }],
    fairSharing: { weightedShare: 200 },
  });
});

test('queues in a cycle of cohorts admit nothing until it is broken', () => {
  const run = start([
    timeline([patch(10, 'cohort two', { parentName: 'root' })]),
    kueueObject('Cohort', 'one', { parentName: 'two' }),
    kueueObject('Cohort', 'two', { parentName: 'one' }),
    queue('main', 1, { cohortName: 'one' }),
    workload('job', 'main', 1),
  ]);
  run.runTo(5);
  expect(conditionOf(run.statusOf('ClusterQueue', 'main'), 'Active').message).toContain('cohort one has a cycle');
  expect(run.logUntil(20)).toEqual(['10s admitted job']);
  expect(run.waitsOf('job')).toEqual({ [Cause.Held]: 10 });
});

test('a deleted queue admits no more, and stops lending once its workloads have gone', () => {
  const run = start([
    timeline([[10, 'delete clusterqueue old']]),
    queue('old', 4, { cohortName: 'all' }),
    queue('other', 0, { cohortName: 'all' }),
    workload('last', 'old', 1, { duration: 50 }),
    workload('late', 'old', 1, { at: 20 }),
    workload('borrows', 'other', 1, { at: 30, duration: 5 }),
    workload('too-late', 'other', 1, { at: 60 }),
  ]);
  expect(run.logUntil(100)).toEqual(['0s admitted last', '30s admitted borrows']);
});

test('admissions are rate limited by default, after a burst', () => {
  const work = Array.from({ length: 400 }, (_, index) => workload(`job-${index}`, 'main', 1));
  const run = start([queue('main', 400), ...work]);
  const log = run.logUntil(100);
  expect(log.at(-1)).toBe('34s admitted job-399');
  expect(Object.keys(run.waitsOf('job-399'))).toEqual([`${Cause.RateLimit}`]);
});

test('the LocalQueue that has used less goes first, until the past has decayed', () => {
  const orderAt = (at) =>
    start([
      configuration({ admissionFairSharing: { usageHalfLifeTime: '1m', usageSamplingInterval: '10s' } }),
      queue('heavy', 4, { admissionScope: { admissionMode: 'UsageBasedAdmissionFairSharing' } }),
      kueueObject('LocalQueue', 'light', { clusterQueue: 'heavy' }),
      kueueObject('LocalQueue', 'third', { clusterQueue: 'heavy' }),
      workload('past', 'heavy', 4, { duration: 100 }),
      workload('holder', 'third', 4, { at, duration: 10 }),
      workload('older', 'heavy', 4, { at: at + 1 }),
      workload('newer', 'light', 4, { at: at + 2 }),
    ])
      .logUntil(at + 20)
      .at(-1);
  expect([orderAt(110), orderAt(5000)]).toEqual(['120s admitted newer', '5010s admitted older']);
});

test('an update that Kueue would refuse leaves the object as it was', () => {
  const resourceGroups = [resourceGroup({ default: { cpu: { nominalQuota: 9, borrowingLimit: 1 } } })];
  const steps = [
    patch(1, 'clusterqueue main', { resourceGroups }),
    patch(2, 'localqueue main', { clusterQueue: 'large' }),
  ];
  expect(
    start([timeline(steps), queue('main', 1), queue('large', 9), workload('job', 'main', 2)])
      .logUntil(10)
      .join(),
  ).not.toContain('admitted');
});

test('a dumped Workload without its job holds quota beyond the limit for its remaining time', () => {
  const { spec, ...object } = workload('dumped', 'main', 4);
  const since = '2025-01-01T00:00:00Z';
  const dumped = {
    ...object,
    metadata: { name: 'dumped', namespace: 'default', creationTimestamp: since },
    spec,
    status: {
      admission: {
        clusterQueue: 'main',
        podSetAssignments: [{ name: 'main', count: 1, flavors: { cpu: 'default' }, resourceUsage: { cpu: '4' } }],
      },
      conditions: ['QuotaReserved', 'Admitted'].map((type) => ({ type, status: 'True', lastTransitionTime: since })),
    },
  };
  const scenario = timeline([], { snapshot: { jobs: 'keep', remaining: '1m' } });
  const run = start([scenario, queue('main', 2), dumped, workload('next', 'main', 1, { at: 5 })]);
  expect(run.logUntil(100)).toEqual(['0s admitted dumped', '60s admitted next']);
});
