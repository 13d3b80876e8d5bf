import { Checks, invalid } from '../admission/checks.ts';
import { checkKey, checkLabels, checkSelector, checkValue } from '../admission/validation/meta.ts';
import { checkTolerations } from '../admission/validation/placement.ts';
import type { Refusal, Webhook } from '../cluster/api-admission.ts';
import type { ApiObject } from '../cluster/api-object.ts';
import { NO_DRAWS } from '../model/draws.ts';
import { isKind } from '../model/kinds.ts';
import type {
  ClusterQueueManifest,
  CohortManifest,
  FlavorResourceQuota,
  ResourceFlavor,
  ResourceGroup,
  WorkloadManifest,
} from '../model/kueue.ts';
import type { Manifest } from '../model/meta.ts';
import { parseQuantity, type Quantity } from '../model/quantity.ts';

const MOST_RESOURCE_GROUPS = 16;
const MOST_IN_A_GROUP = 64;
const MOST_POD_SETS = 8;

/** What Kueue's webhooks and the rules in its CRDs refuse. */
export function kueueWebhook(): Webhook {
  const accepted = new WeakSet<Manifest>();
  return {
    validateObject(manifest, stored) {
      if (!manifest.apiVersion.startsWith('kueue.') || (!stored && accepted.has(manifest))) return undefined;
      const refusal = refusalOf(manifest, stored);
      if (!refusal) accepted.add(manifest);
      return refusal;
    },
  };
}

function refusalOf(manifest: Manifest, stored: ApiObject | undefined): Refusal | undefined {
  const checks = new Checks();
  if (isKind(manifest, 'ClusterQueue')) checkClusterQueue(checks, manifest);
  if (isKind(manifest, 'Cohort')) checkCohort(checks, manifest);
  if (isKind(manifest, 'LocalQueue')) checkWeight(checks, manifest.spec?.fairSharing?.weight);
  if (isKind(manifest, 'ResourceFlavor')) checkFlavor(checks, manifest);
  if (isKind(manifest, 'Workload')) checkWorkload(checks, manifest);
  if (stored) checkImmutable(checks, manifest, stored.manifest);
  const faults = checks.faults(NO_DRAWS);
  return faults === undefined ? undefined : invalid(manifest.kind, faults);
}

function checkImmutable(checks: Checks, manifest: Manifest, previous: Manifest): void {
  const same = (path: string, now: unknown, before: unknown, why = 'field is immutable') => {
    if (JSON.stringify(now) !== JSON.stringify(before)) checks.invalid(path, typeof now, why);
  };
  if (isKind(manifest, 'LocalQueue') && isKind(previous, 'LocalQueue'))
    same('spec.clusterQueue', manifest.spec?.clusterQueue, previous.spec?.clusterQueue);
  if (isKind(manifest, 'AdmissionCheck') && isKind(previous, 'AdmissionCheck'))
    same('spec.controllerName', manifest.spec.controllerName, previous.spec.controllerName);
  if (isKind(manifest, 'ResourceFlavor') && isKind(previous, 'ResourceFlavor') && previous.spec?.topologyName)
    same('spec', manifest.spec, previous.spec, 'resourceFlavorSpec are immutable when topologyName is set');
}

function checkSize(checks: Checks, path: string, { length }: readonly unknown[], least: number, most: number): void {
  if (length < least) checks.invalid(path, length, `${path} in body should have at least ${least} items`);
  if (length > most) checks.fail(`${path}: Too many: ${length}: must have at most ${most} items`);
}

function checkWeight(checks: Checks, weight: Quantity | undefined): void {
  const { nanos } = parseQuantity(weight ?? 1);
  if (nanos < 0n) checks.invalid('spec.fairSharing', String(weight), 'must be greater than or equal to 0');
  if (nanos === 1n) checks.invalid('spec.fairSharing', String(weight), 'When not 0, weight must be > 10e-9');
}

function checkClusterQueue(checks: Checks, { spec = {} }: ClusterQueueManifest): void {
  const { preemption = {}, flavorFungibility = {} } = spec;
  const { preference, whenCanBorrow, whenCanPreempt = 'TryNextFlavor' } = flavorFungibility;
  checkResourceGroups(checks, spec.resourceGroups, (path, quota) => {
    if (!spec.cohortName) checkNoLimits(checks, path, quota, 'cohort');
    if (
      parseQuantity(quota.lendingLimit ?? 0).nanos > parseQuantity(quota.nominalQuota).nanos &&
      quota.lendingLimit !== undefined
    )
      checks.invalid(
        `${path}.lendingLimit`,
        String(quota.lendingLimit),
        'must be less than or equal to the nominalQuota',
      );
  });
  checkSelector(checks, 'spec.namespaceSelector', spec.namespaceSelector);
  checkWeight(checks, spec.fairSharing?.weight);
  if (
    (preemption.reclaimWithinCohort ?? 'Never') === 'Never' &&
    preemption.borrowWithinCohort?.policy === 'LowerPriority'
  )
    checks.invalid('spec.preemption', 'object', 'reclaimWithinCohort=Never and borrowWithinCohort.Policy!=Never');
  if (preference && (whenCanBorrow !== 'TryNextFlavor' || whenCanPreempt !== 'TryNextFlavor'))
    checks.invalid(
      'spec.flavorFungibility',
      'object',
      'preference can only be set when both whenCanBorrow and whenCanPreempt are TryNextFlavor',
    );
}

