import type { NodeTable } from '../../cluster/node-table.ts';
import type { DomainTree } from './domain-tree.ts';
import type { FlavorTopology } from './flavor-topology.ts';
import type { Need } from './need.ts';

/** A copy of every leaf's free room in flat arrays, so that counting for a shape that is new takes one tight pass. */
export class FreeColumns {
  readonly tree: DomainTree;
  readonly #topology: FlavorTopology;
  readonly #nodes: NodeTable;
  readonly #assumeEmpty: boolean;
  /** By resource, then by domain. */
  readonly #free: Float64Array[] = [];
  readonly #isTainted: Uint8Array;

  constructor(topology: FlavorTopology, nodes: NodeTable, assumeEmpty: boolean) {
    this.tree = topology.tree;
    this.#topology = topology;
    this.#nodes = nodes;
    this.#assumeEmpty = assumeEmpty;
    this.#isTainted = new Uint8Array(this.tree.size);
    for (const { domain } of topology.leaves) this.update(domain);
  }

  update(domain: number): void {
    const leaf = this.#topology.leafAt(domain);
    for (let resource = 0; resource < leaf.capacity.length; resource++) {
      this.#free[resource] ??= new Float64Array(this.tree.size);
      this.#free[resource][domain] = leaf.free(resource, this.#assumeEmpty);
    }
    this.#isTainted[domain] = leaf.node >= 0 && this.#nodes.taints[leaf.node].length > 0 ? 1 : 0;
  }

  /** Writes each leaf's `roomFor` into `pods`, and 0 where there is an obstacle. */
  count(need: Need, pods: Int32Array): void {
    const { firstLeaf, size } = this.tree;
    const isTainted = this.#isTainted;
    pods.fill(2 ** 31 - 1, firstLeaf);
    need.requests.forEach((amount, resource) => {
      if (amount === 0) return;
      const free = this.#free.at(resource) ?? new Float64Array(size);
      for (let leaf = firstLeaf; leaf < size; leaf++)
        if (free[leaf] < amount * pods[leaf]) pods[leaf] = free[leaf] / amount;
    });
    for (let leaf = firstLeaf; leaf < size; leaf++)
      if (
        (need.selectsNodes || isTainted[leaf]) &&
        pods[leaf] !== 0 &&
        need.obstacle(this.#nodes, this.#topology.leafAt(leaf))
      )
        pods[leaf] = 0;
  }
}
