import { Gate, PodPhase } from '../../cluster/pod-table.ts';
import type { Labels } from '../../model/meta.ts';
import type { Seating } from '../topology/seating.ts';
import type { Workload } from '../workload.ts';
import type { Context } from './context.ts';
import type { RoleNames } from './role-name.ts';

export interface PodMarks {
  labels?: Labels;
  annotations?: Labels;
}

/** What follows one or more plain pods for Kueue. */
export interface PodFollower {
  readonly workload: Workload | undefined;
  /** Called inside the pod's event: it only takes note. */
  note(pod: number, isRemoved: boolean): void;
  sync(): void;
  /** What says which group the pod is of. */
  marksOf?(pod: number): PodMarks;
}

export interface PodContext extends Context {
  readonly roleNames: RoleNames;
  requestSync(follower: PodFollower): void;
}

/** Gives a gated pod what its admitted workload was assigned, and lets it go. */
export function releasePod(
  { cluster, injection, ungater, runners }: Context,
  pod: number,
  workload: Workload,
  { seating, podSet, rank }: { seating: Seating | undefined; podSet: number; rank: number },
): void {
  const { pods, lifecycle } = cluster;
  const assigned = workload.assignment?.podSets[podSet];
  if (!assigned || !pods.isActive(pod)) return;
  const runner = runners.get(workload);
  if (runner) {
    runner.run(pod, podSet, rank);
    return;
  }
  if (pods.phase[pod] === PodPhase.Pending) {
    const isPlaced = seating?.workload !== undefined && seating.rows[podSet] !== undefined;
    lifecycle.update(pod, { template: injection.apply(pods.shape[pod].admitted.template, assigned, isPlaced) });
  }
  ungater.seat(pod, seating, podSet, rank);
  lifecycle.ungate(pod, Gate.KueueAdmission);
}
