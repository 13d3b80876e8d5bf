import { expect, test } from 'vitest';
import { arrivals, job, node, object, pool, scenario, service, summaryOf, watch } from './workloads.ts';

const nodes = pool('p', { count: 100 });
const small = { cpu: '10m' };

// The times at which a real control plane with its default limits bound the last pod.
test.each([
  ['Deployment', 29.4, service('Deployment', 'web', { replicas: 600 }, small)],
  ['Job', 29.5, job('j', { parallelism: 600, completions: 600 }, small)],
])('a %s of 600 pods is bound within a twentieth of %f s', (_kind, seconds, work) => {
  const at = watch(nodes, work);
  expect(at(seconds * 0.95).running().length).toBeLessThan(600);
  expect(at(seconds * 1.05).running()).toHaveLength(600);
});

test('400 one-pod Jobs through Kueue are admitted within 25% of 35 s, and bound within 25% of 88 s', () => {
  const kueue = (kind, name, spec) => object('kueue.x-k8s.io/v1beta2', kind, name, spec);
  const resourceGroups = [
    { coveredResources: ['cpu'], flavors: [{ name: 'any', resources: [{ name: 'cpu', nominalQuota: 100 }] }] },
  ];
  const queues = [
    kueue('ResourceFlavor', 'any'),
    kueue('ClusterQueue', 'all', { namespaceSelector: {}, resourceGroups }),
    kueue('LocalQueue', 'default', { clusterQueue: 'all' }),
  ];
  const { admissionWait, wait } = summaryOf(
    nodes,
    queues,
    arrivals({ interval: '0s', count: 400 }, job('j', {}, small)),
  );
  expect(Math.abs(admissionWait.max / 35 - 1)).toBeLessThan(0.25);
  expect(Math.abs(wait.max / 88 - 1)).toBeLessThan(0.25);
});

test('each controller has a bucket of its own', () => {
  const at = watch(
    node('a'),
    service('Deployment', 'web', { replicas: 100 }, small),
    service('StatefulSet', 'db', { replicas: 30 }, small),
  );
  expect(at(0).list('Pod')).toHaveLength(60);
});

test('the wait for tokens is put down to the rate limit, and controlPlane changes it', () => {
  const run = (controlPlane) => summaryOf(scenario({ controlPlane }), nodes, job('j', { parallelism: 215 }, small));
  const limited = run({ podCreationsPerSecond: 10 });
  expect(limited.wait.max).toBeCloseTo((215 - 15) / 10, 0);
  expect(limited.waitByCause).toEqual({ rateLimit: limited.wait.max });
  expect(run('instant').wait.max).toBe(0);
});

test('five Jobs share the tokens while the others queue, so early ones start early', () => {
  const { wait } = summaryOf(nodes, arrivals({ interval: '0s', count: 20 }, job('j', { parallelism: 100 }, small)));
  expect(wait.mean / wait.max).toBeCloseTo((1 + 2 + 3 + 4) / 4 / 4, 1);
});
