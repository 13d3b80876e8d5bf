import TinyQueue from 'tinyqueue';
import { setAt } from './columns.ts';
import type { Bucket } from './event-ladder.ts';
import { CANCELLED, EventQueue, NO_EVENT } from './event-queue.ts';
import { type Random, randomStream } from './random.ts';
import { Task, TaskList } from './tasks.ts';

export { NO_EVENT, type Task };

/** Work from outside, pulled one piece at a time. */
export interface Input {
  /** When its next piece is due; `Infinity` when it has no more. */
  readonly time: number;
  /** Settles ties between inputs. */
  readonly order: number;
  /** Delivers that piece and moves on to the next. */
  deliver(): void;
}

/**
 * A `foreground` event keeps a run going. A `background` one, such as a node's repair, does so only while something
 * waits. `housekeeping`, the clearing away of what has finished, never does.
 */
export type Urgency = keyof typeof URGENCIES;

const URGENCIES = { foreground: 0, background: 1, housekeeping: 2 } as const;

/**
 * Reads what a handler will need for the arguments of its next events, and returns any number that depends on it all.
 * In a tight loop, the reads wait for memory together rather than one after another.
 */
type Prefetcher = (upcoming: Int32Array, count: number) => number;

const MOST_PREFETCHED = 128;
const MOST_STEPS_AT_ONE_INSTANT = 50_000_000;

function byTime(a: Input, b: Input): number {
  return a.time - b.time || a.order - b.order;
}

/**
 * The clock. At each instant, events fire first, then the requested tasks run, lowest phase first, and only when all
 * has settled is the next input delivered.
 */
export class Engine {
  /** Whole microseconds. */
  now = Number.NaN;
  /** When an input was last delivered. */
  lastInputAt = Number.NaN;
  /** Nothing more arrives, no work ends by itself, and the autoscaler is off, while the control plane goes on. */
  isFrozen = false;
  readonly seed: number;
  /** Stored only so that the compiler keeps the prefetchers' reads. */
  prefetched = 0;
  readonly #events = new EventQueue((batch) => this.#prefetch(batch));
  /** The input that is due first, when that is, and the others. */
  #input: Input | undefined = undefined;
  #inputAt = Infinity;
  readonly #inputs = new TinyQueue<Input>([], byTime);
  readonly #upcoming = new Int32Array(MOST_PREFETCHED);
  readonly #handlers: ((argument: number) => void)[] = [];
  readonly #prefetchers: { handler: number; prefetcher: Prefetcher }[] = [];
  /** By handler. */
  readonly #urgency: number[] = [];
  readonly #tasks = new TaskList();
  /** How many events are pending, by urgency. */
  readonly #pending = new Int32Array(3);
  #stepsAtInstant = 0;
  /** As an argument, it would be put in a box at every step. */
  #limit = Infinity;
  readonly #callbacks: ((() => void) | undefined)[] = [];
  readonly #callbackHandlers: Record<Urgency, number>;

