import type { PodQuery, Selection } from '../../cluster/pod-selection.ts';
import { SlotSet, SlotSets } from '../../cluster/slot-sets.ts';
import { removeFrom } from '../../engine/remove-from.ts';
import { DomainCounter } from '../domain-counter.ts';
import type { DomainCounters } from '../match-counters.ts';
import type { Topology } from '../topology.ts';

/** A preferred term's weight, negative for anti-affinity, or what a required term does. */
export type Effect = number | 'needs' | 'shuns';

const NONE: readonly never[] = [];

/** The placed pods that have one term, since a term also bears on the newcomers that it matches. */
export class Holders extends SlotSet {
  readonly counter: DomainCounter;
  readonly selection: Selection;
  readonly effect: Effect;
  users = 0;

  constructor(all: TermHolders, selection: Selection, effect: Effect, topology: Topology) {
    super();
    this.counter = new HolderCounter(all, this, topology);
    this.selection = selection;
    this.effect = effect;
  }
}

class HolderCounter extends DomainCounter {
  readonly #all: TermHolders;
  readonly #holders: Holders;

  constructor(all: TermHolders, holders: Holders, topology: Topology) {
    super(all.counters.nextId(), topology, all.counters.pods);
    this.#all = all;
    this.#holders = holders;
  }

  includes(pod: number): boolean {
    return this.#all.heldBy(pod).includes(this.#holders);
  }

  protected counted(): number[] {
    return this.#all.placed.slotsIn(this.#holders);
  }
}

/** Where the pods with each affinity term are. */
export class TermHolders {
  readonly counters: DomainCounters;
  readonly heldBy: (pod: number) => readonly Holders[];
  readonly placed = new SlotSets<Holders>();
  readonly #bySelection = new Map<Selection, Holders[]>();

  constructor(counters: DomainCounters, heldBy: (pod: number) => readonly Holders[]) {
    this.counters = counters;
    this.heldBy = heldBy;
  }

  /** Those whose term matches the pod. */
  facing(pod: number): readonly Holders[] {
    if (this.#bySelection.size === 0) return NONE;
    let all: readonly Holders[] = NONE;
    for (const selection of this.counters.selections.of(pod)) {
      const holders = this.#bySelection.get(selection);
      if (holders) all = all.length === 0 ? holders : all.concat(holders);
    }
    return all;
  }

  podPlaced(pod: number): void {
    for (const holders of this.heldBy(pod)) {
      this.placed.add(holders, pod);
      holders.counter.count(pod, 1);
    }
  }

  podReleased(pod: number): void {
    for (let holders = this.placed.pop(pod); holders; holders = this.placed.pop(pod)) holders.counter.count(pod, -1);
  }

  /** A term that a pod states twice counts twice, so it does not share with those `taken`. */
  acquire(query: PodQuery, effect: Effect, topology: Topology, taken: readonly Holders[]): Holders {
    const selection = this.counters.selections.acquire(query);
    const siblings = this.#bySelection.get(selection);
    const shared = siblings?.find(
      (other) => other.effect === effect && other.counter.topology === topology && !taken.includes(other),
    );
    const holders = shared ?? new Holders(this, selection, effect, topology);
    if (!siblings) this.#bySelection.set(selection, [holders]);
    else if (!shared) siblings.push(holders);
    holders.users++;
    return holders;
  }

  release(holders: Holders): void {
    const siblings = this.#bySelection.get(holders.selection);
    if (--holders.users === 0) removeFrom(siblings, holders);
    if (siblings?.length === 0) this.#bySelection.delete(holders.selection);
    this.counters.selections.release(holders.selection);
  }
}
