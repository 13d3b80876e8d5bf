/** Why a job waits. A lack of room is `NoRoom` plus the resource's id. */
export enum Cause {
  Startup = 0,
  RateLimit = 1,
  /** A controller's delay after failed pods. */
  ControllerBackoff = 2,
  /** Suspended, gated, deactivated, or for a scheduler or queue that is missing or stopped. */
  Held = 3,
  QueueQuota = 4,
  BehindStrictHead = 5,
  RequeueBackoff = 6,
  AdmissionCheck = 7,
  /** Kueue's `blockAdmission`: another workload's pods are not ready yet. */
  BlockedAdmission = 8,
  ResourceQuota = 9,
  /** The API server refuses its pods for another reason. */
  Refused = 10,
  TaintsOrAffinity = 11,
  Topology = 12,
  /** Its victims are still shutting down. */
  Preempting = 13,
  NodeProvisioning = 14,
  /** Enough is free, but on no one node. */
  Fragments = 15,
  NoRoom = 16,
}

/** Microseconds by cause. What lies beyond its end is 0. */
export type Waits = number[];

export function addWait(waits: Waits, cause: number, time: number): void {
  while (waits.length <= cause) waits.push(0);
  waits[cause] += time;
}

export function addWaits(waits: Waits, more: Readonly<Waits>): void {
  for (let cause = 0; cause < more.length; cause++) addWait(waits, cause, more[cause]);
}

/** Where a clock stood at one instant. */
export interface Reading {
  readonly clock: WaitClock;
  readonly totals: Readonly<Waits>;
}

/**
 * Times the causes for all the jobs that wait for the same thing, so that a change of cause costs the same however
 * many wait. A job reads it when it joins and when it leaves.
 */
export class WaitClock {
  #cause: number;
  /** How the clock that it follows stood at `#since`. */
  #leader: Reading | undefined = undefined;
  /** The share of the time that goes to `Fragments` instead. */
  #fragmentShare = 0;
  #since: number;
  readonly #totals: Waits = [];
  #reading: Reading | undefined = undefined;
  #readAt = Number.NaN;

  constructor(cause: number, now: number) {
    this.#cause = cause;
    this.#since = now;
  }

  get cause(): number {
    return this.#leader?.clock.cause ?? this.#cause;
  }

  set(cause: number, now: number, fragmentShare = 0): void {
    if (cause === this.#cause && fragmentShare === this.#fragmentShare && this.#leader === undefined) return;
    this.#settle(now);
    this.#cause = cause;
    this.#fragmentShare = fragmentShare;
    this.#leader = undefined;
  }

  /** Times what the other does, until it is `set` again. */
  follow(other: WaitClock, now: number): void {
    if (this.#leader?.clock === other) return;
    this.#settle(now);
    this.#leader = other.reading(now);
  }

  #settle(now: number): void {
    if (now > this.#since) this.#addRecent(this.#totals, now);
    this.#since = now;
  }

  /** All who ask in one instant share the answer. */
  reading(now: number): Reading {
    if (!this.#reading || now !== this.#readAt) this.#reading = { clock: this, totals: this.#totalsAt(now) };
    this.#readAt = now;
    return this.#reading;
  }

  /** What it has timed since an earlier reading. */
  since({ totals }: Reading, now: number): Waits {
    const waits = this.#totalsAt(now);
    for (let cause = 0; cause < totals.length; cause++) waits[cause] -= totals[cause];
    return waits;
  }

  #totalsAt(now: number): Waits {
    const totals = this.#totals.slice();
    if (now > this.#since) this.#addRecent(totals, now);
    return totals;
  }

  #addRecent(waits: Waits, now: number): void {
    if (this.#leader !== undefined) {
      addWaits(waits, this.#leader.clock.since(this.#leader, now));
      return;
    }
    const time = now - this.#since;
    const inFragments = Math.round(time * this.#fragmentShare);
    addWait(waits, this.#cause, time - inFragments);
    if (inFragments > 0) addWait(waits, Cause.Fragments, inFragments);
  }
}

/** One cause for this job alone, or a clock that it shares. */
export type Hold = number | WaitClock;
