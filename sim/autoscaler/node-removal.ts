import type { Cluster } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { DEFAULT_GRACE_SECONDS } from '../cluster/pod-lifecycle.ts';
import { PodFlag, type PodTable } from '../cluster/pod-table.ts';
import { SECOND } from '../model/duration.ts';
import { isStaticPod } from '../model/pod.ts';

/** A DaemonSet's pod or a static one, which needs no other home. */
function belongsToNode(pods: PodTable, pod: number): boolean {
  const controller = pods.owner[pod].object;
  return controller ? controller.kind === 'DaemonSet' : isStaticPod(pods.shape[pod].admitted.template.metadata);
}

/** The pods that must go before the node can. */
export function tenantsOf({ pods }: Cluster, node: number): number[] {
  return pods.on(node).filter((pod) => !belongsToNode(pods, pod));
}

export function setTaint(cluster: Cluster, node: number, key: string, isSet: boolean): void {
  const manifest = cluster.nodes.manifest[node];
  const taints = (manifest.spec?.taints ?? []).filter((taint) => taint.key !== key);
  if (isSet) taints.push({ key, effect: 'NoSchedule' });
  cluster.updateNode(node, { ...manifest, spec: { ...manifest.spec, taints } });
}

/** Evicts the tenants that their budgets let go, and tells whether that was all of them. */
export function evictTenants(
  cluster: Cluster,
  budgets: DisruptionBudgets,
  node: number,
  { disruption, longestGrace }: { disruption: string; longestGrace: number },
): boolean {
  const { pods, lifecycle } = cluster;
  let isComplete = true;
  for (const pod of tenantsOf(cluster, node)) {
    if (pods.has(pod, PodFlag.Deleted)) continue;
    const { terminationGracePeriodSeconds = DEFAULT_GRACE_SECONDS } = pods.shape[pod].admitted.spec;
    if (budgets.blocking(pod).length > 0) isComplete = false;
    else
      lifecycle.delete(pod, {
        disruption,
        gracePeriod: Math.min(longestGrace, terminationGracePeriodSeconds * SECOND),
      });
  }
  return isComplete;
}

/** The machine is switched off, with whatever is still on it. */
export function terminate(cluster: Cluster, node: number, disruption: string): void {
  const { pods, lifecycle } = cluster;
  for (const pod of pods.on(node))
    lifecycle.delete(pod, belongsToNode(pods, pod) ? { gracePeriod: 0 } : { gracePeriod: 0, disruption });
  cluster.removeNode(node);
}
