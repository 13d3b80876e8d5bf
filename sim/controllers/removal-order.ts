import { PodFlag, PodPhase, type PodTable } from '../cluster/pod-table.ts';
import { annotationOf } from '../model/meta.ts';

const DELETION_COST = 'controller.kubernetes.io/pod-deletion-cost';

/** Unscheduled, then starting, then running but not ready, then ready. */
function maturity(pods: PodTable, pod: number): number {
  return Math.max(PodPhase.Binding, pods.phase[pod]) + Number(pods.has(pod, PodFlag.Ready));
}

function deletionCost(pods: PodTable, pod: number): number {
  return Number(annotationOf(pods.shape[pod].admitted.template.metadata, DELETION_COST)) || 0;
}

/**
 * Sorts active pods so that those to remove come first. A ReplicaSet gives `crowding`, the replicas on each node.
 * Among pods of about the same age, Kubernetes chooses at random; here the newest goes.
 */
export function sortForRemoval(pods: PodTable, active: number[], crowding?: ReadonlyMap<number, number>): number[] {
  const crowd = (pod: number) => crowding?.get(pods.node(pod)) ?? 0;
  return active.sort(
    (a, b) =>
      maturity(pods, a) - maturity(pods, b) ||
      (crowding && deletionCost(pods, a) - deletionCost(pods, b)) ||
      crowd(b) - crowd(a) ||
      pods.startedAt(b) - pods.startedAt(a) ||
      (pods.details(b).restarts ?? 0) - (pods.details(a).restarts ?? 0) ||
      pods.sequence(b) - pods.sequence(a),
  );
}
