import { formatProblem, InputError } from '../scenarios/input-error.ts';
import { readInputs } from '../scenarios/load.ts';
import { validate } from '../scenarios/validate.ts';
import { loadPlugins } from '../studies/plugins.ts';
import { defineCommand } from './command.ts';
import { buildOptionsOf, pathsOf, printWarnings, scenarioFilesAndFlags } from './scenario-flags.ts';

export default defineCommand(scenarioFilesAndFlags, async (args) => {
  const options = { ...buildOptionsOf(args), plugins: await loadPlugins(args.plugin) };
  const { errors, warnings } = validate(await readInputs(pathsOf(args), options), options);
  printWarnings(warnings.map(formatProblem));
  if (errors.length > 0) throw new InputError(errors);
  console.log(`The input is valid${warnings.length > 0 ? `, with ${warnings.length} to check above` : ''}.`);
});
