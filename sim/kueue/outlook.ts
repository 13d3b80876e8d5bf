import type { Blockers, Sizes } from './blockers.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { Claim, FlavorOption } from './layout.ts';
import type { Plan } from './plan.ts';
import { isLater } from './preemption/candidates.ts';
import { borrowingCeiling } from './preemption/classical.ts';
import { available, balance, type Quota } from './quota.ts';
import { lenderOf, reachByRight } from './quota-node.ts';
import { RoomBound } from './room-bound.ts';
import type { Workload } from './workload.ts';

/** In a line longer than this, each failure to preempt halves the size of the requests that still get to try. */
const LONG_LINE = 64;

/** Is told what keeps workloads out, and has them judged by quota alone, whatever was refused before. */
export interface Survey {
  readonly mayPreempt: boolean;
  /** Something stays out until this much is unused or, if it may reclaim, within `reachByRight`. */
  lacks(quota: Quota, amount: number, mayReclaim: boolean): void;
}

/**
 * Rules out workloads without trying them, by a bound on how much of each quota they could get even by preempting.
 * The bound never grows along the queue's order, so the first of a run stands for the rest.
 */
export class Outlook {
  survey: Survey | undefined = undefined;
  readonly #queue: ClusterQueue;
  readonly #isFair: boolean;
  readonly #room: RoomBound;
  /** By the quota's index; NaN until it is needed. */
  readonly #reach: number[] = [];
  #version = -1;
  /** Workloads below this priority might be preempted. */
  #ceiling = 0;
  /** By the quota's index, the most that is still tried by preempting until the line is woken. */
  readonly #caps: number[] = [];
  #isCapped = false;
  #heedsCaps = false;

  constructor(queue: ClusterQueue, isFair: boolean) {
    this.#queue = queue;
    this.#isFair = isFair;
    this.#room = new RoomBound(queue);
  }

  /** Whether it rules out more than a full trial would. */
  get isCapped(): boolean {
    return this.#isCapped;
  }

  liftCaps(): void {
    this.#isCapped = false;
  }

  /** True only if it surely cannot be admitted now. */
  rulesOut(workload: Workload): boolean {
    const isRuledOut = this.passesOver(workload);
    this.endSearch();
    return isRuledOut;
  }

  /** Must follow `passesOver` and `stillHolds`, before anything else looks at a topology. */
  endSearch(): void {
    this.#room.putBack();
  }

