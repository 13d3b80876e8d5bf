import { grown } from './columns.ts';

const SAMPLES = 8;

/** Events that are due after a time, in no order. Adding one and splitting off the earliest both run through memory in sequence. */
export class EventTier {
  after = 0;
  length = 0;
  times = new Float64Array(16);
  events = new Int32Array(16);

  add(time: number, event: number): void {
    const { length } = this;
    if (length === this.times.length) {
      this.times = grown(this.times, 2 * length);
      this.events = grown(this.events, 2 * length);
    }
    this.times[length] = time;
    this.events[length] = event;
    this.length = length + 1;
  }

  /** Moves the earliest few of its events, about one in nine, into an empty tier. */
  splitInto(earlier: EventTier): void {
    const { times, events } = this;
    let { length } = this;
    let pivot = Infinity;
    for (let sample = 1; sample <= SAMPLES; sample++)
      pivot = Math.min(pivot, times[Math.floor((sample * length) / (SAMPLES + 1))]);
    const places = earlier.#roomFor(length);
    let moved = 0;
    // Noting the places first takes no branch, which would be mispredicted.
    for (let index = 0; index < length; index++) {
      places[moved] = index;
      moved += Number(times[index] <= pivot);
    }
    earlier.length = moved;
    while (moved-- > 0) {
      const index = places[moved];
      earlier.times[moved] = times[index];
      places[moved] = events[index];
      length--;
      times[index] = times[length];
      events[index] = events[length];
    }
    this.length = length;
    earlier.after = this.after;
    this.after = pivot;
  }

  #roomFor(length: number): Int32Array {
    if (this.events.length < length) {
      this.times = new Float64Array(2 * length);
      this.events = new Int32Array(2 * length);
    }
    return this.events;
  }

  keep(isKept: (event: number) => boolean): void {
    const { length } = this;
    this.length = 0;
    for (let index = 0; index < length; index++)
      if (isKept(this.events[index])) this.add(this.times[index], this.events[index]);
  }
}
