import { expect, test } from 'vitest';
import {
  configuration,
  kueueObject,
  podTemplate,
  queue,
  resourceGroup,
  start,
  timeline,
  workload,
} from './builders.ts';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const SCALE = Number(process.env.PROPERTY_RUNS ?? 1);

const POLICIES = [
  {},
  { reclaimWithinCohort: 'Any' },
  { reclaimWithinCohort: 'LowerPriority', withinClusterQueue: 'LowerPriority' },
  { withinClusterQueue: 'LowerOrNewerEqualPriority' },
  { reclaimWithinCohort: 'LowerPriority', borrowWithinCohort: { policy: 'LowerPriority' } },
];

function busyQueue(index, spec) {
  const name = `q${index}`;
  const cpu = { nominalQuota: 2 + (index % 4), ...[{}, {}, { borrowingLimit: 3 }, { lendingLimit: 1 }][index % 7] };
  const resourceGroups = [resourceGroup({ default: { cpu, 'example.com/gpu': 2 } })];
  const template = podTemplate({ cpu: 'choice(1, 2, 3, 5)', 'example.com/gpu': 'choice(0, 1, 3)' });
  const templates = times(2, (priority) => {
    const podSets = [{ name: 'main', count: 1, template }];
    const annotations = { 'kubecast/duration': 'exponential(1m)' };
    return { object: kueueObject('Workload', undefined, { queueName: name, priority, podSets }, annotations) };
  });
  const arrivals = { interval: 'exponential(6s)', count: index % 5 ? 8 : 1, templates };
  return [
    ...queue(name, 0, { resourceGroups, cohortName: `c${index % 9}`, ...spec }),
    { apiVersion: 'kubecast/v1', kind: 'Arrivals', metadata: { name }, spec: arrivals },
  ];
}

function busyTree(settings, specOf, seed = 1) {
  return [
    timeline([], { seed }),
    configuration(settings),
    times(8, (index) => kueueObject('Cohort', `c${index + 1}`, { parentName: `c${Math.floor(index / 3)}` })),
    ...times(60, (index) => busyQueue(index, specOf(index))),
  ];
}

test.each([{}, { fairSharing: {} }])(
  'the index of a crowded tree changes nothing, with %j',
  (settings) => {
    const mixed = (index) => ({
      preemption: POLICIES[Math.floor(index / 2) % POLICIES.length],
      queueingStrategy: index % 5 ? 'BestEffortFIFO' : 'StrictFIFO',
    });
    for (let seed = 1; seed <= SCALE; seed++) {
      const logOf = (caches) => start(busyTree(settings, mixed, seed), { caches }).logUntil(80);
      expect(logOf(true)).toEqual(logOf(false));
    }
  },
  600_000,
);

test('nothing waits in a crowded tree while unused quota covers it', () => {
  const { simulation, runTo } = start(busyTree({}, () => ({})));
  const { workloads, queues } = simulation.components.kueue;
  const waiting = () => workloads.live().filter(({ lane }) => lane);
  runTo(50);
  expect([...queues.clusterQueues.values()].filter(({ pending }) => pending.size > 0).length).toBeGreaterThan(32);
  for (let seconds = 50; seconds < 600; seconds += 5) {
    runTo(seconds);
    expect(waiting().filter((one) => one.lane.queue.outlook.hasQuotaFor(one)).length).toBe(0);
  }
  runTo(10_000);
  expect(waiting().length).toBe(0);
});

test('in a crowded tree, freed quota goes to its owner, and then by priority and age', () => {
  const cohortName = 'all';
  const { logUntil } = start([
    timeline([]),
    queue('lender', 3, { cohortName }),
    queue('owner', 1, { cohortName }),
    times(4, (index) => workload(`holder-${index}`, 'lender', 1, { duration: 200 + index })),
    ...times(80, (index) => [
      ...queue(`q${index}`, 0, { cohortName }),
      workload(`w${index}`, `q${index}`, index === 0 ? 3 : 1, { at: 1 + index, priority: index === 70 ? 5 : 0 }),
    ]),
    workload('owned', 'owner', 1, { at: 100 }),
  ]);
  expect(logUntil(300).slice(4)).toEqual([
    '200s admitted owned',
    '201s admitted w70',
    '202s admitted w1',
    '203s admitted w2',
  ]);
});

test('in a crowded tree, the oldest strict head keeps freed quota from smaller ones', () => {
  const spec = { cohortName: 'all', queueingStrategy: 'StrictFIFO' };
  const { logUntil } = start([
    timeline([]),
    queue('hog', 0, spec),
    times(4, (index) => workload(`holder-${index}`, 'hog', 1, { duration: 200 + index })),
    queue('owner', 4, spec),
    workload('large', 'owner', 4, { at: 1 }),
    ...times(40, (index) => [...queue(`q${index}`, 0, spec), workload(`w${index}`, `q${index}`, 1, { at: 2 })]),
  ]);
  expect(logUntil(300).slice(4)).toEqual(['203s admitted large']);
});

test('a long line gives up large requests after a failure to preempt, but not small ones', () => {
  const preemption = { reclaimWithinCohort: 'LowerPriority' };
  const objects = [
    timeline([]),
    queue('owner', 10, { cohortName: 'all', preemption }),
    queue('guest', 0, { cohortName: 'all' }),
    workload('safe', 'guest', 7, { priority: 9 }),
    workload('brief', 'guest', 2, { priority: 9, duration: 50 }),
    workload('victim', 'guest', 1),
    times(70, (index) => workload(`large-${index}`, 'owner', `${8000 + index}m`, { at: 1, priority: 5 })),
    workload('small', 'owner', 3, { at: 2, priority: 5 }),
  ];
  for (const caches of [true, false])
    expect(start(objects, { caches }).logUntil(60).slice(3)).toEqual(['50s Preempted victim', '50s admitted small']);
});
