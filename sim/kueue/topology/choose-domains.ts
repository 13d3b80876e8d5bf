import { NO_DOMAIN } from './domain-tree.ts';
import type { PodCounts } from './pod-counts.ts';

/** How a pod set wants to be laid out. */
export interface Layout {
  level: number;
  /** A `preferred` level widens until the pods fit; `unconstrained` pods may scatter over the level. */
  mode: 'required' | 'preferred' | 'unconstrained';
  /** Use up the fullest domains first (LeastFreeCapacity) instead of as few as possible (BestFit). */
  fillsGaps: boolean;
}

/** What one domain takes, in slices, or in pods below the slices' level. */
export interface Share {
  domain: number;
  units: number;
  hasLeader: boolean;
}

/** The leaves that take `count` pods and the leader, with their numbers of pods. Undefined if they do not fit. */
export function chooseDomains(room: PodCounts, layout: Layout, count: number): Share[] | undefined {
  const slices = Math.floor(count / room.sliceSize);
  if (slices === 0 && !room.hasLeader) return [];
  let { level } = layout;
  let tightest = tightestAt(room, level, slices);
  while (tightest === NO_DOMAIN && layout.mode === 'preferred' && level > 0)
    tightest = tightestAt(room, --level, slices);
  let shares: Share[] | undefined;
  if (tightest !== NO_DOMAIN) shares = [{ domain: tightest, units: slices, hasLeader: room.hasLeader }];
  else if (layout.mode !== 'required') shares = scatter(room, level, slices, layout.fillsGaps);

  // Down to the slices' level, the chosen domains pool their children. Below it, each keeps its own pods.
  for (; shares && level < room.sliceLevel; level++)
    shares = fill(room, sorted(room, childrenOf(room, shares), layout.fillsGaps), slices, layout.fillsGaps);
  if (!shares) return undefined;
  for (const share of shares) share.units *= room.sliceSize;
  for (; level < room.tree.lowestLevel; level++)
    shares = shares.flatMap((share): Share[] => {
      const children = sorted(room, childrenOf(room, [share]), layout.fillsGaps);
      return spread(children, room.pods, share.units, layout.fillsGaps) ?? [];
    });
  return shares;
}

/** The domain of a level that holds everything with the least room to spare. */
function tightestAt(room: PodCounts, level: number, slices: number): number {
  const { pods, leaders, hasLeader } = room;
  const capacity = hasLeader ? room.besideLeader : room.slices;
  let best = NO_DOMAIN;
  for (const domain of room.candidates(level, slices, slices)) {
    if (capacity[domain] < slices || (hasLeader && leaders[domain] === 0)) continue;
    const order = best === NO_DOMAIN ? -1 : capacity[domain] - capacity[best];
    if (order < 0 || (order === 0 && !hasLeader && pods[domain] < pods[best])) best = domain;
  }
  return best;
}

/** Over several domains of one level. A leader goes where most workers can join it. */
function scatter(room: PodCounts, level: number, slices: number, fillsGaps: boolean): Share[] | undefined {
  if (room.totalSlices < slices) return undefined;
  const all = fillsGaps && !room.hasLeader ? room.candidates(level, 1, slices) : room.tree.domainsAt(level);
  const domains = sorted(room, all, fillsGaps);
  if (!room.hasLeader) return fill(room, domains, slices, fillsGaps);
  const { besideLeader } = room;
  const hosts = domains.filter((domain) => room.leaders[domain] > 0);
  const [host] = hosts.sort((a, b) => (besideLeader[b] - besideLeader[a]) * (fillsGaps ? -1 : 1) || a - b);
  return host === undefined ? undefined : fill(room, startingWith(host, domains), slices, fillsGaps);
}

function startingWith(first: number, domains: readonly number[]): number[] {
  return [first, ...domains.filter((domain) => domain !== first)];
}

function childrenOf(room: PodCounts, shares: readonly Share[]): number[] {
  const { firstChild } = room.tree;
  const children = [];
  for (const { domain } of shares)
    for (let child = firstChild[domain]; child < firstChild[domain + 1]; child++)
      if (room.isOfUse(child)) children.push(child);
  return children;
}

/** By room for slices, then with the fewest pods left over, then by label values. */
function sorted(room: PodCounts, domains: number[], fillsGaps: boolean): number[] {
  const { slices, pods } = room;
  const direction = fillsGaps ? 1 : -1;
  return domains.sort((a, b) => (slices[a] - slices[b]) * direction || pods[a] - pods[b] || a - b);
}

/** Spreads slices, and the leader if there is one: in the first domain that can take it, or else where it costs least. */
function fill(room: PodCounts, domains: number[], slices: number, fillsGaps: boolean): Share[] | undefined {
  if (!room.hasLeader) return spread(domains, room.slices, slices, fillsGaps);
  const hosts = domains.filter((domain) => room.leaders[domain] > 0);
  if (hosts.length === 0) return undefined;
  const cheapest = hosts.reduce((best, domain) => (room.leaderCost(domain) < room.leaderCost(best) ? domain : best));
  return (
    spreadWithLeader(room, domains, slices, fillsGaps) ??
    spreadWithLeader(room, startingWith(cheapest, domains), slices, fillsGaps)
  );
}

function spreadWithLeader(room: PodCounts, domains: number[], count: number, fillsGaps: boolean): Share[] | undefined {
  const { pods, besideLeader, leaders } = room;
  const position = domains.findIndex((domain) => leaders[domain] > 0);
  const shares: Share[] = [];
  let left = count;
  for (const domain of domains.slice(0, position)) {
    const units = Math.min(pods[domain], left);
    shares.push({ domain, units, hasLeader: false });
    left -= units;
  }
  const hosts = domains.filter((domain) => leaders[domain] > 0);
  const host = fillsGaps ? hosts[0] : bestFit(hosts, 0, besideLeader, left);
  const units = Math.min(besideLeader[host], left);
  const rest = spread(domains.slice(position + 1), pods, left - units, fillsGaps);
  return rest && [...shares, { domain: host, units, hasLeader: true }, ...rest];
}

/** Fills domains in their order. BestFit ends with the tightest one that holds the remainder. */
function spread(domains: number[], capacity: Int32Array, count: number, fillsGaps: boolean): Share[] | undefined {
  const shares: Share[] = [];
  let left = count;
  for (let position = 0; left > 0; position++) {
    if (position === domains.length) return undefined;
    const domain = fillsGaps ? domains[position] : bestFit(domains, position, capacity, left);
    const units = Math.min(capacity[domain], left);
    if (units > 0) shares.push({ domain, units, hasLeader: false });
    left -= units;
  }
  return shares;
}

/** The domain at `from`, unless it holds `needed` and a later one does so more tightly. */
function bestFit(domains: readonly number[], from: number, capacity: Int32Array, needed: number): number {
  let best = domains[from];
  for (let position = from + 1; capacity[best] > needed && position < domains.length; position++) {
    const domain = domains[position];
    if (capacity[domain] >= needed && capacity[domain] < capacity[best]) best = domain;
  }
  return best;
}
