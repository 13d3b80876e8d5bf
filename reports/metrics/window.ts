import { DOUBLE_ZERO } from '../../sim/engine/double-zero.ts';

/**
 * The span that averages cover. Whether it ends at the last arrival or with the run is known only afterwards,
 * so gauges and tallies keep their reading for both.
 */
export class Window {
  from: number;
  /** Set by `close`. */
  to = Number.NaN;
  lastArrival = DOUBLE_ZERO;
  endsAtLastArrival = false;

  constructor(warmup: number) {
    this.from = warmup;
  }

  /** The tail in which the cluster empties is left out, unless the run is nearly all tail or has a stated end. */
  close(end: number, isStatedEnd: boolean): void {
    this.endsAtLastArrival = !isStatedEnd && this.lastArrival > end / 10 && this.lastArrival > this.from;
    this.from = Math.min(this.from, end);
    this.to = this.endsAtLastArrival ? this.lastArrival : end;
  }
}

/** A level that changes over time, such as the cpu that is allocated. */
export class Gauge {
  level = 0;
  readonly #window: Window;
  #since = DOUBLE_ZERO;
  #area = DOUBLE_ZERO;
  #areaInWindow = DOUBLE_ZERO;
  #max = 0;
  #areaAtLastArrival = DOUBLE_ZERO;
  #maxAtLastArrival = 0;

  constructor(window: Window) {
    this.#window = window;
  }

  set(level: number, now: number): void {
    if (now > this.#since) this.#advance(now);
    this.level = level;
  }

  add(change: number, now: number): void {
    this.set(this.level + change, now);
  }

  /** The level times the time, from the start of the run. */
  areaAt(now: number): number {
    return this.#area + this.level * (now - this.#since);
  }

  /** Over the closed window. One of no length has the last level. */
  summary(end: number): { mean: number; max: number } {
    const { from, to, endsAtLastArrival } = this.#window;
    if (to === from) return { mean: this.level, max: this.level };
    this.#advance(end);
    return endsAtLastArrival
      ? { mean: this.#areaAtLastArrival / (to - from), max: this.#maxAtLastArrival }
      : { mean: this.#areaInWindow / (to - from), max: Math.max(this.#max, this.level) };
  }

  #advance(now: number): void {
    const { level } = this;
    const { from, lastArrival } = this.#window;
    const since = this.#since;
    this.#since = now;
    if (level === 0 && since > lastArrival) return;
    this.#area += level * (now - since);
    if (now <= from) return;
    const start = Math.max(since, from);
    if (level > this.#max) this.#max = level;
    if (start <= lastArrival) {
      this.#areaAtLastArrival = this.#areaInWindow + level * (lastArrival - start);
      this.#maxAtLastArrival = this.#max;
    }
    this.#areaInWindow += level * (now - start);
  }
}

/** An amount that adds up over time, such as the pods that were bound. */
export class Tally {
  /** Of the whole run. */
  total = 0;
  readonly #window: Window;
  #lastAddedAt = DOUBLE_ZERO;
  #inWindow = DOUBLE_ZERO;
  #atLastArrival = DOUBLE_ZERO;

  constructor(window: Window) {
    this.#window = window;
  }

  count(now: number): void {
    this.total++;
    if (now < this.#window.from) return;
    this.#catchUp(now);
    this.#inWindow++;
  }

  /** Adds `rate` for every moment from `since` to `until`, which has passed. */
  addSpan(rate: number, since: number, until: number): void {
    const { from, lastArrival } = this.#window;
    const start = Math.max(since, from);
    this.total += rate * (until - since);
    this.#catchUp(Math.max(until, this.#lastAddedAt));
    this.#inWindow += rate * Math.max(0, until - start);
    this.#atLastArrival += rate * Math.max(0, Math.min(until, lastArrival) - start);
  }

  /** Per microsecond of the closed window. */
  rate(): number {
    const { from, to, endsAtLastArrival } = this.#window;
    this.#catchUp(this.#lastAddedAt);
    const amount = endsAtLastArrival ? this.#atLastArrival : this.#inWindow;
    return to > from && amount !== 0 ? amount / (to - from) : 0;
  }

  #catchUp(now: number): void {
    if (this.#lastAddedAt <= this.#window.lastArrival) this.#atLastArrival = this.#inWindow;
    this.#lastAddedAt = now;
  }
}
