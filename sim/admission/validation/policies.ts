import { isQualifiedName } from '../../model/names.ts';
import type { Node } from '../../model/node.ts';
import type { PodDisruptionBudget } from '../../model/placement.ts';
import {
  type LimitRange,
  type PriorityClass,
  QUOTA_SCOPES,
  type ResourceQuota,
  type RuntimeClass,
  type ScopeRequirement,
} from '../../model/policy.ts';
import { amountsOf } from '../amount.ts';
import type { Checks } from '../checks.ts';
import { type Limits, limitsOf } from '../limit-range.ts';
import { SYSTEM_PRIORITIES } from '../pod-classes.ts';
import { scopesOf } from '../quota.ts';
import { canOvercommit } from '../resource-names.ts';
import { checkIntOrPercent } from './apps.ts';
import { checkKey, checkLabels, checkSelector, checkValue } from './meta.ts';
import { checkTolerations } from './placement.ts';
import { checkContainerResourceName, checkQuantity } from './resources.ts';

const HIGHEST_USER_PRIORITY = 1_000_000_000;
/** Each may be no greater than those after it. */
const ASCENDING = [
  ['min', 'min value'],
  ['defaultRequest', 'default request value'],
  ['default', 'default value'],
  ['max', 'max value'],
] as const;

function checkLimitsOn(checks: Checks, path: string, item: Limits, resource: string): void {
  const stated = ASCENDING.flatMap(([field, words]) => {
    const amount = item[field].get(resource);
    return amount ? [{ at: `${path}.${field}[${resource}]`, words: `${words} ${amount.text()}`, amount }] : [];
  });
  for (const [index, low] of stated.entries())
    for (const high of stated.slice(index + 1))
      if (low.amount.milli() > high.amount.milli())
        checks.invalid(low.at, low.amount.text(), `${low.words} is greater than ${high.words}`);
  const [min, request, limit, max] = ASCENDING.map(([field]) => item[field].get(resource));
  if (request && limit && !canOvercommit(resource) && request.milli() !== limit.milli())
    checks.invalid(
      `${path}.defaultRequest[${resource}]`,
      request.text(),
      `default value ${limit.text()} must equal to defaultRequest value ${request.text()} in ${resource}`,
    );
  const ratio = item.maxLimitRequestRatio.get(resource);
  if (!ratio) return;
  const at = `${path}.maxLimitRequestRatio[${resource}]`;
  const widest = min && max ? max.milli() / min.milli() : Infinity;
  if (ratio.milli() < 1000) checks.invalid(at, ratio.text(), `ratio ${ratio.text()} is less than 1`);
  if (ratio.milli() > widest * 1000)
    checks.invalid(at, ratio.text(), `ratio ${ratio.text()} is greater than max/min = ${widest.toFixed(6)}`);
}

export function checkLimitRange(checks: Checks, limitRange: LimitRange): void {
  const types = new Set<string>();
  for (const [index, item] of limitsOf(limitRange).entries()) {
    const path = `spec.limits[${index}]`;
    const { type, ...lists } = item;
    checks.unique(`${path}.type`, type, types);
    if (!['Container', 'Pod', 'PersistentVolumeClaim'].includes(type) && !type.includes('/'))
      checks.invalid(`${path}.type`, type, 'must be a standard limit type or fully qualified');
    for (const field of ['default', 'defaultRequest'] as const)
      if (type === 'Pod' && item[field].size > 0)
        checks.forbidden(`${path}.${field}`, "may not be specified when `type` is 'Pod'");
    for (const resource of new Set(Object.values(lists).flatMap((list) => [...list.keys()]))) {
      if (type === 'Container' || type === 'Pod') checkContainerResourceName(checks, path, resource);
      checkLimitsOn(checks, path, item, resource);
    }
  }
}

