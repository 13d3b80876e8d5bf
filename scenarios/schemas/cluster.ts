import { z } from 'zod';
import { QUOTA_SCOPES } from '../../sim/model/policy.ts';
import {
  fields,
  flag,
  integer,
  intOrPercent,
  listOf,
  oneOf,
  optionalInteger,
  optionalLabels,
  optionalText,
  optionalTexts,
  resourceList,
  text,
} from './fields.ts';
import { conditions, labelSelector, manifest } from './meta.ts';
import { nodeSelector, preemptionPolicy, taints, tolerations, VOLUME_SOURCES } from './pod.ts';

// The kinds that make up a cluster before any work arrives.

export const nodeSpec = z.lazy(() =>
  fields({ taints, unschedulable: flag }, 'podCIDR podCIDRs providerID configSource externalID'),
);

export const nodeStatus = z.lazy(() =>
  fields(
    {
      allocatable: resourceList,
      capacity: resourceList,
      images: listOf(fields({ names: optionalTexts, sizeBytes: optionalInteger })),
      conditions,
    },
    'phase addresses daemonEndpoints nodeInfo volumesInUse volumesAttached config runtimeHandlers features',
  ),
);

export const node = z.lazy(() => manifest({ spec: nodeSpec.optional(), status: nodeStatus.optional() }));

export const namespace = z.lazy(() => manifest({ spec: fields({}, 'finalizers').optional() }));

export const configMap = z.lazy(() => manifest({ data: optionalLabels }, 'binaryData immutable'));

export const limitRange = z.lazy(() => {
  const item = fields({
    type: text,
    min: resourceList,
    max: resourceList,
    default: resourceList,
    defaultRequest: resourceList,
    maxLimitRequestRatio: resourceList,
  });
  return manifest({ spec: fields({ limits: z.array(item).default([]) }).prefault({}) });
});

export const resourceQuota = z.lazy(() => {
  const scope = z.enum(QUOTA_SCOPES);
  const operator = z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']);
  const scopeSelector = fields({
    matchExpressions: listOf(fields({ scopeName: scope, operator, values: optionalTexts })),
  }).optional();
  return manifest({ spec: fields({ hard: resourceList, scopes: listOf(scope), scopeSelector }).default({}) });
});

export const priorityClass = z.lazy(() =>
  manifest({ value: integer.default(0), globalDefault: flag, description: optionalText, preemptionPolicy }),
);

export const runtimeClass = z.lazy(() =>
  manifest({
    handler: text,
    overhead: fields({ podFixed: resourceList }).optional(),
    scheduling: fields({ nodeSelector: optionalLabels, tolerations }).optional(),
  }),
);

export const podDisruptionBudget = z.lazy(() =>
  manifest({
    spec: fields({
      selector: labelSelector.optional(),
      minAvailable: intOrPercent,
      maxUnavailable: intOrPercent,
      unhealthyPodEvictionPolicy: oneOf('IfHealthyBudget', 'AlwaysAllow'),
    }).default({}),
  }),
);

export const service = z.lazy(() =>
  manifest({
    spec: fields(
      {
        selector: optionalLabels,
        type: optionalText,
        ports: listOf(z.looseObject({ nodePort: optionalInteger })),
        allocateLoadBalancerNodePorts: flag,
      },
      `clusterIP clusterIPs externalIPs sessionAffinity sessionAffinityConfig loadBalancerIP
      loadBalancerSourceRanges loadBalancerClass externalName externalTrafficPolicy internalTrafficPolicy
      healthCheckNodePort publishNotReadyAddresses ipFamilies ipFamilyPolicy trafficDistribution`,
    ).default({}),
  }),
);

const STORAGE_FIELDS = 'accessModes storageClassName volumeMode volumeAttributesClassName';

export const persistentVolume = z.lazy(() =>
  manifest({
    spec: fields(
      {
        nodeAffinity: fields({ required: nodeSelector.optional() }).optional(),
        claimRef: z.object({ name: optionalText, namespace: optionalText }).optional(),
      },
      `${STORAGE_FIELDS} ${VOLUME_SOURCES} local capacity persistentVolumeReclaimPolicy mountOptions`,
    ),
  }),
);

/** What quotas and LimitRanges read of a claim. */
export const claimedStorage = {
  storageClassName: optionalText,
  resources: fields({ requests: resourceList }, 'limits').optional(),
};

export const persistentVolumeClaim = z.lazy(() =>
  manifest({
    spec: fields(
      { volumeName: optionalText, ...claimedStorage },
      `${STORAGE_FIELDS} selector dataSource dataSourceRef`,
    ),
  }),
);
