import { setAt } from '../engine/columns.ts';
import { numberOf, type WorkTemplate } from '../model/draws.ts';
import type { Submission } from '../model/scenario.ts';
import type { Cluster } from './cluster.ts';
import type { JobLedger } from './job-ledger.ts';
import type { JobRecord } from './job-record.ts';
import type { PodRequest } from './pod-lifecycle.ts';
import { PodFlag, PodPhase, type PodTable } from './pod-table.ts';
import { recycle } from './shape.ts';
import type { Reading, WaitClock } from './wait-clock.ts';

/**
 * Keeps jobs in step with their pods. A bare pod is a job by itself, and needs no record while all that has happened to
 * it did so in the instant of its creation, as its row then tells the whole story. The record is made on first use.
 */
export class PodJobs {
  readonly #cluster: Cluster;
  readonly #pods: PodTable;
  readonly #ledger: JobLedger;
  /** By pod, for those without a record that the scheduler holds. */
  readonly #readings: (Reading | undefined)[] = [];
  #prompt: JobRecord | undefined = undefined;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#pods = cluster.pods;
    this.#ledger = cluster.jobs;
    cluster.pods.makeRecord = (pod) => this.#makeRecord(pod);
    cluster.jobs.recordMakers.push(() => {
      for (let pod = 0; pod < this.#pods.rows; pod++) if (this.#pods.isActive(pod)) this.#pods.job(pod);
    });
  }

  /** For a webhook: the pod is this job, which ends when it stops. */
  giveOwn(pod: number, job: JobRecord): void {
    this.#pods.setRecord(pod, job);
    this.#pods.flags[pod] |= PodFlag.OwnsJob;
  }

  /** For a new pod, once the webhooks have seen it. One that comes with a submission was made by a user. */
  join(pod: number, request: PodRequest, submission: Submission | undefined): void {
    const pods = this.#pods;
    const ledger = this.#ledger;
    const isAlone = submission !== undefined && pods.record(pod) === undefined;
    if (!isAlone || ledger.needsRecords === true || !this.#isToldByRow(pod, request, submission)) {
      this.#joinRecord(pod, request, submission);
      return;
    }
    pods.flags[pod] |= PodFlag.OwnsJob | PodFlag.Unrecorded;
    pods.setJobSequence(pod, ledger.countSubmission());
  }

