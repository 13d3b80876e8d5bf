import { Refusal } from '../cluster/api-admission.ts';
import { findApiResource, qualifiedPlural } from '../model/api-resources.ts';
import { type Draws, NO_DRAWS } from '../model/draws.ts';
import type { Amount } from './amount.ts';

/** Returns what is wrong, if anything. */
type Rule = (draws: Draws) => string | false | undefined;

export function invalidValue(path: string, value: unknown, why: string): string {
  return `${path}: Invalid value: ${JSON.stringify(value)}: ${why}`;
}

export function invalid(kind: string, faults: string): Refusal {
  const group = findApiResource(kind)?.group;
  return new Refusal('Invalid', (name) => `${kind}${group ? `.${group}` : ''} "${name}" is invalid: ${faults}`);
}

export function forbidden(kind: string, why: string): Refusal {
  return new Refusal('Forbidden', (name) => forbiddenText(kind, name, why));
}

export function forbiddenText(kind: string, name: string, why: string): string {
  return `${qualifiedPlural(kind)} "${name}" is forbidden: ${why}`;
}

/** What is left to check of a manifest: its faults, and the rules that depend on what each submission draws. */
export class Checks {
  readonly #rules: Rule[] = [];

  get isEmpty(): boolean {
    return this.#rules.length === 0;
  }

  /** A rule on fixed amounts that holds is not kept. */
  add(amounts: readonly (Amount | undefined)[], rule: Rule): void {
    if (amounts.some((amount) => amount?.isDrawn) || rule(NO_DRAWS)) this.#rules.push(rule);
  }

  fail(message: string): void {
    this.#rules.push(() => message);
  }

  invalid(path: string, value: unknown, why: string): void {
    this.fail(invalidValue(path, value, why));
  }

  required(path: string, why?: string): void {
    this.fail(`${path}: Required value${why ? `: ${why}` : ''}`);
  }

  forbidden(path: string, why: string): void {
    this.fail(`${path}: Forbidden: ${why}`);
  }

  oneOf(path: string, value: string, supported: readonly string[]): void {
    const list = () => supported.map((choice) => `"${choice}"`).join(', ');
    if (!supported.includes(value)) this.fail(`${path}: Unsupported value: "${value}": supported values: ${list()}`);
  }

  unique(path: string, value: string, seen: Set<string>): void {
    if (seen.has(value)) this.fail(`${path}: Duplicate value: "${value}"`);
    seen.add(value);
  }

  notNegative(path: string, value: unknown): void {
    if (typeof value === 'number' && value < 0) this.invalid(path, value, 'must be greater than or equal to 0');
  }

  /** Joined as the API server joins them: each text once, and several in brackets. */
  faults(draws: Draws): string | undefined {
    let faults: Set<string> | undefined;
    for (const rule of this.#rules) {
      const fault = rule(draws);
      if (fault) faults = (faults ?? new Set<string>()).add(fault);
    }
    return faults && (faults.size > 1 ? `[${[...faults].join(', ')}]` : [...faults][0]);
  }
}
