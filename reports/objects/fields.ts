import { valueAlong } from '../../sim/model/fields.ts';
import { type Condition, compareText, type Labels } from '../../sim/model/meta.ts';

export const NONE = '<none>';

const splitPaths = new Map<string, string[]>();

/** Paths are few, and each is read for every row of a table. */
function keysOf(path: string): string[] {
  const keys = splitPaths.get(path);
  if (keys) return keys;
  splitPaths.set(path, path.split('.'));
  return keysOf(path);
}

/** The value at a dotted path such as `status.readyReplicas`. */
export function fieldOf(object: unknown, path: string): unknown {
  return valueAlong(object, keysOf(path));
}

export function textOf(object: unknown, path: string, otherwise = ''): string {
  return String(fieldOf(object, path) ?? otherwise);
}

export function itemsOf(object: unknown, path: string): unknown[] {
  const value = fieldOf(object, path);
  return Array.isArray(value) ? value : [];
}

/** A mapping's entries, by key. */
export function entriesOf(object: unknown, path: string): [string, unknown][] {
  const value = fieldOf(object, path);
  return typeof value === 'object' && value !== null ? Object.entries(value).sort(([a], [b]) => compareText(a, b)) : [];
}

export function conditionOf(object: unknown, type: string): Condition | undefined {
  const condition = itemsOf(object, 'status.conditions').find((item) => fieldOf(item, 'type') === type);
  if (condition === undefined) return undefined;
  const [status, reason, message] = ['status', 'reason', 'message'].map((key) => textOf(condition, key));
  return { type, status, reason, message };
}

export function holds(object: unknown, type: string): boolean {
  return conditionOf(object, type)?.status === 'True';
}

/** `a=b`, for each label by key. */
export function labelPairs(labels: Labels | undefined): string[] {
  return Object.entries(labels ?? {})
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, value]) => `${key}=${value}`);
}

/** A selector as `-l` takes it. */
export function formatSelector(selector: unknown): string {
  const equalities = entriesOf(selector, 'matchLabels').map(([key, value]) => `${key}=${value}`);
  const expressions = itemsOf(selector, 'matchExpressions').map((requirement) => {
    const [key, operator] = [textOf(requirement, 'key'), textOf(requirement, 'operator')];
    if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists' ? key : `!${key}`;
    return `${key} ${operator.toLowerCase()} (${itemsOf(requirement, 'values')})`;
  });
  return [...equalities, ...expressions].join(',') || NONE;
}
