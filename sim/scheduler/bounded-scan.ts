import { Load } from '../cluster/node-table.ts';
import { grown } from '../engine/columns.ts';
import { DOUBLE_ZERO } from '../engine/double-zero.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';
import { type Demand, NO_ROOM } from './demand.ts';
import { NO_CEILING, type ResourceScan } from './exact-scan.ts';
import { BLOCK_SIZE, bitOf, blockOf, countBits, firstNodeOf, setNode, withoutFirst } from './node-bits.ts';
import { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import { ScoreCeilings } from './score-ceilings.ts';
import type { Winners } from './winners.ts';

/** The requests that are provided for grow in steps, as each step looks at every node again. */
const HEADROOM = 1.125;

/**
 * For one profile's demands that are too rare to cache. Only the nodes that are short of the largest request are checked
 * for room, and a node is scored only if its ceiling could win.
 */
export class BoundedScan extends NodeFollower implements ResourceScan {
  readonly ceiling = NO_CEILING;
  #demand: Demand;
  readonly #nominations: Nominations;
  readonly #ceilings: ScoreCeilings;
  /** By resource: at least what any demand has requested. */
  #largest = new Float64Array(0);
  /** By block, the nodes that lack room for that. */
  #tight = new Int32Array(0);
  /** By block, then by resource: none of those nodes has more free. */
  #mostFree = new Float64Array(0);
  /** A running mean of the winning score, less the part that is due to the pod's own size. */
  #usualBest = DOUBLE_ZERO;
  /** The nodes that are being scored. */
  readonly #contenders = new NodeSample();

  constructor(changes: ChangeLog, nominations: Nominations, demand: Demand) {
    super(changes);
    this.#demand = demand;
    this.#nominations = nominations;
    this.#ceilings = new ScoreCeilings(changes.nodes, demand);
  }

  prepare(demand: Demand): this {
    const { requests } = demand;
    this.#demand = demand;
    if (this.#largest.length < requests.length) {
      this.#largest = grown(this.#largest, requests.length);
      this.seen = 0;
    }
    for (let resource = 0; resource < requests.length; resource++) {
      if (requests[resource] <= this.#largest[resource]) continue;
      this.#largest[resource] = Math.floor(requests[resource] * HEADROOM);
      this.seen = 0;
    }
    this.sync();
    this.#ceilings.prepare(demand);
    return this;
  }

  blocksIn(): number {
    return -1;
  }

  feasibleIn(block: number): number {
    const demand = this.#demand;
    const admitted = demand.rules.admitted[block];
    let feasible = (admitted & this.#tight[block]) === 0 ? admitted : admitted & ~this.#lacking(block);
    for (let bits = feasible & this.#nominations.inBlock(block); bits !== 0; bits = withoutFirst(bits)) {
      const node = firstNodeOf(block, bits);
      if (!this.#nominations.leavesRoom(node, demand)) feasible &= ~bitOf(node);
    }
    return feasible;
  }

  /** Aims at the usual winning score, and lower until a node reaches the aim, so that few are scored. */
  offerBest(sample: NodeSample, bonus: number, winners: Winners): void {
    if (sample.blockCount === 0) return;
    const own = Math.round(this.#ceilings.riseIn(sample.blocks[0])) | 0;
    const needed = Math.max(0, winners.score - bonus);
    let best = NO_ROOM;
    for (let aim = Math.max(needed, Math.round(this.#usualBest) + own) | 0, descent = 2; ; descent *= 2) {
      this.#ceilings.narrow(sample, aim, this.#contenders);
      this.#contenders.listAll();
      best = this.#scoreContenders();
      if (best >= aim) break;
      if (aim === needed) return;
      aim = Math.max(needed, best, aim - descent);
    }
    this.#offerScoring(best, bonus, winners);
    this.#usualBest += (best - own - this.#usualBest) / 4;
  }

  score(node: number, needed: number): number {
    if (!this.#ceilings.mayReach(node, needed)) return needed - 1;
    this.#contenders.nodes[0] = node;
    this.#contenders.size = 1;
    return this.#scoreContenders();
  }

  /** Returns the highest score. Here and below, arithmetic stands in for a branch that would be mispredicted. */
  #scoreContenders(): number {
    const { nodes, size, totals } = this.#contenders;
    this.#demand.scoreEach(nodes, 0, size, totals);
    let best = NO_ROOM;
    for (let index = 0; index < size; index++) {
      const gap = (best - totals[index]) | 0;
      best = (best - (gap & (gap >> 31))) | 0;
    }
    return best;
  }

  #offerScoring(score: number, bonus: number, winners: Winners): void {
    const { nodes, size, totals } = this.#contenders;
    let count = 0;
    for (let index = 0; index < size; index++) {
      nodes[count] = nodes[index];
      count = (count + Number(totals[index] === score)) | 0;
    }
    for (let index = 0; index < count; index++)
      winners.offer(blockOf(nodes[index]), bitOf(nodes[index]), score + bonus);
  }

  protected reset(): void {
    const blocks = blockOf(this.nodes.capacity);
    this.#tight = new Int32Array(blocks);
    this.#mostFree = new Float64Array(blocks * this.#largest.length);
    this.#contenders.clear(this.nodes.capacity);
    this.#ceilings.reset();
  }

  protected update(node: number): void {
    const { nodes } = this;
    const isTight = nodes.lacks(node, this.#largest) >= 0;
    setNode(this.#tight, node, isTight);
    if (isTight) this.#noteFree(node);
    this.#ceilings.update(node);
  }

  #noteFree(node: number): void {
    const { load, loadStride } = this.nodes;
    const mostFree = this.#mostFree;
    const { length } = this.#largest;
    for (let resource = 0, at = blockOf(node) * length; resource < length; resource++, at++)
      mostFree[at] = Math.max(mostFree[at], load[node * loadStride + Load.Free + resource]);
  }

  /** The block's nodes without room for the demand. */
  #lacking(block: number): number {
    const { requests } = this.#demand;
    const { load, loadStride } = this.nodes;
    const mostFree = this.#mostFree;
    const at = block * this.#largest.length;
    const tight = this.#tight[block];
    for (let resource = 0; resource < requests.length; resource++)
      if (requests[resource] > mostFree[at + resource]) return tight;
    let lacking = 0;
    for (let bits = tight; bits !== 0; bits = withoutFirst(bits)) {
      const node = firstNodeOf(block, bits);
      const free = node * loadStride + Load.Free;
      // Arithmetic in place of branches, which would be mispredicted.
      for (let resource = 0; resource < requests.length; resource++)
        lacking |= (Number(requests[resource] > load[free + resource]) & Number(requests[resource] > 0)) << node;
    }
    if (lacking === tight && countBits(tight) > BLOCK_SIZE / 2) this.#tighten(block);
    return lacking;
  }

  /** Makes a crowded block's bounds exact again, so that the next search may pass over it. */
  #tighten(block: number): void {
    const { length } = this.#largest;
    this.#mostFree.fill(0, block * length, (block + 1) * length);
    for (let bits = this.#tight[block]; bits !== 0; bits = withoutFirst(bits)) this.#noteFree(firstNodeOf(block, bits));
  }
}
