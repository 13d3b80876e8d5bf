import { PodPhase, type PodTable } from '../../cluster/pod-table.ts';
import type { PodFailurePolicyRule } from '../../model/batch.ts';
import { failure, type Verdict } from './batch-controller.ts';

export type FailureAction = PodFailurePolicyRule['action'];

function matchesExitCode({ onExitCodes }: PodFailurePolicyRule, pods: PodTable, pod: number): boolean {
  // A pod that no kubelet ran has no exit code, and nor has one that is still shutting down.
  if (!onExitCodes || pods.phase[pod] !== PodPhase.Failed || !(pods.boundAt(pod) >= 0)) return false;
  const { containerName, operator, values } = onExitCodes;
  const { containers } = pods.shape[pod].admitted.spec;
  if (containerName !== undefined && !containers.some(({ name }) => name === containerName)) return false;
  return values.includes(pods.exitCode(pod)) === (operator === 'In');
}

function matchedCondition({ onPodConditions }: PodFailurePolicyRule, pods: PodTable, pod: number): string | undefined {
  const isBound = pods.boundAt(pod) >= 0;
  const held = new Map([
    ['DisruptionTarget', pods.details(pod).disruption === undefined ? undefined : 'True'],
    ['PodScheduled', isBound ? 'True' : 'False'],
    ['Ready', isBound ? 'False' : undefined],
  ]);
  return onPodConditions?.find(({ type, status = 'True' }) => held.get(type) === status)?.type;
}

/** The first rule that matches a failed pod decides: an action, or the Job's end. */
export function applyFailurePolicy(
  rules: readonly PodFailurePolicyRule[],
  pods: PodTable,
  pod: number,
): FailureAction | Verdict {
  const at = rules.findIndex((rule) => matchesExitCode(rule, pods, pod) || matchedCondition(rule, pods, pod));
  if (at < 0) return 'Count';
  const rule = rules[at];
  if (rule.action !== 'FailJob') return rule.action;
  const path = `${pods.namespace(pod)}/${pods.name(pod)}`;
  const container = rule.onExitCodes?.containerName ?? pods.shape[pod].admitted.spec.containers[0].name;
  const cause = rule.onExitCodes
    ? `Container ${container} for pod ${path} failed with exit code ${pods.exitCode(pod)}`
    : `Pod ${path} has condition ${matchedCondition(rule, pods, pod)}`;
  return failure('PodFailurePolicy', `${cause} matching FailJob rule at index ${at}`);
}
