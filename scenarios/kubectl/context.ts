import type { Manifest } from '../../sim/model/meta.ts';
import type { Action } from '../../sim/model/steps.ts';
import type { CommandLine, FlagSpelling } from './command-line.ts';

/** What a step needs from the scenario around it. */
export interface KubectlContext {
  /** Of objects that name none. */
  namespace: string;
  /** The decoded objects of a file or folder that `filesOfCommand` listed. */
  objectsIn(path: string, namespace: string): Manifest[];
  /** Checks an object against its kind's schema, and throws if it does not fit. */
  decode(raw: unknown): Manifest;
}

export interface Verb {
  flags: readonly FlagSpelling[];
  parse(line: CommandLine, context: KubectlContext): Action;
}
