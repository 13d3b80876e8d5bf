import fs from 'node:fs';
import path from 'node:path';

/** A result could not be written or read. The message names the file and the remedy. */
export class ResultsError extends Error {
  override name = 'ResultsError';
}

/** A kind of result. A file is one of kubecast's own if it has this name and begins with this text. */
export interface ResultKind {
  name: string;
  begins: string;
}

export type Write = (content: string | Uint8Array) => void;

interface Draft {
  name: string;
  temporary: string;
  descriptor: number | undefined;
}

/**
 * Writes a set of results into a folder. They are drafted under temporary names and appear together on `commit`.
 * No file but an earlier result is ever overwritten or removed.
 */
export class ResultsFolder {
  readonly #directory: string;
  readonly #kinds: readonly ResultKind[];
  readonly #drafts: Draft[] = [];

  /** `kinds` are all the files that the command can write: those not written this time are stale, and are removed. */
  constructor(directory: string, kinds: readonly ResultKind[]) {
    this.#directory = directory;
    this.#kinds = kinds;
    this.#attempt('', () => fs.mkdirSync(directory, { recursive: true }));
  }

  /** Starts a file. Call it before the long work, so that a name that is taken is refused early. */
  open(kind: ResultKind): Write {
    const { name } = kind;
    this.#refuseForeign(kind);
    const temporary = path.join(this.#directory, `.${name}.${crypto.randomUUID()}.tmp`);
    const descriptor = this.#attempt(name, () => fs.openSync(temporary, 'wx'));
    this.#drafts.push({ name, temporary, descriptor });
    return (content) => this.#attempt(name, () => fs.writeFileSync(descriptor, content));
  }

  commit(): void {
    const drafted = new Set(this.#drafts.map((draft) => draft.name));
    for (const draft of this.#drafts) this.#attempt(draft.name, () => close(draft));
    for (const kind of this.#kinds) if (drafted.has(kind.name)) this.#refuseForeign(kind);
    for (const kind of this.#kinds) {
      if (drafted.has(kind.name) || this.#ownerOf(kind) !== 'kubecast') continue;
      this.#attempt(kind.name, () => fs.rmSync(path.join(this.#directory, kind.name)));
    }
    for (const { name, temporary } of this.#drafts) {
      this.#attempt(name, () => fs.renameSync(temporary, path.join(this.#directory, name)));
    }
    this.#drafts.length = 0;
  }

  /** Removes what has not been committed. Call it in a `finally`. */
  discard(): void {
    for (const draft of this.#drafts.splice(0)) {
      fs.rmSync(draft.temporary, { force: true });
      close(draft);
    }
  }

  #refuseForeign(kind: ResultKind): void {
    if (this.#ownerOf(kind) !== 'someone else') return;
    throw new ResultsError(
      `${path.join(this.#directory, kind.name)} is not a kubecast result, so it will not be overwritten. Move it, or give --out another folder.`,
    );
  }

  #ownerOf({ name, begins }: ResultKind): 'nobody' | 'kubecast' | 'someone else' {
    const file = path.join(this.#directory, name);
    return this.#attempt(name, () => {
      const entry = fs.lstatSync(file, { throwIfNoEntry: false });
      if (!entry) return 'nobody';
      return entry.isFile() && beginsWith(file, begins) ? 'kubecast' : 'someone else';
    });
  }

  #attempt<T>(name: string, action: () => T): T {
    try {
      return action();
    } catch (cause) {
      throw new ResultsError(`cannot write ${path.join(this.#directory, name)}: ${reasonOf(cause)}`, { cause });
    }
  }
}

/** Writes files whose contents are ready, all or none. */
export function writeResults(directory: string, files: readonly (ResultKind & { content: string })[]): void {
  const folder = new ResultsFolder(directory, files);
  try {
    for (const file of files) folder.open(file)(file.content);
    folder.commit();
  } finally {
    folder.discard();
  }
}

/** The plain part of a system error, such as `no space left on device`. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (message.startsWith('EEXIST')) return 'it exists and is not a folder';
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

function close(draft: Draft): void {
  const { descriptor } = draft;
  draft.descriptor = undefined;
  if (descriptor !== undefined) fs.closeSync(descriptor);
}

function beginsWith(file: string, text: string): boolean {
  const expected = Buffer.from(text);
  const actual = Buffer.alloc(expected.length);
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, actual);
  } finally {
    fs.closeSync(descriptor);
  }
  return actual.equals(expected);
}
