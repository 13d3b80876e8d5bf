import type { Values } from '../reports/studies/results.ts';
import { InputError } from '../scenarios/input-error.ts';
import { splitAssignment } from '../scenarios/settings.ts';
import { parseQuantity } from '../sim/model/quantity.ts';
import { MOST_RUNS } from './runner.ts';

/** One `--vary`: a path, and the YAML of each value that it takes. */
export interface Parameter {
  path: string;
  values: string[];
}

const AMOUNT = String.raw`(\d{1,15}(?:\.\d{1,9})?)([A-Za-z]{0,2})`;
const RANGE = new RegExp(String.raw`^${AMOUNT}\s*\.\.\s*${AMOUNT}(?:\s*:\s*${AMOUNT})?$`);
const MOST_VALUES = 10 * MOST_RUNS;

/** Reads `PATH=V1,V2`, where a value may be a range `LOW..HIGH` or `LOW..HIGH:STEP`. */
export function parseParameter(text: string): Parameter {
  const [path, list] = splitAssignment(text);
  const refuse = (message: string, remedy: string) => new InputError({ file: `--vary ${text}`, message, remedy });
  const values = splitList(list).flatMap((item) => {
    if (item === '') throw refuse('a value is missing', 'write PATH=V1,V2 or PATH=LOW..HIGH');
    return /^-?\d[^"']*\.\./.test(item) ? expandRange(item, refuse) : [item];
  });
  return { path, values: [...new Set(values)] };
}

/** At the commas that are outside brackets and quotes. */
function splitList(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [token] of list.matchAll(/"[^"]*"|'[^']*'|./gs)) {
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token)) depth--;
    if (token === ',' && depth <= 0) items.push('');
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim());
}

function expandRange(text: string, refuse: (message: string, remedy: string) => Error): string[] {
  const match = RANGE.exec(text);
  if (!match) throw refuse(`"${text}" is not a range`, 'write it like 10..200, 10..200:5 or 64Gi..2Ti');
  const [, low, lowUnit, high, highUnit, step, stepUnit] = match;
  const unit = stepUnit || (Number(low) === 0 && !lowUnit ? highUnit : lowUnit);
  const inUnit = (digits: string, own: string) => {
    if (own === unit || Number(digits) === 0) return Number(digits);
    // `m` is also minutes, so only the suffixes that no duration has are converted.
    if (![own, unit].every((suffix) => /^([kMGTP]i?|Ki)?$/.test(suffix)))
      throw refuse(`"${text}" mixes units`, 'write both ends and the step in one unit');
    return Number(parseQuantity(digits + own).nanos) / Number(parseQuantity(`1${unit}`).nanos);
  };
  const [first, last] = [inUnit(low, lowUnit), inUnit(high, highUnit)];
  const decimals = Math.max(...[low, high].map((digits) => digits.split('.')[1]?.length ?? 0));
  const stride = step ? Number(step) : Number(`1e-${decimals}`);
  if (first > last) throw refuse(`"${text}" is empty`, 'put the smaller value first');
  const count = Math.floor((last - first) / stride + 1e-9) + 1;
  if (!(count <= MOST_VALUES))
    throw refuse(`"${text}" has more than ${MOST_VALUES} values`, 'give a larger step, as in LOW..HIGH:STEP');
  return Array.from({ length: count }, (_, index) => `${Number((first + index * stride).toPrecision(15))}${unit}`);
}

export function parseParameters(texts: readonly string[]): Parameter[] {
  const parameters = texts.map(parseParameter);
  const repeated = parameters.find(({ path }, index) => parameters.findIndex((other) => other.path === path) < index);
  if (repeated)
    throw new InputError({
      file: `--vary ${repeated.path}`,
      message: 'is given twice',
      remedy: 'list its values in one flag',
    });
  return parameters;
}

function typed(text: string): Values[string] {
  if (text === 'true' || text === 'false') return text === 'true';
  return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** The `--set` flags and the reported values for one position in each parameter. */
export function pointAt(
  parameters: readonly Parameter[],
  positions: readonly number[],
): { set: string[]; values: Values } {
  const chosen = parameters.map(({ path, values }, index) => [path, values[positions[index]]]);
  return {
    set: chosen.map(([path, value]) => `${path}=${value}`),
    values: Object.fromEntries(chosen.map(([path, value]) => [path, typed(value)])),
  };
}
