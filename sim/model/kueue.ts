import type { Count } from './draws.ts';
import type { Condition, LabelSelector, Labels, Manifest } from './meta.ts';
import type { Taint } from './node.ts';
import type { PodTemplateSpec, Toleration } from './pod.ts';
import type { Quantity, ResourceList } from './quantity.ts';

// Kueue's kinds in their v1beta2 form, as written: the simulator applies the defaults.

export type StopPolicy = 'None' | 'Hold' | 'HoldAndDrain';
export type PreemptionPolicy = 'Never' | 'LowerPriority' | 'LowerOrNewerEqualPriority' | 'Any';
type FungibilityPolicy = 'MayStopSearch' | 'TryNextFlavor';

export interface ResourceFlavor extends Manifest {
  spec?: {
    nodeLabels?: Labels;
    nodeTaints?: readonly Taint[];
    tolerations?: readonly Toleration[];
    topologyName?: string;
  };
}

export interface Topology extends Manifest {
  spec: { levels: readonly { nodeLabel: string }[] };
}

export interface FlavorResourceQuota {
  name: string;
  nominalQuota: Quantity;
  borrowingLimit?: Quantity;
  lendingLimit?: Quantity;
}

export interface ResourceGroup {
  coveredResources: readonly string[];
  flavors: readonly { name: string; resources: readonly FlavorResourceQuota[] }[];
}

export interface FlavorFungibility {
  whenCanBorrow?: FungibilityPolicy;
  whenCanPreempt?: FungibilityPolicy;
  preference?: 'BorrowingOverPreemption' | 'PreemptionOverBorrowing';
}

export interface ClusterQueueSpec {
  resourceGroups?: readonly ResourceGroup[];
  cohortName?: string;
  queueingStrategy?: 'StrictFIFO' | 'BestEffortFIFO';
  namespaceSelector?: LabelSelector;
  flavorFungibility?: FlavorFungibility;
  preemption?: {
    reclaimWithinCohort?: 'Never' | 'LowerPriority' | 'Any';
    borrowWithinCohort?: { policy?: 'Never' | 'LowerPriority'; maxPriorityThreshold?: number };
    withinClusterQueue?: 'Never' | 'LowerPriority' | 'LowerOrNewerEqualPriority';
  };
  admissionChecksStrategy?: { admissionChecks?: readonly { name: string; onFlavors?: readonly string[] }[] };
  stopPolicy?: StopPolicy;
  fairSharing?: { weight?: Quantity };
  admissionScope?: { admissionMode: 'UsageBasedAdmissionFairSharing' | 'NoAdmissionFairSharing' };
}

export interface ClusterQueueManifest extends Manifest {
  spec?: ClusterQueueSpec;
}

export interface CohortManifest extends Manifest {
  spec?: { parentName?: string; resourceGroups?: readonly ResourceGroup[]; fairSharing?: { weight?: Quantity } };
}

export interface LocalQueueManifest extends Manifest {
  spec?: { clusterQueue?: string; stopPolicy?: StopPolicy; fairSharing?: { weight?: Quantity } };
}

export interface WorkloadPriorityClass extends Manifest {
  value: number;
  description?: string;
}

export interface AdmissionCheck extends Manifest {
  spec: { controllerName: string; parameters?: { apiGroup: string; kind: string; name: string } };
}

export interface ProvisioningRequestConfig extends Manifest {
  spec: {
    provisioningClassName: string;
    parameters?: Labels;
    managedResources?: readonly string[];
    retryStrategy?: { backoffLimitCount?: number; backoffBaseSeconds?: number; backoffMaxSeconds?: number };
  };
}

export interface MultiKueueConfig extends Manifest {
  spec: { clusters: readonly string[] };
}

export interface MultiKueueCluster extends Manifest {
  spec?: { clusterSource?: { kubeConfig?: { location: string; locationType?: string } } };
}

export interface PodSetTopologyRequest {
  required?: string;
  preferred?: string;
  unconstrained?: boolean;
  podIndexLabel?: string;
  subGroupIndexLabel?: string;
  subGroupCount?: number;
  podSetGroupName?: string;
  podSetSliceRequiredTopology?: string;
  podSetSliceSize?: number;
}

export interface PodSetSpec {
  name?: string;
  template: PodTemplateSpec;
  count?: Count;
  minCount?: number;
  topologyRequest?: PodSetTopologyRequest;
}

/** v1beta1 lists `domains`. v1beta2 packs them into `slices`, with what they share written once. */
export interface TopologyAssignment {
  levels: readonly string[];
  domains?: readonly { values: readonly string[]; count: number }[];
  slices?: readonly {
    domainCount: number;
    valuesPerLevel: readonly {
      universal?: string;
      individual?: { prefix?: string; suffix?: string; roots: readonly string[] };
    }[];
    podCounts: { universal?: number; individual?: readonly number[] };
  }[];
}

export interface AdmissionStatus {
  clusterQueue: string;
  podSetAssignments: readonly {
    name?: string;
    flavors?: Labels;
    resourceUsage?: ResourceList;
    count?: number;
    topologyAssignment?: TopologyAssignment;
  }[];
}

export interface WorkloadManifest extends Manifest {
  spec: {
    podSets: readonly PodSetSpec[];
    queueName?: string;
    priorityClassRef?: { group: string; kind: string; name: string };
    priority?: number;
    active?: boolean;
    maximumExecutionTimeSeconds?: number;
  };
  /** Only in a dump of a live cluster. */
  status?: {
    admission?: AdmissionStatus;
    conditions?: readonly Condition[];
    requeueState?: { count?: number; requeueAt?: string };
    reclaimablePods?: readonly { name: string; count: number }[];
  };
}

export function isWorkload(manifest: Manifest): manifest is WorkloadManifest {
  return manifest.kind === 'Workload';
}
