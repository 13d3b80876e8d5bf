import { matchesSelector, requirementsOf } from '../../cluster/selectors.ts';
import type { DaemonSet, Deployment, IntOrPercent, ReplicaSet, RollingUpdate, StatefulSet } from '../../model/apps.ts';
import { NO_LABELS } from '../../model/meta.ts';
import type { Checks } from '../checks.ts';
import { checkDnsLabel, checkSelector } from './meta.ts';
import { checkPodTemplate } from './pod.ts';

/** Returns the number, whether of pods or per cent. */
export function checkIntOrPercent(checks: Checks, path: string, value: IntOrPercent, mostPercent = 100): number {
  checks.notNegative(path, value);
  if (typeof value === 'number') return value;
  const percent = Number.parseInt(value, 10);
  if (!/^\d+%$/.test(value))
    checks.invalid(path, value, "a valid percent string must be a numeric string followed by an ending '%'");
  else if (percent > mostPercent) checks.invalid(path, value, `must not be greater than ${mostPercent}%`);
  return percent;
}

/** What the kinds that keep pods running have in common. */
export function checkPodController(
  checks: Checks,
  { kind, spec }: ReplicaSet | Deployment | StatefulSet | DaemonSet,
): void {
  const { selector, template, minReadySeconds } = spec;
  const labels = template.metadata?.labels ?? NO_LABELS;
  if ('replicas' in spec) checks.notNegative('spec.replicas', spec.replicas);
  checks.notNegative('spec.minReadySeconds', minReadySeconds);
  checkSelector(checks, 'spec.selector', selector);
  if (requirementsOf(selector).length === 0)
    checks.invalid('spec.selector', selector, `empty selector is invalid for ${kind.toLowerCase()}`);
  if (!matchesSelector(selector, labels))
    checks.invalid('spec.template.metadata.labels', labels, '`selector` does not match template `labels`');
  checkPodTemplate(checks, 'spec.template', template);
  checks.oneOf('spec.template.spec.restartPolicy', template.spec.restartPolicy ?? 'Always', ['Always']);
  if (template.spec.activeDeadlineSeconds !== undefined)
    checks.forbidden(
      'spec.template.spec.activeDeadlineSeconds',
      `activeDeadlineSeconds in ${kind === 'Deployment' ? 'ReplicaSet' : kind} is not Supported`,
    );
}

function checkRollingUpdate(checks: Checks, path: string, update: Required<RollingUpdate>, isOfDaemons: boolean): void {
  const unavailable = checkIntOrPercent(checks, `${path}.maxUnavailable`, update.maxUnavailable);
  const surge = checkIntOrPercent(checks, `${path}.maxSurge`, update.maxSurge, isOfDaemons ? 100 : Infinity);
  if (unavailable === 0 && surge === 0)
    checks.invalid(`${path}.maxUnavailable`, update.maxUnavailable, 'may not be 0 when `maxSurge` is 0');
  if (isOfDaemons && unavailable !== 0 && surge !== 0)
    checks.invalid(`${path}.maxSurge`, update.maxSurge, 'may not be set when maxUnavailable is non-zero');
}

export function checkDeployment(checks: Checks, deployment: Deployment): void {
  const { strategy, minReadySeconds = 0, progressDeadlineSeconds = 600, revisionHistoryLimit } = deployment.spec;
  const { maxSurge = '25%', maxUnavailable = '25%' } = strategy?.rollingUpdate ?? {};
  const path = 'spec.strategy.rollingUpdate';
  checkPodController(checks, deployment);
  checks.notNegative('spec.revisionHistoryLimit', revisionHistoryLimit);
  if (strategy?.type !== 'Recreate') checkRollingUpdate(checks, path, { maxSurge, maxUnavailable }, false);
  else if (strategy.rollingUpdate) checks.forbidden(path, "may not be specified when strategy `type` is 'Recreate'");
  if (progressDeadlineSeconds <= minReadySeconds)
    checks.invalid('spec.progressDeadlineSeconds', progressDeadlineSeconds, 'must be greater than minReadySeconds');
}

export function checkStatefulSet(checks: Checks, statefulSet: StatefulSet): void {
  const { updateStrategy, ordinals } = statefulSet.spec;
  const path = 'spec.updateStrategy.rollingUpdate';
  checkDnsLabel(checks, 'metadata.name', statefulSet.metadata.name);
  checkPodController(checks, statefulSet);
  checks.notNegative('spec.ordinals.start', ordinals?.start);
  checks.notNegative(`${path}.partition`, updateStrategy?.rollingUpdate?.partition);
  if (updateStrategy?.type === 'OnDelete' && updateStrategy.rollingUpdate)
    checks.invalid(path, updateStrategy.rollingUpdate, "only allowed for updateStrategy 'RollingUpdate'");
}

export function checkDaemonSet(checks: Checks, daemonSet: DaemonSet): void {
  const { type, rollingUpdate } = daemonSet.spec.updateStrategy ?? {};
  const { maxSurge = 0, maxUnavailable = 1 } = rollingUpdate ?? {};
  checkPodController(checks, daemonSet);
  if (type !== 'OnDelete')
    checkRollingUpdate(checks, 'spec.updateStrategy.rollingUpdate', { maxSurge, maxUnavailable }, true);
}
