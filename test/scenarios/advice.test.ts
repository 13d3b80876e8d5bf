import { expect, test } from 'vitest';
import { arrivals, job, kueue, node, own, pod, podSpec, report, warningsIn, yaml } from './input.ts';

const queued = (name = 'main') => ({ labels: { 'kueue.x-k8s.io/queue-name': name } });
const configuration = (fields) => ({ apiVersion: 'config.kueue.x-k8s.io/v1beta2', kind: 'Configuration', ...fields });
const group = (flavor) => ({
  coveredResources: ['cpu'],
  flavors: [{ name: flavor, resources: [{ name: 'cpu', nominalQuota: 4 }] }],
});
const clusterQueue = (name, spec) =>
  kueue('ClusterQueue', name, { namespaceSelector: {}, resourceGroups: [group('plain')], ...spec });
const cluster = [
  node('a', { cpu: 4, memory: '8Gi', 'nvidia.com/gpu': 1 }, { disk: 'fast' }),
  { ...node('b', { cpu: 16, memory: '8Gi' }), spec: { taints: [{ key: 'reserved', effect: 'NoSchedule' }] } },
  kueue('ResourceFlavor', 'plain', {}),
  clusterQueue('main'),
  kueue('LocalQueue', 'main', { clusterQueue: 'main' }),
];

test.each([
  ['an integration that is off', pod('p', podSpec(), queued()), /integration for a Pod is off; add "pod"/],
  [
    'a queue label on the pod template',
    { ...job('j', podSpec(), { labels: { team: 'a' } }), spec: { template: { metadata: queued(), spec: podSpec() } } },
    /move it to the Job's/,
  ],
  ['a misspelt LocalQueue', job('j', podSpec(), queued('mian')), /did you mean "default\/main"/],
  ['a misspelt ClusterQueue', kueue('LocalQueue', 'l', { clusterQueue: 'mains' }), /did you mean "main"/],
  ['a misspelt flavor', clusterQueue('q', { resourceGroups: [group('plan')] }), /did you mean "plain"/],
  ['no namespaceSelector', clusterQueue('q', { namespaceSelector: undefined }), /admits work from no namespace/],
  [
    'a resource that is not covered',
    job('j', podSpec({ memory: '1Gi' }), queued()),
    /memory, which ClusterQueue main does not cover/,
  ],
  ['fair sharing without a cohort', configuration({ fairSharing: {} }), /no ClusterQueue is in a cohort/],
  ['millibytes', pod('p', podSpec({ memory: '400m' })), /did you mean 400Mi/],
  [
    'bytes in a pool',
    own('NodePool', 'p', { count: 1, template: { status: { allocatable: { memory: 64 } } } }),
    /only 64 bytes/,
  ],
  ['a node with no resources', { ...node('c'), status: {} }, /give it status.allocatable/],
  ['an unknown scheduler', pod('p', podSpec({}, { schedulerName: 'volcano' })), /no scheduler "volcano"/],
  [
    'a pod that is too large',
    pod('p', podSpec({ cpu: 17 })),
    /fits no node: it requests 17 of cpu, and the most that one has is 16/,
  ],
  [
    'a draw that is too large',
    arrivals('a', { interval: 1, count: 9 }, pod('p', podSpec({ cpu: 'choice(1, 32)' }))),
    /requests 32 of cpu/,
  ],
  ['a misspelt resource', pod('p', podSpec({ 'nvidia.com/gpus': 1 })), /did you mean "nvidia.com\/gpu"/],
  ['a taint on the only large node', pod('p', podSpec({ cpu: 8 })), /taints .* such as reserved/],
  ['a misspelt node label', pod('p', podSpec({}, { nodeSelector: { disk: 'fsat' } })), /did you mean "fast"/],
])('warns of %s', (_name, object, wanted) =>
  expect(warningsIn(...cluster, object)).toEqual([expect.stringMatching(wanted)]),
);

test('says nothing of input that means what it says', () => {
  const objects = [
    configuration({
      integrations: { frameworks: ['batch/job', 'pod'] },
      resources: { excludeResourcePrefixes: ['memory'] },
    }),
    job('j', podSpec({ cpu: 4, memory: '1288490188800m' }), queued()),
    pod(
      'p',
      podSpec({ cpu: 16 }, { tolerations: [{ operator: 'Exists' }], nodeSelector: { 'kubernetes.io/os': 'linux' } }),
      queued(),
    ),
    own('NodePool', 'large', { autoscale: { max: 2 }, template: { status: { allocatable: { cpu: 64 } } } }),
    pod('large', podSpec({ cpu: 64 })),
  ];
  expect(report(yaml(...cluster, ...objects))).toEqual({ errors: [], warnings: [] });
});

test('an object with an error is not also reported missing', () => {
  const { errors, warnings } = report(yaml(kueue('ClusterQueue', 'main', { nope: 1 }), cluster[4]));
  expect([errors.length, warnings]).toEqual([1, []]);
});

test.each([
  [{ labels: { 'kueue.x-k8s.io/queuename': 'q' } }, /did you mean "kueue.x-k8s.io\/queue-name"/],
  [{ labels: { 'kueue.k8s.io/priority-class': 'p' } }, /did you mean "kueue.x-k8s.io\/priority-class"/],
  [{ annotations: { 'kueue.x-k8s.io/queue-name': 'q' } }, /under labels/],
  [{ annotations: { 'kubecast.io/duration': '1m' } }, /did you mean "kubecast\/duration"/],
  [{ labels: { 'kubecast/duration': '1m' } }, /under annotations/],
])('warns that %j does nothing', (metadata, wanted) => {
  expect(warningsIn(node('a'), job('j', podSpec(), metadata))).toEqual([expect.stringMatching(wanted)]);
});

test('suggests the PriorityClass that was meant', () => {
  const urgent = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'urgent' }, value: 9 };
  const jobOf = (priorityClassName) => job('j', podSpec({ cpu: 1 }, { priorityClassName }));
  expect(warningsIn(node('a'), urgent, jobOf('urgnet'))).toEqual([expect.stringMatching(/did you mean "urgent"/)]);
  expect(warningsIn(node('a'), urgent, jobOf('urgent'))).toEqual([]);
});
