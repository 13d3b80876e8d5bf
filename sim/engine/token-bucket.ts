import { DOUBLE_ZERO } from './double-zero.ts';

const MICROSECONDS = 1e6;

interface Rate {
  /** `Infinity` for no limit. */
  perSecond: number;
  burst: number;
}

/** A client's rate limiter. Callers are served in turn, so the bucket can go into debt. */
export class TokenBucket {
  readonly #interval: number;
  readonly #allowance: number;
  #fullAt = DOUBLE_ZERO;

  constructor({ perSecond, burst }: Rate) {
    this.#interval = MICROSECONDS / perSecond;
    // Without a limit the burst may be infinite too, and their product NaN.
    this.#allowance = perSecond === Infinity ? 0 : this.#interval * burst;
  }

  /** When `take` would let the next call go. */
  nextAt(now: number): number {
    return Math.max(now, Math.ceil(Math.max(this.#fullAt, now) + this.#interval - this.#allowance));
  }

  /** Spends tokens, and returns when the last of them is there: `now` or later. */
  take(now: number, tokens = 1): number {
    this.#fullAt = Math.max(this.#fullAt, now) + tokens * this.#interval;
    return Math.max(now, Math.ceil(this.#fullAt - this.#allowance));
  }
}
