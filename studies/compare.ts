import { estimateOf, isWithinNoise } from '../reports/studies/estimate.ts';
import { estimatesOf, type Figures, figureIn, figuresOf, pathsIn } from '../reports/studies/figures.ts';
import type { ComparedScenario, Comparison, Difference } from '../reports/studies/results.ts';
import { SCHEMA_VERSION, type Summary } from '../reports/summary.ts';
import { listed } from '../reports/text.ts';
import { InputError, type Inputs } from '../scenarios/load.ts';
import { judgeComparison, parseComparison } from './compare-assertions.ts';
import type { Variation } from './executor.ts';
import { intervalNotes } from './interval-notes.ts';
import { DEFAULT_SEEDS, Runner, type StudyOptions, seedsFrom } from './runner.ts';

interface Runnable {
  name: string;
  inputs: Inputs;
  overlays?: readonly string[];
}

/** A scenario to run, or the saved summaries of one, a seed each. */
export type Contender = Runnable | { name: string; summaries: readonly Summary[] };

/** Runs scenarios on the same seeds, and so on the same arrivals. Each is set against the first. */
export async function compare(contenders: readonly Contender[], options: StudyOptions = {}): Promise<Comparison> {
  if (contenders.length < 2)
    throw new InputError({
      message: 'there is nothing to compare',
      remedy: 'name two scenarios, or add --variant NAME=OVERLAY',
    });
  const assertions = (options.assert ?? []).map(parseComparison);
  const { seeds, runs } = await runAll(contenders, options);
  const figures = runs.map((summaries) => summaries.map(figuresOf));
  const scenarios = contenders.map(
    ({ name }, index): ComparedScenario => ({
      name,
      metrics: estimatesOf(figures[index]),
      ...(index > 0 && { delta: differences(figures[0], figures[index]) }),
      summaries: runs[index],
    }),
  );
  const notes = [...new Set([...runs.flatMap(intervalNotes), ...arrivalNotes(scenarios)])];
  return {
    generator: 'kubecast',
    schemaVersion: SCHEMA_VERSION,
    seeds,
    scenarios,
    notes,
    assertions: judgeComparison(scenarios, assertions),
  };
}

function runAll(
  contenders: readonly Contender[],
  options: StudyOptions,
): Promise<{ seeds: number[]; runs: Summary[][] }> {
  const runnable = contenders.filter((contender) => 'inputs' in contender);
  const inputs = [...new Set(runnable.map((contender) => contender.inputs))];
  const variationOf = (contender: Runnable): Variation => ({
    input: inputs.indexOf(contender.inputs),
    overlays: contender.overlays ?? [],
  });
  return Runner.with(inputs, options, async (runner) => {
    // Building them all first reports bad input before any time is spent.
    const [firstSeed] = runnable.map((contender) => runner.executor.scenarioOf(variationOf(contender)).seed);
    const seeds =
      savedSeeds(contenders)?.slice(0, options.seeds) ?? seedsFrom(firstSeed, options.seeds ?? DEFAULT_SEEDS);
    const total = runnable.length * seeds.length;
    let done = 0;
    options.onProgress?.({ done, total });
    const pairs = contenders.flatMap((contender) => seeds.map((seed) => ({ contender, seed })));
    const summaries = await runner.map(pairs, async ({ contender, seed }) => {
      if ('summaries' in contender) return contender.summaries.filter((summary) => summary.seed === seed)[0];
      const summary = await runner.run({ variation: variationOf(contender), seed });
      options.onProgress?.({ done: ++done, total });
      return summary;
    });
    return {
      seeds,
      runs: contenders.map((_, index) => summaries.slice(index * seeds.length, (index + 1) * seeds.length)),
    };
  });
}

/** The seeds that all the saved results have, if there are any such results. */
function savedSeeds(contenders: readonly Contender[]): number[] | undefined {
  const saved = contenders.filter((contender) => 'summaries' in contender);
  if (saved.length === 0) return undefined;
  const lists = saved.map(({ summaries }) => summaries.map(({ seed }) => seed));
  const seeds = lists[0].filter((seed) => lists.every((list) => list.includes(seed)));
  if (seeds.length > 0) return seeds;
  const message = `${listed(saved.map(({ name }) => name))} share no seed, so they saw different arrivals`;
  throw new InputError({ message, remedy: 'run them again with the same --seed' });
}

function differences(baseline: readonly Figures[], other: readonly Figures[]): Record<string, Difference> {
  const entries = pathsIn([...baseline, ...other]).flatMap((path) => {
    const paired = baseline.flatMap((figures, seed) => {
      const [before, after] = [figureIn(figures, path), figureIn(other[seed], path)];
      return before === undefined || after === undefined ? [] : after - before;
    });
    if (paired.length === 0) return [];
    const estimate = estimateOf(paired);
    return [[path, { ...estimate, withinNoise: isWithinNoise(estimate) }]];
  });
  return Object.fromEntries(entries);
}

function arrivalNotes([baseline, ...others]: readonly ComparedScenario[]): string[] {
  return others
    .filter(({ summaries }) =>
      summaries.some(({ jobs }, seed) => jobs.submitted !== baseline.summaries[seed].jobs.submitted),
    )
    .map(
      ({ name }) =>
        `${name} and ${baseline.name} were not given the same number of jobs, so part of the difference is in demand.`,
    );
}
