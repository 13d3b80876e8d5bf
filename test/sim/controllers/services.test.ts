import { describe, expect, test } from 'vitest';
import { scaleProportionally } from '../../../sim/controllers/apps/proportional-scaling.ts';
import { node, object, pod, pool, scenario, service, steps, summaryOf, watch } from './workloads.ts';

const slow = { timing: { startup: '10s' } };

describe('Deployment', () => {
  test('keeps all replicas up through a rollout that may lose none, but not through a Recreate', () => {
    const run = (strategy) =>
      summaryOf(
        steps({ '1m': 'rollout restart deployment/web' }),
        node('a'),
        service('Deployment', 'web', { replicas: 4, strategy }, slow),
      ).by.service['default/web'];
    expect(run({ rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } })).toMatchObject({
      minReady: 4,
      secondsDegraded: 0,
    });
    expect(run({ rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } })).toMatchObject({
      minReady: 3,
      secondsDegraded: 40,
    });
    expect(run({ type: 'Recreate' })).toMatchObject({ minReady: 0, secondsDown: 10 });
  });

  test('goes back to its old ReplicaSet when the template goes back', () => {
    const changes = steps({
      '10s': 'set image deployment/web main=other',
      '20s': 'set image deployment/web main=work',
    });
    const at = watch(changes, node('a'), service('Deployment', 'web', { replicas: 2 }));
    const [first] = at('5s').names('ReplicaSet');
    const sizes = at('30s')
      .list('ReplicaSet')
      .map(({ metadata, spec }) => [metadata.name === first, spec.replicas]);
    expect(sizes.sort()).toEqual([
      [false, 0],
      [true, 2],
    ]);
  });

  test('starts no rollout for another spelling of the same quantity', () => {
    const at = watch(
      steps({ '10s': 'set resources deployment/web --requests=cpu=1000m' }),
      node('a'),
      service('Deployment', 'web', {}),
    );
    expect(at('20s').names('ReplicaSet')).toHaveLength(1);
  });

  test('reports a rollout that passes its progress deadline', () => {
    const at = watch(node('a', 1), service('Deployment', 'web', { replicas: 2, progressDeadlineSeconds: 60 }));
    expect(at('59s').status('Deployment').conditions[1].reason).toBe('ReplicaSetUpdated');
    expect(at('61s').status('Deployment').conditions[1].reason).toBe('ProgressDeadlineExceeded');
  });

  test("shares added replicas as Kubernetes' documentation shows", () => {
    const sets = [8, 5].map((replicas) => ({ replicas, allowedBefore: 13 }));
    expect(scaleProportionally(sets, 18)).toEqual([11, 7]);
  });

  test('takes over the pods that a namesake left behind', () => {
    const again = service('Deployment', 'web', { replicas: 3 }, {}, { at: '20s' });
    const at = watch(
      steps({ '10s': 'delete deployment web --cascade=orphan' }),
      node('a'),
      service('Deployment', 'web', { replicas: 3 }),
      again,
    );
    const before = at('5s').names('Pod');
    expect(at('30s').names('Pod')).toEqual(before);
    expect(at('30s').status('Deployment')).toMatchObject({ readyReplicas: 3 });
  });

  test('stays through a foreground deletion until its pods are gone', () => {
    const web = service('Deployment', 'web', {}, { terminationGracePeriodSeconds: 30 });
    const at = watch(steps({ '10s': 'delete deployment web --cascade=foreground' }), node('a'), web);
    expect(at('39s').list('Deployment')[0].metadata.deletionTimestamp).toBeDefined();
    expect(['Deployment', 'ReplicaSet', 'Pod'].flatMap(at('40s').names)).toEqual([]);
  });

  test('goes with its namespace', () => {
    const inTeam = (one) => ({ ...one, metadata: { ...one.metadata, namespace: 'team' } });
    const at = watch(
      steps({ '10s': 'delete namespace team' }),
      node('a'),
      object('v1', 'Namespace', 'team'),
      inTeam(service('Deployment', 'web', {})),
      inTeam(pod('bare')),
      pod('other'),
    );
    expect(['Deployment', 'ReplicaSet', 'Pod'].flatMap(at('11s').names)).toEqual(['other']);
  });
});

