import { z } from 'zod';
import { FRAMEWORKS, type KueueConfiguration } from '../../sim/model/kueue-configuration.ts';
import { DEFAULT_PLUGINS, EXTENSION_POINTS } from '../../sim/model/scheduler-configuration.ts';
import {
  durationText,
  fields,
  flag,
  integer,
  listOf,
  oneOf,
  optionalInteger,
  optionalNumber,
  optionalText,
  optionalTexts,
  resourceList,
  text,
  unsupported,
} from './fields.ts';
import { labelSelector } from './meta.ts';
import { nodeAffinity, spreadConstraints } from './pod.ts';

// The configuration files of kube-scheduler and Kueue. Neither has a name.

const clientConnection = fields(
  { qps: optionalNumber, burst: optionalInteger },
  'kubeconfig acceptContentTypes contentType',
).optional();

const pluginArgs = z.lazy(() => {
  const resources = listOf(fields({ name: text, weight: optionalInteger }));
  const point = fields({ utilization: integer.default(0), score: integer.default(0) });
  return fields(
    {
      scoringStrategy: fields({
        type: oneOf('LeastAllocated', 'MostAllocated', 'RequestedToCapacityRatio'),
        resources,
        requestedToCapacityRatio: fields({ shape: z.array(point) }).optional(),
      }).optional(),
      ignoredResources: optionalTexts,
      ignoredResourceGroups: optionalTexts,
      resources,
      addedAffinity: nodeAffinity.optional(),
      defaultingType: oneOf('System', 'List'),
      defaultConstraints: spreadConstraints,
      hardPodAffinityWeight: optionalInteger,
      ignorePreferredTermsOfExistingPods: flag,
      minCandidateNodesPercentage: optionalInteger,
      minCandidateNodesAbsolute: optionalInteger,
    },
    'apiVersion kind bindTimeoutSeconds shape filterTimeout',
  );
});

export const schedulerConfiguration = z.lazy(() => {
  const plugins = listOf(fields({ name: text, weight: optionalInteger }));
  const pluginSet = fields({ enabled: plugins, disabled: plugins }).optional();
  const pluginConfig = z.discriminatedUnion('custom', [
    fields({ custom: z.literal(false), name: text, args: pluginArgs.optional() }),
    fields({ custom: z.literal(true), name: text, args: z.looseObject({}).optional() }),
  ]);
  const marked = z
    .looseObject({ name: text })
    .transform((entry) => ({ ...entry, custom: !DEFAULT_PLUGINS.some((name) => name === entry.name) }));
  const profile = fields({
    schedulerName: optionalText,
    percentageOfNodesToScore: optionalInteger,
    plugins: fields(Object.fromEntries(EXTENSION_POINTS.map((point) => [point, pluginSet]))).optional(),
    pluginConfig: listOf(marked.pipe(pluginConfig)),
  });
  return fields(
    {
      percentageOfNodesToScore: optionalInteger,
      clientConnection,
      profiles: listOf(profile),
      extenders: unsupported('extenders'),
    },
    `apiVersion kind metadata parallelism leaderElection enableProfiling enableContentionProfiling
    podInitialBackoffSeconds podMaxBackoffSeconds delayCacheUntilActive`,
  );
});

const UNREAD_KUEUE_FIELDS = `apiVersion kind metadata webhook leaderElection metrics health pprofBindAddress controller
  internalCertManagement`;

function kueueSections() {
  const notNegative = integer.min(0).optional();
  const requeuingStrategy = fields({
    timestamp: oneOf('Eviction', 'Creation'),
    backoffLimitCount: notNegative,
    backoffBaseSeconds: notNegative,
    backoffMaxSeconds: notNegative,
  }).optional();
  const transformation = fields({ input: text, strategy: oneOf('Retain', 'Replace'), outputs: resourceList });
  const retention = fields({ afterFinished: durationText, afterDeactivatedByKueue: durationText });
  return {
    namespace: optionalText,
    manageJobsWithoutQueueName: flag,
    managedJobsNamespaceSelector: labelSelector.optional(),
    clientConnection,
    integrations: fields(
      { frameworks: listOf(z.enum([...FRAMEWORKS.values()])) },
      'externalFrameworks labelKeysToCopy',
    ),
    waitForPodsReady: fields({
      timeout: durationText,
      blockAdmission: flag,
      recoveryTimeout: durationText,
      requeuingStrategy,
    }),
    fairSharing: fields({
      preemptionStrategies: listOf(z.enum(['LessThanOrEqualToFinalShare', 'LessThanInitialShare'])),
    }),
    admissionFairSharing: fields({
      usageHalfLifeTime: durationText,
      usageSamplingInterval: durationText,
      resourceWeights: z.record(text, z.number().min(0)).optional(),
    }),
    resources: fields(
      { excludeResourcePrefixes: optionalTexts, transformations: listOf(transformation) },
      'deviceClassMappings',
    ),
    multiKueue: fields(
      { workerLostTimeout: durationText, dispatcherName: optionalText },
      'gcInterval origin externalFrameworks clusterProfile',
    ),
    objectRetentionPolicies: fields({ workloads: retention.optional() }),
    featureGates: z.record(text, z.boolean()),
  };
}

export const kueueConfiguration = z.lazy(() => fields(kueueSections(), UNREAD_KUEUE_FIELDS).partial());

/** In v1beta1 a section needs `enable: true`, and waiting for pods blocks other admissions unless it says otherwise. */
export const kueueConfigurationV1beta1 = z.lazy(() => {
  const sections = kueueSections();
  const shape = {
    ...sections,
    // Kueue 0.15 still accepts podOptions, and no longer reads it.
    integrations: sections.integrations.extend({ podOptions: z.unknown().optional() }),
    waitForPodsReady: sections.waitForPodsReady.extend({ enable: flag }),
    fairSharing: sections.fairSharing.extend({ enable: flag }),
  };
  return fields(shape, `${UNREAD_KUEUE_FIELDS} queueVisibility`)
    .partial()
    .transform(
      ({ waitForPodsReady, fairSharing, ...rest }): KueueConfiguration => ({
        ...rest,
        ...(waitForPodsReady?.enable && { waitForPodsReady: { blockAdmission: true, ...waitForPodsReady } }),
        ...(fairSharing?.enable && { fairSharing }),
      }),
    );
});
