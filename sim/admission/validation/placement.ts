import type {
  NodeAffinity,
  NodeSelectorTerm,
  PodAffinity,
  PodAffinityTerm,
  PodSpec,
  Toleration,
  TopologySpreadConstraint,
} from '../../model/pod.ts';
import type { Checks } from '../checks.ts';
import { checkKey, checkLabels, checkRequirement, checkSelector, checkValue } from './meta.ts';

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const PREFERRED = 'preferredDuringSchedulingIgnoredDuringExecution';

export function checkTolerations(checks: Checks, path: string, tolerations: readonly Toleration[] = []): void {
  for (const [
    index,
    { key, operator = 'Equal', value = '', effect = '', tolerationSeconds },
  ] of tolerations.entries()) {
    const at = `${path}[${index}]`;
    if (key) checkKey(checks, `${at}.key`, key);
    else if (operator !== 'Exists')
      checks.invalid(
        `${at}.operator`,
        operator,
        'operator must be Exists when `key` is empty, which means "match all values and all keys"',
      );
    if (tolerationSeconds !== undefined && effect !== 'NoExecute')
      checks.invalid(`${at}.effect`, effect, "effect must be 'NoExecute' when `tolerationSeconds` is set");
    if (operator !== 'Exists') checkValue(checks, `${at}.operator`, value);
    else if (value) checks.invalid(`${at}.operator`, value, "value must be empty when `operator` is 'Exists'");
  }
}

function checkWeight(checks: Checks, path: string, weight: number): void {
  if (weight < 1 || weight > 100) checks.invalid(`${path}.weight`, weight, 'must be in the range 1-100');
}

function checkNodeTerm(
  checks: Checks,
  path: string,
  { matchExpressions = [], matchFields = [] }: NodeSelectorTerm,
): void {
  for (const [index, requirement] of matchExpressions.entries())
    checkRequirement(checks, `${path}.matchExpressions[${index}]`, requirement);
  for (const [index, { key, operator, values = [] }] of matchFields.entries()) {
    const at = `${path}.matchFields[${index}]`;
    if (operator !== 'In' && operator !== 'NotIn')
      checks.invalid(`${at}.operator`, operator, 'not a valid selector operator');
    else if (values.length !== 1)
      checks.required(
        `${at}.values`,
        "must be only one value when `operator` is 'In' or 'NotIn' for node field selector",
      );
    if (key !== 'metadata.name') checks.invalid(`${at}.key`, key, 'not a valid field selector key');
  }
}

function checkNodeAffinity(checks: Checks, path: string, affinity: NodeAffinity): void {
  const terms = affinity[REQUIRED]?.nodeSelectorTerms;
  const at = `${path}.${REQUIRED}.nodeSelectorTerms`;
  if (terms?.length === 0) checks.required(at, 'must have at least one node selector term');
  for (const [index, term] of (terms ?? []).entries()) {
    checkNodeTerm(checks, `${at}[${index}]`, term);
    for (const { values = [] } of term.matchExpressions ?? [])
      for (const value of values) checkValue(checks, `${at}[${index}].matchExpressions`, value);
  }
  for (const [index, { weight, preference }] of (affinity[PREFERRED] ?? []).entries()) {
    checkWeight(checks, `${path}.${PREFERRED}[${index}]`, weight);
    checkNodeTerm(checks, `${path}.${PREFERRED}[${index}].preference`, preference);
  }
}

/** What affinity terms and spread constraints have in common. */
function checkPodSelection(checks: Checks, path: string, term: PodAffinityTerm): void {
  checkSelector(checks, `${path}.labelSelector`, term.labelSelector);
  checkSelector(checks, `${path}.namespaceSelector`, term.namespaceSelector);
  if (!term.topologyKey) checks.required(`${path}.topologyKey`, 'can not be empty');
  for (const field of ['matchLabelKeys', 'mismatchLabelKeys'] as const)
    if (term[field]?.length && !term.labelSelector)
      checks.forbidden(`${path}.${field}`, 'must not be specified when labelSelector is not set');
  const both = term.matchLabelKeys?.find((key) => term.mismatchLabelKeys?.includes(key));
  if (both) checks.invalid(`${path}.matchLabelKeys`, both, 'exists in both matchLabelKeys and mismatchLabelKeys');
}

function checkPodAffinity(checks: Checks, path: string, affinity: PodAffinity): void {
  for (const [index, term] of (affinity[REQUIRED] ?? []).entries())
    checkPodSelection(checks, `${path}.${REQUIRED}[${index}]`, term);
  for (const [index, { weight, podAffinityTerm }] of (affinity[PREFERRED] ?? []).entries()) {
    checkWeight(checks, `${path}.${PREFERRED}[${index}]`, weight);
    checkPodSelection(checks, `${path}.${PREFERRED}[${index}].podAffinityTerm`, podAffinityTerm);
  }
}

function checkSpread(checks: Checks, path: string, constraints: readonly TopologySpreadConstraint[]): void {
  const seen = new Set<string>();
  for (const [index, constraint] of constraints.entries()) {
    const { maxSkew, minDomains, topologyKey, whenUnsatisfiable } = constraint;
    const at = `${path}[${index}]`;
    if (maxSkew <= 0) checks.invalid(`${at}.maxSkew`, maxSkew, 'must be greater than zero');
    checks.unique(`${at}.{topologyKey, whenUnsatisfiable}`, `{${topologyKey}, ${whenUnsatisfiable}}`, seen);
    checkPodSelection(checks, at, constraint);
    if (minDomains === undefined) continue;
    if (minDomains <= 0) checks.invalid(`${at}.minDomains`, minDomains, 'must be greater than zero');
    if (whenUnsatisfiable !== 'DoNotSchedule')
      checks.invalid(
        `${at}.minDomains`,
        minDomains,
        `can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ${whenUnsatisfiable}`,
      );
  }
}

/** The fields that say where a pod may go. */
export function checkPlacement(checks: Checks, path: string, spec: PodSpec): void {
  const { nodeAffinity, podAffinity, podAntiAffinity } = spec.affinity ?? {};
  checkLabels(checks, `${path}.nodeSelector`, spec.nodeSelector);
  if (nodeAffinity) checkNodeAffinity(checks, `${path}.affinity.nodeAffinity`, nodeAffinity);
  if (podAffinity) checkPodAffinity(checks, `${path}.affinity.podAffinity`, podAffinity);
  if (podAntiAffinity) checkPodAffinity(checks, `${path}.affinity.podAntiAffinity`, podAntiAffinity);
  checkSpread(checks, `${path}.topologySpreadConstraints`, spec.topologySpreadConstraints ?? []);
  checkTolerations(checks, `${path}.tolerations`, spec.tolerations);
  const gates = new Set<string>();
  for (const [index, { name }] of (spec.schedulingGates ?? []).entries()) {
    checkKey(checks, `${path}.schedulingGates[${index}]`, name);
    checks.unique(`${path}.schedulingGates[${index}]`, name, gates);
  }
}
