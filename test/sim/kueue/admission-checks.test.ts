import { expect, test } from 'vitest';
import { Cause } from '../../../sim/cluster/wait-clock.ts';
import { kueueObject, patch, podTemplate, queue, resourceGroup, start, timeline, workload } from './builders.ts';

const checkedBy = (...admissionChecks) => ({ admissionChecksStrategy: { admissionChecks } });
const timed = (name, duration) =>
  kueueObject('AdmissionCheck', name, { controllerName: 'example.com/budget' }, { 'kubecast/duration': duration });

test("a workload holds its quota until the slowest of its flavor's checks has passed", () => {
  const resourceGroups = [resourceGroup({ default: { cpu: 1 }, spot: { cpu: 1 } })];
  const run = start([
    kueueObject('ResourceFlavor', 'spot', {}),
    timed('budget', '10s'),
    timed('bid', '1m'),
    queue('main', 0, { resourceGroups, ...checkedBy({ name: 'budget' }, { name: 'bid', onFlavors: ['spot'] }) }),
    workload('on-default', 'main', 1),
    workload('on-spot', 'main', 1),
    workload('no-quota', 'main', 1),
  ]);
  run.runTo(30);
  expect(run.statusOf('ClusterQueue', 'main')).toMatchObject({
    reservingWorkloads: 2,
    admittedWorkloads: 1,
    pendingWorkloads: 1,
  });
  expect(run.logUntil(100)).toEqual(['10s admitted on-default', '60s admitted on-spot']);
  expect(run.waitsOf('on-spot')).toEqual({ [Cause.AdmissionCheck]: 60 });
});

test('holding a queue takes back a reservation, and its checks start again afterwards', () => {
  const steps = [
    patch(5, 'clusterqueue main', { stopPolicy: 'Hold' }),
    patch(20, 'clusterqueue main', { stopPolicy: 'None' }),
  ];
  const run = start([
    timeline(steps),
    timed('budget', '10s'),
    queue('main', 1, checkedBy({ name: 'budget' })),
    workload('job', 'main', 1),
  ]);
  expect(run.logUntil(100)).toEqual(['30s admitted job']);
});

function provisioned(config, pool, pods, ...others) {
  const parameters = { apiGroup: 'kueue.x-k8s.io', kind: 'ProvisioningRequestConfig', name: 'nodes' };
  const template = { status: { allocatable: { cpu: 4, memory: '8Gi' } } };
  return start([
    timeline([]),
    { apiVersion: 'kubecast/v1', kind: 'NodePool', metadata: { name: 'pool' }, spec: { template, ...pool } },
    kueueObject('ProvisioningRequestConfig', 'nodes', config),
    kueueObject('AdmissionCheck', 'nodes', { controllerName: 'kueue.x-k8s.io/provisioning-request', parameters }),
    queue('main', 100, checkedBy({ name: 'nodes' })),
    {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: {
        name: 'job',
        labels: { 'kueue.x-k8s.io/queue-name': 'main' },
        annotations: { 'kubecast/duration': '1h' },
      },
      spec: { parallelism: pods, completions: pods, template: podTemplate({ cpu: 4 }) },
    },
    ...others,
  ]);
}

const atomic = { provisioningClassName: 'best-effort-atomic-scale-up.autoscaling.x-k8s.io' };
const checkCapacity = { provisioningClassName: 'check-capacity.autoscaling.x-k8s.io' };
const elastic = { count: 0, autoscale: { min: 0, max: 3, provisionTime: '2m' } };
const nodesIn = ({ simulation }) => simulation.cluster.nodes.exists.reduce((sum, exists) => sum + exists, 0);

test('an atomic scale-up admits the job once all its nodes have joined', () => {
  const run = provisioned(atomic, elastic, 3);
  expect(run.logUntil(200)).toEqual(['130s admitted job']);
  expect(run.waitsOf('job')).toEqual({ [Cause.NodeProvisioning]: 130 });
  expect(nodesIn(run)).toBe(3);
});

test('a later request takes the spare room on a node that is coming', () => {
  const template = { status: { allocatable: { cpu: 8, memory: '8Gi' } } };
  const metadata = {
    name: 'later',
    labels: { 'kueue.x-k8s.io/queue-name': 'main' },
    annotations: { 'kubecast/at': '1m' },
  };
  const later = { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: { template: podTemplate({ cpu: 4 }) } };
  const run = provisioned(atomic, { ...elastic, template }, 1, later);
  expect(run.logUntil(300)).toEqual(['130s admitted job', '130s admitted later']);
  expect(nodesIn(run)).toBe(1);
});

test('a job that the pools cannot hold whole gets no node, backs off, and is deactivated past the limit', () => {
  const retryStrategy = { backoffLimitCount: 3, backoffBaseSeconds: 60, backoffMaxSeconds: 200 };
  const run = provisioned({ ...atomic, retryStrategy }, elastic, 4);
  expect(run.logUntil(500)).toEqual([
    '10s AdmissionCheck job',
    '80s AdmissionCheck job',
    '210s AdmissionCheck job',
    '420s Deactivated job',
  ]);
  expect(nodesIn(run)).toBe(0);
});

test('check-capacity passes on the nodes that exist, and orders none', () => {
  expect(provisioned(checkCapacity, { count: 2 }, 2).logUntil(100)).toEqual(['10s admitted job']);
  expect(provisioned(checkCapacity, elastic, 2).logUntil(60)).toEqual(['10s AdmissionCheck job']);
});

test('with noRetry false the job keeps its quota while the autoscaler keeps looking', () => {
  const run = provisioned({ ...checkCapacity, parameters: { noRetry: 'false' } }, { count: 1 }, 2);
  expect(run.logUntil(3600)).toEqual([]);
  expect(run.statusOf('ClusterQueue', 'main').reservingWorkloads).toBe(1);
});

test('a job that asks for no managed resource needs no request', () => {
  expect(provisioned({ ...checkCapacity, managedResources: ['nvidia.com/gpu'] }, { count: 1 }, 2).logUntil(5)).toEqual([
    '0s admitted job',
  ]);
});

test('a provisioning class that is not simulated makes the queue inactive', () => {
  const run = provisioned({ provisioningClassName: 'example.com/magic' }, { count: 1 }, 1);
  expect(run.logUntil(100)).toEqual([]);
  expect(run.statusOf('AdmissionCheck', 'nodes').conditions[0].message).toContain('example.com/magic is not simulated');
});

test('a config that would change the node selector of admitted pods is refused by name', () => {
  const podSetUpdates = { nodeSelector: [{ key: 'request', valueFromProvisioningClassDetail: 'RequestKey' }] };
  expect(() => provisioned({ ...atomic, podSetUpdates }, elastic, 1)).toThrow(/podSetUpdates/);
});
