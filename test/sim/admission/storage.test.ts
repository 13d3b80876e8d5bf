import { expect, test } from 'vitest';
import { deployment, limitRange, node, object, play, quota, timeline } from '../play.ts';

const storage = (size, storageClassName) => ({ storageClassName, resources: { requests: { storage: size } } });

function database(replicas, fields = {}) {
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: storage('10Gi', 'fast') }];
  const spec = { ...deployment('db', replicas).spec, volumeClaimTemplates, ...fields };
  return object('apps/v1', 'StatefulSet', 'db', { spec });
}

test.each([
  ['persistentvolumeclaims', 2],
  ['count/persistentvolumeclaims', 2],
  ['requests.storage', '25Gi'],
  ['fast.storageclass.storage.k8s.io/requests.storage', '20Gi'],
])("a quota on %s holds back a StatefulSet's pods, and says so", (name, hard) => {
  const run = play(timeline(), node('a'), quota('disks', { [name]: hard }), database(3)).at('1m');
  expect(run.names('Pod')).toEqual(['db-0', 'db-1']);
  expect(run.warnings).toEqual([expect.stringContaining('"data-db-2" is forbidden: exceeded quota: disks')]);
});

test('the StatefulSet goes on at its next retry once the quota is raised', () => {
  const raise = timeline(['10s', `patch quota disks -p '{"spec":{"hard":{"requests.storage":"1Ti"}}}'`]);
  const run = play(raise, node('a'), quota('disks', { 'requests.storage': '10Gi' }), database(2));
  expect([run.at('9s').names('Pod').length, run.at('30s').names('Pod').length]).toEqual([1, 2]);
});

test.each([
  [undefined, '30Gi', '30Gi'],
  [{ whenScaled: 'Delete' }, '10Gi', '10Gi'],
  [{ whenScaled: 'Delete', whenDeleted: 'Delete' }, '10Gi', '0'],
])('claims under the retention policy %j', (persistentVolumeClaimRetentionPolicy, scaled, deleted) => {
  const run = play(
    timeline(['1m', 'scale sts db --replicas=1'], ['5m', 'delete sts db']),
    node('a'),
    quota('disks', { 'requests.storage': '1Ti' }),
    database(3, { persistentVolumeClaimRetentionPolicy }),
  );
  const used = (time) => run.at(time).get('ResourceQuota', 'disks').status.used['requests.storage'];
  expect([used('4m'), used('9m')]).toEqual([scaled, deleted]);
});

test('a LimitRange bounds what a claim requests', () => {
  const claim = (name, size) => object('v1', 'PersistentVolumeClaim', name, { spec: storage(size) });
  const range = limitRange({ type: 'PersistentVolumeClaim', min: { storage: '1Gi' }, max: { storage: '5Gi' } });
  expect(play(range, claim('small', '1Mi'), claim('fine', '5Gi'), claim('large', '6Gi')).rejections).toEqual({
    small: expect.stringContaining('minimum storage usage per PersistentVolumeClaim is 1Gi, but request is 1Mi'),
    large: expect.stringContaining('maximum storage usage per PersistentVolumeClaim is 5Gi, but request is 6Gi'),
  });
});

test('load balancers and node ports are counted', () => {
  const service = (name, type) =>
    object('v1', 'Service', name, {
      metadata: { annotations: { 'kubecast/at': '1s' } },
      spec: { type, ports: [{ port: 80 }, { port: 443 }] },
    });
  const run = play(
    quota('net', { 'services.loadbalancers': 1, 'services.nodeports': 4 }),
    ['LoadBalancer', 'LoadBalancer', 'NodePort', 'NodePort', 'ClusterIP'].map((type, at) => service(`s${at}`, type)),
  ).at('2s');
  expect(Object.keys(run.rejections)).toEqual(['s1', 's3']);
});

test("a step can delete a StatefulSet's claim, which frees its quota", () => {
  const steps = timeline(['1m', 'scale sts db --replicas=1'], ['5m', 'delete pvc data-db-1']);
  const run = play(steps, node('a'), quota('disks', { 'requests.storage': '1Ti' }), database(2)).at('6m');
  expect(run.get('ResourceQuota', 'disks').status.used).toEqual({ 'requests.storage': '10Gi' });
});
