import { amountIn, PODS, type ResourceIndex } from '../cluster/resources.ts';
import { satisfies } from '../cluster/selectors.ts';
import { untoleratedTaint } from '../cluster/tolerations.ts';
import type { PodSetTopologyRequest, ResourceFlavor } from '../model/kueue.ts';
import { labelOf, type Requirement } from '../model/meta.ts';
import type { PodSpec } from '../model/pod.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { Demand } from './demand.ts';
import type { Topologies } from './extensions.ts';
import type { Quota } from './quota.ts';
import type { PodSet, WorkloadTemplate } from './workload.ts';

interface FlavorGroup {
  readonly resources: readonly number[];
  /** Each flavor's quotas are in the order of `resources`. */
  readonly flavors: readonly { readonly flavor: ResourceFlavor; readonly quotas: readonly Quota[] }[];
}

export interface FlavorOption {
  readonly flavor: ResourceFlavor;
  /** In the order of the claim's resources. */
  readonly quotas: readonly Quota[];
  /** Why these pods cannot use the flavor, whatever its quota. */
  readonly refusal: string | undefined;
}

/** The resources of one resource group that some pod sets need, all of one flavor. */
export interface Claim {
  /** One pod set, or those of a topology's pod set group. */
  readonly podSets: readonly number[];
  readonly resources: readonly number[];
  /** Where the amounts of those start among a plan's. */
  readonly start: number;
  /** Empty for a resource that the queue does not cover. */
  readonly options: readonly FlavorOption[];
}

export function asksForTopology(request: PodSetTopologyRequest | undefined): boolean {
  if (!request) return false;
  const { required, preferred, unconstrained, podSetSliceRequiredTopology, podSetSliceSize } = request;
  return (required ?? preferred ?? unconstrained ?? podSetSliceRequiredTopology ?? podSetSliceSize) !== undefined;
}

/** All that a topology looks at to keep a pod off a node. */
export function nodeRulesOf({ tolerations, nodeSelector, affinity }: PodSpec): unknown[] {
  return [tolerations, nodeSelector, affinity?.nodeAffinity];
}

/** A ClusterQueue's resource groups and flavors, without the amounts. It is replaced when any of that changes. */
export class Layout {
  readonly queue: ClusterQueue;
  readonly resources: ResourceIndex;
  readonly groups: readonly FlavorGroup[];
  readonly hasTopology: boolean;
  /** Then every workload is placed in a topology, whether it asks or not. */
  readonly isTopologyOnly: boolean;
  readonly topologies: Topologies | undefined;
  readonly #claims = new WeakMap<WorkloadTemplate, readonly Claim[]>();
  /** Templates that differ only in amounts get the same claims, so that their sizes can be compared. */
  readonly #alike = new Map<string, readonly Claim[]>();

  constructor(queue: ClusterQueue, resources: ResourceIndex, groups: readonly FlavorGroup[], topologies?: Topologies) {
    const inTopology = groups.flatMap(({ flavors }) => flavors.map(({ flavor }) => !!flavor.spec?.topologyName));
    this.queue = queue;
    this.resources = resources;
    this.groups = groups;
    this.hasTopology = inTopology.includes(true);
    this.isTopologyOnly = this.hasTopology && !inTopology.includes(false);
    this.topologies = topologies;
  }

  /** A resource of which no flavor's topology has enough free, even in all its domains together. */
  lackedResource(demand: Demand): number | undefined {
    for (const { podSets, resources, options } of this.claimsOf(demand)) {
      for (const resource of resources) {
        let wanted = 0;
        for (const index of podSets)
          wanted += demand.podSets[index].count * amountIn(demand.podSets[index].requests, resource);
        const hasRoom = ({ flavor, refusal }: FlavorOption) =>
          refusal === undefined && (this.topologies?.freeIn(flavor, resource) ?? Infinity) >= wanted;
        if (!options.some(hasRoom)) return resource;
      }
    }
    return undefined;
  }

