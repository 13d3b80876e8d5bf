import seedrandom from 'seedrandom';
import {
  arrivals,
  configuration,
  HOST,
  node,
  object,
  podTemplate,
  pool,
  priorityClass,
  scenario,
  ZONE,
} from './builders.ts';

const APPS = ['red', 'green', 'blue'];
const GPU = 'nvidia.com/gpu';

/** A crowded cluster whose pods use every plugin, while nodes come, go and change. */
export function randomCluster(seed, nodeCount) {
  const random = seedrandom(`${seed}/cluster`);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const maybe = (chance, value) => (random() < chance ? value : undefined);
  const term = () => ({
    topologyKey: pick(HOST, HOST, ZONE),
    labelSelector: { matchLabels: { app: pick(...APPS) } },
    matchLabelKeys: maybe(0.4, ['batch.kubernetes.io/job-name']),
  });
  const podAffinity = (chance) => ({
    requiredDuringSchedulingIgnoredDuringExecution: maybe(chance, [term()]),
    preferredDuringSchedulingIgnoredDuringExecution: maybe(0.1, [{ weight: pick(1, 50), podAffinityTerm: term() }]),
  });
  const inZone = () => ({ matchExpressions: [{ key: ZONE, operator: pick('In', 'NotIn'), values: [pick('a', 'b')] }] });
  const requests = () => ({
    cpu: pick(undefined, '500m', 1, 2, 3, 'uniform(100m, 4)', 'uniform(100m, 4)'),
    memory: pick(undefined, '1Gi', '6Gi', 'uniform(100Mi, 12Gi)'),
    ...maybe(0.1, { [GPU]: 1 }),
  });
  const template = (app) =>
    podTemplate(requests(), {
      labels: { app },
      duration: pick('40s', 'exponential(40s)'),
      startup: maybe(0.2, '5s'),
      restartPolicy: 'Never',
      priorityClassName: pick(undefined, undefined, 'low', 'high', 'polite'),
      terminationGracePeriodSeconds: pick(0, 3, 10),
      ports: maybe(0.1, [{ containerPort: 80, hostPort: 80 }]),
      tolerations: maybe(0.3, [{ operator: 'Exists' }]),
      nodeSelector: maybe(0.1, { [ZONE]: pick('a', 'b') }),
      affinity: maybe(0.6, {
        nodeAffinity: maybe(0.2, {
          preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 9, preference: inZone() }],
        }),
        podAffinity: maybe(0.3, podAffinity(0.6)),
        podAntiAffinity: maybe(0.5, podAffinity(0.8)),
      }),
      topologySpreadConstraints: maybe(0.3, [
        { ...term(), maxSkew: pick(1, 2), whenUnsatisfiable: pick('DoNotSchedule', 'ScheduleAnyway') },
      ]),
    });
  const work = (app) => {
    const { metadata, spec } = template(app);
    if (random() < 0.6) return object('v1', 'Pod', 'work', { spec }, metadata);
    return object('batch/v1', 'Job', 'work', {
      spec: { parallelism: 3, completions: 3, template: { metadata, spec } },
    });
  };
  const steps = [
    `taint node -l ${ZONE}=a trouble=x:${pick('NoSchedule', 'NoExecute', 'PreferNoSchedule')}`,
    `taint node -l ${ZONE}=a trouble-`,
    `label node small-0 ${ZONE}=${pick('c', 'd')} --overwrite`,
    'cordon small-1',
    `label pod -l app=red app=blue --overwrite`,
    'delete node large-0',
    'uncordon small-1',
    'delete pod -l app=green',
  ];
  const scoringStrategy = { type: pick('LeastAllocated', 'LeastAllocated', 'MostAllocated') };
  const weights = maybe(0.3, { score: { enabled: [{ name: 'NodeResourcesFit', weight: pick(2, 5) }] } });
  const budget = { minAvailable: nodeCount, selector: { matchLabels: { app: 'green' } } };
  return [
    scenario({
      controlPlane: pick('instant', { bindsPerSecond: 2 }),
      timeline: steps.flatMap((kubectl, index) => maybe(0.6, { at: `${10 + 12 * index}s`, kubectl }) ?? []),
    }),
    configuration({
      profiles: [{ plugins: weights, pluginConfig: [{ name: 'NodeResourcesFit', args: { scoringStrategy } }] }],
    }),
    pool('small', Math.ceil(nodeCount * 0.7)),
    pool('large', Math.ceil(nodeCount * 0.3), { cpu: 8, memory: '24Gi', [GPU]: 2 }, ['a', 'b']),
    node('late', { memory: pick(0, '16Gi') }, { at: '50s' }),
    priorityClass('low', -5),
    priorityClass('high', 100),
    priorityClass('polite', 50, { preemptionPolicy: 'Never' }),
    maybe(0.3, object('policy/v1', 'PodDisruptionBudget', 'green', { spec: budget })) ?? [],
    maybe(0.3, object('v1', 'Service', 'red', { spec: { selector: { app: 'red' } } })) ?? [],
    Array.from({ length: 6 }, (_, index) =>
      arrivals(`source${index}`, nodeCount, `exponential(${60 / nodeCount})`, work(APPS[index % APPS.length])),
    ),
  ];
}

/** Far more Jobs than fit, which may preempt. Each keeps its own pods apart, and all are spread together. */
export function crowdedCluster(seed, nodeCount) {
  const random = seedrandom(`${seed}/cluster`);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const labelSelector = { matchLabels: { app: 'blue' } };
  const own = { topologyKey: pick(HOST, HOST, ZONE), labelSelector, matchLabelKeys: ['batch.kubernetes.io/job-name'] };
  const common = { duration: 'exponential(30s)', restartPolicy: 'Never', terminationGracePeriodSeconds: pick(0, 10) };
  const filler = podTemplate({ cpu: 1 }, { ...common, labels: { app: pick('blue', 'red') } });
  const template = podTemplate(
    { cpu: 'uniform(100m, 3)' },
    {
      ...common,
      labels: { app: 'blue' },
      priorityClassName: 'high',
      affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [own] } },
      topologySpreadConstraints: [
        { topologyKey: pick(HOST, ZONE), labelSelector, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' },
      ],
    },
  );
  const job = object('batch/v1', 'Job', 'work', { spec: { parallelism: 2, completions: 2, template } });
  return [
    scenario({ controlPlane: 'instant', seed }),
    pool('small', nodeCount),
    priorityClass('high', 100),
    arrivals(
      'filler',
      6 * nodeCount,
      'exponential(100ms)',
      object('v1', 'Pod', 'filler', { spec: filler.spec }, filler.metadata),
    ),
    arrivals('jobs', 30, 'exponential(500ms)', job),
  ];
}
