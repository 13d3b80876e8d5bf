import { expect, test } from 'vitest';
import { configuration, kueueObject, queue, resourceGroup, start, timeline, workload } from './builders.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const preempted = (log) => log.flatMap((line) => /Preempted (.*)/.exec(line)?.[1] ?? []);
const cohortName = 'all';

test('in a wide cohort, fair sharing takes from the highest share, and among equals the latest admitted', () => {
  const { logUntil } = start([
    timeline([]),
    configuration({ fairSharing: {} }),
    queue('owner', 41, { cohortName, preemption: { reclaimWithinCohort: 'Any' } }),
    ...times(20, (index) => [
      ...queue(`q${index}`, 0, { cohortName }),
      ...times(index === 3 ? 3 : 2, (nth) => workload(`w${index}-${nth}`, `q${index}`, 1, { at: 3 * index + nth })),
    ]),
    workload('owned', 'owner', 3, { at: 100 }),
  ]);
  expect(preempted(logUntil(200))).toEqual(['w3-2', 'w19-1', 'w18-1']);
});

test('victims are the latest admitted in the flavor that is wanted, whatever came after them in others', () => {
  const resourceGroups = [resourceGroup({ default: { cpu: 3 }, spot: { cpu: 1 } })];
  const { logUntil } = start([
    timeline([]),
    kueueObject('ResourceFlavor', 'spot', {}),
    queue('main', 0, { resourceGroups, preemption: { withinClusterQueue: 'LowerPriority' } }),
    times(4, (index) => workload(`low-${index}`, 'main', 1, { at: index })),
    workload('high', 'main', 2, { at: 10, priority: 5 }),
  ]);
  expect(preempted(logUntil(20))).toEqual(['low-2', 'low-1']);
});

test('under admission fair sharing, victims come from the LocalQueue that has used most, whatever their priority', () => {
  const admissionScope = { admissionMode: 'UsageBasedAdmissionFairSharing' };
  const { logUntil } = start([
    timeline([]),
    configuration({ admissionFairSharing: { usageHalfLifeTime: '1m', usageSamplingInterval: '10s' } }),
    queue('main', 4, { admissionScope, preemption: { withinClusterQueue: 'LowerPriority' } }),
    ['heavy', 'light'].map((name) => kueueObject('LocalQueue', name, { clusterQueue: 'main' })),
    times(3, (index) => workload(`heavy-${index}`, 'heavy', 1, { at: index, priority: index === 0 ? 1 : 2 })),
    workload('light', 'light', 1, { at: 5 }),
    workload('high', 'main', 2, { at: 100, priority: 5 }),
  ]);
  expect(preempted(logUntil(110)).slice(0, 2)).toEqual(['heavy-0', 'heavy-2']);
});
