import { NodeFollower } from './change-log.ts';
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
  isKnown = new Uint8Array(0);
  isCandidate = new Uint8Array(0);
  #ranks = new Float64Array(0);

  /** In place of `sync`, for a user who relies on nothing from before. */
  fitCapacity(): void {
    if (this.isKnown.length !== this.nodes.capacity) this.reset();
  }

  set(node: number, candidate: Candidate | undefined): void {
    this.isKnown[node] = Number(!candidate?.isBudgeted);
    this.isCandidate[node] = Number(candidate !== undefined);
    if (!candidate) return;
    const { victims, violations } = candidate;
    const at = node * CRITERIA;
    this.#ranks[at + VIOLATIONS] = violations;
    this.#ranks[at + TOP_PRIORITY] = victims[0].priority;
    this.#ranks[at + PRIORITY_SUM] = victims.reduce((sum, { priority }) => sum + priority + PRIORITY_OFFSET, 0);
    this.#ranks[at + VICTIMS] = victims.length;
    this.#ranks[at + TOP_AGE] = -victims[0].start;
  }

  isBetter(node: number, other: number): boolean {
    const ranks = this.#ranks;
    for (let criterion = 0; criterion < CRITERIA; criterion++) {
      const difference = ranks[node * CRITERIA + criterion] - ranks[other * CRITERIA + criterion];
      if (difference !== 0) return difference < 0;
    }
    return false;
  }

  breaksBudget(node: number): boolean {
    return this.#ranks[node * CRITERIA + VIOLATIONS] > 0;
  }

  protected reset(): void {
    const { capacity } = this.nodes;
    this.isKnown = new Uint8Array(capacity);
    if (this.isCandidate.length === capacity) return;
    this.isCandidate = new Uint8Array(capacity);
    this.#ranks = new Float64Array(capacity * CRITERIA);
  }

  protected update(node: number): void {
    this.isKnown[node] = 0;
  }
}
