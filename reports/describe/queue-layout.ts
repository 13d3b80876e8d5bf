import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { Kueue } from '../../sim/kueue/kueue.ts';
import { available } from '../../sim/kueue/quota.ts';
import type { QuotaNode } from '../../sim/kueue/quota-node.ts';
import { whyPending } from '../../sim/kueue/status/messages.ts';
import type { Workload } from '../../sim/kueue/workload.ts';
import { formatAmount } from '../../sim/model/quantity.ts';
import { formatNumber } from '../text.ts';
import { type Line, section, table } from './layout.ts';
import { formatTime } from './wait-layout.ts';

const MOST_WORKLOADS = 10;

/** What a ClusterQueue, LocalQueue or Cohort has to give, and what waits in it. Nothing for other kinds. */
export function queueLines(kueue: Kueue, { kind, namespace, name }: ApiObject): Line[] {
  const { queues } = kueue;
  if (kind === 'Cohort') return quotaLines(queues.cohorts.get(name));
  if (kind === 'ClusterQueue') {
    const pending = pendingLines(kueue, ({ localQueue }) => localQueue?.clusterQueueName === name);
    return [...quotaLines(queues.clusterQueues.get(name)), ...pending];
  }
  if (kind !== 'LocalQueue') return [];
  const queue = queues.localQueue(namespace, name);
  return [...quotaLines(queue?.clusterQueue), ...pendingLines(kueue, ({ localQueue }) => localQueue === queue)];
}

export function quotaLines(node: QuotaNode | undefined): Line[] {
  const rows = node?.quotas.map((quota) => {
    const { flavor, resource, nominal, usage, subtree, borrowingLimit, lendingLimit } = quota;
    const amounts = [nominal, usage, Math.max(0, usage - subtree), available(quota), borrowingLimit, lendingLimit];
    return [flavor, resource, ...amounts.map((amount) => (amount === Infinity ? '-' : formatAmount(resource, amount)))];
  });
  const headers = [
    'Flavor',
    'Resource',
    'Nominal',
    'Used',
    'Borrowed',
    'Available',
    'Borrowing Limit',
    'Lending Limit',
  ];
  return section(`Quota of ${node?.name}`, table(headers, rows ?? []));
}

function pendingLines(kueue: Kueue, isInQueue: (workload: Workload) => boolean): Line[] {
  const pending = kueue.workloads
    .live()
    .filter((workload) => workload.phase === 'Pending' && isInQueue(workload))
    .sort((a, b) => b.priority - a.priority || a.queuedAt - b.queuedAt || a.sequence - b.sequence);
  const rows = pending
    .slice(0, MOST_WORKLOADS)
    .map((workload) => [
      `${workload.namespace}/${workload.name}`,
      String(workload.priority),
      formatTime(kueue.cluster.engine.now - workload.waitingSince),
      whyPending(workload, kueue).message,
    ]);
  if (pending.length > rows.length) rows.push([`and ${formatNumber(pending.length - rows.length)} more`]);
  return section('Pending Workloads', table(['Name', 'Priority', 'Waiting', 'Why'], rows));
}
