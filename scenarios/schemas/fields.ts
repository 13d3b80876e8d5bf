import { z } from 'zod';
import { looksLikeDistribution, parseDistribution, type Unit } from '../../sim/model/distribution.ts';
import { Drawn } from '../../sim/model/draws.ts';
import { parseDuration } from '../../sim/model/duration.ts';
import { parseQuantity } from '../../sim/model/quantity.ts';
import { ValueError } from '../../sim/model/value-error.ts';

// The building blocks of the schemas. Larger schemas are lazy, so that a run pays only for the kinds that it has.

export const text = z.string();
export const optionalText = text.optional();
export const texts = z.array(text);
export const optionalTexts = texts.optional();
export const flag = z.boolean().optional();
export const integer = z.int();
export const optionalInteger = integer.optional();
export const optionalNumber = z.number().optional();
export const labels = z.record(text, text);
export const optionalLabels = labels.optional();
export const intOrPercent = z.union([integer, text]).optional();

const anything = z.unknown().optional();
const textOrNumber = z.union([text, z.number()]);

/** An object with the simulated fields `shape`. The other real fields are named in `unread`; any more is a misspelling. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape, unread = '') {
  const others: object = Object.fromEntries(unread.split(/\s+/).flatMap((name) => (name ? [[name, anything]] : [])));
  return z.strictObject({ ...others, ...shape });
}

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.array(item).optional();
}

export function oneOf<const Values extends readonly string[]>(...values: Values) {
  return z.enum(values).optional();
}

/** A field that would change the outcome and is not simulated. `matters` lets its harmless values through. */
export function unsupported(name: string, matters: (value: unknown) => boolean = isSet) {
  return z
    .unknown()
    .refine((value) => !matters(value), { params: { unsupported: name } })
    .optional();
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** Runs one of the model's parsers, and turns its refusal into an issue. */
export function attempt<Value>(context: z.RefinementCtx, parse: () => Value, path: string[] = []): Value {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    context.addIssue({ code: 'custom', message: error.message, path });
    return z.NEVER;
  }
}

/** Text or a number that `parse` turns into the model's value. */
function parsedBy<Value>(parse: (value: string | number) => Value) {
  return textOrNumber.transform((value, context) => attempt(context, () => parse(value)));
}

/** Text or a number that `parse` accepts, kept as written. */
function checkedBy(parse: (value: string | number) => unknown) {
  return textOrNumber.superRefine((value, context) => void attempt(context, () => parse(value)));
}

function refuseDistribution(value: string | number): string | number {
  if (!looksLikeDistribution(value)) return value;
  throw new ValueError(`"${value}" cannot be drawn here: use a fixed value, or move the object into an Arrivals`);
}

export const quantity = checkedBy((value) => parseQuantity(refuseDistribution(value)));
export const resourceList = z.record(text, quantity).optional();
export const durationText = checkedBy(parseDuration).optional();
export const duration = parsedBy(parseDuration);
export const distribution = (unit: Unit) => parsedBy((value) => parseDistribution(unit, value));

/** In an Arrivals or Trace template, each distribution has become a `Drawn` before the schema sees it. */
export const drawn = z.instanceof(Drawn);
export const drawnResourceList = z.record(text, z.union([quantity, drawn])).optional();
export const count = z.union([integer, drawn]).optional();
