import fc from 'fast-check';
import { expect, test } from 'vitest';
import { job, object, pool, scenario, service, template, watch } from './workloads.ts';

const oneOf = fc.constantFrom;
const rolled = oneOf('deployment/d', 'statefulset/s', 'daemonset/ds');
const command = fc.oneof(
  fc.tuple(rolled, oneOf('a', 'b')).map(([target, image]) => `set image ${target} main=${image}`),
  fc
    .tuple(oneOf('deployment/d', 'statefulset/s', 'leaderworkerset/l'), fc.nat(7))
    .map(([target, count]) => `scale ${target} --replicas=${count}`),
  oneOf('d', 's', 'ds').map((app) => `delete pods -l app=${app} --force --grace-period=0`),
  oneOf('background', 'foreground', 'orphan').map((cascade) => `delete rs -l app=d --cascade=${cascade}`),
  oneOf('delete pods --all', 'label pods -l app=d app=x --overwrite', 'taint node p-2 bad:NoExecute --overwrite'),
);
const settings = fc.record({
  pods: fc.record({ terminationGracePeriodSeconds: oneOf(0, 30), timing: fc.record({ startup: oneOf(0, 20) }) }),
  minReadySeconds: oneOf(0, 7),
  rollingUpdate: oneOf({ maxSurge: 0, maxUnavailable: 1 }, { maxSurge: '50%', maxUnavailable: 0 }),
  podManagementPolicy: oneOf('OrderedReady', 'Parallel'),
  completionMode: oneOf('Indexed', 'NonIndexed'),
  podReplacementPolicy: oneOf('Failed', 'TerminatingOrFailed'),
  gang: fc.boolean(),
});

function workloads({ pods, minReadySeconds, rollingUpdate, podManagementPolicy, gang, ...jobSpec }) {
  const leaderWorkerTemplate = { size: 3, workerTemplate: template(pods) };
  return [
    service('Deployment', 'd', { replicas: 4, minReadySeconds, strategy: { rollingUpdate } }, pods),
    service('StatefulSet', 's', { replicas: 4, minReadySeconds, podManagementPolicy }, pods),
    service('DaemonSet', 'ds', { minReadySeconds, updateStrategy: { rollingUpdate } }, pods),
    object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', 'l', { replicas: 2, leaderWorkerTemplate }),
    job('j', { completions: 6, parallelism: 3, backoffLimit: 100, ...jobSpec }, pods, { duration: '40s', gang }),
  ];
}

test('whatever is done to them on the way, all controllers end up at their specs', () => {
  const timeline = fc.array(fc.record({ at: fc.nat(200), kubectl: command }), { maxLength: 10 });
  const property = fc.property(settings, timeline, (chosen, steps) => {
    const { list } = watch(
      scenario({ timeline: steps }),
      pool('p', { count: 3 }, { cpu: 100 }),
      workloads(chosen),
    )('1d');
    for (const { spec, status } of ['Deployment', 'StatefulSet', 'LeaderWorkerSet'].flatMap(list))
      for (const count of ['replicas', 'updatedReplicas', 'readyReplicas'])
        expect(status[count] ?? 0).toBe(spec.replicas);
    const [{ status }] = list('DaemonSet');
    expect([status.updatedNumberScheduled, status.numberAvailable]).toEqual(
      Array(2).fill(status.desiredNumberScheduled),
    );
    expect(list('Job')[0].status.succeeded).toBe(6);
  });
  fc.assert(property, { numRuns: 60 });
});
