import type { Branch } from '../branch.ts';
import { precedes } from '../lane.ts';
import { balance, borrowingAllowance, localAvailable, type Quota } from '../quota.ts';
import { type Cohort, lenderOf, type QuotaNode, reachByRight, SHARE_SCALE } from '../quota-node.ts';
import type { Workload } from '../workload.ts';
import { AMOUNTS, HEIGHT, type Needs, PER_QUOTA, RECLAIMED, SHARE, UNUSED } from './needs.ts';

/** Needs are kept twice: those of the first in each line, and those of whole lines. */
export const HEADS = 0;
export const LINES = 1;
const SCOPES = 2;

export function rowsFor({ queue, children }: Branch): number {
  return children.reduce((rows, child) => rows + rowsFor(child), queue ? 2 * SCOPES : SCOPES);
}

/** What the waiting queues at or below a branch need from the cohort above it. */
export class Wants {
  readonly branch: Branch;
  readonly parent: Wants | undefined;
  readonly children: readonly Wants[];
  /** The foremost of the first in each line. Absent if nobody waits here. */
  first: Workload | undefined = undefined;
  /** Some head here may keep quota from others. */
  hasKeeper = false;
  /** The share of its node, or the lowest in its group. It is kept only under fair sharing. */
  share = 0;
  /** For a queue: the first in its line while it waits here. */
  ownFirst: Workload | undefined = undefined;
  /** For a queue: the first of the rows, one for each scope, of its needs in terms of its own quotas. */
  readonly ownRow: number;
  /** Where it stands in the current search: by rank, and then as this workload does in a line. */
  rank = 0;
  lead: Workload | undefined = undefined;
  isRankExact = false;
  readonly #needs: Needs;
  readonly #row: number;
  readonly #isFair: boolean;
  readonly #cohort: Cohort | undefined;
  /** Its node's quotas and its cohort's, by the index of the root's. */
  readonly #quotas: readonly (Quota | undefined)[];
  readonly #quotasAbove: readonly (Quota | undefined)[];
  #isStale = true;

  constructor(branch: Branch, parent: Wants | undefined, needs: Needs, kinds: readonly Quota[], isFair: boolean) {
    let member = branch;
    while (!member.node) member = member.children[0];
    this.branch = branch;
    this.parent = parent;
    this.#isFair = isFair;
    this.#cohort = member.node.parent;
    this.#quotas = kinds.map(({ id }) => branch.node?.find(id));
    this.#quotasAbove = kinds.map(({ id }) => this.#cohort?.find(id));
    this.#needs = needs;
    this.#row = needs.addRows(SCOPES);
    this.ownRow = needs.addRows(branch.queue ? SCOPES : 0);
    this.children = branch.children.map((child) => new Wants(child, this, needs, kinds, isFair));
  }

