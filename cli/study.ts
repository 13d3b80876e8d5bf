import type { Argv } from 'yargs';
import type { Verdict } from '../reports/assertions.ts';
import { type Presentation, presentInMarkdown, presentInTerminal } from '../reports/studies/presentation.ts';
import { jsonPieces } from '../reports/studies/study-files.ts';
import type { Summary } from '../reports/summary.ts';
import { counted, formatNumber, plain } from '../reports/text.ts';
import { ValueError } from '../sim/model/value-error.ts';
import type { StudyOptions } from '../studies/runner.ts';
import { ASSERT_FLAG, outputFlag, printVerdicts, screenOf } from './output.ts';
import { withProgress } from './progress.ts';
import {
  buildOptionsOf,
  printWarnings,
  repeatable,
  scenarioFilesAndFlags,
  single,
  wholeNumber,
} from './scenario-flags.ts';
import { writeOut } from './write-out.ts';

// What compare, sweep, plan and fit share.

export const STUDY_OUTPUT_FLAG = outputFlag(['text', 'json', 'markdown']);
export const SCALE_QUOTA_FLAG = repeatable("A ResourceFlavor whose quotas and limits follow its nodes' capacity");

export function positiveNumber(text: string): number {
  if (wholeNumber(text) === 0) throw new ValueError('it must be at least 1');
  return Number(text);
}

export function studyFlags(parser: Argv, defaultSeeds: number) {
  return scenarioFilesAndFlags(parser).options({
    output: STUDY_OUTPUT_FLAG,
    seeds: single('seeds', `How many seeds, counting up from --seed [default: ${defaultSeeds}]`, positiveNumber),
    workers: single('workers', 'How many threads [default: all cores]', positiveNumber),
    assert: ASSERT_FLAG,
  });
}

type StudyArguments = Awaited<ReturnType<typeof studyFlags>['argv']>;

/** Does a study under a progress bar. It gives undefined if Ctrl-C stopped it. */
export function runStudy<Result>(
  args: StudyArguments,
  study: (options: StudyOptions) => Promise<Result>,
): Promise<Result | undefined> {
  const { seeds, workers, assert, plugin } = args;
  return withProgress(({ signal, show }) =>
    study({
      ...buildOptionsOf(args),
      seeds,
      workers,
      assert,
      pluginFiles: plugin,
      signal,
      onProgress: ({ done, total }) => show(done / total, `${formatNumber(done)} of ${counted(total, 'run')}`),
    }),
  );
}

/** Warnings that differ only in their figures are given once. */
export function printWarningsOf(summaries: readonly (Summary | null)[]): void {
  const findings = summaries.flatMap((summary) => summary?.findings ?? []);
  const texts = findings.filter(({ code }) => code === 'warning').map(({ text }) => text);
  printWarnings([...new Map(texts.map((text) => [text.replace(/ [\d,.]+/g, ''), text])).values()]);
}

export async function printStudy(
  format: string | undefined,
  result: object,
  presentation: Presentation,
  verdicts: readonly Verdict[] = [],
): Promise<void> {
  if (verdicts.some(({ passed }) => !passed)) process.exitCode = 1;
  if (format === 'json') await writeOut(jsonPieces(result));
  else if (format === 'markdown') process.stdout.write(presentInMarkdown(presentation, verdicts));
  else process.stdout.write(presentInTerminal(presentation, screenOf(process.stdout)));
  printVerdicts(verdicts, (format ?? 'text') === 'text' ? process.stdout : process.stderr);
}

export function printNote(note: string): void {
  process.stderr.write(`${plain(note)}\n`);
}
