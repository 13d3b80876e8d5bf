// Small scenarios that mix every feature, on clusters tight enough for them to interact.
import fc from 'fast-check';

const KUEUE = 'kueue.x-k8s.io/v1beta2';
const [ZONE, RACK, HOST] = ['topology.kubernetes.io/zone', 'example.com/rack', 'kubernetes.io/hostname'];
const GPU = 'nvidia.com/gpu';

const one = fc.constantFrom;
const int = (min, max) => fc.integer({ min, max });
const sometimes = (arbitrary, odds = 3) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, { arbitrary, weight: 1 });
const some = (arbitrary, minLength, maxLength) => fc.array(arbitrary, { minLength, maxLength, size: 'max' });
/** Arbitraries inside it are drawn, and all else stays. */
function shaped(value) {
  if (value instanceof fc.Arbitrary) return value;
  if (Array.isArray(value)) return fc.tuple(...value.map(shaped));
  if (typeof value !== 'object') return fc.constant(value);
  return fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, shaped(part)])));
}
const maybe = (value, odds) => sometimes(shaped(value), odds);
const object = (apiVersion, kind, name, spec, metadata) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  spec,
});

const app = one('red', 'blue');
const term = { topologyKey: one(HOST, ZONE), labelSelector: { matchLabels: { app } } };
const podAffinity = {
  requiredDuringSchedulingIgnoredDuringExecution: maybe([term], 1),
  preferredDuringSchedulingIgnoredDuringExecution: maybe([{ weight: int(1, 100), podAffinityTerm: term }], 1),
};

const podSpec = shaped({
  containers: [
    {
      name: 'main',
      image: 'work',
      ports: maybe([{ containerPort: 80, hostPort: 80 }], 12),
      resources: {
        requests: { cpu: one(1, '500m', 2, 3), memory: maybe(one('1Gi', '6Gi'), 1) },
        limits: { [GPU]: maybe(one(1, 2, 4)) },
      },
    },
  ],
  priorityClassName: maybe(one('high', 'low', 'polite'), 1),
  terminationGracePeriodSeconds: maybe(one(0, 5, 90)),
  nodeSelector: maybe({ [ZONE]: one('a', 'b') }, 6),
  tolerations: maybe([
    { key: 'trouble', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: maybe(one(0, 40), 1) },
  ]),
  affinity: maybe({
    podAffinity: maybe(podAffinity),
    podAntiAffinity: maybe(podAffinity, 1),
    nodeAffinity: maybe({
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 20, preference: { matchExpressions: [{ key: ZONE, operator: 'In', values: ['b'] }] } },
      ],
    }),
  }),
  topologySpreadConstraints: maybe(
    [{ ...term, maxSkew: int(1, 2), whenUnsatisfiable: one('DoNotSchedule', 'ScheduleAnyway') }],
    5,
  ),
});

const work = shaped({
  kind: one(
    'Job',
    'Job',
    'Job',
    'Pod',
    'Pod',
    'Deployment',
    'StatefulSet',
    'DaemonSet',
    'JobSet',
    'CronJob',
    'group',
    'Workload',
  ),
  app,
  podSpec,
  pods: int(1, 4),
  at: one(0, 0, 30, 100, 400),
  arrivals: maybe(
    {
      count: int(2, 14),
      interval: one('exponential(40s)', '0s', '10s'),
      cpu: maybe(one('uniform(100m, 3)', 'choice(1, 2)'), 1),
    },
    1,
  ),
  queue: maybe(one('q0', 'q1', 'q2'), 1),
  queuePriority: maybe('urgent'),
  topology: maybe(one('required', 'preferred'), 4),
  timing: {
    'kubecast/duration': one('exponential(3m)', '2m', '0s', 'uniform(1m, 9m)'),
    'kubecast/startup': maybe(one('10s', 'uniform(1s, 3m)', '10s', 'never')),
    'kubecast/shutdown': maybe('2s'),
    'kubecast/exit-code': maybe('choice(0, 1)', 8),
    'kubecast/checkpoint': maybe('45s', 6),
  },
  gang: maybe('true', 5),
  job: {
    backoffLimit: one(0, 3, 20),
    activeDeadlineSeconds: maybe(500, 8),
    ttlSecondsAfterFinished: maybe(20, 6),
    completionMode: maybe('Indexed'),
  },
});

