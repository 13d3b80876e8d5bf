import { DOUBLE_ZERO } from '../engine/double-zero.ts';
import type { Engine } from '../engine/engine.ts';
import type { WorkTemplate } from '../model/draws.ts';
import type { ClusterSpec, Submission } from '../model/scenario.ts';
import type { Events } from './events.ts';
import { JobRecord, type Outcome } from './job-record.ts';
import { TimeSlabs } from './job-times.ts';
import type { Hold } from './wait-clock.ts';

/** The live jobs of all clusters, and how long and why each has waited. It reports to the main cluster's observers. */
export class JobLedger {
  /** How many have not ended, and how many of those are not running. */
  liveCount = 0;
  waitingCount = 0;
  /** When a job last ended or one of its pods succeeded, leaving out recurring jobs. */
  lastProgressAt = DOUBLE_ZERO;
  submittedCount = 0;
  /** Whether each job has a record from its submission on. If not, `PodJobs` puts off those that it can. */
  needsRecords: boolean;
  /** Each makes the records that one cluster has put off. */
  readonly recordMakers: (() => void)[] = [];
  readonly #engine: Engine;
  readonly #emit: Events;
  readonly #slabs = new TimeSlabs();
  /** By slot. An ended record stays until its slot is taken, so that it can be reused. */
  readonly #records: JobRecord[] = [];
  /** Those whose slots are free. */
  readonly #ended: JobRecord[] = [];

  constructor(engine: Engine, emit: Events, needsRecords: boolean) {
    this.needsRecords = needsRecords;
    this.#engine = engine;
    this.#emit = emit;
  }

  /** In order of submission. */
  live(): JobRecord[] {
    for (const makeRecords of this.recordMakers) makeRecords();
    return this.#records
      .filter((job) => !job.outcome)
      .sort((a, b) => a.submittedAt - b.submittedAt || a.index - b.index || a.sequence - b.sequence);
  }

  open(submission: Submission, cluster: ClusterSpec): JobRecord {
    return this.#open(this.#newRecord(submission.template), submission, cluster);
  }

  /** As `open`, for a job that nothing but its one pod refers to. */
  openForPod(submission: Submission, cluster: ClusterSpec): JobRecord {
    return this.#open(this.recordForPod(submission.template), submission, cluster);
  }

  /** A record for such a job, which has yet to be reset. */
  recordForPod(template: WorkTemplate): JobRecord {
    const ended = this.#ended;
    const last = ended.length > 0 ? ended[ended.length - 1] : undefined;
    if (!last?.isOfPod || last.isQueued) {
      const job = this.#newRecord(template);
      job.isOfPod = true;
      return job;
    }
    ended.pop();
    return last;
  }

  /** One that has no slot, and is not listed. */
  looseRecord(template: WorkTemplate): JobRecord {
    return new JobRecord(template, this.#slabs);
  }

  #newRecord(template: WorkTemplate): JobRecord {
    const job = this.looseRecord(template);
    job.slot = this.#ended.pop()?.slot ?? this.#records.length;
    this.#records[job.slot] = job;
    return job;
  }

  #open(job: JobRecord, { template, index, name, recordedWait }: Submission, cluster: ClusterSpec): JobRecord {
    job.reset(template, index, this.countSubmission(), this.#engine.now);
    job.givenName = name;
    job.recordedWait = recordedWait ?? Number.NaN;
    job.clusterName = cluster.clusterName || undefined;
    this.#emit.jobSubmitted(job);
    return job;
  }

  /** Counts in a job that waits, with or without a record, and returns its `sequence`. */
  countSubmission(): number {
    const sequence = this.submittedCount++;
    this.liveCount++;
    this.countWaiting(1);
    return sequence;
  }

  countWaiting(change: number): void {
    this.waitingCount += change;
    this.#emit.jobCountsChanged();
  }

  /** For Kueue. `undefined` lifts the hold, here and below. */
  holdInQueue(job: JobRecord, hold: Hold | undefined): void {
    job.queueHold = hold;
    this.refresh(job);
  }

  /** For its controller, while it cannot create the pods that it should. */
  holdCreation(job: JobRecord, hold: Hold | undefined): void {
    job.creationHold = hold;
    this.refresh(job);
  }

  /** For the scheduler. It counts only while the job has a pod that is not placed. */
  holdScheduling(job: JobRecord, hold: Hold | undefined): void {
    job.schedulingHold = hold;
    this.refresh(job);
  }

  /** How many of its pods must run from now on. Call it as soon as a pod succeeds, or the job looks stalled. */
  need(job: JobRecord, pods: number): void {
    if (pods === job.needed) return;
    job.needed = pods;
    this.refresh(job);
  }

  /** To be called when its counts of pods have changed. */
  refresh(job: JobRecord): void {
    if (job.outcome) return;
    const { now } = this.#engine;
    const isRunning = job.running > 0 && job.running >= job.needed;
    if (!job.hasStarted) {
      if (isRunning || (job.running > 0 && job.running + job.succeeded >= job.size)) this.start(job);
      else job.followHold(now);
    }
    if (isRunning === job.isRunning) return;
    job.stalledTime = job.totalWait(now);
    job.stalledSince = isRunning ? Number.NaN : now;
    this.countWaiting(isRunning ? -1 : 1);
    this.#emit.jobRunningChanged(job);
  }

  /** Its wait is over. `refresh` sees to this for a job with pods. */
  start(job: JobRecord): void {
    job.stopWaiting(this.#engine.now);
    job.startedAt = this.#engine.now;
    this.#emit.jobStarted(job);
  }

  end(job: JobRecord, outcome: Outcome): void {
    if (job.outcome) return;
    const { now } = this.#engine;
    if (!job.hasStarted && outcome === 'succeeded') this.start(job);
    else if (!job.hasStarted) job.stopWaiting(now);
    if (!job.isRunning) this.countWaiting(-1);
    this.countEnd(job, outcome);
    this.#ended.push(job);
  }

  /** Counts out a job that no longer waits. */
  countEnd(job: JobRecord, outcome: Outcome): void {
    job.outcome = outcome;
    this.liveCount--;
    if (job.isRecurring === false) this.lastProgressAt = this.#engine.now;
    this.#emit.jobEnded(job);
  }
}
