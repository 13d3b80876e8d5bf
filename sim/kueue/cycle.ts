import type { Entry } from './entry.ts';
import { byPriorityAndTime, type EntryComparator, fairOrder } from './entry-order.ts';
import type { Placement } from './extensions.ts';
import type { FlavorAssigner } from './flavor-assigner.ts';
import type { Kueue } from './kueue.ts';
import { putBack, type Target, takeOut } from './preemption/trial.ts';
import { addUsage, isAvailable, removeUsage, type Usage } from './quota.ts';
import type { Workload } from './workload.ts';

/** Settles which of one cycle's entries go ahead. It books their quota on the live tree as it goes, then undoes that. */
export class Cycle {
  readonly #assigner: FlavorAssigner;
  readonly #isFair: boolean;
  readonly #breakTie: EntryComparator;
  readonly #classical: EntryComparator;
  #winners: Entry[] = [];
  readonly #bookings: Usage[] = [];
  readonly #placements: Placement[] = [];
  readonly #targets: Target[] = [];
  readonly #victims = new Set<Workload>();

  constructor({ fairSharing, gates }: Kueue, assigner: FlavorAssigner) {
    this.#assigner = assigner;
    this.#isFair = fairSharing !== undefined;
    this.#breakTie = byPriorityAndTime(gates.PrioritySortingWithinCohort);
    this.#classical = (a, b) => a.borrowing - b.borrowing || this.#breakTie(a, b);
  }

  /** In the order in which they are to be admitted, or their targets evicted. */
  winnersAmong(entries: Entry[]): Entry[] {
    this.#winners = [];
    if (this.#isFair) for (const rivals of this.#byTree(entries)) this.#takeFairTurns(rivals);
    else for (const entry of this.#inOrder(entries)) this.#takeTurn(entry);
    for (let usage = this.#bookings.pop(); usage; usage = this.#bookings.pop()) removeUsage(usage);
    for (let placement = this.#placements.pop(); placement; placement = this.#placements.pop()) placement.release();
    for (let target = this.#targets.pop(); target; target = this.#targets.pop()) this.#victims.delete(target.workload);
    return this.#winners;
  }

  #inOrder(entries: Entry[]): Entry[] {
    for (const entry of entries) this.#assigner.rank(entry);
    return entries.sort(this.#classical);
  }

  /** Within a tree, shares set the order, and borrowing counts only for what a head keeps. */
  #byTree(entries: Entry[]): Iterable<Entry[]> {
    if (entries.some(({ queue }) => queue.tree !== entries[0].queue.tree)) return byTree(this.#inOrder(entries));
    for (const entry of entries) if (entry.takesQuota && !entry.isViable) this.#assigner.rank(entry);
    return [entries];
  }

  #takeFairTurns(entries: readonly Entry[]): void {
    for (let left = entries; left.some((entry) => this.#mayWin(entry)); ) {
      const order = fairOrder(left, this.#breakTie);
      let turns = 0;
      while (turns < order.length && !this.#takeTurn(order[turns++]));
      left = order.slice(turns);
    }
  }

  #mayWin(entry: Entry): boolean {
    return entry.isViable && (entry.targets.length > 0 || this.#fits(entry));
  }

  /** Returns whether it booked anything. */
  #takeTurn(entry: Entry): boolean {
    const { assignment, targets, queue } = entry;
    if (!assignment) return false;
    if (!entry.isViable) {
      if (!queue.reservesForHead) return false;
      queue.kept = reservationOf(assignment.usage, entry.borrowing > 0);
      queue.keptAt = queue.tree.version;
      this.#book(queue.kept, entry.placement);
      return true;
    }
    if (targets.some(({ workload }) => this.#victims.has(workload)) || !this.#fits(entry)) return false;
    for (const target of targets) {
      this.#targets.push(target);
      this.#victims.add(target.workload);
    }
    this.#book(assignment.usage, entry.placement);
    this.#winners.push(entry);
    return true;
  }

  /** After the earlier entries' bookings, and with all the cycle's victims gone. */
  #fits({ assignment, targets, placement }: Entry): boolean {
    const withTopology = placement !== undefined;
    takeOut(this.#targets, withTopology);
    takeOut(targets, withTopology);
    const fits = assignment !== undefined && isAvailable(assignment.usage) && (placement?.fits() ?? true);
    putBack(targets, withTopology);
    putBack(this.#targets, withTopology);
    return fits;
  }

  #book(usage: Usage, placement: Placement | undefined): void {
    addUsage(usage);
    this.#bookings.push(usage);
    if (!placement) return;
    placement.hold();
    this.#placements.push(placement);
  }
}

function byTree(entries: readonly Entry[]): Iterable<Entry[]> {
  const groups = new Map<object, Entry[]>();
  for (const entry of entries) if (!groups.get(entry.queue.tree)?.push(entry)) groups.set(entry.queue.tree, [entry]);
  return groups.values();
}

/** What a head with nobody to preempt keeps from those after it: its request, as far as its queue's limits go. */
function reservationOf({ quotas, amounts }: Usage, borrows: boolean): Usage {
  return {
    quotas,
    amounts: quotas.map(({ nominal, borrowingLimit, usage }, i) =>
      Math.max(0, Math.min(amounts[i], nominal + (borrows ? borrowingLimit : 0) - usage)),
    ),
  };
}
