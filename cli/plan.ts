import type { Argv } from 'yargs';
import { presentPlan } from '../reports/studies/plan-report.ts';
import { StudyFiles } from '../reports/studies/study-files.ts';
import { readInputs } from '../scenarios/load.ts';
import { plan } from '../studies/plan/plan.ts';
import { DEFAULT_SEEDS } from '../studies/runner.ts';
import { defineCommand } from './command.ts';
import { outFlag } from './output.ts';
import { pathsOf, repeatable } from './scenario-flags.ts';
import { printNote, printStudy, printWarningsOf, runStudy, SCALE_QUOTA_FLAG, studyFlags } from './study.ts';

function flags(parser: Argv) {
  return studyFlags(parser, DEFAULT_SEEDS)
    .options({
      vary: repeatable('PATH=LOW..HIGH, or LOW..HIGH:STEP. With several, the cheapest mix is found'),
      'scale-quota': SCALE_QUOTA_FLAG,
      out: outFlag('Write plan.json and plan.html into this folder'),
    })
    .example("$0 cluster.yaml --vary NodePool/gpu.spec.count=10..200 --assert 'wait.p95 < 10m'", '');
}

export default defineCommand(flags, async (args) => {
  const { vary = [], assert = [], scaleQuota } = args;
  const inputs = await readInputs(pathsOf(args), { overlays: args.overlay });
  const files = args.out === undefined ? undefined : new StudyFiles(args.out, 'plan');
  const result = await runStudy(args, (options) => plan(inputs, { ...options, vary, assert, scaleQuota }));
  if (!result) return;
  const presentation = presentPlan(result);
  files?.write(result, presentation, result.assertions);
  if (!result.values) process.exitCode = 1;
  if (args.output === 'json') for (const note of result.notes) printNote(note);
  printWarningsOf([result.summary]);
  await printStudy(args.output, result, presentation, result.assertions);
});
