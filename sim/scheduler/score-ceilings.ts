import { Load, type NodeTable } from '../cluster/node-table.ts';
import { CPU, MEMORY } from '../cluster/resources.ts';
import type { Demand } from './demand.ts';
import { BLOCK_SHIFT, blockOf } from './node-bits.ts';
import type { NodeSample } from './node-sample.ts';
import { MAX_SCORE } from './plugin.ts';
import { isEvenCpuAndMemory } from './plugins/node-resources-fit.ts';

/** Covers the rounding errors of a ceiling. */
const SLACK = 1e-6;
const STEPS = 128;
/** The fields of a block in `ranges`: the least and most share that one unit is of any of its nodes. */
const LEAST_PER_CPU = 0;
const MOST_PER_CPU = 1;
const LEAST_PER_MEMORY = 2;
const MOST_PER_MEMORY = 3;
const FIELDS = 4;

/** A linear function of a node's shares in use, and for each block the nodes where it reaches each of `STEPS` heights. */
class Plane {
  /** By node; `Infinity` where it says nothing. */
  heights = new Float64Array(0);
  /** What the pod adds, for each unit of the share that one millicore or one byte is. */
  cpuRise = Number.NaN;
  memoryRise = Number.NaN;
  #steps = new Int32Array(0);
  /** By step and then by block, as a search reads one step of many blocks. */
  reaching = new Int32Array(0);
  /** Where that has the height that was last aimed at. It includes every node that reaches it with the pod. */
  aimedRow = 0;
  #blocks = 0;
  readonly #floor: number = Number.NaN;
  readonly #scale: number = Number.NaN;

  constructor(floor: number, top: number) {
    this.#floor = floor;
    this.#scale = STEPS / (top - floor + 1);
  }

  reset(capacity: number): void {
    this.heights = new Float64Array(capacity);
    this.#steps = new Int32Array(capacity).fill(-1);
    this.#blocks = capacity >> BLOCK_SHIFT;
    this.reaching = new Int32Array(this.#blocks * STEPS);
  }

  set(node: number, height: number): void {
    const { reaching } = this;
    const blocks = this.#blocks;
    const before = this.#steps[node];
    const after = this.#stepOf(height);
    const first = ((Math.min(before, after) + 1) * blocks + (node >> BLOCK_SHIFT)) | 0;
    const end = ((Math.max(before, after) + 1) * blocks) | 0;
    for (let at = first; at < end; at = (at + blocks) | 0) reaching[at] ^= 1 << node;
    this.#steps[node] = after;
    this.heights[node] = height;
  }

  /** Aims at a height, for the blocks with this block's range of sizes. */
  aim(height: number, block: number, ranges: Float64Array): void {
    const { cpuRise, memoryRise } = this;
    const perCpu = ranges[block * FIELDS + (cpuRise < 0 ? LEAST_PER_CPU : MOST_PER_CPU)];
    const perMemory = ranges[block * FIELDS + (memoryRise < 0 ? LEAST_PER_MEMORY : MOST_PER_MEMORY)];
    this.aimedRow = this.#stepOf(height - cpuRise * perCpu - memoryRise * perMemory) * this.#blocks;
  }

  #stepOf(height: number): number {
    const step = (height - this.#floor) * this.#scale;
    return step >= STEPS ? STEPS - 1 : step > 0 ? step | 0 : 0;
  }
}

/**
 * Upper bounds on the two resource scores of one profile. Without their truncations these come to
 * `base + slope * (cpu + memory) - penalty * |cpu - memory|` in the shares used, which is the lower of two planes.
 */
export class ScoreCeilings {
  readonly #nodes: NodeTable;
  readonly #packs: boolean;
  readonly #slope: number;
  readonly #base: number;
  readonly #penalty: number;
  /** The lower one where more CPU than memory is used, and the other. */
  readonly #cpuSide: Plane;
  readonly #memorySide: Plane;
  #perCpu = new Float64Array(0);
  #perMemory = new Float64Array(0);
  #ranges = new Float64Array(0);
  /** By block: the same for those whose ranges are. */
  #rangeIds = new Int32Array(0);
  readonly #idsByRange = new Map<string, number>();

