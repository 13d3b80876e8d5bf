import TinyQueue from 'tinyqueue';
import { grown } from './columns.ts';

export const NO_EVENT = -1;
const CANCELLED = -1;

/** Integer events in order of time, then of scheduling. An id is reused once its event has left the queue. */
export class EventQueue {
  time = new Float64Array(64);
  handler = new Int32Array(64);
  argument = new Int32Array(64);
  #sequence = new Float64Array(64);
  #heap = this.#heapOf([]);
  readonly #freeIds: number[] = [];
  #ids = 0;
  #pushed = 0;
  #cancelled = 0;

  #heapOf(events: number[]): TinyQueue<number> {
    const time = this.time;
    const sequence = this.#sequence;
    return new TinyQueue(events, (a, b) => {
      const first = time[a];
      const second = time[b];
      return first < second || (first === second && sequence[a] < sequence[b]) ? -1 : 1;
    });
  }

  push(time: number, handler: number, argument: number): number {
    const event = this.#freeIds.pop() ?? this.#newId();
    this.time[event] = time;
    this.#sequence[event] = this.#pushed++;
    this.handler[event] = handler;
    this.argument[event] = argument;
    this.#heap.push(event);
    return event;
  }

  #newId(): number {
    if (this.#ids === this.time.length) {
      const length = 2 * this.#ids;
      this.time = grown(this.time, length);
      this.#sequence = grown(this.#sequence, length);
      this.handler = grown(this.handler, length);
      this.argument = grown(this.argument, length);
      this.#heap = this.#heapOf(this.#heap.data);
    }
    return this.#ids++;
  }

  /** The event is dropped when it surfaces, or sooner if cancelled events come to fill the queue. */
  cancel(event: number): void {
    this.handler[event] = CANCELLED;
    if (++this.#cancelled < 64 || 2 * this.#cancelled < this.#heap.length) return;
    for (const other of this.#heap.data) if (this.handler[other] === CANCELLED) this.#freeIds.push(other);
    this.#heap = this.#heapOf(this.pending());
    this.#cancelled = 0;
  }

  pending(): number[] {
    return this.#heap.data.filter((event) => this.handler[event] !== CANCELLED);
  }

  /** The first event, or `NO_EVENT`. */
  peek(): number {
    const heap = this.#heap;
    while (heap.length > 0) {
      const event = heap.data[0];
      if (this.handler[event] !== CANCELLED) return event;
      this.#cancelled--;
      this.drop();
    }
    return NO_EVENT;
  }

  /** Removes the first event. */
  drop(): void {
    this.#freeIds.push(this.#heap.data[0]);
    this.#heap.pop();
  }
}
