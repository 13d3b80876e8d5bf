import { NO_DOMAIN } from './domain-tree.ts';
import type { Counts } from './pod-counts.ts';
import { childrenOf, type Share, sorted, spread } from './spread.ts';

/** How a pod set wants to be laid out. */
export interface Layout {
  level: number;
  /** A `preferred` level widens until the pods fit; `unconstrained` pods may scatter over the level. */
  mode: 'required' | 'preferred' | 'unconstrained';
  /** Use up the fullest domains first (LeastFreeCapacity) instead of as few as possible (BestFit). */
  fillsGaps: boolean;
}

/**
 * The leaves that take `count` pods, with their numbers of pods. Undefined if they do not fit. Filling gaps gives an
 * overdrawn leaf a negative number.
 */
export function chooseDomains(room: Counts, layout: Layout, count: number): Share[] | undefined {
  const slices = Math.floor(count / room.sliceSize);
  if (slices === 0) return [];
  const { mode, fillsGaps } = layout;
  let { level } = layout;
  let tightest = tightestAt(room, level, slices);
  while (tightest === NO_DOMAIN && mode === 'preferred' && level > 0) tightest = tightestAt(room, --level, slices);
  let shares: Share[] | undefined;
  if (tightest !== NO_DOMAIN) shares = [{ domain: tightest, units: slices }];
  else if (mode !== 'required') shares = scatter(room, level, slices, fillsGaps);

  // Down to the slices' level, the chosen domains pool their children. Below it, each keeps its own pods.
  for (; shares && level < room.sliceLevel; level++)
    shares = spread(sorted(room, childrenOf(room, shares), fillsGaps), room.slices, slices, fillsGaps);
  if (!shares) return undefined;
  for (const share of shares) share.units *= room.sliceSize;
  for (; level < room.tree.lowestLevel; level++)
    shares = shares.flatMap((share): Share[] => {
      const children = sorted(room, childrenOf(room, [share]), fillsGaps);
      if (share.units < 0) return [{ domain: children[0], units: share.units }];
      return spread(children, room.pods, share.units, fillsGaps) ?? [];
    });
  return shares;
}

/** The domain of a level that holds everything with the least room to spare. */
function tightestAt(room: Counts, level: number, needed: number): number {
  const { pods, slices } = room;
  let best = NO_DOMAIN;
  for (const domain of room.candidates(level, needed, needed)) {
    if (slices[domain] < needed) continue;
    if (best === NO_DOMAIN || (slices[domain] - slices[best] || pods[domain] - pods[best]) < 0) best = domain;
  }
  return best;
}

/** Over several domains of one level. */
function scatter(room: Counts, level: number, slices: number, fillsGaps: boolean): Share[] | undefined {
  if (!room.holds(slices) && (fillsGaps || room.overdrawn === 0)) return undefined;
  const all = fillsGaps && room.overdrawn === 0 ? room.candidates(level, 1, slices) : room.domainsAt(level);
  return spread(sorted(room, all, fillsGaps), room.slices, slices, fillsGaps);
}
