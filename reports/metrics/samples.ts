import type { Statistics } from '../summary.ts';
import { select } from './select.ts';

const FIRST_CHUNK = 8;
const LARGEST_CHUNK = 1 << 17;
const NO_VALUES = new Float64Array(0);

/** A list of measurements. Most jobs of a healthy cluster wait no time at all, so those at the floor are only counted. */
export class Samples {
  atFloor = 0;
  stored = 0;
  readonly floor: number;
  readonly #full: Float64Array[] = [];
  #chunk = NO_VALUES;
  #length = 0;

  constructor(floor = 0) {
    this.floor = floor;
  }

  /** A value below the floor counts as the floor. */
  add(value: number): void {
    if (value <= this.floor) {
      this.atFloor++;
      return;
    }
    if (this.#length === this.#chunk.length) this.#addChunk();
    this.#chunk[this.#length++] = value;
    this.stored++;
  }

  /** The values above the floor, in the order they came. */
  chunks(): Float64Array[] {
    return this.stored === 0 ? [] : [...this.#full, this.#chunk.subarray(0, this.#length)];
  }

  #addChunk(): void {
    if (this.#length > 0) this.#full.push(this.#chunk);
    this.#chunk = new Float64Array(Math.min(LARGEST_CHUNK, 2 * this.#length || FIRST_CHUNK));
    this.#length = 0;
  }
}

/** Exact nearest-rank statistics of lists with one floor, by selection. Values are divided by `unit`. */
export function statisticsOf(lists: readonly Samples[], unit: number): Statistics {
  const atFloor = lists.reduce((total, list) => total + list.atFloor, 0);
  const values = joined(lists);
  const count = values.length + atFloor;
  if (count === 0) return { count, mean: null, p50: null, p90: null, p95: null, p99: null, max: null };
  const { floor } = lists[0];
  const mean = (floor * atFloor + sumOf(values)) / count / unit;
  // Each selection leaves the larger values to its right, so the next looks only there.
  let left = 0;
  const [p50, p90, p95, p99, max] = [50, 90, 95, 99, 100].map((percent) => {
    const rank = Math.ceil((count * percent) / 100) - 1 - atFloor;
    if (rank < 0) return floor / unit;
    select(values, rank, left, values.length - 1);
    left = rank;
    return values[rank] / unit;
  });
  return { count, mean, p50, p90, p95, p99, max };
}

/** A copy of the values above the floor. */
export function joined(lists: readonly Samples[]): Float64Array {
  const stored = lists.reduce((total, list) => total + list.stored, 0);
  const values = stored > 0 ? new Float64Array(stored) : NO_VALUES;
  let length = 0;
  for (const chunk of lists.flatMap((list) => list.chunks())) {
    values.set(chunk, length);
    length += chunk.length;
  }
  return values;
}

export function sumOf(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}
