import type { Cluster } from '../../sim/cluster/cluster.ts';
import { PODS } from '../../sim/cluster/resources.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import type { Condition } from '../../sim/model/meta.ts';
import type { Node } from '../../sim/model/node.ts';
import { canonicalResources } from './quantities.ts';

const KUBELET_VERSION = 'v1.34.3';
const READY: Condition = {
  type: 'Ready',
  status: 'True',
  reason: 'KubeletReady',
  message: 'kubelet is posting ready status',
};

export function nodeObject(cluster: Cluster, node: number): Node {
  const { nodes } = cluster;
  const { metadata, spec, status } = nodes.manifest[node];
  const conditions = status?.conditions ?? [];
  const taints = nodes.taints[node];
  const pods = nodes.allocatable[PODS][node];
  const allocatable = canonicalResources({ ...(status?.allocatable ?? status?.capacity), pods });
  const live = {
    allocatable,
    capacity: status?.capacity ? canonicalResources({ pods, ...status.capacity }) : allocatable,
    conditions: conditions.some(({ type }) => type === 'Ready') ? conditions : [...conditions, READY],
    images: status?.images,
    nodeInfo: { kubeletVersion: KUBELET_VERSION },
  };
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      ...metadata,
      creationTimestamp: metadata.creationTimestamp ?? timestampOf(cluster, nodes.createdAt[node]),
    },
    spec: { ...spec, taints: taints.length > 0 ? taints : undefined },
    status: live,
  };
}
