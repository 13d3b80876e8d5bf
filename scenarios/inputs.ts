import path from 'node:path';
import { isFields, valueAt } from '../sim/model/fields.ts';
import { InputError } from './input-error.ts';
import { type Document, type SourceFile, textAt } from './read/document.ts';
import { filesAt, filesMatching, readSourceFile, readSourceFileSync } from './read/files.ts';

/** Parsed files, from which any number of scenarios can be built. It can be sent to a worker as it is. */
export interface Inputs {
  /** The files that were given, in order, with folders expanded. */
  paths: string[];
  /** By absolute path. Building a scenario adds the files that only its options or its timeline name. */
  files: Map<string, SourceFile>;
}

export interface ReadOptions {
  /** Files or folders whose objects replace those of the same name. Default: none. */
  overlays?: readonly string[] | undefined;
}

export const keyOf = (file: string) => path.resolve(file);

/** Reads files, folders and `-`, and the files that they refer to. What is wrong in them is reported on building. */
export async function readInputs(paths: readonly string[], options: ReadOptions = {}): Promise<Inputs> {
  if (paths.length === 0)
    throw new InputError({ message: 'no input', remedy: 'name files or folders, or - for standard input' });
  const inputs: Inputs = { paths: paths.flatMap(filesAt), files: new Map() };
  const pending = [...inputs.paths, ...(options.overlays ?? []).flatMap(filesAt)];
  for (const file of pending) {
    if (inputs.files.has(keyOf(file))) continue;
    const parsed = await readSourceFile(file);
    inputs.files.set(keyOf(file), parsed);
    for (const document of parsed.documents) pending.push(...referredFiles(document));
  }
  return inputs;
}

/** A file's objects, read now if they have not been. */
export function sourceFile(inputs: Inputs, file: string): SourceFile {
  const parsed = inputs.files.get(keyOf(file)) ?? readSourceFileSync(file);
  inputs.files.set(keyOf(file), parsed);
  return parsed;
}

/** A field that holds one path or several. */
export function patternsAt(object: unknown, ...path: string[]): string[] {
  return [valueAt(object, ...path)].flat().filter((pattern) => typeof pattern === 'string');
}

export function isKubecast(document: Document, kind: string): boolean {
  return document.value.kind === kind && document.value.apiVersion === 'kubecast/v1';
}

/** These may be dumps of any size, which only a stream can read. */
function referredFiles(document: Document): string[] {
  const { spec } = document.value;
  let patterns: string[] = [];
  if (isKubecast(document, 'Trace') && textAt(spec, 'format') === 'workloads') patterns = patternsAt(spec, 'file');
  if (isKubecast(document, 'Scenario')) {
    const clusters = valueAt(spec, 'clusters');
    const names = isFields(clusters) ? Object.keys(clusters) : [];
    patterns = [...patternsAt(spec, 'include'), ...names.flatMap((name) => patternsAt(clusters, name))];
  }
  return patterns.flatMap((pattern) => filesMatching(pattern, document.source.file));
}
