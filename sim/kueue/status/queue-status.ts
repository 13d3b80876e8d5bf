import { formatMilli } from '../../admission/amount.ts';
import type { ApiObject } from '../../cluster/api-object.ts';
import { timestampOf } from '../../cluster/timestamps.ts';
import type { AdmissionCheck } from '../../model/kueue.ts';
import type { Condition } from '../../model/meta.ts';
import { formatAmount } from '../../model/quantity.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import { count } from '../holders.ts';
import type { Kueue } from '../kueue.ts';
import type { LocalQueue } from '../local-queue.ts';
import type { QuotaNode } from '../quota-node.ts';
import type { Workload } from '../workload.ts';
import type { Explanation } from './messages.ts';

/** Answers for the status of ClusterQueues, LocalQueues, Cohorts and AdmissionChecks. */
export function serveQueueStatuses(kueue: Kueue): void {
  const { cluster, queues, checks } = kueue;
  const active = ({ createdAt }: ApiObject, fault: Explanation | undefined, ready: Explanation): Condition[] => [
    {
      type: 'Active',
      status: fault ? 'False' : 'True',
      ...(fault ?? ready),
      lastTransitionTime: timestampOf(cluster, createdAt),
    },
  ];
  const shareOf = (node: QuotaNode | undefined) =>
    kueue.fairSharing && node && { weightedShare: Math.min(Math.ceil(node.share()), Number.MAX_SAFE_INTEGER) };

  cluster.objects.of('ClusterQueue').watch({
    status: (object) => {
      const queue = queues.clusterQueues.get(object.name);
      if (!queue) return undefined;
      const conditions = active(object, queue.inactivity, { reason: 'Ready', message: 'Can admit new workloads' });
      return {
        conditions,
        pendingWorkloads: queue.pendingCount,
        ...usageOf(queue, queue.holders.list(), true),
        fairSharing: shareOf(queue),
      };
    },
  });
  cluster.objects.of('LocalQueue').watch({
    status: (object) => {
      const queue = queues.localQueue(object.namespace, object.name);
      const ready = { reason: 'Ready', message: 'Can submit new workloads to localQueue' };
      return queue && { conditions: active(object, faultOf(queue), ready), ...localQueueStatus(queue, kueue) };
    },
  });
  cluster.objects.of('Cohort').watch({ status: ({ name }) => ({ fairSharing: shareOf(queues.cohorts.get(name)) }) });
  cluster.objects.of<AdmissionCheck>('AdmissionCheck').watch({
    status: (object) => {
      const message = checks.problemOf(object.manifest);
      const fault = message === undefined ? undefined : { reason: 'Inactive', message };
      return { conditions: active(object, fault, { reason: 'Active', message: 'The admission check is active' }) };
    },
  });
}

function faultOf({ stopPolicy, clusterQueue }: LocalQueue): Explanation | undefined {
  if (stopPolicy !== 'None') return { reason: 'Stopped', message: 'LocalQueue is stopped' };
  if (clusterQueue?.isActive) return undefined;
  const reason = clusterQueue ? 'ClusterQueueIsInactive' : 'ClusterQueueDoesNotExist';
  return { reason, message: "Can't submit new workloads to clusterQueue" };
}

function localQueueStatus(queue: LocalQueue, { cluster }: Kueue): object {
  const { clusterQueue, consumption, pendingCount } = queue;
  const holders = (clusterQueue?.holders.list() ?? []).filter(({ localQueue }) => localQueue === queue);
  const decayed = consumption?.status();
  return {
    pendingWorkloads: pendingCount,
    ...usageOf(clusterQueue, holders, false),
    fairSharing: decayed && {
      admissionFairSharingStatus: {
        consumedResources: Object.fromEntries(
          decayed.consumed.map(([name, milli]) => [name, formatMilli(milli, 'DecimalSI')]),
        ),
        lastUpdate: timestampOf(cluster, decayed.sampledAt),
      },
    },
  };
}

function usageOf(queue: ClusterQueue | undefined, holders: readonly Workload[], showsBorrowing: boolean): object {
  const admitted = holders.filter(({ phase }) => phase === 'Admitted');
  const byFlavor = (workloads: readonly Workload[]) => {
    const totals: number[] = [];
    for (const { usage } of workloads) count(totals, usage, 1);
    return queue?.layout.groups.flatMap(({ flavors }) =>
      flavors.map(({ flavor, quotas }) => ({
        name: flavor.metadata.name,
        resources: quotas.map(({ resource, index, nominal }) => {
          const total = totals[index] ?? 0;
          const borrowed = formatAmount(resource, queue.parent ? Math.max(0, total - nominal) : 0);
          return { name: resource, total: formatAmount(resource, total), ...(showsBorrowing && { borrowed }) };
        }),
      })),
    );
  };
  return {
    reservingWorkloads: holders.length,
    admittedWorkloads: admitted.length,
    flavorsReservation: byFlavor(holders),
    flavorsUsage: byFlavor(admitted),
  };
}