describe('StatefulSet', () => {
  test('numbers its pods from ordinals.start', () => {
    const at = watch(node('a'), service('StatefulSet', 'db', { replicas: 2, ordinals: { start: 5 } }));
    expect(at('1s').names('Pod')).toEqual(['db-5', 'db-6']);
  });

  test('brings a pod below the partition back at the old revision', () => {
    const changes = steps({ '10s': 'set image statefulset/db main=new', '20s': 'delete pod db-0' });
    const at = watch(
      changes,
      node('a'),
      service('StatefulSet', 'db', { replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } }),
    );
    expect(
      at('30s')
        .running()
        .map(({ spec }) => spec.containers[0].image),
    ).toEqual(['work', 'new']);
  });

  test("runs with volumeClaimTemplates, on the nodes of a claim's volume where it has one", () => {
    const required = {
      nodeSelectorTerms: [{ matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['small'] }] }],
    };
    const volume = object('v1', 'PersistentVolume', 'disk', { nodeAffinity: { required } });
    const claim = object('v1', 'PersistentVolumeClaim', 'data-db-1', { volumeName: 'disk' });
    const db = service('StatefulSet', 'db', { replicas: 2, volumeClaimTemplates: [{ metadata: { name: 'data' } }] });
    const placed = watch(node('big'), node('small', 2), volume, claim, db)('1s').running();
    expect(placed.map(({ spec }) => spec.nodeName)).toEqual(['big', 'small']);
  });
});

describe('DaemonSet', () => {
  test('rolls over maxUnavailable nodes at a time', () => {
    const logs = service('DaemonSet', 'logs', { updateStrategy: { rollingUpdate: { maxUnavailable: 2 } } }, slow);
    const at = watch(steps({ '1m': 'rollout restart daemonset/logs' }), pool('p', { count: 6 }), logs);
    expect(at('75s').status('DaemonSet')).toMatchObject({ updatedNumberScheduled: 4, numberReady: 4 });
    expect(at('90s').status('DaemonSet')).toMatchObject({ updatedNumberScheduled: 6, numberReady: 6 });
  });

  test('drops the waiting pod of a node that is deleted', () => {
    const at = watch(
      steps({ '10s': 'delete node tiny' }),
      node('a'),
      node('tiny', '100m'),
      service('DaemonSet', 'logs', {}),
    );
    expect(at('5s').names('Pod')).toHaveLength(2);
    expect(at('11s').names('Pod')).toHaveLength(1);
  });
});

describe('a loop that Kubernetes never leaves', () => {
  const tainted = node('a', 4, { taints: [{ key: 'bad', effect: 'NoExecute' }] });
  const tolerating = (tolerationSeconds) => ({
    tolerations: [{ key: 'bad', operator: 'Exists', effect: 'NoExecute', tolerationSeconds }],
  });
  const loops = {
    'eviction at once': [tainted, service('Deployment', 'web', {}, tolerating(0))],
    'eviction after 5 s': [tainted, service('StatefulSet', 'web', {}, tolerating(5))],
    'rejection by the kubelet': [node('a', 1), service('Deployment', 'web', {}, { nodeName: 'a', cpu: 2 })],
    "rejection of a StatefulSet's pod": [
      node('a', 1),
      service('StatefulSet', 'web', { podManagementPolicy: 'Parallel' }, { nodeName: 'a', cpu: 2 }),
    ],
    'pods that end as they start': [node('a'), service('DaemonSet', 'web', {}, { timing: { duration: 0 } })],
  };

  test.each(Object.keys(loops))('is named and damped: %s', (name) => {
    const summary = summaryOf(scenario({ until: '7d', controlPlane: 'instant' }), loops[name]);
    expect(summary.warnings.join()).toMatch(/default\/web would replace its pods for ever.*was slowed down/);
    expect(summary.pods.created).toBeLessThan(13_000);
  });

  test('ends a run without until after a day', () => {
    const { endedBecause, warnings } = summaryOf(loops['eviction after 5 s']);
    expect(endedBecause).toBe('retrying');
    expect(warnings.join()).toMatch(/in a loop: StatefulSet default\/web/);
  });

  test('is not seen in pods that a new taint evicts once', () => {
    const summary = summaryOf(
      steps({ '1m': 'taint node a bad:NoExecute' }),
      node('a'),
      node('b'),
      service('Deployment', 'web', { replicas: 20 }),
    );
    expect(summary.warnings.join()).not.toMatch(/loop/);
  });
});
