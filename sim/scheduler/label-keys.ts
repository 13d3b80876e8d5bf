import type { PodQuery } from '../cluster/pod-selection.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import type { Requirement } from '../model/meta.ts';

/** No namespace has an empty name. */
export const NO_POD_MATCHES: PodQuery = { requirements: [], scopes: [{ names: [''] }] };

/** `matchLabelKeys` and `mismatchLabelKeys` with the pod's own values. Labels that it lacks are passed over. */
export function labelRequirements(
  pods: PodTable,
  pod: number,
  keys: readonly string[] | undefined,
  operator: 'In' | 'NotIn',
): Requirement[] {
  const requirements = [];
  for (const key of keys ?? []) {
    const value = pods.label(pod, key);
    if (value !== undefined) requirements.push({ key, operator, values: [value] });
  }
  return requirements;
}
