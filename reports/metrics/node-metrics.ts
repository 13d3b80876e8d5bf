import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Observer } from '../../sim/cluster/events.ts';
import type { NodePool } from '../../sim/model/node.ts';
import type { Capacity } from './capacity.ts';
import { Gauge, type Window } from './window.ts';

/** Adds one cluster's nodes to the capacity. */
export class NodeMetrics implements Observer {
  /** This cluster's part of the capacity's. */
  readonly nodes: Gauge;
  readonly hourlyCost: Gauge;
  readonly #cluster: Cluster;
  readonly #capacity: Capacity;
  /** By resource, then by node: what it was last counted with. */
  readonly #counted: number[][] = [];

  constructor(cluster: Cluster, capacity: Capacity, window: Window) {
    this.nodes = new Gauge(window);
    this.hourlyCost = new Gauge(window);
    this.#cluster = cluster;
    this.#capacity = capacity;
  }

  nodeAdded(node: number): void {
    this.#count(node, 1);
  }

  nodeRemoved(node: number): void {
    this.#count(node, -1);
  }

  nodeUpdated(node: number): void {
    const { nodes, engine } = this.#cluster;
    for (const { id, allocatable } of this.#capacity.resources) {
      const amount = nodes.exists[node] ? (nodes.allocatable[id]?.[node] ?? 0) : 0;
      this.#counted[id] ??= [];
      allocatable.add(amount - (this.#counted[id][node] ?? 0), engine.now);
      this.#counted[id][node] = amount;
    }
  }

  provisioningChanged(pool: NodePool, change: number): void {
    const { now } = this.#cluster.engine;
    this.hourlyCost.add(change * pool.hourlyCost, now);
    this.#capacity.hourlyCost.add(change * pool.hourlyCost, now);
  }

  #count(node: number, change: number): void {
    const pool = this.#cluster.nodes.pool[node];
    this.nodes.add(change, this.#cluster.engine.now);
    this.#capacity.nodes.add(change, this.#cluster.engine.now);
    if (pool?.hourlyCost) this.provisioningChanged(pool, change);
    this.nodeUpdated(node);
  }
}
