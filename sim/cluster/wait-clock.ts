/** Why a job waits. A lack of room is `NoRoom` plus the resource's id. */
export const Cause = {
  Startup: 0,
  RateLimit: 1,
  /** A controller's delay after failed pods. */
  ControllerBackoff: 2,
  /** Suspended, gated, deactivated, or for a scheduler or queue that is missing or stopped. */
  Held: 3,
  QueueQuota: 4,
  BehindStrictHead: 5,
  RequeueBackoff: 6,
  AdmissionCheck: 7,
  /** Kueue's `blockAdmission`: another workload's pods are not ready yet. */
  BlockedAdmission: 8,
  ResourceQuota: 9,
  /** The API server refuses its pods for another reason. */
  Refused: 10,
  TaintsOrAffinity: 11,
  Topology: 12,
  /** Its victims are still shutting down. */
  Preempting: 13,
  NodeProvisioning: 14,
  /** Enough is free, but on no one node. */
  Fragments: 15,
  NoRoom: 16,
} as const;

/** Microseconds by cause. What lies beyond its end is 0. */
export type Waits = number[];

export function addWait(waits: Waits, cause: number, time: number): void {
  while (waits.length <= cause) waits.push(0);
  waits[cause] += time;
}

/**
 * Times the causes for all the jobs that wait for the same thing, so that a change of cause costs the same however
 * many wait. A job reads it when it joins and when it leaves.
 */
export class WaitClock {
  cause: number;
  /** The share of the time that goes to `Fragments` instead. */
  #fragmentShare = 0;
  #since: number;
  readonly #totals: Waits = [];

  constructor(cause: number, now: number) {
    this.cause = cause;
    this.#since = now;
  }

  set(cause: number, now: number, fragmentShare = 0): void {
    if (cause === this.cause && fragmentShare === this.#fragmentShare) return;
    if (now > this.#since) this.#addRecent(this.#totals, 1, now);
    this.cause = cause;
    this.#fragmentShare = fragmentShare;
    this.#since = now;
  }

  /** Adds its reading to `waits`, times `sign`. */
  read(waits: Waits, sign: number, now: number): void {
    const totals = this.#totals;
    for (let cause = totals.length - 1; cause >= 0; cause--)
      if (totals[cause] !== 0) addWait(waits, cause, sign * totals[cause]);
    if (now > this.#since) this.#addRecent(waits, sign, now);
  }

  #addRecent(waits: Waits, sign: number, now: number): void {
    const time = now - this.#since;
    const inFragments = Math.round(time * this.#fragmentShare);
    addWait(waits, this.cause, sign * (time - inFragments));
    if (inFragments > 0) addWait(waits, Cause.Fragments, sign * inFragments);
  }
}

/** One cause for this job alone, or a clock that it shares. */
export type Hold = number | WaitClock;
