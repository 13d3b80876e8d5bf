import { z } from 'zod';
import type { JobSpec } from '../../sim/model/batch.ts';
import { withDefaultLabels } from '../../sim/model/batch.ts';
import { claimedStorage } from './cluster.ts';
import {
  count,
  fields,
  flag,
  integer,
  intOrPercent,
  listOf,
  oneOf,
  optionalInteger,
  optionalText,
  text,
} from './fields.ts';
import { conditions, labelSelector, manifest, objectMeta } from './meta.ts';
import { podTemplate } from './pod.ts';

// The kinds of the `apps` and `batch` groups.

const ownsPods = { selector: labelSelector, template: podTemplate, minReadySeconds: optionalInteger };
const retention = oneOf('Retain', 'Delete');
const rollingUpdate = fields({ maxSurge: intOrPercent, maxUnavailable: intOrPercent }).optional();

export const replicaSet = z.lazy(() => manifest({ spec: fields({ ...ownsPods, replicas: count }) }));

export const deployment = z.lazy(() =>
  manifest({
    spec: fields({
      ...ownsPods,
      replicas: count,
      paused: flag,
      strategy: fields({ type: oneOf('RollingUpdate', 'Recreate'), rollingUpdate }).optional(),
      revisionHistoryLimit: optionalInteger,
      progressDeadlineSeconds: optionalInteger,
    }),
  }),
);

export const statefulSet = z.lazy(() =>
  manifest({
    spec: fields(
      {
        ...ownsPods,
        replicas: count,
        ordinals: fields({ start: optionalInteger }).optional(),
        podManagementPolicy: oneOf('OrderedReady', 'Parallel'),
        updateStrategy: fields({
          type: oneOf('RollingUpdate', 'OnDelete'),
          // The API server drops maxUnavailable, whose feature gate is off in 1.34.
          rollingUpdate: fields({ partition: optionalInteger }, 'maxUnavailable').optional(),
        }).optional(),
        volumeClaimTemplates: listOf(
          z.object({
            metadata: z.object({ name: optionalText }).optional(),
            spec: z.object(claimedStorage).optional(),
          }),
        ),
        persistentVolumeClaimRetentionPolicy: fields({ whenDeleted: retention, whenScaled: retention }).optional(),
      },
      'serviceName revisionHistoryLimit',
    ),
    status: z.object({ currentRevision: optionalText, updateRevision: optionalText }).optional(),
  }),
);

export const daemonSet = z.lazy(() =>
  manifest({
    spec: fields(
      { ...ownsPods, updateStrategy: fields({ type: oneOf('RollingUpdate', 'OnDelete'), rollingUpdate }).optional() },
      'revisionHistoryLimit',
    ),
  }),
);

const podFailurePolicy = z.lazy(() => {
  const rule = fields({
    action: z.enum(['FailJob', 'FailIndex', 'Ignore', 'Count']),
    onExitCodes: fields({
      containerName: optionalText,
      operator: z.enum(['In', 'NotIn']),
      values: z.array(integer),
    }).optional(),
    onPodConditions: listOf(fields({ type: text, status: optionalText })),
  });
  return fields({ rules: z.array(rule).default([]) });
});

const jobSpec = z.lazy(() =>
  fields(
    {
      template: podTemplate,
      parallelism: count,
      completions: count,
      completionMode: oneOf('NonIndexed', 'Indexed'),
      suspend: flag,
      backoffLimit: optionalInteger,
      backoffLimitPerIndex: optionalInteger,
      maxFailedIndexes: optionalInteger,
      activeDeadlineSeconds: optionalInteger,
      ttlSecondsAfterFinished: optionalInteger,
      podFailurePolicy: podFailurePolicy.optional(),
      podReplacementPolicy: oneOf('TerminatingOrFailed', 'Failed'),
      successPolicy: fields({
        rules: z.array(fields({ succeededIndexes: optionalText, succeededCount: optionalInteger })),
      }).optional(),
      managedBy: optionalText,
    },
    'selector manualSelector',
  ),
) satisfies z.ZodType<JobSpec>;

export const jobTemplate = fields({ metadata: objectMeta.optional(), spec: jobSpec });

const jobStatus = z.lazy(() =>
  z.object({
    conditions,
    startTime: optionalText,
    completionTime: optionalText,
    succeeded: optionalInteger,
    failed: optionalInteger,
    completedIndexes: optionalText,
    failedIndexes: optionalText,
  }),
);

export const job = z.lazy(() => manifest({ spec: jobSpec, status: jobStatus.optional() }).transform(withDefaultLabels));

export const cronJob = z.lazy(() =>
  manifest({
    spec: fields({
      schedule: text,
      timeZone: optionalText,
      jobTemplate,
      concurrencyPolicy: oneOf('Allow', 'Forbid', 'Replace'),
      suspend: flag,
      startingDeadlineSeconds: optionalInteger,
      successfulJobsHistoryLimit: optionalInteger,
      failedJobsHistoryLimit: optionalInteger,
    }),
  }),
);
