import type { CronJob, Job, JobSpec, PodFailurePolicyRule } from '../../model/batch.ts';
import type { Checks } from '../checks.ts';
import { checkPodTemplate } from './pod.ts';

const MOST_INDEXED_PARALLELISM = 100_000;
const NEEDS_INDEXES = 'requires indexed completion mode';

function checkFailureRule(checks: Checks, path: string, rule: PodFailurePolicyRule, spec: JobSpec): void {
  const { action, onExitCodes, onPodConditions = [] } = rule;
  if (action === 'FailIndex' && spec.backoffLimitPerIndex === undefined)
    checks.invalid(`${path}.action`, action, 'requires the backoffLimitPerIndex to be set');
  if (Boolean(onExitCodes) === onPodConditions.length > 0)
    checks.invalid(path, rule, 'specifying exactly one of OnExitCodes and OnPodConditions is required');
  if (!onExitCodes) return;
  const { containerName, operator, values } = onExitCodes;
  const { containers, initContainers = [] } = spec.template.spec;
  const at = `${path}.onExitCodes`;
  if (containerName !== undefined && ![...containers, ...initContainers].some(({ name }) => name === containerName))
    checks.invalid(
      `${at}.containerName`,
      containerName,
      'must be one of the container or initContainer names in the pod template',
    );
  if (values.length === 0) checks.invalid(`${at}.values`, values, 'at least one value is required');
  if (operator === 'In' && values.includes(0)) checks.invalid(`${at}.values`, 0, 'must not be 0 for the In operator');
  if (values.some((value, index) => value <= values[index - 1]))
    checks.invalid(`${at}.values`, values, 'must be ordered');
}

function checkFailurePolicy(checks: Checks, path: string, spec: JobSpec): void {
  const { podFailurePolicy, podReplacementPolicy = 'Failed', template } = spec;
  if (!podFailurePolicy) return;
  for (const [index, rule] of podFailurePolicy.rules.entries())
    checkFailureRule(checks, `${path}.podFailurePolicy.rules[${index}]`, rule, spec);
  checks.oneOf(`${path}.podReplacementPolicy`, podReplacementPolicy, ['Failed']);
  if (template.spec.restartPolicy === 'OnFailure')
    checks.invalid(
      `${path}.template.spec.restartPolicy`,
      'OnFailure',
      'only "Never" is supported when podFailurePolicy is specified',
    );
}

function checkIndexing(checks: Checks, path: string, spec: JobSpec): void {
  const { completions, parallelism, backoffLimitPerIndex, maxFailedIndexes, successPolicy } = spec;
  if (maxFailedIndexes !== undefined && backoffLimitPerIndex === undefined)
    checks.required(`${path}.backoffLimitPerIndex`, 'when maxFailedIndexes is specified');
  if (spec.completionMode !== 'Indexed') {
    for (const [field, value] of Object.entries({ backoffLimitPerIndex, maxFailedIndexes, successPolicy }))
      if (value !== undefined) checks.invalid(`${path}.${field}`, value, NEEDS_INDEXES);
    return;
  }
  // With neither stated, both default to 1.
  if (completions === undefined && parallelism !== undefined)
    checks.required(`${path}.completions`, 'when completion mode is Indexed');
  if (typeof parallelism === 'number' && parallelism > MOST_INDEXED_PARALLELISM)
    checks.invalid(
      `${path}.parallelism`,
      parallelism,
      `must be less than or equal to ${MOST_INDEXED_PARALLELISM} when completion mode is Indexed`,
    );
  const checkAtMostCompletions = (field: string, value = 0) => {
    if (typeof completions === 'number' && value > completions)
      checks.invalid(`${path}.${field}`, value, 'must be less than or equal to completions');
  };
  checkAtMostCompletions('maxFailedIndexes', maxFailedIndexes);
  for (const [index, { succeededCount, succeededIndexes }] of (successPolicy?.rules ?? []).entries()) {
    checkAtMostCompletions(`successPolicy.rules[${index}].succeededCount`, succeededCount);
    if (succeededCount === undefined && succeededIndexes === undefined)
      checks.required(
        `${path}.successPolicy.rules[${index}]`,
        'at least one of succeededCount or succeededIndexes must be specified',
      );
  }
}

const COUNTS = [
  'parallelism',
  'completions',
  'activeDeadlineSeconds',
  'backoffLimit',
  'ttlSecondsAfterFinished',
  'backoffLimitPerIndex',
  'maxFailedIndexes',
] as const;

function checkJobSpec(checks: Checks, path: string, spec: JobSpec): void {
  for (const field of COUNTS) checks.notNegative(`${path}.${field}`, spec[field]);
  checkIndexing(checks, path, spec);
  checkFailurePolicy(checks, path, spec);
  checkPodTemplate(checks, `${path}.template`, spec.template);
  if ((spec.template.spec.restartPolicy ?? 'Always') === 'Always')
    checks.required(`${path}.template.spec.restartPolicy`, 'valid values: "OnFailure", "Never"');
}

export function checkJob(checks: Checks, { metadata: { name }, spec }: Job): void {
  // Its name becomes a label of its pods.
  if (name.length > 63) checks.invalid('spec.template.labels', name, 'must be no more than 63 characters');
  checkJobSpec(checks, 'spec', spec);
}

export function checkCronJob(checks: Checks, { metadata: { name }, spec }: CronJob): void {
  if (name.length > 52) checks.invalid('metadata.name', name, 'must be no more than 52 characters');
  for (const field of ['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'] as const)
    checks.notNegative(`spec.${field}`, spec[field]);
  checkJobSpec(checks, 'spec.jobTemplate.spec', spec.jobTemplate.spec);
}
