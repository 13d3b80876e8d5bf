import { NO_POD } from '../cluster/node-table.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import type { ResourceVector } from '../cluster/resources.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';

/** Later than any time, and yet finite, so that two such starts tie. */
const NOT_STARTED = 2 ** 53;

export interface Resident {
  readonly pod: number;
  readonly priority: number;
  readonly start: number;
  readonly sequence: number;
  readonly requests: ResourceVector;
}

/** Higher priority first, then the earlier start. */
export function byImportance(a: Resident, b: Resident): number {
  return b.priority - a.priority || a.start - b.start || a.sequence - b.sequence;
}

/** Each node's pods by importance, sorted when they are asked for and kept until the node changes. */
export class Residents extends NodeFollower {
  readonly #pods: PodTable;
  #lists: (Resident[] | undefined)[] = [];

  constructor(changes: ChangeLog, pods: PodTable) {
    super(changes);
    this.#pods = pods;
  }

  on(node: number): readonly Resident[] {
    this.#lists[node] ??= this.#list(node);
    return this.#lists[node];
  }

  protected reset(): void {
    this.#lists = new Array(this.nodes.capacity).fill(undefined);
  }

  protected update(node: number): void {
    this.#lists[node] = undefined;
  }

  #list(node: number): Resident[] {
    const pods = this.#pods;
    const list: Resident[] = [];
    for (let pod = this.nodes.firstPod[node]; pod !== NO_POD; pod = pods.nextOnNode[pod]) {
      const { admitted, requests } = pods.shape[pod];
      const start = Number.isNaN(pods.startedAt(pod)) ? NOT_STARTED : pods.startedAt(pod);
      const resident = { pod, priority: admitted.priority, start, sequence: pods.sequence(pod), requests };
      // A node lists its newest pod first, which is nearly the reverse of the order wanted, so inserting beats sorting.
      let at = list.push(resident) - 1;
      for (; at > 0 && byImportance(resident, list[at - 1]) > 0; at--) list[at] = list[at - 1];
      list[at] = resident;
    }
    return list.reverse();
  }
}
