import type { Draws } from '../../model/draws.ts';
import { isQualifiedName } from '../../model/names.ts';
import { ValueError } from '../../model/value-error.ts';
import { Amount } from '../amount.ts';
import { type Checks, invalidValue } from '../checks.ts';
import { aggregate, type ContainerResources, type Requirements } from '../pod-resources.ts';
import {
  canOvercommit,
  HUGE_PAGES,
  isCompute,
  isCpuOrMemory,
  isExtended,
  isHugePages,
  isPodLevel,
} from '../resource-names.ts';

/** `why` gives the fault of the amount at `path`, if it has one. `other` is what it is compared with. */
function checkAmount(
  checks: Checks,
  path: string,
  [amount, other]: [Amount, Amount?],
  why: (draws: Draws) => string | false,
): void {
  checks.add([amount, other], (draws) => {
    const fault = why(draws);
    return fault && invalidValue(path, amount.text(draws), fault);
  });
}

function pageSize(resource: string): number {
  try {
    return Amount.of(resource.slice(HUGE_PAGES.length)).milli();
  } catch (error) {
    if (error instanceof ValueError) return Number.NaN;
    throw error;
  }
}

export function checkQuantity(checks: Checks, path: string, resource: string, amount: Amount): void {
  // What is drawn is never negative, and is whole unless it is cpu.
  if (amount.isDrawn) return;
  if (amount.milli() < 0) checks.invalid(path, amount.text(), 'must be greater than or equal to 0');
  if (amount.milli() % 1000 !== 0 && (isExtended(resource) || resource === 'pods'))
    checks.invalid(path, amount.text(), 'must be an integer');
}

export function checkContainerResourceName(checks: Checks, path: string, resource: string): void {
  if (isCompute(resource) || isHugePages(resource)) return;
  if (!resource.includes('/') || !isQualifiedName(resource))
    checks.invalid(path, resource, 'must be a standard resource type or fully qualified');
}

function checkAgainstLimit(checks: Checks, path: string, resource: string, request: Amount, limit?: Amount): void {
  const isFlexible = canOvercommit(resource);
  if (!limit && !isFlexible) checks.required(`${path}.limits`, 'Limit must be set for non overcommitable resources');
  if (!limit || limit === request) return;
  checkAmount(checks, `${path}.requests`, [request, limit], (draws) => {
    const excess = request.milli(draws) - limit.milli(draws);
    const relation = isFlexible ? 'less than or equal to' : 'equal to';
    return (isFlexible ? excess > 0 : excess !== 0) && `must be ${relation} ${resource} limit of ${limit.text(draws)}`;
  });
}

export function checkRequirements(checks: Checks, path: string, requirements: Requirements, isOfPod = false): void {
  const names: string[] = [];
  for (const side of ['limits', 'requests'] as const)
    for (const [resource, amount] of requirements[side]) {
      const at = `${path}.${side}[${resource}]`;
      names.push(resource);
      if (!isOfPod) checkContainerResourceName(checks, at, resource);
      else if (!isPodLevel(resource)) checks.oneOf(at, resource, ['cpu', HUGE_PAGES, 'memory']);
      checkQuantity(checks, at, resource, amount);
      if (side === 'requests') checkAgainstLimit(checks, path, resource, amount, requirements.limits.get(resource));
      if (!isHugePages(resource)) continue;
      const size = pageSize(resource);
      checkAmount(
        checks,
        at,
        [amount],
        (draws) =>
          amount.milli(draws) % size !== 0 && `${amount.text(draws)} is not positive integer multiple of ${resource}`,
      );
    }
  if (names.some(isHugePages) && !names.some(isCpuOrMemory)) checks.forbidden(path, 'HugePages require cpu or memory');
}

/** `spec.resources` must leave room for the containers. */
export function checkPodLevel(
  checks: Checks,
  path: string,
  podLevel: Requirements,
  containers: readonly ContainerResources[],
): void {
  checkRequirements(checks, path, podLevel, true);
  for (const side of ['requests', 'limits'] as const)
    for (const [resource, sum] of aggregate(containers, (container) => container[side])) {
      const own = podLevel[side].get(resource);
      if (!own || (side === 'limits' && !isHugePages(resource))) continue;
      checkAmount(
        checks,
        `${path}.${side}[${resource}]`,
        [own, sum],
        (draws) =>
          sum.milli(draws) > own.milli(draws) &&
          `must be greater than or equal to aggregate container ${side} of ${sum.text(draws)}`,
      );
    }
  for (const [index, { limits }] of containers.filter(({ role }) => role === 'container').entries())
    for (const [resource, limit] of limits) {
      const own = podLevel.limits.get(resource);
      if (!own) continue;
      checkAmount(
        checks,
        `${path}.containers[${index}][${resource}].limits`,
        [limit, own],
        (draws) =>
          limit.milli(draws) > own.milli(draws) && `must be less than or equal to pod limits of ${own.text(draws)}`,
      );
    }
}
