import {
  type PodQuery,
  type PodSelection,
  type Selection,
  type SelectionListener,
  Standing,
} from '../cluster/pod-selection.ts';
import { PodFlag, type PodTable } from '../cluster/pod-table.ts';
import type { ChangeLog } from './change-log.ts';
import { DomainCounter } from './domain-counter.ts';
import { Topologies, type Topology } from './topology.ts';

/** A counter of a selection's pods, which its users share. */
export class MatchCounter extends DomainCounter implements SelectionListener {
  readonly skipsTerminating: boolean;
  users = 0;
  readonly selection: Selection;
  readonly #selections: PodSelection;

  constructor(counters: DomainCounters, topology: Topology, selection: Selection, skipsTerminating: boolean) {
    super(counters.nextId(), topology, counters.pods);
    this.#selections = counters.selections;
    this.selection = selection;
    this.skipsTerminating = skipsTerminating;
    this.#selections.listen(selection, this);
  }

  includes(pod: number): boolean {
    const isSkipped = this.skipsTerminating && this.pods.has(pod, PodFlag.Deleted);
    return !isSkipped && this.#selections.of(pod).includes(this.selection);
  }

  standingChanged(pod: number, before: number, after: number): void {
    const change = Number(this.#counts(after)) - Number(this.#counts(before));
    if (change !== 0) this.count(pod, change);
  }

  release(): void {
    if (--this.users === 0) {
      this.giveBack();
      this.#selections.stopListening(this.selection, this);
    }
    this.#selections.release(this.selection);
  }

  protected counted(): number[] {
    const selections = this.#selections;
    return selections.podsIn(this.selection).filter((pod) => this.#counts(selections.standingOf(pod)));
  }

  #counts(standing: number): boolean {
    return (standing & Standing.Placed) !== 0 && !(this.skipsTerminating && standing & Standing.Terminating);
  }
}

/** Makes the counters. */
export class DomainCounters {
  readonly topologies: Topologies;
  readonly pods: PodTable;
  readonly selections: PodSelection;
  #count = 0;

  constructor(pods: PodTable, selections: PodSelection, edits: ChangeLog) {
    this.topologies = new Topologies(edits);
    this.pods = pods;
    this.selections = selections;
  }

  nextId(): number {
    return this.#count++;
  }

  acquire(query: PodQuery, topology: Topology, skipsTerminating: boolean): MatchCounter {
    const selection = this.selections.acquire(query);
    const isAlike = (other: SelectionListener): other is MatchCounter =>
      other instanceof MatchCounter && other.topology === topology && other.skipsTerminating === skipsTerminating;
    const counter = selection.listeners.find(isAlike) ?? new MatchCounter(this, topology, selection, skipsTerminating);
    counter.users++;
    return counter;
  }
}
