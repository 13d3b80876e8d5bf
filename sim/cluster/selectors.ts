import { type LabelSelector, type Labels, labelOf, type Requirement } from '../model/meta.ts';
import type { NodeSelector, NodeSelectorTerm, PodSpec } from '../model/pod.ts';

const INTEGER = /^[+-]?\d+$/;

/** `value` is the label's, or undefined where there is none. */
export function satisfies({ operator, values = [] }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
  switch (operator) {
    case 'In':
      return values.includes(value);
    case 'NotIn':
      return !values.includes(value);
    case 'Exists':
      return true;
    case 'DoesNotExist':
      return false;
    default:
      if (!INTEGER.test(value) || !INTEGER.test(values[0])) return false;
      return operator === 'Gt' ? Number(value) > Number(values[0]) : Number(value) < Number(values[0]);
  }
}

export function requirementsOf({ matchLabels = {}, matchExpressions = [] }: LabelSelector): Requirement[] {
  const equalities = Object.entries(matchLabels).map(
    ([key, value]): Requirement => ({ key, operator: 'In', values: [value] }),
  );
  return [...equalities, ...matchExpressions];
}

export function hasLabels(labels: Labels, wanted: Labels | undefined): boolean {
  for (const key in wanted) if (labels[key] !== wanted[key]) return false;
  return true;
}

function satisfiesAll(requirements: readonly Requirement[] | undefined, labels: Labels): boolean {
  return !requirements || requirements.every((requirement) => satisfies(requirement, labelOf(labels, requirement.key)));
}

/** An empty selector matches everything, and an absent one nothing. */
export function matchesSelector(selector: LabelSelector | undefined, labels: Labels): boolean {
  return !!selector && hasLabels(labels, selector.matchLabels) && satisfiesAll(selector.matchExpressions, labels);
}

/** An empty term matches no node. */
export function matchesNodeTerm(term: NodeSelectorTerm, nodeName: string, labels: Labels): boolean {
  const { matchExpressions, matchFields } = term;
  if (!matchExpressions?.length && !matchFields?.length) return false;
  return satisfiesAll(matchExpressions, labels) && (matchFields?.every((field) => satisfies(field, nodeName)) ?? true);
}

/** An absent selector matches every node. */
export function matchesNodeSelector(selector: NodeSelector | undefined, nodeName: string, labels: Labels): boolean {
  return !selector || selector.nodeSelectorTerms.some((term) => matchesNodeTerm(term, nodeName, labels));
}

/** A pod's `nodeSelector` and its required node affinity. */
export function selectsNode(spec: PodSpec, nodeName: string, labels: Labels): boolean {
  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return hasLabels(labels, spec.nodeSelector) && matchesNodeSelector(required, nodeName, labels);
}
