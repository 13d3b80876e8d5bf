import { type Assertion, checkAssertions, parseSummaryAssertion, type Verdict } from '../../reports/assertions.ts';
import { sumOf } from '../../reports/metrics/samples.ts';
import { assertedEstimates, formatEstimate, formatValues } from '../../reports/studies/figures.ts';
import type { Plan } from '../../reports/studies/results.ts';
import { SCHEMA_VERSION, type Summary } from '../../reports/summary.ts';
import { listed } from '../../reports/text.ts';
import { InputError, type Inputs } from '../../scenarios/load.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import { intervalNotes } from '../interval-notes.ts';
import { requirePaths } from '../run-checks.ts';
import { DEFAULT_SEEDS, Runner, type StudyOptions, seedsFrom } from '../runner.ts';
import { type Parameter, parseParameters, pointAt } from '../vary.ts';
import { CheapestPoint, type Pricing } from './cheapest-point.ts';
import { failuresOf, type Point, Trials } from './trials.ts';

export interface PlanOptions extends StudyOptions {
  /** Each `PATH=LOW..HIGH`, `PATH=LOW..HIGH:STEP`, or a list of values from the least capacity to the most. */
  vary: readonly string[];
  assert: readonly string[];
}

/** Finds the least value, or for several the cheapest mix, at which every assertion holds. */
export async function plan(inputs: Inputs, options: PlanOptions): Promise<Plan> {
  const parameters = parseParameters(options.vary).map(ascending);
  const assertions = options.assert.map(parseSummaryAssertion);
  if (parameters.length === 0 || assertions.length === 0) {
    const remedy = "add --vary 'NodePool/NAME.spec.count=LOW..HIGH' and --assert 'wait.p95 < 5m'";
    throw new InputError({ message: 'a plan needs something to vary and a target', remedy });
  }
  return Runner.with([inputs], options, async (runner) => {
    const sizes = parameters.map(({ values }) => values.length);
    const largest = sizes.map((size) => size - 1);
    const scenario = runner.executor.scenarioOf({ input: 0, set: pointAt(parameters, largest).set });
    const seeds = seedsFrom(scenario.seed, options.seeds ?? DEFAULT_SEEDS);
    let done = 0;
    const onRun = () =>
      options.onProgress?.({ done: ++done, total: Math.max(done + seeds.length, search.expectedRuns(seeds.length)) });
    const trials = new Trials(runner, parameters, seeds, assertions.filter(isHelpedByCapacity), onRun);
    const search = new CheapestPoint(trials, sizes, pricingOf(scenario, parameters));
    const found = await search.find();
    const summaries = await trials.runWhole(found ?? largest);
    const [summary] = summaries;
    requirePaths(summaries, assertions);
    const verdicts = assertions.map((assertion) => verdictOf(summaries, assertion, summaries.length === seeds.length));
    const isMet = found !== undefined && verdicts.every(({ passed }) => passed);
    const notes = [
      ...(found ? await neighbourNotes(trials, parameters, found) : whyNot(parameters, largest, summary, options)),
      ...(found && !isMet
        ? [
            `${formatValues(pointAt(parameters, found).values)} is the least that meets the other targets, and more would not help.`,
          ]
        : []),
      ...growthNotes(summaries),
      ...(found ? intervalNotes(summaries) : []),
    ];
    const values = isMet ? pointAt(parameters, found).values : null;
    return {
      generator: 'kubecast',
      schemaVersion: SCHEMA_VERSION,
      values,
      summary,
      assertions: verdicts,
      notes,
      tried: trials.report(assertions),
    };
  });
}

function ascending({ path, values }: Parameter): Parameter {
  return {
    path,
    values: values.some((value) => Number.isNaN(Number(value)))
      ? values
      : values.toSorted((a, b) => Number(a) - Number(b)),
  };
}

