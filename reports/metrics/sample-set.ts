import type { Statistics } from '../summary.ts';

/**
 * Exact nearest-rank statistics, by selection. Most jobs of a healthy cluster wait no time at all,
 * so samples at the floor are only counted.
 */
export class SampleSet {
  readonly #values: Float64Array;
  readonly #floor: number;
  #stored = 0;
  #atFloor = 0;

  /** `scratch` has room for every sample and is overwritten. No sample is less than `floor`. */
  constructor(scratch: Float64Array, floor = 0) {
    this.#values = scratch;
    this.#floor = floor;
  }

  /** NaN stands for no sample. */
  add(value: number): void {
    if (value > this.#floor) this.#values[this.#stored++] = value;
    else if (value <= this.#floor) this.#atFloor++;
  }

  addAtFloor(count: number): void {
    this.#atFloor += count;
  }

  /** Samples are divided by `unit`. */
  statistics(unit: number): Statistics {
    const values = this.#values;
    const stored = this.#stored;
    const count = stored + this.#atFloor;
    if (count === 0) return { count, mean: null, p50: null, p90: null, p95: null, p99: null, max: null };
    let sum = this.#floor * this.#atFloor;
    for (let i = 0; i < stored; i++) sum += values[i];
    // Each selection leaves the larger values to its right, so the next looks only there.
    let left = 0;
    const [p50, p90, p95, p99, max] = [50, 90, 95, 99, 100].map((percent) => {
      const rank = Math.ceil((count * percent) / 100) - 1 - this.#atFloor;
      if (rank < 0) return this.#floor / unit;
      select(values, rank, left, stored - 1);
      left = rank;
      return values[rank] / unit;
    });
    return { count, mean: sum / count / unit, p50, p90, p95, p99, max };
  }
}

const SAMPLED_PIVOT_ABOVE = 600;

/** Floyd and Rivest's selection: moves the value of that rank into place, with none larger to its left. */
function select(values: Float64Array, rank: number, from: number, to: number): void {
  let left = from;
  let right = to;
  while (left < right) {
    const size = right - left + 1;
    if (size > SAMPLED_PIVOT_ABOVE) {
      // The same quantile of a small sample is a pivot that lands close to the rank.
      const sample = Math.ceil(Math.exp((2 * Math.log(size)) / 3));
      const start = rank - Math.floor(((rank - left) * sample) / size);
      const end = Math.min(right, start + sample - 1);
      for (let i = start; i <= end; i++) swap(values, i, left + Math.floor(((i - start) * size) / sample));
      select(values, rank, start, end);
    }
    const pivot = values[rank];
    let i = left;
    let j = right;
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i <= j) swap(values, i++, j--);
    }
    if (j < rank) left = i;
    if (rank < i) right = j;
  }
}

function swap(values: Float64Array, i: number, j: number): void {
  const value = values[i];
  values[i] = values[j];
  values[j] = value;
}
