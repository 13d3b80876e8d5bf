import { type Assertion, holds, parseAssertion, whyTargetIsMissed } from '../../reports/assertions.ts';
import { estimateOf } from '../../reports/studies/estimate.ts';
import { assertedEstimates, formatFigure } from '../../reports/studies/figures.ts';
import type { Trial } from '../../reports/studies/results.ts';
import type { Summary } from '../../reports/summary.ts';
import { failuresIn } from '../run-checks.ts';
import type { Runner } from '../runner.ts';
import { type Parameter, pointAt } from '../vary.ts';

/** A position in each parameter's values. */
export type Point = readonly number[];

/** Seeds are run this many at a time on any machine, so that what was tried does not depend on its cores. */
const SEEDS_AT_A_TIME = 2;
const ANY_WAIT = parseAssertion('wait.p95 < 1');

const isGivenUp = ({ endedBecause }: Summary) => endedBecause === 'hopeless';

/** Why these runs, a seed each, do not meet the targets: each must, and so must the unfavourable end of the interval. */
export function failuresOf(
  summaries: readonly Summary[],
  targets: readonly Assertion[],
  isComplete: boolean,
): string[] {
  for (const summary of summaries) {
    if (isGivenUp(summary))
      return [`${whyTargetIsMissed(summary, ANY_WAIT) ?? 'too many jobs had waited too long'} (seed ${summary.seed})`];
    const failures = failuresIn(summary, targets);
    if (failures.length > 0) return failures;
  }
  if (!isComplete) return [];
  return targets.flatMap((target) =>
    Object.entries(assertedEstimates(summaries, target)).flatMap(([path, { low, high }]) => {
      const end = target.operator.startsWith('<') ? high : target.operator.startsWith('>') ? low : null;
      return end === null || holds(target, end) ? [] : `the 95% interval of ${path} reaches ${formatFigure(path, end)}`;
    }),
  );
}

/** Runs points as the search asks for them, each seed once. */
export class Trials {
  readonly #runner: Runner;
  readonly #parameters: readonly Parameter[];
  readonly #seeds: readonly number[];
  readonly #targets: readonly Assertion[];
  readonly #onRun: () => void;
  readonly #runs = new Map<string, { point: Point; summaries: Summary[] }>();
  /** By seed, the highest point at which it has failed. */
  readonly #hardness = new Map<number, number>();

  constructor(
    runner: Runner,
    parameters: readonly Parameter[],
    seeds: readonly number[],
    targets: readonly Assertion[],
    onRun: () => void,
  ) {
    this.#runner = runner;
    this.#parameters = parameters;
    this.#seeds = seeds;
    this.#targets = targets;
    this.#onRun = onRun;
  }

  /** Whether the first seed passes, without which the point cannot. */
  screen(point: Point): Promise<boolean> {
    return this.#passes(point, 1);
  }

  confirm(point: Point): Promise<boolean> {
    return this.#passes(point, this.#seeds.length);
  }

  /** The seeds that were tried there, or else the first, each run to its end however badly it goes. */
  async runWhole(point: Point): Promise<Summary[]> {
    const summaries = this.summariesAt(point);
    for (const [index, seed] of (summaries.length > 0
      ? summaries.map((each) => each.seed)
      : [this.#seeds[0]]
    ).entries())
      if (!summaries[index] || isGivenUp(summaries[index])) summaries[index] = await this.#run(point, seed);
    return summaries;
  }

  summariesAt(point: Point): Summary[] {
    const entry = this.#runs.get(point.join()) ?? { point, summaries: [] };
    this.#runs.set(point.join(), entry);
    return entry.summaries;
  }

  /** In order of their values, judged on all of the plan's assertions. */
  report(assertions: readonly Assertion[]): Trial[] {
    const byPoint = (a: Point, b: Point) => a.map((position, index) => position - b[index]).find(Boolean) ?? 0;
    return [...this.#runs.values()]
      .sort((a, b) => byPoint(a.point, b.point))
      .map(({ point, summaries }) => {
        const failures = failuresOf(summaries, assertions, summaries.length === this.#seeds.length);
        const gaveUp = summaries.some(isGivenUp);
        const unserved = Math.max(...summaries.map(({ jobs, neverStarted }) => jobs.rejected + neverStarted));
        const metrics = Object.assign(
          { cost: estimateOf(summaries.map(({ cost }) => cost)) },
          ...[...assertions, ANY_WAIT].map((assertion) => assertedEstimates(summaries, assertion)),
        );
        const { values } = pointAt(this.#parameters, point);
        return { values, passed: failures.length === 0, seeds: summaries.length, gaveUp, unserved, metrics, failures };
      });
  }

  /** One seed that fails settles it, so the hardest goes first and alone. */
  async #passes(point: Point, count: number): Promise<boolean> {
    const summaries = this.summariesAt(point);
    const targets = this.#targets;
    const giveUpOn = targets.map(({ text }) => text);
    const wanted = this.#seeds.slice(0, count);
    const hardness = (seed: number) => this.#hardness.get(seed) ?? -1;
    const missing = wanted
      .filter((seed) => !summaries.some((summary) => summary.seed === seed))
      .sort((a, b) => hardness(b) - hardness(a));
    const passesSoFar = () => {
      const own = summaries.filter(({ seed }) => wanted.includes(seed));
      return failuresOf(own, targets, own.length === this.#seeds.length).length === 0;
    };
    for (
      let batch = summaries.length > 0 ? SEEDS_AT_A_TIME : 1;
      missing.length > 0 && passesSoFar();
      batch = SEEDS_AT_A_TIME
    ) {
      const ran = await Promise.all(missing.splice(0, batch).map((seed) => this.#run(point, seed, giveUpOn)));
      summaries.push(...ran);
      summaries.sort((a, b) => a.seed - b.seed);
      for (const { seed } of ran.filter((summary) => failuresOf([summary], targets, false).length > 0))
        this.#hardness.set(
          seed,
          Math.max(
            hardness(seed),
            point.reduce((sum, position) => sum + position),
          ),
        );
    }
    return passesSoFar();
  }

  async #run(point: Point, seed: number, giveUpOn?: readonly string[]): Promise<Summary> {
    const variation = { input: 0, set: pointAt(this.#parameters, point).set };
    const summary = await this.#runner.run({ variation, seed, giveUpOn });
    this.#onRun();
    return summary;
  }
}
