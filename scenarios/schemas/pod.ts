import { z } from 'zod';
import type { PodSpec } from '../../sim/model/pod.ts';
import {
  drawnResourceList,
  fields,
  flag,
  integer,
  listOf,
  oneOf,
  optionalInteger,
  optionalLabels,
  optionalText,
  optionalTexts,
  resourceList,
  text,
  unsupported,
} from './fields.ts';
import { conditions, labelSelector, manifest, nodeRequirements, objectMeta } from './meta.ts';

const effect = z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']);

export const taints = listOf(fields({ key: text, value: optionalText, effect }, 'timeAdded'));

export const tolerations = listOf(
  fields({
    key: optionalText,
    operator: oneOf('Equal', 'Exists'),
    value: optionalText,
    effect: effect.optional(),
    tolerationSeconds: optionalInteger,
  }),
);

export const preemptionPolicy = oneOf('PreemptLowerPriority', 'Never');

const nodeSelectorTerm = fields({ matchExpressions: nodeRequirements, matchFields: nodeRequirements });
export const nodeSelector = fields({ nodeSelectorTerms: z.array(nodeSelectorTerm) });

export const nodeAffinity = z.lazy(() =>
  fields({
    requiredDuringSchedulingIgnoredDuringExecution: nodeSelector.optional(),
    preferredDuringSchedulingIgnoredDuringExecution: listOf(
      fields({ weight: integer, preference: nodeSelectorTerm.default({}) }),
    ),
  }),
);

const podAffinity = z.lazy(() => {
  const term = fields({
    topologyKey: text,
    labelSelector: labelSelector.optional(),
    namespaces: optionalTexts,
    namespaceSelector: labelSelector.optional(),
    matchLabelKeys: optionalTexts,
    mismatchLabelKeys: optionalTexts,
  });
  return fields({
    requiredDuringSchedulingIgnoredDuringExecution: listOf(term),
    preferredDuringSchedulingIgnoredDuringExecution: listOf(fields({ weight: integer, podAffinityTerm: term })),
  });
});

export const spreadConstraints = listOf(
  z.lazy(() =>
    fields({
      maxSkew: integer,
      topologyKey: text,
      whenUnsatisfiable: z.enum(['DoNotSchedule', 'ScheduleAnyway']),
      labelSelector: labelSelector.optional(),
      minDomains: optionalInteger,
      nodeAffinityPolicy: oneOf('Honor', 'Ignore'),
      nodeTaintsPolicy: oneOf('Honor', 'Ignore'),
      matchLabelKeys: optionalTexts,
    }),
  ),
);

const resources = fields({
  requests: drawnResourceList,
  limits: drawnResourceList,
  claims: unsupported('resourceClaims'),
}).optional();

const port = fields(
  { containerPort: integer, hostPort: optionalInteger, hostIP: optionalText, protocol: oneOf('TCP', 'UDP', 'SCTP') },
  'name',
);

const container = fields(
  {
    name: text,
    image: optionalText,
    command: optionalTexts,
    args: optionalTexts,
    resources,
    ports: listOf(port),
    restartPolicy: optionalText,
  },
  `env envFrom workingDir resizePolicy restartPolicyRules volumeMounts volumeDevices livenessProbe readinessProbe
  startupProbe lifecycle terminationMessagePath terminationMessagePolicy imagePullPolicy securityContext stdin stdinOnce
  tty`,
);

/** The kinds of storage that a pod's volume and a PersistentVolume have in common. */
export const VOLUME_SOURCES = `hostPath gcePersistentDisk awsElasticBlockStore nfs iscsi glusterfs rbd flexVolume cinder
  cephfs flocker fc azureFile vsphereVolume quobyte azureDisk photonPersistentDisk portworxVolume scaleIO storageos csi`;

const volume = z.lazy(() =>
  fields(
    {
      name: text,
      persistentVolumeClaim: fields({ claimName: text }, 'readOnly').optional(),
      emptyDir: fields({ medium: optionalText }, 'sizeLimit').optional(),
    },
    `${VOLUME_SOURCES} gitRepo secret downwardAPI configMap projected ephemeral image`,
  ),
);

const podSpec = z.lazy(() =>
  fields(
    {
      containers: z.array(container),
      initContainers: listOf(container),
      resources,
      overhead: resourceList,
      runtimeClassName: optionalText,
      restartPolicy: oneOf('Always', 'OnFailure', 'Never'),
      terminationGracePeriodSeconds: optionalInteger,
      activeDeadlineSeconds: optionalInteger,
      schedulerName: optionalText,
      schedulingGates: listOf(fields({ name: text })),
      nodeName: optionalText,
      nodeSelector: optionalLabels,
      affinity: fields({
        nodeAffinity: nodeAffinity.optional(),
        podAffinity: podAffinity.optional(),
        podAntiAffinity: podAffinity.optional(),
      }).optional(),
      tolerations,
      topologySpreadConstraints: spreadConstraints,
      priorityClassName: optionalText,
      priority: optionalInteger,
      preemptionPolicy,
      hostNetwork: flag,
      volumes: listOf(volume),
      resourceClaims: unsupported('resourceClaims'),
    },
    `ephemeralContainers dnsPolicy dnsConfig serviceAccountName serviceAccount automountServiceAccountToken hostPID
    hostIPC hostUsers shareProcessNamespace securityContext imagePullSecrets hostname hostnameOverride subdomain
    hostAliases readinessGates enableServiceLinks setHostnameAsFQDN os`,
  ),
) satisfies z.ZodType<PodSpec>;

export const podTemplate = fields({ metadata: objectMeta.optional(), spec: podSpec });

export const pod = z.lazy(() =>
  manifest({
    spec: podSpec,
    status: z.object({ phase: optionalText, startTime: optionalText, conditions }).optional(),
  }),
);
