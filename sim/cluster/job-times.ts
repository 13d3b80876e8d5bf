const FIELDS = 8;
const JOBS_PER_SLAB = 256;

/** Hands out room for jobs' times. A slab is collected with the last of its jobs. */
export class TimeSlabs {
  slab = new Float64Array(0);
  first = 0;

  advance(): void {
    this.first += FIELDS;
    if (this.first < this.slab.length) return;
    this.slab = new Float64Array(JOBS_PER_SLAB * FIELDS).fill(Number.NaN);
    this.first = 0;
  }
}

/** A job's times. As fields, each would be an object of its own for the collector to move. */
export class JobTimes {
  private readonly slab: Float64Array;
  private readonly first: number;

  constructor(slabs: TimeSlabs) {
    slabs.advance();
    this.slab = slabs.slab;
    this.first = slabs.first;
  }

  get submittedAt(): number {
    return this.slab[this.first];
  }
  set submittedAt(time: number) {
    this.slab[this.first] = time;
  }

  /** When Kueue first admitted it. */
  get admittedAt(): number {
    return this.slab[this.first + 1];
  }
  set admittedAt(time: number) {
    this.slab[this.first + 1] = time;
  }

  /** When all its pods first ran. */
  get startedAt(): number {
    return this.slab[this.first + 2];
  }
  set startedAt(time: number) {
    this.slab[this.first + 2] = time;
  }

  /** Since when it is not running; NaN while it is. */
  get stalledSince(): number {
    return this.slab[this.first + 3];
  }
  set stalledSince(time: number) {
    this.slab[this.first + 3] = time;
  }

  /** Time not running, before `stalledSince`. */
  get stalledTime(): number {
    return this.slab[this.first + 4];
  }
  set stalledTime(time: number) {
    this.slab[this.first + 4] = time;
  }

  /** Of its longest pod that ends; 0 if none does. */
  get duration(): number {
    return this.slab[this.first + 5];
  }
  set duration(time: number) {
    this.slab[this.first + 5] = time;
  }

  get recordedWait(): number {
    return this.slab[this.first + 6];
  }
  set recordedWait(time: number) {
    this.slab[this.first + 6] = time;
  }

  /** Since when the same thing has held it. */
  protected get heldSince(): number {
    return this.slab[this.first + 7];
  }
  protected set heldSince(time: number) {
    this.slab[this.first + 7] = time;
  }
}
