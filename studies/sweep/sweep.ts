import { type Assertion, parseSummaryAssertion } from '../../reports/assertions.ts';
import { estimatesOf, figuresOf } from '../../reports/studies/figures.ts';
import type { Sweep, SweepPoint, SweepRun, Values } from '../../reports/studies/results.ts';
import { SCHEMA_VERSION } from '../../reports/summary.ts';
import { counted, formatNumber, listed } from '../../reports/text.ts';
import { InputError, type Inputs } from '../../scenarios/load.ts';
import type { Variation } from '../executor.ts';
import { intervalNotes } from '../interval-notes.ts';
import { failuresIn, requirePaths } from '../run-checks.ts';
import { MOST_RUNS, Runner, type StudyOptions, seedsFrom } from '../runner.ts';
import { parseParameters, pointAt } from '../vary.ts';
import { RunKeys } from './run-key.ts';
import { digestOf, SavedRuns } from './saved-runs.ts';

export interface Shard {
  /** From 0. */
  index: number;
  count: number;
}

export interface SweepOptions extends StudyOptions {
  /** Each `PATH=V1,V2` or `PATH=LOW..HIGH:STEP`. Every combination is run. Default: none. */
  vary?: readonly string[] | undefined;
  /** A folder in which runs are saved as they finish, and from which they are taken if they are there. Default: none. */
  out?: string | undefined;
  /** Does only this share of the runs. Default: all. */
  shard?: Shard | undefined;
  /** Told before the runs start what was found in `out`. */
  onNote?: ((note: string) => void) | undefined;
}

interface GridPoint {
  variation: Variation;
  values: Values;
}

interface PlannedRun extends GridPoint {
  seed: number;
  key: string;
  shard(count: number): number;
}

/** Runs a grid of values over one scenario, or over several by name, times the seeds. A run that fails stops no other. */
export async function sweep(
  scenarios: Inputs | ReadonlyMap<string, Inputs>,
  options: SweepOptions = {},
): Promise<Sweep> {
  const inputs = 'files' in scenarios ? [scenarios] : [...scenarios.values()];
  const grid = gridOf('files' in scenarios ? undefined : [...scenarios.keys()], options);
  const assertions = (options.assert ?? []).map(parseSummaryAssertion);
  if (options.out !== undefined && options.plugins?.length)
    throw new InputError({
      message: 'saved runs cannot tell when a plugin object has changed',
      remedy: 'pass it in pluginFiles',
    });
  const runs = await Runner.with(inputs, options, (runner) =>
    runAll(runner, planRuns(runner, inputs, grid, options), assertions, options),
  );
  requirePaths(
    runs.flatMap(({ summary }) => summary ?? []),
    assertions,
  );
  const byPoint = new Map(grid.map(({ values }): [Values, SweepRun[]] => [values, []]));
  for (const run of runs) byPoint.get(run.values)?.push(run);
  const groups = [...byPoint].filter(([, own]) => own.length > 0);
  const points = groups.map(([values, own]) => pointOf(values, own, assertions));
  const notes = options.shard
    ? []
    : groups.flatMap(([, own]) => intervalNotes(own.flatMap(({ summary }) => summary ?? [])));
  return { generator: 'kubecast', schemaVersion: SCHEMA_VERSION, runs, points, notes: [...new Set(notes)] };
}

function gridOf(names: readonly string[] | undefined, { vary = [], seeds = 1 }: SweepOptions): GridPoint[] {
  const parameters = parseParameters(vary);
  const total = parameters.reduce((product, { values }) => product * values.length, seeds * (names?.length ?? 1));
  if (total > MOST_RUNS) {
    const message = `the sweep has ${formatNumber(total)} runs, above the limit of ${formatNumber(MOST_RUNS)}`;
    throw new InputError({ message, remedy: 'vary fewer values, or run fewer seeds' });
  }
  const combinations = parameters.reduce<number[][]>(
    (starts, { values }) => starts.flatMap((start) => values.map((_, position) => [...start, position])),
    [[]],
  );
  return (names ?? [undefined]).flatMap((scenario, input) =>
    combinations.map((positions) => {
      const { set, values } = pointAt(parameters, positions);
      return { variation: { input, set }, values: scenario === undefined ? values : { scenario, ...values } };
    }),
  );
}

