import type { ApiObject } from '../cluster/api-object.ts';
import type { PodSetAssignment as JobAssignment } from '../cluster/batch-job.ts';
import type { JobRecord } from '../cluster/job-record.ts';
import type { TimeSlabs } from '../cluster/job-times.ts';
import type { PodTemplate } from '../cluster/pod-template.ts';
import type { ResourceVector } from '../cluster/resources.ts';
import { NO_EVENT } from '../engine/engine.ts';
import { NO_SLOT } from '../engine/roster.ts';
import type { Count, Draws } from '../model/draws.ts';
import type { PodSetTopologyRequest, ResourceFlavor, WorkloadManifest } from '../model/kueue.ts';
import type { ObjectMeta } from '../model/meta.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { Demand } from './demand.ts';
import type { Placement, PlacementRequest } from './extensions.ts';
import type { Lane } from './lane.ts';
import type { LocalQueue } from './local-queue.ts';
import type { PreemptionReason } from './preemption/trial.ts';
import type { Usage } from './quota.ts';
import { WorkloadTimes } from './workload-times.ts';

export interface PodSetTemplate {
  readonly name: string;
  readonly template: PodTemplate;
  readonly count: Count;
  readonly minCount?: number | undefined;
  readonly topologyRequest?: PodSetTopologyRequest | undefined;
}

/** A Workload's spec. Keep one for all the jobs that share a manifest: verdicts are shared through its identity. */
export interface WorkloadTemplate {
  readonly namespace: string;
  readonly queueName: string;
  readonly priority: number;
  readonly priorityClassRef?: WorkloadManifest['spec']['priorityClassRef'] | undefined;
  readonly maximumExecutionTimeSeconds?: number | undefined;
  readonly podSets: readonly PodSetTemplate[];
}

/** What Kueue charges for one pod. */
export interface Charge {
  /** The ids of the resources that it names, even with an amount of 0. */
  readonly resources: readonly number[];
  /** After LimitRange defaults, overhead, exclusions and transformations. It does not count the pod itself. */
  readonly requests: ResourceVector;
  /** Why it can never be admitted, such as a request above its limit. */
  readonly problem: string | undefined;
}

export interface PodSet extends PodSetTemplate, Charge {
  readonly count: number;
}

export interface PodSetAssignment {
  readonly podSet: PodSet;
  /** Below the pod set's own after partial admission, or when pods were already reclaimable. */
  readonly count: number;
  /** Each once. A flavor that is edited becomes a new object. */
  readonly flavors: readonly ResourceFlavor[];
}

/** Flavors for all of a workload's pod sets. Workloads that ask for the same and get the same share one. */
export interface Assignment {
  readonly queue: ClusterQueue;
  readonly podSets: readonly PodSetAssignment[];
  /** What each pod set takes of the queue's quotas, and all of them together. */
  readonly parts: readonly Usage[];
  readonly usage: Usage;
  /** The pod sets that need room in a topology now, and those that get it only once their checks have passed. */
  readonly requests: readonly PlacementRequest[];
  readonly delayedRequests: readonly PlacementRequest[];
  /** The templates and counts that a job runs with, once one has. */
  runsAs: readonly JobAssignment[] | undefined;
}

/** The job behind a workload. */
export interface WorkloadOwner {
  /** Absent for what is not a job, such as a Deployment's pod. Kueue keeps its hold, queue and admission time. */
  readonly job: JobRecord | undefined;
  /** Set if a user submitted the Workload itself. */
  readonly submitted?: ApiObject<WorkloadManifest>;
  /** The Workload's name, labels, annotations and owners. It is asked for only when something shows them. */
  metadata(): ObjectMeta & { name: string };
  /** It is admitted: see `workload.assignment` and `workload.placement`. */
  start(workload: Workload): void;
  /** It was evicted, or is deleted, after `start`. Its quota is held until `workloads.stopped`, which may come at once. */
  stop(workload: Workload): void;
  /** A user deleted the Workload, after `stop` if it had started. Upstream's integrations then make a new one. */
  deleted?(workload: Workload): void;
  /** Kueue deactivated it, and `objectRetentionPolicies` says that the job is now to be deleted. */
  expire?(): void;
}

type EvictionReason =
  | 'Preempted'
  | 'PodsReadyTimeout'
  | 'AdmissionCheck'
  | 'ClusterQueueStopped'
  | 'LocalQueueStopped'
  | 'NodeFailures'
  | 'Deactivated';

export interface Eviction {
  readonly reason: EvictionReason;
  /** Kueue's `underlyingCause`, such as `WaitForStart` or `RequeuingLimitExceeded`. */
  readonly cause?: string;
  /** Absent where the reason and the cause say it all. */
  readonly message?: string;
  /** The end of the backoff that follows it. */
  readonly requeueAt?: number | undefined;
  readonly preemption?: { readonly reason: PreemptionReason; readonly by: Workload; readonly queue: ClusterQueue };
}

