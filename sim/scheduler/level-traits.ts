import { NO_NODE } from '../cluster/node-table.ts';
import type { Attempt } from './attempt.ts';
import type { DomainLimit } from './domain-limit.ts';
import type { NodeRules } from './node-rules.ts';
import { type Domains, NO_DOMAIN } from './topology.ts';

/** Labels with more values than this would give nearly every group a level of its own. */
const MOST_FENCED_DOMAINS = 16;
const NONE: readonly never[] = [];

/** The domains of one label that are closed to a group until one of its counters changes. */
interface Fence {
  readonly domains: Domains;
  readonly closed: readonly number[];
}

/** What decides how much of a node a group could have. */
export interface LevelTraits {
  /** The same for equal traits. */
  readonly key: string;
  readonly rules: NodeRules;
  readonly priority: number;
  readonly mayPreempt: boolean;
  /** Those that its groups request. */
  readonly resources: readonly number[];
  readonly fences: readonly Fence[];
  /** Limits that so many groups share that the level follows them for all. */
  readonly limits: readonly DomainLimit[];
  /** A resource that they ask more of than any node has, or -1. */
  readonly oversize: number;
  /** Whether room is all that they wait for. */
  readonly isPlain: boolean;
}

/** Each of the attempt's limits is either its group's `own` to watch, or one of the level's `limits`. */
export function traitsOf(attempt: Attempt, own: readonly DomainLimit[], limits: readonly DomainLimit[]): LevelTraits {
  const { rules, priority, requests } = attempt.demand;
  const { isPlain } = attempt;
  const mayPreempt = mayFindVictims(attempt);
  const fences = own.length === 0 ? NONE : firmLimits(attempt, own).flatMap(fenceOf);
  const resources = [];
  let oversize = -1;
  let key = `${rules.id} ${priority} ${mayPreempt} ${isPlain}`;
  for (let resource = 0; resource < requests.length; resource++) {
    if (requests[resource] === 0) continue;
    const isFirstOversize = oversize < 0 && rules.isOversize(resource, requests[resource]) && rules.count > 0;
    if (isFirstOversize) oversize = resource;
    resources.push(resource);
    key += isFirstOversize ? ` ${resource}!` : ` ${resource}`;
  }
  for (const { domains, closed } of fences) key += ` ${domains.label}=${closed}`;
  for (const limit of limits) key += ` ${limit.key}`;
  return { key, rules, priority, mayPreempt, resources, fences, limits, oversize, isPlain };
}

export function mayFindVictims({ mayPreempt, nominatedNode }: Attempt): boolean {
  return mayPreempt && nominatedNode === NO_NODE;
}

/** Those that preempting cannot get round. */
export function firmLimits({ mayPreempt, demand }: Attempt, limits: readonly DomainLimit[]): DomainLimit[] {
  return limits.filter((limit) => !mayPreempt || limit.isFirmFor(demand.priority));
}

function fenceOf(limit: DomainLimit): Fence[] {
  const { domains } = limit.counter.topology;
  if (limit.isLocal || domains.limit > MOST_FENCED_DOMAINS) return [];
  const closed = [];
  for (let domain = NO_DOMAIN; domain < domains.limit; domain++) if (!limit.allows(domain)) closed.push(domain);
  return closed.length > 0 ? [{ domains, closed }] : [];
}
