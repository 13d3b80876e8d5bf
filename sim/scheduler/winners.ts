import { NO_NODE } from '../cluster/node-table.ts';
import { grown } from '../engine/columns.ts';
import type { Random } from '../engine/random.ts';
import { countBits, dropBits, firstNodeOf } from './node-bits.ts';

/** The nodes with the highest score so far, in the order that they were scanned. */
export class Winners {
  score = -1;
  #blocks = new Int32Array(16);
  #bits = new Int32Array(16);
  #length = 0;

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  clear(): void {
    this.score = -1;
    this.#length = 0;
  }

  offer(block: number, bits: number, score: number): void {
    if (score < this.score) return;
    if (score > this.score) {
      this.score = score;
      this.#length = 0;
    }
    const length = this.#length;
    if (length > 0 && this.#blocks[length - 1] === block) {
      this.#bits[length - 1] |= bits;
      return;
    }
    if (length === this.#blocks.length) {
      this.#blocks = grown(this.#blocks, 2 * length);
      this.#bits = grown(this.#bits, 2 * length);
    }
    this.#blocks[length] = block;
    this.#bits[length] = bits;
    this.#length = length + 1;
  }

  /** A number is drawn only to break a tie. */
  pick(random: Random): number {
    const bits = this.#bits;
    let ties = 0;
    for (let index = 0; index < this.#length; index++) ties += countBits(bits[index]);
    if (ties === 0) return NO_NODE;
    let skipped = ties === 1 ? 0 : (random() * ties) | 0;
    for (let index = 0; ; index++) {
      const count = countBits(bits[index]);
      if (skipped < count) return firstNodeOf(this.#blocks[index], dropBits(bits[index], skipped));
      skipped -= count;
    }
  }
}
