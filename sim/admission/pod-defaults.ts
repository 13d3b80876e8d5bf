import { NOT_READY_KEY, UNREACHABLE_KEY } from '../cluster/tolerations.ts';
import type { PodSpec, Toleration } from '../model/pod.ts';
import type { RuntimeClass } from '../model/policy.ts';

const DEFAULT_TOLERATION_SECONDS = 300;

/** What a pod's PriorityClass and RuntimeClass gave it. It keeps this even if they change. */
export interface ClassDefaults {
  fields: Pick<PodSpec, 'priorityClassName' | 'preemptionPolicy' | 'overhead'> & { priority: number };
  scheduling: RuntimeClass['scheduling'];
}

function withDefaultTolerations(stated: readonly Toleration[]): Toleration[] {
  const isCovered = (key: string) =>
    stated.some((toleration) => (toleration.key || key) === key && (toleration.effect || 'NoExecute') === 'NoExecute');
  const added = [NOT_READY_KEY, UNREACHABLE_KEY]
    .filter((key) => !isCovered(key))
    .map(
      (key): Toleration => ({
        key,
        operator: 'Exists',
        effect: 'NoExecute',
        tolerationSeconds: DEFAULT_TOLERATION_SECONDS,
      }),
    );
  return [...stated, ...added];
}

/** Whether `wide` tolerates every taint that `narrow` does, for at least as long. */
function covers(wide: Toleration, narrow: Toleration): boolean {
  const isAnyValue = wide.operator === 'Exists';
  return (
    (wide.key ? wide.key === narrow.key : isAnyValue) &&
    (!wide.effect || wide.effect === narrow.effect) &&
    (wide.tolerationSeconds ?? Infinity) >= (narrow.tolerationSeconds ?? Infinity) &&
    (isAnyValue || (narrow.operator !== 'Exists' && (wide.value ?? '') === (narrow.value ?? '')))
  );
}

function withoutRedundant(all: readonly Toleration[]): Toleration[] {
  return all.filter(
    (one, index) => !all.some((other, at) => at !== index && covers(other, one) && (at < index || !covers(one, other))),
  );
}

/** Applying it twice changes nothing more. */
export function withDefaults(spec: PodSpec, { fields, scheduling }: ClassDefaults): PodSpec {
  const tolerations = withDefaultTolerations(spec.tolerations ?? []);
  if (!scheduling) return { ...spec, ...fields, tolerations };
  return {
    ...spec,
    ...fields,
    ...(scheduling.nodeSelector && { nodeSelector: { ...scheduling.nodeSelector, ...spec.nodeSelector } }),
    tolerations: withoutRedundant([...tolerations, ...(scheduling.tolerations ?? [])]),
  };
}
