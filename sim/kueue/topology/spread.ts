import type { Counts } from './pod-counts.ts';

/** What one domain takes, in slices, or in pods below the slices' level. */
export interface Share {
  domain: number;
  units: number;
}

/** By room for slices, then with the fewest pods left over, then by label values. */
export function sorted(room: Counts, domains: number[], fillsGaps: boolean): number[] {
  const { slices, pods } = room;
  const direction = fillsGaps ? 1 : -1;
  return domains.sort((a, b) => (slices[a] - slices[b]) * direction || pods[a] - pods[b] || a - b);
}

export function childrenOf(room: Counts, shares: readonly Share[]): number[] {
  const { firstChild } = room.tree;
  const children = [];
  for (const { domain } of shares)
    for (let child = firstChild[domain]; child < firstChild[domain + 1]; child++)
      if (room.isOfUse(child)) children.push(child);
  return children;
}

/** Fills domains in their order. BestFit ends with the tightest one that holds the remainder. */
export function spread(
  domains: number[],
  capacity: Int32Array,
  count: number,
  fillsGaps: boolean,
): Share[] | undefined {
  const shares: Share[] = [];
  let left = count;
  for (let position = 0; left > 0; position++) {
    if (position === domains.length) return undefined;
    const domain = fillsGaps ? domains[position] : bestFit(domains, position, capacity, left);
    const units = Math.min(capacity[domain], left);
    if (units !== 0) shares.push({ domain, units });
    left -= units;
  }
  return shares;
}

/** The domain at `from`, unless it holds `needed` and a later one does so more tightly. */
export function bestFit(domains: readonly number[], from: number, capacity: Int32Array, needed: number): number {
  let best = domains[from];
  for (let position = from + 1; capacity[best] > needed && position < domains.length; position++) {
    const domain = domains[position];
    if (capacity[domain] >= needed && capacity[domain] < capacity[best]) best = domain;
  }
  return best;
}