  constructor(seed: number) {
    // They start as NaN for the reason that `DOUBLE_ZERO` gives, as reports must not see a negative zero.
    this.now = this.lastInputAt = 0;
    this.seed = seed;
    const call = (event: number) => {
      const callback = this.#callbacks[event];
      this.#callbacks[event] = undefined;
      callback?.();
    };
    this.#callbackHandlers = {
      foreground: this.handler(call),
      background: this.handler(call, 'background'),
      housekeeping: this.handler(call, 'housekeeping'),
    };
  }

  random(key: string): Random {
    return randomStream(this.seed, key);
  }

  /** Registers what a kind of event does with its argument, such as a row, and returns its id for `schedule`. */
  handler(handle: (argument: number) => void, urgency: Urgency = 'foreground', prefetcher?: Prefetcher): number {
    if (prefetcher) this.#prefetchers.push({ handler: this.#handlers.length, prefetcher });
    this.#urgency.push(URGENCIES[urgency]);
    return this.#handlers.push(handle) - 1;
  }

  /** Returns the event's id, which is reused: forget it when it fires. An event at `Infinity` is `NO_EVENT`. */
  schedule(time: number, handler: number, argument: number): number {
    if (!(time >= this.now)) throw new RangeError(`an event at ${time} is before the present, ${this.now}`);
    if (time === Infinity) return NO_EVENT;
    this.#pending[this.#urgency[handler]]++;
    return this.#events.push(Math.ceil(time), handler, argument);
  }

  /** `schedule` for a closure. `Alarm` also keeps track of the id. */
  call(time: number, callback: () => void, urgency: Urgency = 'foreground'): number {
    const event = this.schedule(time, this.#callbackHandlers[urgency], 0);
    if (event === NO_EVENT) return event;
    this.#events.setArgument(event, event);
    setAt(this.#callbacks, event, callback);
    return event;
  }

  cancel(event: number): void {
    if (event === NO_EVENT) return;
    this.#pending[this.#urgency[this.#events.handlerOf(event)]]--;
    if (event < this.#callbacks.length) this.#callbacks[event] = undefined;
    this.#events.cancel(event);
  }

  task(phase: number, run: () => void): Task {
    return new Task(this.#tasks, phase, run);
  }

  addInput(input: Input): void {
    if (input.time === Infinity) return;
    this.#inputs.push(input);
    this.#findFirstInput();
  }

  freeze(): void {
    this.isFrozen = true;
    while (this.#inputs.pop());
    this.#input = undefined;
    this.#inputAt = Infinity;
  }

  get hasInput(): boolean {
    return this.#input !== undefined;
  }

  /** No input, task or foreground event is left. */
  get isIdle(): boolean {
    return this.#input === undefined && this.#tasks.first === undefined && this.#pending[URGENCIES.foreground] === 0;
  }

  get hasBackgroundEvents(): boolean {
    return this.#pending[URGENCIES.background] > 0;
  }

  /** The time of the last foreground event now scheduled. This looks at them all. */
  horizon(): number {
    let last = this.now;
    this.#events.keep((event, time) => {
      if (this.#urgency[this.#events.handlerOf(event)] === URGENCIES.foreground) last = Math.max(last, time);
      return true;
    });
    return last;
  }

  /** Does the next thing, and returns false if nothing is due by `limit`. */
  step(limit: number): boolean {
    this.#limit = limit;
    return this.#step();
  }

  #step(): boolean {
    const limit = this.#limit;
    const eventAt = this.#events.firstAt;
    const task = this.#tasks.first;
    if (task !== undefined && eventAt > this.now) {
      this.#countStep();
      this.#tasks.run(task);
    } else if (this.#input !== undefined && this.#inputAt < eventAt) {
      if (this.#inputAt > limit) return false;
      this.#deliver(this.#input);
    } else if (eventAt > limit || eventAt === Infinity) return false;
    else this.#fire();
    return true;
  }

  #fire(): void {
    const events = this.#events;
    const time = events.firstAt;
    const event = events.take();
    const handler = events.handlerOf(event);
    const argument = events.argumentOf(event);
    events.release(event);
    if (handler === CANCELLED) return;
    if (time > this.now) this.#stepsAtInstant = 0;
    this.#countStep();
    this.now = time;
    this.#pending[this.#urgency[handler]]--;
    this.#handlers[handler](argument);
  }

  #prefetch(batch: Bucket): void {
    const events = this.#events;
    const upcoming = this.#upcoming;
    for (const { handler, prefetcher } of this.#prefetchers) {
      let count = 0;
      for (let index = 0; index < Math.min(batch.length, MOST_PREFETCHED); index++) {
        const event = batch.eventAt(index);
        upcoming[count] = events.argumentOf(event);
        // Arithmetic in place of a branch, which would hold up the next read.
        count += Number(events.handlerOf(event) === handler);
      }
      this.prefetched = prefetcher(upcoming, count);
    }
  }

  #deliver(input: Input): void {
    if (this.#inputAt > this.now) this.now = this.#inputAt;
    this.lastInputAt = this.now;
    this.#stepsAtInstant = 0;
    input.deliver();
    this.#inputAt = input.time;
    if (this.#inputs.length > 0 || this.#inputAt === Infinity) this.#findFirstInput();
  }

  #findFirstInput(): void {
    const input = this.#input;
    const rival = this.#inputs.peek();
    const isLive = input !== undefined && input.time !== Infinity;
    if (isLive && (!rival || byTime(input, rival) < 0)) return;
    this.#input = this.#inputs.pop();
    this.#inputAt = rival?.time ?? Infinity;
    if (isLive) this.#inputs.push(input);
  }

  #countStep(): void {
    if (++this.#stepsAtInstant > MOST_STEPS_AT_ONE_INSTANT)
      throw new Error(`the cluster never settles at ${this.now / 1e6}s`);
  }
}
