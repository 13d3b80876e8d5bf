import type { ClusterQueue } from '../kueue/cluster-queue.ts';
import type { Eviction, Workload } from '../kueue/workload.ts';
import type { Manifest } from '../model/meta.ts';
import type { Node, NodePool } from '../model/node.ts';
import type { Submission } from '../model/scenario.ts';
import type { Refusal } from './api-admission.ts';
import type { ApiObject } from './api-object.ts';
import type { BatchJob } from './batch-job.ts';
import type { JobRecord } from './job-record.ts';
import type { Propagation } from './object-store.ts';
import type { PodOwner } from './pod-owner.ts';
import type { Shape } from './shape.ts';

/** A Kubernetes Event. */
export interface Note {
  kind: string;
  namespace: string;
  name: string;
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

/** One `kubectl drain`. It is kept up to date until the run ends. */
export interface DrainRecord {
  readonly command: string;
  readonly startedAt: number;
  /** When it finished or gave up; NaN until then. */
  readonly endedAt: number;
  /** Whether all its nodes were emptied. */
  readonly hasFinished: boolean;
  /** What has held it up or refused it, such as `PodDisruptionBudget shop/web`. */
  readonly blockedBy: Iterable<string>;
}

function ignore(): void {}

/**
 * All that can be watched in a cluster. Each is called just after the change, at `engine.now`. A watcher takes note
 * and requests a task: it does not change the cluster from inside the call.
 */
export class Events {
  nodeAdded: (node: number) => void = ignore;
  nodeUpdated: (node: number, previous: Node) => void = ignore;
  /** Its row still describes it. Its pods stay until they are collected. */
  nodeRemoved: (node: number) => void = ignore;
  /** It failed or recovered: see `nodes.isResponding`. */
  nodeResponseChanged: (node: number) => void = ignore;
  /** A step failed or recovered one of MultiKueue's worker clusters. */
  workerResponseChanged: (name: string, isResponding: boolean) => void = ignore;

  podCreated: (pod: number) => void = ignore;
  /** The API server refused a pod, bare or a controller's. */
  podRefused: (owner: PodOwner, refusal: Refusal) => void = ignore;
  /** It has no gates and needs a node. */
  podSchedulable: (pod: number) => void = ignore;
  /** Its `nodeName` is no node's. */
  podOrphaned: (pod: number) => void = ignore;
  /** The scheduler found no node for it. */
  podUnschedulable: (pod: number) => void = ignore;
  /** The scheduler is about to delete the victim. */
  podPreempting: (victim: number, preemptor: number) => void = ignore;
  /** It holds room on `pods.node` from now on. */
  podPlaced: (pod: number) => void = ignore;
  podBound: (pod: number) => void = ignore;
  /** It is Running and Ready. */
  podStarted: (pod: number) => void = ignore;
  /** Between its start and its stop. */
  podReadinessChanged: (pod: number) => void = ignore;
  /** Its labels or its shape's constraints are about to change; `podUpdated` follows. */
  podUpdating: (pod: number) => void = ignore;
  podUpdated: (pod: number, previous: Shape) => void = ignore;
  /** It is about to be deleted as a DisruptionTarget. */
  podEvicted: (pod: number, reason: string) => void = ignore;
  /** It was deleted, and is shutting down. A pod that is removed at once skips this. */
  podTerminating: (pod: number) => void = ignore;
  /** These are about to take their next step, and mostly to stop. See prefetch.ts. */
  podsDue: (pods: Int32Array, count: number) => void = ignore;
  /** It no longer holds room on `pods.node`; `podStopped` follows. */
  podReleased: (pod: number) => void = ignore;
  /** It is Succeeded or Failed, by exiting or by deletion. Every pod that ends gets this once. */
  podStopped: (pod: number, previousPhase: number) => void = ignore;
  /** It has stopped, and its row is about to be reused. If it was not deleted, nothing can see it any more. */
  podRemoved: (pod: number) => void = ignore;
  /** The room that it held between those times, which have passed, yielded nothing. */
  workLost: (pod: number, from: number, to: number) => void = ignore;

  /** For every kind; `objects.of(kind).watch` is for one. */
  objectAdded: (object: ApiObject) => void = ignore;
  objectUpdated: (object: ApiObject, previous: Manifest) => void = ignore;
  objectDeleted: (object: ApiObject, propagation: Propagation) => void = ignore;
  /** The API server refused what a user submitted. */
  submissionRejected: (submission: Submission, refusal: Refusal) => void = ignore;
  batchJobAdded: (job: BatchJob) => void = ignore;

  /** The ledger's `submittedCount` or `waitingCount` did. The jobs of all clusters are reported in the main one. */
  jobCountsChanged: () => void = ignore;
  /** Only a job's template and name are known at first. Watching this or the next two gives every job a record. */
  jobSubmitted: (job: JobRecord) => void = ignore;
  jobStarted: (job: JobRecord) => void = ignore;
  /** See `job.isRunning`. */
  jobRunningChanged: (job: JobRecord) => void = ignore;
  jobEnded: (job: JobRecord) => void = ignore;

  /** A Deployment's or StatefulSet's ready or desired pods may have changed. */
  serviceChanged: (service: ApiObject, ready: number, desired: number) => void = ignore;
  drainBegan: (drain: DrainRecord) => void = ignore;
  /** Nodes that are on order, and cost already: 1 when one is requested, -1 when it joins or is given up. */
  provisioningChanged: (pool: NodePool, change: number) => void = ignore;

  /** It had a turn in Kueue's scheduling cycle on joining the line, and did not fit. */
  workloadPending: (workload: Workload) => void = ignore;
  workloadQuotaReserved: (workload: Workload) => void = ignore;
  workloadAdmitted: (workload: Workload) => void = ignore;
  workloadPodsReady: (workload: Workload) => void = ignore;
  /** Its `assignment` is still set. */
  workloadEvicted: (workload: Workload, eviction: Eviction) => void = ignore;
  /** Its eviction, and any backoff, is over. */
  workloadRequeued: (workload: Workload) => void = ignore;
  /** Its `assignment`, if it has one, is still set. */
  workloadFinished: (workload: Workload) => void = ignore;
  queueUsageChanged: (queue: ClusterQueue) => void = ignore;

  /** Notes are made only while `cluster.takesNotes`. */
  noted: (note: Note) => void = ignore;
  /** For the summary's warnings. Each text comes once. */
  warned: (message: string) => void = ignore;
}

/** Watches a cluster through the methods that it has. */
export type Observer = Partial<Events>;

type Listener = (a: unknown, b: unknown, c: unknown, d: unknown) => void;

/** Chains the observer's methods onto `events`, so that an event nobody watches costs nothing. */
export function subscribe(events: Events, observer: Observer): void {
  const listeners = events as unknown as Record<string, Listener>;
  for (const name of Object.keys(events)) {
    const added = (observer as Record<string, Listener | undefined>)[name]?.bind(observer);
    if (!added) continue;
    const earlier = listeners[name];
    listeners[name] =
      earlier === ignore
        ? added
        : (a, b, c, d) => {
            earlier(a, b, c, d);
            added(a, b, c, d);
          };
  }
}
