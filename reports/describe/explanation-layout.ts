import { type Explanation, isRefusal, type NodeVerdict } from '../../sim/scheduler/explanation.ts';
import { counted, formatNumber, listed } from '../text.ts';
import { entry, type Line, section, table } from './layout.ts';
import { tally } from './tally.ts';

const BEST_NODES = 5;
const REFUSED_NODES = 8;

/** Each filter's verdicts, and each plugin's scores for the best nodes. */
export function explanationLines({ schedulerName, nodes }: Explanation, chosen?: string): Line[] {
  const feasible = nodes.filter(({ isFeasible }) => isFeasible).length;
  const scored = nodes.filter(({ scores }) => scores);
  const ties = scored.filter(({ total }) => total === scored[0].total).length;
  const sampled = scored.length < feasible ? `, of which the search reached ${formatNumber(scored.length)}` : '';
  return [
    ...entry('Profile', schedulerName),
    ...entry('Feasible', `${formatNumber(feasible)} of ${counted(nodes.length, 'node')}${sampled}`),
    ...entry(
      'Tie',
      ties > 1 ? `${counted(ties, 'node')} had the best score, and the seed picks among them` : undefined,
    ),
    ...section('Filters', filterLines(nodes)),
    ...section('Refused Nodes', refusedLines(nodes)),
    ...section('Scores', scoreLines(scored, chosen)),
  ];
}

/** Unlike the scheduler's own message, which stops at a node's first refusal, this counts every filter's. */
function filterLines(nodes: readonly NodeVerdict[]): Line[] {
  const verdicts = nodes.flatMap(({ filters }) => filters);
  const rows = [...new Set(verdicts.map(({ plugin }) => plugin))].map((plugin) => {
    const own = verdicts.filter((verdict) => verdict.plugin === plugin);
    const refusals = own.filter(isRefusal);
    const reasons = tally(refusals.flatMap((refusal) => refusal.reasons)).map(
      ([reason, count]) => `${count} ${reason}`,
    );
    return [plugin, formatNumber(own.length - refusals.length), formatNumber(refusals.length), listed(reasons)];
  });
  return table(['Plugin', 'Passed', 'Refused', 'Reasons'], rows);
}

/** The nodes that came nearest to passing. */
function refusedLines(nodes: readonly NodeVerdict[]): Line[] {
  const refused = nodes
    .filter(({ isFeasible }) => !isFeasible)
    .map(({ name, filters }) => ({
      name,
      reasons: filters.flatMap(({ plugin, reasons }) => reasons.map((reason) => `${plugin}: ${reason}`)),
    }))
    .sort((a, b) => a.reasons.length - b.reasons.length);
  const rows = refused.slice(0, REFUSED_NODES).map(({ name, reasons }) => [name, reasons.join('; ')]);
  return refused.length > rows.length ? [...rows, [`and ${formatNumber(refused.length - rows.length)} more`]] : rows;
}

function scoreLines(scored: readonly NodeVerdict[], chosen: string | undefined): Line[] {
  const best = scored.toSorted((a, b) => Number(b.name === chosen) - Number(a.name === chosen)).slice(0, BEST_NODES);
  const rows = best[0]?.scores?.map(({ plugin, weight }, index) => [
    plugin,
    String(weight),
    ...best.map(({ scores }) => String(scores?.[index].score)),
  ]);
  if (!rows) return [];
  const headers = best.map(({ name }) => (name === chosen ? `${name} (chosen)` : name));
  return table(
    ['Plugin', 'Weight', ...headers],
    [...rows, ['Weighted total', '', ...best.map(({ total }) => String(total))]],
  );
}
