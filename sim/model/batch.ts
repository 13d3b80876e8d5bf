import type { Count } from './draws.ts';
import type { Condition, Manifest, ObjectMeta } from './meta.ts';
import type { PodTemplateSpec } from './pod.ts';

export interface PodFailurePolicyRule {
  action: 'FailJob' | 'FailIndex' | 'Ignore' | 'Count';
  onExitCodes?: { containerName?: string; operator: 'In' | 'NotIn'; values: number[] };
  onPodConditions?: { type: string; status?: string }[];
}

interface SuccessPolicyRule {
  succeededIndexes?: string;
  succeededCount?: number;
}

export interface JobSpec {
  template: PodTemplateSpec;
  parallelism?: Count;
  completions?: Count;
  completionMode?: 'NonIndexed' | 'Indexed';
  suspend?: boolean;
  backoffLimit?: number;
  backoffLimitPerIndex?: number;
  maxFailedIndexes?: number;
  activeDeadlineSeconds?: number;
  ttlSecondsAfterFinished?: number;
  podFailurePolicy?: { rules: PodFailurePolicyRule[] };
  podReplacementPolicy?: 'TerminatingOrFailed' | 'Failed';
  successPolicy?: { rules: SuccessPolicyRule[] };
  managedBy?: string;
}

/** What a dump says of a job's past. */
export interface RecordedJobStatus {
  conditions?: readonly Condition[];
  startTime?: string;
  completionTime?: string;
  succeeded?: number;
  failed?: number;
  completedIndexes?: string;
  failedIndexes?: string;
}

export interface Job extends Manifest {
  kind: 'Job';
  spec: JobSpec;
  status?: RecordedJobStatus;
}

export interface JobTemplate {
  metadata?: ObjectMeta;
  spec: JobSpec;
}

/** The API server gives a Job that has no labels those of its pod template. */
export function withDefaultLabels<Type extends Pick<Job, 'metadata' | 'spec'>>(job: Type): Type {
  const labels = job.spec.template.metadata?.labels;
  const hasOwn = Object.keys(job.metadata.labels ?? {}).length > 0;
  return hasOwn || !labels ? job : { ...job, metadata: { ...job.metadata, labels } };
}

export interface CronJob extends Manifest {
  kind: 'CronJob';
  spec: {
    schedule: string;
    timeZone?: string;
    jobTemplate: JobTemplate;
    concurrencyPolicy?: 'Allow' | 'Forbid' | 'Replace';
    suspend?: boolean;
    startingDeadlineSeconds?: number;
    successfulJobsHistoryLimit?: number;
    failedJobsHistoryLimit?: number;
  };
}
