import { type ChangeLog, NodeFollower } from './change-log.ts';
import type { Demand } from './demand.ts';
import type { ResourceScan } from './exact-scan.ts';
import { bitOf, blockOf, countBits, dropBits, firstNodeOf, nodeAfter, withoutFirst } from './node-bits.ts';
import type { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import { MAX_SCORE } from './plugin.ts';
import type { Winners } from './winners.ts';

const INFEASIBLE = -1;
/** Scores are ranked in this many steps, of more than one point each if the weights call for it. */
const STEPS = 256;
/** A block's fields: its feasible nodes, their number, and the highest step that one is on. */
const FEASIBLE = 0;
const COUNT = 1;
const TOP = 2;
/** From here on, a bit for each step that has a node. */
const TAKEN = 3;
const FIELDS = TAKEN + STEPS / 32;

/** One demand's score on every node, and in each block the nodes ranked by it. */
export class ScoreCache extends NodeFollower implements ResourceScan {
  demand: Demand;
  readonly #nominations: Nominations;
  #scores = new Int32Array(0);
  #blocks = new Int32Array(0);
  /** By block and step, the nodes that are on it. */
  #ranks = new Int32Array(0);
  /** A score's step is the score without this many of its last bits. */
  #shift = 0;

  constructor(changes: ChangeLog, nominations: Nominations, demand: Demand) {
    super(changes);
    this.#nominations = nominations;
    this.demand = demand;
  }

  reuseFor(demand: Demand): void {
    this.demand = demand;
    this.seen = 0;
  }

  /** The loop is this class's own, so that it is compiled for `update` alone. */
  override sync(): void {
    const { position, ring } = this.log;
    if (position - this.seen > ring.length) super.sync();
    for (let next = this.seen; next < position; next++) this.update(ring[next & (ring.length - 1)]);
    this.seen = position;
  }

  feasibleIn(block: number): number {
    return this.#blocks[block * FIELDS + FEASIBLE];
  }

  offer(block: number, bits: number, winners: Winners): void {
    const ranks = this.#ranks;
    const lowest = Math.max(0, winners.score >> this.#shift);
    for (let step = this.#blocks[block * FIELDS + TOP]; step >= lowest; step--) {
      const leaders = ranks[block * STEPS + step] & bits;
      if (leaders === 0) continue;
      if (this.#shift === 0) winners.offer(block, leaders, step);
      else this.#offerEach(block, leaders, winners);
      return;
    }
  }

  /** Offers the best of the next `wanted` feasible nodes, more than a block's worth, and returns where the next search starts. */
  offerNext(start: number, wanted: number, winners: Winners): number {
    const blocks = this.#blocks;
    const { rows } = this.nodes;
    const count = blockOf(rows - 1) + 1;
    const first = blockOf(start);
    const head = blocks[first * FIELDS + FEASIBLE] & (-1 << start);
    let left = wanted - countBits(head);
    let top = 0;
    let whole = 0;
    let last = first + 1 === count ? 0 : first + 1;
    for (; last !== first && blocks[last * FIELDS + COUNT] < left; last = last + 1 === count ? 0 : last + 1, whole++) {
      left -= blocks[last * FIELDS + COUNT];
      // Arithmetic in place of a branch, which would be mispredicted.
      const gap = top - blocks[last * FIELDS + TOP];
      top -= gap & (gap >> 31);
    }
    const rest = blocks[last * FIELDS + FEASIBLE] & (last === first ? ~head : -1);
    const isEnough = countBits(rest) >= left;
    const tail = isEnough ? rest ^ dropBits(rest, left) : rest;
    winners.score = top << this.#shift;
    if (head !== 0) this.offer(first, head, winners);
    for (let block = first; whole > 0; whole--) {
      block = block + 1 === count ? 0 : block + 1;
      if (blocks[block * FIELDS + TOP] >= top) this.offer(block, -1, winners);
    }
    if (tail !== 0) this.offer(last, tail, winners);
    return isEnough ? nodeAfter(last, tail) % rows : start;
  }

  offerBest({ blocks, bits, blockCount }: NodeSample, winners: Winners): void {
    for (let part = 0; part < blockCount; part++) this.offer(blocks[part], bits[part], winners);
  }

  score(node: number): number {
    return this.#scores[node];
  }

  protected reset(): void {
    const { capacity } = this.nodes;
    const { fitWeight, balanceWeight } = this.demand.profile;
    if (this.#scores.length !== capacity) {
      this.#scores = new Int32Array(capacity);
      this.#blocks = new Int32Array(blockOf(capacity) * FIELDS);
      this.#ranks = new Int32Array(blockOf(capacity) * STEPS);
    }
    this.#shift = 32 - Math.clz32((MAX_SCORE * (fitWeight + balanceWeight)) / STEPS);
    this.#scores.fill(INFEASIBLE);
    this.#ranks.fill(0);
    this.#blocks.fill(0);
    for (let at = TOP; at < this.#blocks.length; at += FIELDS) this.#blocks[at] = INFEASIBLE;
  }

  protected update(node: number): void {
    const { demand } = this;
    const block = blockOf(node);
    const bit = bitOf(node);
    const isFeasible = (demand.rules.admitted[block] & bit) !== 0 && this.#nominations.hasRoom(node, demand);
    const score = isFeasible ? demand.score(node) : INFEASIBLE;
    const before = this.#scores[node] >> this.#shift;
    const after = score >> this.#shift;
    this.#scores[node] = score;
    const blocks = this.#blocks;
    const ranks = this.#ranks;
    const at = block * FIELDS;
    if (before >= 0) {
      const left = ranks[block * STEPS + before] ^ bit;
      ranks[block * STEPS + before] = left;
      // Arithmetic in place of branches, which would be mispredicted only once the score is known.
      blocks[at + TAKEN + (before >> 5)] ^= (Math.clz32(left) >> 5) << before;
    }
    if (after >= 0) {
      ranks[block * STEPS + after] |= bit;
      blocks[at + TAKEN + (after >> 5)] |= 1 << after;
    }
    if ((before ^ after) < 0) {
      blocks[at + FEASIBLE] ^= bit;
      blocks[at + COUNT] += isFeasible ? 1 : -1;
    }
    let word = Math.max(0, blocks[at + TOP] >> 5, after >> 5);
    while (word > 0 && blocks[at + TAKEN + word] === 0) word--;
    blocks[at + TOP] = (word << 5) + 31 - Math.clz32(blocks[at + TAKEN + word]);
  }

  #offerEach(block: number, bits: number, winners: Winners): void {
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      winners.offer(block, bitOf(node), this.#scores[node]);
    }
  }
}
