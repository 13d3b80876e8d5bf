import { z } from 'zod';
import type { ClusterQueueSpec } from '../../sim/model/kueue.ts';
import {
  count,
  fields,
  flag,
  integer,
  listOf,
  oneOf,
  optionalInteger,
  optionalLabels,
  optionalText,
  optionalTexts,
  quantity,
  resourceList,
  text,
  texts,
  unsupported,
} from './fields.ts';
import { conditions, labelSelector, manifest } from './meta.ts';
import { podTemplate, taints, tolerations } from './pod.ts';

// Kueue's kinds. Where v1beta1 differs, its schema converts to v1beta2, which is all that the simulator knows.

const V1BETA2 = 'kueue.x-k8s.io/v1beta2';

const stopPolicy = oneOf('None', 'Hold', 'HoldAndDrain');
const fairSharing = fields({ weight: quantity.optional() }).optional();

const resourceGroups = listOf(
  z.lazy(() => {
    const limit = quantity.optional();
    const quota = fields({ name: text, nominalQuota: quantity, borrowingLimit: limit, lendingLimit: limit });
    return fields({ coveredResources: texts, flavors: z.array(fields({ name: text, resources: z.array(quota) })) });
  }),
);

/** A kind that reads the same in both versions. */
function unchanged<Shape extends z.ZodRawShape>(shape: () => Shape) {
  return z.lazy(() => manifest({ ...shape(), apiVersion: text.overwrite(() => V1BETA2) }));
}

export const resourceFlavor = unchanged(() => ({
  spec: fields({ nodeLabels: optionalLabels, nodeTaints: taints, tolerations, topologyName: optionalText }).optional(),
}));

export const topology = unchanged(() => ({ spec: fields({ levels: z.array(fields({ nodeLabel: text })) }) }));

export const cohort = unchanged(() => ({
  spec: fields({ parentName: optionalText, resourceGroups, fairSharing }).optional(),
}));

export const localQueue = unchanged(() => ({
  spec: fields({ clusterQueue: optionalText, stopPolicy, fairSharing }).optional(),
}));

export const workloadPriorityClass = unchanged(() => ({ value: integer, description: optionalText }));

export const admissionCheck = unchanged(() => ({
  spec: fields(
    { controllerName: text, parameters: fields({ apiGroup: text, kind: text, name: text }).optional() },
    'retryDelayMinutes',
  ),
}));

const backoff = {
  backoffLimitCount: optionalInteger,
  backoffBaseSeconds: optionalInteger,
  backoffMaxSeconds: optionalInteger,
};

export const provisioningRequestConfig = unchanged(() => ({
  spec: fields(
    {
      provisioningClassName: text,
      parameters: optionalLabels,
      managedResources: optionalTexts,
      retryStrategy: fields(backoff).optional(),
      podSetUpdates: unsupported('podSetUpdates'),
    },
    'podSetMergePolicy',
  ),
}));

export const multiKueueConfig = unchanged(() => ({ spec: fields({ clusters: texts }) }));

const clusterSource = z.lazy(() =>
  fields({ kubeConfig: fields({ location: text, locationType: optionalText }).optional() }, 'clusterProfileRef'),
);
export const multiKueueCluster = unchanged(() => ({ spec: fields({ clusterSource }).optional() }));
export const multiKueueClusterV1beta1 = unchanged(() => ({
  spec: clusterSource.transform((source) => ({ clusterSource: source })).optional(),
}));

