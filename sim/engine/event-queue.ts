import TinyQueue from 'tinyqueue';
import { grown } from './columns.ts';
import { type Bucket, EventLadder } from './event-ladder.ts';

export const NO_EVENT = -1;
export const CANCELLED = -1;
/** How many events are sorted at a time. What they touch should fit in the processor's cache. */
const BATCH = 48;

interface Latecomer {
  readonly time: number;
  readonly sequence: number;
  readonly event: number;
}

/**
 * Integer events in order of time, then of scheduling. An id is reused once it is released. A short queue is a heap.
 * A long one goes onto a ladder, and comes off it in sorted batches; the heap then has those that come too late for that.
 */
export class EventQueue {
  /** The time of the first event, which may have been cancelled; `Infinity` if there is none. */
  firstAt = Infinity;
  /** By event, its handler and its argument. */
  #records = new Int32Array(32);
  readonly #ladder = new EventLadder();
  readonly #batch = this.#ladder.newBucket();
  /** Where the batch goes on. */
  #next = 0;
  readonly #heap = new TinyQueue<Latecomer>([], (a, b) => a.time - b.time || a.sequence - b.sequence);
  #isHeapFirst = false;
  readonly #onBatch: (batch: Bucket) => void;
  /** Free ids are chained through their arguments. */
  #freeId = NO_EVENT;
  #ids = 0;
  #size = 0;
  #latecomers = 0;
  #cancelled = 0;

  /** `onBatch` is told which events come next. */
  constructor(onBatch: (batch: Bucket) => void) {
    this.#onBatch = onBatch;
  }

  handlerOf(event: number): number {
    return this.#records[2 * event];
  }

  argumentOf(event: number): number {
    return this.#records[2 * event + 1];
  }

  setArgument(event: number, argument: number): void {
    this.#records[2 * event + 1] = argument;
  }

  push(time: number, handler: number, argument: number): number {
    if (this.#freeId === NO_EVENT) this.#addId();
    const event = this.#freeId;
    const records = this.#records;
    this.#freeId = records[2 * event + 1];
    this.#size++;
    records[2 * event] = handler;
    records[2 * event + 1] = argument;
    if (!this.#ladder.add(time, event)) this.#addLatecomer(time, event);
    if (time < this.firstAt) this.#findFirst();
    return event;
  }

  /** The event stays until it is taken, unless cancelled events come to fill the queue. */
  cancel(event: number): void {
    this.#records[2 * event] = CANCELLED;
    if (++this.#cancelled < BATCH || 2 * this.#cancelled < this.#size) return;
    this.keep((other) => {
      const isKept = this.handlerOf(other) !== CANCELLED;
      if (!isKept) this.release(other);
      return isKept;
    });
  }

  /** Takes out the first event, whose id the caller must release. */
  take(): number {
    const event = this.#isHeapFirst ? (this.#heap.pop()?.event ?? NO_EVENT) : this.#batch.eventAt(this.#next++);
    if (this.#heap.length === 0 && this.#next < this.#batch.length) {
      this.firstAt = this.#batch.timeAt(this.#next);
      this.#isHeapFirst = false;
    } else this.#findFirst();
    return event;
  }

  release(event: number): void {
    if (this.handlerOf(event) === CANCELLED) this.#cancelled--;
    this.setArgument(event, this.#freeId);
    this.#freeId = event;
    this.#size--;
  }

  /** Puts every event to a test, and drops those that fail it. */
  keep(isKept: (event: number, time: number) => boolean): void {
    const soon = this.#takeSoon();
    soon.keep(isKept);
    this.#ladder.keep(isKept);
    this.#ladder.sortOrSpread(soon, this.#batch);
    this.#findFirst();
  }

  #findFirst(): void {
    const batch = this.#batch;
    const latecomer = this.#heap.peek();
    if (this.#next === batch.length && !latecomer) {
      batch.clear();
      this.#next = 0;
      this.#ladder.fill(batch, BATCH);
      if (batch.length >= BATCH) this.#onBatch(batch);
    }
    const time = this.#next < batch.length ? batch.timeAt(this.#next) : Infinity;
    this.#isHeapFirst = latecomer !== undefined && latecomer.time < time;
    this.firstAt = latecomer ? Math.min(latecomer.time, time) : time;
  }

  #addLatecomer(time: number, event: number): void {
    this.#heap.push({ time, sequence: this.#latecomers++, event });
    if (this.#heap.length <= 2 * (BATCH + this.#batch.length)) return;
    // Too many are due within the batch's span of time.
    this.#ladder.sortOrSpread(this.#takeSoon(), this.#batch);
    this.#findFirst();
  }

  /** Empties the batch and the heap. */
  #takeSoon(): Bucket {
    const batch = this.#batch;
    const soon = this.#ladder.newBucket();
    for (let index = this.#next; index < batch.length; index++) soon.add(batch.timeAt(index), batch.eventAt(index));
    for (let late = this.#heap.pop(); late; late = this.#heap.pop()) soon.add(late.time, late.event);
    batch.clear();
    this.#next = 0;
    return soon;
  }

  #addId(): void {
    if (2 * this.#ids === this.#records.length) this.#records = grown(this.#records, 4 * this.#ids);
    this.#freeId = this.#ids++;
    this.setArgument(this.#freeId, NO_EVENT);
  }
}
