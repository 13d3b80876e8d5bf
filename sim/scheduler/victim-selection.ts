import type { Cluster } from '../cluster/cluster.ts';
import type { Budget, DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { NO_POD, type NodeTable } from '../cluster/node-table.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import type { ResourceVector } from '../cluster/resources.ts';
import type { Attempt } from './attempt.ts';
import type { Nominations } from './nominations.ts';

/** Later than any time, and yet finite, so that two such starts tie. */
const NOT_STARTED = 2 ** 53;

export interface Candidate {
  readonly node: number;
  /** Most important first. */
  readonly victims: readonly number[];
  readonly violations: number;
  /** Whether a budget had a say, so that it can change while the node does not. */
  readonly isBudgeted: boolean;
}

export function startOf(pods: PodTable, pod: number): number {
  const start = pods.startedAt(pod);
  return Number.isNaN(start) ? NOT_STARTED : start;
}

/** Works out whom a pod would have to evict from one node. */
export class VictimSelection {
  readonly #pods: PodTable;
  readonly #nodes: NodeTable;
  readonly #budgets: DisruptionBudgets;
  readonly #nominations: Nominations;
  /** By resource: what the node being tried would have left with the preemptor on it. */
  #spare = new Float64Array(0);
  /** The node's pods, and those of lower priority. Both lists are reused, and may be longer. */
  readonly #newestFirst: number[] = [];
  readonly #lower: number[] = [];
  /** For `sort`, by place in its list. */
  readonly #priorities: number[] = [];
  readonly #starts: number[] = [];

  constructor({ nodes, pods }: Cluster, budgets: DisruptionBudgets, nominations: Nominations) {
    this.#pods = pods;
    this.#nodes = nodes;
    this.#budgets = budgets;
    this.#nominations = nominations;
  }

  /** Takes all pods of lower priority off the node, then puts back each that leaves room, most important first. */
  select(attempt: Attempt, node: number): Candidate | undefined {
    const count = this.#listBelow(attempt.demand.priority, node);
    if (count === 0 || !this.#makeRoom(attempt, node, count)) return undefined;
    const lower = this.#lower;
    if (attempt.filters.length > 0 && !clearFilters(attempt, node, lower.slice(0, count))) return undefined;
    this.#sort(lower, count);
    if (!this.#budgets.isEmpty) return this.#selectWithBudgets(attempt, node, lower.slice(0, count));
    let victims = 0;
    for (let next = 0; next < count; next++)
      if (!this.#reprieve(attempt, node, lower[next])) lower[victims++] = lower[next];
    return conclude(attempt, node, lower.slice(0, victims), 0, false);
  }

  /** Lists them in the order they were placed, and returns how many they are. */
  #listBelow(priority: number, node: number): number {
    const { shape, residents } = this.#pods;
    const newestFirst = this.#newestFirst;
    let all = 0;
    // The pods are looked at in a pass of their own, so that the cache misses overlap.
    for (let pod = residents.first(node); pod !== NO_POD; pod = residents.next(pod)) newestFirst[all++] = pod;
    let count = 0;
    while (all-- > 0) {
      this.#lower[count] = newestFirst[all];
      count += Number(shape[newestFirst[all]].admitted.priority < priority);
    }
    return count;
  }

  /** Higher priority first, then the earlier start. They are nearly in that order, so inserting is quickest. */
  #sort(list: number[], count: number): void {
    const pods = this.#pods;
    const priorities = this.#priorities;
    const starts = this.#starts;
    // Read in one pass, so that the cache misses overlap.
    for (let index = 0; index < count; index++) starts[index] = startOf(pods, list[index]);
    for (let next = 0; next < count; next++) {
      const pod = list[next];
      const priority = pods.priority(pod);
      const start = starts[next];
      let at = next;
      for (; at > 0; at--) {
        const lead = priority - priorities[at - 1] || starts[at - 1] - start;
        if ((lead || pods.sequence(list[at - 1]) - pods.sequence(pod)) < 0) break;
        list[at] = list[at - 1];
        priorities[at] = priorities[at - 1];
        starts[at] = starts[at - 1];
      }
      list[at] = pod;
      priorities[at] = priority;
      starts[at] = start;
    }
  }

  /** Pods that would overdraw a budget, if all before them went too, get the first chance to stay. */
  #selectWithBudgets(attempt: Attempt, node: number, lower: readonly number[]): Candidate | undefined {
    const left = new Map<Budget, number>();
    const guarded = lower.filter((pod) => this.#overdraws(pod, left));
    const isVictim = (pod: number) => !this.#reprieve(attempt, node, pod);
    const violating = guarded.filter(isVictim);
    const victims = [...violating, ...lower.filter((pod) => !guarded.includes(pod) && isVictim(pod))];
    this.#sort(victims, victims.length);
    return conclude(attempt, node, victims, violating.length, left.size > 0);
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
    for (let resource = 0; resource < spare.length; resource++) {
      const free = this.#nodes.free(resource, node) - this.#nominations.kept(node, resource, priority, pod);
      spare[resource] = requests[resource] > 0 ? free - requests[resource] : Infinity;
    }
    for (let next = 0; next < count; next++) add(spare, this.#pods.shape[this.#lower[next]].requests, 1);
    for (let resource = 0; resource < spare.length; resource++) if (spare[resource] < 0) return false;
    return true;
  }

  #reprieve(attempt: Attempt, node: number, pod: number): boolean {
    const { requests } = this.#pods.shape[pod];
    const spare = this.#spare;
    const width = Math.min(requests.length, spare.length);
    for (let resource = 0; resource < width; resource++) if (requests[resource] > spare[resource]) return false;
    if (attempt.filters.length > 0 && !fitsBeside(attempt, node, pod)) return false;
    add(spare, requests, -1);
    return true;
  }
}

function add(spare: Float64Array, requests: ResourceVector, sign: number): void {
  const width = Math.min(requests.length, spare.length);
  for (let resource = 0; resource < width; resource++) spare[resource] += sign * requests[resource];
}

/** If the filters pass with this pod back on the node, it is left there. */
function fitsBeside(attempt: Attempt, node: number, pod: number): boolean {
  attempt.suppose(pod, node, 1);
  if (attempt.fits(node)) return true;
  attempt.suppose(pod, node, -1);
  return false;
}

/** If the filters pass without these pods, they are left off the node for `conclude` and the reprieves to put back. */
function clearFilters(attempt: Attempt, node: number, lower: readonly number[]): boolean {
  for (const pod of lower) attempt.suppose(pod, node, -1);
  if (attempt.fits(node)) return true;
  for (const pod of lower) attempt.suppose(pod, node, 1);
  return false;
}

function conclude(
  attempt: Attempt,
  node: number,
  victims: number[],
  violations: number,
  isBudgeted: boolean,
): Candidate | undefined {
  if (attempt.filters.length > 0) for (const pod of victims) attempt.suppose(pod, node, 1);
  return victims.length > 0 ? { node, victims, violations, isBudgeted } : undefined;
}
