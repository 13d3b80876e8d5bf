import type { TimeSlabs } from '../cluster/job-times.ts';

/** A workload's times, kept in a slab as a job's are. Those not yet reached are NaN. */
export class WorkloadTimes {
  private readonly slab: Float64Array;
  private readonly first: number;

  constructor(slabs: TimeSlabs, now: number) {
    slabs.advance();
    this.slab = slabs.slab;
    this.first = slabs.first;
    this.slab[this.first] = this.queuedAt = this.changedAt = now;
  }

  get createdAt(): number {
    return this.slab[this.first];
  }

  /** Its time in the queue's order. */
  get queuedAt(): number {
    return this.slab[this.first + 1];
  }
  set queuedAt(time: number) {
    this.slab[this.first + 1] = time;
  }

  /** When it last reserved quota. */
  get reservedAt(): number {
    return this.slab[this.first + 2];
  }
  set reservedAt(time: number) {
    this.slab[this.first + 2] = time;
  }

  /** When it was last admitted. */
  get admittedAt(): number {
    return this.slab[this.first + 3];
  }
  set admittedAt(time: number) {
    this.slab[this.first + 3] = time;
  }

  /** When `podsReady` last changed, or it finished. */
  get changedAt(): number {
    return this.slab[this.first + 4];
  }
  set changedAt(time: number) {
    this.slab[this.first + 4] = time;
  }
}
