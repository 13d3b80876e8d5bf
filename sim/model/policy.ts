import type { Labels, Manifest } from './meta.ts';
import type { Toleration } from './pod.ts';
import type { ResourceList } from './quantity.ts';

export interface LimitRangeItem {
  /** `Container`, `Pod` or `PersistentVolumeClaim`. */
  type: string;
  min?: ResourceList;
  max?: ResourceList;
  default?: ResourceList;
  defaultRequest?: ResourceList;
  maxLimitRequestRatio?: ResourceList;
}

export interface LimitRange extends Manifest {
  kind: 'LimitRange';
  spec?: { limits?: readonly LimitRangeItem[] };
}

export const QUOTA_SCOPES = [
  'Terminating',
  'NotTerminating',
  'BestEffort',
  'NotBestEffort',
  'PriorityClass',
  'CrossNamespacePodAffinity',
  'VolumeAttributesClass',
] as const;

export interface ScopeRequirement {
  scopeName: string;
  operator: string;
  values?: readonly string[];
}

export interface ResourceQuota extends Manifest {
  kind: 'ResourceQuota';
  spec?: {
    hard?: ResourceList;
    scopes?: readonly string[];
    scopeSelector?: { matchExpressions?: readonly ScopeRequirement[] };
  };
}

export interface PriorityClass extends Manifest {
  kind: 'PriorityClass';
  value?: number;
  globalDefault?: boolean;
  preemptionPolicy?: 'PreemptLowerPriority' | 'Never';
}

export interface RuntimeClass extends Manifest {
  kind: 'RuntimeClass';
  overhead?: { podFixed?: ResourceList };
  scheduling?: { nodeSelector?: Labels; tolerations?: readonly Toleration[] };
}