  /** `rulesOut`, within a search of a line. The reason is added to `blockers`. */
  passesOver(workload: Workload, blockers?: Blockers): boolean {
    const plan = workload.demand.planIn(this.#queue);
    if (plan.problem !== undefined) return true;
    this.#lookAs(workload);
    const { smallest } = plan;
    const { claims, amounts } = smallest;
    if (this.#isOutOfReach(claims, amounts, 0)) blockers?.addSize(claims, amounts, 0, amounts.length);
    else if (this.#waitsInLongLine(workload) && this.#isCrowdedOut(smallest)) blockers?.addCrowdedOut(smallest);
    else if (this.#wasRefused(plan, workload)) blockers?.addRefused(plan);
    else return false;
    return true;
  }

  stillHolds(blockers: Blockers, first: Workload): boolean {
    const { priority, crowdedOut, refused } = blockers;
    this.#heedsCaps = this.#isCapped;
    this.#lookBelow(this.#ceilingOf(priority, first));
    for (let sizes: Sizes | undefined = blockers; sizes; sizes = sizes.next)
      for (let from = 0; from < sizes.amounts.length; from += sizes.width)
        if (!this.#isOutOfReach(sizes.claims, sizes.amounts, from)) return false;
    for (const plan of crowdedOut) if (!this.#isCrowdedOut(plan)) return false;
    for (const plan of refused) if (!this.#wasRefused(plan, first)) return false;
    return true;
  }

  /** It was tried in full, so the answer holds for all that ask for the same until the tree changes. */
  noteRefusal(workload: Workload): void {
    const { tree, withinClusterQueue } = this.#queue;
    const plan = workload.demand.planIn(this.#queue);
    if (this.#waitsInLongLine(workload) && !this.rulesOut(workload)) this.#cap(plan.smallest);
    plan.refusedAt = tree.version;
    plan.refusedFrom = withinClusterQueue === 'LowerOrNewerEqualPriority' ? workload.queuedAt : -Infinity;
  }

  #waitsInLongLine({ isFresh }: Workload): boolean {
    return !isFresh && this.#queue.pending.size > LONG_LINE && !this.#queue.isStrict;
  }

  #cap({ claims, amounts }: Plan): void {
    if (!this.#isCapped) for (const { index } of this.#queue.quotas) this.#caps[index] = Infinity;
    this.#isCapped = true;
    for (const { options, start } of claims)
      for (const { quotas } of options)
        for (const [slot, quota] of quotas.entries())
          if (amounts[start + slot] > available(quota))
            this.#caps[quota.index] = Math.min(this.#caps[quota.index], amounts[start + slot] / 2);
  }

  #isCrowdedOut(plan: Plan): boolean {
    const { withinClusterQueue, layout } = this.#queue;
    if (!layout.hasTopology || this.survey) return false;
    const ceiling = withinClusterQueue === 'Never' ? -Infinity : this.#ceiling;
    return this.#room.crowdsOut(plan, ceiling, (quota) => this.#ownBelow(quota) + this.#reachByReclaiming(quota));
  }

  /** A block's first workload is its oldest only among those of its own priority. */
  #wasRefused({ refusedAt, refusedFrom, demand }: Plan, { priority, queuedAt }: Workload): boolean {
    if (refusedAt !== this.#version || this.survey) return false;
    return refusedFrom === -Infinity || (priority === demand.template.priority && queuedAt >= refusedFrom);
  }

  /** Whether unused quota alone would cover it. */
  hasQuotaFor(workload: Workload): boolean {
    return workload.demand.planIn(this.#queue).isCoveredBy(available);
  }

  couldEverAdmit(workload: Workload): boolean {
    return workload.demand.planIn(this.#queue).isCoveredBy(({ potential }) => potential);
  }

  /** How high in the tree it would borrow, in the best flavors that it could get or, failing that, keep from others. */
  heightFor(workload: Workload, isKeeping: boolean): number {
    const { claims, amounts, problem } = workload.demand.planIn(this.#queue).smallest;
    let highest = problem === undefined ? 0 : Infinity;
    this.#lookAs(workload);
    for (const { options, start } of claims) {
      let lowest = Infinity;
      for (const option of options)
        if (isKeeping ? option.refusal === undefined : this.#reaches(option, amounts, start))
          lowest = Math.min(lowest, this.#heightIn(option, amounts, start, isKeeping));
      highest = Math.max(highest, lowest);
    }
    return highest;
  }

  /** For one that may be within reach already: what it needs most of in each flavor, as if it lacked that. */
  reportScarcest(workload: Workload, survey: Survey): void {
    const { claims, amounts } = workload.demand.planIn(this.#queue).smallest;
    this.#lookAs(workload);
    for (const { options, start } of claims)
      for (const { quotas } of options) {
        const heights = quotas.map((quota, slot) => lenderOf(this.#queue, quota, amounts[start + slot]).height);
        const slot = heights.indexOf(Math.max(...heights));
        survey.lacks(quotas[slot], amounts[start + slot] - this.#ownBelow(quotas[slot]), this.#mayReclaim());
      }
  }

  #heightIn({ quotas }: FlavorOption, amounts: readonly number[], start: number, isKeeping: boolean): number {
    let highest = 0;
    for (let slot = 0; slot < quotas.length; slot++) {
      const quota = quotas[slot];
      const amount = amounts[start + slot];
      const { height, parent } = lenderOf(this.#queue, quota, amount);
      if (isKeeping && amount > available(quota) && !this.#queue.mayWaitFor(quota, amount, parent !== undefined))
        return Infinity;
      highest = Math.max(highest, height);
    }
    return highest;
  }

  /** The size is that whose amounts start at `from`. */
  #isOutOfReach(claims: readonly Claim[], amounts: readonly number[], from: number): boolean {
    for (const { options, start } of claims) {
      let option = 0;
      while (option < options.length && !this.#reaches(options[option], amounts, from + start)) option++;
      if (option === options.length) return true;
    }
    return false;
  }

  #reaches({ quotas, refusal }: FlavorOption, amounts: readonly number[], start: number): boolean {
    if (refusal !== undefined) return false;
    for (let slot = 0; slot < quotas.length; slot++)
      if (!this.#covers(quotas[slot], amounts[start + slot])) return false;
    return true;
  }

  #covers(quota: Quota, amount: number): boolean {
    const { survey } = this;
    if (!survey) {
      if (this.#heedsCaps && amount > this.#caps[quota.index]) return amount <= available(quota);
      return amount <= this.#reachOf(quota);
    }
    if (amount <= (survey.mayPreempt ? this.#reachOf(quota) : available(quota))) return true;
    if (amount > quota.potential) return false;
    if (survey.mayPreempt) survey.lacks(quota, amount - this.#ownBelow(quota), this.#mayReclaim());
    else survey.lacks(quota, amount, false);
    return false;
  }

  #lookAs(workload: Workload): void {
    this.#heedsCaps = this.#isCapped && !workload.isFresh;
    this.#lookBelow(this.#ceilingOf(workload.priority, workload));
  }

  /** For those of this priority that were queued no earlier than `oldest`, and all of lower ones. */
  #ceilingOf(priority: number, oldest: Workload): number {
    const { holders, withinClusterQueue } = this.#queue;
    if (withinClusterQueue !== 'LowerOrNewerEqualPriority') return priority;
    return isLater(holders.latestQueuedAt(priority), oldest.queuedAt) ? priority + 1 : priority;
  }

  #lookBelow(ceiling: number): void {
    const { tree, quotas } = this.#queue;
    if (this.#version === tree.version && this.#ceiling === ceiling) return;
    this.#version = tree.version;
    this.#ceiling = ceiling;
    for (let index = 0; index < quotas.length; index++) this.#reach[index] = Number.NaN;
  }

  #reachOf(quota: Quota): number {
    if (Number.isNaN(this.#reach[quota.index])) {
      const reach = this.#ownBelow(quota) + Math.max(balance(quota), this.#reachByReclaiming(quota));
      this.#reach[quota.index] = Math.max(0, Math.min(quota.potential, reach));
    }
    return this.#reach[quota.index];
  }

  #ownBelow(quota: Quota): number {
    const { withinClusterQueue, holders } = this.#queue;
    return withinClusterQueue === 'Never' ? 0 : holders.usageBelow(this.#ceiling, quota);
  }

  #mayReclaim(): boolean {
    const { reclaimWithinCohort, tree } = this.#queue;
    return reclaimWithinCohort === 'LowerPriority' ? tree.hasHolderBelow(this.#ceiling) : reclaimWithinCohort === 'Any';
  }

  #reachByReclaiming(quota: Quota): number {
    const queue = this.#queue;
    if (!this.#mayReclaim()) return -Infinity;
    if (!this.#isFair && queue.borrowsWithinCohort && queue.tree.hasHolderBelow(borrowingCeiling(queue, this.#ceiling)))
      return Infinity;
    return reachByRight(queue, quota, this.#isFair);
  }
}
