import type { Observer } from '../../sim/cluster/events.ts';
import type { JobLedger } from '../../sim/cluster/job-ledger.ts';
import type { JobRecord, Outcome } from '../../sim/cluster/job-record.ts';
import { addWait } from '../../sim/cluster/wait-clock.ts';
import type { Engine } from '../../sim/engine/engine.ts';
import type { Eviction, Workload } from '../../sim/kueue/workload.ts';
import { SECOND } from '../../sim/model/duration.ts';
import type { Simulation } from '../../sim/simulation.ts';
import { addTo } from '../maps.ts';
import { type JobGroup, JobGroups } from './job-groups.ts';
import { Gauge, Tally, type Window } from './window.ts';

/** Slowdown takes no job to be shorter than this, so that tiny ones do not swamp it. */
const SHORTEST_DURATION = 10 * SECOND;

export type JobState = Outcome | 'running' | 'waiting';

export function stateOf(job: JobRecord): JobState {
  return job.outcome ?? (job.isDeactivated ? 'failed' : job.isRunning ? 'running' : 'waiting');
}

/** Until Kueue first admitted it, or until `now`. NaN for a job that Kueue does not manage. */
export function admissionWaitOf(job: JobRecord, now: number): number {
  if (job.admittedAt >= 0) return job.admittedAt - job.submittedAt;
  return job.isQueued ? job.wait(now) : Number.NaN;
}

/** Counts jobs and keeps their times. */
export class JobMetrics implements Observer {
  readonly groups = new JobGroups();
  /** Jobs that are not running. */
  readonly backlog: Gauge;
  readonly succeeded: Tally;
  /** All evictions, of pods without a job too. */
  readonly evictions = new Map<string, number>();
  /** Kueue's latest eviction of each job. */
  readonly lastEviction = new WeakMap<JobRecord, { reason: string; at: number }>();
  submitted = 0;
  requeues = 0;
  firstSubmittedAt = Number.NaN;
  lastEndedAt = Number.NaN;
  readonly #engine: Engine;
  readonly #ledger: JobLedger;
  readonly #window: Window;
  readonly #warmup: number;
  /** Saves a cache miss per job where there are none. */
  readonly #hasTraces: boolean;

  constructor({ engine, jobs: ledger, scenario }: Simulation, window: Window) {
    this.#hasTraces = scenario.sources.some(({ kind }) => kind === 'Trace');
    this.#engine = engine;
    this.#ledger = ledger;
    this.#window = window;
    this.#warmup = window.from;
    this.backlog = new Gauge(window);
    this.succeeded = new Tally(window);
  }

  jobCountsChanged(): void {
    const { now } = this.#engine;
    const { submittedCount, waitingCount } = this.#ledger;
    if (submittedCount > this.submitted) {
      if (this.submitted === 0) this.firstSubmittedAt = now;
      this.submitted = submittedCount;
      this.#window.lastArrival = now;
    }
    this.backlog.set(waitingCount, now);
  }

  jobEnded(job: JobRecord): void {
    const { now } = this.#engine;
    const group = this.groups.of(job);
    if (job.outcome === 'rejected') {
      group.rejected++;
      return;
    }
    if (job.outcome === 'succeeded') {
      group.succeeded++;
      this.succeeded.count(now);
    } else group.failed++;
    if (!job.hasStarted) group.neverStarted++;
    this.lastEndedAt = now;
    if (job.submittedAt < this.#warmup) return;
    this.#addWaits(group, job, now);
    group.completionTime.add(now - job.submittedAt);
    group.slowdown.add((now - job.submittedAt) / Math.max(job.duration, SHORTEST_DURATION));
  }

  workloadEvicted({ owner: { job } }: Workload, { reason }: Eviction): void {
    if (job) this.lastEviction.set(job, { reason, at: this.#engine.now });
    this.countEviction(job, reason);
  }

  workloadRequeued({ owner: { job } }: Workload): void {
    this.requeues++;
    if (job) this.groups.of(job).requeues++;
  }

  countEviction(job: JobRecord | undefined, reason: string): void {
    addTo(this.evictions, reason);
    if (job) addTo(this.groups.of(job).evictions, reason);
  }

  /** For a job that had not ended with the run. `isHopeless`: nothing could ever set it running. */
  addLive(job: JobRecord, isHopeless: boolean): void {
    const group = this.groups.of(job);
    group[stateOf(job)]++;
    if (!job.hasStarted && !job.isDeactivated) group.stillWaiting++;
    if (isHopeless) group[job.hasStarted ? 'stuck' : 'neverStarted']++;
    if (job.submittedAt >= this.#warmup) this.#addWaits(group, job, this.#engine.now);
  }

  #addWaits(group: JobGroup, job: JobRecord, now: number): void {
    const wait = job.wait(now);
    if (job.submittedAt < group.firstSubmittedAt) group.firstSubmittedAt = job.submittedAt;
    if (job.submittedAt > group.lastSubmittedAt) group.lastSubmittedAt = job.submittedAt;
    group.wait.add(wait);
    group.totalWait.add(job.totalWait(now));
    if (job.isQueued) group.admissionWait.add(admissionWaitOf(job, now));
    if (this.#hasTraces && job.recordedWait >= 0) group.recordedWait.add(job.recordedWait);
    if (wait === 0) return;
    group.waitedFrom.add(job.submittedAt);
    const waits = job.waits(now);
    for (let cause = 0; cause < waits.length; cause++) if (waits[cause] > 0) addWait(group.waits, cause, waits[cause]);
  }
}
