import { Load, type NodeTable } from '../../cluster/node-table.ts';
import { amountIn, CPU, MEMORY, PODS, type ResourceIndex, type ResourceVector } from '../../cluster/resources.ts';
import type { Shape } from '../../cluster/shape.ts';
import type { PluginArgs, ResourceWeight, ScoringStrategy } from '../../model/scheduler-configuration.ts';
import { MAX_SCORE } from '../plugin.ts';

const DEFAULT_RESOURCES: ResourceWeight[] = [{ name: 'cpu' }, { name: 'memory' }];
const MAX_SHAPE_SCORE = 10;

export interface ScoredResource {
  readonly id: number;
  readonly weight: number;
  /** Extended resources and huge pages count only for a pod that requests them. */
  readonly isOptional: boolean;
}

/** The pod count is never scored. */
export function scoredResources(index: ResourceIndex, listed: readonly ResourceWeight[] | undefined): ScoredResource[] {
  return (listed?.length ? listed : DEFAULT_RESOURCES)
    .map(({ name, weight }) => {
      const id = index.idOf(name);
      return { id, weight: weight || 1, isOptional: id > MEMORY && name !== 'ephemeral-storage' };
    })
    .filter(({ id }) => id !== PODS);
}

export function isEvenCpuAndMemory(resources: readonly ScoredResource[]): boolean {
  const [first, second] = resources;
  return resources.length === 2 && first.id + second.id === CPU + MEMORY && first.weight === second.weight;
}

/** The share that is free, or else the share that is used, in whole percent. */
export function percentOf(requested: number, capacity: number, isFree: boolean): number {
  if (requested > capacity) return isFree ? 0 : MAX_SCORE;
  return (((isFree ? capacity - requested : requested) * MAX_SCORE) / capacity) | 0;
}

export class NodeResourcesFit {
  readonly type: NonNullable<ScoringStrategy['type']>;
  readonly resources: readonly ScoredResource[];
  readonly #nodes: NodeTable;
  readonly #index: ResourceIndex;
  readonly #args: PluginArgs;
  /** RequestedToCapacityRatio's score for each whole percentage of use. */
  readonly #curve: number[];

  constructor(nodes: NodeTable, index: ResourceIndex, args: PluginArgs) {
    this.type = args.scoringStrategy?.type ?? 'LeastAllocated';
    this.resources = scoredResources(index, args.scoringStrategy?.resources);
    this.#nodes = nodes;
    this.#index = index;
    this.#args = args;
    this.#curve = curveOf(args.scoringStrategy?.requestedToCapacityRatio?.shape ?? []);
  }

  /** Whether it comes to the plain mean of `percentOf` for CPU and memory. */
  get isLinear(): boolean {
    return this.type !== 'RequestedToCapacityRatio' && isEvenCpuAndMemory(this.resources);
  }

  /** The requests that must fit. Only extended resources can be ignored. */
  enforced(requests: ResourceVector): ResourceVector {
    const { ignoredResources, ignoredResourceGroups } = this.#args;
    if (!ignoredResources && !ignoredResourceGroups) return requests;
    return requests.map((amount, id) => {
      const name = this.#index.names[id];
      const isExtended = name.includes('/') && !name.includes('kubernetes.io/');
      const isListed = ignoredResources?.includes(name) || ignoredResourceGroups?.includes(name.split('/')[0]);
      return isExtended && isListed ? 0 : amount;
    });
  }

  /** Every resource that is short is named. */
  refusals(requests: ResourceVector, node: number): string[] {
    const reasons = [];
    for (let id = 0; id < requests.length; id++)
      if (requests[id] > 0 && requests[id] > this.#nodes.free(id, node))
        reasons.push(id === PODS ? 'Too many pods' : `Insufficient ${this.#index.names[id]}`);
    return reasons;
  }

  /** The weighted mean of the resources' scores with the pod on the node. */
  score(shape: Shape, node: number): number {
    const isRatio = this.type === 'RequestedToCapacityRatio';
    let sum = 0;
    let weights = 0;
    for (const { id, weight, isOptional } of this.resources) {
      const capacity = this.#nodes.allocatable[id][node];
      if (capacity === 0 || (isOptional && amountIn(shape.requests, id) === 0)) continue;
      const percent = percentOf(this.#usedWith(shape, node, id), capacity, this.type === 'LeastAllocated');
      const score = isRatio ? this.#curve[percent] : percent;
      if (isRatio && score === 0) continue;
      sum += score * weight;
      weights += weight;
    }
    if (weights === 0) return 0;
    return isRatio ? Math.round(sum / weights) : (sum / weights) | 0;
  }

  #usedWith(shape: Shape, node: number, id: number): number {
    const nodes = this.#nodes;
    if (id === CPU) return nodes.load[node * nodes.loadStride + Load.ScoringCpu] + shape.scoringCpu;
    if (id === MEMORY) return nodes.load[node * nodes.loadStride + Load.ScoringMemory] + shape.scoringMemory;
    return nodes.requested(id, node) + amountIn(shape.requests, id);
  }
}

/** Straight lines between the points, and level beyond them. */
function curveOf(shape: readonly { utilization: number; score: number }[]): number[] {
  if (shape.length === 0) return [];
  const points = shape.map(({ utilization, score }) => ({ x: utilization, y: score * (MAX_SCORE / MAX_SHAPE_SCORE) }));
  return Array.from({ length: 101 }, (_, percent) => {
    const next = points.findIndex(({ x }) => percent <= x);
    if (next <= 0) return points[next === 0 ? 0 : points.length - 1].y;
    const [from, to] = [points[next - 1], points[next]];
    return from.y + Math.trunc(((to.y - from.y) * (percent - from.x)) / (to.x - from.x));
  });
}
