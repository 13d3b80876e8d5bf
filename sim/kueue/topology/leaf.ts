import { NO_NODE } from '../../cluster/node-table.ts';
import { amountIn, PODS, type ResourceVector } from '../../cluster/resources.ts';
import { RELEASE } from '../release.ts';
import { NO_DOMAIN } from './domain-tree.ts';
import type { Seating } from './seating.ts';

/** Adds `times` the amounts to `sum`. */
export function accumulate(sum: number[], amounts: ArrayLike<number>, times: number): void {
  while (sum.length < amounts.length) sum.push(0);
  for (let resource = 0; resource < amounts.length; resource++) sum[resource] += times * amounts[resource];
}

/** What Kueue charges for a pod, with its place among the node's pods. */
export function podRequests(requests: ResourceVector): number[] {
  const amounts = new Array<number>(Math.max(requests.length, PODS + 1));
  for (let resource = 0; resource < amounts.length; resource++)
    amounts[resource] = resource === PODS ? 1 : amountIn(requests, resource);
  return amounts;
}

/** A domain of a topology's lowest level: one node, or all the nodes of a rack, say, as one pool. */
export class Leaf {
  /** Its label values, from the top level down. */
  values: readonly string[];
  /** Its number in the tree; `NO_DOMAIN` if it is not in it. */
  domain = NO_DOMAIN;
  /** Where the lowest level is the hostname, its node. */
  node = NO_NODE;
  nodeCount = 0;
  /** Nodes that are Ready and not cordoned. */
  usableCount = 0;
  /** What its usable nodes have left after the pods that Kueue did not place. */
  readonly capacity: number[] = [];
  /** What Kueue has assigned here, whether or not those pods exist. */
  readonly assigned: number[] = [];
  /** On a node, the admitted workloads that have pods assigned to it, once for each pod set. */
  readonly guests: Seating[] = [];

  constructor(values: readonly string[]) {
    this.values = values;
  }

  free(resource: number, assumeEmpty: boolean): number {
    const { capacity, assigned } = this;
    if (resource >= capacity.length || this.usableCount === 0) return 0;
    const free =
      assumeEmpty || resource >= assigned.length ? capacity[resource] : capacity[resource] - assigned[resource];
    return RELEASE.countsOverdrawnRoom ? free : Math.max(0, free);
  }

  /** How many such pods fit, beside one pod that takes `taken`. Negative if it is overdrawn by whole pods. */
  roomFor(requests: readonly number[], assumeEmpty: boolean, taken?: readonly number[]): number {
    let pods = 2 ** 31 - 1;
    for (let resource = 0; resource < requests.length; resource++) {
      if (requests[resource] === 0) continue;
      const free = this.free(resource, assumeEmpty) - (taken?.[resource] ?? 0);
      if (free < requests[resource] * pods) pods = (free / requests[resource]) | 0;
    }
    return pods;
  }
}
