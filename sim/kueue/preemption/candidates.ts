import { SECOND } from '../../model/duration.ts';
import type { PreemptionPolicy } from '../../model/kueue.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import type { Quota } from '../quota.ts';
import type { Workload } from '../workload.ts';

/** Workloads below this priority may be preempted under the policy. */
export function ceilingOf(policy: PreemptionPolicy, preemptor: Workload): number {
  return policy === 'Never' ? -Infinity : policy === 'Any' ? Infinity : preemptor.priority;
}

/** Kueue's timestamps are whole seconds, so neither of two workloads from the same second is the newer. */
export function isLater(time: number, than: number): boolean {
  return Math.floor(time / SECOND) > Math.floor(than / SECOND);
}

/** Those already evicted go first, then the lowest priority, then the latest to reserve quota. */
export function compareCandidates(a: Workload, b: Workload): number {
  return (
    Number(b.isEvicted) - Number(a.isEvicted) || a.priority - b.priority || b.reservationOrder - a.reservationOrder
  );
}

function compareByUsage(a: Workload, b: Workload): number {
  return Number(b.isEvicted) - Number(a.isEvicted) || usageOf(b) - usageOf(a) || compareCandidates(a, b);
}

function usageOf({ localQueue }: Workload): number {
  return localQueue?.consumption?.usage() ?? 0;
}

/** Walks the workloads of one ClusterQueue that a preemptor may evict, best victim first. */
export class Candidates {
  readonly queue: ClusterQueue;
  head: Workload | undefined = undefined;
  readonly #short: readonly Quota[];
  readonly #ceiling: number;
  /** At the ceiling's own priority, those queued later than this are candidates too. */
  readonly #newerThan: number;
  readonly #compare: (a: Workload, b: Workload) => number;
  /** Those that were evicted, best last. */
  readonly #evicted: Workload[] | undefined;
  /** The next in each strand of the tiers that it has come to. */
  readonly #fronts: Workload[] = [];
  #tier = 0;

  constructor(queue: ClusterQueue, short: readonly Quota[], ceiling: number, newerThan = Infinity) {
    this.queue = queue;
    this.#short = short;
    this.#ceiling = ceiling;
    this.#newerThan = newerThan;
    const { holders, ordersByUsage } = queue;
    this.#compare = ordersByUsage ? compareByUsage : compareCandidates;
    if (holders.evicted.size > 0)
      this.#evicted = [...holders.evicted]
        .filter((workload) => this.#outranks(workload) && this.#wants(workload.usage.quotas))
        .sort(this.#compare)
        .reverse();
    // Usage counts before priority, so no tier can wait for the one below it.
    if (ordersByUsage) while (this.#openTier());
    this.advance();
  }

  static inOwnQueue(preemptor: Workload, queue: ClusterQueue, short: readonly Quota[]): Candidates {
    const policy = queue.withinClusterQueue;
    const newerThan = policy === 'LowerOrNewerEqualPriority' ? preemptor.queuedAt : Infinity;
    return new Candidates(queue, short, ceilingOf(policy, preemptor), newerThan);
  }

  advance(): void {
    this.head = this.#evicted?.pop() ?? this.#nextInTiers();
  }

  #nextInTiers(): Workload | undefined {
    const fronts = this.#fronts;
    while (fronts.length === 0) if (!this.#openTier()) return undefined;
    let best = 0;
    for (let i = 1; i < fronts.length; i++) if (this.#compare(fronts[i], fronts[best]) < 0) best = i;
    const workload = fronts[best];
    const next = this.#firstFrom(workload.older);
    fronts[best] = next ?? fronts[fronts.length - 1];
    if (!next) fronts.pop();
    return workload;
  }

  /** Returns false if none is left that could have a candidate. */
  #openTier(): boolean {
    const { tiers } = this.queue.holders;
    if (this.#tier === tiers.length) return false;
    const { priority, strands, latestQueuedAt } = tiers[this.#tier];
    if (priority > this.#ceiling || (priority === this.#ceiling && !isLater(latestQueuedAt, this.#newerThan)))
      return false;
    this.#tier++;
    for (const { quotas, newest } of strands) {
      const front = this.#wants(quotas) ? this.#firstFrom(newest) : undefined;
      if (front) this.#fronts.push(front);
    }
    return true;
  }

  #firstFrom(start: Workload | undefined): Workload | undefined {
    let workload = start;
    while (workload && (workload.isEvicted || !this.#outranks(workload))) workload = workload.older;
    return workload;
  }

  #outranks(workload: Workload): boolean {
    const { priority } = workload;
    return priority < this.#ceiling || (priority === this.#ceiling && isLater(workload.queuedAt, this.#newerThan));
  }

  #wants(quotas: readonly Quota[]): boolean {
    for (const held of quotas) for (const wanted of this.#short) if (held.id === wanted.id) return true;
    return false;
  }
}
