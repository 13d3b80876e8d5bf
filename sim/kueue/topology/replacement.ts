import { RELEASE } from '../release.ts';
import { chooseDomains } from './choose-domains.ts';
import { compareValues } from './domain-tree.ts';
import type { Leaf } from './leaf.ts';
import type { Need } from './need.ts';
import { type Allotment, allotmentsOf, type PodSetPlacement, type TopologyPlacement } from './placement.ts';
import { PodCounts } from './pod-counts.ts';
import type { RoomCache } from './room-cache.ts';

/** Names the domain in which the replacement has to be: that of a broken slice, or the required one. */
function confinement({ slicing, layout }: Need, kept: readonly Allotment[], missing: number): string | undefined {
  const domainOf = ({ values }: Leaf, level: number) => values.slice(0, level + 1).join();
  if (kept.length === 0) return undefined;
  if (missing % slicing.size === 0)
    return layout.mode === 'required' ? domainOf(kept[0].leaf, layout.level) : undefined;
  const podsByDomain = new Map<string, number>();
  for (const { leaf, pods } of kept) {
    const domain = domainOf(leaf, slicing.level);
    podsByDomain.set(domain, (podsByDomain.get(domain) ?? 0) + pods);
  }
  return [...podsByDomain].find(([, pods]) => (pods + missing) % slicing.size === 0)?.[0];
}

function isWithin({ values }: Leaf, domain: string): boolean {
  return values.join().startsWith(RELEASE.matchesDomainsByPrefix ? domain : `${domain},`);
}

function withReplacement({ need, allotments }: PodSetPlacement, failed: Leaf, cache: RoomCache) {
  const { topology } = need;
  topology.refresh();
  const kept = allotments.filter(({ leaf }) => leaf !== failed);
  const missing = allotments.find(({ leaf }) => leaf === failed)?.pods ?? 0;
  if (kept.some(({ leaf }) => leaf.usableCount === 0)) return undefined;
  const within = confinement(need, kept, missing);
  const room = cache.roomOf(need);
  const pods = (leaf: number) =>
    within !== undefined && !isWithin(topology.leafAt(leaf), within) ? 0 : room.pods(leaf);
  const slicing = missing % need.slicing.size === 0 ? need.slicing : { ...need.slicing, size: 1 };
  const shares = chooseDomains(new PodCounts(topology.tree, { pods }, slicing, false), need.layout, missing);
  if (!shares || shares.some(({ units }) => units < 0)) return undefined;
  const merged = new Map<Leaf, number>();
  for (const allotment of [...kept, ...allotmentsOf(need, shares)])
    merged.set(allotment.leaf, (merged.get(allotment.leaf) ?? 0) + allotment.pods);
  return [...merged]
    .map(([leaf, count]) => ({ leaf, pods: count }))
    .sort((a, b) => compareValues(a.leaf.values, b.leaf.values));
}

/** Moves what a held placement has on a failed node to others, preempting nobody. Returns whether there was room. */
export function replaceNode(placement: TopologyPlacement, hostname: string, cache: RoomCache): boolean {
  for (const podSet of placement.podSets) {
    const failed = podSet.allotments.find(({ leaf }) => leaf.values.at(-1) === hostname);
    if (!failed) continue;
    const allotments = withReplacement(podSet, failed.leaf, cache);
    if (!allotments) return false;
    placement.release();
    podSet.allotments = allotments;
    placement.hold();
  }
  return true;
}
