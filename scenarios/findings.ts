import { ValueError } from '../sim/model/value-error.ts';
import { formatProblem, InputError, type Problem } from './input-error.ts';
import { LIMITS } from './limits.ts';
import { type Document, type FieldPath, formatPath, textAt } from './read/document.ts';
import { placeOf } from './read/locate.ts';

/** Something to say about one field of a document, or about all of it. */
export interface Finding {
  path?: FieldPath;
  message: string;
  remedy?: string | undefined;
}

const ALIKE_SHOWN = 10;

/** Collects what is wrong with the input, so that one pass reports it all. */
export class Findings {
  readonly problems: Problem[] = [];
  readonly ignored = new Set<string>();
  readonly #warnings = new Map<unknown, Map<Document, Finding>>();
  readonly #refused = new Set<string>();
  readonly #toIgnore: Set<string>;

  constructor(ignoreUnsupported: boolean | readonly string[] = []) {
    const names = ignoreUnsupported === true ? ['*'] : ignoreUnsupported || [];
    this.#toIgnore = new Set(names.map((name) => name.toLowerCase()));
  }

  error(document: Document, finding: Finding): void {
    if (this.problems.length < LIMITS.problems) this.problems.push(locate(document, finding));
  }

  /** The result of `action`, unless it refuses the field at `path`. */
  attempt<Value>(document: Document, path: FieldPath, action: () => Value): Value | undefined {
    try {
      return action();
    } catch (error) {
      if (error instanceof ValueError) this.error(document, { path, message: error.message });
      else if (error instanceof InputError)
        for (const problem of error.problems)
          this.problems.push(problem.file ? problem : { ...locate(document, { path, message: '' }), ...problem });
      else throw error;
      return undefined;
    }
  }

  /** Warnings with the same key are alike, and only some of them are shown. */
  warn(document: Document, finding: Finding, key: unknown = finding.message): void {
    const alike = this.#warnings.get(key) ?? new Map<Document, Finding>();
    if (!alike.has(document)) this.#warnings.set(key, alike.set(document, finding));
  }

  /** Whether the run may go on without `name`. If so, every report will list it. */
  ignores(name: string, alias = name): boolean {
    const ignores = ['*', name, alias].some((spelling) => this.#toIgnore.has(spelling.toLowerCase()));
    if (ignores) this.ignored.add(name);
    return ignores;
  }

  /** Refuses, once for each name, what would change the outcome and is not simulated. */
  unsupported(document: Document, path: FieldPath, name: string, { alias = name, cure = 'remove it' } = {}): void {
    if (this.ignores(name, alias) || this.#refused.has(name)) return;
    this.#refused.add(name);
    const remedy = `${cure}, or go on without it by passing --ignore-unsupported=${name}`;
    this.error(document, { path, message: `${name} is not simulated, and would change the outcome`, remedy });
  }

  /** Whether an error may have kept an object of one of these kinds out, so that its absence proves nothing. */
  mayLack(...kinds: string[]): boolean {
    return this.problems.some(({ object }) => !object || kinds.includes(object.split('/')[0]));
  }

  /** File by file, from the top. */
  sortedProblems(): Problem[] {
    const files = [...new Set(this.problems.map(({ file }) => file))];
    return this.problems.toSorted(
      (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0),
    );
  }

  locatedWarnings(): Problem[] {
    return [...this.#warnings.values()].flatMap((alike) => {
      const shown = [...alike].slice(0, ALIKE_SHOWN);
      const hidden = alike.size - shown.length;
      return shown.map(([document, finding], index) =>
        locate(document, counted(finding, index === shown.length - 1 ? hidden : 0)),
      );
    });
  }

  /** One of each kind, without files and lines, so that a report does not depend on how the input was split or ordered. */
  warningTexts(): string[] {
    const texts = [...this.#warnings.values()].map((alike) => {
      const each = [...alike].map(([document, finding]) =>
        formatProblem(name(document, counted(finding, alike.size - 1))),
      );
      return each.sort()[0];
    });
    return texts.sort();
  }
}

function counted(finding: Finding, others: number): Finding {
  return others > 0 ? { ...finding, message: `${finding.message} (also in ${others} more)` } : finding;
}

function name({ value }: Document, { path = [], message, remedy }: Finding): Problem {
  const object = [textAt(value, 'kind'), textAt(value, 'metadata', 'name')].filter(Boolean).join('/');
  return { object, field: formatPath(path), message, remedy };
}

function locate(document: Document, finding: Finding): Problem {
  return { ...placeOf(document, finding.path ?? []), ...name(document, finding) };
}
