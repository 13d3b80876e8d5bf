import type { Count } from '../model/draws.ts';
import type { ApiObject } from './api-object.ts';
import type { PodTemplate } from './pod-template.ts';

/** Pods that are alike. Jobs that share a manifest share their pod sets, so a count may still be to be drawn. */
export interface PodSet {
  readonly name: string;
  readonly count: Count;
  readonly template: PodTemplate;
}

/** What a pod set is to run as: a template derived from its own, and perhaps fewer pods. */
export interface PodSetAssignment {
  readonly template: PodTemplate;
  readonly count: number;
}

/**
 * A Job, or a distributed job of another kind, as a queueing system sees it. Its controller announces it with
 * `batchJobAdded` before making any pod, so a watcher can suspend it first. Its pods' `owner.object` is `object`, and
 * their `podSet` is a position in `podSets`.
 */
export interface BatchJob {
  readonly object: ApiObject;
  /** Replaced when an update changes them. */
  readonly podSets: readonly PodSet[];
  readonly isSuspended: boolean;
  /** Fields of its spec as they stand now, where the manifest may not say. Only reports read it. */
  readonly liveSpec?: object;
  readonly outcome: 'succeeded' | 'failed' | undefined;
  /** Pods that are neither stopped nor terminating. */
  readonly activePods: number;
  /** All the pods that it should have are ready or have succeeded. */
  readonly arePodsReady: boolean;
  /** How many of a pod set's pods it will never need again. */
  reclaimablePods(podSet: number): number;
  /** Its controller deletes its pods, and it goes back to its own pod sets. */
  suspend(): void;
  resume(assignments: readonly PodSetAssignment[]): void;
  /** While a worker cluster runs a copy of it, it makes no pods. `conclude` then gives it the copy's outcome. */
  runsElsewhere: boolean;
  conclude(outcome: 'succeeded' | 'failed'): void;
  /** Set by whoever queues it. Its controller syncs this after each sync that may have changed the above. */
  follower: { sync(): void; prefetch(): number } | undefined;
}
