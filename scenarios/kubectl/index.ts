import { split } from 'shlex';
import { type Action, StepRefusal } from '../../sim/model/steps.ts';
import { suggest } from '../nearest-name.ts';
import { CommandLine } from './command-line.ts';
import type { KubectlContext, Verb } from './context.ts';
import { KubectlError } from './kubectl-error.ts';
import { cordon, drain, taint } from './node-verbs.ts';
import { apply, create, deletion, label, scale } from './object-verbs.ts';
import { patch, rolloutRestart, setImage, setResources } from './patch-verbs.ts';
import { run } from './run-verb.ts';
import { filesOf } from './targets.ts';

export type { KubectlContext } from './context.ts';
export { KubectlError } from './kubectl-error.ts';
export { parseNodes } from './node-verbs.ts';

const VERBS = new Map<string, Verb>([
  ['taint', taint],
  ['label', label],
  ['cordon', cordon('cordon')],
  ['uncordon', cordon('uncordon')],
  ['drain', drain],
  ['scale', scale],
  ['delete', deletion],
  ['patch', patch],
  ['apply', apply],
  ['create', create],
  ['run', run],
  ['set resources', setResources],
  ['set image', setImage],
  ['rollout restart', rolloutRestart],
]);

const SHELL_SYNTAX = /^(\|\|?|&&?|;|[<>]|\$\(.*|`.*)$/s;
const LEADING_FLAGS_WITH_VALUE = ['-n', '--namespace', '--context', '--kubeconfig'];

function wordsOf(command: string): string[] {
  let words: string[];
  try {
    words = split(command);
  } catch {
    throw new KubectlError('a quote or a backslash is left open: close it');
  }
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const syntax = words.slice(0, end).find((word) => SHELL_SYNTAX.test(word));
  if (syntax) throw new KubectlError(`"${syntax}" needs a shell, and steps are never run: write one command a step`);
  return words[0] === 'kubectl' || words[0] === 'k' ? words.slice(1) : words;
}

/** Flags may stand before the verb, as in `-n shop scale ...`. */
function takeWord(words: string[]): string {
  let at = 0;
  while (words[at]?.startsWith('-')) at += LEADING_FLAGS_WITH_VALUE.includes(words[at]) ? 2 : 1;
  return words.splice(at, 1)[0] ?? '';
}

function readCommand(command: string): { verb: Verb; line: CommandLine } {
  const words = wordsOf(command);
  let name = takeWord(words);
  if (name === 'set' || name === 'rollout') name = `${name} ${takeWord(words)}`;
  const verb = VERBS.get(name);
  if (!verb) throw new KubectlError(`"kubectl ${name}" is not simulated: ${suggest(name, VERBS.keys())}`);
  return { verb, line: new CommandLine(name, words, verb.flags) };
}

/** Reads one kubectl command, and never runs it. Throws a `ValueError`, or whatever the context throws. */
export function parseKubectl(command: string, context: KubectlContext): Action {
  const { verb, line } = readCommand(command);
  if ((line.text('dry-run') ?? 'none') !== 'none') throw new KubectlError('--dry-run changes nothing: leave it out');
  try {
    return verb.parse(line, context);
  } catch (error) {
    throw error instanceof StepRefusal ? new KubectlError(error.message) : error;
  }
}

/** The local paths after `-f`, as typed. A faulty command has none, and `parseKubectl` says why. */
export function filesOfCommand(command: string): string[] {
  try {
    return filesOf(readCommand(command).line).filter((path) => path !== '-' && !path.includes('://'));
  } catch {
    return [];
  }
}
