import { PodLists } from '../cluster/pod-lists.ts';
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
  readonly #lists = new PodLists();
  readonly #pods: PodTable;

  constructor(pods: PodTable) {
    this.#pods = pods;
  }

  has(pod: number, mark: number): boolean {
    return pod < this.marks.length && (this.marks[pod] & mark) !== 0;
  }

  /** The pod becomes the head of the list. */
  prepend(pod: number, head: number): void {
    if (pod >= this.marks.length) this.marks = grown(this.marks, this.#pods.capacity);
    this.marks[pod] = Mark.Listed;
    this.#lists.prepend(head, pod);
  }

  /** Returns the list's head. */
  remove(pod: number, head: number): number {
    this.marks[pod] = 0;
    return this.#lists.remove(head, pod);
  }

  /** See prefetch.ts. */
  prefetch(pod: number): number {
    return this.marks[pod] ^ this.#lists.next(pod);
  }

  /** Those with any of the marks, oldest first. */
  list(head: number, mark: number): number[] {
    const pods = [];
    for (let pod = head; pod !== NO_POD; pod = this.#lists.next(pod)) if (this.marks[pod] & mark) pods.push(pod);
    return pods.reverse();
  }
}
