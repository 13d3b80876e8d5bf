import type { NodeTable } from '../../cluster/node-table.ts';
import { amountIn, CPU, MEMORY, type ResourceIndex, type ResourceVector } from '../../cluster/resources.ts';
import type { PluginArgs } from '../../model/scheduler-configuration.ts';
import { MAX_SCORE } from '../plugin.ts';
import { isEvenCpuAndMemory, type ScoredResource, scoredResources } from './node-resources-fit.ts';

export class NodeResourcesBalancedAllocation {
  readonly resources: readonly ScoredResource[];
  readonly #nodes: NodeTable;
  readonly #shares: Float64Array;
  readonly #isCpuAndMemory: boolean;

  constructor(nodes: NodeTable, index: ResourceIndex, args: PluginArgs) {
    this.resources = scoredResources(index, args.resources);
    this.#nodes = nodes;
    this.#isCpuAndMemory = isEvenCpuAndMemory(this.resources);
    this.#shares = new Float64Array(this.resources.length);
  }

  /** A pod that requests none of the resources gets no score. */
  appliesTo(requests: ResourceVector): boolean {
    return this.resources.some(({ id }) => amountIn(requests, id) > 0);
  }

  /** 100 times (1 - the standard deviation of the shares in use with the pod on the node). */
  score(requests: ResourceVector, node: number): number {
    const { allocatable } = this.#nodes;
    const isUsual = this.#isCpuAndMemory && allocatable[CPU][node] > 0 && allocatable[MEMORY][node] > 0;
    const spread = isUsual
      ? deviationOfTwo(this.#share(CPU, requests[CPU], node), this.#share(MEMORY, requests[MEMORY], node))
      : this.#spread(requests, node);
    return ((1 - spread) * MAX_SCORE) | 0;
  }

  #share(id: number, amount: number, node: number): number {
    return Math.min(1, (this.#nodes.requested[id][node] + amount) / this.#nodes.allocatable[id][node]);
  }

  #spread(requests: ResourceVector, node: number): number {
    const shares = this.#shares;
    let count = 0;
    for (const { id, isOptional } of this.resources) {
      const amount = amountIn(requests, id);
      if (this.#nodes.allocatable[id][node] > 0 && !(isOptional && amount === 0))
        shares[count++] = this.#share(id, amount, node);
    }
    return count === 2 ? deviationOfTwo(shares[0], shares[1]) : deviation(shares, count);
  }
}

function deviationOfTwo(a: number, b: number): number {
  return Math.abs(a - b) * 0.5;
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
