import type { ClusterQueue } from './cluster-queue.ts';
import type { Kueue } from './kueue.ts';
import { usageAfterReclaim } from './plan.ts';
import { addUsage, noteHeld, removeUsage } from './quota.ts';
import { NO_USAGE, type Workload } from './workload.ts';

/** Keeps the quota, the topology and the counts that go with them in step with the workloads that hold them. */
export class Ledger {
  readonly #kueue: Kueue;
  /** Holders whose pods are not ready. */
  #unready = 0;

  constructor(kueue: Kueue) {
    this.#kueue = kueue;
  }

  get hasUnreadyHolder(): boolean {
    return this.#unready > 0;
  }

  /** Its assignment and placement are set. */
  charge(workload: Workload): void {
    const { assignment } = workload;
    if (!assignment) return;
    workload.isCharged = true;
    workload.usage = usageAfterReclaim(assignment, workload.reclaimable);
    addUsage(workload.usage);
    noteHeld(workload.usage);
    workload.placement?.hold();
    assignment.queue.holders.add(workload);
    this.#count(workload, assignment.queue, 1);
  }

  release(workload: Workload): void {
    const queue = workload.assignment?.queue;
    if (!queue || !workload.isCharged) return;
    workload.isCharged = false;
    removeUsage(workload.usage);
    workload.placement?.release();
    queue.holders.remove(workload);
    this.#count(workload, queue, -1);
    workload.usage = NO_USAGE;
    this.#kueue.scheduler.wake(queue.tree);
    if (queue.isTerminating && queue.holders.size === 0) this.#kueue.reconfigure();
  }

  #count(workload: Workload, queue: ClusterQueue, sign: number): void {
    queue.tree.countHolder(workload.priority, sign);
    if (workload.isEvicted) queue.tree.evictedHolders += sign;
    if (workload.phase === 'Admitted') this.countAdmitted(workload, queue, sign);
    if (!workload.arePodsReady) this.countUnready(sign);
    if (workload.placement) this.#kueue.scheduler.roomChanged();
    this.#changed(queue);
  }

  countAdmitted(workload: Workload, queue: ClusterQueue, sign: number): void {
    queue.admittedCount += sign;
    workload.localQueue?.consumption?.change(workload.usage, sign);
  }

  countUnready(change: number): void {
    this.#unready += change;
    if (this.#unready === 0) this.#kueue.scheduler.unblock();
  }

  /** It goes first among victims, until it has stopped. */
  markEvicted(workload: Workload): void {
    const queue = workload.assignment?.queue;
    workload.isEvicted = true;
    if (!queue || !workload.isCharged) return;
    queue.holders.evicted.add(workload);
    queue.tree.evictedHolders++;
    queue.tree.touchAt(queue);
    this.#kueue.scheduler.look(queue.tree);
  }

  /** Frees the quota of its reclaimable pods. */
  reclaim(workload: Workload): void {
    const { assignment, usage: before } = workload;
    if (!assignment || !workload.isCharged) return;
    const { queue } = assignment;
    if (workload.phase === 'Admitted') this.countAdmitted(workload, queue, -1);
    workload.usage = usageAfterReclaim(assignment, workload.reclaimable);
    if (workload.phase === 'Admitted') this.countAdmitted(workload, queue, 1);
    removeUsage(before);
    addUsage(workload.usage);
    noteHeld(workload.usage);
    queue.holders.recharge(workload, before);
    this.#changed(queue);
    this.#kueue.scheduler.wake(queue.tree);
  }

  #changed(queue: ClusterQueue): void {
    queue.tree.touchAt(queue);
    queue.tree.countsChangedIn(queue);
    this.#kueue.cluster.emit.queueUsageChanged(queue);
  }
}
