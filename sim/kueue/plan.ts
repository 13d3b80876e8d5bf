import { amountIn, PODS } from '../cluster/resources.ts';
import type { Demand } from './demand.ts';
import type { PlacementRequest } from './extensions.ts';
import { asksForTopology, type Claim, type FlavorOption, type Layout } from './layout.ts';
import type { Quota, Usage } from './quota.ts';
import type { Assignment, PodSet } from './workload.ts';

/** A choice of flavors that was made before, in a list of them. */
interface Choice {
  readonly options: readonly number[];
  readonly assignment: Assignment;
  readonly next: Choice | undefined;
}

/** How much of a quota can be had. */
export type Supply = (quota: Quota) => number;

const NO_REQUESTS: readonly PlacementRequest[] = [];

/** A demand, at some pod counts, in the terms of one ClusterQueue's quotas. */
export class Plan {
  readonly layout: Layout;
  readonly demand: Demand;
  readonly counts: readonly number[];
  readonly claims: readonly Claim[];
  /** Of each claim's resources in turn. */
  readonly amounts: readonly number[];
  /** Why it can never be admitted, in any queue. */
  readonly problem: string | undefined;
  /** The pod set that may be admitted in part, or -1. */
  readonly reducible: number;
  /** The version of the cohort tree at which it was last found not to fit, even by preempting. */
  refusedAt = -1;
  /** Where newer workloads can be preempted, that holds only for those queued at this time or later. */
  refusedFrom = -Infinity;
  /** The version of the cohort tree at which it was last crowded out of every topology, and for which ceiling. */
  crowdedOutAt = -1;
  crowdedOutBelow = 0;
  #choices: Choice | undefined = undefined;
  #smallest: Plan | undefined = undefined;

  constructor(layout: Layout, demand: Demand, counts: readonly number[]) {
    const { podSets } = demand;
    this.layout = layout;
    this.demand = demand;
    this.counts = counts;
    this.claims = layout.claimsOf(demand);
    this.amounts = amountsOf(this.claims, podSets, counts);
    this.problem = podSets.find(({ problem }) => problem)?.problem;
    this.reducible = podSets.findIndex(({ minCount = Infinity }, index) => minCount < counts[index]);
  }

  /** With the fewest pods that it would accept. */
  get smallest(): Plan {
    if (this.reducible < 0) return this;
    this.#smallest ??= this.reducedTo(this.demand.podSets[this.reducible].minCount ?? 0);
    return this.#smallest;
  }

  reducedTo(count: number): Plan {
    return new Plan(this.layout, this.demand, this.counts.with(this.reducible, count));
  }

  /** At its smallest, in some flavors. */
  isCoveredBy(supply: Supply): boolean {
    const { claims, amounts, problem } = this.smallest;
    const isMet = ({ options, start }: Claim) => options.some((option) => covers(option, amounts, start, supply));
    return problem === undefined && claims.every(isMet);
  }

  /** Whether it is like the other, but for fewer or smaller pods. */
  fitsWithin(other: Plan): boolean {
    if (this.claims !== other.claims) return false;
    const { podSets } = other.demand;
    return this.demand.podSets.every(
      ({ resources, requests }, index) =>
        this.counts[index] <= other.counts[index] &&
        resources.every((resource) => requests[resource] <= amountIn(podSets[index].requests, resource)),
    );
  }

  /** `options` has the chosen one's position for each claim. */
  assignmentFor(options: readonly number[]): Assignment {
    const { length } = this.claims;
    for (let choice = this.#choices; choice; choice = choice.next) {
      let claim = 0;
      while (claim < length && choice.options[claim] === options[claim]) claim++;
      if (claim === length) return choice.assignment;
    }
    const chosen = options.slice(0, length);
    this.#choices = { options: chosen, assignment: this.#assign(chosen), next: this.#choices };
    return this.#choices.assignment;
  }

  #assign(options: readonly number[]): Assignment {
    const { queue, isTopologyOnly } = this.layout;
    const chosen = this.claims.map((claim, position) => claim.options[options[position]]);
    const parts = this.counts.map((_, index) => this.#partOf(index, chosen));
    let requests = NO_REQUESTS;
    let delayedRequests = NO_REQUESTS;
    const podSets = this.demand.podSets.map((podSet, index) => {
      const count = this.counts[index];
      const used = chosen.filter(
        ({ quotas }, position) =>
          this.claims[position].podSets.includes(index) && quotas.some((quota) => parts[index].quotas.includes(quota)),
      );
      const flavors = used.map(({ flavor }) => flavor);
      if (flavors.length === 1 && (isTopologyOnly || asksForTopology(podSet.topologyRequest))) {
        const request = { podSet, index, count, flavor: flavors[0], need: undefined };
        if (queue.delaysTopology(flavors[0])) delayedRequests = delayedRequests.concat([request]);
        else requests = requests.concat([request]);
      }
      return { podSet, count, flavors };
    });
    return { queue, podSets, parts, usage: totalOf(parts), requests, delayedRequests, runsAs: undefined };
  }

  /** What one pod set takes, with this option for each claim. */
  #partOf(index: number, chosen: readonly FlavorOption[]): Usage {
    if (this.counts.length === 1 && chosen.length === 1) return { quotas: chosen[0].quotas, amounts: this.amounts };
    const podSet = this.demand.podSets[index];
    const quotas: Quota[] = [];
    const amounts: number[] = [];
    this.claims.forEach((claim, position) => {
      claim.resources.forEach((resource, slot) => {
        if (!claim.podSets.includes(index) || (resource !== PODS && !podSet.resources.includes(resource))) return;
        quotas.push(chosen[position].quotas[slot]);
        amounts.push(this.counts[index] * perPod(podSet, resource));
      });
    });
    return { quotas, amounts };
  }
}

export function covers(option: FlavorOption, amounts: readonly number[], start: number, supply: Supply): boolean {
  return option.refusal === undefined && option.quotas.every((quota, slot) => amounts[start + slot] <= supply(quota));
}

function amountsOf(claims: readonly Claim[], podSets: readonly PodSet[], counts: readonly number[]): number[] {
  const amounts: number[] = [];
  for (const claim of claims)
    for (const resource of claim.resources)
      amounts.push(claim.podSets.reduce((sum, index) => sum + counts[index] * perPod(podSets[index], resource), 0));
  // An array that was pushed to has room to spare.
  return amounts.slice();
}

function perPod(podSet: PodSet, resource: number): number {
  return resource === PODS ? 1 : amountIn(podSet.requests, resource);
}

export function totalOf(parts: readonly Usage[]): Usage {
  if (parts.length === 1) return parts[0];
  const totals = new Map<Quota, number>();
  for (const { quotas, amounts } of parts)
    for (const [i, quota] of quotas.entries()) totals.set(quota, (totals.get(quota) ?? 0) + amounts[i]);
  return { quotas: [...totals.keys()], amounts: [...totals.values()] };
}

/** What an assignment still takes once these pods, by pod set, are no longer needed. */
export function usageAfterReclaim(assignment: Assignment, reclaimable: readonly number[] | undefined): Usage {
  if (!reclaimable) return assignment.usage;
  return totalOf(
    assignment.podSets.map(({ podSet, count }, index) => {
      const part = assignment.parts[index];
      const needed = Math.max(0, podSet.count - reclaimable[index]);
      return needed >= count
        ? part
        : { quotas: part.quotas, amounts: part.amounts.map((all) => (all / count) * needed) };
    }),
  );
}
