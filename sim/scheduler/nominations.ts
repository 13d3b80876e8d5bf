import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE, NO_POD } from '../cluster/node-table.ts';
import { addAmounts } from '../cluster/resources.ts';
import { grown } from '../engine/columns.ts';
import { without } from '../engine/remove-from.ts';
import type { Demand } from './demand.ts';
import { BLOCK_SHIFT, bitOf, blockOf, setNode } from './node-bits.ts';

const NOBODY: readonly number[] = [];

/** Preemptors that wait for their victims. Each keeps its room from pods of its own priority or lower. */
export class Nominations {
  readonly #cluster: Cluster;
  readonly #changed: (node: number, isFreed: boolean) => void;
  /** By pod. */
  #nodeOf = new Int32Array(0);
  /** By node. */
  readonly #podsOn: (readonly number[])[] = [];
  #nodes = new Int32Array(0);
  #count = 0;
  #spare = new Float64Array(0);

  constructor(cluster: Cluster, changed: (node: number, isFreed: boolean) => void) {
    this.#cluster = cluster;
    this.#changed = changed;
  }

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  nodeOf(pod: number): number {
    return pod < this.#nodeOf.length ? this.#nodeOf[pod] : NO_NODE;
  }

  /** The nodes of a block that have a nominee. */
  inBlock(block: number): number {
    return block < this.#nodes.length ? this.#nodes[block] : 0;
  }

  /** The list is replaced when it changes. */
  on(node: number): readonly number[] {
    return (this.inBlock(blockOf(node)) & bitOf(node)) === 0 ? NOBODY : this.#podsOn[node];
  }

  /** Takes from the room, by resource, what nominees other than `asker` keep from a pod of this priority. */
  withhold(room: Float64Array, node: number, priority: number, asker = NO_POD): void {
    const nominees = this.on(node);
    for (let next = 0; next < nominees.length; next++) {
      const { admitted, requests } = this.#cluster.pods.shape[nominees[next]];
      if (nominees[next] !== asker && admitted.priority >= priority) addAmounts(room, requests, -1);
    }
  }

  /** Whether the requests fit beside the node's pods and nominees. */
  hasRoom(node: number, demand: Demand): boolean {
    return this.#cluster.nodes.lacks(node, demand.requests) < 0 && this.leavesRoom(node, demand);
  }

  /** The same, for requests that are known to fit beside its pods. */
  leavesRoom(node: number, demand: Demand): boolean {
    return (this.inBlock(blockOf(node)) & bitOf(node)) === 0 || this.#hasRoomBesideNominees(node, demand);
  }

  #hasRoomBesideNominees(node: number, { requests, priority }: Demand): boolean {
    if (this.#spare.length < requests.length) this.#spare = new Float64Array(requests.length);
    const spare = this.#spare;
    for (let id = 0; id < requests.length; id++) spare[id] = this.#cluster.nodes.free(id, node);
    this.withhold(spare, node, priority);
    for (let id = 0; id < requests.length; id++) if (requests[id] > 0 && requests[id] > spare[id]) return false;
    return true;
  }

  set(pod: number, node: number): void {
    if (this.nodeOf(pod) === node) return;
    this.clear(pod);
    if (blockOf(node) >= this.#nodes.length)
      this.#nodes = grown(this.#nodes, this.#cluster.nodes.capacity >> BLOCK_SHIFT);
    if (pod >= this.#nodeOf.length) this.#nodeOf = grown(this.#nodeOf, this.#cluster.pods.capacity, NO_NODE);
    while (this.#podsOn.length <= node) this.#podsOn.push(NOBODY);
    this.#count++;
    this.#nodeOf[pod] = node;
    this.#podsOn[node] = this.on(node).length === 0 ? [pod] : [...this.on(node), pod];
    setNode(this.#nodes, node, true);
    this.#changed(node, false);
  }

  clear(pod: number): void {
    const node = this.nodeOf(pod);
    if (node === NO_NODE) return;
    const all = this.#podsOn[node];
    this.#count--;
    this.#nodeOf[pod] = NO_NODE;
    this.#podsOn[node] = all.length === 1 ? NOBODY : without(all, pod);
    setNode(this.#nodes, node, all.length > 1);
    this.#changed(node, true);
  }
}
