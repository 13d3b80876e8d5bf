import TinyQueue from 'tinyqueue';
import { grown } from './columns.ts';
import { EventTier } from './event-tier.ts';

export const NO_EVENT = -1;
const CANCELLED = -1;
/** How many events are sorted at a time. What they touch should fit in the processor's cache. */
const BATCH = 64;
/** An event's record is four numbers side by side, which is one read from memory. */
const STRIDE = 4;
const TIME = 0;
const SEQUENCE = 1;
const HANDLER = 2;
const ARGUMENT = 3;

/**
 * Integer events in order of time, then of scheduling. An id is reused once its event has left the queue.
 * Only the next few are in the heap. The rest wait in tiers that grow larger the later they are, as a heap of them all
 * would spend its time waiting for memory.
 */
export class EventQueue {
  #records = new Float64Array(16 * STRIDE);
  readonly #compare = (a: number, b: number): number => {
    const records = this.#records;
    const gap = records[a * STRIDE + TIME] - records[b * STRIDE + TIME];
    return (gap === 0 ? records[a * STRIDE + SEQUENCE] < records[b * STRIDE + SEQUENCE] : gap < 0) ? -1 : 1;
  };
  #heap = this.#heapOf([]);
  /** The heap has the events up to this time. */
  #heapUntil = Infinity;
  #heapLimit = BATCH;
  /** The first `#depth` are in use, from the latest to the earliest. */
  readonly #tiers: EventTier[] = [];
  #depth = 0;
  readonly #freeIds: number[] = [];
  readonly #onBatch: (events: readonly number[]) => void;
  #ids = 0;
  #pushed = 0;
  #cancelled = 0;

  /** `onBatch` is told which events come next. */
  constructor(onBatch: (events: readonly number[]) => void) {
    this.#onBatch = onBatch;
  }

  timeOf(event: number): number {
    return this.#records[event * STRIDE + TIME];
  }

  handlerOf(event: number): number {
    return this.#records[event * STRIDE + HANDLER] | 0;
  }

  argumentOf(event: number): number {
    return this.#records[event * STRIDE + ARGUMENT] | 0;
  }

  setArgument(event: number, argument: number): void {
    this.#records[event * STRIDE + ARGUMENT] = argument;
  }

  push(time: number, handler: number, argument: number): number {
    const event = this.#freeIds.pop() ?? this.#newId();
    const records = this.#records;
    records[event * STRIDE + TIME] = time;
    records[event * STRIDE + SEQUENCE] = this.#pushed++;
    records[event * STRIDE + HANDLER] = handler;
    records[event * STRIDE + ARGUMENT] = argument;
    if (time > this.#heapUntil) {
      let tier = 0;
      while (time <= this.#tiers[tier].after) tier++;
      this.#tiers[tier].add(time, event);
    } else {
      this.#heap.push(event);
      if (this.#heap.length > this.#heapLimit) this.#spill();
    }
    return event;
  }

  /** The event is dropped when it surfaces, or sooner if cancelled events come to fill the queue. */
  cancel(event: number): void {
    this.#records[event * STRIDE + HANDLER] = CANCELLED;
    if (++this.#cancelled < BATCH || 2 * this.#cancelled < this.#ids - this.#freeIds.length) return;
    const isKept = (other: number) => this.#survives(other);
    this.#heap = this.#heapOf(this.#heap.data.filter(isKept));
    for (const tier of this.#tiers) tier.keep(isKept);
  }

  pending(): number[] {
    const later = this.#tiers.flatMap(({ events, length }) => [...events.subarray(0, length)]);
    return [...this.#heap.data, ...later].filter((event) => this.handlerOf(event) !== CANCELLED);
  }

  /** The first event, or `NO_EVENT`. */
  peek(): number {
    const heap = this.#heap;
    return heap.length > 0 && this.handlerOf(heap.data[0]) !== CANCELLED ? heap.data[0] : this.#findFirst();
  }

  /** Removes the first event. */
  drop(): void {
    this.#freeIds.push(this.#heap.data[0]);
    this.#heap.pop();
  }

  #findFirst(): number {
    const heap = this.#heap;
    while (heap.length > 0 || this.#depth > 0) {
      if (heap.length === 0) this.#refill();
      else if (this.#survives(heap.data[0])) return heap.data[0];
      else heap.pop();
    }
    return NO_EVENT;
  }

  /** Frees the id of a cancelled event, which the caller then leaves out. */
  #survives(event: number): boolean {
    if (this.handlerOf(event) !== CANCELLED) return true;
    this.#cancelled--;
    this.#freeIds.push(event);
    return false;
  }

  #refill(): void {
    let earliest = this.#tiers[this.#depth - 1];
    // A split that leaves nothing behind has met a run of equal times.
    for (let rest = 1; earliest.length > BATCH && rest > 0; ) {
      const later = earliest;
      earliest = this.#addTier();
      later.splitInto(earliest);
      rest = later.length;
    }
    const batch: number[] = [];
    for (let index = 0; index < earliest.length; index++)
      if (this.#survives(earliest.events[index])) batch.push(earliest.events[index]);
    earliest.length = 0;
    this.#depth--;
    this.#heapUntil = this.#depth > 0 ? this.#tiers[this.#depth - 1].after : Infinity;
    this.#heapLimit = 2 * (batch.length + BATCH);
    this.#onBatch(batch);
    for (const event of batch) this.#heap.push(event);
  }

  /** The heap has outgrown the times that it was given, so its events go back into a tier. */
  #spill(): void {
    const tier = this.#addTier();
    for (const event of this.#heap.data) tier.add(this.timeOf(event), event);
    tier.after = this.#heapUntil = -Infinity;
    this.#heap = this.#heapOf([]);
  }

  #addTier(): EventTier {
    this.#tiers[this.#depth] ??= new EventTier();
    return this.#tiers[this.#depth++];
  }

  #newId(): number {
    if (this.#ids * STRIDE === this.#records.length) this.#records = grown(this.#records, 2 * this.#records.length);
    return this.#ids++;
  }

  #heapOf(events: number[]): TinyQueue<number> {
    return new TinyQueue(events, this.#compare);
  }
}
