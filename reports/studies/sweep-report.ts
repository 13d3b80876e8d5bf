import { toCsv } from '../csv.ts';
import type { Chart } from '../page/chart.ts';
import { counted, plain } from '../text.ts';
import { chartUnitOf, seriesOf } from './estimate-series.ts';
import {
  estimateIn,
  figureIn,
  figuresOf,
  formatEstimate,
  formatValues,
  leadingPaths,
  queuePaths,
  shortLabels,
  shortValues,
} from './figures.ts';
import { type Presentation, statements } from './presentation.ts';
import { problemsOf } from './problems.ts';
import type { Sweep, SweepPoint, SweepRun } from './results.ts';

export const SWEEP_COLUMNS = ['run', 'seed'];
const MOST_ERRORS = 10;
const MOST_SERIES = 12;
const MOST_QUEUE_VIEWS = 40;
const TABLE_FIGURES = /^(wait\.(mean|p95)|jobs\.|neverStarted|throughput|cost|services)/;

export function presentSweep({ runs, points, notes }: Sweep): Presentation {
  const parameters = Object.keys(points[0]?.values ?? {});
  const estimates = points.map(({ metrics }) => metrics);
  const leading = leadingPaths(estimates);
  const columns = leading.filter((path) => TABLE_FIGURES.test(path));
  const isJudged = points.some(({ passed }) => passed !== undefined);
  const rows = points.map(({ values, metrics, passed }) => [
    ...parameters.map((path) => plain(String(values[path]))),
    ...columns.map((path) => formatEstimate(path, metrics[path])),
    ...(isJudged ? [passed ? 'pass' : 'FAIL'] : []),
  ]);
  const named = runs.map(({ values, summary }) => ({ name: shortValues(values), summaries: summary ? [summary] : [] }));
  const intervals = runs.length > points.length ? '; means with their 95% interval' : '';
  return {
    title: 'sweep',
    subtitle: `${counted(runs.length, 'run')} of ${counted(points.length, 'point')}${intervals}`,
    statements: [...statements('problem', errorsOf(runs)), ...problemsOf(named), ...statements('caution', notes)],
    tables: [
      { title: 'Points', header: [...shortLabels(parameters), ...columns, ...(isJudged ? ['assertions'] : [])], rows },
    ],
    sections: parameters.map((parameter) => ({
      title: `Against ${plain(parameter)}`,
      charts: chartsOf(points, parameter, leading, queuePaths(estimates).slice(0, MOST_QUEUE_VIEWS)),
    })),
  };
}

export function errorsOf(runs: readonly SweepRun[]): string[] {
  const failed = runs.filter(({ error }) => error !== undefined);
  const texts = failed
    .slice(0, MOST_ERRORS)
    .map(({ values, seed, error }) => `The run of ${formatValues({ ...values, seed })} failed: ${error}`);
  return failed.length > MOST_ERRORS ? [...texts, `In all, ${counted(failed.length, 'run')} failed.`] : texts;
}

/** Each figure against one parameter, with a line for each setting of the others. */
function chartsOf(
  points: readonly SweepPoint[],
  parameter: string,
  paths: readonly string[],
  byQueue: readonly string[],
): Chart[] {
  const taken = [...new Set(points.map(({ values }) => values[parameter]))];
  const numbers = taken.filter((value) => typeof value === 'number').sort((a, b) => a - b);
  const isNumeric = numbers.length === taken.length;
  const lines = new Map<string, Map<unknown, SweepPoint>>();
  for (const point of points) {
    const { [parameter]: value, ...rest } = point.values;
    const name = shortValues(rest) || 'mean';
    lines.set(name, (lines.get(name) ?? new Map()).set(value, point));
  }
  const shown = [...lines].filter((_, index) => index % Math.ceil(lines.size / MOST_SERIES) === 0);
  const viewOf = (path: string) => ({
    name: path,
    unit: chartUnitOf(path),
    series: shown.map(([name, line]) =>
      seriesOf(
        name,
        chartUnitOf(path),
        (isNumeric ? numbers : taken).map((value) => estimateIn(line.get(value)?.metrics ?? {}, path)),
      ),
    ),
  });
  const axis = isNumeric
    ? { values: numbers }
    : { values: [...taken.keys()], categories: taken.map((value) => plain(String(value))) };
  const x: Chart['x'] = { ...axis, scale: 'linear', unit: 'number', label: shortLabels([parameter])[0] };
  const note = shown.length < lines.size ? `For ${shown.length} of ${lines.size} settings of the rest` : '';
  return [
    ...paths.map((path) => ({ title: path, note, x, views: [viewOf(path)] })),
    { title: 'By queue', note, x, views: byQueue.map(viewOf) },
  ];
}

/** A row for each run, and a column for each parameter and figure. */
export function sweepCsv({ runs, points }: Sweep): string {
  const parameters = Object.keys(points[0]?.values ?? {});
  const estimates = points.map(({ metrics }) => metrics);
  const overall = [...new Set(estimates.flatMap(Object.keys))].filter((path) => !path.startsWith('by.'));
  const paths = [...overall, ...queuePaths(estimates)];
  const rows = runs.map(({ values, seed, summary, error }, run) => {
    const figures = summary && figuresOf(summary);
    const settings = parameters.map((path) => (typeof values[path] === 'number' ? values[path] : String(values[path])));
    return toCsv([[run, seed, ...settings, error, ...paths.map((path) => figures && figureIn(figures, path))]]);
  });
  return toCsv([[...SWEEP_COLUMNS, ...parameters, 'error', ...paths]]) + rows.join('');
}