/** A cap on cost or a floor on allocation says nothing of where to search. It is checked on the answer. */
function isHelpedByCapacity({ path: [first], operator }: Assertion): boolean {
  const figure = first === '*' ? first : first.key;
  return !(operator.startsWith('<') ? /^(cost|idleCost|nodes)$/ : /^(allocation|goodput)$/).test(figure);
}

function pricingOf({ nodePools }: Scenario, parameters: readonly Parameter[]): Pricing {
  const isElastic = nodePools.some(({ autoscale }) => autoscale);
  return {
    of: (point, summaries) => priceOf(isElastic, parameters, point, summaries),
    canFall: isElastic && parameters.length > 1 && nodePools.some(({ hourlyCost }) => hourlyCost),
  };
}

/** Fixed pools go by their price per hour, as runs differ in length. Without prices, the fewest units in all win. */
function priceOf(
  isElastic: boolean,
  parameters: readonly Parameter[],
  point: Point,
  summaries: readonly Summary[],
): number {
  const costs = summaries.map(({ cost, simulatedSeconds }) =>
    isElastic ? cost : (3600 * cost) / (simulatedSeconds || 1),
  );
  const cost = Number((sumOf(costs) / costs.length).toPrecision(9));
  const units = parameters.reduce(
    (sum, { values }, index) => sum + (Number.parseFloat(values[point[index]]) || point[index]),
    0,
  );
  return cost + units * (cost || 1) * 1e-12;
}

function verdictOf(summaries: readonly Summary[], assertion: Assertion, isComplete: boolean): Verdict {
  const failures = failuresOf(summaries, [assertion], isComplete);
  const figures = Object.entries(assertedEstimates(summaries, assertion)).map(
    ([path, estimate]) => `${path} is ${formatEstimate(path, estimate)}`,
  );
  const message =
    listed(failures.length > 0 ? failures : figures) || checkAssertions(summaries[0], [assertion])[0].message;
  return { assertion: assertion.text, passed: failures.length === 0, message };
}

async function neighbourNotes(trials: Trials, parameters: readonly Parameter[], found: Point): Promise<string[]> {
  const neighbours = found.flatMap((position, index) =>
    position + 1 < parameters[index].values.length ? [found.with(index, position + 1)] : [],
  );
  const results = await Promise.all(neighbours.map((point) => trials.confirm(point)));
  const notes = neighbours
    .filter((_, index) => !results[index])
    .map(
      (point) =>
        `${formatValues(pointAt(parameters, point).values)} has more capacity and yet fails, so the answer is on the edge. Leave a margin, or run more seeds.`,
    );
  const isFloor = found.every((position) => position === 0) && Number(parameters[0].values[0]) > 1;
  return isFloor ? [...notes, 'The lowest value of the range passes, so a lower one may too.'] : notes;
}

function whyNot(
  parameters: readonly Parameter[],
  largest: Point,
  summary: Summary,
  { scaleQuota = [] }: PlanOptions,
): string[] {
  const reasons = summary.findings
    .filter(({ severity, code }) => severity === 'problem' || code === 'wait')
    .map(({ text }) => text);
  const isQuotaFixed = scaleQuota.length === 0 && parameters.every(({ path }) => /^NodePool/i.test(path));
  const [mainCause] = Object.keys(summary.waitByCause);
  const isShortOfQuota = mainCause === 'queueQuota' || mainCause === 'behindStrictHead';
  return [
    `Even the largest value fails: ${formatValues(pointAt(parameters, largest).values)}.`,
    ...reasons,
    ...(isQuotaFixed && isShortOfQuota
      ? ['More nodes add no quota. To let it grow with them, add --scale-quota FLAVOR.']
      : []),
  ];
}

function growthNotes(summaries: readonly Summary[]): string[] {
  const growing = summaries.filter(({ backlog }) => backlog.growing);
  if (growing.length === 0) return [];
  const queues = [...new Set(growing.flatMap(({ backlog }) => backlog.growingQueues))];
  return [
    `The backlog${queues.length > 0 ? ` of ${listed(queues)}` : ''} was still growing when arrivals ended, so a longer run would wait longer.`,
  ];
}
