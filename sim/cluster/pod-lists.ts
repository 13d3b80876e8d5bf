import { grown } from '../engine/columns.ts';
import { touchIntegers } from '../engine/touch.ts';
import { NO_POD } from './node-table.ts';

/** Doubly linked lists of pods' rows, of which a pod is in one at most. Whoever has a list keeps its first pod. */
export class PodLists {
  /** By pod, the next and then the previous. */
  #links = new Int32Array(32);

  next(pod: number): number {
    return this.#links[2 * pod];
  }

  previous(pod: number): number {
    return this.#links[2 * pod + 1];
  }

  /** Returns the list's first pod, which is this one. */
  prepend(first: number, pod: number): number {
    if (2 * pod >= this.#links.length) this.#links = grown(this.#links, 4 * pod);
    const links = this.#links;
    links[2 * pod] = first;
    links[2 * pod + 1] = NO_POD;
    if (first !== NO_POD) links[2 * first + 1] = pod;
    return pod;
  }

  /** Returns the list's first pod. */
  remove(first: number, pod: number): number {
    const links = this.#links;
    const next = links[2 * pod];
    const previous = links[2 * pod + 1];
    if (next !== NO_POD) links[2 * next + 1] = previous;
    if (previous === NO_POD) return next;
    links[2 * previous] = next;
    return first;
  }

  /** See prefetch.ts. */
  prefetch(pods: Int32Array, count: number): number {
    return touchIntegers(this.#links, pods, count, 2);
  }
}
