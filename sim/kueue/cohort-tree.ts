import type { ClusterQueue } from './cluster-queue.ts';
import { Crowd } from './crowd/crowd.ts';

/** While nothing changes, heads that are about to be parked hold up those that fit for this many turns of all queues. */
const PATIENCE = 64;

/** With more backlogged queues than this, they wait in a `Crowd`, until half as many are left. */
const CROWDED = 32;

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
  /** Its queues that have a line and take part in cycles, and perhaps some that no longer have one. */
  readonly waiting: ClusterQueue[] = [];
  #crowd: Crowd | undefined = undefined;
  /** The version at which queues were last called from the crowd, and how many have been called at it. */
  #calledAt = -1;
  #calls = 0;
  #wokenAt = -1;
  #isStirred = false;
  #roomVersion = 0;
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

  /** `version` changes with the room in any topology. */
  followRoom(version: number): void {
    if (!this.hasTopology || version === this.#roomVersion) return;
    this.#roomVersion = version;
    this.touch();
  }

  get hasBacklog(): boolean {
    return this.waiting.length > 0 || this.#crowd !== undefined;
  }

  get isCrowded(): boolean {
    return this.#crowd !== undefined;
  }

  get isPatient(): boolean {
    return !this.#crowd && this.patience >= this.waiting.length;
  }

  /** The queue's holders changed. */
  touchAt(queue: ClusterQueue): void {
    this.touch();
    queue.branch?.touch();
    this.#crowd?.reconsider(queue);
  }

  /** Its line is about to change. */
  list(queue: ClusterQueue): void {
    if (queue.listedIn === this) return;
    // It would have missed the quota that was freed in this instant.
    if (this.#crowd?.remove(queue) && this.isAwake) queue.pending.wake();
    queue.listedIn = this;
    this.waiting.push(queue);
  }

  /** Kueue updates a cohort that has a parent whenever the counts of a queue below it change, and that wakes the tree. */
  countsChangedIn({ parent }: ClusterQueue): void {
    if (parent?.parent) this.#isStirred = true;
  }

  /** Those updates lag, so they come once the cycles have come to rest. Returns whether it woke. */
  wakeIfStirred(): boolean {
    const wakes = this.#isStirred && this.#wokenAt !== this.version && !this.#crowd;
    this.#isStirred = false;
    if (wakes) this.wake();
    return wakes;
  }

  wake(): void {
    this.#wokenAt = this.version;
    for (const queue of this.waiting) {
      queue.pending.wake();
      queue.stuckHead = undefined;
    }
    this.#crowd?.forgiveOne();
  }

  /** After each change, the best of the crowd joins the next cycle. */
  callBest(): void {
    if (this.#calledAt !== this.version) this.callMore();
  }

  /** Returns whether any came. While nothing changes they come in growing numbers, as each call costs a cycle. */
  callMore(): boolean {
    if (!this.#crowd) return false;
    if (this.#calledAt !== this.version) this.#calls = 0;
    else if (this.#calls === 0) return false;
    this.#calledAt = this.version;
    const before = this.#calls;
    const kept = before === 0 ? [] : this.waiting.flatMap((one) => (one.keptAt === this.version ? one.kept : []));
    while (this.#calls < Math.max(1, 2 * before)) {
      const queue = this.#crowd.next(kept);
      if (!queue) break;
      this.#call(queue);
      this.#calls++;
      // Only a cycle tells what the heads before it keep.
      if (queue.keepsQuota && kept.length === 0 && queue.hasQuotaForFirst) break;
    }
    return this.#calls > before;
  }

  #call(queue: ClusterQueue): void {
    this.#crowd?.remove(queue);
    this.list(queue);
    queue.pending.wake();
  }

  /** The scheduler has nothing more to do here. */
  rest(isFair: boolean, usesIndex: boolean): void {
    const { waiting } = this;
    this.isAwake = false;
    if (!this.#crowd && waiting.length > CROWDED) {
      let root = waiting[0].branch;
      while (root?.parent) root = root.parent;
      this.#crowd = root && new Crowd(root, isFair, usesIndex);
    }
    if (!this.#crowd) return;
    this.#crowd.rest();
    this.sendIdleToCrowd();
    if (waiting.length + this.#crowd.size < CROWDED / 2) this.disperse();
  }

  sendIdleToCrowd(): void {
    const { waiting } = this;
    let kept = 0;
    for (const queue of waiting) {
      if (this.#isBusy(queue) || !this.#crowd?.add(queue)) waiting[kept++] = queue;
      else queue.listedIn = undefined;
    }
    while (waiting.length > kept) waiting.pop();
  }

  /** Its head has a turn to come, waits for its victims, or can change with time alone. */
  #isBusy(queue: ClusterQueue): boolean {
    if (!queue.isStrict) return queue.pending.head() !== undefined;
    if (queue.stuckHead !== queue.pending.head()) return true;
    return queue.ordersByUsage || (queue.preemptor !== undefined && this.evictedHolders > 0);
  }

  disperse(): void {
    for (const queue of this.#crowd?.members() ?? []) this.list(queue);
    this.#crowd = undefined;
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
    if (change > 0) this.#crowd?.noteAdmission();
    if (!this.comparesPriorities) return;
    if (this.#crowd && !this.hasHolderBelow(priority + 1))
      for (const queue of this.#crowd.members()) this.#crowd.reconsider(queue);
    const count = (this.#holdersByPriority.get(priority) ?? 0) + change;
    if (count > 0) this.#holdersByPriority.set(priority, count);
    else this.#holdersByPriority.delete(priority);
  }

  hasHolderBelow(ceiling: number): boolean {
    for (const priority of this.#holdersByPriority.keys()) if (priority < ceiling) return true;
    return false;
  }
}
