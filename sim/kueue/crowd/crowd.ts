import TinyQueue from 'tinyqueue';
import type { Branch } from '../branch.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import { precedes } from '../lane.ts';
import type { Survey } from '../outlook.ts';
import { addUsage, type Quota, removeUsage, type Usage } from '../quota.ts';
import { Needs } from './needs.ts';
import { HEADS, LINES, rowsFor, Wants } from './wants.ts';

/** Between two rests, at most this many queues are called to preempt beyond one for each admission. */
const SPARE_CALLS = 4;
/** And this many strict heads that would only keep quota from others. */
const KEEPER_CALLS = 4;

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
  /** The index of the root's quota, by its id. */
  readonly #slots: Int32Array;
  readonly #seats = new Map<ClusterQueue, Wants>();
  /** Those that seemed able to preempt and were not, longest ago first. They wait only for unused quota. */
  readonly #rebuffed = new Set<ClusterQueue>();
  readonly #needs: Needs;
  /** The row of what the last survey found lacking. */
  readonly #found: number;
  /** What the cohort whose children are being looked at could give them, laid out as a row. */
  readonly #supply: Float64Array;
  /** How high in the tree the workload that the last survey found would borrow. */
  #height = 0;
  #spareCalls = SPARE_CALLS;
  #keeperCalls = KEEPER_CALLS;

  constructor(root: Branch, isFair: boolean, usesIndex: boolean) {
    const kinds = root.node?.quotas ?? [];
    this.#needs = new Needs(kinds.length, rowsFor(root) + 1);
    this.#root = new Wants(root, undefined, this.#needs, kinds, isFair);
    this.#isFair = isFair;
    this.#usesIndex = usesIndex;
    this.#slots = new Int32Array(Math.max(-1, ...kinds.map(({ id }) => id)) + 1);
    for (const { id, index } of kinds) this.#slots[id] = index;
    this.#found = this.#needs.addRows(1);
    this.#supply = new Float64Array(this.#needs.width);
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
    seat.touch();
    if (!this.#survey(queue, seat, LINES, true)) this.#rebuffed.delete(queue);
    else if (!this.#survey(queue, seat, LINES, false)) this.#rebuffed.add(queue);
    else if (queue.keepsQuota && !queue.layout.hasTopology) {
      // What the heads before it keep stands in its way.
      this.size++;
      this.reconsider(queue);
      return true;
    } else {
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
      if (seat.ownFirst) for (let scope = HEADS; scope <= LINES; scope++) this.#needs.forget(seat.ownRow + scope);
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

  /** The queue whose turn it is. `kept` is what those called before it keep from others. */
  next(kept: readonly Usage[]): ClusterQueue | undefined {
    const booked = this.#spareCalls > 0 ? [] : kept;
    this.#root.refresh();
    for (const usage of booked) addUsage(usage);
    const queue = this.#searchBelow(this.#root, HEADS) ?? this.#searchBelow(this.#root, LINES);
    for (const usage of booked) removeUsage(usage);
    if (queue?.keepsQuota && this.#keeperCalls > 0 && !queue.hasQuotaForFirst) this.#keeperCalls--;
    else if (queue) this.#spareCalls--;
    return queue;
  }

  noteAdmission(): void {
    this.#spareCalls++;
  }

  rest(): void {
    this.#spareCalls = SPARE_CALLS;
    this.#keeperCalls = KEEPER_CALLS;
  }

  lacks({ id }: Quota, amount: number, mayReclaim: boolean): void {
    this.#needs.note(this.#found, this.#slots[id], amount, mayReclaim);
  }

  /** Best first. Under fair sharing, shares are compared only within a cohort. */
  #searchBelow(top: Wants, scope: number): ClusterQueue | undefined {
    const open = new TinyQueue<Wants>([], byRank);
    for (let wants: Wants | undefined = top; wants; wants = open.pop()) {
      const { queue, node } = wants.branch;
      if (queue) {
        if (wants.isRankExact) return queue;
        if (!this.#deservesCall(queue, wants, scope)) continue;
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

  #deservesCall(queue: ClusterQueue, seat: Wants, scope: number): boolean {
    if (queue.keepsQuota && this.#needs.areUnknown(seat.ownRow + scope)) this.#narrowDown(queue, seat, scope);
    const isHopeful = this.#rebuffed.has(queue)
      ? this.#survey(queue, seat, scope, false)
      : this.#surveyPreemptor(queue, seat, scope);
    if (isHopeful || !this.#callsKeeper(seat, scope) || !seat.ownFirst) return isHopeful;
    this.#height = queue.outlook.heightFor(seat.ownFirst, true);
    return this.#height !== Infinity;
  }

  /** One that could preempt may wait for its call for long, so what it needs without that is noted meanwhile. */
  #surveyPreemptor(queue: ClusterQueue, seat: Wants, scope: number): boolean {
    const isUnknown = this.#needs.areUnknown(seat.ownRow + scope);
    if (this.#spareCalls > 0 && !isUnknown) return this.#survey(queue, seat, scope, true);
    const fits = this.#isHopeful(queue, seat, scope, false);
    if (!fits) {
      this.#needs.assumePreemption(this.#found);
      this.#keepFound(seat, scope);
    }
    return this.#spareCalls > 0 ? this.#survey(queue, seat, scope, true) : fits;
  }

  /** A head can fit and still wait behind others for long, so it cannot be left to come up in every search. */
  #narrowDown(queue: ClusterQueue, seat: Wants, scope: number): void {
    if (!seat.ownFirst || queue.borrowsWithinCohort || seat.ownFirst.demand.planIn(queue).claims.length === 0) return;
    this.#needs.clear(this.#found);
    queue.outlook.reportScarcest(seat.ownFirst, this);
    this.#keepFound(seat, scope);
  }

  #keepFound(seat: Wants, scope: number): void {
    if (this.#needs.replace(seat.ownRow + scope, this.#found)) seat.touch();
  }

  #callsKeeper({ hasKeeper }: Wants, scope: number): boolean {
    return hasKeeper && scope === HEADS && this.#keeperCalls > 0;
  }

  #expand({ children }: Wants, scope: number, open: TinyQueue<Wants>): void {
    const supply = this.#supply;
    for (let at = 0; at < supply.length; at++) supply[at] = Number.NaN;
    for (const child of children) {
      if (!child.first) continue;
      if (this.#usesIndex && !this.#callsKeeper(child, scope) && !child.isHopeful(scope, this.#spareCalls > 0, supply))
        continue;
      child.rank = this.#isFair ? child.share : this.#usesIndex ? child.lowestHeight(scope) : 0;
      child.lead = this.#usesIndex && !this.#isFair ? child.leadOf(scope) : child.first;
      child.isRankExact = false;
      open.push(child);
    }
  }

  /** Returns whether a workload is within reach. If none is, it notes what they lack. */
  #survey(queue: ClusterQueue, seat: Wants, scope: number, mayPreempt: boolean): boolean {
    if (this.#isHopeful(queue, seat, scope, mayPreempt)) return true;
    this.#keepFound(seat, scope);
    return false;
  }

  #isHopeful(queue: ClusterQueue, seat: Wants, scope: number, mayPreempt: boolean): boolean {
    const { outlook, pending, isStrict } = queue;
    this.mayPreempt = mayPreempt;
    this.#needs.clear(this.#found);
    outlook.survey = this;
    const workload = scope === HEADS || isStrict ? seat.ownFirst : pending.firstHopeful();
    const isHopeful = workload !== undefined && !outlook.rulesOut(workload);
    if (isHopeful) this.#height = outlook.heightFor(workload, false);
    outlook.survey = undefined;
    return isHopeful;
  }
}

function byRank(a: Wants, b: Wants): number {
  if (a.rank !== b.rank) return a.rank - b.rank;
  return a.lead && b.lead && precedes(a.lead, b.lead) ? -1 : 1;
}
