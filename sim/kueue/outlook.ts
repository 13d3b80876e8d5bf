import type { ClusterQueue } from './cluster-queue.ts';
import type { FlavorOption } from './layout.ts';
import type { Plan } from './plan.ts';
import { isLater } from './preemption/candidates.ts';
import { borrowingCeiling } from './preemption/classical.ts';
import { available, balance, localAvailable, type Quota } from './quota.ts';
import { type QuotaNode, SHARE_SCALE } from './quota-node.ts';
import type { Workload } from './workload.ts';

const MOST_REFUSED_PLANS = 64;

/** Why none of a run of waiting workloads can be admitted. It goes on holding until one of these gives way. */
export class Blockers {
  /** By the quota's index: the least that any of them, blocked by this quota, needs of it. */
  readonly least: number[];
  /** Demands that have the quota, and were tried in full and refused all the same. */
  readonly refused: Plan[] = [];

  constructor(queue: ClusterQueue) {
    this.least = queue.quotas.map(() => Infinity);
  }

  addRefused(plan: Plan): void {
    if (this.isComplete && !this.refused.includes(plan)) this.refused.push(plan);
  }

  include({ least, refused }: Blockers): void {
    for (let index = 0; index < least.length; index++) this.least[index] = Math.min(this.least[index], least[index]);
    for (const plan of refused) this.addRefused(plan);
  }

  /** Past a point, checking the refusals would cost as much as looking at the workloads. */
  get isComplete(): boolean {
    return this.refused.length <= MOST_REFUSED_PLANS;
  }
}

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
    const { claims, amounts } = plan.smallest;
    this.#lookAs(workload);
    for (let claim = 0; claim < claims.length; claim++)
      if (this.#blocksAll(claims[claim].options, amounts[claim], undefined))
        return !blockers || this.#blocksAll(claims[claim].options, amounts[claim], blockers);
    if (!this.#wasRefused(plan, workload)) return false;
    blockers?.addRefused(plan);
    return true;
  }

  stillHolds({ least, refused }: Blockers, first: Workload): boolean {
    const { quotas } = this.#queue;
    this.#lookAs(first);
    for (let index = 0; index < least.length; index++)
      if (least[index] !== Infinity && least[index] <= this.#reachOf(quotas[index])) return false;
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

  #blocksAll(options: readonly FlavorOption[], amounts: readonly number[], blockers: Blockers | undefined): boolean {
    for (const { quotas, refusal } of options) {
      if (refusal !== undefined) continue;
      // The quota that falls furthest short is likely to stay short for longest.
      let blocking = -1;
      let lowestCover = 1;
      for (let slot = 0; slot < quotas.length; slot++) {
        const cover = this.#reachOf(quotas[slot]) / amounts[slot];
        if (!(cover < lowestCover)) continue;
        lowestCover = cover;
        blocking = slot;
      }
      if (blocking < 0) return false;
      const { index } = quotas[blocking];
      if (blockers) blockers.least[index] = Math.min(blockers.least[index], amounts[blocking]);
    }
    return true;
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
