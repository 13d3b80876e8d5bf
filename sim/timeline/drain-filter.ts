import type { Cluster } from '../cluster/cluster.ts';
import { matchesSelector } from '../cluster/selectors.ts';
import { annotationOf } from '../model/meta.ts';
import type { DrainAction } from '../model/steps.ts';

/** Whether drain evicts a pod, leaves it, or refuses the whole node for its sake. */
export type Fate = 'evict' | 'leave' | { refusal: string };

/** A dump's pod may have a controller that is not simulated. */
function controllerKind({ pods }: Cluster, pod: number): string | undefined {
  const { object } = pods.owner[pod];
  const { ownerReferences } = pods.shape[pod].admitted.template.metadata;
  return object?.kind ?? ownerReferences?.find(({ controller }) => controller)?.kind;
}

/** When `--skip-wait-for-delete-timeout` runs out for a pod: it counts from the end of the grace period. */
export function givenUpAt({ pods }: Cluster, pod: number, action: DrainAction): number {
  const { deletedAt = Infinity, gracePeriod = 0 } = pods.details(pod);
  return deletedAt + gracePeriod + action.skipWaitAfter;
}

export function fateOf(cluster: Cluster, pod: number, action: DrainAction): Fate {
  const { pods, engine } = cluster;
  const { spec, template } = pods.shape[pod].admitted;
  const controller = controllerKind(cluster, pod);
  const isStatic = controller === 'Node' || annotationOf(template.metadata, 'kubernetes.io/config.mirror');
  if (isStatic || !matchesSelector(action.podSelector ?? {}, pods.labels(pod))) return 'leave';
  if (givenUpAt(cluster, pod, action) < engine.now) return 'leave';
  if (!pods.isActive(pod)) return 'evict';
  if (controller === 'DaemonSet')
    return action.ignoreDaemonSets
      ? 'leave'
      : { refusal: 'DaemonSet-managed Pods (use --ignore-daemonsets to ignore)' };
  if (!action.deleteEmptyDirData && spec.volumes?.some(({ emptyDir }) => emptyDir))
    return { refusal: 'Pods with local storage (use --delete-emptydir-data to override)' };
  return controller || action.force
    ? 'evict'
    : { refusal: 'Pods that declare no controller (use --force to override)' };
}
