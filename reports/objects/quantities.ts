import { compareText } from '../../sim/model/meta.ts';
import { formatQuantity, parseQuantity, type ResourceList } from '../../sim/model/quantity.ts';

/** A list as the API server prints it: by name, and `0.5` as `500m`. */
export function canonicalResources(list: ResourceList): Record<string, string> {
  const entries = Object.entries(list).sort(([a], [b]) => compareText(a, b));
  return Object.fromEntries(entries.map(([name, quantity]) => [name, formatQuantity(parseQuantity(quantity))]));
}
