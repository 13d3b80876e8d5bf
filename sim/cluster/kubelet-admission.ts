import { isStaticPod } from '../model/pod.ts';
import type { Cluster } from './cluster.ts';
import { portsConflict } from './host-ports.ts';
import { selectsNode } from './selectors.ts';
import { isTolerated } from './tolerations.ts';

interface KubeletRefusal {
  reason: string;
  message: string;
}

function failed(plugin: string, detail: string): KubeletRefusal {
  return { reason: plugin, message: `Pod was rejected: Predicate ${plugin} failed: ${detail}` };
}

/** What a kubelet checks of a pod that no scheduler has. NoSchedule taints and cordons do not stop it. */
export function refusalByKubelet(
  { nodes, pods, resources }: Cluster,
  pod: number,
  node: number,
): KubeletRefusal | undefined {
  const { requests, admitted } = pods.shape[pod];
  const { spec, hostPorts, template } = admitted;
  const lacking = nodes.lacks(node, requests);
  if (lacking >= 0) {
    const name = resources.names[lacking];
    const amounts = `requested: ${requests[lacking]}, used: ${nodes.requested(lacking, node)}, capacity: ${nodes.allocatable[lacking][node]}`;
    return {
      reason: `OutOf${name}`,
      message: `Pod was rejected: Node didn't have enough resource: ${name}, ${amounts}`,
    };
  }
  if (!selectsNode(spec, nodes.name[node], nodes.labels[node]))
    return failed('NodeAffinity', "node(s) didn't match Pod's node affinity/selector");
  const isTaken = (other: number) => portsConflict(hostPorts, pods.shape[other].admitted.hostPorts);
  if (hostPorts.length > 0 && pods.on(node).some(isTaken))
    return failed('NodePorts', "node(s) didn't have free ports for the requested pod ports");
  const isStatic = isStaticPod(template.metadata);
  if (
    !isStatic &&
    nodes.taints[node].some((taint) => taint.effect === 'NoExecute' && !isTolerated(taint, spec.tolerations))
  )
    return failed('TaintToleration', "node(s) had taints that the pod didn't tolerate");
  return undefined;
}
