import type { ChangeLog } from './change-log.ts';
import { type Demand, NO_ROOM } from './demand.ts';
import type { ResourceScan } from './exact-scan.ts';
import { bitOf, blockOf, countBits, dropBits, firstNodeOf, nodeAfter, withoutFirst } from './node-bits.ts';
import type { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import { MAX_SCORE } from './plugin.ts';
import type { Winners } from './winners.ts';

/** Scores are ranked in this many steps, of more than one point each if the weights call for it. */
const STEPS = 256;
/** A block's fields: its feasible nodes, their number, and the highest step that one is on. */
const FEASIBLE = 0;
const COUNT = 1;
const TOP = 2;
/** From here on, a bit for each step that has a node. */
const TAKEN = 3;
const FIELD_BITS = 4;
/** How many nodes are scored at a time. */
const BATCH = 64;

/** One demand's score on every node, and in each block the nodes ranked by it. */
export class ScoreCache implements ResourceScan {
  demand: Demand;
  readonly #changes: ChangeLog;
  readonly #nominations: Nominations;
  /** The position of the log when it last caught up. */
  #seen = 0;
  #scores = new Int32Array(0);
  #blocks = new Int32Array(0);
  /** By block and step, the nodes that are on it. */
  #ranks = new Int32Array(0);
  /** A score's step is the score without this many of its last bits. */
  #shift = 0;
  readonly #changed = new Int32Array(BATCH);
  readonly #fresh = new Int32Array(BATCH);
  /** For `offerNext`. */
  #leading = new Int32Array(0);

  constructor(changes: ChangeLog, nominations: Nominations, demand: Demand) {
    this.#changes = changes;
    this.#nominations = nominations;
    this.demand = demand;
  }

  reuseFor(demand: Demand): void {
    this.demand = demand;
    this.#seen = 0;
  }

  sync(): void {
    const { position, ring } = this.#changes;
    const changed = this.#changed;
    if (position - this.#seen > ring.length) this.#startOver();
    else
      for (let next = this.#seen; next < position; ) {
        const count = Math.min(BATCH, position - next);
        for (let index = 0; index < count; index++) changed[index] = ring[next++ & (ring.length - 1)];
        this.#update(count);
      }
    this.#seen = position;
  }

  feasibleIn(block: number): number {
    return this.#blocks[(block << FIELD_BITS) + FEASIBLE];
  }

  offer(block: number, bits: number, winners: Winners): void {
    const ranks = this.#ranks;
    const lowest = Math.max(0, winners.score >> this.#shift);
    for (let step = this.#blocks[(block << FIELD_BITS) + TOP]; step >= lowest; step--) {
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
    const leading = this.#leading;
    const { rows } = this.#changes.nodes;
    const count = blockOf(rows - 1) + 1;
    const first = blockOf(start);
    const head = this.feasibleIn(first) & (-1 << start);
    let left = wanted - countBits(head);
    let top = 0;
    let leaders = 0;
    let last = first;
    for (;;) {
      last = last + 1 === count ? 0 : last + 1;
      const feasible = blocks[(last << FIELD_BITS) | COUNT];
      if (feasible >= left || last === first) break;
      left = (left - feasible) | 0;
      // Lists the whole blocks with the highest step. Arithmetic in place of branches, which would be mispredicted.
      const gap = (top - blocks[(last << FIELD_BITS) | TOP]) | 0;
      top = (top - (gap & (gap >> 31))) | 0;
      leaders &= ~(gap >> 31);
      leading[leaders] = last;
      leaders = (leaders + ((gap - 1) >>> 31)) | 0;
    }
    const rest = this.feasibleIn(last) & (last === first ? ~head : -1);
    const isEnough = countBits(rest) >= left;
    const tail = isEnough ? rest ^ dropBits(rest, left) : rest;
    winners.score = top << this.#shift;
    // One call for the head, the whole blocks and the tail keeps the compiled code short.
    for (let index = -1; index <= leaders; index++) {
      const block = index < 0 ? first : index < leaders ? leading[index] : last;
      this.offer(block, index < 0 ? head : index < leaders ? -1 : tail, winners);
    }
    if (!isEnough) return start;
    const next = nodeAfter(last, tail);
    return next < rows ? next : 0;
  }

  offerBest({ blocks, bits, blockCount }: NodeSample, winners: Winners): void {
    for (let part = 0; part < blockCount; part++) this.offer(blocks[part], bits[part], winners);
  }

  score(node: number): number {
    return this.#scores[node];
  }

  #startOver(): void {
    const { capacity, rows } = this.#changes.nodes;
    const { fitWeight, balanceWeight } = this.demand.profile;
    if (this.#scores.length !== capacity) {
      this.#scores = new Int32Array(capacity);
      this.#blocks = new Int32Array(blockOf(capacity) << FIELD_BITS);
      this.#ranks = new Int32Array(blockOf(capacity) * STEPS);
      this.#leading = new Int32Array(blockOf(capacity));
    }
    this.#shift = 32 - Math.clz32((MAX_SCORE * (fitWeight + balanceWeight)) / STEPS);
    this.#scores.fill(NO_ROOM);
    this.#ranks.fill(0);
    this.#blocks.fill(0);
    for (let at = TOP; at < this.#blocks.length; at += 1 << FIELD_BITS) this.#blocks[at] = NO_ROOM;
    for (let first = 0; first < rows; first += BATCH) {
      for (let index = 0; index < BATCH; index++) this.#changed[index] = first + index;
      this.#update(Math.min(BATCH, rows - first));
    }
  }

  /** Scores and ranks the first `count` of the changed nodes. */
  #update(count: number): void {
    const { demand } = this;
    const changed = this.#changed;
    const fresh = this.#fresh;
    demand.scoreEach(changed, count, fresh);
    if (!this.#nominations.isEmpty)
      for (let index = 0; index < count; index++)
        if (!this.#nominations.leavesRoom(changed[index], demand)) fresh[index] = NO_ROOM;
    const { admitted } = demand.rules;
    const scores = this.#scores;
    const blocks = this.#blocks;
    const ranks = this.#ranks;
    const shift = this.#shift;
    for (let index = 0; index < count; index++) {
      const node = changed[index];
      const block = blockOf(node);
      const bit = bitOf(node);
      const at = block << FIELD_BITS;
      const row = Math.imul(block, STEPS);
      const score = (admitted[block] & bit) === 0 ? NO_ROOM : fresh[index];
      const before = scores[node] >> shift;
      const after = score >> shift;
      scores[node] = score;
      if (before >= 0) {
        const left = ranks[row | before] ^ bit;
        ranks[row | before] = left;
        // Arithmetic in place of branches, which would be mispredicted.
        blocks[at | (TAKEN + (before >> 5))] ^= (Math.clz32(left) >> 5) << before;
      }
      if (after >= 0) {
        ranks[row | after] |= bit;
        blocks[at | (TAKEN + (after >> 5))] |= 1 << after;
      }
      if ((before ^ after) < 0) {
        blocks[at | FEASIBLE] ^= bit;
        blocks[at | COUNT] += (after >> 31) | 1;
      }
      let word = Math.max(0, blocks[at | TOP] >> 5, after >> 5);
      while (word > 0 && blocks[at | (TAKEN + word)] === 0) word--;
      blocks[at | TOP] = (word << 5) + 31 - Math.clz32(blocks[at | (TAKEN + word)]);
    }
  }

  #offerEach(block: number, bits: number, winners: Winners): void {
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      winners.offer(block, bitOf(node), this.#scores[node]);
    }
  }
}
