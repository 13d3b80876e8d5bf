// Workloads that the main suite does not cover. Each is written out and run as a user's file would be.
import fs from 'node:fs';
import path from 'node:path';
import seedrandom from 'seedrandom';

const KUEUE = 'kueue.x-k8s.io/v1beta2';
const ZONE = 'topology.kubernetes.io/zone';
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const object = (apiVersion, kind, name, spec, metadata) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  spec,
});
const own = (kind, name, spec, metadata) => object('kubecast/v1', kind, name, spec, metadata);
const scenario = (spec) => own('Scenario', 'stress', { controlPlane: 'instant', ...spec });
const lasting = (duration) => ({ annotations: { 'kubecast/duration': duration } });
const containers = (cpu, memory) => [{ name: 'main', image: 'work', resources: { requests: { cpu, memory } } }];

const pool = (count, spec) =>
  own('NodePool', 'general', {
    count,
    topology: [{ label: ZONE, values: ['a', 'b', 'c'] }],
    template: { status: { allocatable: { cpu: 32, memory: '128Gi' } } },
    ...spec,
  });

const arrivals = (name, interval, count, objects, spec, namespace = 'default') =>
  own(
    'Arrivals',
    name,
    { interval, count, templates: objects.map((work) => ({ object: work })), ...spec },
    { namespace },
  );

const pod = (duration, cpu, memory, spec) =>
  object(
    'v1',
    'Pod',
    'pod',
    { restartPolicy: 'Never', containers: containers(cpu, memory), ...spec },
    lasting(duration),
  );

function job(pods, duration, cpu, labels) {
  const template = {
    metadata: lasting(duration),
    spec: { restartPolicy: 'Never', containers: containers(cpu, '1Gi') },
  };
  return object(
    'batch/v1',
    'Job',
    'job',
    { parallelism: pods, completions: pods, backoffLimit: 1000, template },
    { labels },
  );
}

function deployment(name, replicas, isApart) {
  const selector = { matchLabels: { app: name } };
  const terms = [{ topologyKey: 'kubernetes.io/hostname', labelSelector: selector }];
  const affinity = isApart ? { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: terms } } : {};
  const template = { metadata: { labels: { app: name } }, spec: { affinity, containers: containers('500m', '1Gi') } };
  return object('apps/v1', 'Deployment', name, { replicas, selector, template });
}

const URGENT = { ...object('scheduling.k8s.io/v1', 'PriorityClass', 'urgent'), value: 1000 };
const QUEUED = { 'kueue.x-k8s.io/queue-name': 'main' };
const flavor = object(KUEUE, 'ResourceFlavor', 'default', {});

function queue(name, cpu, spec) {
  const resources = [
    { name: 'cpu', nominalQuota: cpu },
    { name: 'memory', nominalQuota: '1Pi' },
  ];
  const resourceGroups = [{ coveredResources: ['cpu', 'memory'], flavors: [{ name: 'default', resources }] }];
  return [
    object(KUEUE, 'ClusterQueue', name, { namespaceSelector: {}, resourceGroups, ...spec }),
    object(KUEUE, 'LocalQueue', 'main', { clusterQueue: name }, { namespace: name }),
  ];
}

function write(folder, name, objects) {
  const file = path.join(folder, `${name}.json`);
  fs.writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects.flat(2) }));
  return file;
}

const running = (make) => ({ args: (folder) => ['run', write(folder, 'stress', make(folder)), '-o', 'json'] });

const elastic = (name, cpu, max) => ({
  ...pool(0, {
    autoscale: { min: 0, max, provisionTime: 'uniform(2m, 4m)', idleTime: '10m' },
    template: { status: { allocatable: { cpu, memory: `${4 * cpu}Gi` } } },
  }),
  metadata: { name },
});

const month = (cluster, labels) => ({
  ratio: 15,
  ...running(() => [
    scenario({ until: '30d' }),
    cluster,
    arrivals('jobs', 'exponential(5s)', 500_000, [job(1, 'exponential(3h)', 'choice(8, 16, 32)', labels)], {
      hourlyRate: times(24, (hour) => (hour >= 8 && hour < 20 ? 1.6 : 0.4)),
    }),
  ]),
});

