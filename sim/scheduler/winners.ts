import { NO_NODE } from '../cluster/node-table.ts';
import { grown } from '../engine/columns.ts';
import type { Random } from '../engine/random.ts';
import { countBits, dropBits, firstNodeOf } from './node-bits.ts';

/** Added to a block's number for its nodes that come before the start of the search, and so are scanned last. */
const SECOND_LAP = 1 << 24;

/** The fields of an entry, which has the winners of one block. */
const PLACE = 0;
const BITS = 1;
const COUNT = 2;
const FIELDS = 3;

/** The nodes with the highest score so far, in the order that they were scanned, however they are offered. */
export class Winners {
  score = -1;
  #start = 0;
  #entries = new Int32Array(16 * FIELDS);
  #end = 0;
  #lastPlace = -1;
  #ties = 0;

  clear(start: number): void {
    this.#start = start;
    this.#raise(-1);
  }

  /** The nodes must all lie on one side of the start, and not have been offered before. */
  offer(block: number, bits: number, score: number): void {
    if (score < this.score) return;
    if (score > this.score) this.#raise(score);
    const place = block | (((firstNodeOf(block, bits) - this.#start) >> 31) & SECOND_LAP);
    const count = countBits(bits);
    const end = this.#end;
    this.#ties += count;
    if (place <= this.#lastPlace || end === this.#entries.length) {
      this.#insert(place, bits, count);
      return;
    }
    const entries = this.#entries;
    entries[end + PLACE] = place;
    entries[(end + BITS) | 0] = bits;
    entries[(end + COUNT) | 0] = count;
    this.#end = (end + FIELDS) | 0;
    this.#lastPlace = place;
  }

  /** A number is drawn only to break a tie. */
  pick(random: Random): number {
    const entries = this.#entries;
    if (this.#ties === 0) return NO_NODE;
    let skipped = this.#ties === 1 ? 0 : (random() * this.#ties) | 0;
    let at = 0;
    for (; skipped >= entries[at + COUNT]; at += FIELDS) skipped -= entries[at + COUNT];
    return firstNodeOf(entries[at + PLACE] & ~SECOND_LAP, dropBits(entries[at + BITS], skipped));
  }

  #raise(score: number): void {
    this.score = score;
    this.#end = this.#ties = 0;
    this.#lastPlace = -1;
  }

  #insert(place: number, bits: number, count: number): void {
    if (this.#end === this.#entries.length) this.#entries = grown(this.#entries, 2 * this.#end);
    const entries = this.#entries;
    let at = this.#end;
    while (at > 0 && entries[at - FIELDS + PLACE] >= place) at -= FIELDS;
    if (at === this.#end || entries[at + PLACE] !== place) {
      for (let index = this.#end - 1; index >= at; index--) entries[index + FIELDS] = entries[index];
      entries[at + PLACE] = place;
      entries[at + BITS] = entries[at + COUNT] = 0;
      this.#end += FIELDS;
      this.#lastPlace = Math.max(place, this.#lastPlace);
    }
    entries[at + BITS] |= bits;
    entries[at + COUNT] += count;
  }
}
