import { createRequire } from 'node:module';
import yargs from 'yargs';
import { InputError } from '../scenarios/input-error.ts';
import { STANDARD_INPUT } from '../scenarios/read/files.ts';
import type { Command } from './command.ts';
import { endOnOutputErrors, reportFailure } from './failure.ts';
import run from './run.ts';

/** Commands other than `run`, on which they all build, are loaded only when asked for, to keep start-up short. */
const COMMANDS: [usage: string, summary: string, load: () => Promise<{ default: Command }>][] = [
  ['run [files..]', 'Simulate a scenario and print its summary', async () => ({ default: run })],
  ['get [objects..]', 'Show the cluster at any time, as kubectl would', () => import('./get.ts')],
  [
    'describe [objects..]',
    'Show an object, its history, and why it waits or went where it did',
    () => import('./describe.ts'),
  ],
  ['validate [files..]', 'List every mistake in the input, with its file and line', () => import('./validate.ts')],
  ['compare [files..]', 'Set scenarios side by side on the same arrivals', () => import('./compare.ts')],
  ['sweep [files..]', 'Run a grid of values and seeds on all cores', () => import('./sweep.ts')],
  ['plan [files..]', 'Find the least capacity that meets the targets', () => import('./plan.ts')],
  ['fit [files..]', 'Say when added work would start, and how many copies fit', () => import('./fit.ts')],
  ['examples [name] [folder]', 'List the example scenarios, or copy one out', () => import('./examples.ts')],
];

/** yargs drops a lone dash, and would take the file after a bare flag for its value. */
const RESPELLINGS = new Map([
  ['-', STANDARD_INPUT],
  ['-f-', `--filename=${STANDARD_INPUT}`],
  ['--ignore-unsupported', '--ignore-unsupported=*'],
]);

async function main(words: string[]): Promise<void> {
  const args = words.length === 0 ? ['--help'] : words.map((word) => RESPELLINGS.get(word) ?? word);
  const names = COMMANDS.map(([usage]) => usage.split(' ')[0]);
  const place = args.findIndex((arg) => names.includes(arg));
  const parser = yargs(place < 0 ? args : args.toSpliced(place, 1))
    .parserConfiguration({
      'greedy-arrays': false,
      'dot-notation': false,
      'parse-numbers': false,
      'parse-positional-numbers': false,
    })
    .locale('en')
    .version(createRequire(import.meta.url)('kubecast/package.json').version)
    .alias('help', 'h')
    .wrap(Math.min(120, process.stdout.columns || 120))
    .strict()
    .fail((message, error) => {
      throw message ? new InputError({ message, remedy: 'see kubecast --help, or kubecast COMMAND --help' }) : error;
    });
  if (place < 0) {
    parser.scriptName('kubecast').usage('Simulate Kubernetes scheduling and Kueue.\n\nUsage: $0 COMMAND [options]');
    for (const [usage, summary] of COMMANDS) parser.command(usage, summary);
    parser.demandCommand(1, 'Name a command').recommendCommands();
  } else {
    // As the default command of a parser of its own, because yargs lays out the help of any other on every run.
    const [usage, summary, load] = COMMANDS[names.indexOf(args[place])];
    (await load()).default(parser.scriptName(`kubecast ${args[place]}`), usage.replace(args[place], '$$0'), summary);
  }
  await parser.parseAsync();
}

endOnOutputErrors();
main(process.argv.slice(2)).catch(reportFailure);