function trace(folder) {
  const random = seedrandom.xor4096('trace');
  const row = (index) =>
    `job-${index},${index / 20},${Math.ceil(-600 * Math.log(1 - random()))},${1 + Math.floor(4 * random())},4Gi`;
  fs.writeFileSync(path.join(folder, 'jobs.csv'), `name,submit,duration,cpu,memory\n${times(1e6, row).join('\n')}\n`);
  return [scenario(), pool(1200), own('Trace', 'history', { file: 'jobs.csv' })];
}

/** As `kubectl get -o json` prints 3,000 nodes and 90,000 running pods, without the fields that kubecast drops. */
function snapshot(folder) {
  const dumped = { creationTimestamp: '2025-01-01T00:00:00Z' };
  const allocatable = { cpu: '32', memory: '128Gi', pods: '110' };
  const nodes = times(3000, (index) => ({
    ...object('v1', 'Node', `node-${index}`, {}, { ...dumped, labels: { [ZONE]: 'abc'[index % 3] } }),
    status: { allocatable },
  }));
  const pods = times(90_000, (index) => {
    const spec = { nodeName: `node-${index % 3000}`, containers: containers(`${500 + (index % 7) * 100}m`, '2Gi') };
    const metadata = { ...dumped, namespace: 'default', labels: { app: `app-${index % 900}` } };
    return { ...object('v1', 'Pod', `pod-${index}`, spec, metadata), status: { phase: 'Running' } };
  });
  return write(folder, 'snapshot', [nodes, pods]);
}

/** `loadOf` gives each of 1,000 queues the mean time between its jobs, and their number. */
function cohortTree(cpu, loadOf, spec = { preemption: { reclaimWithinCohort: 'Any' } }) {
  const work = job(1, 'exponential(1h)', 'choice(1, 2, 4, 8)', QUEUED);
  return [
    scenario(),
    pool(2500),
    flavor,
    // Six levels, with three children to a cohort.
    times(364, (index) =>
      object(KUEUE, 'Cohort', `c${index}`, index ? { parentName: `c${Math.floor((index - 1) / 3)}` } : {}),
    ),
    times(1000, (index) => {
      const [interval, count] = loadOf(index);
      return [
        ...queue(`q${index}`, cpu, { cohortName: `c${121 + (index % 243)}`, ...spec }),
        arrivals('jobs', `exponential(${interval})`, count, [work], {}, `q${index}`),
      ];
    }),
  ];
}

/** Half of the queues get three times the jobs, and at three times the rate. */
const uneven = (count) => (index) => (index % 2 ? ['100s', 3 * count] : ['5m', count]);

/** Topology-aware admission of one-pod Jobs, hardly two of a size, with quota for all that the nodes have. */
function variedTopology(nodes, interval, count, cpu) {
  const levels = ['example.com/block', 'example.com/rack', 'kubernetes.io/hostname'];
  const topology = [128, 16].map((size, level) => ({ label: levels[level], size }));
  return [
    scenario(),
    pool(nodes, { topology }),
    object(KUEUE, 'Topology', 'racks', { levels: levels.map((nodeLabel) => ({ nodeLabel })) }),
    { ...flavor, spec: { topologyName: 'racks', nodeLabels: { 'kubecast/pool': 'general' } } },
    queue('main', 32 * nodes),
    arrivals('jobs', `exponential(${interval})`, count, [job(1, 'exponential(10m)', cpu, QUEUED)], {}, 'main'),
  ];
}

/** Urgent Jobs at twice what the nodes can take. Each keeps its own pods apart, and all are spread together. */
function crowdedPreemptors() {
  const labels = { app: 'work' };
  const term = { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: labels } };
  const urgent = job(3, 'exponential(10m)', 'uniform(2, 16)');
  const { metadata, spec } = urgent.spec.template;
  const apart = [{ ...term, matchLabelKeys: ['batch.kubernetes.io/job-name'] }];
  metadata.labels = labels;
  spec.priorityClassName = 'urgent';
  spec.affinity = { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } };
  spec.topologySpreadConstraints = [{ ...term, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }];
  return [
    scenario(),
    pool(400),
    URGENT,
    arrivals('filler', '0s', 3000, [pod('exponential(1h)', 4, '1Gi')]),
    arrivals('urgent', 'exponential(600ms)', 3000, [urgent]),
  ];
}

