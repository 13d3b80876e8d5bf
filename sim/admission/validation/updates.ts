import type { Job, JobSpec } from '../../model/batch.ts';
import { isKind } from '../../model/kinds.ts';
import type { Manifest } from '../../model/meta.ts';
import type { PodTemplateSpec } from '../../model/pod.ts';
import { isSame } from '../../model/same.ts';
import { Checks } from '../checks.ts';

/** A suspended Job may still be told where to run. */
function withoutDirectives({ spec }: PodTemplateSpec): object {
  const { nodeSelector, tolerations, schedulingGates, affinity, ...rest } = spec;
  return { ...rest, affinity: { ...affinity, nodeAffinity: undefined } };
}

/** An Indexed Job may change its completions, if they stay equal to its parallelism. */
function isElastic({ completionMode, completions, parallelism }: JobSpec): boolean {
  return completionMode === 'Indexed' && isSame(completions, parallelism);
}

function fixedFieldsOfJob({ spec }: Job, old: JobSpec, next: JobSpec): object {
  const { completionMode = 'NonIndexed', podFailurePolicy, backoffLimitPerIndex, successPolicy, managedBy } = spec;
  const template = old.suspend ? withoutDirectives(spec.template) : spec.template;
  const isSingle = old.completions === undefined && old.parallelism === undefined;
  const completions = isElastic(next) ? undefined : (spec.completions ?? (isSingle ? 1 : undefined));
  return { template, completions, completionMode, podFailurePolicy, backoffLimitPerIndex, successPolicy, managedBy };
}

/** The fields of `manifest` that an update from `previous` to `next` must leave alone. */
function fixedFields(manifest: Manifest, previous: Manifest, next: Manifest): object {
  if (isKind(manifest, 'Job') && isKind(previous, 'Job') && isKind(next, 'Job'))
    return fixedFieldsOfJob(manifest, previous.spec, next.spec);
  if (isKind(manifest, 'StatefulSet')) {
    const { selector, podManagementPolicy = 'OrderedReady', volumeClaimTemplates } = manifest.spec;
    return { selector, podManagementPolicy, volumeClaimTemplates };
  }
  if (isKind(manifest, 'Deployment') || isKind(manifest, 'ReplicaSet') || isKind(manifest, 'DaemonSet'))
    return { selector: manifest.spec.selector };
  if (isKind(manifest, 'ResourceQuota')) return { scopes: manifest.spec?.scopes?.toSorted() };
  if (!isKind(manifest, 'PriorityClass')) return {};
  return { value: manifest.value ?? 0, preemptionPolicy: manifest.preemptionPolicy ?? 'PreemptLowerPriority' };
}

export function checkUpdate(next: Manifest, previous: Manifest): Checks {
  const checks = new Checks();
  const before = new Map(Object.entries(fixedFields(previous, previous, next)));
  for (const [field, value] of Object.entries(fixedFields(next, previous, next)))
    if (!isSame(value, before.get(field)))
      checks.fail(`${next.kind === 'PriorityClass' ? '' : 'spec.'}${field}: Invalid value: field is immutable`);
  return checks;
}
