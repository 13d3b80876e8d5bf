import TinyQueue from 'tinyqueue';
import type { Branch } from '../branch.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import { precedes } from '../lane.ts';
import type { Survey } from '../outlook.ts';
import type { Quota } from '../quota.ts';
import { HEADS, LINES, Needs, Wants } from './wants.ts';

/** Between two rests, at most this many queues are called to preempt beyond one for each admission. */
const SPARE_CALLS = 4;

/**
 * The backlogged queues of a tree that has too many of them for each to take a turn in every cycle. They wait here,
 * indexed by what they lack, and are called one by one: those whose first in line could get in before the others, and
 * then in the order of a cycle.
 */
export class Crowd implements Survey {
  size = 0;
  mayPreempt = true;
  readonly #root: Wants;
  readonly #isFair: boolean;
  readonly #usesIndex: boolean;
  readonly #slots: ReadonlyMap<number, number>;
  readonly #seats = new Map<ClusterQueue, Wants>();
  /** Those that seemed able to preempt and were not, longest ago first. They wait only for unused quota. */
  readonly #rebuffed = new Set<ClusterQueue>();
  readonly #found: Needs;
  /** How high in the tree the workload that the last survey found would borrow. */
  #height = 0;
  #spareCalls = SPARE_CALLS;

  constructor(root: Branch, isFair: boolean, usesIndex: boolean) {
    const kinds = root.node?.quotas ?? [];
    this.#root = new Wants(root, undefined, kinds, isFair);
    this.#isFair = isFair;
    this.#usesIndex = usesIndex;
    this.#slots = new Map(kinds.map(({ id, index }) => [id, index]));
    this.#found = new Needs(kinds.length);
    const all = [this.#root];
    for (const wants of all) {
      all.push(...wants.children);
      if (wants.branch.queue) this.#seats.set(wants.branch.queue, wants);
    }
  }

  members(): ClusterQueue[] {
    return [...this.#seats].flatMap(([queue, { ownFirst }]) => (ownFirst ? [queue] : []));
  }

  /** Takes in a queue that has had its turns, unless it has quota and waits for something else. */
  add(queue: ClusterQueue): boolean {
    const seat = this.#seats.get(queue);
    if (!seat) return false;
    seat.ownFirst = queue.pending.first();
    if (!this.#survey(queue, seat, LINES, true)) this.#rebuffed.delete(queue);
    else if (!this.#survey(queue, seat, LINES, false)) this.#rebuffed.add(queue);
    else {
      seat.ownFirst = undefined;
      return false;
    }
    this.#survey(queue, seat, HEADS, !this.#rebuffed.has(queue));
    this.size++;
    return true;
  }

  /** Returns whether it was here. */
  remove(queue: ClusterQueue): boolean {
    const seat = this.#seats.get(queue);
    if (!seat?.ownFirst) return false;
    seat.ownFirst = undefined;
    seat.touch();
    this.size--;
    return true;
  }

  /** Its holders changed. */
  reconsider(queue: ClusterQueue): void {
    const seat = this.#seats.get(queue);
    // An inactive queue has no seat, but changes the usage of the cohorts above it.
    if (!seat) this.#above(queue.branch?.parent)?.touch();
    else {
      this.#rebuffed.delete(queue);
      if (seat.ownFirst) for (const needs of seat.ownNeeds) needs.reset(-Infinity);
      seat.touch();
    }
  }

  #above(branch: Branch | undefined): Wants | undefined {
    return branch?.parent ? this.#above(branch.parent)?.children.find((one) => one.branch === branch) : this.#root;
  }

  /** Each time that quota is freed, one queue gets another try at preempting. */
  forgiveOne(): void {
    if (this.#rebuffed.size === 0) return;
    const [queue] = this.#rebuffed;
    this.reconsider(queue);
  }

  /** The queue whose turn it is, among those that might get something in. */
  next(): ClusterQueue | undefined {
    const queue = this.#search(HEADS) ?? this.#search(LINES);
    if (queue) this.#spareCalls--;
    return queue;
  }

  noteAdmission(): void {
    this.#spareCalls++;
  }

  rest(): void {
    this.#spareCalls = SPARE_CALLS;
  }

  lacks({ id }: Quota, amount: number, mayReclaim: boolean): void {
    const { unused, reclaimed } = this.#found;
    const slot = this.#slots.get(id) ?? 0;
    unused[slot] = Math.min(unused[slot], amount);
    if (mayReclaim) reclaimed[slot] = Math.min(reclaimed[slot], amount);
  }

  #search(scope: number): ClusterQueue | undefined {
    this.#root.refresh();
    return this.#searchBelow(this.#root, scope);
  }

  /** Best first. Under fair sharing, shares are compared only within a cohort. */
  #searchBelow(top: Wants, scope: number): ClusterQueue | undefined {
    const open = new TinyQueue<Wants>([], byRank);
    for (let wants: Wants | undefined = top; wants; wants = open.pop()) {
      const { queue, node } = wants.branch;
      if (queue) {
        if (wants.isRankExact) return queue;
        const mayPreempt = !this.#rebuffed.has(queue);
        if (mayPreempt && this.#spareCalls <= 0 && !this.#isHopeful(queue, wants, scope, false)) continue;
        if (!this.#survey(queue, wants, scope, mayPreempt)) continue;
        if (this.#isFair) return queue;
        wants.rank = this.#height;
        wants.isRankExact = true;
        open.push(wants);
      } else if (node && this.#isFair && wants !== top) {
        const found = this.#searchBelow(wants, scope);
        if (found) return found;
      } else this.#expand(wants, scope, open);
    }
    return undefined;
  }

  #expand({ children }: Wants, scope: number, open: TinyQueue<Wants>): void {
    for (const child of children) {
      if (!child.first || (this.#usesIndex && !child.isHopeful(scope, this.#spareCalls > 0))) continue;
      child.rank = this.#isFair ? child.share : this.#usesIndex ? child.lowestHeight(scope) : 0;
      child.isRankExact = false;
      open.push(child);
    }
  }

  /** Returns whether a workload is within reach. If none is, it notes what they lack. */
  #survey(queue: ClusterQueue, seat: Wants, scope: number, mayPreempt: boolean): boolean {
    if (this.#isHopeful(queue, seat, scope, mayPreempt)) return true;
    seat.ownNeeds[scope].reset(Infinity);
    seat.ownNeeds[scope].include(this.#found);
    seat.touch();
    return false;
  }

  #isHopeful(queue: ClusterQueue, seat: Wants, scope: number, mayPreempt: boolean): boolean {
    const { outlook, pending, isStrict } = queue;
    this.mayPreempt = mayPreempt;
    this.#found.reset(Infinity);
    outlook.survey = this;
    const workload = scope === HEADS || isStrict ? seat.ownFirst : pending.firstHopeful();
    const isHopeful = workload !== undefined && !outlook.rulesOut(workload);
    if (isHopeful) this.#height = outlook.heightFor(workload);
    outlook.survey = undefined;
    return isHopeful;
  }
}

function byRank(a: Wants, b: Wants): number {
  if (a.rank !== b.rank) return a.rank - b.rank;
  return a.first && b.first && precedes(a.first, b.first) ? -1 : 1;
}
