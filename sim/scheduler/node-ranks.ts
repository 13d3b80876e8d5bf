import { BLOCK_SHIFT, blockOf, rangeIn, setNode } from './node-bits.ts';

const STEP_BITS = 8;
export const STEPS = 1 << STEP_BITS;

/** Which nodes are on each of `STEPS` steps. All start on step 0. */
export class NodeRanks {
  /** No node is on a higher step. */
  top = 0;
  /** How many nodes are above step 0. */
  raised = 0;
  /** By node. */
  readonly steps: Uint8Array;
  /**
   * For each word of 32 blocks, by step, a bit for each block that has a node there. From `#nodesAt` on, by step, as
   * few are in use at a time, the nodes of each block. It is one array, since each costs the hot loop its checks.
   */
  readonly #table: Int32Array;
  readonly #nodesAt: number;
  readonly #blocks: number;
  readonly #aboveFirst: Int32Array;

  constructor(capacity: number) {
    const words = blockOf(blockOf(capacity)) + 1;
    this.steps = new Uint8Array(capacity);
    this.#blocks = blockOf(capacity);
    this.#nodesAt = words * STEPS;
    this.#table = new Int32Array(this.#nodesAt + this.#blocks * STEPS);
    this.#aboveFirst = new Int32Array(words);
    this.clear();
  }

  clear(): void {
    this.#table.fill(0).fill(-1, this.#nodesAt, this.#nodesAt + this.#blocks);
    this.#aboveFirst.fill(0);
    this.steps.fill(0);
    this.top = this.raised = 0;
  }

  on(step: number, block: number): number {
    return this.#table[this.#nodesAt + Math.imul(step, this.#blocks) + block];
  }

  /** Those of a word's blocks that have a node on a step above 0. */
  blocksOn(step: number, word: number): number {
    return this.#table[(word << STEP_BITS) | step];
  }

  /** Those of a word's blocks that have a node on any such step. */
  blocksAboveFirst(word: number): number {
    return this.#aboveFirst[word];
  }

  /** Arithmetic stands in for branches, which would be mispredicted. */
  move(node: number, to: number): void {
    const table = this.#table;
    const from = this.steps[node];
    this.steps[node] = to;
    const block = node >> BLOCK_SHIFT;
    const word = (block >> BLOCK_SHIFT) << STEP_BITS;
    const first = (this.#nodesAt + block) | 0;
    const before = (first + Math.imul(from, this.#blocks)) | 0;
    const left = table[before] ^ (1 << node);
    table[before] = left;
    table[word | from] ^= (Math.clz32(left) >> 5) << block;
    table[(first + Math.imul(to, this.#blocks)) | 0] |= 1 << node;
    table[word | to] |= 1 << block;
    if (to > this.top) this.top = to;
    if (Math.imul(from, to) !== 0) return;
    this.raised += Number(from === 0) - Number(to === 0);
    setNode(this.#aboveFirst, block, table[first] !== -1);
  }

  /** The highest step up to `limit` that has a node of the blocks from `first` to `last`, but `floor` at least. */
  highest(first: number, last: number, limit: number, floor: number): number {
    let best = floor;
    for (let word = first >> BLOCK_SHIFT; word <= last >> BLOCK_SHIFT; word++)
      best = this.highestIn(word, rangeIn(word, first, last), limit, best);
    return best;
  }

  /** The same for some of a word's blocks. */
  highestIn(word: number, blocks: number, limit: number, floor: number): number {
    const table = this.#table;
    const end = ((word << STEP_BITS) + floor) | 0;
    for (let at = ((word << STEP_BITS) + limit) | 0; at > end; at = (at - 1) | 0)
      if ((table[at] & blocks) !== 0) return at & (STEPS - 1);
    return floor;
  }
}
