const SAMPLED_PIVOT_ABOVE = 600;

/** Floyd and Rivest's selection: moves the value of that rank into place, with none larger to its left. */
export function select(values: Float64Array, rank: number, from: number, to: number): void {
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