  touch(): void {
    for (let wants: Wants | undefined = this; wants && !wants.#isStale; wants = wants.parent) wants.#isStale = true;
  }

  refresh(): void {
    if (!this.#isStale) return;
    const needs = this.#needs;
    const row = this.#row;
    const { node, queue } = this.branch;
    let first = this.ownFirst;
    let hasKeeper = queue?.keepsQuota ?? false;
    let share = Infinity;
    this.#isStale = false;
    for (let scope = HEADS; scope < SCOPES; scope++) {
      needs.clear(row + scope);
      if (first) needs.include(row + scope, this.ownRow + scope);
    }
    for (const child of this.children) {
      if (child.#isStale) child.refresh();
      if (!child.first) continue;
      if (!first || precedes(child.first, first)) first = child.first;
      hasKeeper ||= child.hasKeeper;
      if (this.#isFair) share = Math.min(share, child.share);
      for (let scope = HEADS; scope < SCOPES; scope++) needs.include(row + scope, child.#row + scope);
    }
    this.first = first;
    this.hasKeeper = hasKeeper;
    if (!first || !this.parent) return;
    if (this.#isFair) this.share = node ? this.branch.share() : share;
    if (node) for (let scope = HEADS; scope < SCOPES; scope++) this.#passUp(scope, node);
  }

  /** Restates what is needed from a node as what is needed from its parent. */
  #passUp(scope: number, node: QuotaNode): void {
    const row = this.#row + scope;
    const needs = this.#needs;
    const { values } = needs;
    const start = row * needs.width;
    let share = mayReclaimAt(values[start + SHARE], node) ? -Infinity : Infinity;
    for (let slot = 0, at = start + AMOUNTS; slot < this.#quotas.length; slot++, at += PER_QUOTA) {
      const unused = values[at + UNUSED];
      const reclaimed = values[at + RECLAIMED];
      const quota = this.#quotas[slot];
      if (!quota || (unused === Infinity && reclaimed === Infinity)) continue;
      const room = quota.subtree - quota.usage;
      const local = localAvailable(quota);
      if ((unused <= room || reclaimed <= room) && node.height <= values[start + HEIGHT])
        needs.lowerTo(row, node.height, this.ownFirst ?? this.#firstWithin(scope, at - start, room));
      if (reclaimed !== Infinity) share = Math.min(share, this.#shareFor(node, quota, reclaimed - room));
      values[at + RECLAIMED] = reclaimed - local;
      values[at + UNUSED] = unused - local;
      if (unused === Infinity || unused - local <= borrowingAllowance(quota)) continue;
      values[at + UNUSED] = Infinity;
      // A head may keep quota that a limit would not let it have.
      if (this.hasKeeper) needs.lowerTo(row, node.height + 1, undefined);
    }
    values[start + SHARE] = share;
  }

  /** The foremost of the children's that need no more than this of the quota at that place in a row. */
  #firstWithin(scope: number, place: number, room: number): Workload | undefined {
    const { values, width } = this.#needs;
    let first: Workload | undefined;
    for (const child of this.children) {
      const at = (child.#row + scope) * width + place;
      if (!child.first || (values[at + UNUSED] > room && values[at + RECLAIMED] > room)) continue;
      if (!first || precedes(child.first, first)) first = child.first;
    }
    return first;
  }

  /** The inverse of `reachByRight`, for one level. */
  #shareFor(node: QuotaNode, { lendable }: Quota, borrowed: number): number {
    if (!this.#isFair) return borrowed <= 0 ? -Infinity : Infinity;
    if (borrowed <= 1) return Number.MIN_VALUE;
    return ((borrowed - 1) * SHARE_SCALE) / (node.weight * lendable);
  }

  /** False only if nothing here could be admitted. `supply` is shared with its siblings, and starts out all NaN. */
  isHopeful(scope: number, mayPreempt: boolean, supply: Float64Array): boolean {
    const { values, width } = this.#needs;
    const start = (this.#row + scope) * width;
    const cohort = this.#cohort;
    if (!cohort || (mayPreempt && mayReclaimAt(values[start + SHARE], cohort))) return true;
    for (let slot = 0, at = AMOUNTS; at < width; slot++, at += PER_QUOTA) {
      const unused = values[start + at + UNUSED];
      const reclaimed = mayPreempt ? values[start + at + RECLAIMED] : Infinity;
      const quota = unused === Infinity && reclaimed === Infinity ? undefined : this.#quotasAbove[slot];
      if (!quota) continue;
      if (Number.isNaN(supply[at + UNUSED])) supply[at + UNUSED] = balance(quota);
      if (unused <= supply[at + UNUSED]) return true;
      if (reclaimed === Infinity) continue;
      if (Number.isNaN(supply[at + RECLAIMED])) supply[at + RECLAIMED] = reachByRight(cohort, quota, this.#isFair);
      if (reclaimed <= supply[at + RECLAIMED]) return true;
    }
    return false;
  }

  /** Of those at the `lowestHeight`, none goes before this one. */
  leadOf(scope: number): Workload | undefined {
    return this.#needs.leads[this.#row + scope] ?? this.first;
  }

  /** Nothing here would borrow from a lower cohort. */
  lowestHeight(scope: number): number {
    const { values, width } = this.#needs;
    const start = (this.#row + scope) * width;
    let lowest = values[start + HEIGHT];
    if (lowest !== Infinity || !this.#cohort) return lowest;
    for (let slot = 0, at = start + AMOUNTS; slot < this.#quotasAbove.length; slot++, at += PER_QUOTA) {
      const amount = Math.min(values[at + UNUSED], values[at + RECLAIMED]);
      const quota = amount === Infinity ? undefined : this.#quotasAbove[slot];
      if (quota) lowest = Math.min(lowest, lenderOf(this.#cohort, quota, amount).height);
    }
    return lowest;
  }
}

function mayReclaimAt(share: number, { branch }: QuotaNode): boolean {
  return share === -Infinity || (share !== Infinity && branch !== undefined && share <= branch.highestShare());
}
