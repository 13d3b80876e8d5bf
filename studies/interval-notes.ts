import type { Summary } from '../reports/summary.ts';

/** What intervals over these runs, one for each seed, leave out. */
export function intervalNotes(summaries: readonly Summary[]): string[] {
  if (summaries.length === 1)
    return ['One seed gives no interval, so noise cannot be told from a real effect. Run more with --seeds.'];
  if (!summaries.some(({ traces }) => Object.keys(traces).length > 0)) return [];
  const isFixed = summaries.every(({ jobs }) => jobs.submitted === summaries[0].jobs.submitted);
  return [
    isFixed
      ? 'A fixed trace was replayed, so the intervals leave out variation in demand: they cover only the random choices of the control plane.'
      : 'A trace was replayed, so the intervals leave out how demand differs from one period to the next.',
  ];
}
