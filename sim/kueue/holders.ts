import type { Quota, Usage } from './quota.ts';
import type { Workload } from './workload.ts';

/** The holders of one priority, linked from the latest to reserve quota to the earliest. */
class Tier {
  readonly priority: number;
  newest: Workload | undefined = undefined;
  size = 0;
  /** No holder here has a later time in the queue's order. */
  latestQueuedAt = 0;
  /** By the quota's index. */
  readonly usage: number[] = [];

  constructor(priority: number) {
    this.priority = priority;
  }
}

/** The workloads that hold a ClusterQueue's quota, kept in the order in which they would be preempted. */
export class Holders {
  /** Lowest priority first. */
  readonly tiers: Tier[] = [];
  /** Those that were evicted and have not stopped yet. They are in their tiers too. */
  readonly evicted = new Set<Workload>();
  size = 0;

  add(workload: Workload, usage: Usage): void {
    const tier = this.#tierOf(workload.priority);
    let newer: Workload | undefined;
    let older = tier.newest;
    // Only a change of priority brings in a workload that is not the latest.
    for (; older && older.reservationOrder > workload.reservationOrder; older = older.older) newer = older;
    workload.newer = newer;
    workload.older = older;
    if (older) older.newer = workload;
    if (newer) newer.older = workload;
    else tier.newest = workload;
    tier.latestQueuedAt = Math.max(tier.latestQueuedAt, workload.queuedAt);
    count(tier.usage, usage, 1);
    this.size++;
    tier.size++;
    if (workload.isEvicted) this.evicted.add(workload);
  }

  remove(workload: Workload, usage: Usage): void {
    const tier = this.#tierOf(workload.priority);
    const { newer, older } = workload;
    if (older) older.newer = newer;
    if (newer) newer.older = older;
    else tier.newest = older;
    workload.newer = undefined;
    workload.older = undefined;
    count(tier.usage, usage, -1);
    this.size--;
    tier.size--;
    if (workload.isEvicted) this.evicted.delete(workload);
    if (!tier.newest) this.tiers.splice(this.tiers.indexOf(tier), 1);
  }

  recharge(workload: Workload, before: Usage, after: Usage): void {
    const { usage } = this.#tierOf(workload.priority);
    count(usage, before, -1);
    count(usage, after, 1);
  }

  usageBelow(priority: number, quota: Quota): number {
    let sum = 0;
    for (const tier of this.tiers) {
      if (tier.priority >= priority) break;
      if (quota.index < tier.usage.length) sum += tier.usage[quota.index];
    }
    return sum;
  }

  *[Symbol.iterator](): Iterator<Workload> {
    for (const tier of this.tiers) for (let workload = tier.newest; workload; workload = workload.older) yield workload;
  }

  #tierOf(priority: number): Tier {
    const { tiers } = this;
    let index = 0;
    while (index < tiers.length && tiers[index].priority < priority) index++;
    if (index === tiers.length || tiers[index].priority !== priority) tiers.splice(index, 0, new Tier(priority));
    return tiers[index];
  }
}

/** Adds a usage to totals that are kept by the quota's index, or with a sign of -1 takes it away. */
export function count(totals: number[], { quotas, amounts }: Usage, sign: number): void {
  for (let i = 0; i < quotas.length; i++) {
    const { index } = quotas[i];
    while (totals.length <= index) totals.push(0);
    totals[index] += sign * amounts[i];
  }
}
