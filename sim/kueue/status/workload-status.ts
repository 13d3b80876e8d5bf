import { timestampOf } from '../../cluster/timestamps.ts';
import { SECOND } from '../../model/duration.ts';
import type { Condition } from '../../model/meta.ts';
import { formatAmount } from '../../model/quantity.ts';
import type { Kueue } from '../kueue.ts';
import type { Assignment, Setbacks, Workload } from '../workload.ts';
import { type Explanation, evictionMessage, evictionReason, whyPending } from './messages.ts';

type AddCondition = (type: string, holds: boolean, since: number, explanation: Explanation) => void;

const PODS_READY_MESSAGES = {
  WaitForStart: 'Not all pods are ready or succeeded',
  WaitForRecovery: 'At least one pod has failed, waiting for recovery',
  Started: 'All pods reached readiness and the workload is running',
  Recovered: 'All pods reached readiness and the workload is running',
};

/** What ends each kind of eviction that does not requeue at once. */
const REQUEUES: Partial<Record<string, Explanation>> = {
  PodsReadyTimeout: { reason: 'BackoffFinished', message: 'The workload backoff was finished' },
  AdmissionCheck: { reason: 'BackoffFinished', message: 'The workload backoff was finished' },
  Deactivated: { reason: 'Reactivated', message: 'The workload was reactivated' },
  ClusterQueueStopped: {
    reason: 'ClusterQueueRestarted',
    message: 'The ClusterQueue was restarted after being stopped',
  },
  LocalQueueStopped: { reason: 'LocalQueueRestarted', message: 'The LocalQueue was restarted after being stopped' },
};

export function workloadStatus(workload: Workload, kueue: Kueue): object {
  const { assignment, setbacks, checks, reclaimable, podSets } = workload;
  const stamp = (time: number) => timestampOf(kueue.cluster, time);
  const conditions: Condition[] = [];
  const add: AddCondition = (type, holds, since, explanation) =>
    conditions.push({ type, status: holds ? 'True' : 'False', ...explanation, lastTransitionTime: stamp(since) });
  addPhaseConditions(workload, kueue, add);
  if (setbacks?.evictions.length) addEvictionConditions(workload, setbacks, add);
  const isBackedOff = setbacks && !Number.isNaN(setbacks.requeueAt);
  return {
    conditions,
    admission: assignment && admissionOf(workload, assignment),
    admissionChecks: checks?.map(({ name, state, message, since, retryCount }) => ({
      name,
      state,
      message,
      retryCount: retryCount || undefined,
      lastTransitionTime: stamp(since),
    })),
    reclaimablePods: reclaimable?.flatMap((count, index) => (count > 0 ? { name: podSets[index].name, count } : [])),
    resourceRequests: workload.phase === 'Pending' ? requestsOf(workload, kueue) : undefined,
    requeueState:
      setbacks && (isBackedOff || setbacks.requeueCount > 0)
        ? { count: setbacks.requeueCount || undefined, requeueAt: isBackedOff ? stamp(setbacks.requeueAt) : undefined }
        : undefined,
    accumulatedPastExecutionTimeSeconds: pastExecutionSeconds(workload),
    schedulingStats: setbacks?.evictions.length
      ? { evictions: setbacks.evictions.map((one) => ({ ...one })) }
      : undefined,
  };
}

/** Finishing ends an admission too. */
function pastExecutionSeconds(workload: Workload): number | undefined {
  const { phase, isEvicted, admittedAt, reservedAt, changedAt, setbacks } = workload;
  const earlier = setbacks?.pastExecutionSeconds ?? 0;
  if (phase !== 'Finished' || isEvicted || !(admittedAt >= reservedAt)) return earlier || undefined;
  return earlier + Math.floor((changedAt - admittedAt) / SECOND);
}

function addPhaseConditions(workload: Workload, kueue: Kueue, add: AddCondition): void {
  const { phase, assignment, changedAt, podsReady } = workload;
  const finished = { reason: 'Finished', message: 'Workload has finished' };
  if (assignment) {
    const message = `Quota reserved in ClusterQueue ${assignment.queue.name}`;
    add('QuotaReserved', true, workload.reservedAt, { reason: 'QuotaReserved', message });
  } else add('QuotaReserved', false, changedAt, phase === 'Finished' ? finished : whyPending(workload, kueue));
  if (phase === 'Admitted')
    add('Admitted', true, workload.admittedAt, { reason: 'Admitted', message: 'The workload is admitted' });
  else if (!Number.isNaN(workload.admittedAt))
    add(
      'Admitted',
      false,
      changedAt,
      phase === 'Finished' ? finished : { reason: 'NoReservation', message: 'The workload has no reservation' },
    );
  if (kueue.config.waitForPodsReady)
    add('PodsReady', workload.arePodsReady, changedAt, { reason: podsReady, message: PODS_READY_MESSAGES[podsReady] });
  if (phase !== 'Finished') return;
  const reason = workload.hasSucceeded ? 'Succeeded' : 'Failed';
  add('Finished', true, changedAt, { reason, message: `The job ${reason.toLowerCase()}` });
}

function addEvictionConditions(workload: Workload, { last, evictedAt, requeuedAt }: Setbacks, add: AddCondition): void {
  const { isEvicted, reservedAt, assignment } = workload;
  const evicted = { reason: evictionReason(last), message: evictionMessage(workload, last) };
  const past = { reason: 'QuotaReserved', message: `Previously: ${evicted.message}` };
  const since = isEvicted ? evictedAt : reservedAt;
  add('Evicted', isEvicted, since, isEvicted ? evicted : past);
  if (last.preemption)
    add('Preempted', isEvicted, since, isEvicted ? { ...evicted, reason: last.preemption.reason } : past);
  if (isEvicted && assignment) return;
  const isHeld = isEvicted && last.reason.endsWith('Stopped') && !workload.lane;
  if (requeuedAt >= evictedAt && !isHeld) add('Requeued', true, requeuedAt, REQUEUES[last.reason] ?? evicted);
  else add('Requeued', false, evictedAt, evicted);
}

function admissionOf({ placement }: Workload, { queue, podSets, parts }: Assignment): object {
  return {
    clusterQueue: queue.name,
    podSetAssignments: podSets.map(({ podSet, count }, index) => {
      const { quotas, amounts } = parts[index];
      return {
        name: podSet.name,
        count,
        flavors: Object.fromEntries(quotas.map(({ resource, flavor }) => [resource, flavor])),
        resourceUsage: Object.fromEntries(
          quotas.map(({ resource }, i) => [resource, formatAmount(resource, amounts[i])]),
        ),
        topologyAssignment: placement?.assignmentOf(index),
      };
    }),
  };
}

function requestsOf({ demand }: Workload, { cluster }: Kueue): object[] {
  const { names } = cluster.resources;
  return demand.podSets.map(({ name, resources, requests }, index) => ({
    name,
    resources: Object.fromEntries(
      resources.map((id) => [names[id], formatAmount(names[id], requests[id] * demand.counts[index])]),
    ),
  }));
}
