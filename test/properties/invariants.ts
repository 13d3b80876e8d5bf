import assert from 'node:assert/strict';
import { portsConflict } from '../../sim/cluster/host-ports.ts';
import { PodFlag, PodPhase } from '../../sim/cluster/pod-table.ts';
import { matchesSelector, selectsNode } from '../../sim/cluster/selectors.ts';
import { untoleratedTaint } from '../../sim/cluster/tolerations.ts';
import { amountOf } from '../../sim/model/quantity.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Works out from scratch, at each placement and admission, what the simulator keeps up incrementally. */
export function watchInvariants({ cluster, components, engine }) {
  const { pods, nodes } = cluster;
  cluster.watch({
    podPlaced(pod) {
      const node = pods.node(pod);
      const residents = pods.on(node);
      const { spec, hostPorts } = pods.shape[pod].admitted;
      nodes.allocatable.forEach((column, resource) => {
        const requested = sum(residents.map((each) => pods.shape[each].requests[resource] ?? 0));
        assert.equal(nodes.requested(resource, node), requested);
        assert.ok(requested <= column[node], 'a node is overdrawn');
      });
      assert.ok(
        nodes.exists[node] && selectsNode(spec, nodes.name[node], nodes.labels[node]),
        'a node was not selected',
      );
      assert.equal(untoleratedTaint(nodes.taints[node], spec.tolerations), undefined);
      assert.ok(
        !residents.some((other) => other !== pod && portsConflict(hostPorts, pods.shape[other].admitted.hostPorts)),
      );
      for (const other of pods.list())
        if (other !== pod && pods.isActive(other) && pods.phase[other] !== PodPhase.Pending)
          assert.ok(!repels(cluster, pod, other) && !repels(cluster, other, pod), 'anti-affinity is broken');
    },
    podCreated() {
      for (const { manifest } of cluster.objects.of('ResourceQuota').all) {
        // A pod that outlives its grace period on a dead node no longer counts.
        const charged = pods.list().filter((pod) => pods.isActive(pod) && !pods.has(pod, PodFlag.Deleted));
        const cpu = sum(charged.map((pod) => pods.shape[pod].requests[0]));
        assert.ok(cpu <= amountOf('cpu', manifest.spec.hard['requests.cpu']), 'a ResourceQuota is overdrawn');
      }
    },
    workloadQuotaReserved() {
      const queues = [...components.kueue.queues.clusterQueues.values()];
      const quotas = queues.flatMap((queue) => queue.quotas);
      for (const { flavor, resource, nominal, borrowingLimit, usage } of quotas) {
        const alike = quotas.filter((other) => other.flavor === flavor && other.resource === resource);
        assert.ok(usage >= 0 && usage <= nominal + borrowingLimit, 'a ClusterQueue is overdrawn');
        assert.ok(sum(alike.map((each) => each.usage - each.nominal)) <= 0, 'the cohorts are overdrawn');
      }
    },
    jobEnded(job) {
      const waits = job.waits(engine.now);
      assert.equal(sum(waits), job.wait(engine.now));
      assert.ok(waits.every((time) => time >= 0) && job.totalWait(engine.now) >= job.wait(engine.now));
    },
  });
}

function repels({ pods, nodes }, pod, other) {
  const terms =
    pods.shape[pod].admitted.spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const [here, there] = [pod, other].map((each) => pods.node(each));
  return terms.some(
    ({ topologyKey, labelSelector }) =>
      nodes.exists[here] &&
      nodes.exists[there] &&
      nodes.labels[here][topologyKey] === nodes.labels[there][topologyKey] &&
      matchesSelector(labelSelector, pods.labels(other)),
  );
}

/** No pod is left waiting that the scheduler could place. */
export function checkNothingIsOverlooked({ cluster, components: { scheduler } }) {
  for (const pod of scheduler.unschedulablePods())
    assert.ok(
      !cluster.nodes.list().some((node) => scheduler.fits(pod, node)),
      `${cluster.pods.name(pod)} waits, though it fits`,
    );
}

export function checkAccounts({ jobs, pods, wait, waitByCause, allocation, goodput, cost, idleCost }) {
  const { submitted, ...states } = jobs;
  assert.equal(sum(Object.values(states)), submitted);
  assert.equal(
    pods.succeeded + pods.failed + pods.evicted + pods.preempted + pods.deleted + pods.running + pods.pending,
    pods.created,
  );
  assert.ok(Math.abs(sum(Object.values(waitByCause)) - (wait.mean ?? 0)) < 1e-4);
  for (const [resource, share] of Object.entries(allocation))
    assert.ok(
      goodput[resource] >= -1e-9 && goodput[resource] <= share + 1e-9 && share <= 1 + 1e-9,
      `${resource} is ${share}, ${goodput[resource]}`,
    );
  assert.ok(idleCost >= -1e-6 && idleCost <= cost + 1e-6);
}
