import { type Random, randomStream } from '../sim/engine/random.ts';
import { type Distribution, samplerOf } from '../sim/model/distribution.ts';
import { drawerOf, type WorkTemplate } from '../sim/model/draws.ts';
import { HOUR } from '../sim/model/duration.ts';
import type { WorkCursor, WorkSource } from '../sim/model/scenario.ts';
import { type DrawnSeconds, templateDrawer } from './drawn-seconds.ts';

/** A checked Arrivals. Times are microseconds. */
export interface Arrivals {
  name: string;
  namespace: string;
  /** Its place in the files. */
  order: number;
  interval: Distribution;
  /** `Infinity` for no limit, as is `until`. */
  count: number;
  from: number;
  until: number;
  hourlyRate?: readonly number[] | undefined;
  /** Each with a weight above 0. */
  templates: readonly { template: WorkTemplate; drawnSeconds: readonly DrawnSeconds[]; weight: number }[];
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** The mean time between arrivals, over whole cycles of the hourly rates. A lognormal's median stands in for its mean. */
export function meanInterval({ interval: { family, parameters }, hourlyRate = [1] }: Arrivals): number {
  const mean = family === 'lognormal' ? parameters[0] : sum(parameters) / parameters.length;
  return (mean * hourlyRate.length) / sum(hourlyRate);
}

export function expectedCount(arrivals: Arrivals): number {
  const { count, from, until } = arrivals;
  const interval = meanInterval(arrivals);
  return interval > 0 ? Math.min(count, Math.floor(Math.max(0, until - from) / interval)) : count;
}

export function arrivalsSource(arrivals: Arrivals): WorkSource {
  const { name, namespace, from } = arrivals;
  const count = expectedCount(arrivals);
  return {
    kind: 'Arrivals',
    name,
    namespace,
    ...(count < Infinity && { count, until: from + Math.round(count * meanInterval(arrivals)) }),
    open: (seed) => new ArrivalsCursor(arrivals, seed),
  };
}

/** Arrivals are drawn ahead, up to this many at a time, as a short loop runs twice as fast as its steps do apart. */
const MOST_AHEAD = 128;

class ArrivalsCursor implements WorkCursor {
  time = Number.NaN;
  order: number;
  index = -1;
  template: WorkTemplate;
  draws: number[];
  readonly #arrivals: Arrivals;
  readonly #interval: () => number;
  readonly #random: Random;
  readonly #templates: (() => WorkTemplate)[];
  readonly #drawers: ((draws: number[]) => void)[];
  /** Each template's weight, with those of all before it. */
  readonly #upTo: Float64Array;
  /** The work that one cycle of the hourly rates does, in microseconds at a rate of 1. */
  readonly #cycle: number;
  /** Those that were drawn ahead, and how many of them have been used. */
  readonly #ahead: { time: number; template: WorkTemplate; draws: number[] }[] = [];
  #used = 0;

  constructor(arrivals: Arrivals, seed: number) {
    const { templates, namespace, name } = arrivals;
    // Two streams, so that a change of pace keeps the same work, and a change of work the same times.
    this.#interval = samplerOf(arrivals.interval, randomStream(seed, `Arrivals/${namespace}/${name}/times`));
    this.#random = randomStream(seed, `Arrivals/${namespace}/${name}`);
    this.#templates = templates.map(({ template, drawnSeconds }) =>
      templateDrawer(template, drawnSeconds, this.#random),
    );
    this.#drawers = templates.map(({ template }) => drawerOf(template.variables, this.#random));
    let total = 0;
    this.#upTo = Float64Array.from(templates, ({ weight }) => (total += weight));
    this.#cycle = sum(arrivals.hourlyRate ?? []) * HOUR;
    this.#arrivals = arrivals;
    this.time = arrivals.from;
    this.order = arrivals.order;
    this.template = templates[0].template;
    this.draws = Array.from(
      { length: Math.max(...templates.map(({ template }) => template.variables.length)) },
      () => Number.NaN,
    );
    this.advance();
  }

  advance(): void {
    if (this.#used === this.#ahead.length) this.#drawAhead();
    const next = this.#ahead[this.#used++];
    this.index++;
    this.time = next.time;
    this.template = next.template;
    this.draws = next.draws;
  }

  #drawAhead(): void {
    const ahead = this.#ahead;
    const length = Math.min(MOST_AHEAD, 2 * ahead.length + 1);
    while (ahead.length < length) ahead.push({ time: Number.NaN, template: this.template, draws: this.draws.slice() });
    this.#drawTimes();
    this.#drawWork();
    this.#used = 0;
  }

  #drawTimes(): void {
    const { count, until, hourlyRate } = this.#arrivals;
    const ahead = this.#ahead;
    let { time, index } = this;
    for (let next = 0; next < ahead.length; next++) {
      const interval = this.#interval();
      time = hourlyRate === undefined ? time + interval : this.#after(time, interval, hourlyRate);
      ahead[next].time = ++index < count && time <= until ? time : Infinity;
    }
  }

  #drawWork(): void {
    const ahead = this.#ahead;
    for (let next = 0; next < ahead.length; next++) {
      const choice = this.#templates.length > 1 ? this.#choose() : 0;
      ahead[next].template = this.#templates[choice]();
      this.#drawers[choice](ahead[next].draws);
    }
  }

  #choose(): number {
    const upTo = this.#upTo;
    const point = this.#random() * upTo[upTo.length - 1];
    let low = 0;
    // Arithmetic in place of a branch, which would be mispredicted.
    for (let size = upTo.length; size > 1; size -= size >> 1)
      low += Number(upTo[low + (size >> 1) - 1] <= point) * (size >> 1);
    return low;
  }

  /** An interval is used up faster in an hour with a higher rate, which keeps Poisson arrivals Poisson. */
  #after(from: number, interval: number, rates: readonly number[]): number {
    let time = from + Math.floor(interval / this.#cycle) * rates.length * HOUR;
    for (let left = interval % this.#cycle; time <= Number.MAX_SAFE_INTEGER; ) {
      const hour = Math.floor(time / HOUR);
      const rate = rates[hour % rates.length];
      const room = ((hour + 1) * HOUR - time) * rate;
      if (left < room) return time + Math.round(left / rate);
      left -= room;
      time = (hour + 1) * HOUR;
    }
    return Infinity;
  }
}
