import type { WorkTemplate } from '../model/draws.ts';
import { nameOf } from './api-object.ts';
import { JobTimes, type TimeSlabs } from './job-times.ts';
import { addWait, addWaits, Cause, type Hold, type Reading, type Waits } from './wait-clock.ts';

export type Outcome = 'succeeded' | 'failed' | 'rejected';

const NO_WAITS: Readonly<Waits> = [];

/**
 * The account of one submitted piece of work: a Job or the like, a bare pod, a pod group or a Workload. Change it
 * through the `JobLedger`. Times not yet reached are NaN. The record of a bare pod that Kueue never saw is reused
 * after `jobEnded`.
 */
export class JobRecord extends JobTimes {
  /** Its place among the live jobs: small, and reused. */
  slot = 0;
  /** Its place in the order of submission. */
  sequence = 0;
  template: WorkTemplate;
  index = 0;
  givenName: string | undefined = undefined;
  /** Its pods' priority, or its Workload's. */
  priority = 0;
  /** Its ClusterQueue. */
  queue: string | undefined = undefined;
  /** The worker cluster that runs it. */
  clusterName: string | undefined = undefined;
  /** Nothing but its one pod refers to it. */
  isOfPod = false;
  isQueued = false;
  isDeactivated = false;
  /** A controller made it, as a CronJob does, so there may be no last one. */
  isRecurring = false;
  /** It makes progress only while all the pods that it needs run. */
  isGang = false;
  outcome: Outcome | undefined = undefined;

  /** How often its pods save their progress; 0 for never. */
  checkpoint = 0;
  /** The progress that its checkpoints hold, for any cluster: one for a gang, or one for each interrupted pod. */
  saved: number[] | undefined = undefined;

  /** How many pods it starts with, and how many must run now for it to count as running. */
  size = 1;
  needed = 1;
  /** Its pods that are not terminating, by phase. */
  pending = 0;
  binding = 0;
  starting = 0;
  running = 0;
  succeeded = 0;
  /** How often it lost a pod. */
  setbacks = 0;

  /** What Kueue, its controller and the scheduler each hold it for. */
  queueHold: Hold | undefined = undefined;
  creationHold: Hold | undefined = undefined;
  schedulingHold: Hold | undefined = undefined;
  /** The cause that has held it since `heldSince`, or how its clock stood then. */
  #held: number | Reading = Cause.Held;
  /** Until `heldSince`. */
  #waits = NO_WAITS;

  constructor(template: WorkTemplate, slabs: TimeSlabs) {
    super(slabs);
    this.template = template;
  }

  get name(): string {
    return this.givenName ?? nameOf(this.template, this.index);
  }

  get namespace(): string {
    return this.template.manifest.metadata.namespace ?? '';
  }

  get hasStarted(): boolean {
    return this.startedAt >= 0;
  }

  get isRunning(): boolean {
    return !(this.stalledSince >= 0);
  }

  /** Why it is not running now. */
  get cause(): number {
    const hold = this.#currentHold();
    return typeof hold === 'number' ? hold : hold.cause;
  }

  /** From submission until all its pods first ran, or until `now`. */
  wait(now: number): number {
    return (this.hasStarted ? this.startedAt : now) - this.submittedAt;
  }

  totalWait(now: number): number {
    return this.isRunning ? this.stalledTime : this.stalledTime + now - this.stalledSince;
  }

  /** The parts of `wait`, by cause. */
  waits(now: number): Readonly<Waits> {
    return this.hasStarted || this.outcome ? this.#waits : this.#waitsUntil(now);
  }

  /** Reads what its end will, to bring that into the processor's cache. The result means nothing. */
  prefetch(): number {
    const waits = this.#waits;
    const waited = waits.length > 0 ? waits[0] + waits[waits.length >> 1] + waits[waits.length - 1] : 0;
    return waited + this.submittedAt + this.heldSince + this.setbacks;
  }

  reset(template: WorkTemplate, index: number, sequence: number, now: number): void {
    this.template = template;
    this.index = index;
    this.sequence = sequence;
    this.givenName = this.outcome = this.schedulingHold = this.saved = undefined;
    this.#waits = NO_WAITS;
    this.submittedAt = this.stalledSince = this.heldSince = now;
    this.startedAt = this.recordedWait = Number.NaN;
    this.stalledTime = this.duration = 0;
    this.priority = this.checkpoint = this.succeeded = this.setbacks = 0;
    this.#held = Cause.Held;
  }

  /** For a record that is made late: its pod has stood as it does since its submission, when it took this reading. */
  catchUp(reading: Reading | undefined): void {
    this.schedulingHold = reading?.clock;
    if (this.running + this.succeeded > 0) {
      this.startedAt = this.submittedAt;
      this.stalledSince = Number.NaN;
    } else if (reading && this.pending > 0) this.#held = reading;
    else this.followHold(this.submittedAt);
  }

  /** Charges the wait from now on to what holds it now. */
  followHold(now: number): void {
    const hold = this.#currentHold();
    const held = this.#held;
    if (hold !== (typeof held === 'number' ? held : held.clock)) this.#switchHold(hold, now);
  }

  /** Closes the account of its wait. */
  stopWaiting(now: number): void {
    this.#switchHold(Cause.Held, now);
  }

  #currentHold(): Hold {
    if (this.queueHold !== undefined) return this.queueHold;
    if (this.pending > 0 && this.schedulingHold !== undefined) return this.schedulingHold;
    if (this.creationHold !== undefined) return this.creationHold;
    if (this.pending > 0) return Cause.Held;
    if (this.binding > 0) return Cause.RateLimit;
    return this.starting > 0 ? Cause.Startup : Cause.Held;
  }

  #switchHold(next: Hold, now: number): void {
    if (now > this.heldSince) {
      this.#waits = this.#waitsUntil(now);
      this.heldSince = now;
    }
    this.#held = typeof next === 'number' ? next : next.reading(now);
  }

  #waitsUntil(now: number): Readonly<Waits> {
    const held = this.#held;
    const before = this.#waits;
    if (now === this.heldSince) return before;
    if (typeof held === 'number') {
      const waits = before.slice();
      addWait(waits, held, now - this.heldSince);
      return waits;
    }
    const waits = held.clock.since(held, now);
    addWaits(waits, before);
    return waits;
  }
}
