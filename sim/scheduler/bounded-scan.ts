import { CPU, MEMORY } from '../cluster/resources.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';
import type { Demand } from './demand.ts';
import type { ResourceScan } from './exact-scan.ts';
import { BLOCK_SHIFT, BLOCK_SIZE, bitOf, blockOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import type { Nominations } from './nominations.ts';
import { MAX_SCORE } from './plugin.ts';
import { isEvenCpuAndMemory } from './plugins/node-resources-fit.ts';
import type { Winners } from './winners.ts';

/** Covers the rounding errors of a ceiling. */
const SLACK = 1e-6;
/** The fields of a node in `#loads`. */
const SUM = 0;
const GAP = 1;
const PER_CPU = 2;
const PER_MEMORY = 3;
const FIELDS = 4;

/**
 * For demands that are too rare to cache, within one profile. Bounds on each block's free room settle most blocks at
 * once, and a node is scored only if its score without the truncations, which needs no division, could win.
 */
export class BoundedScan extends NodeFollower implements ResourceScan {
  #demand: Demand;
  readonly #nominations: Nominations;
  /** By resource, then by block: no node there has less free, or more. */
  #leastFree: Float64Array[] = [];
  #mostFree: Float64Array[] = [];
  /** The sum and difference of each node's shares in use, and the share of one unit of each; NaN if it has none. */
  #loads = new Float64Array(0);
  readonly #packs: boolean;
  /** The ceiling is `base + slope * (cpu share + memory share) - penalty * |cpu share - memory share|`. */
  readonly #slope: number;
  readonly #base: number;
  readonly #penalty: number;

  constructor(changes: ChangeLog, nominations: Nominations, demand: Demand) {
    super(changes);
    const { fit, fitWeight, balance, balanceWeight } = demand.profile;
    const isLinear = fit.type !== 'RequestedToCapacityRatio' && isEvenCpuAndMemory(fit.resources);
    this.#demand = demand;
    this.#nominations = nominations;
    this.#packs = isLinear && fit.type === 'MostAllocated';
    this.#slope = isLinear ? ((this.#packs ? 1 : -1) * fitWeight * MAX_SCORE) / 2 : 0;
    this.#base = MAX_SCORE * (balanceWeight + (this.#packs ? 0 : fitWeight)) + SLACK;
    this.#penalty = isEvenCpuAndMemory(balance.resources) ? (balanceWeight * MAX_SCORE) / 2 : 0;
  }

  prepare(demand: Demand): this {
    this.#demand = demand;
    if (this.#leastFree.length < demand.requests.length) this.seen = 0;
    this.sync();
    return this;
  }

  feasibleIn(block: number): number {
    const demand = this.#demand;
    const { requests } = demand;
    let feasible = demand.rules.admitted[block];
    for (let resource = 0; resource < requests.length && feasible !== 0; resource++) {
      const amount = requests[resource];
      if (amount === 0 || amount <= this.#leastFree[resource][block]) continue;
      feasible &= amount > this.#mostFree[resource][block] ? 0 : this.#holding(block, resource, amount);
    }
    for (let bits = feasible & this.#nominations.inBlock(block); bits !== 0; bits = withoutFirst(bits)) {
      const node = firstNodeOf(block, bits);
      if (!this.#nominations.hasRoom(node, demand)) feasible &= ~bitOf(node);
    }
    return feasible;
  }

  offer(block: number, bits: number, winners: Winners): void {
    const { shape } = this.#demand;
    const cpu = shape.requests[CPU];
    const memory = shape.requests[MEMORY];
    const scoredCpu = this.#packs ? shape.scoringCpu : cpu;
    const scoredMemory = this.#packs ? shape.scoringMemory : memory;
    const loads = this.#loads;
    const slope = this.#slope;
    const penalty = this.#penalty;
    let needed = winners.score - this.#base;
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      if (ceiling(loads, node, slope, penalty, cpu, memory, scoredCpu, scoredMemory) < needed) continue;
      winners.offer(block, bitOf(node), this.#demand.score(node));
      needed = winners.score - this.#base;
    }
  }

  score(node: number, needed: number): number {
    const { requests, scoringCpu, scoringMemory } = this.#demand.shape;
    const cpu = requests[CPU];
    const memory = requests[MEMORY];
    const packs = this.#packs;
    const most = ceiling(
      this.#loads,
      node,
      this.#slope,
      this.#penalty,
      cpu,
      memory,
      packs ? scoringCpu : cpu,
      packs ? scoringMemory : memory,
    );
    return most + this.#base < needed ? needed - 1 : this.#demand.score(node);
  }

  protected reset(): void {
    const { capacity, allocatable } = this.nodes;
    this.#leastFree = allocatable.map(() => new Float64Array(capacity >> BLOCK_SHIFT).fill(Infinity));
    this.#mostFree = allocatable.map(() => new Float64Array(capacity >> BLOCK_SHIFT).fill(-Infinity));
    this.#loads = new Float64Array(capacity * FIELDS);
  }

  protected update(node: number): void {
    const { allocatable, requested, scoringCpu, scoringMemory } = this.nodes;
    const block = blockOf(node);
    for (let resource = 0; resource < this.#leastFree.length; resource++) {
      const free = allocatable[resource][node] - requested[resource][node];
      if (free < this.#leastFree[resource][block]) this.#leastFree[resource][block] = free;
      if (free > this.#mostFree[resource][block]) this.#mostFree[resource][block] = free;
    }
    const perCpu = 1 / allocatable[CPU][node];
    const perMemory = 1 / allocatable[MEMORY][node];
    const cpu = requested[CPU][node] * perCpu;
    const memory = requested[MEMORY][node] * perMemory;
    // The scores clamp shares above 1, which the ceiling does not.
    const isBounded = cpu <= 1 && memory <= 1 && this.#demand.requests.length > 0;
    const sum = this.#packs ? scoringCpu[node] * perCpu + scoringMemory[node] * perMemory : cpu + memory;
    const at = node * FIELDS;
    this.#loads[at + SUM] = isBounded ? sum : Number.NaN;
    this.#loads[at + GAP] = cpu - memory;
    this.#loads[at + PER_CPU] = perCpu;
    this.#loads[at + PER_MEMORY] = perMemory;
  }

  /** The nodes with this much free. Having seen them all, it makes the block's bounds exact again. */
  #holding(block: number, resource: number, amount: number): number {
    const allocatable = this.nodes.allocatable[resource];
    const requested = this.nodes.requested[resource];
    const first = block << BLOCK_SHIFT;
    const end = Math.min(first + BLOCK_SIZE, this.nodes.rows);
    let least = Infinity;
    let most = -Infinity;
    let bits = 0;
    for (let node = first; node < end; node++) {
      const free = allocatable[node] - requested[node];
      if (free < least) least = free;
      if (free > most) most = free;
      bits |= Number(amount <= free) << node;
    }
    this.#leastFree[resource][block] = least;
    this.#mostFree[resource][block] = most;
    return bits;
  }
}

/** Without its base. Spreading takes the real requests, which are never above the scored ones; packing cannot. */
function ceiling(
  loads: Float64Array,
  node: number,
  slope: number,
  penalty: number,
  cpu: number,
  memory: number,
  scoredCpu: number,
  scoredMemory: number,
): number {
  const at = node * FIELDS;
  const perCpu = loads[at + PER_CPU];
  const perMemory = loads[at + PER_MEMORY];
  const sum = loads[at + SUM] + scoredCpu * perCpu + scoredMemory * perMemory;
  return slope * sum - penalty * Math.abs(loads[at + GAP] + cpu * perCpu - memory * perMemory);
}
