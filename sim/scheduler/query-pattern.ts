import type { PodQuery } from '../cluster/pod-selection.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import type { Requirement } from '../model/meta.ts';

/** No namespace has an empty name. */
export const NO_POD_MATCHES: PodQuery = { requirements: [], scopes: [{ names: [''] }] };

interface LabelKeys {
  matchLabelKeys?: readonly string[] | undefined;
  mismatchLabelKeys?: readonly string[] | undefined;
}

/** A selector of a template, which each pod completes with its own values of `matchLabelKeys` and `mismatchLabelKeys`. */
export class QueryPattern {
  readonly labelKeys: readonly string[];
  readonly #query: PodQuery;
  readonly #matched: number;

  constructor(query: PodQuery, { matchLabelKeys = [], mismatchLabelKeys = [] }: LabelKeys) {
    this.labelKeys = [...matchLabelKeys, ...mismatchLabelKeys];
    this.#query = query;
    this.#matched = matchLabelKeys.length;
  }

  /** Labels that the pod lacks are passed over. */
  queryFor(pods: PodTable, pod: number): PodQuery {
    const { labelKeys } = this;
    if (labelKeys.length === 0 || this.#query === NO_POD_MATCHES) return this.#query;
    const own: Requirement[] = [];
    for (let index = 0; index < labelKeys.length; index++) {
      const value = pods.label(pod, labelKeys[index]);
      const operator = index < this.#matched ? 'In' : 'NotIn';
      if (value !== undefined) own.push({ key: labelKeys[index], operator, values: [value] });
    }
    return { requirements: own.concat(this.#query.requirements), scopes: this.#query.scopes };
  }
}

/** The same for pods that complete these patterns alike. */
export function labelValuesOf(pods: PodTable, pod: number, all: readonly { pattern: QueryPattern }[]): string {
  let values = '';
  for (const { pattern } of all) for (const key of pattern.labelKeys) values += ` ${pods.label(pod, key) ?? '!'}`;
  return values;
}