const POD_COMPUTE_NAMES = /^(pods|((requests|limits)\.)?(cpu|memory))$/;
const OTHER_QUOTA_NAMES =
  /^(((requests|limits)\.)?ephemeral-storage|(requests\.)?hugepages-.+|requests\.storage|resourcequotas|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;

function checkScope(checks: Checks, { scopeName, operator, values = [] }: ScopeRequirement, names: string[]): void {
  const path = 'spec.scopeSelector.matchExpressions';
  const hasClasses = scopeName === 'PriorityClass' || scopeName === 'VolumeAttributesClass';
  checks.oneOf('spec.scopes', scopeName, QUOTA_SCOPES);
  checks.oneOf(`${path}.operator`, operator, hasClasses ? ['In', 'NotIn', 'Exists', 'DoesNotExist'] : ['Exists']);
  if ((operator === 'In' || operator === 'NotIn') !== values.length > 0)
    checks.invalid(`${path}.values`, values, "must be given when `operator` is 'In' or 'NotIn', and only then");
  // Qualified names, such as a GPU's, may stand under any scope.
  const fits = (name: string) =>
    name.includes('/') || (scopeName === 'BestEffort' ? name === 'pods' : POD_COMPUTE_NAMES.test(name));
  if (scopeName !== 'VolumeAttributesClass' && !names.every(fits))
    checks.invalid('spec.scopes', [scopeName], 'unsupported scope applied to resource');
}

export function checkResourceQuota(checks: Checks, quota: ResourceQuota): void {
  const hard = amountsOf(quota.spec?.hard);
  for (const [name, amount] of hard) {
    const isKnown = name.includes('/')
      ? isQualifiedName(name)
      : POD_COMPUTE_NAMES.test(name) || OTHER_QUOTA_NAMES.test(name);
    if (!isKnown) checks.invalid(`spec.hard[${name}]`, name, 'must be a standard resource type or fully qualified');
    checkQuantity(checks, `spec.hard[${name}]`, name, amount);
  }
  for (const scope of scopesOf(quota)) checkScope(checks, scope, [...hard.keys()]);
  const { scopes = [], scopeSelector } = quota.spec ?? {};
  for (const names of [scopes, scopeSelector?.matchExpressions?.map(({ scopeName }) => scopeName) ?? []])
    if (names.some((name) => names.includes(`Not${name}`))) checks.invalid('spec.scopes', names, 'conflicting scopes');
}

export function checkPriorityClass(checks: Checks, { metadata: { name }, value = 0 }: PriorityClass): void {
  if (name.startsWith('system-') && SYSTEM_PRIORITIES.get(name) !== value)
    checks.forbidden('metadata.name', "priority class names with 'system-' prefix are reserved for system use only");
  if (!name.startsWith('system-') && value > HIGHEST_USER_PRIORITY)
    checks.forbidden('value', `maximum allowed value of a user defined priority is ${HIGHEST_USER_PRIORITY}`);
}

export function checkRuntimeClass(checks: Checks, { overhead, scheduling }: RuntimeClass): void {
  for (const [resource, amount] of amountsOf(overhead?.podFixed)) {
    checkContainerResourceName(checks, `overhead.podFixed[${resource}]`, resource);
    checkQuantity(checks, `overhead.podFixed[${resource}]`, resource, amount);
  }
  checkLabels(checks, 'scheduling.nodeSelector', scheduling?.nodeSelector);
  checkTolerations(checks, 'scheduling.tolerations', scheduling?.tolerations);
}

export function checkDisruptionBudget(checks: Checks, { spec = {} }: PodDisruptionBudget): void {
  const { minAvailable, maxUnavailable, selector } = spec;
  if (minAvailable !== undefined && maxUnavailable !== undefined)
    checks.invalid('spec', { minAvailable, maxUnavailable }, 'minAvailable and maxUnavailable cannot be both set');
  checkIntOrPercent(checks, 'spec.minAvailable', minAvailable ?? 0);
  checkIntOrPercent(checks, 'spec.maxUnavailable', maxUnavailable ?? 0);
  checkSelector(checks, 'spec.selector', selector);
}

export function checkNode(checks: Checks, { spec }: Node): void {
  const seen = new Set<string>();
  for (const [index, { key, value = '', effect }] of (spec?.taints ?? []).entries()) {
    checkKey(checks, `spec.taints[${index}].key`, key);
    checkValue(checks, `spec.taints[${index}].value`, value);
    checks.unique(`spec.taints[${index}]`, `${key}:${effect}`, seen);
  }
}
