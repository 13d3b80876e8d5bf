import { Cause } from '../cluster/wait-clock.ts';
import type { Kueue } from './kueue.ts';
import type { Workload } from './workload.ts';

/** Puts a pending workload in its ClusterQueue's line, or else on the side with the cause of its wait. */
export function enqueue(workload: Workload, { queues, scheduler, cluster }: Kueue): void {
  const { template, owner, setbacks } = workload;
  const localQueue = queues.localQueue(template.namespace, template.queueName);
  const isBackedOff = setbacks !== undefined && !Number.isNaN(setbacks.requeueAt);
  const queue = workload.isActive && !isBackedOff ? localQueue?.destination : undefined;
  workload.localQueue = localQueue;
  if (owner.job && localQueue) owner.job.queue = localQueue.clusterQueueName;
  if (queue && localQueue) {
    queue.tree.list(queue);
    queue.pending.add(workload, localQueue);
    localQueue.pendingCount++;
    queue.tree.countsChangedIn(queue);
    scheduler.look(queue.tree);
    return;
  }
  if (workload.isActive && localQueue?.stopPolicy === 'None' && localQueue.clusterQueue) {
    workload.sidelinedIn = localQueue.clusterQueue;
    workload.sidelinedIn.sidelinedCount++;
    localQueue.pendingCount++;
  }
  if (owner.job) cluster.jobs.holdInQueue(owner.job, isBackedOff ? Cause.RequeueBackoff : Cause.Held);
}

/** Undoes `enqueue`. */
export function dequeue(workload: Workload, { scheduler }: Kueue): void {
  const queue = workload.lane?.queue;
  if (workload.localQueue && (queue || workload.sidelinedIn)) workload.localQueue.pendingCount--;
  if (workload.sidelinedIn) workload.sidelinedIn.sidelinedCount--;
  workload.sidelinedIn = undefined;
  if (!queue) return;
  queue.tree.list(queue);
  queue.pending.remove(workload);
  if (queue.preemptor === workload) queue.preemptor = undefined;
  // It may have been keeping quota from others.
  queue.tree.touch();
  queue.tree.countsChangedIn(queue);
  scheduler.look(queue.tree);
}
