import type { Cluster } from '../cluster/cluster.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import { grown } from '../engine/columns.ts';

/** Later than any time, and yet finite, so that two such starts tie. */
const NOT_STARTED = 2 ** 53;

/** When each placed pod started. A search for victims reads so many that their rows would not stay in the cache. */
export class StartTimes {
  readonly #pods: PodTable;
  #times = new Float64Array(0);

  constructor(cluster: Cluster) {
    const copy = (pod: number) => this.#copy(pod);
    this.#pods = cluster.pods;
    for (let pod = 0; pod < cluster.pods.rows; pod++) copy(pod);
    cluster.watch({ podPlaced: copy, podStarted: copy });
  }

  of(pod: number): number {
    return this.#times[pod];
  }

  #copy(pod: number): void {
    const start = this.#pods.startedAt(pod);
    if (pod >= this.#times.length) this.#times = grown(this.#times, this.#pods.capacity);
    this.#times[pod] = Number.isNaN(start) ? NOT_STARTED : start;
  }
}
