import type { Cluster } from '../../sim/cluster/cluster.ts';
import { PODS } from '../../sim/cluster/resources.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import type { Condition } from '../../sim/model/meta.ts';
import type { Node } from '../../sim/model/node.ts';
import { canonicalResources } from './quantities.ts';

const KUBELET_VERSION = 'v1.34.3';

export function nodeObject(cluster: Cluster, node: number): Node {
  const { nodes } = cluster;
  const { metadata, spec, status } = nodes.manifest[node];
  const taints = nodes.taints[node];
  const pods = nodes.allocatable[PODS][node];
  const allocatable = canonicalResources({ ...(status?.allocatable ?? status?.capacity), pods });
  const live = {
    allocatable,
    capacity: status?.capacity ? canonicalResources({ pods, ...status.capacity }) : allocatable,
    conditions: [readiness(taints.map(({ key }) => key))],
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

/** The control plane taints a node as soon as it sees that it is not ready. */
function readiness(taintKeys: string[]): Condition {
  if (taintKeys.includes('node.kubernetes.io/unreachable'))
    return {
      type: 'Ready',
      status: 'Unknown',
      reason: 'NodeStatusUnknown',
      message: 'Kubelet stopped posting node status.',
    };
  if (taintKeys.includes('node.kubernetes.io/not-ready'))
    return { type: 'Ready', status: 'False', reason: 'KubeletNotReady' };
  return { type: 'Ready', status: 'True', reason: 'KubeletReady', message: 'kubelet is posting ready status' };
}
