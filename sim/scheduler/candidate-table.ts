import { NO_NODE } from '../cluster/node-table.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';
import { bitOf, blockOf, firstNodeOf, setNode, withoutFirst } from './node-bits.ts';
import type { Candidate } from './victim-selection.ts';

/** Raises each priority above 0, so that more victims always make a larger sum. */
const PRIORITY_OFFSET = 2 ** 31;
/** What candidates are compared by, in this order. The lower one wins. */
const VIOLATIONS = 0;
const TOP_PRIORITY = 1;
const PRIORITY_SUM = 2;
const VICTIMS = 3;
const TOP_AGE = 4;
const CRITERIA = 5;

/** How good a place to preempt each node is for one demand. What it knows of a node lasts until the node changes. */
export class CandidateTable extends NodeFollower {
  /** Sets of nodes. */
  known = new Int32Array(0);
  candidates = new Int32Array(0);
  readonly #pods: PodTable;
  #ranks = new Float64Array(0);
  /** By block: the first of its best candidates, or `NO_NODE` until that is worked out again. */
  #leaders = new Int32Array(0);

  constructor(changes: ChangeLog, pods: PodTable) {
    super(changes);
    this.#pods = pods;
  }

  /** In place of `sync`, for a user who relies on nothing from before. */
  fitCapacity(): void {
    if (this.known.length !== blockOf(this.nodes.capacity)) this.reset();
  }

  set(node: number, candidate: Candidate | undefined): void {
    const block = blockOf(node);
    const leader = this.#leaders[block];
    setNode(this.known, node, !candidate?.isBudgeted);
    setNode(this.candidates, node, candidate !== undefined);
    if (candidate) this.#rank(candidate);
    if (leader === node) this.#leaders[block] = NO_NODE;
    else if (
      leader !== NO_NODE &&
      candidate &&
      (node < leader ? !this.isBetter(leader, node) : this.isBetter(node, leader))
    )
      this.#leaders[block] = node;
  }

  forget(node: number): void {
    if (blockOf(node) < this.known.length) setNode(this.known, node, false);
  }

  /** The first of the best among some of a block's candidates. */
  bestOf(block: number, bits: number): number {
    const leader = this.#leaders[block];
    if (leader !== NO_NODE && (bits & bitOf(leader)) !== 0) return leader;
    let best = firstNodeOf(block, bits);
    for (let rest = withoutFirst(bits); rest !== 0; rest = withoutFirst(rest))
      if (this.isBetter(firstNodeOf(block, rest), best)) best = firstNodeOf(block, rest);
    if (bits === this.candidates[block]) this.#leaders[block] = best;
    return best;
  }

  isBetter(node: number, other: number): boolean {
    const ranks = this.#ranks;
    const one = node * CRITERIA;
    const two = other * CRITERIA;
    const lead =
      ranks[one + VIOLATIONS] - ranks[two + VIOLATIONS] ||
      ranks[one + TOP_PRIORITY] - ranks[two + TOP_PRIORITY] ||
      ranks[one + PRIORITY_SUM] - ranks[two + PRIORITY_SUM] ||
      ranks[one + VICTIMS] - ranks[two + VICTIMS] ||
      ranks[one + TOP_AGE] - ranks[two + TOP_AGE];
    return lead < 0;
  }

  breaksBudget(node: number): boolean {
    return this.#ranks[node * CRITERIA + VIOLATIONS] > 0;
  }

  protected reset(): void {
    const { capacity } = this.nodes;
    this.known = new Int32Array(blockOf(capacity));
    this.candidates = new Int32Array(blockOf(capacity));
    this.#leaders = new Int32Array(blockOf(capacity)).fill(NO_NODE);
    if (this.#ranks.length !== capacity * CRITERIA) this.#ranks = new Float64Array(capacity * CRITERIA);
  }

  protected update(node: number): void {
    this.forget(node);
  }

  #rank({ node, pods: victims, count, violations, topStart }: Candidate): void {
    const pods = this.#pods;
    const at = node * CRITERIA;
    let sum = 0;
    for (let next = 0; next < count; next++) sum += pods.priority(victims[next]) + PRIORITY_OFFSET;
    this.#ranks[at + VIOLATIONS] = violations;
    this.#ranks[at + TOP_PRIORITY] = pods.priority(victims[0]);
    this.#ranks[at + PRIORITY_SUM] = sum;
    this.#ranks[at + VICTIMS] = count;
    this.#ranks[at + TOP_AGE] = -topStart;
  }
}
