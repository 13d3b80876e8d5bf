import { expect, test } from 'vitest';
import { fit, inputsOf, readInputs } from '../../index.ts';
import {
  deployment,
  flavor,
  job,
  pod,
  podTemplate,
  pool,
  queue,
  settings,
  urgent,
  yamlOf,
} from '../reports/scenarios.ts';

const fitOf = (cluster, work, options) => fit(inputsOf(yamlOf(cluster)), inputsOf(yamlOf([work])), options);
const queued = [
  settings(),
  pool(2, { cpu: 4 }),
  flavor,
  urgent,
  ...queue('main', { cpu: 6 }, { preemption: { withinClusterQueue: 'LowerPriority' } }),
];

test('work that fits starts now, and its copies fill the free room', async () => {
  const result = await fitOf(
    [settings(), pool(3, { cpu: 4 }), pod('resident', { cpu: 3 })],
    job('new', { pods: 2, cpu: 2 }),
  );
  expect(result).toMatchObject({
    startsNow: true,
    copies: 2,
    copiesWithPreemption: 2,
    work: [{ wait: 0, preempts: [] }],
  });
  expect(Object.values(result.work[0].nodes)).toEqual([1, 1]);
});

test('work that does not fit is told when and why', async () => {
  const result = await fitOf([settings(), pool(1), pod('resident', { duration: '10m' })], pod('new'), { at: '4m' });
  expect(result).toMatchObject({ at: 240, startsNow: false, copies: 0 });
  expect(result.work[0]).toMatchObject({ wait: 360, waitByCause: { 'noRoom:cpu': 360 }, nodes: { 'pool-0': 1 } });
  expect(result.work[0].reason).toContain('1 Insufficient cpu');
});

test('an object that is refused does not make the others seem to wait', async () => {
  const { work, copies } = await fit(
    inputsOf(yamlOf([settings(), pool(1)])),
    inputsOf(yamlOf([pod('Not_A_Name'), pod('new')])),
  );
  expect(work).toMatchObject([{ startsNow: false }, { startsNow: true, reason: null }]);
  expect(copies).toBe(0);
});

test('work that fits no node never starts', async () => {
  const { work } = await fitOf([settings(), pool(1)], job('huge', { cpu: 64 }));
  expect(work[0]).toMatchObject({ startsNow: false, wait: null, nodes: {} });
});

test('quota bounds the copies, and the flavor is named', async () => {
  const result = await fitOf(queued, job('new', { queue: 'main', cpu: 2 }));
  expect(result).toMatchObject({ copies: 3, work: [{ startsNow: true, clusterQueue: 'main', flavors: ['plain'] }] });
});

test('victims are named, and copies are counted with and without them', async () => {
  const cluster = [...queued, job('low', { queue: 'main', cpu: 4, duration: '1h' })];
  const result = await fitOf(cluster, job('new', { queue: 'main', cpu: 3, priority: 'urgent' }), { at: '1m' });
  expect(result).toMatchObject({
    startsNow: true,
    copies: 0,
    copiesWithPreemption: 2,
    work: [{ preempts: ['Job default/low'] }],
  });
});

test("a queued job is told Kueue's reason", async () => {
  const cluster = [...queued, job('low', { queue: 'main', cpu: 4, duration: '1h' })];
  const { work } = await fitOf(cluster, job('low', { queue: 'main', cpu: 3 }));
  expect(work[0]).toMatchObject({ wait: 3600, waitByCause: { queueQuota: 3600 } });
  expect(work[0].reason).toContain('insufficient unused quota for cpu');
});

test('a Deployment fits as a whole, beside one that is still being created at time 0', async () => {
  const result = await fitOf([pool(1, { cpu: 100 }), deployment('web', 80)], deployment('new', 6, { startup: '10s' }));
  expect(result).toMatchObject({ startsNow: true, copies: 3, work: [{ nodes: { 'pool-0': 6 } }] });
});

test('a refusal is the reason', async () => {
  const quota = { apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'small' }, spec: { hard: { cpu: 1 } } };
  const { work, copies } = await fitOf([settings(), pool(1, { cpu: 8 }), quota], pod('new', { cpu: 2 }));
  expect([copies, work[0].wait]).toEqual([0, null]);
  expect(work[0].reason).toContain('exceeded quota: small');
});

const withSpec = (work, spec) => ({ ...work, spec: { ...work.spec, ...spec } });

test('a Workload is work too', async () => {
  const spec = { queueName: 'main', podSets: [{ name: 'main', count: 2, template: podTemplate({ duration: '1s' }) }] };
  const workload = { apiVersion: 'kueue.x-k8s.io/v1beta2', kind: 'Workload', metadata: { name: 'new' }, spec };
  expect(await fitOf(queued, workload)).toMatchObject({ startsNow: true, copies: 3, work: [{ flavors: ['plain'] }] });
});

test('a CronJob stands for one of its Jobs', async () => {
  const spec = { schedule: '0 3 * * *', jobTemplate: { spec: job('', { pods: 2 }).spec } };
  const cronJob = { apiVersion: 'batch/v1', kind: 'CronJob', metadata: { name: 'nightly' }, spec };
  expect(await fitOf([pool(5)], cronJob)).toMatchObject({ startsNow: true, copies: 2, work: [{ kind: 'Job' }] });
});

test('a ReplicaSet fits only as a whole, though its pods are created a few at a time', async () => {
  const result = await fitOf([pool(1, { cpu: 60 })], { ...deployment('new', 61), kind: 'ReplicaSet' });
  expect(result).toMatchObject({ startsNow: false, copies: 0 });
});

test('a copy does not take the room of one that has run into its deadline', async () => {
  const work = withSpec(job('new', { pods: 2, duration: '1h' }), { activeDeadlineSeconds: 30 });
  expect((await fitOf([pool(5)], work)).copies).toBe(2);
});

test('a suspended Job is told so', async () => {
  const { work } = await fitOf([pool(1)], withSpec(job('new'), { suspend: true }));
  expect(work[0].reason).toContain('suspended');
});

test("under MultiKueue, work goes to a worker's nodes, or is told the worker's reason", async () => {
  const inputs = await readInputs(['scenarios/examples/multikueue.yaml']);
  const training = (pods) => {
    const work = job('new', { queue: 'main', pods, gpus: 8 });
    delete work.spec.template.spec.containers[0].resources.requests;
    return fit(inputs, inputsOf(yamlOf([work])), { until: '1h' });
  };
  expect(await training(16)).toMatchObject({ startsNow: true, copies: 3 });
  expect((await training(17)).work[0].reason).toContain('insufficient quota for nvidia.com/gpu');
});

test('copies are counted on the nodes that are there, whatever the autoscaler does for others', async () => {
  const elastic = pool(1, { cpu: 100 }, { autoscale: { min: 1, max: 3, provisionTime: '15s' } });
  const cluster = [elastic, pod('resident', { cpu: 60, duration: '1h' }), pod('pending', { cpu: 60 })];
  expect(await fitOf(cluster, job('new', { cpu: 0.5 }), { at: '9.9s' })).toMatchObject({ startsNow: true, copies: 80 });
  expect(await fitOf(cluster, job('new', { cpu: 0.5 }), { at: '20s' })).toMatchObject({ copies: 80 });
});
