import type { IntOrPercent } from './apps.ts';
import type { LabelSelector, Labels, Manifest } from './meta.ts';
import type { NodeSelector } from './pod.ts';
import type { ResourceList } from './quantity.ts';

/** Its selector spreads the pods that it matches. */
export interface Service extends Manifest {
  spec?: {
    selector?: Labels;
    type?: string;
    ports?: readonly { nodePort?: number }[];
    allocateLoadBalancerNodePorts?: boolean;
  };
}

export interface PodDisruptionBudget extends Manifest {
  spec?: {
    selector?: LabelSelector;
    minAvailable?: IntOrPercent;
    maxUnavailable?: IntOrPercent;
    unhealthyPodEvictionPolicy?: 'IfHealthyBudget' | 'AlwaysAllow';
  };
}

export interface PersistentVolume extends Manifest {
  spec?: { nodeAffinity?: { required?: NodeSelector }; claimRef?: { namespace?: string; name?: string } };
}

export interface PersistentVolumeClaim extends Manifest {
  spec?: { volumeName?: string; storageClassName?: string; resources?: { requests?: ResourceList } };
}
