import type { Consumption } from './consumption.ts';
import type { Quota, Usage } from './quota.ts';
import type { Workload } from './workload.ts';

/** Holders that a preemptor can tell apart only by age, linked from the latest to reserve quota to the earliest. */
interface Strand {
  readonly quotas: readonly Quota[];
  /** Their LocalQueue's, under admission fair sharing. */
  readonly consumption: Consumption | undefined;
  newest: Workload;
}

/** The holders of one priority. */
class Tier {
  readonly priority: number;
  readonly strands: Strand[] = [];
  size = 0;
  /** No holder here has a later time in the queue's order. */
  latestQueuedAt = 0;
  /** By the quota's index. */
  readonly usage: number[] = [];

  constructor(priority: number) {
    this.priority = priority;
  }

  get newest(): Workload {
    let { newest } = this.strands[0];
    for (const strand of this.strands)
      if (strand.newest.reservationOrder > newest.reservationOrder) newest = strand.newest;
    return newest;
  }

  link(workload: Workload): void {
    const { quotas } = workload.usage;
    const consumption = workload.localQueue?.consumption;
    for (const strand of this.strands) {
      if (strand.consumption !== consumption || !areSame(strand.quotas, quotas)) continue;
      let newer: Workload | undefined;
      let older: Workload | undefined = strand.newest;
      // Only a change of priority brings in a workload that is not the latest.
      for (; older && older.reservationOrder > workload.reservationOrder; older = older.older) newer = older;
      workload.newer = newer;
      workload.older = older;
      if (older) older.newer = workload;
      if (newer) newer.older = workload;
      else strand.newest = workload;
      return;
    }
    this.strands.push({ quotas, consumption, newest: workload });
  }

  unlink(workload: Workload): void {
    const { strands } = this;
    const { newer, older } = workload;
    workload.newer = workload.older = undefined;
    if (older) older.newer = newer;
    if (newer) {
      newer.older = older;
      return;
    }
    let index = 0;
    while (strands[index].newest !== workload) index++;
    if (older) strands[index].newest = older;
    else strands.splice(index, 1);
  }
}

/** The workloads that hold a ClusterQueue's quota, kept in the order in which they would be preempted. */
export class Holders {
  /** Lowest priority first. */
  readonly tiers: Tier[] = [];
  /** Those that were evicted and have not stopped yet. They are in their tiers too. */
  readonly evicted = new Set<Workload>();
  size = 0;

  add(workload: Workload): void {
    const tier = this.#tierOf(workload.priority);
    tier.link(workload);
    tier.latestQueuedAt = Math.max(tier.latestQueuedAt, workload.queuedAt);
    count(tier.usage, workload.usage, 1);
    this.size++;
    tier.size++;
    if (workload.isEvicted) this.evicted.add(workload);
  }

  remove(workload: Workload): void {
    const tier = this.#tierOf(workload.priority);
    tier.unlink(workload);
    count(tier.usage, workload.usage, -1);
    this.size--;
    if (workload.isEvicted) this.evicted.delete(workload);
    if (--tier.size === 0) this.tiers.splice(this.tiers.indexOf(tier), 1);
  }

  recharge(workload: Workload, before: Usage): void {
    const { usage } = this.#tierOf(workload.priority);
    count(usage, before, -1);
    count(usage, workload.usage, 1);
  }

  /** No holder of this priority has a later time in the queue's order. */
  latestQueuedAt(priority: number): number {
    const tier = this.tiers.at(this.#placeOf(priority));
    return tier?.priority === priority ? tier.latestQueuedAt : -Infinity;
  }

  usageBelow(priority: number, quota: Quota): number {
    let sum = 0;
    for (const tier of this.tiers) {
      if (tier.priority >= priority) break;
      if (quota.index < tier.usage.length) sum += tier.usage[quota.index];
    }
    return sum;
  }

  /** Those below a priority, or else all. */
  list(ceiling = Infinity): Workload[] {
    const all: Workload[] = [];
    for (const { priority, strands } of this.tiers) {
      if (priority >= ceiling) break;
      for (const { newest } of strands)
        for (let workload: Workload | undefined = newest; workload; workload = workload.older) all.push(workload);
    }
    return all;
  }

  #tierOf(priority: number): Tier {
    const { tiers } = this;
    const place = this.#placeOf(priority);
    if (place === tiers.length || tiers[place].priority !== priority) tiers.splice(place, 0, new Tier(priority));
    return tiers[place];
  }

  /** How many tiers are below it. */
  #placeOf(priority: number): number {
    const { tiers } = this;
    let low = 0;
    for (let high = tiers.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (tiers[middle].priority < priority) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function areSame(a: readonly Quota[], b: readonly Quota[]): boolean {
  return a === b || (a.length === b.length && a[0] === b[0] && a.every((quota, i) => quota === b[i]));
}

/** Adds a usage to totals that are kept by the quota's index, or with a sign of -1 takes it away. */
export function count(totals: number[], { quotas, amounts }: Usage, sign: number): void {
  for (let i = 0; i < quotas.length; i++) {
    const { index } = quotas[i];
    while (totals.length <= index) totals.push(0);
    totals[index] += sign * amounts[i];
  }
}
