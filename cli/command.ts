import type { ArgumentsCamelCase, Argv } from 'yargs';

/** What a command's file exports by default. It adds the command to the parser. */
export type Command = (parser: Argv, usage: string, summary: string) => void;

/** A command from its flags and its action. An action sets `process.exitCode` to 1, or throws an InputError for 2. */
export function defineCommand<Flags>(
  flags: (parser: Argv) => Argv<Flags>,
  action: (args: ArgumentsCamelCase<Flags>) => void | Promise<void>,
): Command {
  return (parser, usage, summary) => void parser.command(usage, summary, flags, action);
}
