import { expect, test } from 'vitest';
import { arrivals, flavor, job, pod, pool, queue, settings, summaryOf } from './scenarios.ts';

const kueue = (kind, name, spec, annotations = {}) => ({
  apiVersion: 'kueue.x-k8s.io/v1beta2',
  kind,
  metadata: { name, annotations },
  spec,
});
const queued = (name, pods = 1) => job(name, { queue: 'main', pods });
const node = (name, labels, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name, labels },
  spec,
  status: { allocatable: { cpu: 1 } },
});

const racks = [
  ...[0, 1, 2, 3, 4, 5].map((index) => node(`n${index}`, { racked: 'yes', rack: `r${index % 2}` })),
  kueue('Topology', 'racks', { levels: [{ nodeLabel: 'rack' }, { nodeLabel: 'kubernetes.io/hostname' }] }),
  kueue('ResourceFlavor', 'plain', { nodeLabels: { racked: 'yes' }, topologyName: 'racks' }),
  ...queue('main', { cpu: 100 }),
];

function inOneRack(pods, index) {
  const made = queued(`job-${index}`, pods);
  made.spec.template.metadata.annotations['kueue.x-k8s.io/podset-required-topology'] = 'rack';
  return made;
}

const check = kueue('AdmissionCheck', 'slow', { controllerName: 'example.com/slow' }, { 'kubecast/duration': '90s' });
const checked = { admissionChecksStrategy: { admissionChecks: [{ name: 'slow' }] } };
const onePod = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'one' }, spec: { hard: { pods: 1 } } };
const impatient = {
  apiVersion: 'config.kueue.x-k8s.io/v1beta2',
  kind: 'Configuration',
  waitForPodsReady: { timeout: '60s' },
};
const tainted = node('n', {}, { taints: [{ key: 'x', effect: 'NoSchedule' }] });
const database = pod('db', { cpu: '1m', at: '100s' });
database.metadata.labels = { app: 'db' };

/** It also has a rule that no other pod shares. */
function nearDatabase(_, index) {
  const made = pod(`client-${index}`, { cpu: `${index + 1}m` });
  const onHost = (app) => ({
    requiredDuringSchedulingIgnoredDuringExecution: [
      { topologyKey: 'kubernetes.io/hostname', labelSelector: { matchLabels: { app } } },
    ],
  });
  made.spec.affinity = { podAffinity: onHost('db'), podAntiAffinity: onHost(`rival-${index}`) };
  return made;
}

const gpuPod = (name) => pod(name, { gpus: 1 });

// Pods run for 60 s. The figures are the seconds that all jobs waited together.
test.each([
  ['quota', { queueQuota: 60 }, {}, [pool(4), flavor, queue('main', { cpu: 1 }), queued('a'), queued('b')]],
  [
    'a strict head',
    { queueQuota: 120, behindStrictHead: 60 },
    {},
    [
      pool(4),
      flavor,
      queue('main', { cpu: 2 }, { queueingStrategy: 'StrictFIFO' }),
      queued('a'),
      queued('b', 2),
      queued('c'),
    ],
  ],
  [
    'a requeue',
    { startup: 60, requeueBackoff: 40 },
    { until: '100s' },
    [impatient, pool(1), flavor, queue('main', { cpu: 1 }), job('a', { queue: 'main', startup: '5m' })],
  ],
  ['a check', { admissionCheck: 90 }, {}, [pool(1), flavor, check, queue('main', { cpu: 1 }, checked), queued('a')]],
  // The Job controller retries after 1, 2, 4, 8, 16 and 32 s.
  ['a ResourceQuota', { resourceQuota: 63 }, {}, [pool(4), onePod, job('a'), job('b')]],
  ['a GPU', { 'noRoom:nvidia.com/gpu': 60 }, {}, [pool(1, { cpu: 8, 'nvidia.com/gpu': 1 }), gpuPod('a'), gpuPod('b')]],
  ['fragments', { fragments: 60 }, {}, [pool(2, { cpu: 2 }), pod('a'), pod('b'), pod('c', { cpu: 2 })]],
  [
    'fragments that would hold one pod of two',
    { fragments: 60, 'noRoom:cpu': 60 },
    {},
    [pool(2, { cpu: 2 }), pod('a'), pod('b'), pod('c', { cpu: 2 }), pod('d', { cpu: 2 })],
  ],
  [
    'a taint',
    { taintsOrAffinity: 100 },
    { timeline: [{ at: '100s', kubectl: 'taint node n x-' }] },
    [tainted, pod('a')],
  ],
  [
    'affinity, in a crowd of many sizes',
    { taintsOrAffinity: 20 * 100 },
    {},
    [pool(1), pod('filler'), Array.from({ length: 20 }, nearDatabase), database],
  ],
  ['a rack', { topology: 60 }, {}, [racks, [2, 2, 2].map(inOneRack)]],
  ['racks that are all full', { 'noRoom:cpu': 60 }, {}, [racks, [3, 3, 1].map(inOneRack)]],
  // A burst of 2, and then one a second.
  [
    'a rate limit',
    { rateLimit: 1 + 2 + 3 },
    { controlPlane: { bindsPerSecond: 1 } },
    [pool(5), arrivals('work', '0s', 5, pod(''))],
  ],
  ['start-up', { startup: 30 }, {}, [pool(1), job('a', { startup: '30s' })]],
])('waiting for %s is %j', (_, expected, spec, objects) => {
  const { wait, waitByCause } = summaryOf(settings(spec), objects.flat());
  const totals = Object.entries(waitByCause).map(([cause, mean]) => [cause, Number((mean * wait.count).toFixed(6))]);
  expect(Object.fromEntries(totals)).toEqual(expected);
});
