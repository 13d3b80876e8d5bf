import { Blockers } from './blockers.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { Consumption } from './consumption.ts';
import { type Block, SortedList } from './sorted-list.ts';
import type { Workload } from './workload.ts';

const NONE = -1;

/** Higher priority first, then the earlier. */
export function precedes(a: Workload, b: Workload): boolean {
  if (a.priority !== b.priority) return a.priority > b.priority;
  return a.queuedAt !== b.queuedAt ? a.queuedAt < b.queuedAt : a.sequence < b.sequence;
}

/**
 * Workloads in line. One that does not fit is parked until quota is freed; then all take their turns again from the
 * front. A cursor marks how far that has got, so waking them costs nothing.
 */
export class Lane {
  readonly queue: ClusterQueue;
  /** Set for one LocalQueue's own lane. */
  readonly #consumption: Consumption | undefined;
  /** Those before the cursor are parked. */
  readonly #tried = new SortedList<Workload, Blockers>(precedes);
  #cursor = 0;
  /** Those that joined the line ahead of the cursor, and have yet to take a turn. */
  readonly #fresh = new SortedList<Workload, never>(precedes);
  /** The last to preempt. It stays at the front, so that nobody takes the quota that it freed. */
  #sticky: Workload | undefined = undefined;
  #isStickyParked = false;
  /** The rank that the last search found, and the version of the tree for which that holds. */
  #hopeful = 0;
  #searchedAt = NONE;

  constructor(queue: ClusterQueue, consumption: Consumption | undefined) {
    this.queue = queue;
    this.#consumption = consumption;
  }

  get size(): number {
    return this.#tried.size + this.#fresh.size + (this.#sticky ? 1 : 0);
  }

  get usage(): number {
    return this.#consumption?.usage() ?? 0;
  }

  get hasHead(): boolean {
    return this.#cursor < this.#tried.size || this.#fresh.size > 0 || (!!this.#sticky && !this.#isStickyParked);
  }

  /** The next to take a turn. */
  head(): Workload | undefined {
    if (this.#sticky && !this.#isStickyParked) return this.#sticky;
    if (this.#fresh.size > 0) return this.#fresh.root.first;
    return this.#cursor < this.#tried.size ? this.#tried.at(this.#cursor) : undefined;
  }

  /** The first in line, parked or not. */
  first(): Workload | undefined {
    const fresh = this.#fresh.size > 0 ? this.#fresh.root.first : undefined;
    const tried = this.#tried.size > 0 ? this.#tried.root.first : undefined;
    return this.#sticky ?? (fresh && tried && precedes(tried, fresh) ? tried : (fresh ?? tried));
  }

  isSticky(workload: Workload): boolean {
    return workload === this.#sticky;
  }

  add(workload: Workload): void {
    this.#searchedAt = NONE;
    workload.lane = this;
    workload.isFresh = this.#cursor === this.#tried.size || precedes(workload, this.#tried.at(this.#cursor));
    (workload.isFresh ? this.#fresh : this.#tried).insert(workload);
  }

  remove(workload: Workload): void {
    this.#searchedAt = NONE;
    workload.lane = undefined;
    if (workload === this.#sticky) this.#sticky = undefined;
    else if (workload.isFresh) this.#fresh.remove(workload);
    else if (this.#tried.remove(workload) < this.#cursor) this.#cursor--;
  }

  /** The head did not fit. */
  park(head: Workload): void {
    if (head === this.#sticky) {
      this.#isStickyParked = true;
      return;
    }
    if (head.isFresh) this.#moveToTried(head);
    this.#cursor++;
  }

  stick(head: Workload): void {
    const previous = this.#sticky;
    if (previous === head) return;
    this.remove(head);
    head.lane = this;
    this.#sticky = head;
    this.#isStickyParked = false;
    if (previous) this.add(previous);
  }

  wake(): void {
    this.#isStickyParked = false;
    if (this.#tried.size === 0) return;
    this.#cursor = 0;
    this.#searchedAt = NONE;
    while (this.#fresh.size > 0) this.#moveToTried(this.#fresh.root.first);
  }

  /** How many of the coming turns are sure to end in parking; `Infinity` if all are. */
  hopelessTurns(): number {
    if (this.#fresh.size > 0 || (this.#sticky && !this.#isStickyParked)) return 0;
    if (this.#cursor === this.#tried.size) return Infinity;
    const { version } = this.queue.tree;
    if (this.#searchedAt !== version || this.#hopeful < this.#cursor) {
      const rank = this.#search(this.#cursor);
      this.#hopeful = rank === NONE ? Infinity : rank;
      this.#searchedAt = version;
    }
    return this.#hopeful - this.#cursor;
  }

  /** The first in line that is not ruled out, parked or not. All have had a turn. */
  firstHopeful(): Workload | undefined {
    if (this.#sticky && !this.queue.outlook.rulesOut(this.#sticky)) return this.#sticky;
    const rank = this.#tried.size === 0 ? NONE : this.#search(0);
    return rank === NONE ? undefined : this.#tried.at(rank);
  }

  /** At most `hopelessTurns`, or any number once those are `Infinity`. */
  skip(turns: number): void {
    if (this.#fresh.size === 0) this.#cursor = Math.min(this.#tried.size, this.#cursor + turns);
  }

  #moveToTried(workload: Workload): void {
    this.#fresh.remove(workload);
    this.#searchedAt = NONE;
    workload.isFresh = false;
    this.#tried.insert(workload);
  }

  #search(from: number): number {
    const rank = this.#firstHopeful(this.#tried.root, from);
    this.queue.outlook.endSearch();
    return rank;
  }

  /** A block that is ruled out whole keeps the reason, so that later searches pass it in one step. */
  #firstHopeful(block: Block<Workload, Blockers>, from: number): number {
    const { outlook } = this.queue;
    if (block.note && outlook.stillHolds(block.note, block.first)) return NONE;
    for (let rank = Math.max(0, from); rank < block.items.length; rank++)
      if (!outlook.passesOver(block.items[rank])) return rank;
    let before = 0;
    for (const child of block.children) {
      const rank = from < before + child.size ? this.#firstHopeful(child, from - before) : NONE;
      if (rank !== NONE) return before + rank;
      before += child.size;
    }
    if (from <= 0) block.note = this.#blockersOf(block);
    return NONE;
  }

  #blockersOf({ items, children, first }: Block<Workload, Blockers>): Blockers | undefined {
    const blockers = new Blockers(first.priority);
    for (const workload of items) this.queue.outlook.passesOver(workload, blockers);
    for (const { note } of children) {
      if (!note) return undefined;
      blockers.include(note);
    }
    return blockers.isComplete ? blockers : undefined;
  }
}