interface EvictionCount {
  readonly reason: EvictionReason;
  readonly underlyingCause: string;
  count: number;
}

export interface CheckState {
  readonly name: string;
  state: 'Pending' | 'Ready' | 'Retry' | 'Rejected';
  message: string;
  since: number;
  retryCount: number;
  /** Tells its controller that the reservation is over, if that is still to be done. */
  end: (() => void) | undefined;
}

type WorkloadPhase = 'Pending' | 'QuotaReserved' | 'Admitted' | 'Finished';
type PodsReadyState = 'WaitForStart' | 'Started' | 'WaitForRecovery' | 'Recovered';

export const NO_USAGE: Usage = { quotas: [], amounts: [] };

/** What few workloads ever have. */
export class Setbacks {
  last: Eviction;
  evictedAt = 0;
  /** How many of its evictions came at that very instant. */
  evictionsAtOnce = 0;
  /** How often it was held back to break a loop of preemptions. */
  loops = 0;
  readonly evictions: EvictionCount[] = [];
  /** How often it was backed off for pods that were not ready. */
  requeueCount = 0;
  /** The end of its backoff; NaN when it is in none. */
  requeueAt = Number.NaN;
  requeuedAt = Number.NaN;
  /** Whole seconds admitted, before the present admission. */
  pastExecutionSeconds = 0;

  constructor(last: Eviction) {
    this.last = last;
  }

  record(eviction: Eviction, now: number): void {
    const { reason, cause = '', requeueAt } = eviction;
    const earlier = this.evictions.find((one) => one.reason === reason && one.underlyingCause === cause);
    if (earlier) earlier.count++;
    else this.evictions.push({ reason, underlyingCause: cause, count: 1 });
    this.last = eviction;
    this.evictionsAtOnce = now === this.evictedAt ? this.evictionsAtOnce + 1 : 1;
    this.evictedAt = now;
    this.requeueAt = requeueAt ?? Number.NaN;
    if (reason === 'PodsReadyTimeout') this.requeueCount++;
  }

  clearRequeueState(): void {
    this.requeueCount = 0;
    this.requeueAt = Number.NaN;
  }
}

/** A unit of admission. Change it only through `Workloads`. */
export class Workload extends WorkloadTimes {
  readonly owner: WorkloadOwner;
  readonly sequence: number;
  readonly draws: Draws;
  template: WorkloadTemplate;
  demand: Demand;
  priority: number;
  phase: WorkloadPhase = 'Pending';
  isActive = true;
  /** From an eviction until it next reserves quota. */
  isEvicted = false;
  hasSucceeded = false;
  podsReady: PodsReadyState = 'WaitForStart';
  /** By pod set. */
  reclaimable: readonly number[] | undefined = undefined;
  checks: CheckState[] | undefined = undefined;
  setbacks: Setbacks | undefined = undefined;
  /** Its stored object, if it was submitted directly or something can look at it. */
  object: ApiObject<WorkloadManifest> | undefined = undefined;

  localQueue: LocalQueue | undefined = undefined;
  /** Where it stands in line, if it does. */
  lane: Lane | undefined = undefined;
  isFresh = false;
  /** The ClusterQueue whose `pendingCount` includes it although it is not in line. */
  sidelinedIn: ClusterQueue | undefined = undefined;

  /** These are set while it holds quota. `usage` leaves out reclaimable pods. */
  assignment: Assignment | undefined = undefined;
  placement: Placement | undefined = undefined;
  usage: Usage = NO_USAGE;
  /** Its quota is counted. Deactivation frees that at once, even before the job has stopped. */
  isCharged = false;
  reservationOrder = 0;
  newer: Workload | undefined = undefined;
  older: Workload | undefined = undefined;

  /** Its one pending deadline: the end of a backoff, of a wait for the rate limit or for its pods, or of its time. */
  timer = NO_EVENT;
  /** Its place among the live workloads. */
  slot = NO_SLOT;

  constructor(owner: WorkloadOwner, demand: Demand, draws: Draws, sequence: number, now: number, slabs: TimeSlabs) {
    super(slabs, now);
    this.owner = owner;
    this.sequence = sequence;
    this.draws = draws;
    this.template = demand.template;
    this.demand = demand;
    this.priority = demand.template.priority;
  }

  get name(): string {
    return this.object?.name ?? this.owner.metadata().name;
  }

  get namespace(): string {
    return this.template.namespace;
  }

  get podSets(): readonly PodSet[] {
    return this.demand.podSets;
  }

  get arePodsReady(): boolean {
    return this.podsReady === 'Started' || this.podsReady === 'Recovered';
  }

  /** When it was created or last requeued, from which Kueue's own metrics count a wait. */
  get waitingSince(): number {
    return this.setbacks && this.setbacks.requeuedAt >= 0 ? this.setbacks.requeuedAt : this.createdAt;
  }
}
