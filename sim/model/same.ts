import { Drawn } from './draws.ts';
import { isFields } from './fields.ts';

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Drawn);
}

function childOf(parent: unknown, key: string): unknown {
  return isContainer(parent) && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
}

/** Whether two parts of manifests say the same. As in the API, an empty list or map is no different from none. */
export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (![a, b].every((value) => value === undefined || isContainer(value)))
    return a !== undefined && b !== undefined && typeof a !== 'object' && String(a) === String(b);
  if (Array.isArray(a) && a.length > 0 ? !Array.isArray(b) || a.length !== b.length : Array.isArray(b) && b.length > 0)
    return false;
  return Object.keys({ ...(a ?? {}), ...(b ?? {}) }).every((key) => isSame(childOf(a, key), childOf(b, key)));
}

/**
 * `changed` is an edit of `shown`, which is `stored` with its draws written out. Returns it with the parts of `stored`
 * wherever they were left alone, so that variables survive and controllers can see at a glance what is new.
 */
export function keepUnchanged<Value>(stored: unknown, shown: unknown, changed: Value): Value {
  const keep = (key: string, value: unknown) => keepUnchanged(childOf(stored, key), childOf(shown, key), value);
  if (stored !== undefined && isSame(shown, changed)) return stored as Value;
  if (Array.isArray(changed)) return changed.map((item, index) => keep(String(index), item)) as Value;
  if (!isFields(changed)) return changed;
  return Object.fromEntries(Object.entries(changed).map(([key, value]) => [key, keep(key, value)])) as Value;
}
