import type { NodeTable } from '../cluster/node-table.ts';

/** The nodes that changed lately. Tables that follow it catch up when they are next used, and cost nothing until then. */
export class ChangeLog {
  readonly nodes: NodeTable;
  position = 0;
  ring = new Int32Array(0);

  constructor(nodes: NodeTable) {
    this.nodes = nodes;
    this.fitCapacity();
  }

  record(node: number): void {
    this.ring[this.position++ & (this.ring.length - 1)] = node;
  }

  /** After the node table has grown, every follower is too far behind and starts over. */
  fitCapacity(): void {
    if (this.ring.length === this.nodes.capacity) return;
    this.ring = new Int32Array(this.nodes.capacity);
    this.position += this.ring.length + 1;
  }
}

/** A table with something for each node. */
export abstract class NodeFollower {
  protected readonly log: ChangeLog;
  readonly nodes: NodeTable;
  /** The log's position when it last caught up. The log never stands at 0. */
  protected seen = 0;

  constructor(log: ChangeLog) {
    this.log = log;
    this.nodes = log.nodes;
  }

  sync(): void {
    const { position, ring } = this.log;
    if (position === this.seen) return;
    if (position - this.seen > ring.length) {
      this.reset();
      for (let node = 0; node < this.nodes.rows; node++) this.update(node);
    } else for (let next = this.seen; next < position; next++) this.update(ring[next & (ring.length - 1)]);
    this.seen = position;
  }

  /** Empties the table, and sizes it for `nodes.capacity`. */
  protected abstract reset(): void;
  protected abstract update(node: number): void;
}
