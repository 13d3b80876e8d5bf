import { type Fields, isFields } from '../../sim/model/fields.ts';
import type { Manifest } from '../../sim/model/meta.ts';

/** The lists of built-in kinds whose items are merged by a key. Any other list is replaced whole. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['volumes', 'name'],
  ['env', 'name'],
  ['schedulingGates', 'name'],
  ['ports', 'containerPort'],
  ['topologySpreadConstraints', 'topologyKey'],
  ['ownerReferences', 'uid'],
]);

function entriesOf(value: unknown): Map<string, unknown> {
  return new Map(isFields(value) ? Object.entries(value) : []);
}

function itemsOf(list: unknown): Fields[] {
  return Array.isArray(list) ? list.filter(isFields) : [];
}

/** Kubernetes' strategic merge patch. Whatever `dropped` holds and `patch` lacks is removed, as `kubectl apply` does. */
export function strategicMerge(live: unknown, patch: unknown, dropped?: unknown, field = ''): unknown {
  const mergeKey = MERGE_KEYS.get(field);
  if (mergeKey && Array.isArray(patch) && patch.every((item) => isFields(item) && (mergeKey in item || item.$patch)))
    return mergeItems(itemsOf(live), itemsOf(patch), itemsOf(dropped), mergeKey);
  if (!isFields(patch)) return patch;
  const merged = entriesOf(patch.$patch === 'replace' ? undefined : live);
  const before = entriesOf(dropped);
  const { $retainKeys } = patch;
  for (const key of merged.keys()) {
    const isDropped = before.has(key) && !Object.hasOwn(patch, key);
    if (isDropped || (Array.isArray($retainKeys) && !$retainKeys.includes(key))) merged.delete(key);
  }
  for (const [key, value] of Object.entries(patch)) {
    if (key.startsWith('$')) continue;
    if (value === null || (isFields(value) && value.$patch === 'delete')) merged.delete(key);
    else merged.set(key, strategicMerge(merged.get(key), value, before.get(key), key));
  }
  return Object.fromEntries(merged);
}

/** New items go first, as they do in Kubernetes. */
function mergeItems(live: Fields[], patch: Fields[], dropped: Fields[], key: string): unknown[] {
  const changes = patch.filter((item) => key in item);
  if (patch.some((item) => item.$patch === 'replace' && !(key in item))) return changes;
  const twinIn = (list: Fields[], item: Fields) => list.find((other) => other[key] === item[key]);
  const added = changes.filter((item) => item.$patch !== 'delete' && !twinIn(live, item));
  const kept = live.flatMap((item) => {
    const change = twinIn(changes, item);
    if (!change) return twinIn(dropped, item) ? [] : [item];
    return change.$patch === 'delete' ? [] : [strategicMerge(item, change, twinIn(dropped, item))];
  });
  return [...added.map((item) => strategicMerge(undefined, item)), ...kept];
}

export function mergeApplied(live: Manifest, lastApplied: Manifest, applied: Manifest): Manifest {
  // Every part of the result comes from a decoded manifest of the same kind.
  return strategicMerge(live, applied, lastApplied) as Manifest;
}
