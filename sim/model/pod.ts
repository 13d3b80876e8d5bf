import type { Drawn } from './draws.ts';
import {
  annotationOf,
  type Condition,
  type LabelSelector,
  type Labels,
  type Manifest,
  type ObjectMeta,
  type Requirement,
} from './meta.ts';
import type { Quantity, ResourceList } from './quantity.ts';

export type TaintEffect = 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';

export interface Toleration {
  key?: string;
  operator?: 'Equal' | 'Exists';
  value?: string;
  effect?: TaintEffect | '';
  tolerationSeconds?: number;
}

export interface ResourceRequirements {
  requests?: ResourceList<Quantity | Drawn>;
  limits?: ResourceList<Quantity | Drawn>;
}

interface ContainerPort {
  containerPort: number;
  hostPort?: number;
  hostIP?: string;
  protocol?: string;
}

export interface Container {
  name: string;
  image?: string;
  command?: readonly string[];
  args?: readonly string[];
  resources?: ResourceRequirements;
  ports?: readonly ContainerPort[];
  /** `Always` makes an init container a sidecar. */
  restartPolicy?: string;
}

export interface NodeSelectorTerm {
  matchExpressions?: readonly Requirement[];
  matchFields?: readonly Requirement[];
}

export interface NodeSelector {
  nodeSelectorTerms: readonly NodeSelectorTerm[];
}

export interface NodeAffinity {
  requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector;
  preferredDuringSchedulingIgnoredDuringExecution?: readonly { weight: number; preference: NodeSelectorTerm }[];
}

export interface PodAffinityTerm {
  topologyKey: string;
  labelSelector?: LabelSelector;
  namespaces?: readonly string[];
  namespaceSelector?: LabelSelector;
  matchLabelKeys?: readonly string[];
  mismatchLabelKeys?: readonly string[];
}

export interface PodAffinity {
  requiredDuringSchedulingIgnoredDuringExecution?: readonly PodAffinityTerm[];
  preferredDuringSchedulingIgnoredDuringExecution?: readonly { weight: number; podAffinityTerm: PodAffinityTerm }[];
}

export interface Affinity {
  nodeAffinity?: NodeAffinity;
  podAffinity?: PodAffinity;
  podAntiAffinity?: PodAffinity;
}

export interface TopologySpreadConstraint {
  maxSkew: number;
  topologyKey: string;
  whenUnsatisfiable: 'DoNotSchedule' | 'ScheduleAnyway';
  labelSelector?: LabelSelector;
  minDomains?: number;
  nodeAffinityPolicy?: 'Honor' | 'Ignore';
  nodeTaintsPolicy?: 'Honor' | 'Ignore';
  matchLabelKeys?: readonly string[];
}

export interface Volume {
  name: string;
  persistentVolumeClaim?: { claimName: string };
  emptyDir?: { medium?: string };
  hostPath?: object;
}

export interface PodSpec {
  containers: readonly Container[];
  initContainers?: readonly Container[];
  resources?: ResourceRequirements;
  overhead?: ResourceList;
  runtimeClassName?: string;
  restartPolicy?: 'Always' | 'OnFailure' | 'Never';
  terminationGracePeriodSeconds?: number;
  activeDeadlineSeconds?: number;
  schedulerName?: string;
  schedulingGates?: readonly { name: string }[];
  nodeName?: string;
  nodeSelector?: Labels;
  affinity?: Affinity;
  tolerations?: readonly Toleration[];
  topologySpreadConstraints?: readonly TopologySpreadConstraint[];
  priorityClassName?: string;
  priority?: number;
  preemptionPolicy?: 'PreemptLowerPriority' | 'Never';
  hostNetwork?: boolean;
  volumes?: readonly Volume[];
}

export interface PodTemplateSpec {
  metadata?: ObjectMeta;
  spec: PodSpec;
}

export interface Pod extends Manifest {
  spec: PodSpec;
  /** Only in a dump of a live cluster. */
  status?: { phase?: string; startTime?: string; conditions?: readonly Condition[] };
}

export function isPod(manifest: Manifest): manifest is Pod {
  return manifest.kind === 'Pod';
}

/** Whether a kubelet runs it from a file of its own, so that the API only mirrors it. */
export function isStaticPod(metadata: ObjectMeta): boolean {
  const isOwnedByNode = metadata.ownerReferences?.some(({ kind }) => kind === 'Node') ?? false;
  return isOwnedByNode || annotationOf(metadata, 'kubernetes.io/config.mirror') !== undefined;
}

export function hasPodAffinity({ affinity }: PodSpec): boolean {
  return Boolean(affinity?.podAffinity || affinity?.podAntiAffinity);
}
