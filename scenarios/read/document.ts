import { isFields, valueAt } from '../../sim/model/fields.ts';
import type { Problem } from '../input-error.ts';

export type FieldPath = (string | number)[];
export type RawObject = Record<string, unknown>;

/** A stretch of a file that was parsed in one go. The items of a List share one. */
export interface Source {
  file: string;
  /** Where the stretch starts, if that is known. */
  line?: number;
  /** Kept for small files only, to find a field's line when there is something to report. */
  text?: string;
}

/** One object as written, before any schema has seen it. */
export interface Document {
  value: RawObject;
  source: Source;
  /** The object's place in its source, such as `items[3]`. */
  path: FieldPath;
  /** What `--set` changed, so that an error there names the flag. */
  changes?: { path: FieldPath; flag: string }[];
}

/** What one file holds, and what was wrong with it. */
export interface SourceFile {
  documents: Document[];
  problems: Problem[];
}

/** A copy with `value` at `path`, or without that field or item if `value` is undefined. Only the path is copied. */
export function withValue(root: RawObject, [key, ...rest]: FieldPath, value: unknown): RawObject {
  const { [key]: child, ...others } = root;
  const next = replaced(Object.hasOwn(root, key) ? child : undefined, rest, value);
  return next === undefined ? others : { ...root, [key]: next };
}

function replaced(node: unknown, path: FieldPath, value: unknown): unknown {
  if (path.length === 0) return value;
  const [key, ...rest] = path;
  if (!Array.isArray(node) || typeof key !== 'number') return withValue(isFields(node) ? node : {}, path, value);
  const item = replaced(node[key], rest, value);
  return item === undefined ? node.toSpliced(key, 1) : node.with(key, item);
}

/** The `--set` flag that changed the field at `path`, something in it or something around it. */
export function flagThatSet({ changes }: Document, path: FieldPath): string | undefined {
  return changes?.findLast((change) => change.path.every((key, i) => i >= path.length || key === path[i]))?.flag;
}

export function textAt(root: unknown, ...path: FieldPath): string | undefined {
  const value = valueAt(root, ...path);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function listAt(root: unknown, ...path: FieldPath): unknown[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}

export function visitLeaves(
  value: unknown,
  visit: (leaf: unknown, path: FieldPath) => void,
  path: FieldPath = [],
): void {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) visitLeaves(item, visit, [...path, index]);
  else if (isFields(value)) for (const key in value) visitLeaves(value[key], visit, [...path, key]);
  else visit(value, path);
}

/** Only the API server sets a creation time, so an object that has one was dumped from a cluster. */
export function isDumped(object: unknown): boolean {
  return textAt(object, 'metadata', 'creationTimestamp') !== undefined;
}

/** A path as `--set` takes it: `spec.containers[0].resources.limits["nvidia.com/gpu"]`. */
export function formatPath(path: FieldPath): string {
  const steps = path.map((key) => {
    if (typeof key === 'number') return `[${key}]`;
    return /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  });
  return steps.join('').replace(/^\./, '');
}
