import type { Cluster } from '../../cluster/cluster.ts';
import type { Budget, DisruptionBudgets } from '../../cluster/disruption-budgets.ts';
import { NO_NODE, NO_POD, type NodeTable } from '../../cluster/node-table.ts';
import type { PodTable } from '../../cluster/pod-table.ts';
import { amountIn, type ResourceVector } from '../../cluster/resources.ts';
import type { Random } from '../../engine/random.ts';
import type { Attempt } from '../attempt.ts';
import { hasNode } from '../node-bits.ts';

export const PREEMPTION = 'PreemptionByScheduler';
/** Raises each priority above 0, so that more victims always make a larger sum. */
const PRIORITY_OFFSET = 2 ** 31;

export interface Candidate {
  readonly node: number;
  /** Most important first. */
  readonly victims: number[];
  readonly violations: number;
  readonly topPriority: number;
  readonly prioritySum: number;
  /** Of the first to start among the victims of the top priority. */
  readonly topStart: number;
}

/** Fewest budgets broken, lowest top priority, lowest sum of priorities, fewest victims, latest start. */
function isBetter(a: Candidate, b: Candidate): boolean {
  const order =
    a.violations - b.violations ||
    a.topPriority - b.topPriority ||
    a.prioritySum - b.prioritySum ||
    a.victims.length - b.victims.length ||
    b.topStart - a.topStart;
  return order < 0;
}

/** Whether the node would hold these requests if it were empty. */
export function couldHold({ allocatable }: NodeTable, node: number, requests: ResourceVector): boolean {
  for (let resource = 0; resource < requests.length; resource++)
    if (requests[resource] > allocatable[resource][node]) return false;
  return true;
}

export class DefaultPreemption {
  /** Of all the pods that were ever placed. */
  lowestPriority = Infinity;
  readonly #cluster: Cluster;
  readonly #pods: PodTable;
  readonly #budgets: DisruptionBudgets;
  readonly #random: Random;
  /** Where the next search starts, as a share of the nodes. Only a success draws anew, so failures leave no trace. */
  #offset: number;
  #potential = new Int32Array(0);
  readonly #lower: number[] = [];

  constructor(cluster: Cluster, budgets: DisruptionBudgets) {
    this.#cluster = cluster;
    this.#pods = cluster.pods;
    this.#budgets = budgets;
    this.#random = cluster.engine.random(`preemption/${cluster.spec.clusterName}`);
    this.#offset = this.#random();
  }

