import { parseDuration } from '../sim/model/duration.ts';
import { isFields, valueAt } from '../sim/model/fields.ts';
import { typeOf } from './decoder.ts';
import type { Findings } from './findings.ts';
import { type Inputs, isKubecast, keyOf, patternsAt, sourceFile } from './inputs.ts';
import { type Document, type FieldPath, type RawObject, textAt } from './read/document.ts';
import { parseText } from './read/file-parser.ts';
import { filesMatching, isMissing } from './read/files.ts';
import { lineOf, placeOf } from './read/locate.ts';
import { PRIORITY_EXPANDER } from './read/slim.ts';
import { isOwnKind, SIMULATED_KINDS, SINGLE_KINDS } from './schemas/kinds.ts';
import { AT_ANNOTATION } from './schemas/meta.ts';

/** The letters of the API server's generated names. */
const SUFFIX_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

/** Gathers one cluster's documents in file order, each with its name and namespace. */
export class Gatherer {
  readonly documents: Document[] = [];
  readonly #inputs: Inputs;
  readonly #findings: Findings;
  readonly #namespace: string;
  readonly #filesRead = new Set<string>();
  readonly #indexOf = new Map<string, number>();
  readonly #generatedNames = new Map<string, number>();

  constructor(inputs: Inputs, findings: Findings, namespace: string) {
    this.#inputs = inputs;
    this.#findings = findings;
    this.#namespace = namespace;
  }

  /** A file counts once, however many paths and globs lead to it. */
  addFiles(files: readonly string[], isOverlay = false): this {
    for (const file of files) {
      if (this.#filesRead.has(keyOf(file))) continue;
      this.#filesRead.add(keyOf(file));
      const { documents, problems } = sourceFile(this.#inputs, file);
      this.#findings.problems.push(...problems);
      for (const document of documents) this.#add(document, isOverlay);
    }
    return this;
  }

  #add(document: Document, isOverlay: boolean): void {
    const { value } = document;
    if (value.kind === 'ConfigMap' && textAt(value, 'metadata', 'name') !== PRIORITY_EXPANDER) {
      for (const inner of this.#configurationsIn(document)) this.#add(inner, isOverlay);
      return;
    }
    if (isKubecast(document, 'Scenario'))
      this.addFiles(filesNamedAt(document, ['spec', 'include'], this.#findings), isOverlay);
    const named = { ...document, value: this.#named(value) };
    const identity = identityOf(named.value);
    const index = identity === undefined ? undefined : this.#indexOf.get(identity);
    if (index !== undefined) this.#redefine(index, named, isOverlay);
    else if (identity === undefined) this.documents.push(named);
    else this.#indexOf.set(identity, this.documents.push(named) - 1);
  }

  #redefine(index: number, document: Document, isOverlay: boolean): void {
    const earlier = this.documents[index];
    const uid = textAt(document.value, 'metadata', 'uid');
    if (isOverlay) {
      this.documents[index] = document;
      this.#findings.warn(document, { message: 'the overlay replaces the earlier definition' }, index);
    } else if (
      !uid ||
      uid !== textAt(earlier.value, 'metadata', 'uid') ||
      earlier.source.file !== document.source.file
    ) {
      // One dump may well list an object twice, as `kubectl get all,jobs` does.
      const { file, line } = placeOf(earlier, []);
      this.#findings.error(document, {
        message: `is already defined at ${file}${line ? `:${line}` : ''}`,
        remedy: 'remove one of the two, or pass the later file with --overlay to replace the earlier',
      });
    }
  }

  /** All that is left of a ConfigMap's data is Kueue's configuration. */
  #configurationsIn({ value, source, path }: Document): Document[] {
    return Object.entries(isFields(value.data) ? value.data : {}).flatMap(([key, text]) => {
      const line = lineOf(source, [...path, 'data', key]);
      const { documents, problems } = parseText(String(text), source.file, (line ?? 0) + 1);
      this.#findings.problems.push(...problems);
      // Only a block scalar keeps its lines.
      const isBlock = source.text?.includes(`${key}: |`);
      const found = documents.filter((inner) => inner.value.kind === 'Configuration');
      return isBlock ? found : found.map((inner) => ({ ...inner, source: { file: source.file, line } }));
    });
  }

  #named(object: RawObject): RawObject {
    const { apiVersion, kind } = typeOf(object);
    const written = object.metadata ?? {};
    if (!isFields(written) || (SINGLE_KINDS.has(kind) && kind !== 'Scenario')) return object;
    const { namespace, ...metadata } = written;
    const isNamespaced = isOwnKind(apiVersion, kind)
      ? /^(?:Arrivals|Trace)$/.test(kind)
      : SIMULATED_KINDS.get(kind)?.namespaced;
    if (isNamespaced) metadata.namespace = namespace || this.#namespace;
    const prefix = textAt(metadata, 'generateName');
    if (!metadata.name && prefix) metadata.name = this.#generateName(`${kind}/${metadata.namespace}`, prefix);
    if (kind === 'Scenario') metadata.name ??= 'scenario';
    return metadata.name === written.name && metadata.namespace === namespace ? object : { ...object, metadata };
  }

  #generateName(scope: string, prefix: string): string {
    const number = this.#generatedNames.get(`${scope}/${prefix}`) ?? 0;
    this.#generatedNames.set(`${scope}/${prefix}`, number + 1);
    const digits = [...number.toString(SUFFIX_LETTERS.length).padStart(5, '0')];
    return prefix.slice(0, 58) + digits.map((digit) => SUFFIX_LETTERS[Number.parseInt(digit, 36)]).join('');
  }
}

/** The files that the paths and globs in a document's field stand for. */
export function filesNamedAt(document: Document, path: string[], findings: Findings): string[] {
  return patternsAt(document.value, ...path).flatMap((pattern, index) => {
    const files = filesMatching(pattern, document.source.file);
    if (files.length > 0 && !isMissing(files[0])) return files;
    const at: FieldPath = Array.isArray(valueAt(document.value, ...path)) ? [...path, index] : path;
    findings.error(document, {
      path: at,
      message: `no file matches "${pattern}"`,
      remedy: 'paths are relative to this file',
    });
    return [];
  });
}

/** Two objects with one identity cannot both be there. Kinds that are skipped have none. */
function identityOf(object: RawObject): string | undefined {
  const { apiVersion, kind } = typeOf(object);
  if (isOwnKind(apiVersion, kind) && SINGLE_KINDS.has(kind)) return kind;
  const name = textAt(object, 'metadata', 'name');
  if (!name || !(isOwnKind(apiVersion, kind) || SIMULATED_KINDS.get(kind)?.schemas.has(apiVersion))) return undefined;
  return `${kind}/${textAt(object, 'metadata', 'namespace')}/${name}/${writtenTime(object)}`;
}

function writtenTime(object: RawObject): number {
  const at = valueAt(object, 'metadata', 'annotations', AT_ANNOTATION);
  try {
    return typeof at === 'string' || typeof at === 'number' ? parseDuration(at) : 0;
  } catch {
    // The schema will report it.
    return Number.NaN;
  }
}