/** A point that cannot be built is left to fail as a run, unless none can be. */
function planRuns(
  runner: Runner,
  inputs: readonly Inputs[],
  grid: readonly GridPoint[],
  options: SweepOptions,
): PlannedRun[] {
  const keys = new RunKeys(options);
  const errors: InputError[] = [];
  const identify = ({ variation }: GridPoint) => {
    try {
      const scenario = runner.executor.scenarioOf(variation);
      const key = options.out === undefined ? '' : keys.of(inputs[variation.input], variation.set ?? [], scenario);
      return { key, firstSeed: scenario.seed };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(error);
      return { key: 'unbuilt', firstSeed: options.seed ?? 1 };
    }
  };
  const identities = grid.map(identify);
  if (errors.length === grid.length) throw errors[0];
  return grid
    .flatMap((point, index) => {
      const { key, firstSeed } = identities[index];
      return seedsFrom(firstSeed, options.seeds ?? 1).map((seed) => ({ ...point, seed, key: `${key}-${seed}` }));
    })
    .map((run, index) => ({ ...run, shard: (count) => index % count }));
}

async function runAll(
  runner: Runner,
  planned: readonly PlannedRun[],
  assertions: readonly Assertion[],
  options: SweepOptions,
): Promise<SweepRun[]> {
  const { shard, out, signal } = options;
  const saved = out === undefined ? undefined : new SavedRuns(out);
  const own = shard ? planned.filter((run) => run.shard(shard.count) === shard.index) : planned;
  const missing = own.filter(({ key }) => !saved?.has(key));
  if (saved) {
    const sweepKey = digestOf(planned.map(({ key }) => key));
    if (shard) saved.markSharded(sweepKey, shard.count);
    for (const note of savedNotes(own, missing, shard ? undefined : saved.shardsOf(sweepKey))) options.onNote?.(note);
  }
  let done = 0;
  return runner.map(own, async ({ variation, values, seed, key }): Promise<SweepRun> => {
    const earlier = saved?.read(key);
    if (earlier) return { values, seed, summary: earlier };
    const outcome = await runner.run({ variation, seed }).catch((error: Error) => error);
    signal?.throwIfAborted();
    options.onProgress?.({ done: ++done, total: Math.max(done, missing.length) });
    if (outcome instanceof Error) return { values, seed, summary: null, error: outcome.message };
    saved?.save(key, outcome);
    // A misspelt assertion is refused now, and not after the last run.
    if (done === 1) failuresIn(outcome, assertions);
    return { values, seed, summary: outcome };
  });
}

function savedNotes(runs: readonly PlannedRun[], missing: readonly PlannedRun[], shards: number | undefined): string[] {
  const found = runs.length - missing.length;
  const notes = found > 0 ? [`${formatNumber(found)} of ${counted(runs.length, 'run')} found saved`] : [];
  if (shards === undefined || missing.length === 0) return notes;
  const unfinished = [...new Set(missing.map((run) => run.shard(shards)))].sort((a, b) => a - b);
  const names = listed(
    unfinished.map((index) => `${index}/${shards}`),
    100,
  );
  return [
    ...notes,
    `missing ${unfinished.length > 1 ? 'shards' : 'shard'} ${names}: doing ${counted(missing.length, 'run')} here`,
  ];
}

function pointOf(values: Values, runs: readonly SweepRun[], assertions: readonly Assertion[]): SweepPoint {
  const metrics = estimatesOf(runs.flatMap(({ summary }) => (summary ? figuresOf(summary) : [])));
  if (assertions.length === 0) return { values, metrics };
  const failures = runs.flatMap(({ summary, seed }) =>
    summary ? failuresIn(summary, assertions) : `the run failed (seed ${seed})`,
  );
  return { values, metrics, passed: failures.length === 0, failures };
}
