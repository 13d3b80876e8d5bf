import { grown } from '../engine/columns.ts';
import { NO_POD } from './node-table.ts';
import { PodLists } from './pod-lists.ts';
import type { PodTable } from './pod-table.ts';

/** The pods that hold room on each node, newest first. They are linked only once somebody asks, which many runs never do. */
export class Residents {
  readonly #pods: PodTable;
  readonly #lists = new PodLists();
  /** By node. */
  #first = new Int32Array(0);
  #isLinked = false;
  #placements = 0;

  constructor(pods: PodTable) {
    this.#pods = pods;
  }

  first(node: number): number {
    if (this.#isLinked === false) this.#linkAll();
    return node < this.#first.length ? this.#first[node] : NO_POD;
  }

  next(pod: number): number {
    return this.#lists.next(pod);
  }

  add(pod: number, node: number): void {
    this.#pods.setNode(pod, node);
    if (this.#isLinked === true) this.#link(pod, node);
    else this.#pods.setPlacement(pod, ++this.#placements);
  }

  remove(pod: number, node: number): void {
    if (this.#isLinked === true) this.#first[node] = this.#lists.remove(this.#first[node], pod);
    else this.#pods.setPlacement(pod, 0);
  }

  /** See prefetch.ts. */
  prefetch(pods: Int32Array, count: number): number {
    return this.#isLinked === true ? this.#lists.prefetch(pods, count) : 0;
  }

  #link(pod: number, node: number): void {
    if (node >= this.#first.length) this.#first = grown(this.#first, 2 * node + 1, NO_POD);
    this.#first[node] = this.#lists.prepend(this.#first[node], pod);
  }

  #linkAll(): void {
    const pods = this.#pods;
    const placed = [];
    for (let pod = 0; pod < pods.rows; pod++) if (pods.placement(pod) > 0) placed.push(pod);
    for (const pod of placed.sort((a, b) => pods.placement(a) - pods.placement(b))) this.#link(pod, pods.node(pod));
    this.#isLinked = true;
  }
}
