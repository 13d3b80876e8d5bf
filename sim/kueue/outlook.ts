import type { Blockers, Size } from './blockers.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { FlavorOption } from './layout.ts';
import type { Plan } from './plan.ts';
import { isLater } from './preemption/candidates.ts';
import { borrowingCeiling } from './preemption/classical.ts';
import { available, balance, localAvailable, type Quota } from './quota.ts';
import { type QuotaNode, SHARE_SCALE } from './quota-node.ts';
import type { Workload } from './workload.ts';

/**
 * Rules out workloads without trying them, by a bound on how much of each quota they could get even by preempting.
 * The bound never grows along the queue's order, so the first of a run stands for the rest.
 */
export class Outlook {
  readonly #queue: ClusterQueue;
  readonly #isFair: boolean;
  /** By the quota's index; NaN until it is needed. */
  readonly #reach: number[] = [];
  #version = -1;
  /** Workloads below this priority might be preempted. */
  #ceiling = 0;

  constructor(queue: ClusterQueue, isFair: boolean) {
    this.#queue = queue;
    this.#isFair = isFair;
  }

  /** True only if it surely cannot be admitted now. The reason is added to `blockers`. */
  rulesOut(workload: Workload, blockers?: Blockers): boolean {
    const plan = workload.demand.planIn(this.#queue);
    if (plan.problem !== undefined) return true;
    this.#lookAs(workload);
    if (this.#isOutOfReach(plan.smallest)) blockers?.addTooLarge(plan.smallest);
    else if (this.#wasRefused(plan, workload)) blockers?.addRefused(plan);
    else return false;
    return true;
  }

  stillHolds({ tooLarge, refused }: Blockers, first: Workload): boolean {
    this.#lookAs(first);
    for (const size of tooLarge) if (!this.#isOutOfReach(size)) return false;
    for (const plan of refused) if (!this.#wasRefused(plan, first)) return false;
    return true;
  }

  /** It was tried in full, so the answer holds for all that ask for the same until the tree changes. */
  noteRefusal(workload: Workload): void {
    const { tree, withinClusterQueue } = this.#queue;
    const plan = workload.demand.planIn(this.#queue);
    plan.refusedAt = tree.version;
    plan.refusedFrom = withinClusterQueue === 'LowerOrNewerEqualPriority' ? workload.queuedAt : -Infinity;
  }

  /** A block's first workload is its oldest only among those of its own priority. */
  #wasRefused({ refusedAt, refusedFrom, demand }: Plan, { priority, queuedAt }: Workload): boolean {
    if (refusedAt !== this.#version) return false;
    return refusedFrom === -Infinity || (priority === demand.template.priority && queuedAt >= refusedFrom);
  }

  /** Whether unused quota alone would cover it. */
  hasQuotaFor(workload: Workload): boolean {
    return isCovered(workload.demand.planIn(this.#queue), available);
  }

  couldEverAdmit(workload: Workload): boolean {
    return isCovered(workload.demand.planIn(this.#queue), ({ potential }) => potential);
  }

  #isOutOfReach({ claims, amounts }: Size): boolean {
    for (let claim = 0; claim < claims.length; claim++)
      if (!this.#reachesAny(claims[claim].options, amounts[claim])) return true;
    return false;
  }

  #reachesAny(options: readonly FlavorOption[], amounts: readonly number[]): boolean {
    for (const { quotas, refusal } of options) {
      let slot = 0;
      if (refusal !== undefined) continue;
      while (slot < quotas.length && amounts[slot] <= this.#reachOf(quotas[slot])) slot++;
      if (slot === quotas.length) return true;
    }
    return false;
  }

  #lookAs({ priority, queuedAt }: Workload): void {
    const { tree, quotas, holders, withinClusterQueue } = this.#queue;
    const preemptsEquals =
      withinClusterQueue === 'LowerOrNewerEqualPriority' &&
      holders.tiers.some((tier) => tier.priority === priority && isLater(tier.latestQueuedAt, queuedAt));
    const ceiling = preemptsEquals ? priority + 1 : priority;
    if (this.#version === tree.version && this.#ceiling === ceiling) return;
    this.#version = tree.version;
    this.#ceiling = ceiling;
    for (let index = 0; index < quotas.length; index++) this.#reach[index] = Number.NaN;
  }

  #reachOf(quota: Quota): number {
    if (Number.isNaN(this.#reach[quota.index])) {
      const { withinClusterQueue, holders } = this.#queue;
      const own = withinClusterQueue === 'Never' ? 0 : holders.usageBelow(this.#ceiling, quota);
      const reach = own + Math.max(balance(quota), this.#reachByReclaiming(quota));
      this.#reach[quota.index] = Math.max(0, Math.min(quota.potential, reach));
    }
    return this.#reach[quota.index];
  }

  /** A first victim in another queue needs the request to be within quota, or a fair share, somewhere up the tree. */
  #reachByReclaiming(quota: Quota): number {
    const queue = this.#queue;
    const { reclaimWithinCohort, tree } = queue;
    if (reclaimWithinCohort === 'Never') return -Infinity;
    if (reclaimWithinCohort === 'LowerPriority' && !tree.hasHolderBelow(this.#ceiling)) return -Infinity;
    if (!this.#isFair && queue.borrowsWithinCohort && tree.hasHolderBelow(borrowingCeiling(queue, this.#ceiling)))
      return Infinity;
    let reach = -Infinity;
    let keptBelow = 0;
    let level = quota;
    for (let node: QuotaNode = queue; node.parent && level.parent; node = node.parent) {
      const room = keptBelow + level.subtree - level.usage;
      reach = Math.max(reach, this.#isFair ? room + this.#fairBorrowing(node, quota.resource) : room);
      keptBelow += localAvailable(level);
      level = level.parent;
    }
    return reach;
  }

  /** The most that the node could borrow before its share passed all its siblings'. */
  #fairBorrowing(node: QuotaNode, resource: string): number {
    const highest = node.parent?.highestShare(this.#version) ?? 0;
    return highest === 0
      ? -Infinity
      : Math.ceil((highest * node.weight * node.lendableByParent(resource)) / SHARE_SCALE);
  }
}

function isCovered({ smallest: { claims, amounts, problem } }: Plan, supplyOf: (quota: Quota) => number): boolean {
  const covers = ({ quotas, refusal }: FlavorOption, claim: number) =>
    refusal === undefined && quotas.every((quota, slot) => amounts[claim][slot] <= supplyOf(quota));
  return problem === undefined && claims.every(({ options }, claim) => options.some((one) => covers(one, claim)));
}
