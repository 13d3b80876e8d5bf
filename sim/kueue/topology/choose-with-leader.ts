import { RELEASE } from '../release.ts';
import type { Layout } from './choose-domains.ts';
import { NO_DOMAIN } from './domain-tree.ts';
import { LeaderFit, type PodCounts } from './pod-counts.ts';
import { bestFit, childrenOf, type Share, sorted, spread } from './spread.ts';

interface Party {
  /** `NO_DOMAIN` where the domains that were chosen turn out too small. */
  leader: number;
  /** It lists the leader's domain too, even if no worker joins it there. */
  workers: Share[];
}

const STRANDED: Party = { leader: NO_DOMAIN, workers: [] };

/** The leaves of a leader and its `count` workers. Undefined if no domains seem to hold them. */
export function chooseWithLeader(room: PodCounts, layout: Layout, count: number): Party | undefined {
  const { mode, fillsGaps } = layout;
  let { level } = layout;
  let domains = oneDomain(room, level, count, fillsGaps);
  while (!domains && mode === 'preferred' && level > 0) domains = oneDomain(room, --level, count, fillsGaps);
  if (mode !== 'required') domains ??= severalDomains(room, level, count, fillsGaps);
  if (!domains) return undefined;
  let party = seat(room, domains, count, fillsGaps);
  for (; level < room.tree.lowestLevel; level++)
    party = seat(room, sorted(room, childrenOf(room, party.workers), fillsGaps), count, fillsGaps);
  return party;
}

/** Those where the leader fits come first, by the workers that can join it. */
function ranked(room: PodCounts, level: number, fillsGaps: boolean): number[] {
  const { leaderFit, besideLeader } = room;
  const direction = fillsGaps ? 1 : -1;
  return room.tree
    .domainsAt(level)
    .filter((domain) => room.isOfUse(domain))
    .sort((a, b) => leaderFit[b] - leaderFit[a] || (besideLeader[a] - besideLeader[b]) * direction || a - b);
}

function hostsLeader({ leaderFit }: PodCounts, domain: number): boolean {
  return leaderFit[domain] === LeaderFit.Fits;
}

function holdsAll(room: PodCounts, domain: number, workers: number): boolean {
  return hostsLeader(room, domain) && room.besideLeader[domain] >= workers;
}

/** The domain at `position`, unless it holds everybody and a later one seems to do so more tightly. */
function choiceAt(room: PodCounts, domains: number[], position: number, workers: number, fillsGaps: boolean): number {
  if (fillsGaps || !holdsAll(room, domains[position], workers)) return domains[position];
  const rivals = RELEASE.miscountsLeaders
    ? domains
    : domains.filter((one, at) => at <= position || hostsLeader(room, one));
  return bestFit(rivals, position, room.besideLeader, workers);
}

function oneDomain(room: PodCounts, level: number, count: number, fillsGaps: boolean): number[] | undefined {
  const domains = ranked(room, level, fillsGaps);
  const suffices = (one: number) =>
    fillsGaps && RELEASE.miscountsLeaders ? room.pods[one] >= count : holdsAll(room, one, count);
  const found = (fillsGaps ? domains : [choiceAt(room, domains, 0, count, false)]).find(suffices);
  return found === undefined ? undefined : [found];
}

function severalDomains(room: PodCounts, level: number, count: number, fillsGaps: boolean): number[] | undefined {
  const domains = ranked(room, level, fillsGaps);
  const chosen = [];
  let left = count;
  for (let position = 0; hostsLeader(room, domains[position]); position++) {
    const domain = choiceAt(room, domains, position, left, fillsGaps);
    chosen.push(domain);
    left -= room.besideLeader[domain];
    if (!hostsLeader(room, domain)) continue;
    const rest = spread(sorted(room, domains.slice(position + 1), fillsGaps), room.pods, left, fillsGaps);
    return rest && [...chosen, ...rest.map((share) => share.domain)];
  }
  return undefined;
}

/** Fills domains in their order, with the leader in the first that can take it. */
function seat(room: PodCounts, domains: number[], count: number, fillsGaps: boolean): Party {
  const taken = new Map<number, number>();
  let left = count;
  for (const position of domains.keys()) {
    const domain = choiceAt(room, domains, position, left, fillsGaps);
    const units = Math.min(room.besideLeader[domain], left);
    taken.set(domain, units + (taken.get(domain) ?? 0));
    left -= units;
    if (!hostsLeader(room, domain)) continue;
    const rest = spread(domains.slice(position + 1), room.pods, left, fillsGaps);
    const shares = [...taken].map(([one, pods]) => ({ domain: one, units: pods }));
    return rest ? { leader: domain, workers: [...shares, ...rest] } : STRANDED;
  }
  return STRANDED;
}
