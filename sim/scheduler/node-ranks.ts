import { BLOCK_SHIFT, blockOf, rangeIn, setNode } from './node-bits.ts';

export const STEPS = 256;

/** Which nodes are on each of `STEPS` steps. All start on step 0. */
export class NodeRanks {
  /** No node is on a higher step. */
  top = 0;
  /** By step, as few are in use at a time: the nodes of each block, and then a bit for each block that has any. */
  readonly #table: Int32Array;
  readonly #aboveFirst: Int32Array;
  readonly #blocks: number = 0;
  readonly #width: number = 0;

  constructor(capacity: number) {
    this.#blocks = blockOf(capacity);
    this.#width = this.#blocks + blockOf(this.#blocks) + 1;
    this.#table = new Int32Array(this.#width * STEPS);
    this.#aboveFirst = new Int32Array(this.#width - this.#blocks);
    this.clear();
  }

  clear(): void {
    this.#table.fill(0).fill(-1, 0, this.#width);
    this.#aboveFirst.fill(0);
    this.top = 0;
  }

  on(step: number, block: number): number {
    return this.#table[Math.imul(step, this.#width) + block];
  }

  /** Arithmetic stands in for branches, which would be mispredicted. */
  move(node: number, from: number, to: number): void {
    const table = this.#table;
    const block = node >> BLOCK_SHIFT;
    const word = (this.#blocks + (block >> BLOCK_SHIFT)) | 0;
    const before = Math.imul(from, this.#width);
    const after = Math.imul(to, this.#width);
    const left = table[(before + block) | 0] ^ (1 << node);
    table[(before + block) | 0] = left;
    table[(before + word) | 0] ^= (Math.clz32(left) >> 5) << block;
    table[(after + block) | 0] |= 1 << node;
    table[(after + word) | 0] |= 1 << block;
    if (to > this.top) this.top = to;
    if (from === 0 || to === 0) setNode(this.#aboveFirst, block, table[block] !== -1);
  }

  /** Those of 32 blocks that have a node above step 0. */
  blocksAboveFirst(word: number): number {
    return this.#aboveFirst[word];
  }

  /** The highest step up to `limit` that has a node of the blocks from `first` to `last`, but `floor` at least. */
  highest(first: number, last: number, limit: number, floor: number): number {
    const table = this.#table;
    const width = this.#width;
    let best = floor;
    for (let word = first >> BLOCK_SHIFT; word <= last >> BLOCK_SHIFT; word++) {
      const blocks = rangeIn(word, first, last);
      let step = limit;
      let at = (Math.imul(step, width) + this.#blocks + word) | 0;
      for (; step > best && (table[at] & blocks) === 0; at = (at - width) | 0) step--;
      if (step > best) best = step;
    }
    return best;
  }

  /** Those of 32 blocks that have a node on the step. */
  blocksOn(step: number, word: number): number {
    return this.on(step, this.#blocks + word);
  }
}
