import { Load } from '../cluster/node-table.ts';
import { CPU, MEMORY, PODS, type ResourceVector } from '../cluster/resources.ts';
import type { Shape } from '../cluster/shape.ts';
import type { NodeRules } from './node-rules.ts';
import { balanceOf } from './plugins/node-resources-balanced-allocation.ts';
import { percentOf } from './plugins/node-resources-fit.ts';
import type { Profile } from './profile.ts';

export const NO_ROOM = -1;

/** All that decides how a pod fares on one node, whatever is on the others. */
export class Demand {
  readonly rules: NodeRules;
  readonly profile: Profile;
  readonly shape: Shape;
  /** Those that must fit. */
  readonly requests: ResourceVector;
  readonly priority: number = 0;
  readonly balanceWeight: number = 0;
  /** Where the change log stood at its last search, and a running mean of how far it moves between searches. */
  lastSearch = 0;
  searchGap = 0;
  cacheSlot = -1;
  /** Whether it needs room for CPU and memory, and is scored on those two evenly. */
  readonly #isUsual: boolean;

  constructor(rules: NodeRules, shape: Shape) {
    const { profile } = rules;
    this.rules = rules;
    this.profile = profile;
    this.shape = shape;
    this.requests = profile.enforced(shape);
    this.priority = shape.admitted.priority;
    this.balanceWeight = profile.balance.appliesTo(shape.requests) ? profile.balanceWeight : 0;
    this.#isUsual = profile.isUsual && this.requests.length > PODS && this.requests[CPU] * this.requests[MEMORY] > 0;
  }

  /** The weighted sum of the two resource scores. */
  score(node: number): number {
    const { profile, shape } = this;
    return (
      profile.fitWeight * profile.fit.score(shape, node) +
      this.balanceWeight * profile.balance.score(shape.requests, node)
    );
  }

  /** Writes the `score` of each of these nodes, or `NO_ROOM`, from the start of `scores` on. */
  scoreEach(nodes: Int32Array, from: number, to: number, scores: Int32Array): void {
    const { requests } = this;
    const isUsual = this.#isUsual;
    if (isUsual === true) this.#scoreUsual(nodes, from, to, scores);
    if (isUsual === true && requests.length === PODS + 1) return;
    for (let next = from; next < to; next++) {
      if (this.rules.nodes.lacks(nodes[next], requests) >= 0) scores[next - from] = NO_ROOM;
      else if (!isUsual) scores[next - from] = this.score(nodes[next]);
    }
  }

  /** The hottest code of a run. All that is the same for each node is read first. */
  #scoreUsual(nodes: Int32Array, from: number, to: number, scores: Int32Array): void {
    const { shape, profile } = this;
    const { load, loadStride } = this.rules.nodes;
    const spreads = profile.spreads === true;
    const fitWeight = profile.fitWeight | 0;
    const balanceWeight = this.balanceWeight | 0;
    const cpuWanted = shape.requests[CPU];
    const memoryWanted = shape.requests[MEMORY];
    const scoringCpu = shape.scoringCpu;
    const scoringMemory = shape.scoringMemory;
    for (let next = from; next < to; next++) {
      const at = Math.imul(nodes[next], loadStride) & 0x3fffffff;
      const cpu = load[at + Load.Cpu];
      const memory = load[at + Load.Memory];
      const cpuLeft = load[at + (Load.Free + CPU)] - cpuWanted;
      const memoryLeft = load[at + (Load.Free + MEMORY)] - memoryWanted;
      const cpuScore = percentOf(load[at + Load.ScoringCpu] + scoringCpu, cpu, spreads);
      const memoryScore = percentOf(load[at + Load.ScoringMemory] + scoringMemory, memory, spreads);
      const balance = balanceOf((cpu - cpuLeft) / cpu, (memory - memoryLeft) / memory);
      const hasRoom = Number(cpuLeft >= 0) & Number(memoryLeft >= 0) & Number(load[at + (Load.Free + PODS)] >= 1);
      const score = Math.imul(fitWeight, (cpuScore + memoryScore) >> 1) + Math.imul(balanceWeight, balance);
      scores[next - from] = score | (hasRoom - 1);
    }
  }
}
