import type { Argv } from 'yargs';
import { formatProblem, InputError } from '../scenarios/input-error.ts';
import type { BuildOptions } from '../scenarios/load.ts';
import { parseDuration } from '../sim/model/duration.ts';
import { ValueError } from '../sim/model/value-error.ts';

const INPUT = 'Input:';

/** Options for a flag that may be repeated. */
export const repeatable = (describe: string) => ({ type: 'string', array: true, nargs: 1, describe }) as const;

/** Options for a flag with one value, which `parse` checks. As in kubectl, the last of several wins. */
export function single<Value>(flag: string, describe: string, parse: (text: string) => Value) {
  const coerce = (given: string | string[]): Value => {
    try {
      return parse([given].flat().at(-1) ?? '');
    } catch (error) {
      throw error instanceof ValueError ? new InputError({ file: `--${flag}`, message: error.message }) : error;
    }
  };
  return { type: 'string', nargs: 1, describe, coerce } as const;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new ValueError(`"${text}" is not a whole number`);
  return Number(text);
}

export function durationText(text: string): string {
  parseDuration(text);
  return text;
}

/** The flags of every command that reads a scenario. */
export function scenarioFlags<Flags>(parser: Argv<Flags>) {
  return parser.options({
    filename: { ...repeatable('A file, a folder, or - for standard input'), alias: 'f', group: INPUT },
    namespace: { ...single('namespace', 'The namespace of objects that name none', String), alias: 'n', group: INPUT },
    overlay: { ...repeatable('A file whose objects replace those of the same name'), group: INPUT },
    set: { ...repeatable("Change a field, as in 'NodePool/gpu.spec.count=64'"), group: INPUT },
    seed: { ...single('seed', "The random seed [default: the Scenario's, or 1]", wholeNumber), group: INPUT },
    until: { ...single('until', 'End the run at this time, such as 24h', durationText), group: INPUT },
    'ignore-unsupported': {
      ...repeatable('Go on without what is not simulated: bare for all, or =NAME,...'),
      group: INPUT,
    },
    plugin: { ...repeatable('A JavaScript module of scheduler plugins'), group: INPUT },
  });
}

/** `scenarioFlags` for a command whose usage ends in `[files..]`. */
export function scenarioFilesAndFlags<Flags>(parser: Argv<Flags>) {
  const describe = 'Manifests: files, folders, or - for standard input';
  return scenarioFlags(parser.positional('files', { type: 'string', array: true, describe }));
}

interface ScenarioArguments {
  files?: string[] | undefined;
  filename?: string[] | undefined;
  namespace?: string | undefined;
  overlay?: string[] | undefined;
  set?: string[] | undefined;
  seed?: number | undefined;
  until?: string | undefined;
  ignoreUnsupported?: string[] | undefined;
}

/** The files given as arguments and with `-f`. */
export function pathsOf({ files = [], filename = [] }: ScenarioArguments): string[] {
  return [...filename, ...files];
}

export function buildOptionsOf({
  namespace,
  overlay,
  set,
  seed,
  until,
  ignoreUnsupported,
}: ScenarioArguments): BuildOptions {
  const names = ignoreUnsupported?.flatMap((list) => list.split(',')).map((name) => name.trim());
  return { namespace, overlays: overlay, set, seed, until, ignoreUnsupported: names };
}

export function printWarnings(warnings: readonly string[]): void {
  for (const message of warnings) process.stderr.write(`warning: ${formatProblem({ message })}\n`);
}
