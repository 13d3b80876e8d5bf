import path from 'node:path';
import type { Argv } from 'yargs';
import { isResultsFolder, readSummary } from '../reports/saved-summary.ts';
import { presentComparison } from '../reports/studies/compare-report.ts';
import { readSweptSummaries, StudyFiles } from '../reports/studies/study-files.ts';
import { counted } from '../reports/text.ts';
import { InputError, readInputs } from '../scenarios/load.ts';
import { type Contender, compare } from '../studies/compare.ts';
import { DEFAULT_SEEDS } from '../studies/runner.ts';
import { defineCommand } from './command.ts';
import { outFlag } from './output.ts';
import { pathsOf, printWarnings, repeatable } from './scenario-flags.ts';
import { printStudy, printWarningsOf, runStudy, studyFlags } from './study.ts';

function flags(parser: Argv) {
  return studyFlags(parser, DEFAULT_SEEDS)
    .options({
      variant: repeatable('NAME=OVERLAY: the files with that overlay, set against the files alone'),
      out: outFlag('Write compare.json and compare.html into this folder'),
    })
    .example('$0 before.yaml after.yaml', 'Two scenarios, or folders that --out wrote')
    .example("$0 cluster/ --variant new=quota.yaml --assert 'delta.wait.p95 < 10m'", 'Gate a change');
}

async function contenderAt(name: string, overlays?: string[]): Promise<Contender> {
  const isSaved = isResultsFolder(name) || path.basename(name) === 'summary.json';
  const summaries = isSaved ? [readSummary(name)] : readSweptSummaries(name);
  return summaries ? { name, summaries } : { name, inputs: await readInputs([name], { overlays }) };
}

/** A name that is given again gets one more overlay. */
async function variantsOf(paths: string[], variants: string[], common: string[] = []): Promise<Contender[]> {
  const byName = new Map<string, string[]>();
  for (const variant of variants) {
    const [, name = path.parse(variant).name, overlay] = /^(?:([^=]+)=)?(.*)$/s.exec(variant) ?? [];
    if (!overlay)
      throw new InputError({
        file: `--variant ${variant}`,
        message: 'names no file',
        remedy: 'write NAME=OVERLAY.yaml',
      });
    byName.set(name, [...(byName.get(name) ?? []), overlay]);
  }
  const inputs = await readInputs(paths, { overlays: [...common, ...[...byName.values()].flat()] });
  return [{ name: 'base', inputs }, ...[...byName].map(([name, overlays]) => ({ name, inputs, overlays }))];
}

export default defineCommand(flags, async (args) => {
  const paths = pathsOf(args);
  const contenders = args.variant
    ? await variantsOf(paths, args.variant, args.overlay)
    : await Promise.all(paths.map((name) => contenderAt(name, args.overlay)));
  const files = args.out === undefined ? undefined : new StudyFiles(args.out, 'compare');
  const comparison = await runStudy(args, (options) => compare(contenders, options));
  if (!comparison) return;
  if (comparison.seeds.length < (args.seeds ?? 0))
    printWarnings([
      `the saved results have only ${counted(comparison.seeds.length, 'seed')}; save more with sweep --seeds N --out DIR`,
    ]);
  const presentation = presentComparison(comparison);
  files?.write(comparison, presentation, comparison.assertions);
  printWarningsOf(comparison.scenarios.flatMap(({ summaries }) => summaries));
  await printStudy(args.output, comparison, presentation, comparison.assertions);
});