function manifestsOf(
  { kind, app, podSpec, pods, at, arrivals, queue, queuePriority, topology, timing, gang, job },
  index,
) {
  const name = `w${index}`;
  const isService = ['Deployment', 'StatefulSet', 'DaemonSet'].includes(kind);
  const isDrawn = arrivals && ['Job', 'Pod', 'JobSet', 'Workload'].includes(kind);
  const spec = { ...structuredClone(podSpec), restartPolicy: isService ? 'Always' : 'Never' };
  if (isDrawn && arrivals.cpu) spec.containers[0].resources.requests.cpu = arrivals.cpu;
  const own = { app, work: name };
  const queued =
    queue && kind !== 'DaemonSet'
      ? { 'kueue.x-k8s.io/queue-name': queue, 'kueue.x-k8s.io/priority-class': queuePriority }
      : {};
  const annotations = {
    ...(isService ? { 'kubecast/startup': timing['kubecast/startup'] } : timing),
    ...(queue && topology && { [`kueue.x-k8s.io/podset-${topology}-topology`]: RACK }),
  };
  const template = { metadata: { labels: own, annotations }, spec };
  const jobSpec = { ...job, parallelism: pods, completions: pods + (index % 2), template };
  const bare = (podName, labels, more) =>
    object('v1', 'Pod', podName, spec, {
      labels: { ...own, ...queued, ...labels },
      annotations: { ...annotations, ...more },
    });
  const made = (apiVersion, ownSpec, more) => [
    object(apiVersion, kind, name, ownSpec, { labels: queued, annotations: more }),
  ];
  const service = { selector: { matchLabels: own }, template };
  const manifests = {
    Pod: () => [bare(name)],
    group: () =>
      Array.from({ length: pods }, (_, member) =>
        bare(
          `${name}-${member}`,
          { 'kueue.x-k8s.io/pod-group-name': name },
          { 'kueue.x-k8s.io/pod-group-total-count': `${pods}` },
        ),
      ),
    Job: () => made('batch/v1', jobSpec, { 'kubecast/gang': gang }),
    JobSet: () =>
      made('jobset.x-k8s.io/v1alpha2', {
        replicatedJobs: [{ name: 'all', template: { spec: { parallelism: pods, completions: pods, template } } }],
      }),
    CronJob: () =>
      made('batch/v1', { schedule: '*/7 * * * *', jobTemplate: { metadata: { labels: queued }, spec: jobSpec } }),
    Workload: () => made(KUEUE, { queueName: queue ?? 'q0', podSets: [{ name: 'main', count: pods, template }] }),
    Deployment: () => made('apps/v1', { ...service, replicas: pods }),
    StatefulSet: () => made('apps/v1', { ...service, replicas: pods, serviceName: name }),
    DaemonSet: () => made('apps/v1', service),
  }[kind]();
  if (isDrawn)
    return [
      object('kubecast/v1', 'Arrivals', name, {
        from: at,
        count: arrivals.count,
        interval: arrivals.interval,
        templates: [{ object: manifests[0] }],
      }),
    ];
  for (const { metadata } of manifests) metadata.annotations = { ...metadata.annotations, 'kubecast/at': `${at}s` };
  return manifests;
}

const pool = (name) =>
  object('kubecast/v1', 'NodePool', name, {
    count: fc.oneof({ arbitrary: int(1, 5), weight: 12 }, { arbitrary: fc.constant(130), weight: 1 }),
    hourlyCost: 2,
    topology: [
      { label: ZONE, values: ['a', 'b'] },
      { label: RACK, size: 2 },
    ],
    failures: maybe({ every: 'exponential(40m)', repair: one('30s', '10m') }, 6),
    autoscale: maybe({ min: 0, max: 135, provisionTime: 'uniform(30s, 2m)', idleTime: '2m' }, 5),
    template: { status: { allocatable: { cpu: one(4, 8), memory: '16Gi', [GPU]: one(4, 0), pods: maybe(4, 5) } } },
  });

const quotaOf = (name) => ({
  name,
  resources: [
    { name: 'cpu', nominalQuota: int(2, 12), borrowingLimit: maybe(int(0, 6)), lendingLimit: maybe(int(0, 2)) },
    { name: 'memory', nominalQuota: '40Gi' },
    { name: GPU, nominalQuota: int(0, 8) },
  ],
});

const clusterQueue = (name) => [
  object(KUEUE, 'ClusterQueue', name, {
    namespaceSelector: {},
    cohortName: one('left', 'right'),
    queueingStrategy: maybe('StrictFIFO'),
    preemption: {
      withinClusterQueue: one('Never', 'LowerPriority', 'LowerOrNewerEqualPriority'),
      reclaimWithinCohort: one('Any', 'Never', 'LowerPriority'),
    },
    flavorFungibility: maybe({ whenCanBorrow: 'TryNextFlavor', whenCanPreempt: one('MayStopSearch', 'TryNextFlavor') }),
    fairSharing: maybe({ weight: one(0, 2) }),
    admissionChecksStrategy: maybe({ admissionChecks: [{ name: 'review' }] }, 8),
    resourceGroups: [
      {
        coveredResources: ['cpu', 'memory', GPU],
        flavors: fc.oneof(...[['plain'], ['racked'], ['racked', 'plain']].map((names) => shaped(names.map(quotaOf)))),
      },
    ],
  }),
  object(KUEUE, 'LocalQueue', name, { clusterQueue: name }),
];

const priorityClass = (name, value, preemptionPolicy) => ({
  ...object('scheduling.k8s.io/v1', 'PriorityClass', name),
  value,
  preemptionPolicy,
});

