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
  const usageOf = ({ localQueue }: Workload) => localQueue?.consumption?.usage() ?? 0;
  return Number(b.isEvicted) - Number(a.isEvicted) || usageOf(b) - usageOf(a) || compareCandidates(a, b);
}

/** Walks the workloads of one ClusterQueue that a preemptor may evict, best victim first. */
export class Candidates {
  readonly queue: ClusterQueue;
  head: Workload | undefined = undefined;
  readonly #short: readonly Quota[];
  readonly #ceiling: number;
  /** At the ceiling's own priority, those queued later than this are candidates too. */
  readonly #newerThan: number;
  /** Candidates that the tiers' order does not cover, best last. */
  readonly #sorted: Workload[] | undefined;
  #tier = -1;
  #next: Workload | undefined = undefined;

  constructor(queue: ClusterQueue, short: readonly Quota[], ceiling: number, newerThan = Infinity) {
    this.queue = queue;
    this.#short = short;
    this.#ceiling = ceiling;
    this.#newerThan = newerThan;
    const { holders, ordersByUsage } = queue;
    if (ordersByUsage || holders.evicted.size > 0)
      this.#sorted = [...(ordersByUsage ? holders : holders.evicted)]
        .filter((workload) => this.#accepts(workload))
        .sort(ordersByUsage ? compareByUsage : compareCandidates)
        .reverse();
    if (ordersByUsage) this.#tier = holders.tiers.length;
    this.advance();
  }

  static inOwnQueue(preemptor: Workload, queue: ClusterQueue, short: readonly Quota[]): Candidates {
    const policy = queue.withinClusterQueue;
    const newerThan = policy === 'LowerOrNewerEqualPriority' ? preemptor.queuedAt : Infinity;
    return new Candidates(queue, short, ceilingOf(policy, preemptor), newerThan);
  }

  advance(): void {
    this.head = this.#sorted?.pop() ?? this.#nextInTiers();
  }

  #nextInTiers(): Workload | undefined {
    const { tiers } = this.queue.holders;
    for (;;) {
      for (let workload = this.#next; workload; workload = workload.older) {
        if (workload.isEvicted || !this.#accepts(workload)) continue;
        this.#next = workload.older;
        return workload;
      }
      this.#next = undefined;
      if (++this.#tier >= tiers.length) return undefined;
      const { priority, newest } = tiers[this.#tier];
      if (priority > this.#ceiling || (priority === this.#ceiling && this.#newerThan === Infinity)) return undefined;
      this.#next = newest;
    }
  }

  #accepts({ priority, queuedAt, usage }: Workload): boolean {
    if (priority > this.#ceiling || (priority === this.#ceiling && !isLater(queuedAt, this.#newerThan))) return false;
    for (const held of usage.quotas) for (const wanted of this.#short) if (held.id === wanted.id) return true;
    return false;
  }
}
