import type { Summary } from '../reports/summary.ts';

/** What intervals over these runs, one for each seed, leave out. */
export function intervalNotes(summaries: readonly Summary[]): string[] {
  if (summaries.length === 1)
    return ['One seed gives no interval, so noise cannot be told from a real effect. Run more with --seeds.'];
  if (!summaries.some(({ traces }) => Object.keys(traces).length > 0)) return [];
  return ['A fixed trace was replayed, so the intervals leave out variation in demand from one period to the next.'];
}