  /** A preemptor whose node is still being cleared, and would then do, does not look for more victims. */
  isAwaitingVictims({ nominatedNode, demand }: Attempt): boolean {
    if (nominatedNode === NO_NODE || !demand.rules.admits(nominatedNode)) return false;
    const pods = this.#pods;
    const isVictim = (pod: number) =>
      pods.priority(pod) < demand.priority && pods.details(pod).disruption === PREEMPTION;
    return pods.on(this.#cluster.nodes, nominatedNode).some(isVictim);
  }

  /** For an attempt that found no node. `among`, if given, lists the only nodes where preempting could help. */
  choose(attempt: Attempt, among: readonly number[] | undefined): Candidate | undefined {
    const { profile, priority } = attempt.demand;
    if (priority <= this.lowestPriority || !attempt.mayPreempt) return undefined;
    const count = this.#listPotential(attempt, attempt.pinnedNode === NO_NODE ? among : [attempt.pinnedNode]);
    const { minCandidateNodesPercentage = 10, minCandidateNodesAbsolute = 100 } = profile.preemption ?? {};
    const wanted = Math.max(minCandidateNodesAbsolute, Math.floor((count * minCandidateNodesPercentage) / 100));
    const start = Math.floor(this.#offset * count);
    let best: Candidate | undefined;
    let found = 0;
    for (let step = 0; step < count && !(found >= wanted && best?.violations === 0); step++) {
      const candidate = this.candidateOn(attempt, this.#potential[(start + step) % count]);
      if (!candidate) continue;
      found++;
      if (!best || isBetter(candidate, best)) best = candidate;
    }
    if (best) this.#offset = this.#random();
    return best;
  }

  /** How much of a resource the node's pods of lower priority hold. */
  evictable(node: number, resource: number, priority: number): number {
    if (priority <= this.lowestPriority) return 0;
    const { shape, nextOnNode } = this.#pods;
    let amount = 0;
    for (let pod = this.#cluster.nodes.firstPod[node]; pod !== NO_POD; pod = nextOnNode[pod])
      if (shape[pod].admitted.priority < priority) amount += amountIn(shape[pod].requests, resource);
    return amount;
  }

  /** Takes all pods of lower priority off the node, then puts back each that leaves room, most important first. */
  candidateOn(attempt: Attempt, node: number): Candidate | undefined {
    const lower = this.#lowerPods(node, attempt.demand.priority);
    if (lower.length === 0) return undefined;
    for (const pod of lower) attempt.suppose(pod, node, -1);
    if (!attempt.fits(node)) {
      for (const pod of lower) attempt.suppose(pod, node, 1);
      return undefined;
    }
    this.#sortByImportance(lower);
    const guarded = this.#budgets.isEmpty ? 0 : this.#moveGuardedFirst(lower);
    const victims = [];
    let violations = 0;
    for (let index = 0; index < lower.length; index++) {
      attempt.suppose(lower[index], node, 1);
      if (attempt.fits(node)) continue;
      attempt.suppose(lower[index], node, -1);
      victims.push(lower[index]);
      if (index < guarded) violations++;
    }
    for (const pod of victims) attempt.suppose(pod, node, 1);
    if (violations > 0) this.#sortByImportance(victims);
    return victims.length > 0 ? this.#candidate(node, victims, violations) : undefined;
  }

  #listPotential({ demand: { rules, requests } }: Attempt, among: readonly number[] | undefined): number {
    const { nodes } = this.#cluster;
    if (this.#potential.length < nodes.capacity) this.#potential = new Int32Array(nodes.capacity);
    const potential = this.#potential;
    let count = 0;
    if (among) {
      for (const node of among) if (rules.admits(node) && couldHold(nodes, node, requests)) potential[count++] = node;
      return count;
    }
    for (let node = 0; node < nodes.rows; node++)
      if (hasNode(rules.admitted, node) && couldHold(nodes, node, requests)) potential[count++] = node;
    return count;
  }

  #lowerPods(node: number, priority: number): number[] {
    const pods = this.#pods;
    const lower = this.#lower;
    lower.length = 0;
    for (let pod = this.#cluster.nodes.firstPod[node]; pod !== NO_POD; pod = pods.nextOnNode[pod])
      if (pods.priority(pod) < priority) lower.push(pod);
    return lower;
  }

  /** A node lists its newest pod first, so the reversed list is nearly in order and inserting is the fastest sort. */
  #sortByImportance(list: number[]): void {
    list.reverse();
    for (let next = 1; next < list.length; next++) {
      const pod = list[next];
      let at = next;
      for (; at > 0 && this.#isMoreImportant(pod, list[at - 1]); at--) list[at] = list[at - 1];
      list[at] = pod;
    }
  }

  #isMoreImportant(a: number, b: number): boolean {
    const pods = this.#pods;
    return (
      (pods.priority(b) - pods.priority(a) ||
        this.#startOf(a) - this.#startOf(b) ||
        pods.sequence[a] - pods.sequence[b]) < 0
    );
  }

  #startOf(pod: number): number {
    const startedAt = this.#pods.startedAt[pod];
    return Number.isNaN(startedAt) ? this.#cluster.engine.now + 1 : startedAt;
  }

  /** Those that would overdraw a budget if all before them went too. Returns how many they are. */
  #moveGuardedFirst(sorted: number[]): number {
    const left = new Map<Budget, number>();
    const guarded: number[] = [];
    const others: number[] = [];
    for (const pod of sorted) {
      let isGuarded = false;
      for (const budget of this.#budgets.covering(pod)) {
        // Unlike the Eviction API, the scheduler takes an empty selector to match nobody.
        if (budget.selection.query.requirements.length === 0) continue;
        const allowed = (left.get(budget) ?? budget.status().disruptionsAllowed) - 1;
        left.set(budget, allowed);
        isGuarded ||= allowed < 0;
      }
      (isGuarded ? guarded : others).push(pod);
    }
    sorted.splice(0, sorted.length, ...guarded, ...others);
    return guarded.length;
  }

  #candidate(node: number, victims: number[], violations: number): Candidate {
    const pods = this.#pods;
    let prioritySum = 0;
    for (const pod of victims) prioritySum += pods.priority(pod) + PRIORITY_OFFSET;
    return {
      node,
      victims,
      violations,
      topPriority: pods.priority(victims[0]),
      prioritySum,
      topStart: this.#startOf(victims[0]),
    };
  }
}
