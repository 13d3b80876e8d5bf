import type { Cluster } from '../cluster/cluster.ts';
import type { Budget, DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { NO_NODE, NO_POD, type NodeTable } from '../cluster/node-table.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import { addAmounts } from '../cluster/resources.ts';
import type { Attempt } from './attempt.ts';
import type { Nominations } from './nominations.ts';
import { StartTimes } from './start-times.ts';

/** It lasts until the next is worked out, as a search looks at many. */
export class Candidate {
  node = NO_NODE;
  /** The first `count` are the victims, most important first. */
  readonly pods: number[] = [];
  count = 0;
  /** When the first started. */
  topStart = Number.NaN;
  violations = 0;
  /** Whether a budget had a say, so that it can change while the node does not. */
  isBudgeted = false;

  get victims(): number[] {
    return this.pods.slice(0, this.count);
  }
}

/** Works out whom a pod would have to evict from one node. */
export class VictimSelection {
  readonly #pods: PodTable;
  readonly #nodes: NodeTable;
  readonly #budgets: DisruptionBudgets;
  readonly #nominations: Nominations;
  /** By resource: what the node being tried would have left with the preemptor on it. */
  #spare = new Float64Array(0);
  readonly #startTimes: StartTimes;
  readonly #candidate = new Candidate();
  /** The node's pods, newest first, with their priorities and starts. The lists are reused, and may be longer. */
  readonly #residents: number[] = [];
  readonly #priorities: number[] = [];
  readonly #starts: number[] = [];
  /** Places in those lists. */
  readonly #ranking: number[] = [];

  constructor(cluster: Cluster, budgets: DisruptionBudgets, nominations: Nominations) {
    this.#pods = cluster.pods;
    this.#nodes = cluster.nodes;
    this.#startTimes = new StartTimes(cluster);
    this.#budgets = budgets;
    this.#nominations = nominations;
  }

  /** Takes all pods of lower priority off the node, then puts back each that leaves room, most important first. */
  select(attempt: Attempt, node: number): Candidate | undefined {
    const lower = this.#candidate.pods;
    const count = this.#listBelow(attempt.demand.priority, node);
    if (count === 0 || !this.#makeRoom(attempt, node, count)) return undefined;
    if (attempt.filters.length > 0 && !clearFilters(attempt, node, lower.slice(0, count))) return undefined;
    if (!this.#budgets.isEmpty) return this.#selectWithBudgets(attempt, node, lower.slice(0, count));
    let victims = 0;
    for (let next = 0; next < count; next++)
      if (!this.#reprieve(attempt, node, lower[next])) lower[victims++] = lower[next];
    return this.#conclude(attempt, node, victims, 0, false);
  }

  /** Lists them in the candidate, by higher priority and then earlier start, and returns how many they are. */
  #listBelow(limit: number, node: number): number {
    const priorities = this.#priorities;
    const ranking = this.#ranking;
    let count = 0;
    // In the order they were placed they are nearly sorted, so inserting is quickest.
    for (let next = this.#readResidents(node) - 1; next >= 0; next--) {
      if (priorities[next] >= limit) continue;
      let at = count++;
      for (; at > 0 && this.#outranks(next, ranking[at - 1]); at--) ranking[at] = ranking[at - 1];
      ranking[at] = next;
    }
    for (let at = 0; at < count; at++) this.#candidate.pods[at] = this.#residents[ranking[at]];
    return count;
  }

  /** One pass that decides nothing, so that the cache misses overlap. Returns how many they are. */
  #readResidents(node: number): number {
    const pods = this.#pods;
    const { residents } = pods;
    let count = 0;
    for (let pod = residents.first(node); pod !== NO_POD; pod = residents.next(pod), count++) {
      this.#residents[count] = pod;
      this.#priorities[count] = pods.priority(pod);
      this.#starts[count] = this.#startTimes.of(pod);
    }
    return count;
  }

  #outranks(one: number, other: number): boolean {
    const lead = this.#priorities[one] - this.#priorities[other];
    if (lead !== 0) return lead > 0;
    if (this.#starts[one] !== this.#starts[other]) return this.#starts[one] < this.#starts[other];
    return this.#pods.sequence(this.#residents[one]) < this.#pods.sequence(this.#residents[other]);
  }

  /** Pods that would overdraw a budget, if all before them went too, get the first chance to stay. */
  #selectWithBudgets(attempt: Attempt, node: number, lower: readonly number[]): Candidate | undefined {
    const left = new Map<Budget, number>();
    const guarded = lower.filter((pod) => this.#overdraws(pod, left));
    const isVictim = (pod: number) => !this.#reprieve(attempt, node, pod);
    const violating = guarded.filter(isVictim);
    const victims = [...violating, ...lower.filter((pod) => !guarded.includes(pod) && isVictim(pod))];
    let count = 0;
    for (const pod of lower) if (victims.includes(pod)) this.#candidate.pods[count++] = pod;
    return this.#conclude(attempt, node, count, violating.length, left.size > 0);
  }

  #conclude(
    attempt: Attempt,
    node: number,
    count: number,
    violations: number,
    isBudgeted: boolean,
  ): Candidate | undefined {
    const candidate = this.#candidate;
    candidate.node = node;
    candidate.count = count;
    candidate.topStart = this.#startTimes.of(candidate.pods[0]);
    candidate.violations = violations;
    candidate.isBudgeted = isBudgeted;
    if (attempt.filters.length > 0) for (const pod of candidate.victims) attempt.suppose(pod, node, 1);
    return count > 0 ? candidate : undefined;
  }

  #overdraws(pod: number, left: Map<Budget, number>): boolean {
    let overdraws = false;
    for (const budget of this.#budgets.covering(pod)) {
      // Unlike the Eviction API, the scheduler takes an empty selector to match nobody.
      if (budget.selection.query.requirements.length === 0) continue;
      const allowed = (left.get(budget) ?? budget.status().disruptionsAllowed) - 1;
      left.set(budget, allowed);
      overdraws ||= allowed < 0;
    }
    return overdraws;
  }

  /** Whether there is room once the pods of lower priority are gone. */
  #makeRoom({ pod, demand: { requests, priority } }: Attempt, node: number, count: number): boolean {
    if (this.#spare.length !== requests.length) this.#spare = new Float64Array(requests.length);
    const spare = this.#spare;
    for (let resource = 0; resource < spare.length; resource++)
      spare[resource] = requests[resource] > 0 ? this.#nodes.free(resource, node) - requests[resource] : Infinity;
    this.#nominations.withhold(spare, node, priority, pod);
    for (let next = 0; next < count; next++)
      addAmounts(spare, this.#pods.shape[this.#candidate.pods[next]].requests, 1);
    for (let resource = 0; resource < spare.length; resource++) if (spare[resource] < 0) return false;
    return true;
  }

  #reprieve(attempt: Attempt, node: number, pod: number): boolean {
    const { requests } = this.#pods.shape[pod];
    const spare = this.#spare;
    const width = Math.min(requests.length, spare.length);
    for (let resource = 0; resource < width; resource++) if (requests[resource] > spare[resource]) return false;
    if (attempt.filters.length > 0 && !fitsBeside(attempt, node, pod)) return false;
    addAmounts(spare, requests, -1);
    return true;
  }
}

/** If the filters pass with this pod back on the node, it is left there. */
function fitsBeside(attempt: Attempt, node: number, pod: number): boolean {
  attempt.suppose(pod, node, 1);
  if (attempt.fits(node)) return true;
  attempt.suppose(pod, node, -1);
  return false;
}

/** If the filters pass without these pods, they are left off the node for `#conclude` and the reprieves to put back. */
function clearFilters(attempt: Attempt, node: number, lower: readonly number[]): boolean {
  for (const pod of lower) attempt.suppose(pod, node, -1);
  if (attempt.fits(node)) return true;
  for (const pod of lower) attempt.suppose(pod, node, 1);
  return false;
}
