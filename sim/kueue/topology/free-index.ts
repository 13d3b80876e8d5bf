import type { NodeTable } from '../../cluster/node-table.ts';
import { type DomainTree, NO_DOMAIN } from './domain-tree.ts';
import type { FlavorTopology } from './flavor-topology.ts';
import type { Need } from './need.ts';

/** One resource's least and most free room in each span of leaves: a binary tree, with the leaves in its second half. */
interface Column {
  readonly least: Float64Array;
  readonly most: Float64Array;
}

/** What a pod needs of one column. */
export interface Ask extends Column {
  readonly amount: number;
}

/** Every leaf's free room, arranged so that room for any size of pod is found without a pass over all. */
export class FreeIndex {
  readonly tree: DomainTree;
  /** How many spans and leaves it has looked at. */
  steps = 0;
  /** By domain, for one placement's counts at a time. */
  readonly scratch: Int32Array;
  readonly #topology: FlavorTopology;
  readonly #nodes: NodeTable;
  readonly #assumeEmpty: boolean;
  readonly #width: number;
  /** From a leaf's domain to its span. */
  readonly #offset: number;
  /** By resource, for those that were asked for. */
  readonly #columns: (Column | undefined)[] = [];
  readonly #isTainted: Uint8Array;

  constructor(topology: FlavorTopology, nodes: NodeTable, assumeEmpty: boolean) {
    this.tree = topology.tree;
    this.scratch = new Int32Array(this.tree.size);
    this.#topology = topology;
    this.#nodes = nodes;
    this.#assumeEmpty = assumeEmpty;
    this.#width = 1 << (32 - Math.clz32(topology.leaves.length));
    this.#offset = this.#width - this.tree.firstLeaf;
    this.#isTainted = new Uint8Array(this.tree.size);
    for (const { domain } of topology.leaves) this.update(domain);
  }

  update(domain: number): void {
    const leaf = this.#topology.leafAt(domain);
    for (let resource = 0; resource < this.#columns.length; resource++) {
      const column = this.#columns[resource];
      if (column) setFree(column, domain + this.#offset, leaf.free(resource, this.#assumeEmpty));
    }
    this.#isTainted[domain] = leaf.node >= 0 && this.#nodes.taints[leaf.node].length > 0 ? 1 : 0;
  }

  asksOf({ requests }: Need): Ask[] {
    const asks: Ask[] = [];
    for (let resource = 0; resource < requests.length; resource++) {
      if (requests[resource] === 0) continue;
      const { least, most } = this.#columns[resource] ?? this.#addColumn(resource);
      asks.push({ least, most, amount: requests[resource] });
    }
    return asks;
  }

  #addColumn(resource: number): Column {
    const size = 2 * this.#width;
    const column = { least: new Float64Array(size).fill(Infinity), most: new Float64Array(size).fill(-Infinity) };
    for (const leaf of this.#topology.leaves)
      setFree(column, leaf.domain + this.#offset, leaf.free(resource, this.#assumeEmpty));
    this.#columns[resource] = column;
    return column;
  }

  /** Whether some leaf has room for a negative number of such pods. */
  isOverdrawn(asks: readonly Ask[]): boolean {
    return asks.some(({ least, amount }) => least[1] <= -amount);
  }

  /** The first leaf, starting at `from`, with room for at least `fewest` pods and fewer than `limit`, obstacles aside. */
  next(asks: readonly Ask[], from: number, fewest: number, limit: number): number {
    const width = this.#width;
    // The root is the one span that rules out a full cluster in a step.
    let span = from === this.tree.firstLeaf ? 1 : from + this.#offset;
    for (;;) {
      this.steps++;
      let mayFit = true;
      let mayBeTight = false;
      for (let i = 0; i < asks.length && mayFit; i++) {
        const { least, most, amount } = asks[i];
        mayFit = most[span] >= amount * fewest;
        mayBeTight ||= least[span] < amount * limit;
      }
      if (mayFit && mayBeTight) {
        if (span >= width) return span - this.#offset;
        span *= 2;
        continue;
      }
      while (span & 1) span >>= 1;
      if (span === 0) return NO_DOMAIN;
      span++;
    }
  }

  /** The leaf's `roomFor`, or 0 where there is an obstacle. */
  podsIn(leaf: number, need: Need, asks: readonly Ask[]): number {
    const span = leaf + this.#offset;
    this.steps++;
    let pods = 2 ** 31 - 1;
    for (let i = 0; i < asks.length; i++) {
      const { most, amount } = asks[i];
      if (most[span] < amount * pods) pods = (most[span] / amount) | 0;
    }
    const mayBeKeptOff = pods !== 0 && (need.selectsNodes || this.#isTainted[leaf]);
    return mayBeKeptOff && need.obstacle(this.#nodes, this.#topology.leafAt(leaf)) ? 0 : pods;
  }

  /** Writes `podsIn` of every leaf into `pods`. */
  count(need: Need, pods: Int32Array): void {
    const { firstLeaf, size } = this.tree;
    const asks = this.asksOf(need);
    for (let leaf = firstLeaf; leaf < size; leaf++) pods[leaf] = this.podsIn(leaf, need, asks);
  }
}

function setFree({ least, most }: Column, leaf: number, free: number): void {
  let low = free;
  let high = free;
  for (let span = leaf; span > 0 && (least[span] !== low || most[span] !== high); span >>= 1) {
    least[span] = low;
    most[span] = high;
    low = Math.min(low, least[span ^ 1]);
    high = Math.max(high, most[span ^ 1]);
  }
}
