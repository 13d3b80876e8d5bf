import { Alarm } from '../engine/alarm.ts';
import type { Engine } from '../engine/engine.ts';
import { SECOND } from '../model/duration.ts';

/** kube-controller-manager's defaults: 0.1 nodes a second, or 0.01 in a large zone that is mostly down. */
const NORMAL_INTERVAL = 10 * SECOND;
const REDUCED_INTERVAL = 100 * SECOND;
const LARGE_ZONE = 50;
const UNHEALTHY_SHARE = 0.55;

/** A zone's health, and its queue of nodes that are due a NoExecute taint. */
export class Zone {
  size = 0;
  down = 0;
  readonly #engine: Engine;
  readonly #alarm: Alarm;
  /** When each node may be tainted at the earliest, in order of joining. */
  readonly #queue = new Map<number, number>();
  #interval = NORMAL_INTERVAL;
  #nextTurn = 0;

  constructor(engine: Engine, taint: (node: number, waited: number) => void) {
    this.#engine = engine;
    this.#alarm = new Alarm(engine, () => {
      const [[node, earliest]] = this.#queue;
      this.#nextTurn = engine.now + this.#interval;
      this.dequeue(node);
      taint(node, engine.now - earliest);
    });
  }

  get isFullyDown(): boolean {
    return this.down === this.size;
  }

  enqueue(node: number, earliest: number): void {
    if (!this.#queue.has(node)) this.#queue.set(node, earliest);
    this.#arm();
  }

  dequeue(node: number): void {
    if (this.#queue.delete(node)) this.#arm();
  }

  /** A zone that is wholly down is evicted at the normal rate, as the other zones can take its pods. */
  adjustRate(isClusterDown: boolean): void {
    const isPartlyDown = !this.isFullyDown && this.down > 2 && this.down / this.size >= UNHEALTHY_SHARE;
    const reduced = this.size > LARGE_ZONE ? REDUCED_INTERVAL : Infinity;
    const interval = isClusterDown ? Infinity : isPartlyDown ? reduced : NORMAL_INTERVAL;
    if (interval === this.#interval) return;
    // A new limiter starts empty if the old one was.
    const { now } = this.#engine;
    if (this.#nextTurn > now || interval === Infinity) this.#nextTurn = now + interval;
    this.#interval = interval;
    this.#arm();
  }

  #arm(): void {
    const [earliest = Infinity] = this.#queue.values();
    this.#alarm.set(Math.max(earliest, this.#nextTurn));
  }
}
