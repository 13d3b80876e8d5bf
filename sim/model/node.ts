import type { Distribution } from './distribution.ts';
import type { Condition, Labels, Manifest } from './meta.ts';
import type { TaintEffect } from './pod.ts';
import type { ResourceList } from './quantity.ts';

export const HOSTNAME_LABEL = 'kubernetes.io/hostname';
export const ZONE_LABEL = 'topology.kubernetes.io/zone';
export const REGION_LABEL = 'topology.kubernetes.io/region';
export const POOL_LABEL = 'kubecast/pool';

export interface Taint {
  key: string;
  value?: string;
  effect: TaintEffect;
}

export interface Node extends Manifest {
  spec?: { taints?: readonly Taint[]; unschedulable?: boolean };
  status?: {
    allocatable?: ResourceList;
    capacity?: ResourceList;
    images?: readonly { names?: readonly string[]; sizeBytes?: number }[];
    conditions?: readonly Condition[];
  };
}

export function isNode(manifest: Manifest): manifest is Node {
  return manifest.kind === 'Node';
}

/** With those that a kubelet would add. */
export function labelsOfNode({ metadata }: Node): Labels {
  return { ...kubeletLabels(metadata.name), ...metadata.labels };
}

export function kubeletLabels(name: string): Labels {
  return { [HOSTNAME_LABEL]: name, 'kubernetes.io/os': 'linux', 'kubernetes.io/arch': 'amd64' };
}

/** A checked NodePool. Times are microseconds. */
export interface NodePool {
  name: string;
  count: number;
  /** When its nodes join the cluster. */
  createdAt: number;
  /** Per node. */
  hourlyCost: number;
  failures?: { every: Distribution; repair: Distribution };
  autoscale?: {
    min: number;
    max: number;
    provisionTime: Distribution;
    idleTime: number;
    /** Of the pools that could help, the highest grows. */
    priority?: number;
    utilizationThreshold?: number;
    delayAfterAdd?: number;
  };
  /** Each node is taken back after `every`, with `notice` to drain. */
  spot?: { every: Distribution; notice: number };
  /** The pool's node of that number, also beyond `count`, with its kubelet's labels. */
  node(index: number): Node;
}
