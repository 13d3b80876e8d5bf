import { amountIn, PODS } from '../cluster/resources.ts';
import type { Demand } from './demand.ts';
import type { PlacementRequest } from './extensions.ts';
import { asksForTopology, type Claim, type Layout } from './layout.ts';
import type { Quota, Usage } from './quota.ts';
import type { Assignment, PodSet, PodSetAssignment } from './workload.ts';

/** One step of a choice of flavors: the assignment so far, or the steps that follow it by option. */
interface Choice {
  assignment?: Assignment;
  readonly next: (Choice | undefined)[];
}

/** A demand, at some pod counts, in the terms of one ClusterQueue's quotas. */
export class Plan {
  readonly layout: Layout;
  readonly demand: Demand;
  readonly counts: readonly number[];
  readonly claims: readonly Claim[];
  /** By claim, in the order of its resources. */
  readonly amounts: readonly (readonly number[])[];
  /** Why it can never be admitted, in any queue. */
  readonly problem: string | undefined;
  /** The pod set that may be admitted in part, or -1. */
  readonly reducible: number;
  /** The version of the cohort tree at which it was last found not to fit, even by preempting. */
  refusedAt = -1;
  /** Where newer workloads can be preempted, that holds only for those queued at this time or later. */
  refusedFrom = -Infinity;
  #choices: Choice | undefined = undefined;
  #smallest: Plan | undefined = undefined;

  constructor(layout: Layout, demand: Demand, counts: readonly number[]) {
    const { podSets } = demand;
    this.layout = layout;
    this.demand = demand;
    this.counts = counts;
    this.claims = layout.claimsOf(demand);
    this.amounts = this.claims.map((claim) =>
      claim.resources.map((resource) =>
        claim.podSets.reduce((sum, index) => sum + counts[index] * perPod(podSets[index], resource), 0),
      ),
    );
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

  /** `options` has the chosen one's position for each claim. */
  assignmentFor(options: readonly number[]): Assignment {
    this.#choices ??= { next: [] };
    let choice = this.#choices;
    for (let claim = 0; claim < this.claims.length; claim++) choice = choice.next[options[claim]] ??= { next: [] };
    choice.assignment ??= this.#assign(options);
    return choice.assignment;
  }

  #assign(options: readonly number[]): Assignment {
    const { queue, isTopologyOnly } = this.layout;
    const podSets: PodSetAssignment[] = [];
    const parts: Usage[] = [];
    const requests: PlacementRequest[] = [];
    const delayedRequests: PlacementRequest[] = [];
    this.demand.podSets.forEach((podSet, index) => {
      const count = this.counts[index];
      const quotas: Quota[] = [];
      const amounts: number[] = [];
      const flavors = this.claims.flatMap((claim, position) => {
        const option = claim.options[options[position]];
        const before = quotas.length;
        claim.resources.forEach((resource, slot) => {
          if (!claim.podSets.includes(index) || (resource !== PODS && !podSet.resources.includes(resource))) return;
          quotas.push(option.quotas[slot]);
          amounts.push(count * perPod(podSet, resource));
        });
        return quotas.length > before ? [option.flavor] : [];
      });
      podSets.push({ podSet, count, flavors });
      parts.push({ quotas, amounts });
      if (flavors.length === 1 && (isTopologyOnly || asksForTopology(podSet.topologyRequest)))
        (queue.delaysTopology(flavors[0]) ? delayedRequests : requests).push({
          podSet,
          index,
          count,
          flavor: flavors[0],
        });
    });
    return { queue, podSets, parts, usage: totalOf(parts), requests, delayedRequests };
  }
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
