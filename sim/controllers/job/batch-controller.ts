import type { ApiObject } from '../../cluster/api-object.ts';
import type { BatchJob, PodSet, PodSetAssignment } from '../../cluster/batch-job.ts';
import type { JobRecord } from '../../cluster/job-record.ts';
import type { Propagation } from '../../cluster/object-store.ts';
import { timestampOf } from '../../cluster/timestamps.ts';
import { MINUTE, SECOND } from '../../model/duration.ts';
import type { Condition, Manifest } from '../../model/meta.ts';
import { PodController, type RetryDelays } from '../pod-controller.ts';
import { Mark } from '../pod-links.ts';
import type { Loop } from '../reconciler.ts';

/** How a job ends, in the words of its condition. */
export interface Verdict {
  outcome: 'succeeded' | 'failed';
  reason: string;
  message: string;
}

/** The settings that all kinds of job have, wherever they keep them. */
export interface RunPolicy {
  suspend?: boolean | undefined;
  activeDeadlineSeconds?: number | undefined;
  ttlSecondsAfterFinished?: number | undefined;
  managedBy?: string | undefined;
}

export const COMPLETIONS_REACHED: Verdict = {
  outcome: 'succeeded',
  reason: 'CompletionsReached',
  message: 'Reached expected number of succeeded pods',
};
export const BACKOFF_LIMIT_EXCEEDED = failure('BackoffLimitExceeded', 'Job has reached the specified backoff limit');
const DEADLINE_EXCEEDED = failure('DeadlineExceeded', 'Job was active longer than specified deadline');
const JOB_RETRIES: RetryDelays = { first: SECOND, longest: MINUTE };
const MULTI_KUEUE = 'kueue.x-k8s.io/multikueue';

export function failure(reason: string, message: string): Verdict {
  return { outcome: 'failed', reason, message };
}

