import { NO_POD, type PodTable } from '../cluster/pod-table.ts';
import { grown } from '../engine/columns.ts';

/** What a pod's controller has noted of it. */
export enum Mark {
  Listed = 1,
  /** Neither stopped nor terminating. */
  Active = 2,
  Ready = 4,
  Terminating = 8,
  /** Ready for `minReadySeconds`. */
  Available = 16,
  /** Its own controller deleted it, so it is no failure. */
  Dismissed = 32,
  /** Its end has been counted. */
  Settled = 64,
  /** It was bound to a node that already had a NoExecute taint. */
  Doomed = 128,
}

/** Each controlled object's pods as a list through shared columns, so that a Job needs no collection of its own. */
export class PodLinks {
  marks = new Uint8Array(0);
  #next = new Int32Array(0);
  #previous = new Int32Array(0);
  readonly #pods: PodTable;

  constructor(pods: PodTable) {
    this.#pods = pods;
  }

  has(pod: number, mark: number): boolean {
    return pod < this.marks.length && (this.marks[pod] & mark) !== 0;
  }

  /** The pod becomes the head of the list. */
  prepend(pod: number, head: number): void {
    if (pod >= this.marks.length) {
      const { capacity } = this.#pods;
      this.marks = grown(this.marks, capacity);
      this.#next = grown(this.#next, capacity);
      this.#previous = grown(this.#previous, capacity);
    }
    this.marks[pod] = Mark.Listed;
    this.#next[pod] = head;
    this.#previous[pod] = NO_POD;
    if (head !== NO_POD) this.#previous[head] = pod;
  }

  /** Returns the list's head. */
  remove(pod: number, head: number): number {
    const next = this.#next[pod];
    const previous = this.#previous[pod];
    this.marks[pod] = 0;
    if (next !== NO_POD) this.#previous[next] = previous;
    if (previous === NO_POD) return next;
    this.#next[previous] = next;
    return head;
  }

  /** See prefetch.ts. */
  prefetch(pod: number): number {
    return this.marks[pod] ^ this.#next[pod] ^ this.#previous[pod];
  }

  /** Those with any of the marks, oldest first. */
  list(head: number, mark: number): number[] {
    const pods = [];
    for (let pod = head; pod !== NO_POD; pod = this.#next[pod]) if (this.marks[pod] & mark) pods.push(pod);
    return pods.reverse();
  }
}
