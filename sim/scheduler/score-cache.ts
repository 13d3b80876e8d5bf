import type { ChangeLog } from './change-log.ts';
import { type Demand, NO_ROOM } from './demand.ts';
import type { ResourceScan } from './exact-scan.ts';
import { BLOCK_SHIFT, BLOCK_SIZE, bitOf, blockOf, firstNodeOf, rangeIn, withoutFirst } from './node-bits.ts';
import { NodeRanks, STEPS } from './node-ranks.ts';
import type { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import { MAX_SCORE } from './plugin.ts';
import type { Winners } from './winners.ts';

/** The highest step is looked for again after 2 to the power of this many changes. */
const TOP_PERIOD = 7;

/** One demand's score on every node, and the nodes ranked by it. Step 0 is for those that are not feasible. */
export class ScoreCache implements ResourceScan {
  demand: Demand;
  readonly #changes: ChangeLog;
  readonly #nominations: Nominations;
  /** The position of the log when it last caught up. */
  #seen = 0;
  /** The new scores of the changed nodes. */
  #fresh = new Int32Array(0);
  #ranks = new NodeRanks(0);
  /** A step spans more than one point if the weights call for it: this many of a score's last bits do not count. */
  #shift = 0;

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
    if (position - this.#seen > ring.length) this.#startOver();
    else if (position !== this.#seen) {
      const from = this.#seen & (ring.length - 1);
      const to = from + position - this.#seen;
      this.#update(ring, from, Math.min(to, ring.length));
      if (to > ring.length) this.#update(ring, 0, to - ring.length);
      const ranks = this.#ranks;
      if ((position ^ this.#seen) >> TOP_PERIOD !== 0)
        ranks.top = ranks.highest(0, blockOf(ring.length - 1), ranks.top, 0);
    }
    this.#seen = position;
  }

  get isAllFeasible(): boolean {
    return this.#ranks.raised === this.#changes.nodes.rows;
  }

  feasibleIn(block: number): number {
    return ~this.#ranks.on(0, block);
  }

  blocksIn(word: number): number {
    return this.#ranks.blocksAboveFirst(word);
  }

  get ceiling(): number {
    return this.#ranks.top << this.#shift;
  }

  offerBest({ blocks, bits, blockCount }: NodeSample, bonus: number, winners: Winners): void {
    if (blockCount === 0) return;
    const ranks = this.#ranks;
    // A sample that runs over the last row goes on from the first.
    const wraps = blockCount > 1 && blocks[blockCount - 1] <= blocks[0];
    const first = wraps ? 0 : blocks[0];
    const last = wraps ? blockOf(ranks.steps.length - 1) : blocks[blockCount - 1];
    const floor = Math.max(0, (winners.score - bonus) >> this.#shift);
    for (let step = ranks.top + 1, isFound = false; !isFound; ) {
      step = ranks.highest(first, last, step - 1, floor);
      if (step <= floor) return;
      for (let part = 0; part < blockCount; part++)
        if (this.#offerStep(blocks[part], bits[part], step, bonus, winners)) isFound = true;
    }
  }

  /** The same for the rows from `first` to `last`, which are feasible. */
  offerRows(first: number, last: number, winners: Winners): void {
    const ranks = this.#ranks;
    const firstBlock = first >> BLOCK_SHIFT;
    const lastBlock = last >> BLOCK_SHIFT;
    for (let word = firstBlock >> BLOCK_SHIFT; word <= lastBlock >> BLOCK_SHIFT; word++) {
      const blocks = rangeIn(word, firstBlock, lastBlock);
      const floor = Math.max(0, winners.score >> this.#shift);
      for (let step = ranks.top + 1, isFound = false; !isFound; ) {
        step = ranks.highestIn(word, blocks, step - 1, floor);
        if (step <= floor) break;
        for (let rest = ranks.blocksOn(step, word) & blocks; rest !== 0; rest = withoutFirst(rest)) {
          const block = firstNodeOf(word, rest);
          if (this.#offerStep(block, rangeIn(block, first, last), step, 0, winners)) isFound = true;
        }
      }
    }
  }

  score(node: number): number {
    return this.#shift === 0 ? this.#ranks.steps[node] - 1 : this.demand.score(node);
  }

  #startOver(): void {
    const { capacity, rows } = this.#changes.nodes;
    const { fitWeight, balanceWeight } = this.demand.profile;
    if (this.#fresh.length !== capacity) {
      this.#fresh = new Int32Array(capacity);
      this.#ranks = new NodeRanks(capacity);
    } else this.#ranks.clear();
    this.#shift = 32 - Math.clz32((MAX_SCORE * (fitWeight + balanceWeight)) / (STEPS - 1));
    const nodes = new Int32Array(BLOCK_SIZE);
    for (let first = 0; first < rows; first += BLOCK_SIZE) {
      for (let index = 0; index < BLOCK_SIZE; index++) nodes[index] = first + index;
      this.#update(nodes, 0, Math.min(BLOCK_SIZE, rows - first));
    }
  }

  #update(nodes: Int32Array, from: number, to: number): void {
    const { demand } = this;
    const fresh = this.#fresh;
    demand.scoreEach(nodes, from, to, fresh);
    if (!this.#nominations.isEmpty)
      for (let index = from; index < to; index++)
        if (!this.#nominations.leavesRoom(nodes[index], demand)) fresh[index - from] = NO_ROOM;
    const { admitted } = demand.rules;
    const ranks = this.#ranks;
    const shift = this.#shift;
    for (let index = from; index < to; index++) {
      const node = nodes[index];
      const score = fresh[(index - from) | 0] | (((admitted[node >> BLOCK_SHIFT] >> node) & 1) - 1);
      ranks.move(node, ((score >> shift) + 1) | 0);
    }
  }

  /** Offers those of these nodes that are on the step, and returns whether there are any. */
  #offerStep(block: number, bits: number, step: number, bonus: number, winners: Winners): boolean {
    const leaders = this.#ranks.on(step, block) & bits;
    if (leaders === 0) return false;
    if (this.#shift === 0) winners.offer(block, leaders, step - 1 + bonus);
    else this.#offerEach(block, leaders, bonus, winners);
    return true;
  }

  #offerEach(block: number, bits: number, bonus: number, winners: Winners): void {
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      winners.offer(block, bitOf(node), this.score(node) + bonus);
    }
  }
}
