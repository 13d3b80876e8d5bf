const SAMPLED_PIVOT_ABOVE = 600;

/** Floyd and Rivest's selection: moves the value of that rank into place, with none larger to its left. */
export function select(values: Float64Array, rank: number, from: number, to: number): void {
  let left = from;
  let right = to;
  while (left < right) {
    if (right - left >= SAMPLED_PIVOT_ABOVE) placePivot(values, rank, left, right);
    const pivot = values[rank];
    const split = partition(values, pivot, left, right);
    // A pivot just before the split is in its final place.
    const lastUnsettled = values[split - 1] === pivot ? split - 2 : split - 1;
    if (rank >= split) left = split;
    else if (rank <= lastUnsettled) right = lastUnsettled;
    else return;
  }
}

/** The same quantile of a small sample is a pivot that lands close to the rank. */
function placePivot(values: Float64Array, rank: number, left: number, right: number): void {
  const size = right - left + 1;
  const sample = Math.ceil(Math.exp((2 * Math.log(size)) / 3));
  const start = rank - Math.floor(((rank - left) / size) * sample);
  const end = Math.min(right, start + sample - 1);
  for (let i = start; i <= end; i++) swap(values, i, left + Math.floor(((i - start) / sample) * size));
  select(values, rank, start, end);
}

/** Hoare's. Returns the place from which on no value is below the pivot, and before which none is above it. */
function partition(values: Float64Array, pivot: number, left: number, right: number): number {
  let i = left;
  let j = right;
  while (i <= j) {
    while (values[i] < pivot) i++;
    while (values[j] > pivot) j--;
    if (i <= j) swap(values, i++, j--);
  }
  return i;
}

function swap(values: Float64Array, i: number, j: number): void {
  const value = values[i];
  values[i] = values[j];
  values[j] = value;
}
