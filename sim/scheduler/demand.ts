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
  readonly priority: number;
  readonly balanceWeight: number;
  /** Where the change log stood at its last search, and a running mean of how far it moves between searches. */
  lastSearch = 0;
  searchGap = 0;
  cacheSlot = -1;

  constructor(rules: NodeRules, shape: Shape) {
    const { profile } = rules;
    this.rules = rules;
    this.profile = profile;
    this.shape = shape;
    this.requests = profile.enforced(shape);
    this.priority = shape.admitted.priority;
    this.balanceWeight = profile.balance.appliesTo(shape.requests) ? profile.balanceWeight : 0;
  }

  /** The weighted sum of the two resource scores. */
  score(node: number): number {
    const { profile, shape } = this;
    return (
      profile.fitWeight * profile.fit.score(shape, node) +
      this.balanceWeight * profile.balance.score(shape.requests, node)
    );
  }

  /** The `score` of each of the first `count` nodes, or `NO_ROOM`. The hottest code of a run, so the usual case is spelt out. */
  scoreEach(nodes: Int32Array, count: number, scores: Int32Array): void {
    const { requests, balanceWeight } = this;
    const { fitWeight, spreads, isUsual } = this.profile;
    const { scoringCpu, scoringMemory } = this.shape;
    const table = this.rules.nodes;
    const { load, loadStride } = table;
    const cpuWanted = this.shape.requests[CPU];
    const memoryWanted = this.shape.requests[MEMORY];
    const wantsMore = requests.length !== PODS + 1;
    for (let next = 0; next < count; next++) {
      const node = nodes[next];
      const at = Math.imul(node, loadStride);
      const cpu = load[at + Load.Cpu];
      const memory = load[at + Load.Memory];
      const cpuLeft = load[at + Load.Free + CPU] - cpuWanted;
      const memoryLeft = load[at + Load.Free + MEMORY] - memoryWanted;
      const isRoomy = cpuLeft >= 0 && memoryLeft >= 0 && load[at + Load.Free + PODS] >= 1;
      if ((wantsMore || !isRoomy) && table.lacks(node, requests) >= 0) scores[next] = NO_ROOM;
      else if (isUsual && isRoomy && cpu * memory > 0) {
        const cpuScore = percentOf(load[at + Load.ScoringCpu] + scoringCpu, cpu, spreads);
        const memoryScore = percentOf(load[at + Load.ScoringMemory] + scoringMemory, memory, spreads);
        const balance = balanceOf((cpu - cpuLeft) / cpu, (memory - memoryLeft) / memory);
        scores[next] = Math.imul(fitWeight, (cpuScore + memoryScore) >> 1) + Math.imul(balanceWeight, balance);
      } else scores[next] = this.score(node);
    }
  }
}
