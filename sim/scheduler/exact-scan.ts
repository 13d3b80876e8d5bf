import type { Demand } from './demand.ts';
import { bitOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import type { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import type { Winners } from './winners.ts';

/** Fit and the resource scores for one demand. Every implementation gives the answers of `ExactScan`. */
export interface ResourceScan {
  /** The block's nodes that pass the static filters and have room. It comes before the other calls for that block. */
  feasibleIn(block: number): number;
  /** Offers at least the best of these feasible nodes, if they can win. */
  offer(block: number, bits: number, winners: Winners): void;
  /** The same for all the blocks of a sample. */
  offerBest(sample: NodeSample, winners: Winners): void;
  /** A feasible node's score, or anything below `needed` if it is. */
  score(node: number, needed: number): number;
}

/** Asks the rules about every node. */
export class ExactScan implements ResourceScan {
  readonly #demand: Demand;
  readonly #nominations: Nominations;

  constructor(demand: Demand, nominations: Nominations) {
    this.#demand = demand;
    this.#nominations = nominations;
  }

  feasibleIn(block: number): number {
    let feasible = 0;
    for (let bits = this.#demand.rules.admitted[block]; bits !== 0; bits = withoutFirst(bits)) {
      const node = firstNodeOf(block, bits);
      if (this.#nominations.hasRoom(node, this.#demand)) feasible |= bitOf(node);
    }
    return feasible;
  }

  offer(block: number, bits: number, winners: Winners): void {
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      winners.offer(block, bitOf(node), this.#demand.score(node));
    }
  }

  offerBest({ blocks, bits, blockCount }: NodeSample, winners: Winners): void {
    for (let part = 0; part < blockCount; part++) this.offer(blocks[part], bits[part], winners);
  }

  score(node: number): number {
    return this.#demand.score(node);
  }
}
