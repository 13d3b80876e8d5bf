import type { Random } from '../engine/random.ts';
import { type Distribution, looksLikeDistribution, parseDistribution, samplerOf, type Unit } from './distribution.ts';
import { formatDuration } from './duration.ts';
import type { Manifest } from './meta.ts';
import { formatAmount } from './quantity.ts';

/** The values that one submission has for its template's variables. */
export type Draws = readonly number[];
export const NO_DRAWS: Draws = [];

/** Stands in a manifest for a value that each submission brings in `draws[slot]`. */
export class Drawn {
  readonly slot: number;
  readonly unit: Unit;
  /** Absent where a trace's rows give the values. */
  readonly distribution: Distribution | undefined;

  constructor(slot: number, unit: Unit, distribution?: Distribution) {
    this.slot = slot;
    this.unit = unit;
    this.distribution = distribution;
  }
}

export type Count = number | Drawn;

export function numberOf(value: number | Drawn, draws: Draws): number {
  return typeof value === 'number' ? value : draws[value.slot];
}

/** A manifest that any number of submissions share. */
export interface WorkTemplate {
  manifest: Manifest;
  /** By slot. */
  variables: readonly Drawn[];
  /** Its class in reports. */
  className: string;
}

const DRAWN_ANNOTATIONS = new Map([
  ['kubecast/startup', 'duration'],
  ['kubecast/duration', 'duration'],
  ['kubecast/shutdown', 'duration'],
  ['kubecast/checkpoint', 'duration'],
  ['kubecast/exit-code', 'count'],
]);
const COUNT_FIELDS = new Set(['parallelism', 'completions', 'replicas', 'count', 'size']);

/** The unit of a distribution that stands at `parent.key`, if one may stand there. */
export function drawnUnitAt(parent: string, key: string): Unit | undefined {
  if (parent === 'annotations') return DRAWN_ANNOTATIONS.get(key);
  if (parent === 'requests' || parent === 'limits') return key;
  return COUNT_FIELDS.has(key) && parent !== 'labels' && parent !== 'data' ? 'count' : undefined;
}

type Replacer = (leaf: unknown, parent: string, key: string) => unknown;

/** Copies only the parts that change. */
function replaceLeaves<Value>(value: Value, replace: Replacer, parent = '', key = ''): Value {
  if (typeof value !== 'object' || value === null || value instanceof Drawn)
    return replace(value, parent, key) as Value;
  let copy: Value | undefined;
  for (const field in value) {
    const next = replaceLeaves(value[field], replace, key, field);
    if (next === value[field]) continue;
    copy ??= (Array.isArray(value) ? [...value] : { ...value }) as Value & object;
    copy[field] = next;
  }
  return copy ?? value;
}

/**
 * Turns a manifest's distributions into variables, after the `given` ones that it already holds. The same text for the
 * same thing is one variable, so that a request and its limit, or parallelism and completions, stay equal.
 */
export function templateOf(manifest: Manifest, className: string, given: readonly Drawn[] = []): WorkTemplate {
  const variables = new Map(given.map((variable) => [String(variable.slot), variable]));
  const withVariables = replaceLeaves(manifest, (leaf, parent, key) => {
    if (!looksLikeDistribution(leaf)) return leaf;
    const unit = drawnUnitAt(parent, key);
    if (!unit) return leaf;
    const identity = `${parent === 'annotations' ? key : unit} ${leaf}`;
    if (!variables.has(identity))
      variables.set(identity, new Drawn(variables.size, unit, parseDistribution(unit, leaf)));
    return variables.get(identity);
  });
  return { manifest: withVariables, variables: [...variables.values()], className };
}

/** Returns a function that fills in the slots of the variables that have a distribution. */
export function drawerOf(variables: readonly Drawn[], random: Random): (draws: number[]) => void {
  const samplers = variables.map(({ distribution }) => distribution && samplerOf(distribution, random));
  return (draws) => {
    for (let slot = 0; slot < samplers.length; slot++) {
      const sample = samplers[slot];
      if (sample) draws[slot] = sample();
    }
  };
}

/** A manifest, or a part of one, with its drawn values written out. Too slow for every submission. */
export function withDraws<Value>(value: Value, draws: Draws): Value {
  return replaceLeaves(value, (leaf, parent) => {
    if (!(leaf instanceof Drawn)) return leaf;
    const amount = draws[leaf.slot];
    if (leaf.unit === 'duration') return amount === Infinity ? 'never' : formatDuration(amount);
    if (leaf.unit === 'count') return parent === 'annotations' ? String(amount) : amount;
    return formatAmount(leaf.unit, amount);
  });
}