export const STRESS = {
  'five-nodes': running(() => [pool(5), arrivals('jobs', 'exponential(1m)', 100, [job(2, 'exponential(10m)', 4)])]),
  'steady-x10': {
    mib: 2048,
    args: () => [
      'run',
      path.join(import.meta.dirname, 'steady.yaml'),
      '--set=NodePool/general.spec.count=50000',
      '--set=Arrivals/pods.spec.count=5000000',
      '--set=Arrivals/pods.spec.interval=exponential(1ms)',
      '--output=json',
    ],
  },
  'anti-affinity': running(() => [
    scenario(),
    pool(5000),
    times(5000, (index) => deployment(`app-${index}`, 40, true)),
  ]),
  preemption: running(() => [
    scenario(),
    pool(2000),
    URGENT,
    arrivals('filler', 'exponential(500ms)', 15_000, [job(10, 'exponential(30m)', 4)]),
    arrivals('urgent', 'exponential(100ms)', 100_000, [
      pod('exponential(5m)', 8, '8Gi', { priorityClassName: 'urgent' }),
    ]),
  ]),
  'crowded-preemptors': running(crowdedPreemptors),
  'cohort-tree': running(() => cohortTree(64, () => ['4m', 200])),
  'saturated-tree': running(() => cohortTree(32, uneven(50))),
  'strict-tree': running(() => cohortTree(32, uneven(25), { queueingStrategy: 'StrictFIFO' })),
  'fair-tree': running(() => [
    { apiVersion: 'config.kueue.x-k8s.io/v1beta2', kind: 'Configuration', fairSharing: {} },
    ...cohortTree(32, uneven(12)),
  ]),
  'varied-topology': running(() => variedTopology(5000, '30ms', 200_000, 'uniform(500m, 12)')),
  'overloaded-topology': running(() => variedTopology(200, '700ms', 50_000, 'uniform(500m, 24)')),
  'large-jobs': running(() => [
    scenario(),
    pool(5000),
    arrivals('jobs', 'exponential(2m)', 200, [job(5000, 'exponential(10m)', 4)]),
  ]),
  'overloaded-queue': running(() => [
    scenario(),
    pool(200),
    flavor,
    queue('main', 5000, { preemption: { withinClusterQueue: 'LowerPriority' } }),
    arrivals(
      'jobs',
      'exponential(200ms)',
      200_000,
      [job(1, 'exponential(10m)', 'uniform(500m, 12)', QUEUED)],
      {},
      'main',
    ),
  ]),
  'varied-backlog': running(() => [
    scenario(),
    pool(1000),
    arrivals('pods', '0s', 200_000, [pod('exponential(10m)', 'uniform(100m, 16)', 'uniform(256Mi, 64Gi)')]),
  ]),
  'million-row-trace': running(trace),
  'drain-all': running(() => [
    scenario({ timeline: [{ at: '1m', kubectl: 'drain -l kubecast/pool=general --ignore-daemonsets' }] }),
    pool(2000),
    { ...pool(2000), metadata: { name: 'new' } },
    times(1000, (index) => deployment(`app-${index}`, 80, false)),
  ]),
  'autoscaled-month': month([elastic('general', 32, 2000)]),
  'autoscaled-pools': month([elastic('small', 16, 500), elastic('medium', 32, 1000), elastic('large', 64, 500)]),
  'autoscaled-kueue': month([elastic('general', 32, 2000), flavor, queue('default', 64_000)], QUEUED),
  'snapshot-get': { args: (folder) => ['get', 'pods', '-o', 'wide', '-f', snapshot(folder)] },
  'snapshot-describe': { args: (folder) => ['describe', 'pod', 'pod-500', '-f', snapshot(folder)] },
  'snapshot-fit': {
    args: (folder) => ['fit', '-f', snapshot(folder), '--add', write(folder, 'work', [job(4, '1h', 2)])],
  },
};
