import { amountOf, type ResourceList } from '../model/quantity.ts';

/** Whole amounts by resource id. It may be shorter than the index: what lies beyond its end is 0. */
export type ResourceVector = Float64Array;

export const CPU = 0;
export const MEMORY = 1;
export const PODS = 2;

/** Gives each resource name a small id, as it is first met. */
export class ResourceIndex {
  readonly names = ['cpu', 'memory', 'pods'];
  readonly #ids = new Map(this.names.map((name, id) => [name, id]));
  readonly #vectors = new WeakMap<ResourceList, ResourceVector>();

  idOf(name: string): number {
    const id = this.#ids.get(name) ?? this.names.push(name) - 1;
    this.#ids.set(name, id);
    return id;
  }

  /** The result is shared: do not change it. */
  vectorOf(list: ResourceList): ResourceVector {
    let vector = this.#vectors.get(list);
    if (vector) return vector;
    const names = Object.keys(list).sort();
    vector = new Float64Array(Math.max(PODS, ...names.map((name) => this.idOf(name))) + 1);
    for (const name of names) vector[this.idOf(name)] = amountOf(name, list[name]);
    this.#vectors.set(list, vector);
    return vector;
  }
}

export function amountIn(vector: ResourceVector, resource: number): number {
  return resource < vector.length ? vector[resource] : 0;
}

/** Adds (1) or takes away (-1) amounts, as far as `sum` reaches. */
export function addAmounts(sum: Float64Array, amounts: ResourceVector, sign: number): void {
  const width = Math.min(amounts.length, sum.length);
  for (let resource = 0; resource < width; resource++) sum[resource] += sign * amounts[resource];
}
