import {
  type PodQuery,
  type PodSelection,
  removeFrom,
  type Selection,
  type SelectionListener,
} from '../cluster/pod-selection.ts';
import { PodFlag, PodPhase, type PodTable } from '../cluster/pod-table.ts';
import type { ChangeLog } from './change-log.ts';
import { setNode } from './node-bits.ts';
import type { Likeness } from './node-classes.ts';
import { Topologies, type Topology } from './topology.ts';

/** With fewer pods than this share of the domains, counting afresh is cheaper than keeping an array. */
const SPARSE_SHARE = 1 / 32;
const CLOSED = new Int32Array(0);

export interface CounterWaiter {
  countChanged(counter: DomainCounter, change: number): void;
}

/** How many placed pods of some kind each domain holds. The counts can be read between `open` and `close`. */
export class DomainCounter implements SelectionListener {
  readonly id: number;
  readonly topology: Topology;
  /** Whether a pod is of the kind, placed or not. */
  readonly includes: (pod: number) => boolean;
  counts: Int32Array = CLOSED;
  occupiedNodes: Int32Array = CLOSED;
  total = 0;
  /** Of all the pods that it ever counted. */
  lowestPriority = Infinity;
  waiters: Set<CounterWaiter> | undefined = undefined;
  readonly #pods: PodTable;
  readonly #nodeOf = new Map<number, number>();
  #version = -1;
  /** How many domains hold each count above 0, how many hold any, and a count that none of those is below. */
  #domainsAt: number[] = [0];
  #occupied = 0;
  #floor = 1;

  constructor(id: number, topology: Topology, pods: PodTable, includes: (pod: number) => boolean) {
    this.id = id;
    this.topology = topology;
    this.#pods = pods;
    this.includes = includes;
  }

  /** The count of the emptiest domain. */
  get least(): number {
    if (this.#occupied === 0 || this.#occupied < this.topology.size) return 0;
    while (this.#domainsAt[this.#floor] === 0) this.#floor++;
    return this.#floor;
  }

  podChanged(pod: number, isMember: boolean): void {
    const pods = this.#pods;
    const isCounted = isMember && pods.phase[pod] > PodPhase.Pending && this.includes(pod);
    const countedOn = this.#nodeOf.get(pod);
    if (isCounted === (countedOn !== undefined)) return;
    const change = isCounted ? 1 : -1;
    if (isCounted) {
      this.#nodeOf.set(pod, pods.node[pod]);
      this.lowestPriority = Math.min(this.lowestPriority, pods.priority(pod));
    } else this.#nodeOf.delete(pod);
    if (this.#isCurrent()) this.shift(countedOn ?? pods.node[pod], change);
    if (this.waiters) for (const waiter of this.waiters) waiter.countChanged(this, change);
  }

  open(): void {
    const { topology } = this;
    if (this.#isCurrent()) return;
    topology.sync();
    const { counts, occupiedNodes } = topology.borrow();
    this.counts = counts;
    this.occupiedNodes = occupiedNodes;
    this.#version = topology.version;
    this.#domainsAt = [0];
    this.total = this.#occupied = 0;
    for (const node of this.#nodeOf.values()) this.shift(node, 1);
  }

  close(): void {
    const { counts, occupiedNodes, topology } = this;
    if (counts === CLOSED || this.#nodeOf.size + 1 >= topology.domains.limit * SPARSE_SHARE) return;
    for (const node of this.#nodeOf.values()) if (topology.isIncluded[node]) counts[topology.domains.of[node]] = 0;
    topology.spares.push({ counts, occupiedNodes: occupiedNodes.fill(0) });
    this.counts = CLOSED;
  }

  /** Says which nodes have the same open count, and returns false if it cannot. */
  describe(likeness: Likeness): boolean {
    const { domains } = this.topology;
    if (this.occupiedNodes.length === 0 || !domains.isComplete) return likeness.splitBy(domains.classes());
    likeness.exceptions.push(this.occupiedNodes);
    return true;
  }

  /** Changes an open count, and tells nobody. */
  shift(node: number, change: number): void {
    if (!this.topology.isIncluded[node]) return;
    const domain = this.topology.domains.of[node];
    const before = this.counts[domain];
    const after = before + change;
    const domainsAt = this.#domainsAt;
    this.counts[domain] = after;
    this.total += change;
    if (this.occupiedNodes.length > 0) setNode(this.occupiedNodes, node, after > 0);
    if (after === domainsAt.length) domainsAt.push(0);
    if (before > 0) domainsAt[before]--;
    else this.#occupied++;
    if (after > 0) domainsAt[after]++;
    else this.#occupied--;
    if (after > 0 && after < this.#floor) this.#floor = after;
  }

  #isCurrent(): boolean {
    if (this.counts === CLOSED) return false;
    this.topology.sync();
    if (this.#version !== this.topology.version) this.counts = CLOSED;
    return this.counts !== CLOSED;
  }
}

/** A counter of a selection's pods, which its users share. */
export interface MatchCounter {
  readonly counter: DomainCounter;
  readonly selection: Selection;
  readonly skipsTerminating: boolean;
  users: number;
}

/** Makes the counters. */
export class DomainCounters {
  readonly topologies: Topologies;
  readonly #pods: PodTable;
  readonly #selection: PodSelection;
  readonly #matchCounters = new Map<Selection, MatchCounter[]>();
  #count = 0;

  constructor(pods: PodTable, selection: PodSelection, edits: ChangeLog) {
    this.topologies = new Topologies(edits);
    this.#pods = pods;
    this.#selection = selection;
  }

  /** The caller tells it of each pod that changes. */
  create(topology: Topology, includes: (pod: number) => boolean): DomainCounter {
    return new DomainCounter(this.#count++, topology, this.#pods, includes);
  }

  acquire(query: PodQuery, topology: Topology, skipsTerminating: boolean): MatchCounter {
    const selection = this.#selection.acquire(query);
    const siblings = this.#matchCounters.get(selection) ?? [];
    let match = siblings.find(
      (other) => other.counter.topology === topology && other.skipsTerminating === skipsTerminating,
    );
    if (!match) {
      const includes = (pod: number) =>
        selection.members.has(pod) && !(skipsTerminating && this.#pods.has(pod, PodFlag.Deleted));
      match = { counter: this.create(topology, includes), selection, skipsTerminating, users: 0 };
      for (const pod of selection.members) match.counter.podChanged(pod, true);
      selection.listeners.push(match.counter);
      siblings.push(match);
      this.#matchCounters.set(selection, siblings);
    }
    match.users++;
    return match;
  }

  release(match: MatchCounter): void {
    const { selection } = match;
    if (--match.users === 0) {
      const siblings = this.#matchCounters.get(selection);
      removeFrom(selection.listeners, match.counter);
      removeFrom(siblings, match);
      if (siblings?.length === 0) this.#matchCounters.delete(selection);
    }
    this.#selection.release(selection);
  }
}
