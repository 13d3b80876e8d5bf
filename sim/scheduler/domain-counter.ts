import type { PodTable } from '../cluster/pod-table.ts';
import { setNode } from './node-bits.ts';
import type { Likeness } from './node-classes.ts';
import type { Topology } from './topology.ts';

/** With fewer pods than this share of the domains, counting afresh is cheaper than keeping an array. */
const SPARSE_SHARE = 1 / 32;
const ALWAYS_SPARSE = 16;
/** So many that were closed last keep their arrays, since pods of one kind tend to come in a row. */
const MOST_LINGERING = 16;
const CLOSED = new Int32Array(0);
const NO_COUNTS: number[] = [];

export interface CounterWaiter {
  countChanged(counter: DomainCounter, change: number): void;
}

/** How many placed pods of some kind each domain holds. The counts can be read between `open` and `close`. */
export abstract class DomainCounter {
  counts: Int32Array = CLOSED;
  waiters: Set<CounterWaiter> | undefined = undefined;
  #size = 0;
  protected readonly pods: PodTable;
  readonly id: number;
  readonly topology: Topology;
  occupiedNodes: Int32Array = CLOSED;
  total = 0;
  /** Of all the pods that it ever counted. */
  lowestPriority = Infinity;
  #version = -1;
  #isOpen = false;
  #isLingering = false;
  /** How many domains hold each count above 0, how many hold any, and a count that none of those is below. */
  #domainsAt = NO_COUNTS;
  #occupied = 0;
  #floor = 1;

  constructor(id: number, topology: Topology, pods: PodTable) {
    this.id = id;
    this.topology = topology;
    this.pods = pods;
  }

  /** Whether a pod is of the kind, placed or not. */
  abstract includes(pod: number): boolean;
  /** The pods that it counts now. */
  protected abstract counted(): readonly number[];

  /** The count of the emptiest domain. */
  get least(): number {
    if (this.#occupied === 0 || this.#occupied < this.topology.size) return 0;
    while (this.#domainsAt[this.#floor] === 0) this.#floor++;
    return this.#floor;
  }

  /** A pod has begun (1) or ceased (-1) to be among those counted. */
  count(pod: number, change: number): void {
    const { pods } = this;
    this.#size += change;
    if (change > 0) this.lowestPriority = Math.min(this.lowestPriority, pods.priority(pod));
    if (this.#isCurrent()) this.shift(pods.node(pod), change);
    if (this.waiters) for (const waiter of this.waiters) waiter.countChanged(this, change);
  }

  open(): void {
    const { topology } = this;
    this.#isOpen = true;
    if (this.#isCurrent()) return;
    topology.sync();
    const { counts, occupiedNodes } = topology.borrow();
    this.counts = counts;
    this.occupiedNodes = occupiedNodes;
    this.#domainsAt = [0, 0];
    this.#version = topology.version;
    this.total = this.#occupied = 0;
    if (this.#size > 0) for (const pod of this.counted()) this.shift(this.pods.node(pod), 1);
  }

  close(): void {
    this.#isOpen = false;
    if (this.#isLingering || !this.#isSparse()) return;
    const { lingering } = this.topology;
    this.#isLingering = true;
    const oldest = lingering.push(this) > MOST_LINGERING ? lingering.shift() : undefined;
    if (!oldest) return;
    oldest.#isLingering = false;
    if (!oldest.#isOpen && oldest.#isSparse()) oldest.giveBack();
  }

  /** Lets another counter have its arrays. */
  protected giveBack(): void {
    if (!this.#isCurrent()) return;
    this.topology.takeBack({ counts: this.counts, occupiedNodes: this.occupiedNodes });
    this.counts = this.occupiedNodes = CLOSED;
    this.#domainsAt = NO_COUNTS;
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

  #isSparse(): boolean {
    return this.#size < Math.max(ALWAYS_SPARSE, this.topology.domains.limit * SPARSE_SHARE);
  }

  #isCurrent(): boolean {
    if (this.counts === CLOSED) return false;
    this.topology.sync();
    if (this.#version !== this.topology.version) this.counts = CLOSED;
    return this.counts !== CLOSED;
  }
}
