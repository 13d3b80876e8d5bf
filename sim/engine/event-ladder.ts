/** A bucket is sorted if it has no more events than this, and else spread over buckets of about a third as many. */
const MOST_SORTED = 32;
const MOST_BUCKETS = 256;
/** Events that each come earlier than the last add rung after rung, and so many are not tried one by one. */
const MANY_RUNGS = 16;
/** An emptied bucket keeps an array up to this long, and passes on one up to that long. */
const LONGEST_KEPT = 256;
const LONGEST_SPARE = 2 ** 16;
const NO_ITEMS: Float64Array = new Float64Array(0);

/** The arrays that buckets have outgrown or emptied. Each bucket is large only just before its turn. */
class SpareItems {
  /** By the leading zeros of their length, which is a power of 2. */
  readonly #byLength: Float64Array[][] = Array.from({ length: 33 }, () => []);

  take(length: number): Float64Array {
    return this.#byLength[Math.clz32(length)].pop() ?? new Float64Array(length);
  }

  give(items: Float64Array): void {
    if (items.length > 0 && items.length <= LONGEST_SPARE) this.#byLength[Math.clz32(items.length)].push(items);
  }
}

/** Events with their times. Those of one time stay in the order that they were added. */
export class Bucket {
  length = 0;
  #items = NO_ITEMS;
  readonly #spares: SpareItems;

  constructor(spares: SpareItems) {
    this.#spares = spares;
  }

  timeAt(index: number): number {
    return this.#items[2 * index];
  }

  eventAt(index: number): number {
    return this.#items[2 * index + 1] | 0;
  }

  add(time: number, event: number): void {
    const at = 2 * this.length++;
    if (at === this.#items.length) this.#grow();
    this.#items[at] = time;
    this.#items[at + 1] = event;
  }

  #grow(): void {
    const items = this.#spares.take(Math.max(8, 2 * this.#items.length));
    items.set(this.#items);
    this.#spares.give(this.#items);
    this.#items = items;
  }

  /** Adds an event to a bucket that is in order, and keeps it so. */
  insert(time: number, event: number): void {
    this.add(time, event);
    const items = this.#items;
    let at = 2 * this.length - 2;
    for (; at > 0 && items[at - 2] > time; at -= 2) {
      items[at] = items[at - 2];
      items[at + 1] = items[at - 1];
    }
    items[at] = time;
    items[at + 1] = event;
  }

  keep(isKept: (event: number, time: number) => boolean): void {
    const { length } = this;
    this.length = 0;
    for (let index = 0; index < length; index++)
      if (isKept(this.eventAt(index), this.timeAt(index))) this.add(this.timeAt(index), this.eventAt(index));
  }

  clear(): void {
    this.length = 0;
    if (this.#items.length <= LONGEST_KEPT) return;
    this.#spares.give(this.#items);
    this.#items = NO_ITEMS;
  }
}

/** Buckets of equal spans of time. The last also takes what is later. */
class Rung {
  readonly buckets: Bucket[] = [];
  /** The buckets in use are those from `next` up to `end`. */
  next = 0;
  end = 0;
  #start = Number.NaN;
  #scale = Number.NaN;

  cover(start: number, span: number, events: number, spares: SpareItems): void {
    this.next = 0;
    this.end = Math.min(MOST_BUCKETS, Math.ceil((3 * events) / MOST_SORTED) + 1);
    this.#start = start;
    this.#scale = this.end / (span + 1);
    while (this.buckets.length < this.end) this.buckets.push(new Bucket(spares));
  }

  /** Returns false if the bucket for that time has been taken. */
  add(time: number, event: number): boolean {
    const index = this.indexOf(time);
    if (index < this.next) return false;
    this.buckets[index].add(time, event);
    return true;
  }

  indexOf(time: number): number {
    const place = (time - this.#start) * this.#scale;
    return place < 0 ? -1 : place < this.end ? place | 0 : this.end - 1;
  }
}

/**
 * The events that are not due soon, as in Tang, Goh and Thng's ladder queue. They lie unsorted in buckets, and the
 * earliest bucket is spread over a rung of finer ones when its turn comes. A heap of them all would wait for memory.
 */
export class EventLadder {
  /** The first `#depth` are in use, from the coarsest to the finest. */
  readonly #rungs: Rung[] = [];
  #depth = 0;
  readonly #spares = new SpareItems();
  #spare = this.newBucket();

  newBucket(): Bucket {
    return new Bucket(this.#spares);
  }

  /** Returns false if the ladder has no place for so early an event. */
  add(time: number, event: number): boolean {
    for (let rung = this.#depth < MANY_RUNGS ? 0 : this.#firstWithPlace(time); rung < this.#depth; rung++)
      if (this.#rungs[rung].add(time, event)) return true;
    return false;
  }

  /** If a rung has a place for a time, so have all the finer ones. */
  #firstWithPlace(time: number): number {
    let low = 0;
    for (let high = this.#depth; low < high; ) {
      const middle = (low + high) >> 1;
      const rung = this.#rungs[middle];
      if (rung.indexOf(time) < rung.next) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Moves the earliest events into a batch, in order, until it has enough or none is left. */
  fill(batch: Bucket, enough: number): void {
    while (batch.length < enough && this.#depth > 0) {
      const rung = this.#rungs[this.#depth - 1];
      const bucket = rung.buckets[rung.next++];
      if (rung.next === rung.end) {
        // The rung is used up, and may be the one that this bucket is spread over.
        rung.buckets[rung.end - 1] = this.#spare;
        this.#spare = bucket;
        this.#depth--;
      }
      this.sortOrSpread(bucket, batch);
    }
  }

  /** Empties a bucket that is earlier than all on the ladder: into the batch if that is cheap, or else onto a new rung. */
  sortOrSpread(bucket: Bucket, batch: Bucket): void {
    if (bucket.length <= MOST_SORTED || !this.#spread(bucket))
      for (let index = 0; index < bucket.length; index++) batch.insert(bucket.timeAt(index), bucket.eventAt(index));
    bucket.clear();
  }

  keep(isKept: (event: number, time: number) => boolean): void {
    for (const { buckets } of this.#rungs.slice(0, this.#depth)) for (const bucket of buckets) bucket.keep(isKept);
  }

  /** Returns false if all its events have one time. */
  #spread(bucket: Bucket): boolean {
    const { length } = bucket;
    let first = Infinity;
    let last = -Infinity;
    for (let index = 0; index < length; index++) {
      const time = bucket.timeAt(index);
      if (time < first) first = time;
      if (time > last) last = time;
    }
    if (first === last) return false;
    if (this.#depth === this.#rungs.length) this.#rungs.push(new Rung());
    const rung = this.#rungs[this.#depth++];
    rung.cover(first, last - first, length, this.#spares);
    for (let index = 0; index < length; index++) rung.add(bucket.timeAt(index), bucket.eventAt(index));
    return true;
  }
}
