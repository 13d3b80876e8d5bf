import { type Engine, NO_EVENT, type Urgency } from './engine.ts';

/** A callback that is due at one time at most, and can be moved or cancelled safely. */
export class Alarm {
  /** `Infinity` while it is not set. */
  time = Infinity;
  readonly #engine: Engine;
  readonly #urgency: Urgency;
  readonly #fire: () => void;
  #event = NO_EVENT;

  constructor(engine: Engine, ring: () => void, urgency: Urgency = 'foreground') {
    this.#engine = engine;
    this.#urgency = urgency;
    this.#fire = () => {
      this.#event = NO_EVENT;
      this.time = Infinity;
      ring();
    };
  }

  get isSet(): boolean {
    return this.#event !== NO_EVENT;
  }

  /** A time that has passed means now. */
  set(time: number): void {
    if (time === this.time) return;
    this.#engine.cancel(this.#event);
    this.time = time;
    this.#event = this.#engine.call(Math.max(time, this.#engine.now), this.#fire, this.#urgency);
  }

  cancel(): void {
    this.set(Infinity);
  }
}
