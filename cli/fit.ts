import type { Argv } from 'yargs';
import { presentFit } from '../reports/studies/fit-report.ts';
import { InputError, readInputs } from '../scenarios/load.ts';
import { fit } from '../studies/fit/fit.ts';
import { loadPlugins } from '../studies/plugins.ts';
import { defineCommand } from './command.ts';
import { withProgress } from './progress.ts';
import {
  buildOptionsOf,
  durationText,
  pathsOf,
  printWarnings,
  repeatable,
  scenarioFilesAndFlags,
  single,
} from './scenario-flags.ts';
import { printStudy, STUDY_OUTPUT_FLAG } from './study.ts';

function flags(parser: Argv) {
  return scenarioFilesAndFlags(parser)
    .options({
      add: repeatable('A file with the work to try'),
      at: single('at', 'When to submit it, such as 2h [default: the start]', durationText),
      output: STUDY_OUTPUT_FLAG,
    })
    .example('$0 -f dump.json --add job.yaml', 'Would this job start now?');
}

export default defineCommand(flags, async (args) => {
  if (!args.add) throw new InputError({ message: 'there is no work to fit', remedy: 'add --add WORK.yaml' });
  const added = await readInputs(args.add);
  const inputs = await readInputs(pathsOf(args), { overlays: args.overlay });
  const options = { ...buildOptionsOf(args), at: args.at, plugins: await loadPlugins(args.plugin) };
  const result = await withProgress(({ signal, show }) =>
    fit(inputs, added, { ...options, signal, onProgress: ({ share, stage }) => show(share, stage) }),
  );
  if (!result) return;
  printWarnings(result.warnings);
  await printStudy(args.output, result, presentFit(result));
});