  claimsOf({ template, podSets }: Demand): readonly Claim[] {
    let claims = this.#claims.get(template);
    if (!claims) {
      let start = 0;
      claims = podSetGroupsOf(podSets)
        .flatMap((members) => this.#claimsFor(members, podSets))
        .map(({ podSets: members, resources, options }) => {
          start += resources.length;
          return { podSets: members, resources, start: start - resources.length, options };
        });
      const key = JSON.stringify([
        claims.map((one) => [one.podSets, one.resources, one.options.map(({ refusal }) => refusal)]),
        this.hasTopology &&
          podSets.map(({ topologyRequest, template }) => [topologyRequest, nodeRulesOf(template.spec)]),
      ]);
      claims = this.#alike.get(key) ?? claims;
      this.#alike.set(key, claims);
      this.#claims.set(template, claims);
    }
    return claims;
  }

  #claimsFor(members: readonly number[], podSets: readonly PodSet[]): Omit<Claim, 'start'>[] {
    const needed = new Set(members.flatMap((index) => podSets[index].resources));
    const covers = (resource: number) => this.groups.some((group) => group.resources.includes(resource));
    if (covers(PODS)) needed.add(PODS);
    const uncovered = [...needed].find((resource) => !covers(resource));
    if (uncovered !== undefined) return [{ podSets: members, resources: [uncovered], options: [] }];
    return this.groups.flatMap((group) => {
      const resources = group.resources.filter((resource) => needed.has(resource));
      if (resources.length === 0) return [];
      const labelKeys = new Set(group.flavors.flatMap(({ flavor }) => Object.keys(flavor.spec?.nodeLabels ?? {})));
      const options = group.flavors.map(({ flavor, quotas }) => ({
        flavor,
        quotas: quotas.filter((_, position) => needed.has(group.resources[position])),
        refusal: members.map((index) => this.#refusal(podSets[index], flavor, labelKeys)).find(Boolean),
      }));
      return [{ podSets: members, resources, options }];
    });
  }

  #refusal(podSet: PodSet, flavor: ResourceFlavor, labelKeys: ReadonlySet<string>): string | undefined {
    const { name } = flavor.metadata;
    const { nodeTaints = [], tolerations = [], topologyName } = flavor.spec ?? {};
    const { spec } = podSet.template;
    if (topologyName || asksForTopology(podSet.topologyRequest)) {
      const mismatch = this.topologies?.mismatch(podSet, flavor, this.isTopologyOnly);
      if (mismatch) return mismatch;
    }
    const taint = untoleratedTaint(nodeTaints, [...(spec.tolerations ?? []), ...tolerations]);
    if (taint) return `untolerated taint {${taint.key} ${taint.value ?? ''} ${taint.effect} <nil>} in flavor ${name}`;
    return selectsFlavor(spec, flavor, labelKeys) ? undefined : `flavor ${name} doesn't match node affinity`;
  }
}

function podSetGroupsOf(podSets: readonly PodSet[]): number[][] {
  const groups = new Map<string | number, number[]>();
  podSets.forEach(({ topologyRequest }, index) => {
    const key = topologyRequest?.podSetGroupName ?? index;
    groups.set(key, [...(groups.get(key) ?? []), index]);
  });
  return [...groups.values()];
}

/** Only the label keys that some flavor of the group sets are compared. */
function selectsFlavor(spec: PodSpec, flavor: ResourceFlavor, labelKeys: ReadonlySet<string>): boolean {
  const meets = (requirement: Requirement) =>
    !labelKeys.has(requirement.key) || satisfies(requirement, labelOf(flavor.spec?.nodeLabels, requirement.key));
  const terms = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  return (
    Object.entries(spec.nodeSelector ?? {}).every(([key, value]) => meets({ key, operator: 'In', values: [value] })) &&
    (terms.length === 0 || terms.some(({ matchExpressions = [] }) => matchExpressions.every(meets)))
  );
}
