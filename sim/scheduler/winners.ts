import { NO_NODE } from '../cluster/node-table.ts';
import { grown } from '../engine/columns.ts';
import type { Random } from '../engine/random.ts';
import { countBits, dropBits, firstNodeOf } from './node-bits.ts';

/** Added to a block's number for its nodes that come before the start of the search, and so are scanned last. */
const SECOND_LAP = 1 << 24;

/** The nodes with the highest score so far, in the order that they were scanned, however they are offered. */
export class Winners {
  score = -1;
  #start = 0;
  #places = new Int32Array(16);
  #bits = new Int32Array(16);
  #length = 0;

  clear(start: number): void {
    this.score = -1;
    this.#start = start;
    this.#length = 0;
  }

  /** The nodes must all lie on one side of the start. */
  offer(block: number, bits: number, score: number): void {
    if (score < this.score) return;
    if (score > this.score) {
      this.score = score;
      this.#length = 0;
    }
    const place = block | (((firstNodeOf(block, bits) - this.#start) >> 31) & SECOND_LAP);
    let at = this.#length;
    while (at > 0 && this.#places[at - 1] > place) at--;
    if (at > 0 && this.#places[at - 1] === place) {
      this.#bits[at - 1] |= bits;
      return;
    }
    if (at < this.#length || at === this.#places.length) this.#makeRoom(at);
    this.#places[at] = place;
    this.#bits[at] = bits;
    this.#length++;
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
      if (skipped < count) return firstNodeOf(this.#places[index] & ~SECOND_LAP, dropBits(bits[index], skipped));
      skipped -= count;
    }
  }

  #makeRoom(at: number): void {
    if (this.#length === this.#places.length) {
      this.#places = grown(this.#places, 2 * this.#length);
      this.#bits = grown(this.#bits, 2 * this.#length);
    }
    for (let index = this.#length; index > at; index--) {
      this.#places[index] = this.#places[index - 1];
      this.#bits[index] = this.#bits[index - 1];
    }
  }
}
