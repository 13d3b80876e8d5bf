import { uidOf } from '../../cluster/api-object.ts';
import { labelOf } from '../../model/meta.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import type { Kueue } from '../kueue.ts';
import type { QuotaNode } from '../quota-node.ts';
import type { Eviction, Workload } from '../workload.ts';

const PREEMPTION_REASONS = {
  InClusterQueue: 'prioritization in the ClusterQueue',
  InCohortReclamation: 'reclamation within the cohort',
  InCohortFairSharing: 'Fair Sharing within the cohort',
  InCohortReclaimWhileBorrowing: 'reclamation within the cohort while borrowing',
};

export interface Explanation {
  reason: string;
  message: string;
}

function pathOf(node: QuotaNode | undefined): string {
  return node ? `${pathOf(node.parent)}/${node.name}` : '';
}

export function evictionMessage(workload: Workload, { reason, message, preemption }: Eviction): string {
  if (preemption) {
    const { by, queue } = preemption;
    const { labels, ownerReferences } = by.owner.metadata();
    const jobUid = labelOf(labels, 'kueue.x-k8s.io/job-uid') ?? ownerReferences?.[0]?.uid ?? 'UNKNOWN';
    const own = workload.assignment?.queue ?? workload.localQueue?.clusterQueue;
    return `Preempted to accommodate a workload (UID: ${by.object?.uid ?? uidOf(by.sequence)}, JobUID: ${jobUid}) due to ${PREEMPTION_REASONS[preemption.reason]}; preemptor path: ${pathOf(queue)}; preemptee path: ${pathOf(own)}`;
  }
  if (message) return message;
  if (reason === 'PodsReadyTimeout') return `Exceeded the PodsReady timeout ${workload.namespace}/${workload.name}`;
  if (reason === 'AdmissionCheck') return 'At least one admission check is false';
  if (reason === 'Deactivated') return 'The workload is deactivated';
  return `The ${reason === 'LocalQueueStopped' ? 'LocalQueue' : 'ClusterQueue'} is stopped`;
}

/** The reason of the `Evicted` condition, which for a deactivation names its cause. */
export function evictionReason({ reason, cause }: Eviction): string {
  return reason === 'Deactivated' && cause ? `DeactivatedDueTo${cause}` : reason;
}

/** Why a pending workload holds no quota, as its `QuotaReserved` condition would say if Kueue tried it now. */
export function whyPending(workload: Workload, kueue: Kueue): Explanation {
  const { localQueue, setbacks, template, lane } = workload;
  const inadmissible = (message: string) => ({ reason: 'Inadmissible', message });
  const pending = (message: string) => ({ reason: 'Pending', message });
  if (setbacks && (!workload.isActive || !Number.isNaN(setbacks.requeueAt)))
    return pending(evictionMessage(workload, setbacks.last));
  if (!localQueue) return inadmissible(`LocalQueue ${template.queueName} doesn't exist`);
  if (localQueue.stopPolicy !== 'None') return inadmissible(`LocalQueue ${template.queueName} is inactive`);
  const queue = localQueue.clusterQueue;
  if (!queue) return inadmissible(`ClusterQueue ${localQueue.clusterQueueName} doesn't exist`);
  if (!queue.isActive) return inadmissible(`ClusterQueue ${queue.name} is inactive`);
  if (!lane) return pending("Workload namespace doesn't match ClusterQueue selector");
  const head = queue.isStrict ? queue.pending.first() : undefined;
  if (head && head !== workload)
    return pending(`waiting behind ${head.namespace}/${head.name}, the head of StrictFIFO ClusterQueue ${queue.name}`);
  const refusal = whyRefused(workload, queue, kueue);
  if (refusal) return pending(refusal);
  if (kueue.scheduler.blocked)
    return { reason: 'Waiting', message: 'waiting for all admitted workloads to be in PodsReady condition' };
  if (queue.pending.head() === workload) return pending('Workload no longer fits after processing another workload');
  return pending(
    'it would fit now, but is tried again only when quota is freed or the workloads ahead of it have moved on',
  );
}

function whyRefused(workload: Workload, queue: ClusterQueue, { scheduler }: Kueue): string | undefined {
  const plan = workload.demand.planIn(queue);
  if (plan.problem !== undefined) return plan.problem;
  const reasons = workload.podSets.map((): string[] => []);
  const entry = scheduler.assigner.explain(workload, queue, (podSets, reason) => {
    for (const index of podSets) reasons[index].push(reason);
  });
  if (entry.isViable && !entry.short) return undefined;
  const message = workload.podSets
    .flatMap(({ name }, index) =>
      reasons[index].length > 0
        ? `couldn't assign flavors to pod set ${name}: ${reasons[index].sort().join(', ')}`
        : [],
    )
    .join('; ');
  return entry.targets.length > 0
    ? `${message}. Pending the preemption of ${entry.targets.length} workload(s)`
    : message;
}