function clusterQueueFields(fungibility: (oldName: string) => z.ZodType<'MayStopSearch' | 'TryNextFlavor'>) {
  return {
    resourceGroups,
    queueingStrategy: oneOf('StrictFIFO', 'BestEffortFIFO'),
    namespaceSelector: labelSelector.optional(),
    flavorFungibility: fields({
      whenCanBorrow: fungibility('Borrow').optional(),
      whenCanPreempt: fungibility('Preempt').optional(),
      preference: oneOf('BorrowingOverPreemption', 'PreemptionOverBorrowing'),
    }).optional(),
    preemption: fields({
      reclaimWithinCohort: oneOf('Never', 'LowerPriority', 'Any'),
      borrowWithinCohort: fields({
        policy: oneOf('Never', 'LowerPriority'),
        maxPriorityThreshold: optionalInteger,
      }).optional(),
      withinClusterQueue: oneOf('Never', 'LowerPriority', 'LowerOrNewerEqualPriority'),
    }).optional(),
    admissionChecksStrategy: fields({
      admissionChecks: listOf(fields({ name: text, onFlavors: optionalTexts })),
    }).optional(),
    stopPolicy,
    fairSharing,
    admissionScope: fields({
      admissionMode: z.enum(['UsageBasedAdmissionFairSharing', 'NoAdmissionFairSharing']),
    }).optional(),
  };
}

export const clusterQueue = unchanged(() => {
  const shared = clusterQueueFields(() => z.enum(['MayStopSearch', 'TryNextFlavor']));
  return { spec: fields({ ...shared, cohortName: optionalText }).optional() };
});

export const clusterQueueV1beta1 = unchanged(() => {
  const shared = clusterQueueFields((oldName) =>
    z
      .enum(['MayStopSearch', 'TryNextFlavor', oldName])
      .transform((name) => (name === 'TryNextFlavor' ? name : 'MayStopSearch')),
  );
  const spec = fields({ ...shared, cohort: optionalText, admissionChecks: optionalTexts }).transform(
    ({ cohort, admissionChecks, ...rest }): ClusterQueueSpec => ({
      ...rest,
      ...(cohort && { cohortName: cohort }),
      ...(admissionChecks?.length && {
        admissionChecksStrategy: { admissionChecks: admissionChecks.map((name) => ({ name })) },
      }),
    }),
  );
  return { spec: spec.optional() };
});

function workloadFields() {
  const topologyRequest = fields({
    required: optionalText,
    preferred: optionalText,
    unconstrained: flag,
    podIndexLabel: optionalText,
    subGroupIndexLabel: optionalText,
    subGroupCount: optionalInteger,
    podSetGroupName: optionalText,
    podSetSliceRequiredTopology: optionalText,
    podSetSliceSize: optionalInteger,
  }).optional();
  const podSet = fields({
    name: optionalText,
    template: podTemplate,
    count,
    minCount: optionalInteger,
    topologyRequest,
  });
  return {
    podSets: z.array(podSet),
    queueName: optionalText,
    priority: optionalInteger,
    active: flag,
    maximumExecutionTimeSeconds: optionalInteger,
  };
}

const workloadStatus = z.lazy(() => {
  const assignment = z.looseObject({
    name: optionalText,
    flavors: optionalLabels,
    resourceUsage: resourceList,
    count: optionalInteger,
  });
  return z.object({
    admission: z.object({ clusterQueue: text, podSetAssignments: z.array(assignment) }).optional(),
    conditions,
    requeueState: z.object({ count: optionalInteger, requeueAt: optionalText }).optional(),
    reclaimablePods: listOf(z.object({ name: text, count: integer })),
  });
});

export const workload = unchanged(() => ({
  spec: fields({ ...workloadFields(), priorityClassRef: fields({ group: text, kind: text, name: text }).optional() }),
  status: workloadStatus.optional(),
}));

const PRIORITY_SOURCES = {
  'kueue.x-k8s.io/workloadpriorityclass': { group: 'kueue.x-k8s.io', kind: 'WorkloadPriorityClass' },
  'scheduling.k8s.io/priorityclass': { group: 'scheduling.k8s.io', kind: 'PriorityClass' },
};

export const workloadV1beta1 = unchanged(() => ({
  spec: fields({
    ...workloadFields(),
    priorityClassName: optionalText,
    priorityClassSource: oneOf('kueue.x-k8s.io/workloadpriorityclass', 'scheduling.k8s.io/priorityclass'),
  }).transform(({ priorityClassName: name, priorityClassSource: source, ...rest }) =>
    name && source ? { ...rest, priorityClassRef: { ...PRIORITY_SOURCES[source], name } } : rest,
  ),
  status: workloadStatus.optional(),
}));
