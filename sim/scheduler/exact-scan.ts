import type { Demand } from './demand.ts';
import { bitOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import type { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import type { Winners } from './winners.ts';

export const NO_CEILING = 2 ** 29;

/** Fit and the resource scores for one demand. Every implementation gives the answers of `ExactScan`. */
export interface ResourceScan {
  /** Those of the 32 blocks of a word that may have a feasible node. */
  blocksIn(word: number): number;
  /** The block's nodes that pass the static filters and have room. */
  feasibleIn(block: number): number;
  /** No node scores more. */
  readonly ceiling: number;
  /** Offers at least the best of these feasible nodes, if they can win with `bonus` added to their scores. */
  offerBest(sample: NodeSample, bonus: number, winners: Winners): void;
  /** A feasible node's score, or anything below `needed` if it is. */
  score(node: number, needed: number): number;
}

/** Asks the rules about every node. */
export class ExactScan implements ResourceScan {
  readonly ceiling = NO_CEILING;
  readonly #demand: Demand;
  readonly #nominations: Nominations;

  constructor(demand: Demand, nominations: Nominations) {
    this.#demand = demand;
    this.#nominations = nominations;
  }

  blocksIn(): number {
    return -1;
  }

  feasibleIn(block: number): number {
    let feasible = 0;
    for (let bits = this.#demand.rules.admitted[block]; bits !== 0; bits = withoutFirst(bits)) {
      const node = firstNodeOf(block, bits);
      if (this.#nominations.hasRoom(node, this.#demand)) feasible |= bitOf(node);
    }
    return feasible;
  }

  offerBest({ blocks, bits, blockCount }: NodeSample, bonus: number, winners: Winners): void {
    for (let part = 0; part < blockCount; part++)
      for (let rest = bits[part]; rest !== 0; rest = withoutFirst(rest)) {
        const node = firstNodeOf(blocks[part], rest);
        winners.offer(blocks[part], bitOf(node), bonus + this.#demand.score(node));
      }
  }

  score(node: number): number {
    return this.#demand.score(node);
  }
}
