import { unitOf } from '../assertions.ts';
import type { Series, Unit } from '../page/chart.ts';
import type { Estimate } from './estimate.ts';
import { keysOf } from './figures.ts';

const UNITS = { duration: 'seconds', percentage: 'share', number: 'number', word: 'number' } as const;

export function chartUnitOf(path: string): Unit {
  return UNITS[unitOf(keysOf(path))];
}

/** Means with their intervals as a band. No figure of a summary is negative, so the band stops at 0. */
export function seriesOf(name: string, estimates: readonly (Estimate | undefined)[]): Series {
  const values = estimates.map((estimate) => estimate?.mean ?? null);
  const ends = (end: 'low' | 'high') =>
    estimates.map((estimate) => (estimate ? Math.max(0, estimate[end] ?? estimate.mean) : null));
  return { name, values, style: 'points', interval: { low: ends('low'), high: ends('high') } };
}
