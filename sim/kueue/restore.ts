import type { Cluster } from '../cluster/cluster.ts';
import { amountIn, PODS } from '../cluster/resources.ts';
import { MILLISECOND } from '../model/duration.ts';
import type { AdmissionStatus, ResourceFlavor, WorkloadManifest } from '../model/kueue.ts';
import type { Condition } from '../model/meta.ts';
import { amountOf } from '../model/quantity.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { Kueue } from './kueue.ts';
import { totalOf } from './plan.ts';
import { type Assignment, Setbacks, type Workload } from './workload.ts';

/** A dump's timestamp as simulated time, which is negative before the dump; or now, if there is none. */
export function recordedAt({ world, engine }: Cluster, timestamp: string | undefined): number {
  const time = timestamp === undefined ? Number.NaN : (Date.parse(timestamp) - world.scenario.epoch) * MILLISECOND;
  return Number.isNaN(time) ? engine.now : time;
}

/** Puts a new workload in the state that its manifest records. It takes the quota that it had, even beyond today's. */
export function restore(workload: Workload, { spec, status = {} }: WorkloadManifest, kueue: Kueue): void {
  const { cluster, queues, workloads } = kueue;
  const { admission, requeueState, reclaimablePods, conditions = [] } = status;
  const holding = (type: string) => conditions.find((one) => one.type === type && one.status === 'True');
  if (reclaimablePods?.length)
    workload.reclaimable = workload.podSets.map(
      ({ name }) => reclaimablePods.find((one) => one.name === name)?.count ?? 0,
    );
  if (requeueState) {
    workload.setbacks = new Setbacks({ reason: 'PodsReadyTimeout' });
    workload.setbacks.requeueCount = requeueState.count ?? 0;
  }
  const queue = queues.clusterQueues.get(admission?.clusterQueue ?? '');
  if (admission && queue && spec.active !== false) {
    reserve(workload, assignmentOf(workload, queue, admission, kueue), admission, holding, kueue);
    return;
  }
  const requeueAt = recordedAt(cluster, requeueState?.requeueAt);
  if (workload.setbacks && requeueAt > cluster.engine.now) {
    workload.setbacks.requeueAt = requeueAt;
    workloads.setTimer(workload, requeueAt);
  }
  workloads.requeue(workload);
  if (spec.active === false) workloads.deactivate(workload);
}

function reserve(
  workload: Workload,
  assignment: Assignment,
  admission: AdmissionStatus,
  holding: (type: string) => Condition | undefined,
  { cluster, queues, topologies, ledger, checks, workloads }: Kueue,
): void {
  const since = (type: string) => recordedAt(cluster, holding(type)?.lastTransitionTime);
  workload.localQueue = queues.localQueue(workload.namespace, workload.template.queueName);
  if (workload.owner.job) workload.owner.job.queue = assignment.queue.name;
  workload.phase = 'QuotaReserved';
  workload.assignment = assignment;
  workload.placement = topologies?.restore(assignment, admission);
  workload.reservedAt = since('QuotaReserved');
  workload.reservationOrder = Math.min(0, workload.reservedAt);
  if (holding('PodsReady')) workload.podsReady = 'Started';
  ledger.charge(workload);
  if (holding('QuotaReserved') && !holding('Admitted')) checks.sync(workload);
  else workloads.admit(workload, since('Admitted'));
}

function assignmentOf(
  workload: Workload,
  queue: ClusterQueue,
  admission: AdmissionStatus,
  { cluster, queues }: Kueue,
): Assignment {
  const flavorOf = (name: string): ResourceFlavor =>
    queues.flavors.get(name) ?? { apiVersion: 'kueue.x-k8s.io/v1beta2', kind: 'ResourceFlavor', metadata: { name } };
  const sets = workload.podSets.map((podSet, index) => {
    const { podSetAssignments } = admission;
    const recorded = podSetAssignments.find(({ name }) => name === podSet.name) ?? podSetAssignments.at(index);
    const count = recorded?.count ?? podSet.count;
    const flavors = Object.entries(recorded?.flavors ?? {});
    const usage = new Map(Object.entries(recorded?.resourceUsage ?? {}));
    const quotas = flavors.map(([resource, flavor]) =>
      queue.quotaOf(flavor, resource, queues.ids.of(flavor, resource)),
    );
    const amounts = flavors.map(([resource]) => {
      const id = cluster.resources.idOf(resource);
      const quantity = usage.get(resource);
      return quantity === undefined
        ? count * (id === PODS ? 1 : amountIn(podSet.requests, id))
        : amountOf(resource, quantity);
    });
    return { podSet, count, flavors: [...new Set(flavors.map(([, flavor]) => flavor))].map(flavorOf), quotas, amounts };
  });
  return {
    queue,
    podSets: sets,
    parts: sets,
    usage: totalOf(sets),
    requests: [],
    delayedRequests: [],
    runsAs: undefined,
  };
}
