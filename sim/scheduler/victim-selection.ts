import type { Cluster } from '../cluster/cluster.ts';
import type { Budget, DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import type { NodeTable } from '../cluster/node-table.ts';
import { amountIn } from '../cluster/resources.ts';
import type { Attempt } from './attempt.ts';
import type { ChangeLog } from './change-log.ts';
import type { Nominations } from './nominations.ts';
import { byImportance, type Resident, Residents } from './residents.ts';

export interface Candidate {
  readonly node: number;
  /** Most important first. */
  readonly victims: readonly Resident[];
  readonly violations: number;
  /** Whether a budget had a say, so that it can change while the node does not. */
  readonly isBudgeted: boolean;
}

/** Works out whom a pod would have to evict from one node. */
export class VictimSelection {
  readonly residents: Residents;
  readonly #nodes: NodeTable;
  readonly #budgets: DisruptionBudgets;
  readonly #nominations: Nominations;
  /** By resource: what the node being tried would have left with the preemptor on it. */
  readonly #spare: number[] = [];

  constructor({ nodes, pods }: Cluster, changes: ChangeLog, budgets: DisruptionBudgets, nominations: Nominations) {
    this.residents = new Residents(changes, pods);
    this.#nodes = nodes;
    this.#budgets = budgets;
    this.#nominations = nominations;
  }

  /** Takes all pods of lower priority off the node, then puts back each that leaves room, most important first. */
  select(attempt: Attempt, node: number): Candidate | undefined {
    const residents = this.residents.on(node);
    let first = residents.length;
    while (first > 0 && residents[first - 1].priority < attempt.demand.priority) first--;
    if (first === residents.length || !this.#makeRoom(attempt, node, residents, first)) return undefined;
    if (attempt.filters.length > 0 && !clearFilters(attempt, node, residents.slice(first))) return undefined;
    if (!this.#budgets.isEmpty) return this.#selectWithBudgets(attempt, node, residents.slice(first));
    const victims: Resident[] = [];
    for (let index = first; index < residents.length; index++)
      if (!this.#reprieve(attempt, node, residents[index])) victims.push(residents[index]);
    return conclude(attempt, node, victims, 0, false);
  }

  /** Pods that would overdraw a budget, if all before them went too, get the first chance to stay. */
  #selectWithBudgets(attempt: Attempt, node: number, lower: Resident[]): Candidate | undefined {
    const left = new Map<Budget, number>();
    const guarded = lower.filter(({ pod }) => this.#overdraws(pod, left));
    const isVictim = (resident: Resident) => !this.#reprieve(attempt, node, resident);
    const violating = guarded.filter(isVictim);
    const others = lower.filter((resident) => !guarded.includes(resident) && isVictim(resident));
    return conclude(attempt, node, [...violating, ...others].sort(byImportance), violating.length, left.size > 0);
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

  /** Whether there is room once the residents from `first` on are gone. */
  #makeRoom(
    { pod, demand: { requests, priority } }: Attempt,
    node: number,
    residents: readonly Resident[],
    first: number,
  ): boolean {
    const { allocatable, requested } = this.#nodes;
    for (let resource = 0; resource < requests.length; resource++) {
      let spare = allocatable[resource][node] - requested[resource][node] - requests[resource];
      spare -= this.#nominations.kept(node, resource, priority, pod);
      for (let index = first; index < residents.length; index++) spare += amountIn(residents[index].requests, resource);
      this.#spare[resource] = requests[resource] > 0 ? spare : Infinity;
      if (this.#spare[resource] < 0) return false;
    }
    return true;
  }

  #reprieve(attempt: Attempt, node: number, { pod, requests }: Resident): boolean {
    const spare = this.#spare;
    const width = Math.min(requests.length, attempt.demand.requests.length);
    for (let resource = 0; resource < width; resource++) if (requests[resource] > spare[resource]) return false;
    if (attempt.filters.length > 0) {
      attempt.suppose(pod, node, 1);
      if (!attempt.fits(node)) {
        attempt.suppose(pod, node, -1);
        return false;
      }
    }
    for (let resource = 0; resource < width; resource++) spare[resource] -= requests[resource];
    return true;
  }
}

/** If the filters pass without these pods, they are left off the node for `conclude` and the reprieves to put back. */
function clearFilters(attempt: Attempt, node: number, lower: readonly Resident[]): boolean {
  for (const { pod } of lower) attempt.suppose(pod, node, -1);
  if (attempt.fits(node)) return true;
  for (const { pod } of lower) attempt.suppose(pod, node, 1);
  return false;
}

function conclude(
  attempt: Attempt,
  node: number,
  victims: Resident[],
  violations: number,
  isBudgeted: boolean,
): Candidate | undefined {
  if (attempt.filters.length > 0) for (const { pod } of victims) attempt.suppose(pod, node, 1);
  return victims.length > 0 ? { node, victims, violations, isBudgeted } : undefined;
}
