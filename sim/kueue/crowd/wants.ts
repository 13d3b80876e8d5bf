import type { Branch } from '../branch.ts';
import { precedes } from '../lane.ts';
import { balance, borrowingAllowance, localAvailable, type Quota } from '../quota.ts';
import { borrowingFor, type Cohort, type QuotaNode, reachByRight, SHARE_SCALE } from '../quota-node.ts';
import type { Workload } from '../workload.ts';

/** The least amounts, by the index of the root's quota, one of which must be within reach before a line can move. */
export class Needs {
  /** To be met by unused quota. */
  readonly unused: number[];
  /** To be met by reclaiming. */
  readonly reclaimed: number[];
  /** Some need is within the quota of a node of this height, here or below. */
  height = Infinity;
  /** None at that height goes before this one. Absent if any might be the one. */
  lead: Workload | undefined = undefined;
  /** Some child may reclaim once the highest share beside it is this; `-Infinity` if something may already. */
  share = Infinity;

  constructor(size: number) {
    this.unused = Array.from({ length: size }, () => Infinity);
    this.reclaimed = [...this.unused];
  }

  get areUnknown(): boolean {
    return this.unused[0] === -Infinity;
  }

  /** `Infinity` for no needs, and `-Infinity` for unknown ones, which always count as met. */
  reset(amount: number): void {
    for (let slot = 0; slot < this.unused.length; slot++) {
      this.unused[slot] = amount;
      this.reclaimed[slot] = Infinity;
    }
    this.height = Infinity;
    this.lead = undefined;
    this.share = Infinity;
  }

  include(other: Needs): void {
    const { unused, reclaimed } = this;
    for (let slot = 0; slot < unused.length; slot++) {
      if (other.unused[slot] < unused[slot]) unused[slot] = other.unused[slot];
      if (other.reclaimed[slot] < reclaimed[slot]) reclaimed[slot] = other.reclaimed[slot];
    }
    this.lowerTo(other.height, other.lead);
    this.share = Math.min(this.share, other.share);
  }

  lowerTo(height: number, lead: Workload | undefined): void {
    if (height > this.height || height === Infinity) return;
    if (height < this.height || (this.lead && (!lead || precedes(lead, this.lead)))) this.lead = lead;
    this.height = height;
  }
}