/** The life that Jobs and distributed jobs share: suspended or running, then ending, then kept until their TTL. */
export abstract class BatchController<Type extends Manifest = Manifest>
  extends PodController<Type>
  implements BatchJob
{
  abstract readonly podSets: readonly PodSet[];
  isSuspended = false;
  runsElsewhere = false;
  outcome: 'succeeded' | 'failed' | undefined = undefined;
  follower: BatchJob['follower'] = undefined;
  /** A CronJob's hook. */
  onEnd: (() => void) | undefined = undefined;
  protected readonly record: JobRecord;
  protected assignments: readonly PodSetAssignment[] | undefined = undefined;
  /** Set as soon as the end is certain. The job has its `outcome` once its pods have stopped. */
  protected verdict: Verdict | undefined = undefined;
  protected startTime: number | undefined = undefined;
  #endedAt: number | undefined = undefined;
  /** When it was last suspended or resumed. */
  #switchedAt: number | undefined = undefined;
  #showsSuspended = false;
  #statedSuspend = false;
  #heldFor: number | undefined = undefined;
  /** A worker cluster's copy of a job, which shares the record that the manager has queued. */
  readonly #isCopy: boolean;

  constructor(object: ApiObject<Type>, loop: Loop) {
    super(object, loop);
    if (!object.job) throw new Error(`${object.kind} is not among the cluster's job kinds`);
    this.record = object.job;
    this.#isCopy = object.job.isQueued;
  }

  abstract get arePodsReady(): boolean;
  abstract reclaimablePods(podSet: number): number;
  protected abstract get runPolicy(): RunPolicy;
  /** Tells its record how many pods it starts with, and how many it needs now. */
  protected abstract resize(): void;
  /** The verdict that its pods call for, if any. */
  protected abstract judge(): Verdict | undefined;
  /** Creates and deletes pods while it runs. */
  protected abstract managePods(): void;

  protected override get retryDelays(): RetryDelays {
    return JOB_RETRIES;
  }

  override added(): void {
    this.isSuspended = this.#statedSuspend = this.runPolicy.suspend ?? false;
    this.resize();
    super.added();
    this.cluster.emit.batchJobAdded(this);
  }

  override updated(previous: Type): void {
    const { suspend = false } = this.runPolicy;
    if (suspend !== this.#statedSuspend) this.isSuspended = this.#statedSuspend = suspend;
    this.resize();
    super.updated(previous);
  }

  override deleted(propagation: Propagation): void {
    if (this.object.job) this.cluster.jobs.end(this.record, 'failed');
    else if (this.#heldFor !== undefined) this.cluster.jobs.holdCreation(this.record, undefined);
    super.deleted(propagation);
    this.onEnd?.();
  }

  suspend(): void {
    this.isSuspended = true;
    this.startTime = undefined;
    if (this.assignments) {
      this.assignments = undefined;
      this.resize();
    }
    this.requestSync();
  }

  resume(assignments: readonly PodSetAssignment[]): void {
    this.isSuspended = false;
    this.assignments = assignments;
    // The copy that runs has told the record how many pods it needs.
    if (!this.runsElsewhere) this.resize();
    this.requestSync();
  }

  conclude(outcome: Verdict['outcome']): void {
    this.verdict =
      outcome === 'succeeded' ? COMPLETIONS_REACHED : failure('Failed', 'Job failed on its worker cluster');
    this.requestSync();
  }

  protected reconcilePods(): void {
    if (this.outcome) return;
    if (!this.verdict) this.#run();
    if (this.verdict) this.#end(this.verdict);
    if (this.obstacle !== this.#heldFor) {
      this.#heldFor = this.obstacle;
      this.cluster.jobs.holdCreation(this.record, this.obstacle);
    }
    this.follower?.sync();
  }

  #run(): void {
    const { activeDeadlineSeconds, managedBy } = this.runPolicy;
    if (this.runsElsewhere || (managedBy === MULTI_KUEUE && !this.#isCopy)) return;
    const { now } = this.cluster.engine;
    const isStarting = !this.isSuspended && this.startTime === undefined;
    if (isStarting) this.startTime = now;
    this.verdict = this.judge();
    if (this.verdict) return;
    const isSwitching = this.isSuspended !== this.#showsSuspended;
    if (activeDeadlineSeconds !== undefined && !this.isSuspended && this.startTime !== undefined) {
      // A resumed job is first held to its old start, and only then gets a new one.
      const isLate = now >= this.startTime + activeDeadlineSeconds * SECOND;
      if (isLate) this.verdict = DEADLINE_EXCEEDED;
      else this.hasCome((isSwitching ? now : this.startTime) + activeDeadlineSeconds * SECOND);
      if (isLate) return;
    }
    if (!this.isSuspended) this.managePods();
    else if (this.activePods > 0) for (const pod of this.pods(Mark.Active)) this.dismiss(pod);
    if (isStarting || isSwitching) this.loop.client.spend(1);
    if (isSwitching) this.#showSwitch();
  }

  #showSwitch(): void {
    this.#showsSuspended = this.isSuspended;
    this.#switchedAt = this.cluster.engine.now;
    if (!this.isSuspended) this.startTime = this.#switchedAt;
    if (!this.cluster.takesNotes) return;
    if (this.isSuspended) this.note('Suspended', 'Job suspended');
    else this.note('Resumed', 'Job resumed');
  }

  /** Deletes the pods that still run when the verdict comes. */
  protected stopPods(_verdict: Verdict): void {
    for (const pod of this.pods(Mark.Active)) this.dismiss(pod);
  }

  #end(verdict: Verdict): void {
    if (this.activePods + this.terminatingPods > 0) this.stopPods(verdict);
    if (this.terminatingPods > 0) return;
    const { cluster, object } = this;
    this.outcome = verdict.outcome;
    this.#endedAt = cluster.engine.now;
    this.loop.client.spend(2);
    if (cluster.takesNotes && verdict.outcome === 'failed') this.note(verdict.reason, verdict.message, 'Warning');
    else if (cluster.takesNotes) this.note('Completed', 'Job completed');
    cluster.jobs.end(this.record, verdict.outcome);
    this.onEnd?.();
    const { ttlSecondsAfterFinished } = this.runPolicy;
    if (ttlSecondsAfterFinished !== undefined) {
      const expiry = this.#endedAt + ttlSecondsAfterFinished * SECOND;
      cluster.engine.call(expiry, () => cluster.deleteObject(object), 'housekeeping');
    } else if (cluster.forgetObject(object)) this.loop.reconcilers.delete(object);
  }

  /** The conditions and times of its status. `types` names the conditions of success and failure. */
  protected lifeStatus(types: Record<Verdict['outcome'], readonly string[]>): object {
    const stamp = (time: number | undefined) => (time === undefined ? undefined : timestampOf(this.cluster, time));
    const conditions: Condition[] = [];
    const add = (type: string, holds: boolean, reason: string, message: string, time: number | undefined) =>
      conditions.push({ type, status: holds ? 'True' : 'False', reason, message, lastTransitionTime: stamp(time) });
    if (this.#showsSuspended) add('Suspended', true, 'JobSuspended', 'Job suspended', this.#switchedAt);
    else if (this.#switchedAt !== undefined) add('Suspended', false, 'JobResumed', 'Job resumed', this.#switchedAt);
    if (this.verdict) {
      const { outcome, reason, message } = this.verdict;
      for (const type of types[outcome].slice(0, this.outcome ? undefined : -1))
        add(type, true, reason, message, this.#endedAt);
    }
    return {
      conditions: conditions.length > 0 ? conditions : undefined,
      startTime: stamp(this.startTime),
      completionTime: this.outcome === 'succeeded' ? stamp(this.#endedAt) : undefined,
    };
  }
}
