import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configuration, kueueObject, patch, podTemplate, resourceGroup, start, timeline } from './builders.ts';

const QUEUES = ['a', 'b', 'c', 'd'];
const oneOf = fc.constantFrom;
const between = (min, max) => fc.integer({ min, max });
const sometimes = (arbitrary) => fc.oneof(fc.constant(undefined), fc.constant(undefined), arbitrary);

const quota = fc
  .record({
    nominalQuota: between(0, 6),
    borrowingLimit: sometimes(between(0, 5)),
    lendingLimit: sometimes(between(0, 6)),
  })
  .map((one) => ({ ...one, lendingLimit: one.lendingLimit && Math.min(one.lendingLimit, one.nominalQuota) }));
const flavor = fc.record({ cpu: quota, 'example.com/gpu': quota });
const fungibility = oneOf('MayStopSearch', 'TryNextFlavor');

const queueSpec = fc.record({
  cohortName: oneOf('root', 'left', 'right', 'leaf'),
  queueingStrategy: oneOf('BestEffortFIFO', 'BestEffortFIFO', 'StrictFIFO'),
  resourceGroups: fc.record({ default: flavor, spot: flavor }).map((quotas) => [resourceGroup(quotas)]),
  flavorFungibility: fc.record({ whenCanBorrow: fungibility, whenCanPreempt: fungibility }),
  fairSharing: fc.record({ weight: oneOf(1, 1, 2, 0) }),
  admissionScope: sometimes(fc.constant({ admissionMode: 'UsageBasedAdmissionFairSharing' })),
  preemption: fc
    .tuple(
      oneOf('Never', 'LowerPriority', 'LowerOrNewerEqualPriority'),
      oneOf('Never', 'LowerPriority', 'Any'),
      fc.boolean(),
    )
    .map(([withinClusterQueue, reclaimWithinCohort, borrows]) => ({
      withinClusterQueue,
      reclaimWithinCohort,
      borrowWithinCohort: { policy: borrows && reclaimWithinCohort !== 'Never' ? 'LowerPriority' : 'Never' },
    })),
});

const source = fc.record({
  queueName: oneOf(...QUEUES.flatMap((name) => [name, `${name}-too`])),
  priority: between(0, 3),
  cpu: oneOf('1', '3', 'uniform(500m, 4)', 'choice(1, 2, 9)'),
  gpu: oneOf('0', '1', 'uniform(0, 4)'),
  pods: oneOf({ count: 1 }, { count: 2 }, { count: 4, minCount: 2 }),
  startup: oneOf('0s', 'choice(0s, 5s, 5s, 40s)'),
});

const settings = fc.record({
  fairSharing: sometimes(oneOf({}, { preemptionStrategies: ['LessThanInitialShare'] })),
  admissionFairSharing: sometimes(fc.constant({ usageHalfLifeTime: '1m', usageSamplingInterval: '10s' })),
  waitForPodsReady: sometimes(fc.record({ timeout: fc.constant('30s'), blockAdmission: fc.boolean() })),
});

function arrivalsOf({ queueName, priority, cpu, gpu, pods, startup }, index) {
  const podSets = [{ name: 'main', ...pods, template: podTemplate({ cpu, 'example.com/gpu': gpu }) }];
  const annotations = { 'kubecast/duration': 'exponential(1m)', 'kubecast/startup': startup };
  const object = kueueObject('Workload', undefined, { queueName, priority, podSets }, annotations);
  const spec = { interval: 'exponential(4s)', count: 45, templates: [{ object }] };
  return { apiVersion: 'kubecast/v1', kind: 'Arrivals', metadata: { name: `source-${index}` }, spec };
}

const scenarios = fc
  .tuple(
    settings,
    fc.array(queueSpec, { minLength: 4, maxLength: 4 }),
    fc.array(source, { minLength: 3, maxLength: 6 }),
  )
  .map(([config, specs, sources]) => [
    timeline([
      patch(100, 'clusterqueue a', { stopPolicy: 'HoldAndDrain' }),
      patch(130, 'clusterqueue a', { stopPolicy: 'None' }),
    ]),
    configuration(config),
    kueueObject('ResourceFlavor', 'spot', {}),
    kueueObject('Cohort', 'left', { parentName: 'root' }),
    kueueObject('Cohort', 'right', { parentName: 'root', resourceGroups: [resourceGroup({ spot: { cpu: 2 } })] }),
    kueueObject('Cohort', 'leaf', { parentName: 'left' }),
    ...QUEUES.flatMap((name, i) => [
      kueueObject('ClusterQueue', name, { namespaceSelector: {}, ...specs[i] }),
      kueueObject('LocalQueue', name, { clusterQueue: name }),
      kueueObject('LocalQueue', `${name}-too`, { clusterQueue: name }),
    ]),
    ...sources.map(arrivalsOf),
  ]);

function outcomeOf(objects, caches) {
  const { simulation, logUntil, waitsOf } = start(objects, { caches });
  const log = logUntil(400);
  return { log, waits: simulation.jobs.live().map(({ name }) => waitsOf(name)) };
}

const runs = { seed: 1, numRuns: Number(process.env.PROPERTY_RUNS ?? 15), endOnFailure: true };

test('skipping workloads that cannot fit changes nothing', { timeout: 600_000 }, () => {
  fc.assert(
    fc.property(scenarios, (objects) => void expect(outcomeOf(objects, true)).toEqual(outcomeOf(objects, false))),
    runs,
  );
});

test('no queue or cohort goes over its limits, and usage is that of the holders', { timeout: 600_000 }, () => {
  const check = (objects) => {
    const { simulation, runTo } = start(objects);
    const { clusterQueues, cohorts } = simulation.components.kueue.queues;
    for (let seconds = 20; seconds <= 400; seconds += 20) {
      runTo(seconds);
      const quotas = [...clusterQueues.values(), ...cohorts.values()].flatMap((node) => node.quotas);
      expect(
        quotas.filter(({ usage, subtree, borrowingLimit, parent }) => usage > subtree + (parent ? borrowingLimit : 0)),
      ).toEqual([]);
      for (const { holders, quotas: own } of clusterQueues.values()) {
        const held = (one) =>
          holders.list().reduce((sum, { usage }) => sum + (usage.amounts[usage.quotas.indexOf(one)] ?? 0), 0);
        expect(own.map(({ usage }) => usage)).toEqual(own.map(held));
      }
    }
  };
  fc.assert(fc.property(scenarios, check), runs);
});
