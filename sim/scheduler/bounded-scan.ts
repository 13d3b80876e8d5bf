import { Load } from '../cluster/node-table.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';
import type { Demand } from './demand.ts';
import type { ResourceScan } from './exact-scan.ts';
import { BLOCK_SHIFT, BLOCK_SIZE, bitOf, blockOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import type { Nominations } from './nominations.ts';
import { ScoreCeilings } from './score-ceilings.ts';
import type { Winners } from './winners.ts';

/**
 * For one profile's demands that are too rare to cache. Bounds on each block's free room settle most blocks at once,
 * and a node is scored only if its ceiling could win.
 */
export class BoundedScan extends NodeFollower implements ResourceScan {
  #demand: Demand;
  readonly #nominations: Nominations;
  readonly #ceilings: ScoreCeilings;
  /** By resource, then by block: no node there has less free, or more. */
  #leastFree: Float64Array[] = [];
  #mostFree: Float64Array[] = [];

  constructor(changes: ChangeLog, nominations: Nominations, demand: Demand) {
    super(changes);
    this.#demand = demand;
    this.#nominations = nominations;
    this.#ceilings = new ScoreCeilings(changes.nodes, demand);
  }

  prepare(demand: Demand): this {
    this.#demand = demand;
    if (this.#leastFree.length < demand.requests.length) this.seen = 0;
    this.sync();
    this.#ceilings.prepare(demand);
    return this;
  }

  feasibleIn(block: number): number {
    const demand = this.#demand;
    const { requests } = demand;
    let feasible = demand.rules.admitted[block];
    for (let resource = 0; resource < requests.length && feasible !== 0; resource++) {
      const amount = requests[resource];
      if (amount === 0 || amount <= this.#leastFree[resource][block]) continue;
      feasible &= amount > this.#mostFree[resource][block] ? 0 : this.#holding(block, resource, amount);
    }
    for (let bits = feasible & this.#nominations.inBlock(block); bits !== 0; bits = withoutFirst(bits)) {
      const node = firstNodeOf(block, bits);
      if (!this.#nominations.hasRoom(node, demand)) feasible &= ~bitOf(node);
    }
    return feasible;
  }

  offer(block: number, bits: number, winners: Winners): void {
    const ceilings = this.#ceilings;
    for (let rest = bits & ceilings.contenders(block, winners.score); rest !== 0; ) {
      const node = firstNodeOf(block, rest);
      const needed = winners.score;
      rest = withoutFirst(rest);
      if (!ceilings.mayReach(node, needed)) continue;
      winners.offer(block, bitOf(node), this.#demand.score(node));
      if (winners.score > needed) rest &= ceilings.contenders(block, winners.score);
    }
  }

  score(node: number, needed: number): number {
    return this.#ceilings.mayReach(node, needed) ? this.#demand.score(node) : needed - 1;
  }

  protected reset(): void {
    const { capacity, allocatable } = this.nodes;
    this.#leastFree = allocatable.map(() => new Float64Array(capacity >> BLOCK_SHIFT).fill(Infinity));
    this.#mostFree = allocatable.map(() => new Float64Array(capacity >> BLOCK_SHIFT).fill(-Infinity));
    this.#ceilings.reset();
  }

  protected update(node: number): void {
    const { load, loadStride } = this.nodes;
    const block = blockOf(node);
    for (let resource = 0; resource < this.#leastFree.length; resource++) {
      const free = load[node * loadStride + Load.Free + resource];
      if (free < this.#leastFree[resource][block]) this.#leastFree[resource][block] = free;
      if (free > this.#mostFree[resource][block]) this.#mostFree[resource][block] = free;
    }
    this.#ceilings.update(node);
  }

  /** The nodes with this much free. Having seen them all, it makes the block's bounds exact again. */
  #holding(block: number, resource: number, amount: number): number {
    const { load, loadStride } = this.nodes;
    const first = block << BLOCK_SHIFT;
    const end = Math.min(first + BLOCK_SIZE, this.nodes.rows);
    let least = Infinity;
    let most = -Infinity;
    let bits = 0;
    for (let node = first; node < end; node++) {
      const free = load[node * loadStride + Load.Free + resource];
      if (free < least) least = free;
      if (free > most) most = free;
      bits |= Number(amount <= free) << node;
    }
    this.#leastFree[resource][block] = least;
    this.#mostFree[resource][block] = most;
    return bits;
  }
}