function checkCohort(checks: Checks, { spec = {} }: CohortManifest): void {
  checkResourceGroups(checks, spec.resourceGroups, (path, quota) => {
    if (!spec.parentName) checkNoLimits(checks, path, quota, 'parent');
  });
  checkWeight(checks, spec.fairSharing?.weight);
}

function checkNoLimits(checks: Checks, path: string, quota: FlavorResourceQuota, missing: string): void {
  for (const limit of ['borrowingLimit', 'lendingLimit'] as const)
    if (quota[limit] !== undefined)
      checks.invalid(`${path}.${limit}`, String(quota[limit]), `must be nil when ${missing} is empty`);
}

function checkResourceGroups(
  checks: Checks,
  groups: readonly ResourceGroup[] = [],
  checkLimits: (path: string, quota: FlavorResourceQuota) => void,
): void {
  const seenResources = new Set<string>();
  const seenFlavors = new Set<string>();
  checkSize(checks, 'spec.resourceGroups', groups, 0, MOST_RESOURCE_GROUPS);
  for (const [i, { coveredResources, flavors }] of groups.entries()) {
    const path = `spec.resourceGroups[${i}]`;
    checkSize(checks, `${path}.coveredResources`, coveredResources, 1, MOST_IN_A_GROUP);
    checkSize(checks, `${path}.flavors`, flavors, 1, MOST_IN_A_GROUP);
    for (const [j, name] of coveredResources.entries()) {
      checkKey(checks, `${path}.coveredResources[${j}]`, name);
      checks.unique(`${path}.coveredResources[${j}]`, name, seenResources);
    }
    for (const [j, { name, resources }] of flavors.entries()) {
      checks.unique(`${path}.flavors[${j}].name`, name, seenFlavors);
      if (resources.length !== coveredResources.length)
        checks.invalid(path, 'object', 'flavors must have the same number of resources as the coveredResources');
      for (const [k, quota] of resources.slice(0, coveredResources.length).entries()) {
        checkQuota(checks, `${path}.flavors[${j}].resources[${k}]`, quota, coveredResources[k]);
        checkLimits(`${path}.flavors[${j}].resources[${k}]`, quota);
      }
    }
  }
}

function checkQuota(checks: Checks, path: string, quota: FlavorResourceQuota, covered: string): void {
  if (quota.name !== covered) checks.invalid(`${path}.name`, quota.name, 'must match the name in coveredResources');
  for (const field of ['nominalQuota', 'borrowingLimit', 'lendingLimit'] as const)
    if (parseQuantity(quota[field] ?? 0).nanos < 0n)
      checks.invalid(`${path}.${field}`, String(quota[field]), 'must be greater than or equal to 0');
}

function checkFlavor(checks: Checks, { spec = {} }: ResourceFlavor): void {
  const { nodeLabels = {}, nodeTaints = [], tolerations, topologyName } = spec;
  const seen = new Set<string>();
  checkLabels(checks, 'spec.nodeLabels', nodeLabels);
  checkTolerations(checks, 'spec.tolerations', tolerations);
  for (const [i, { key, value = '', effect }] of nodeTaints.entries()) {
    checkKey(checks, `spec.nodeTaints[${i}].key`, key);
    checkValue(checks, `spec.nodeTaints[${i}].value`, value);
    checks.unique(`spec.nodeTaints[${i}]`, `${key}:${effect}`, seen);
  }
  if (topologyName && Object.keys(nodeLabels).length === 0)
    checks.invalid('spec', 'object', 'at least one nodeLabel is required when topology is set');
}

function checkWorkload(checks: Checks, { spec }: WorkloadManifest): void {
  const { podSets, priority, priorityClassRef, maximumExecutionTimeSeconds = 1 } = spec;
  const names = new Set<string>();
  checkSize(checks, 'spec.podSets', podSets, 1, MOST_POD_SETS);
  if (priorityClassRef && priority === undefined)
    checks.invalid('spec', 'object', 'priority should not be nil when priorityClassRef is set');
  if (maximumExecutionTimeSeconds < 1)
    checks.invalid(
      'spec.maximumExecutionTimeSeconds',
      maximumExecutionTimeSeconds,
      'should be greater than or equal to 1',
    );
  const reducible = podSets.filter(({ minCount }) => minCount !== undefined).length;
  if (reducible > 1) checks.invalid('spec.podSets', reducible, 'at most one podSet can use minCount');
  for (const [i, { name = 'main', count = 1, minCount, template }] of podSets.entries()) {
    const path = `spec.podSets[${i}]`;
    checks.unique(path, name, names);
    checks.notNegative(`${path}.count`, count);
    if (minCount !== undefined && (minCount < 1 || (typeof count === 'number' && minCount > count)))
      checks.invalid(path, 'object', 'minCount should be positive and less or equal to count');
    for (const list of ['initContainers', 'containers'] as const)
      for (const [j, { resources }] of (template.spec[list] ?? []).entries())
        if (resources?.requests?.pods !== undefined)
          checks.invalid(
            `${path}.template.spec.${list}[${j}].resources.requests[pods]`,
            'pods',
            'the key is reserved for internal kueue use',
          );
  }
}
