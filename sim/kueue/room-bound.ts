import type { ClusterQueue } from './cluster-queue.ts';
import type { PlacementRequest } from './extensions.ts';
import { covers, type Plan, type Supply } from './plan.ts';
import { balance } from './quota.ts';
import type { Workload } from './workload.ts';

/**
 * Rules out what a topology has no room for, even with all its victims gone. It takes those out of the live topology,
 * and leaves them out for the next question: `putBack` must follow the last.
 */
export class RoomBound {
  readonly #queue: ClusterQueue;
  /** The queue's holders below `#ceiling`, while they are out. */
  #victims: Workload[] | undefined = undefined;
  #ceiling = 0;

  constructor(queue: ClusterQueue) {
    this.#queue = queue;
  }

  /**
   * Whether it lacks quota or room in every flavor, as any larger plan then does. It may preempt its queue's holders
   * below `ceiling`, and in other queues only for amounts that `reclaimable` covers.
   */
  crowdsOut(plan: Plan, ceiling: number, reclaimable: Supply): boolean {
    const { claims, amounts } = plan;
    const { tree, holders, layout } = this.#queue;
    if (plan.crowdedOutAt === tree.version && ceiling <= plan.crowdedOutBelow) return true;
    // Several claims with a choice of flavors would have too many combinations.
    if (claims.length === 0 || (claims.length > 1 && claims.some(({ options }) => options.length > 1))) return false;
    const { options } = claims[0];
    if (options.some((option) => covers(option, amounts, 0, reclaimable)) && this.#hasBorrowersBeside()) return false;
    const supply: Supply = (quota) => Math.max(0, balance(quota) + holders.usageBelow(ceiling, quota));
    const lacksRoom = (request: PlacementRequest) => layout.topologies?.lacksRoomFor(request);
    for (const [choice, option] of options.entries()) {
      if (!covers(option, amounts, 0, supply)) continue;
      this.#takeOutBelow(ceiling);
      if (!plan.assignmentFor(claims.map(() => choice)).requests.some(lacksRoom)) return false;
    }
    plan.crowdedOutAt = tree.version;
    plan.crowdedOutBelow = ceiling;
    return true;
  }

  putBack(): void {
    if (this.#victims) for (const { placement } of this.#victims) placement?.hold();
    this.#victims = undefined;
  }

  #takeOutBelow(ceiling: number): void {
    if (this.#victims && ceiling === this.#ceiling) return;
    this.putBack();
    this.#ceiling = ceiling;
    this.#victims = this.#queue.holders.list(ceiling);
    for (const { placement } of this.#victims) placement?.release();
  }

  #hasBorrowersBeside(): boolean {
    for (let side = this.#queue.branch; side?.parent; side = side.parent)
      if (side.parent.children.some((other) => other !== side && other.victim())) return true;
    return false;
  }
}
