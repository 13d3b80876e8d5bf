import { type Assertion, parseAssertion } from '../assertions.ts';
import type { Chart, Series } from '../page/chart.ts';
import { counted, plain } from '../text.ts';
import { chartUnitOf, seriesOf } from './estimate-series.ts';
import { formatEstimate, formatFigure, formatValues, keysOf, shortLabels } from './figures.ts';
import { type Presentation, type Statement, statements } from './presentation.ts';
import { problemsOf } from './problems.ts';
import type { Plan, Trial } from './results.ts';

const MOST_FIGURES = 3;
const MOST_TRIALS_OF_A_MIX = 20;

/** What the curve runs along. */
interface Price {
  label: string;
  of(trial: Trial): number;
}

export function presentPlan(plan: Plan): Presentation {
  const { values, notes, tried } = plan;
  const parameters = Object.keys(tried[0].values);
  const isPriced = tried.some(({ metrics }) => metrics.cost.mean > 0);
  const price = isPriced ? COST : unitsOf(parameters);
  const paths = new Set(tried.filter(({ gaveUp }) => !gaveUp).flatMap(({ metrics }) => Object.keys(metrics)));
  const figures = [...paths].filter((path) => path !== 'cost').slice(0, MOST_FIGURES);
  const shown = [...figures, ...(isPriced ? ['cost'] : [])];
  const curve = parameters.length > 1 ? frontierOf(tried, figures[0], price) : tried;
  const lengths = curve.map((trial) => (isOnCurve(trial) ? (trial.metrics[figures[0]]?.mean ?? 0) : 0));
  const longest = Math.max(...lengths) || 1;
  const chosen = tried.find((trial) => values && formatValues(trial.values) === formatValues(values));
  const mostSeeds = Math.max(...tried.map(({ seeds }) => seeds));
  const rows = curve.map((trial) => [
    ...parameters.map((path) => plain(String(trial.values[path]))),
    ...shown.map((path) => (trial.gaveUp ? '-' : formatEstimate(path, trial.metrics[path]))),
    String(trial.seeds),
    trial === chosen ? 'THE PLAN' : resultOf(trial, mostSeeds),
  ]);
  const header = [...shortLabels(parameters), ...shown.map(plain), 'seeds', 'result'];
  const targets = plan.assertions.map(({ assertion }) => parseAssertion(assertion));
  const runs = tried.reduce((total, { seeds }) => total + seeds, 0);
  return {
    title: 'plan',
    subtitle: `${counted(runs, 'run')} of ${counted(tried.length, 'value')}; means with their 95% interval`,
    statements: [...answerOf(plan, chosen), ...statements('caution', notes)],
    tables: [{ title: 'Tried', header, rows, bars: lengths.map((length) => length / longest) }],
    sections: [{ title: 'Curve', charts: figures.map((path) => curveOf(curve, path, price, chosen, targets)) }],
  };
}

const COST: Price = { label: 'cost', of: ({ metrics }) => metrics.cost.mean };

function unitsOf(parameters: readonly string[]): Price {
  return {
    label: shortLabels(parameters).join(' + '),
    of: ({ values }) => parameters.reduce((sum, path) => sum + Number.parseFloat(String(values[path])), 0),
  };
}

function answerOf({ summary, tried }: Plan, chosen: Trial | undefined): Statement[] {
  if (!chosen) return statements('problem', ['No value in the range meets the targets.']);
  const { values, metrics } = chosen;
  const subject = Object.keys(values).length > 1 ? 'The cheapest mix found' : 'The least';
  const cost = metrics.cost.mean > 0 ? `, at a cost of ${formatEstimate('cost', metrics.cost)}` : '';
  const seemsDearer = tried.some(
    (other) => other.passed && other.metrics.cost.mean < metrics.cost.mean && other.seeds < chosen.seeds,
  );
  const caveat = `What passes so far was run on the first seed alone, where the plan costs ${formatFigure('cost', summary.cost)}.`;
  return [
    ...statements('note', [
      `${subject} that meets the targets: ${formatValues(values)}${cost}.`,
      ...(seemsDearer ? [caveat] : []),
    ]),
    ...problemsOf([{ name: '', summaries: [summary] }]),
  ];
}

function resultOf({ passed, gaveUp, unserved, seeds }: Trial, mostSeeds: number): string {
  if (passed) return seeds < mostSeeds ? 'passes so far' : 'passes';
  return gaveUp ? 'given up' : unserved > 0 ? `${counted(unserved, 'job')} not run` : 'fails';
}

/** A run that was cut short, or that left work undone, would look faster than it is. */
function isOnCurve({ passed, gaveUp, unserved }: Trial): boolean {
  return passed || (!gaveUp && unserved === 0);
}

/** The confirmed mixes, and those that no cheaper one beats. */
function frontierOf(tried: readonly Trial[], path: string, price: Price): Trial[] {
  const byCost = tried.filter(isOnCurve).sort((a, b) => price.of(a) - price.of(b));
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

/** A figure against price, with its targets and the plan marked. */
function curveOf(
  trials: readonly Trial[],
  path: string,
  price: Price,
  chosen: Trial | undefined,
  targets: readonly Assertion[],
): Chart {
  const points = trials
    .filter((trial) => isOnCurve(trial) && Number.isFinite(price.of(trial)))
    .sort((a, b) => price.of(a) - price.of(b));
  const unit = chartUnitOf(path);
  const estimates = points.map(({ metrics }) => metrics[path]);
  const marked = points.map((trial) => (trial === chosen ? (trial.metrics[path]?.mean ?? null) : null));
  const series: Series[] = [seriesOf(path, unit, estimates)];
  for (const { text, target } of targets.filter((assertion) => isAbout(assertion, path)))
    series.push({ name: text, style: 'dashed', color: 1, values: points.map(() => Number(target)) });
  if (chosen) series.push({ name: 'the plan', style: 'points', color: 2, values: marked });
  return {
    title: `${plain(path)} against ${price.label}`,
    note: 'The band is the 95% interval, where several seeds were run.',
    wide: true,
    x: { values: points.map(price.of), scale: 'linear', unit: 'number', label: price.label },
    views: points.length > 0 ? [{ name: path, unit, series }] : [],
  };
}

function isAbout({ path: steps }: Assertion, path: string): boolean {
  const keys = keysOf(path);
  return steps.map((step, index) => (step === '*' ? keys[index] : step.key)).join('.') === keys.join('.');
}
