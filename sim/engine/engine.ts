import TinyQueue from 'tinyqueue';
import { EventQueue, NO_EVENT } from './event-queue.ts';
import { type Random, randomStream } from './random.ts';

export { NO_EVENT };

/** Work from outside, pulled one piece at a time. */
export interface Input {
  /** When its next piece is due; `Infinity` when it has no more. */
  readonly time: number;
  /** Settles ties between inputs. */
  readonly order: number;
  /** Delivers that piece and moves on to the next. */
  deliver(): void;
}

/** Something to do once the events of this instant have fired, however often it is requested until then. */
export interface Task {
  request(): void;
}

interface Runnable {
  isRequested: boolean;
  run: () => void;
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
type Prefetcher = (upcoming: readonly number[]) => number;

const MOST_STEPS_AT_ONE_INSTANT = 50_000_000;

/**
 * The clock. At each instant, events fire first, then the requested tasks run, lowest phase first, and only when all
 * has settled is the next input delivered.
 */
export class Engine {
  /** Whole microseconds. */
  now = 0;
  /** When an input was last delivered. */
  lastInputAt = 0;
  /** Nothing more arrives, no work ends by itself, and the autoscaler is off, while the control plane goes on. */
  isFrozen = false;
  readonly seed: number;
  /** Stored only so that the compiler keeps the prefetchers' reads. */
  prefetched = 0;
  readonly #events = new EventQueue((batch) => this.#prefetch(batch));
  readonly #inputs = new TinyQueue<Input>([], (a, b) => a.time - b.time || a.order - b.order);
  readonly #handlers: ((argument: number) => void)[] = [];
  readonly #prefetchers: [handler: number, Prefetcher][] = [];
  /** By handler. */
  readonly #urgency: number[] = [];
  readonly #tasks: Runnable[][] = [];
  /** One bit for each phase that has a requested task. */
  #busyPhases = 0;
  /** How many events are pending, by urgency. */
  readonly #pending = new Int32Array(3);
  #stepsAtInstant = 0;
  readonly #callbacks: ((() => void) | undefined)[] = [];
  readonly #callbackHandlers: Record<Urgency, number>;

  constructor(seed: number) {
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
    if (prefetcher) this.#prefetchers.push([this.#handlers.length, prefetcher]);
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
    while (this.#callbacks.length < event) this.#callbacks.push(undefined);
    this.#callbacks[event] = callback;
    return event;
  }

  cancel(event: number): void {
    if (event === NO_EVENT) return;
    this.#pending[this.#urgency[this.#events.handlerOf(event)]]--;
    if (event < this.#callbacks.length) this.#callbacks[event] = undefined;
    this.#events.cancel(event);
  }

  /** `phase` is from 0 to 30. */
  task(phase: number, run: () => void): Task {
    while (this.#tasks.length <= phase) this.#tasks.push([]);
    const queue = this.#tasks[phase];
    const runnable = { isRequested: false, run };
    return {
      request: () => {
        if (runnable.isRequested) return;
        runnable.isRequested = true;
        queue.push(runnable);
        this.#busyPhases |= 1 << phase;
      },
    };
  }

  addInput(input: Input): void {
    if (input.time !== Infinity) this.#inputs.push(input);
  }

  freeze(): void {
    this.isFrozen = true;
    while (this.#inputs.pop());
  }

  get hasInput(): boolean {
    return this.#inputs.length > 0;
  }

  /** No input, task or foreground event is left. */
  get isIdle(): boolean {
    return this.#inputs.length === 0 && this.#busyPhases === 0 && this.#pending[URGENCIES.foreground] === 0;
  }

  get hasBackgroundEvents(): boolean {
    return this.#pending[URGENCIES.background] > 0;
  }

  /** The time of the last foreground event now scheduled. This looks at them all. */
  horizon(): number {
    const events = this.#events;
    return events
      .pending()
      .filter((event) => this.#urgency[events.handlerOf(event)] === URGENCIES.foreground)
      .reduce((last, event) => Math.max(last, events.timeOf(event)), this.now);
  }

  /** Does the next thing, and returns false if nothing is due by `limit`. */
  step(limit: number): boolean {
    const events = this.#events;
    const event = events.peek();
    const eventTime = event === NO_EVENT ? Infinity : events.timeOf(event);
    if (this.#busyPhases !== 0 && eventTime > this.now) {
      this.#runTask();
      return true;
    }
    const inputs = this.#inputs;
    if (inputs.length > 0 && inputs.data[0].time < eventTime) return this.#deliver(inputs.data[0], limit);
    if (event === NO_EVENT || eventTime > limit) return false;
    if (eventTime > this.now) this.#stepsAtInstant = 0;
    else this.#countStep();
    this.now = eventTime;
    const handler = events.handlerOf(event);
    const argument = events.argumentOf(event);
    events.drop();
    this.#pending[this.#urgency[handler]]--;
    this.#handlers[handler](argument);
    return true;
  }

  #prefetch(batch: readonly number[]): void {
    const events = this.#events;
    for (const [handler, prefetch] of this.#prefetchers) {
      const upcoming = [];
      for (const event of batch) if (events.handlerOf(event) === handler) upcoming.push(events.argumentOf(event));
      this.prefetched = prefetch(upcoming);
    }
  }

  #deliver(input: Input, limit: number): boolean {
    if (input.time > limit) return false;
    this.#inputs.pop();
    if (input.time > this.now) this.now = input.time;
    this.lastInputAt = this.now;
    this.#stepsAtInstant = 0;
    input.deliver();
    this.addInput(input);
    return true;
  }

  #runTask(): void {
    const lowest = this.#busyPhases & -this.#busyPhases;
    const queue = this.#tasks[31 - Math.clz32(lowest)];
    const runnable = queue[0];
    // `shift` is slow on the common queue of one.
    if (queue.length > 1) queue.shift();
    else {
      queue.pop();
      this.#busyPhases ^= lowest;
    }
    runnable.isRequested = false;
    this.#countStep();
    runnable.run();
  }

  #countStep(): void {
    if (++this.#stepsAtInstant > MOST_STEPS_AT_ONE_INSTANT)
      throw new Error(`the cluster never settles at ${this.now / 1e6}s`);
  }
}
