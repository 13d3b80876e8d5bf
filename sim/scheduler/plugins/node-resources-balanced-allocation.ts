import type { NodeTable } from '../../cluster/node-table.ts';
import { amountIn, type ResourceIndex, type ResourceVector } from '../../cluster/resources.ts';
import type { PluginArgs } from '../../model/scheduler-configuration.ts';
import { MAX_SCORE } from '../plugin.ts';
import { type ScoredResource, scoredResources } from './node-resources-fit.ts';

export class NodeResourcesBalancedAllocation {
  readonly resources: readonly ScoredResource[];
  readonly #nodes: NodeTable;
  readonly #shares: Float64Array;

  constructor(nodes: NodeTable, index: ResourceIndex, args: PluginArgs) {
    this.resources = scoredResources(index, args.resources);
    this.#nodes = nodes;
    this.#shares = new Float64Array(this.resources.length);
  }

  /** A pod that requests none of the resources gets no score. */
  appliesTo(requests: ResourceVector): boolean {
    for (const { id } of this.resources) if (amountIn(requests, id) > 0) return true;
    return false;
  }

  /** 100 times (1 - the standard deviation of the shares in use with the pod on the node). */
  score(requests: ResourceVector, node: number): number {
    const { allocatable } = this.#nodes;
    const shares = this.#shares;
    let count = 0;
    for (const { id, isOptional } of this.resources) {
      const amount = amountIn(requests, id);
      if (allocatable[id][node] > 0 && !(isOptional && amount === 0))
        shares[count++] = Math.min(1, (this.#nodes.requested(id, node) + amount) / allocatable[id][node]);
    }
    return count === 2 ? balanceOf(shares[0], shares[1]) : ((1 - deviation(shares, count)) * MAX_SCORE) | 0;
  }
}

/** The score for two shares, neither above 1. */
export function balanceOf(a: number, b: number): number {
  return ((1 - Math.abs(a - b) * 0.5) * MAX_SCORE) | 0;
}

function deviation(shares: Float64Array, count: number): number {
  if (count < 2) return 0;
  let total = 0;
  for (let index = 0; index < count; index++) total += shares[index];
  const mean = total / count;
  let squares = 0;
  for (let index = 0; index < count; index++) squares += (shares[index] - mean) * (shares[index] - mean);
  return Math.sqrt(squares / count);
}
