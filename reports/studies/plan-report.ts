import type { Chart } from '../page/chart.ts';
import { counted, plain } from '../text.ts';
import { problemsOf } from './compare-report.ts';
import { chartUnitOf, seriesOf } from './estimate-series.ts';
import { formatEstimate, formatValues, shortLabels } from './figures.ts';
import { type Presentation, statements } from './presentation.ts';
import type { Plan, Trial } from './results.ts';

const MOST_FIGURES = 3;
const MOST_TRIALS_OF_A_MIX = 20;
const BAR_WIDTH = 16;

export function presentPlan({ values, summary, notes, tried }: Plan): Presentation {
  const parameters = Object.keys(tried[0].values);
  const isPriced = tried.some(({ metrics }) => metrics.cost.mean > 0);
  const figures = [...new Set(tried.flatMap(({ metrics }) => Object.keys(metrics)))].filter((path) => path !== 'cost');
  const shown = [...figures.slice(0, MOST_FIGURES), ...(isPriced ? ['cost'] : [])];
  const curve = parameters.length > 1 ? frontierOf(tried, figures[0]) : tried;
  const longest = Math.max(...curve.map((trial) => (trial.gaveUp ? 0 : (trial.metrics[figures[0]]?.mean ?? 0))));
  const chosen = tried.find((trial) => values && formatValues(trial.values) === formatValues(values));
  const rows = curve.map((trial) => [
    ...parameters.map((path) => plain(String(trial.values[path]))),
    ...shown.map((path) => (trial.gaveUp ? '-' : formatEstimate(path, trial.metrics[path]))),
    String(trial.seeds),
    trial === chosen ? 'THE PLAN' : resultOf(trial),
    barOf(trial.gaveUp ? 0 : (trial.metrics[figures[0]]?.mean ?? 0) / longest),
  ]);
  const answer =
    values &&
    `${parameters.length > 1 ? 'The cheapest mix found' : 'The least'} that meets the targets: ${formatValues(values)}`;
  return {
    title: `plan for ${summary.name}`,
    subtitle: `${counted(
      tried.reduce((runs, { seeds }) => runs + seeds, 0),
      'run',
    )} of ${counted(tried.length, 'value')}`,
    statements: [
      ...(answer
        ? statements('note', [
            `${answer}${isPriced ? `, at a cost of ${formatEstimate('cost', chosen?.metrics.cost)}` : ''}.`,
          ])
        : []),
      ...(answer
        ? problemsOf({ name: 'There', summaries: [summary] })
        : statements('problem', ['No value in the range meets the targets.'])),
      ...statements('caution', notes),
    ],
    tables: [
      { title: 'Tried', header: [...shortLabels(parameters), ...shown.map(plain), 'seeds', 'result', ''], rows },
    ],
    charts: figures.slice(0, MOST_FIGURES).map((path) => curveOf(curve, path, isPriced ? undefined : parameters[0])),
  };
}

function resultOf({ passed, gaveUp }: Trial): string {
  return gaveUp ? 'given up' : passed ? 'passes' : 'fails';
}

function barOf(share: number): string {
  return '█'.repeat(Math.ceil(BAR_WIDTH * (share || 0))).padEnd(BAR_WIDTH);
}

/** The confirmed mixes, and those that no cheaper one beats. */
function frontierOf(tried: readonly Trial[], path: string): Trial[] {
  const byCost = tried.filter(({ gaveUp }) => !gaveUp).sort((a, b) => a.metrics.cost.mean - b.metrics.cost.mean);
  let best = Infinity;
  const frontier = byCost.filter(({ metrics, seeds, passed }) => {
    const figure = metrics[path]?.mean ?? Infinity;
    const isBetter = figure < best;
    best = Math.min(best, figure);
    return isBetter || (passed && seeds > 1);
  });
  const first = Math.max(0, frontier.findIndex(({ passed }) => passed) - MOST_TRIALS_OF_A_MIX / 4);
  return frontier.slice(first, first + MOST_TRIALS_OF_A_MIX);
}

/** A figure against cost, or against the parameter where nothing has a price. */
function curveOf(trials: readonly Trial[], path: string, parameter: string | undefined): Chart {
  const xOf = ({ values, metrics }: Trial) =>
    parameter ? Number.parseFloat(String(values[parameter])) : metrics.cost.mean;
  const points = trials.filter((trial) => !trial.gaveUp && Number.isFinite(xOf(trial))).sort((a, b) => xOf(a) - xOf(b));
  const label = plain(parameter ?? 'cost');
  const series = [
    seriesOf(
      path,
      points.map(({ metrics }) => metrics[path]),
    ),
  ];
  return {
    title: `${plain(path)} against ${label}`,
    note: 'The band is the 95% interval, where several seeds were run.',
    wide: true,
    x: { values: points.map(xOf), scale: 'linear', unit: 'number', label },
    views: points.length > 0 ? [{ name: path, unit: chartUnitOf(path), series }] : [],
  };
}
