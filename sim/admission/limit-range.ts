import type { Draws } from '../model/draws.ts';
import type { PersistentVolumeClaim } from '../model/placement.ts';
import type { LimitRange, LimitRangeItem } from '../model/policy.ts';
import { type Amount, type Amounts, amountsOf, orElse } from './amount.ts';
import { Checks } from './checks.ts';
import { NO_REQUIREMENTS, type PodResources, type Requirements } from './pod-resources.ts';

export interface Limits extends Record<Exclude<keyof LimitRangeItem, 'type'>, Amounts> {
  type: string;
}

/** A Container item fills its own gaps: `default` from `max`, and `defaultRequest` from `default` or else `min`. */
export function limitsOf({ spec }: LimitRange): Limits[] {
  return (spec?.limits ?? []).map((item) => {
    const limits = {
      type: item.type,
      min: amountsOf(item.min),
      max: amountsOf(item.max),
      default: amountsOf(item.default),
      defaultRequest: amountsOf(item.defaultRequest),
      maxLimitRequestRatio: amountsOf(item.maxLimitRequestRatio),
    };
    if (item.type !== 'Container') return limits;
    limits.default = orElse(limits.default, limits.max);
    limits.defaultRequest = orElse(orElse(limits.defaultRequest, limits.default), limits.min);
    return limits;
  });
}

/** Where several LimitRanges give a default for one resource, the first wins. */
export function containerDefaults(items: readonly Limits[]): Requirements {
  return items
    .filter(({ type }) => type === 'Container')
    .reduce(
      ({ requests, limits }, item) => ({
        requests: orElse(requests, item.defaultRequest),
        limits: orElse(limits, item.default),
      }),
      NO_REQUIREMENTS,
    );
}

/** One resource of one container or pod, against one bound. */
interface Subject {
  type: string;
  resource: string;
  bound: Amount;
  request: Amount | undefined;
  limit: Amount | undefined;
}

function rangeFault(end: 'minimum' | 'maximum', subject: Subject, draws: Draws): string | undefined {
  const { type, resource, bound } = subject;
  const rule = () => `${end} ${resource} usage per ${type} is ${bound.text()}`;
  const sides = end === 'minimum' ? (['request', 'limit'] as const) : (['limit', 'request'] as const);
  const needed = type === 'PersistentVolumeClaim' ? 'request' : sides[0];
  if (!subject[needed]) return `${rule()}.  No ${needed} is specified`;
  for (const side of sides) {
    const amount = subject[side];
    const excess = amount ? amount.milli(draws) - bound.milli() : 0;
    if (end === 'minimum' ? excess < 0 : excess > 0) return `${rule()}, but ${side} is ${amount?.text(draws)}`;
  }
  return undefined;
}

function ratioFault({ type, resource, bound, request, limit }: Subject, draws: Draws): string | false {
  const fault = (why: string) => `${resource} max limit to request ratio per ${type} is ${bound.text()}, but ${why}`;
  if (!request?.milli(draws)) return fault('no request is specified or request is 0');
  if (!limit?.milli(draws)) return fault('no limit is specified or limit is 0');
  const ratio = limit.milli(draws) / request.milli(draws);
  return ratio * 1000 > bound.milli() && fault(`provided ratio is ${ratio.toFixed(6)}`);
}

function checkBounds(checks: Checks, item: Limits, { requests, limits }: Requirements): void {
  const apply = (bounds: Amounts, fault: (subject: Subject, draws: Draws) => string | false | undefined) => {
    for (const [resource, bound] of bounds) {
      const subject = {
        type: item.type,
        resource,
        bound,
        request: requests.get(resource),
        limit: limits.get(resource),
      };
      checks.add([subject.request, subject.limit], (draws) => fault(subject, draws));
    }
  };
  apply(item.min, (subject, draws) => rangeFault('minimum', subject, draws));
  apply(item.max, (subject, draws) => rangeFault('maximum', subject, draws));
  apply(item.maxLimitRequestRatio, ratioFault);
}

/** A claim is bounded at both ends by what it requests. */
export function boundsOnClaim({ spec }: PersistentVolumeClaim, items: readonly Limits[]): Checks {
  const checks = new Checks();
  const requests = amountsOf(spec?.resources?.requests);
  for (const { type, min, max } of items.filter(({ type }) => type === 'PersistentVolumeClaim'))
    for (const [end, bounds] of [
      ['minimum', min],
      ['maximum', max],
    ] as const)
      for (const [resource, bound] of bounds) {
        const request = requests.get(resource);
        checks.add([], (draws) => rangeFault(end, { type, resource, bound, request, limit: undefined }, draws));
      }
  return checks;
}

/** The bounds of one LimitRange. */
export function boundsOn(resources: PodResources, items: readonly Limits[]): Checks {
  const checks = new Checks();
  const initLast = resources.containers.toSorted((a, b) => +(a.role !== 'container') - +(b.role !== 'container'));
  for (const item of items) {
    if (item.type === 'Pod') checkBounds(checks, item, resources.own);
    if (item.type === 'Container') for (const container of initLast) checkBounds(checks, item, container);
  }
  return checks;
}
