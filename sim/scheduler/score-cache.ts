import { type ChangeLog, NodeFollower } from './change-log.ts';
import type { Demand } from './demand.ts';
import type { ResourceScan } from './exact-scan.ts';
import { BLOCK_SHIFT, BLOCK_SIZE, bitOf, blockOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import type { Nominations } from './nominations.ts';
import type { Winners } from './winners.ts';

const INFEASIBLE = -1;

/** One demand's score on every node, and each block's best. A changed node is scored again when a search reaches it. */
export class ScoreCache extends NodeFollower implements ResourceScan {
  demand: Demand;
  readonly #nominations: Nominations;
  #scores = new Int32Array(0);
  /** By block: three sets of nodes, and the score of the last. */
  #stale = new Int32Array(0);
  #feasible = new Int32Array(0);
  #leaders = new Int32Array(0);
  #best = new Int32Array(0);

  constructor(changes: ChangeLog, nominations: Nominations, demand: Demand) {
    super(changes);
    this.#nominations = nominations;
    this.demand = demand;
  }

  reuseFor(demand: Demand): void {
    this.demand = demand;
    this.seen = 0;
  }

  override sync(): void {
    const { position, ring } = this.log;
    const stale = this.#stale;
    if (position - this.seen > ring.length) this.reset();
    else
      for (let next = this.seen; next < position; next++) {
        const node = ring[next & (ring.length - 1)];
        stale[blockOf(node)] |= bitOf(node);
      }
    this.seen = position;
  }

  feasibleIn(block: number): number {
    if (this.#stale[block] !== 0) this.#refresh(block);
    return this.#feasible[block];
  }

  offer(block: number, bits: number, winners: Winners): void {
    if (this.#best[block] < winners.score) return;
    const leaders = this.#leaders[block] & bits;
    if (leaders !== 0) winners.offer(block, leaders, this.#best[block]);
    else if (this.#best[block] > winners.score) this.#offerEach(block, bits, winners);
  }

  score(node: number): number {
    return this.#scores[node];
  }

  protected reset(): void {
    const { capacity } = this.nodes;
    if (this.#scores.length !== capacity) {
      this.#scores = new Int32Array(capacity);
      this.#stale = new Int32Array(capacity >> BLOCK_SHIFT);
      this.#feasible = new Int32Array(capacity >> BLOCK_SHIFT);
      this.#leaders = new Int32Array(capacity >> BLOCK_SHIFT);
      this.#best = new Int32Array(capacity >> BLOCK_SHIFT).fill(INFEASIBLE);
    }
    this.#stale.fill(-1);
  }

  protected update(node: number): void {
    const { demand } = this;
    const block = blockOf(node);
    const bit = bitOf(node);
    const isFeasible = (demand.rules.admitted[block] & bit) !== 0 && this.#nominations.hasRoom(node, demand);
    const score = isFeasible ? demand.score(node) : INFEASIBLE;
    const best = this.#best[block];
    this.#scores[node] = score;
    this.#feasible[block] = isFeasible ? this.#feasible[block] | bit : this.#feasible[block] & ~bit;
    if (score < best) this.#leaders[block] &= ~bit;
    else if (score === best) this.#leaders[block] |= bit;
    else {
      this.#best[block] = score;
      this.#leaders[block] = bit;
    }
  }

  #refresh(block: number): void {
    for (let bits = this.#stale[block]; bits !== 0; bits = withoutFirst(bits)) this.update(firstNodeOf(block, bits));
    this.#stale[block] = 0;
    if (this.#leaders[block] !== 0) return;
    const scores = this.#scores;
    const first = block << BLOCK_SHIFT;
    let best = INFEASIBLE;
    let leaders = 0;
    for (let node = first; node < first + BLOCK_SIZE; node++) {
      // Arithmetic in place of branches, which would be mispredicted.
      const gap = best - scores[node];
      best -= gap & (gap >> 31);
      leaders = (leaders & ~(gap >> 31)) | (((gap - 1) >>> 31) << node);
    }
    this.#best[block] = best;
    this.#leaders[block] = leaders;
  }

  #offerEach(block: number, bits: number, winners: Winners): void {
    const scores = this.#scores;
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      if (scores[node] >= winners.score) winners.offer(block, bitOf(node), scores[node]);
    }
  }
}
