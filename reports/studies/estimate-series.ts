import { unitOf } from '../assertions.ts';
import type { Series, Unit } from '../page/chart.ts';
import type { Estimate } from './estimate.ts';
import { keysOf } from './figures.ts';

const UNITS = { duration: 'seconds', percentage: 'share', number: 'number', word: 'number' } as const;

export function chartUnitOf(path: string): Unit {
  return UNITS[unitOf(keysOf(path))];
}

/** Means, with a band where they have an interval. It stops at 0, and for a share at 1, as no figure lies beyond. */
export function seriesOf(name: string, unit: Unit, estimates: readonly (Estimate | undefined)[]): Series {
  const values = estimates.map((estimate) => estimate?.mean ?? null);
  const ends = (end: 'low' | 'high') =>
    estimates.map((estimate) => {
      const value = estimate?.[end] ?? null;
      return value === null ? null : Math.max(0, Math.min(value, unit === 'share' ? 1 : Infinity));
    });
  return { name, values, style: 'points', interval: { low: ends('low'), high: ends('high') } };
}
