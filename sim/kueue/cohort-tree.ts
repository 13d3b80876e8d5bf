import type { ClusterQueue } from './cluster-queue.ts';

/** While nothing changes, heads that are about to be parked hold up those that fit for this many turns of all queues. */
const PATIENCE = 64;

/** ClusterQueues that share quota: all under one root cohort, or one that has no cohort. */
export class CohortTree {
  /** Changes with anything that could change a verdict. No two trees have the same. */
  version: number;
  patience = PATIENCE;
  hasTopology = false;
  /** Some queue preempts in others by priority, and so asks `hasHolderBelow`. */
  comparesPriorities = false;
  /** How many workloads were evicted and still hold quota. */
  evictedHolders = 0;
  /** The scheduler has yet to look at it. */
  isAwake = false;
  /** Its queues that have a line, and perhaps some that no longer do. */
  readonly waiting: ClusterQueue[] = [];
  readonly #versions: { last: number };
  readonly #holdersByPriority = new Map<number, number>();

  constructor(versions: { last: number }) {
    this.#versions = versions;
    this.version = ++versions.last;
  }

  touch(): void {
    this.version = ++this.#versions.last;
    this.patience = PATIENCE;
  }

  list(queue: ClusterQueue): void {
    if (queue.listedIn === this) return;
    queue.listedIn = this;
    this.waiting.push(queue);
  }

  dropEmptyQueues(): void {
    const { waiting } = this;
    let kept = 0;
    for (const queue of waiting) {
      if (queue.pending.size > 0) waiting[kept++] = queue;
      else queue.listedIn = undefined;
    }
    while (waiting.length > kept) waiting.pop();
  }

  countHolder(priority: number, change: number): void {
    if (!this.comparesPriorities) return;
    const count = (this.#holdersByPriority.get(priority) ?? 0) + change;
    if (count > 0) this.#holdersByPriority.set(priority, count);
    else this.#holdersByPriority.delete(priority);
  }

  hasHolderBelow(ceiling: number): boolean {
    for (const priority of this.#holdersByPriority.keys()) if (priority < ceiling) return true;
    return false;
  }
}
