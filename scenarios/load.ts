import type { Scenario } from '../sim/model/scenario.ts';
import { type BuildOptions, build } from './build.ts';
import { InputError } from './input-error.ts';
import { type Inputs, keyOf, readInputs } from './inputs.ts';
import { parseText } from './read/file-parser.ts';

export type { BuildOptions } from './build.ts';
export { InputError, type Problem } from './input-error.ts';
export { type Inputs, readInputs } from './inputs.ts';

/** Checks parsed files and makes the model that a run takes. Throws an InputError with every problem found. */
export function buildScenario(inputs: Inputs, options: BuildOptions = {}): Scenario {
  const { scenario, findings } = build(inputs, options);
  if (findings.problems.length > 0) throw new InputError(findings.sortedProblems());
  return scenario;
}

/** Reads files, folders or `-` (standard input) and builds their scenario. */
export async function loadScenario(paths: readonly string[], options: BuildOptions = {}): Promise<Scenario> {
  return buildScenario(await readInputs(paths, options), options);
}

/** YAML or JSON text as if it were a file of that name. The paths in it are relative to that name. */
export function inputsOf(text: string, file = 'scenario.yaml'): Inputs {
  return { paths: [file], files: new Map([[keyOf(file), parseText(text, file)]]) };
}

/** The scenario in YAML or JSON text. */
export function parseScenario(text: string, options: BuildOptions = {}): Scenario {
  return buildScenario(inputsOf(text), options);
}