  #isToldByRow(pod: number, { owner, template }: PodRequest, { recordedWait }: Submission): boolean {
    return (
      owner.template !== undefined &&
      recordedWait === undefined &&
      template.timing.checkpoint === 0 &&
      this.#pods.gates(pod) === 0
    );
  }

  #joinRecord(pod: number, { template, draws }: PodRequest, submission: Submission | undefined): void {
    const pods = this.#pods;
    if (submission && !pods.record(pod)) this.giveOwn(pod, this.#ledger.openForPod(submission, this.#cluster.spec));
    const job = pods.record(pod);
    if (job === undefined) return;
    if (template.timing.checkpoint !== 0) job.checkpoint = numberOf(template.timing.checkpoint, draws);
    this.#enlist(pod, job);
    this.#ledger.refresh(job);
  }

  /** Moves a pod that is not terminating on to its next phase. */
  enter(pod: number, phase: number): void {
    const pods = this.#pods;
    if (this.#staysUnrecorded(pod)) {
      pods.phase[pod] = phase;
      if (phase !== PodPhase.Running) return;
      if (pod < this.#readings.length) this.#readings[pod] = undefined;
      this.#ledger.countWaiting(-1);
      return;
    }
    const job = pods.job(pod);
    if (job !== undefined) count(job, pods.phase[pod], -1);
    pods.phase[pod] = phase;
    if (job === undefined) return;
    count(job, phase, 1);
    this.#ledger.refresh(job);
  }

  /** An active pod is about to be deleted or to stop. Its job is left to be refreshed. */
  leave(pod: number, hasSucceeded: boolean): void {
    const pods = this.#pods;
    const job = hasSucceeded && pods.phase[pod] === PodPhase.Running ? pods.record(pod) : pods.job(pod);
    if (job === undefined) return;
    if (!pods.has(pod, PodFlag.Deleted)) count(job, pods.phase[pod], -1);
    if (!hasSucceeded) return;
    job.succeeded++;
    if (!job.isRecurring) this.#ledger.lastProgressAt = this.#cluster.engine.now;
  }

  /** The pod has stopped, and its watchers have heard. */
  close(pod: number): void {
    const pods = this.#pods;
    const job = pods.record(pod);
    if (job === undefined) {
      if (pods.has(pod, PodFlag.Unrecorded)) this.#endUnrecorded(pod);
    } else if (!pods.has(pod, PodFlag.OwnsJob)) this.#ledger.refresh(job);
    else this.#ledger.end(job, pods.phase[pod] === PodPhase.Succeeded ? 'succeeded' : 'failed');
  }

  /** It started at once and succeeded. All such jobs are reported through one record, as they differ in little. */
  #endUnrecorded(pod: number): void {
    const pods = this.#pods;
    const { template } = pods.owner[pod];
    if (template === undefined) return;
    this.#prompt ??= this.#describe(pod, this.#ledger.looseRecord(template), template);
    const job = this.#prompt;
    job.template = template;
    job.index = pods.index(pod);
    job.sequence = pods.jobSequence(pod);
    job.priority = pods.priority(pod);
    job.submittedAt = job.startedAt = pods.createdAt(pod);
    job.duration = pods.duration(pod);
    pods.flags[pod] ^= PodFlag.Unrecorded;
    this.#ledger.countEnd(job, 'succeeded');
    if (!this.#cluster.lifecycle.outlivesItsEnd(pod)) recycle(pods.shape[pod]);
  }

  /** The scheduler has found no node for the pod. */
  hold(pod: number, clock: WaitClock | undefined): void {
    const readings = this.#readings;
    if (this.#staysUnrecorded(pod)) {
      setAt(readings, pod, clock?.reading(this.#cluster.engine.now));
      return;
    }
    const job = this.#pods.job(pod);
    if (job !== undefined) this.#ledger.holdScheduling(job, clock);
  }

  #staysUnrecorded(pod: number): boolean {
    return this.#pods.has(pod, PodFlag.Unrecorded) && this.#pods.createdAt(pod) === this.#cluster.engine.now;
  }

  #makeRecord(pod: number): JobRecord | undefined {
    const pods = this.#pods;
    const { template } = pods.owner[pod];
    if (!template) return undefined;
    const job = this.#describe(pod, this.#ledger.recordForPod(template), template);
    pods.flags[pod] ^= PodFlag.Unrecorded;
    pods.setRecord(pod, job);
    return job;
  }

  /** Fills in a record from the pod's row. */
  #describe(pod: number, job: JobRecord, template: WorkTemplate): JobRecord {
    const pods = this.#pods;
    const reading = pod < this.#readings.length ? this.#readings[pod] : undefined;
    if (reading !== undefined) this.#readings[pod] = undefined;
    job.reset(template, pods.index(pod), pods.jobSequence(pod), pods.createdAt(pod));
    job.clusterName = this.#cluster.spec.clusterName || undefined;
    this.#enlist(pod, job);
    job.catchUp(reading);
    return job;
  }

  #enlist(pod: number, job: JobRecord): void {
    const pods = this.#pods;
    const duration = pods.duration(pod);
    if (!job.isQueued) job.priority = pods.priority(pod);
    if (duration > job.duration && duration !== Infinity) job.duration = duration;
    count(job, pods.phase[pod], 1);
  }
}

function count(job: JobRecord, phase: number, change: number): void {
  if (phase === PodPhase.Running) job.running += change;
  else if (phase === PodPhase.Pending) job.pending += change;
  else if (phase === PodPhase.Binding) job.binding += change;
  else if (phase === PodPhase.Starting) job.starting += change;
  else job.succeeded += change;
}
