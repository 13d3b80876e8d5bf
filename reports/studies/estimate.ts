import jStat from 'jstat';

/** A mean over seeds and its 95% interval. One seed gives no interval. */
export interface Estimate {
  mean: number;
  low: number | null;
  high: number | null;
  seeds: number;
}

const quantiles: number[] = [];

/** Student's t. There must be at least one value. */
export function estimateOf(values: readonly number[]): Estimate {
  const seeds = values.length;
  const [first] = values;
  if (seeds === 1) return { mean: first, low: null, high: null, seeds };
  if (values.every((value) => value === first)) return { mean: first, low: first, high: first, seeds };
  // Rounded, as the last digits differ between Node's releases.
  quantiles[seeds] ??= Number(jStat.studentt.inv(0.975, seeds - 1).toFixed(5));
  const mean = jStat.mean(values);
  const margin = (quantiles[seeds] * jStat.stdev(values, true)) / Math.sqrt(seeds);
  return { mean, low: mean - margin, high: mean + margin, seeds };
}

/** Whether a difference could be 0. */
export function isWithinNoise({ mean, low, high }: Estimate): boolean {
  return mean !== 0 && (low === null || high === null || (low <= 0 && high >= 0));
}
