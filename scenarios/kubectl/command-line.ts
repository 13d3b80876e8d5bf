import { parseArgs } from 'node:util';
import { parseDuration } from '../../sim/model/duration.ts';
import { suggest } from '../nearest-name.ts';
import { KubectlError } from './kubectl-error.ts';

/** A flag as kubectl's help lists it: `l,selector=` takes a value, `overwrite` needs none. */
export type FlagSpelling = string;

/** These change only what kubectl prints or how it connects. */
const COMMON_FLAGS: FlagSpelling[] = [
  'n,namespace=',
  'dry-run',
  'o,output=',
  'v,v=',
  'context=',
  'cluster=',
  'user=',
  'kubeconfig=',
  'request-timeout=',
  'field-manager=',
  'validate',
  'record',
  'save-config',
];

/** Real flags whose effect is not simulated, with what to do instead. */
const UNSUPPORTED_FLAGS = new Map([
  ['k', 'render it with `kubectl kustomize` and pass the file with -f'],
  ['kustomize', 'render it with `kubectl kustomize` and pass the file with -f'],
  ['prune', 'add a `delete` step'],
  ['subresource', 'patch the object itself'],
  ['patch-file', 'give the patch with -p'],
  ['resource-version', 'leave it out'],
  ['local', 'leave it out'],
  ['expose', 'add the Service to the scenario'],
  ['rm', 'add a `delete` step'],
]);

const TRUTH = new Map([
  ...['true', 'True', 'TRUE', 't', 'T', '1'].map((text) => [text, true] as const),
  ...['false', 'False', 'FALSE', 'f', 'F', '0'].map((text) => [text, false] as const),
]);

function optionsOf(spellings: readonly FlagSpelling[]) {
  return new Map(
    [...COMMON_FLAGS, ...spellings].map((spelling) => {
      const [name, short] = spelling.replace('=', '').split(',').reverse();
      const type = spelling.endsWith('=') ? 'string' : 'boolean';
      return [name, { type, ...(short ? { short } : {}) }] as const;
    }),
  );
}

/** The words of one kubectl command, without its verb, split into flags and arguments as kubectl would. */
export class CommandLine {
  readonly positionals: string[] = [];
  /** What follows `--`. */
  readonly rest: string[] = [];
  readonly #values = new Map<string, string[]>();

  constructor(verb: string, args: string[], spellings: readonly FlagSpelling[]) {
    const options = optionsOf(spellings);
    const { tokens } = parseArgs({ args, options: Object.fromEntries(options), strict: false, tokens: true });
    let words = this.positionals;
    for (const token of tokens) {
      if (token.kind === 'option-terminator') words = this.rest;
      else if (token.kind === 'positional') words.push(token.value);
      else {
        const { name, rawName, inlineValue, value } = token;
        const type = options.get(name)?.type;
        if (!type) throw unknownFlag(verb, name, rawName, options.keys());
        if (type === 'string' && value === undefined) throw new KubectlError(`${rawName} needs a value: add one`);
        const isShort = !rawName.startsWith('--');
        const text = isShort && inlineValue ? value?.replace(/^=/, '') : value;
        this.#values.set(name, [...this.all(name), text ?? 'true']);
      }
    }
  }

  all(name: string): string[] {
    return this.#values.get(name) ?? [];
  }

  text(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  required(name: string): string {
    const text = this.text(name);
    if (!text) throw new KubectlError(`--${name} is missing: add it`);
    return text;
  }

  isOn(name: string): boolean {
    const isOn = TRUTH.get(this.text(name) ?? 'false');
    if (isOn === undefined) throw new KubectlError(`--${name}=${this.text(name)}: write true or false`);
    return isOn;
  }

  /** kubectl takes a negative number to mean that the flag was not given. */
  count(name: string): number | undefined {
    const text = this.text(name) ?? '-1';
    if (!/^[-+]?\d{1,9}$/.test(text))
      throw new KubectlError(`--${name}=${text}: write a whole number of at most 9 digits`);
    return Number(text) < 0 ? undefined : Number(text);
  }

  duration(name: string): number {
    return parseDuration(this.text(name) ?? 0);
  }

  /** The first choice is the default. */
  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const text = this.text(name) ?? choices[0];
    const choice = choices.find((candidate) => candidate === text);
    if (choice === undefined) throw new KubectlError(`--${name}=${text}: ${suggest(text, choices)}`);
    return choice;
  }

  /** A flag such as `--limits=cpu=1,memory=1Gi`. */
  pairs(name: string): Record<string, string> {
    const parts = this.all(name).flatMap((list) => list.split(','));
    return Object.fromEntries(parts.filter(Boolean).map((part) => parsePair(part.trim())));
  }
}

export function parsePair(text: string): [string, string] {
  const equals = text.indexOf('=');
  if (equals < 1) throw new KubectlError(`"${text}" is not a pair: write it as KEY=VALUE`);
  return [text.slice(0, equals), text.slice(equals + 1)];
}

function unknownFlag(verb: string, name: string, rawName: string, known: Iterable<string>): KubectlError {
  const remedy = UNSUPPORTED_FLAGS.get(name);
  if (remedy) return new KubectlError(`${rawName} is not simulated: ${remedy}`);
  const flags = [...known].reverse().map((flag) => `--${flag}`);
  return new KubectlError(`${verb} has no flag ${rawName}: ${suggest(rawName, flags)}`);
}
