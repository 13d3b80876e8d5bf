import type { AdmissionCheck, AdmissionStatus, ResourceFlavor, TopologyAssignment } from '../model/kueue.ts';
import type { Need } from './topology/need.ts';
import type { Assignment, PodSet, Workload } from './workload.ts';

/** Room in a topology for all of a workload's pod sets that need it. */
export interface Placement {
  /** It counts as fitting, but the API server refuses an admission that has it. */
  readonly isInvalid: boolean;
  /** Counts its pods against their domains. It is also held and released for a moment, to try things out. */
  hold(): void;
  release(): void;
  /** Whether there is still room to hold it. */
  fits(): boolean;
  /** A pod set's `topologyAssignment`, as the API shows it. */
  assignmentOf(index: number): TopologyAssignment | undefined;
}

export interface PlacementRequest {
  readonly podSet: PodSet;
  /** The pod set's position in its workload. */
  readonly index: number;
  readonly count: number;
  readonly flavor: ResourceFlavor;
  /** What the topology made of it, for the next time. */
  need: Need | undefined;
}

/** Topology-aware scheduling, as flavor assignment and preemption see it. */
export interface Topologies {
  /** Why the pod set cannot use the flavor. Asked once per template, whenever either has to do with a topology. */
  mismatch(podSet: PodSet, flavor: ResourceFlavor, isQueueTopologyOnly: boolean): string | undefined;
  place(requests: readonly PlacementRequest[], assumeEmpty: boolean): Placement | undefined;
  /** True only if `place` finds nothing now for these pods, nor for more or larger ones that are otherwise alike. */
  lacksRoomFor(request: PlacementRequest): boolean;
  /** Why `place` finds nothing now. */
  explain(requests: readonly PlacementRequest[]): string;
  /** How much of a resource the flavor's nodes have free in all; `Infinity` if it has no topology. */
  freeIn(flavor: ResourceFlavor, resource: number): number;
  /** The room that a dump says it has, whether or not that fits today. */
  restore(assignment: Assignment, recorded: AdmissionStatus): Placement | undefined;
}

/** Decides the AdmissionChecks that name it, through `kueue.checks.set`. */
export interface CheckController {
  /** What the wait for it is charged to. Default: `Cause.AdmissionCheck`. */
  readonly cause?: number;
  /** Why the check is not active, if it is not. Call `kueue.reconfigure` when the answer may have changed. */
  problem(check: AdmissionCheck): string | undefined;
  /** The workload holds quota and waits for this check. */
  begin(workload: Workload, check: AdmissionCheck): void;
  /** It was evicted, lost its reservation, finished or was deleted. This comes once after each `begin`. */
  end(workload: Workload, check: AdmissionCheck): void;
}

export const MULTIKUEUE_CONTROLLER = 'kueue.x-k8s.io/multikueue';
export const PROVISIONING_CONTROLLER = 'kueue.x-k8s.io/provisioning-request';
