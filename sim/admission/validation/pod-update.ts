import { labelOf } from '../../model/meta.ts';
import type { Container, NodeSelectorTerm, Pod, PodSpec } from '../../model/pod.ts';
import { isSame } from '../../model/same.ts';
import { Checks } from '../checks.ts';
import { checkLabels } from './meta.ts';
import { checkPlacement } from './placement.ts';

const MUTABLE_FIELDS =
  '`spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations)';

/** While a pod has gates, its choice of nodes may be narrowed. */
function checkNarrowing(checks: Checks, spec: PodSpec, old: PodSpec): void {
  if (Object.entries(old.nodeSelector ?? {}).some(([key, value]) => labelOf(spec.nodeSelector, key) !== value))
    checks.invalid(
      'spec.nodeSelector',
      spec.nodeSelector,
      'only additions to spec.nodeSelector are allowed (no mutations or deletions)',
    );
  const termsOf = ({ affinity }: PodSpec) =>
    affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const [terms, oldTerms] = [termsOf(spec), termsOf(old)];
  const extendsTerm = (term: NodeSelectorTerm, index: number) =>
    (['matchExpressions', 'matchFields'] as const).every((field) =>
      isSame(terms[index][field]?.slice(0, term[field]?.length ?? 0), term[field]),
    );
  if (oldTerms.length > 0 && (terms.length !== oldTerms.length || !oldTerms.every(extendsTerm)))
    checks.forbidden('spec.affinity.nodeAffinity', 'only additions are allowed (no mutations or deletions)');
}

function fixedPart(spec: PodSpec, isGated: boolean): object {
  const withoutImage = (containers?: readonly Container[]) => containers?.map(({ image, ...rest }) => rest);
  const { tolerations, schedulingGates, activeDeadlineSeconds, nodeSelector, affinity, ...rest } = spec;
  return {
    ...rest,
    containers: withoutImage(spec.containers),
    initContainers: withoutImage(spec.initContainers),
    ...(isGated ? { affinity: { ...affinity, nodeAffinity: undefined } } : { nodeSelector, affinity }),
  };
}

export function checkPodUpdate({ metadata, spec }: Pod, { spec: old }: Pod): Checks {
  const checks = new Checks();
  const isGated = Boolean(old.schedulingGates?.length);
  const { activeDeadlineSeconds: deadline = Infinity } = spec;
  checkLabels(checks, 'metadata.labels', metadata.labels);
  checkPlacement(checks, 'spec', spec);
  if (deadline < 1 || deadline > (old.activeDeadlineSeconds ?? Infinity))
    checks.invalid(
      'spec.activeDeadlineSeconds',
      deadline,
      'must be positive, and less than or equal to previous value',
    );
  const timeless = ({ tolerations = [] }: PodSpec) => tolerations.map(({ tolerationSeconds, ...rest }) => rest);
  if (!timeless(old).every((kept) => timeless(spec).some((toleration) => isSame(toleration, kept))))
    checks.forbidden('spec.tolerations', 'existing toleration can not be modified except its tolerationSeconds');
  const added = spec.schedulingGates?.find(({ name }) => !old.schedulingGates?.some((gate) => gate.name === name));
  if (added)
    checks.forbidden('spec.schedulingGates', `only deletion is allowed, but found new scheduling gate '${added.name}'`);
  if (isGated) checkNarrowing(checks, spec, old);
  if (!isSame(fixedPart(spec, isGated), fixedPart(old, isGated)))
    checks.forbidden('spec', `pod updates may not change fields other than ${MUTABLE_FIELDS}`);
  return checks;
}
