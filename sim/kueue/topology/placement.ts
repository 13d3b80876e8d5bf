import type { TopologyAssignment } from '../../model/kueue.ts';
import type { Placement } from '../extensions.ts';
import type { Leaf } from './leaf.ts';
import type { Need } from './need.ts';
import type { Share } from './spread.ts';

export interface Allotment {
  readonly leaf: Leaf;
  readonly pods: number;
}

/** Where one pod set goes. */
export interface PodSetPlacement {
  /** The pod set's position in its workload. */
  readonly index: number;
  readonly need: Need;
  /** In order of label values, which is the order of the pods' ranks. */
  allotments: readonly Allotment[];
  /** It was given no domain, or a negative share of one. */
  readonly isInvalid?: boolean;
}

export class TopologyPlacement implements Placement {
  readonly podSets: readonly PodSetPlacement[];

  constructor(podSets: readonly PodSetPlacement[]) {
    this.podSets = podSets;
  }

  get isInvalid(): boolean {
    return this.podSets.some((part) => part.isInvalid);
  }

  hold(): void {
    this.#assign(1);
  }

  release(): void {
    this.#assign(-1);
  }

  fits(): boolean {
    for (const { need, allotments } of this.podSets) {
      need.topology.refresh();
      for (const { leaf, pods } of allotments) if (leaf.roomFor(need.requests, false) < pods) return false;
    }
    return true;
  }

  covers(index: number): boolean {
    return this.podSets.some((part) => part.index === index);
  }

  /** A pod set's `topologyAssignment`, as the API shows it. */
  assignmentOf(index: number): TopologyAssignment | undefined {
    const podSet = this.podSets.find((part) => part.index === index);
    if (!podSet) return undefined;
    const { topology } = podSet.need;
    const levels = topology.assignedLevels;
    const domains = podSet.allotments.map(({ leaf }) => topology.assignedValues(leaf));
    const slice = {
      domainCount: domains.length,
      valuesPerLevel: levels.map((_, level) => ({ individual: { roots: domains.map((values) => values[level]) } })),
      podCounts: { individual: podSet.allotments.map(({ pods }) => pods) },
    };
    return { levels, slices: domains.length > 0 ? [slice] : [] };
  }

  #assign(sign: number): void {
    for (const { need, allotments } of this.podSets)
      for (const { leaf, pods } of allotments) need.topology.assign(leaf, need.requests, sign * pods);
  }
}

export function allotmentsOf({ topology }: Need, shares: Share[]): Allotment[] {
  if (shares.length > 1) shares.sort((a, b) => a.domain - b.domain);
  return shares.map(({ domain, units }) => ({ leaf: topology.leafAt(domain), pods: units }));
}

/** Reads either form of a recorded assignment. */
export function recordedAllotments({ topology }: Need, { domains = [], slices = [] }: TopologyAssignment): Allotment[] {
  const unpacked = slices.flatMap(({ domainCount, valuesPerLevel, podCounts }) =>
    Array.from({ length: domainCount }, (_, index) => ({
      values: valuesPerLevel.map(
        ({ universal, individual }) =>
          universal ?? `${individual?.prefix ?? ''}${individual?.roots[index]}${individual?.suffix ?? ''}`,
      ),
      count: podCounts.universal ?? podCounts.individual?.[index] ?? 0,
    })),
  );
  topology.refresh();
  return [...domains, ...unpacked].map(({ values, count }) => ({
    leaf: topology.leafOf(topology.isByHostname ? values.slice(-1) : values),
    pods: count,
  }));
}