const setup = shaped([
  pool('main'),
  maybe(pool('extra'), 1),
  priorityClass('high', 100),
  priorityClass('low', -10),
  priorityClass('polite', 50, 'Never'),
  maybe(object('v1', 'LimitRange', 'defaults', { limits: [{ type: 'Container', defaultRequest: { memory: '2Gi' } }] })),
  maybe(
    object('v1', 'ResourceQuota', 'compute', {
      hard: { 'requests.cpu': int(6, 30), 'count/pods': maybe(25), pods: maybe(9) },
    }),
  ),
  maybe(
    object('policy/v1', 'PodDisruptionBudget', 'budget', {
      minAvailable: int(1, 3),
      selector: { matchLabels: { app } },
    }),
  ),
  maybe({
    apiVersion: 'kubescheduler.config.k8s.io/v1',
    kind: 'KubeSchedulerConfiguration',
    profiles: [{ pluginConfig: [{ name: 'NodeResourcesFit', args: { scoringStrategy: { type: 'MostAllocated' } } }] }],
  }),
  {
    apiVersion: `config.${KUEUE}`,
    kind: 'Configuration',
    integrations: { frameworks: ['batch/job', 'pod', 'deployment', 'statefulset', 'jobset.x-k8s.io/jobset'] },
    fairSharing: maybe({ preemptionStrategies: ['LessThanOrEqualToFinalShare', 'LessThanInitialShare'] }, 2),
    waitForPodsReady: maybe(
      {
        timeout: '2m',
        recoveryTimeout: maybe('1m', 1),
        blockAdmission: maybe(true),
        requeuingStrategy: { backoffLimitCount: 3 },
      },
      1,
    ),
  },
  object(KUEUE, 'Topology', 'fabric', { levels: [{ nodeLabel: RACK }, { nodeLabel: HOST }] }),
  object(KUEUE, 'ResourceFlavor', 'plain', {}),
  object(KUEUE, 'ResourceFlavor', 'racked', { nodeLabels: { 'kubecast/pool': 'main' }, topologyName: 'fabric' }),
  object(
    KUEUE,
    'AdmissionCheck',
    'review',
    { controllerName: 'example.com/review' },
    { annotations: { 'kubecast/duration': '20s' } },
  ),
  { ...object(KUEUE, 'WorkloadPriorityClass', 'urgent'), value: 500 },
  maybe(object(KUEUE, 'Cohort', 'left', { parentName: 'right' }), 1),
  ...['q0', 'q1', 'q2'].flatMap(clusterQueue),
]);

const stopPolicy = (policy) => `patch clusterqueue q0 --type merge -p '{"spec":{"stopPolicy":"${policy}"}}'`;
const step = fc
  .tuple(
    int(0, 90),
    one(
      ...[
        `taint node -l ${ZONE}=a trouble=yes:NoExecute --overwrite`,
        'taint node main-0 trouble=yes:NoSchedule --overwrite',
        'taint node --all trouble-',
        'cordon main-0',
        'uncordon -l kubecast/pool=main',
        `drain -l ${ZONE}=a --ignore-daemonsets --force`,
        `label node main-0 ${ZONE}=b --overwrite`,
        'delete node main-0',
        'delete pod -l app=red',
        'label pod -l app=blue app=red --overwrite',
        'delete job --all',
        'delete workloads --all',
        'scale deployment --all --replicas=3',
        'rollout restart deployment',
        stopPolicy('HoldAndDrain'),
        stopPolicy('None'),
      ].map((kubectl) => ({ kubectl })),
      { fail: 'main-0' },
      { fail: `${ZONE}=a` },
      { recover: 'kubecast/pool=main' },
    ),
  )
  .map(([at, action]) => ({ at: 10 * at, ...action }));

/** A step on a kind that the scenario has none of is bad input. */
function hasTarget({ kubectl = '' }, works) {
  const needs = (word, ...kinds) => !kubectl.includes(word) || works.some(({ kind }) => kinds.includes(kind));
  const [, selected] = /-l app=(\w+)/.exec(kubectl) ?? [];
  if (selected && !works.some(({ app, kind }) => app === selected && kind !== 'Workload')) return false;
  return needs('deployment', 'Deployment') && needs('delete job', 'Job');
}

/** `setup` may come in any order; `rest` keeps its own. */
export const anyScenario = shaped({
  setup,
  works: some(work, 1, 9),
  timeline: some(step, 0, 4),
  seed: int(1, 1000),
  controlPlane: maybe('instant', 1),
  until: one('40m', '40m', '40m', undefined),
}).map(({ setup: objects, works, timeline, seed, controlPlane, until }) => {
  const steps = timeline.filter((each) => hasTarget(each, works));
  const scenario = object('kubecast/v1', 'Scenario', 'any', { seed, controlPlane, until, timeline: steps });
  return JSON.parse(
    JSON.stringify({ setup: objects.filter(Boolean), rest: [scenario, ...works.flatMap(manifestsOf)] }),
  );
});
