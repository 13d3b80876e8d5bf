import { type ChangeLog, NodeFollower } from './change-log.ts';
import { hasNode } from './node-bits.ts';
import type { NodeRules } from './node-rules.ts';

/** All that is free, by resource, on the nodes that some rules admit. */
export class PooledRoom extends NodeFollower {
  free: number[] = [];
  readonly #rules: NodeRules;
  #freeOn: Float64Array[] = [];

  constructor(changes: ChangeLog, rules: NodeRules) {
    super(changes);
    this.#rules = rules;
  }

  override sync(): void {
    this.#rules.sync();
    if (this.free.length < this.nodes.allocatable.length) this.seen = 0;
    super.sync();
  }

  protected reset(): void {
    this.free = this.nodes.allocatable.map(() => 0);
    this.#freeOn = this.free.map(() => new Float64Array(this.nodes.capacity));
  }

  protected update(node: number): void {
    const isAdmitted = hasNode(this.#rules.admitted, node);
    for (let resource = 0; resource < this.free.length; resource++) {
      const free = isAdmitted ? Math.max(0, this.nodes.free(resource, node)) : 0;
      this.free[resource] += free - this.#freeOn[resource][node];
      this.#freeOn[resource][node] = free;
    }
  }
}