  constructor(nodes: NodeTable, { profile, requests }: Demand) {
    const { fit, fitWeight, balance, balanceWeight } = profile;
    // Where the fit is not enforced, shares can pass 1, and the scores clamp them.
    const isEnforced = requests.length > 0;
    const isLinear = isEnforced && fit.isLinear;
    this.#nodes = nodes;
    this.#packs = isLinear && fit.type === 'MostAllocated';
    this.#slope = isLinear ? ((this.#packs ? 1 : -1) * fitWeight * MAX_SCORE) / 2 : 0;
    this.#base = MAX_SCORE * (balanceWeight + (this.#packs ? 0 : fitWeight)) + SLACK;
    this.#penalty = isEnforced && isEvenCpuAndMemory(balance.resources) ? (balanceWeight * MAX_SCORE) / 2 : 0;
    const corners = [0, 2 * this.#slope, this.#slope - this.#penalty, this.#slope + this.#penalty];
    this.#cpuSide = new Plane(Math.min(...corners), Math.max(...corners));
    this.#memorySide = new Plane(Math.min(...corners), Math.max(...corners));
  }

  reset(): void {
    const { capacity } = this.#nodes;
    this.#cpuSide.reset(capacity);
    this.#memorySide.reset(capacity);
    this.#perCpu = new Float64Array(capacity);
    this.#perMemory = new Float64Array(capacity);
    this.#ranges = new Float64Array((capacity >> BLOCK_SHIFT) * FIELDS);
    this.#rangeIds = new Int32Array(capacity >> BLOCK_SHIFT);
    for (let at = 0; at < this.#ranges.length; at += FIELDS)
      this.#ranges[at + LEAST_PER_CPU] = this.#ranges[at + LEAST_PER_MEMORY] = 1;
  }

  /** Spreading may take the real requests, which are never above those that are scored; packing may not. */
  update(node: number): void {
    const { load, loadStride } = this.#nodes;
    const at = node * loadStride;
    const perCpu = 1 / load[at + Load.Cpu];
    const perMemory = 1 / load[at + Load.Memory];
    const cpu = (load[at + Load.Cpu] - load[at + Load.Free + CPU]) * perCpu;
    const memory = (load[at + Load.Memory] - load[at + Load.Free + MEMORY]) * perMemory;
    const sum = this.#packs
      ? load[at + Load.ScoringCpu] * perCpu + load[at + Load.ScoringMemory] * perMemory
      : cpu + memory;
    // Not so on a node that is overdrawn or has none of one resource.
    const isBounded = cpu <= 1 && memory <= 1;
    this.#cpuSide.set(node, isBounded ? this.#slope * sum - this.#penalty * (cpu - memory) : Infinity);
    this.#memorySide.set(node, isBounded ? this.#slope * sum + this.#penalty * (cpu - memory) : Infinity);
    if (isBounded && (perCpu !== this.#perCpu[node] || perMemory !== this.#perMemory[node]))
      this.#resize(node, perCpu, perMemory);
  }

  prepare({ shape: { requests, scoringCpu, scoringMemory } }: Demand): void {
    const cpuSlope = this.#slope * (this.#packs ? scoringCpu : Math.min(scoringCpu, requests[CPU]));
    const memorySlope = this.#slope * (this.#packs ? scoringMemory : Math.min(scoringMemory, requests[MEMORY]));
    this.#cpuSide.cpuRise = cpuSlope - this.#penalty * requests[CPU];
    this.#cpuSide.memoryRise = memorySlope + this.#penalty * requests[MEMORY];
    this.#memorySide.cpuRise = cpuSlope + this.#penalty * requests[CPU];
    this.#memorySide.memoryRise = memorySlope - this.#penalty * requests[MEMORY];
  }

  /** Narrows a sample, and keeps every node that may reach the score. */
  narrow({ blocks, bits, blockCount }: NodeSample, score: number, narrowed: NodeSample): void {
    const rangeIds = this.#rangeIds;
    const first = this.#cpuSide.reaching;
    const second = this.#memorySide.reaching;
    const { blocks: keptBlocks, bits: keptBits } = narrowed;
    let kept = 0;
    for (let part = 0; part < blockCount; ) {
      this.#cpuSide.aim(score - this.#base, blocks[part], this.#ranges);
      this.#memorySide.aim(score - this.#base, blocks[part], this.#ranges);
      const range = rangeIds[blocks[part]];
      const firstRow = this.#cpuSide.aimedRow;
      const secondRow = this.#memorySide.aimedRow;
      for (; part < blockCount && rangeIds[blocks[part]] === range; part++) {
        const block = blocks[part];
        const contenders = bits[part] & first[(firstRow + block) | 0] & second[(secondRow + block) | 0];
        keptBlocks[kept] = block;
        keptBits[kept] = contenders;
        // Arithmetic in place of a branch, which would be mispredicted.
        kept = (kept + Number(contenders !== 0)) | 0;
      }
    }
    narrowed.blockCount = kept;
  }

  /** Roughly what the pod's size adds to its score on a block's nodes. */
  riseIn(block: number): number {
    const cpuRise = this.#cpuSide.cpuRise + this.#memorySide.cpuRise;
    const memoryRise = this.#cpuSide.memoryRise + this.#memorySide.memoryRise;
    const at = block * FIELDS;
    return (cpuRise * this.#ranges[at + MOST_PER_CPU] + memoryRise * this.#ranges[at + MOST_PER_MEMORY]) / 2;
  }

  mayReach(node: number, score: number): boolean {
    const height = score - this.#base;
    const perCpu = this.#perCpu[node];
    const perMemory = this.#perMemory[node];
    const first = this.#cpuSide;
    const second = this.#memorySide;
    return (
      first.heights[node] + first.cpuRise * perCpu + first.memoryRise * perMemory >= height &&
      second.heights[node] + second.cpuRise * perCpu + second.memoryRise * perMemory >= height
    );
  }

  #resize(node: number, perCpu: number, perMemory: number): void {
    const ranges = this.#ranges;
    const at = blockOf(node) * FIELDS;
    this.#perCpu[node] = perCpu;
    this.#perMemory[node] = perMemory;
    const isInside =
      perCpu >= ranges[at + LEAST_PER_CPU] &&
      perCpu <= ranges[at + MOST_PER_CPU] &&
      perMemory >= ranges[at + LEAST_PER_MEMORY] &&
      perMemory <= ranges[at + MOST_PER_MEMORY];
    if (isInside) return;
    ranges[at + LEAST_PER_CPU] = Math.min(ranges[at + LEAST_PER_CPU], perCpu);
    ranges[at + MOST_PER_CPU] = Math.max(ranges[at + MOST_PER_CPU], perCpu);
    ranges[at + LEAST_PER_MEMORY] = Math.min(ranges[at + LEAST_PER_MEMORY], perMemory);
    ranges[at + MOST_PER_MEMORY] = Math.max(ranges[at + MOST_PER_MEMORY], perMemory);
    const key = ranges.subarray(at, at + FIELDS).join();
    if (!this.#idsByRange.has(key)) this.#idsByRange.set(key, this.#idsByRange.size + 1);
    this.#rangeIds[blockOf(node)] = this.#idsByRange.get(key) ?? 0;
  }
}