/** Needs are kept twice: those of the first in each line, and those of whole lines. */
export const HEADS = 0;
export const LINES = 1;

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
  /** For a queue: the first in its line while it waits here, and its needs in terms of its own quotas. */
  ownFirst: Workload | undefined = undefined;
  readonly ownNeeds: readonly Needs[];
  /** Where it stands in the current search: by rank, and then as this workload does in a line. */
  rank = 0;
  lead: Workload | undefined = undefined;
  isRankExact = false;
  readonly #needs: readonly Needs[];
  readonly #isFair: boolean;
  readonly #cohort: Cohort | undefined;
  /** Its node's quotas and its cohort's, by the index of the root's. */
  readonly #quotas: readonly (Quota | undefined)[];
  readonly #quotasAbove: readonly (Quota | undefined)[];
  #isStale = true;

  constructor(branch: Branch, parent: Wants | undefined, kinds: readonly Quota[], isFair: boolean) {
    let member = branch;
    while (!member.node) member = member.children[0];
    this.branch = branch;
    this.parent = parent;
    this.#isFair = isFair;
    this.#cohort = member.node.parent;
    this.#quotas = kinds.map(({ id }) => branch.node?.find(id));
    this.#quotasAbove = kinds.map(({ id }) => this.#cohort?.find(id));
    this.#needs = [new Needs(kinds.length), new Needs(kinds.length)];
    this.ownNeeds = branch.queue ? [new Needs(kinds.length), new Needs(kinds.length)] : [];
    this.children = branch.children.map((child) => new Wants(child, this, kinds, isFair));
  }

  touch(): void {
    for (let wants: Wants | undefined = this; wants && !wants.#isStale; wants = wants.parent) wants.#isStale = true;
  }

  refresh(): void {
    if (!this.#isStale) return;
    const { node } = this.branch;
    this.#isStale = false;
    this.first = this.ownFirst;
    this.hasKeeper = this.branch.queue?.keepsQuota ?? false;
    this.share = Infinity;
    for (const child of this.children) {
      child.refresh();
      if (!child.first) continue;
      if (!this.first || precedes(child.first, this.first)) this.first = child.first;
      this.hasKeeper ||= child.hasKeeper;
      this.share = Math.min(this.share, child.share);
    }
    if (!this.first || !this.parent) return;
    if (node && this.#isFair) this.share = node.share();
    for (let scope = HEADS; scope <= LINES; scope++) {
      const needs = this.#needs[scope];
      needs.reset(Infinity);
      if (this.ownFirst) needs.include(this.ownNeeds[scope]);
      for (const child of this.children) if (child.first) needs.include(child.#needs[scope]);
      if (node) this.#passUp(needs, node);
    }
  }

  /** Restates what is needed from a node as what is needed from its parent. */
  #passUp(needs: Needs, node: QuotaNode): void {
    const { unused, reclaimed } = needs;
    needs.share = this.#mayReclaim(needs, node) ? -Infinity : Infinity;
    for (let slot = 0; slot < unused.length; slot++) {
      const quota = this.#quotas[slot];
      if (!quota) continue;
      const room = quota.subtree - quota.usage;
      if (Math.min(unused[slot], reclaimed[slot]) <= room) needs.lowerTo(node.height, this.first);
      if (reclaimed[slot] !== Infinity)
        needs.share = Math.min(needs.share, this.#shareFor(node, quota, reclaimed[slot] - room));
      reclaimed[slot] -= localAvailable(quota);
      unused[slot] -= localAvailable(quota);
      if (unused[slot] === Infinity || unused[slot] <= borrowingAllowance(quota)) continue;
      unused[slot] = Infinity;
      // A head may keep quota that a limit would not let it have.
      if (this.hasKeeper) needs.lowerTo(node.height + 1, undefined);
    }
  }

  /** The inverse of `reachByRight`, for one level. */
  #shareFor(node: QuotaNode, { resource }: Quota, borrowed: number): number {
    if (!this.#isFair) return borrowed <= 0 ? -Infinity : Infinity;
    if (borrowed <= 1) return Number.MIN_VALUE;
    return ((borrowed - 1) * SHARE_SCALE) / (node.weight * node.lendableByParent(resource));
  }

  #mayReclaim({ share }: Needs, { branch }: QuotaNode): boolean {
    return share === -Infinity || (share !== Infinity && branch !== undefined && share <= branch.highestShare());
  }

  /** False only if nothing here could be admitted. */
  isHopeful(scope: number, mayPreempt: boolean): boolean {
    const needs = this.#needs[scope];
    const cohort = this.#cohort;
    if (!cohort || (mayPreempt && this.#mayReclaim(needs, cohort))) return true;
    for (let slot = 0; slot < needs.unused.length; slot++) {
      const quota = this.#quotasAbove[slot];
      if (!quota) continue;
      const unused = needs.unused[slot];
      const reclaimed = needs.reclaimed[slot];
      if (unused !== Infinity && unused <= balance(quota)) return true;
      if (mayPreempt && reclaimed !== Infinity && reclaimed <= reachByRight(cohort, quota, this.#isFair)) return true;
    }
    return false;
  }

  /** Of those at the `lowestHeight`, none goes before this one. */
  leadOf(scope: number): Workload | undefined {
    return this.#needs[scope].lead ?? this.first;
  }

  /** Nothing here would borrow from a lower cohort. */
  lowestHeight(scope: number): number {
    const { unused, reclaimed, height } = this.#needs[scope];
    if (height !== Infinity || !this.#cohort) return height;
    let lowest = Infinity;
    for (let slot = 0; slot < unused.length; slot++) {
      const quota = this.#quotasAbove[slot];
      const amount = Math.min(unused[slot], reclaimed[slot]);
      if (quota && amount !== Infinity) lowest = Math.min(lowest, borrowingFor(this.#cohort, quota, amount).height);
    }
    return lowest;
  }
}
