import { randomLogNormal, randomUniform } from 'd3-random';
import type { Random } from '../engine/random.ts';
import { parseDuration } from './duration.ts';
import { amountOf, isBytes } from './quantity.ts';
import { ValueError } from './value-error.ts';

/** `duration` (microseconds), `count`, or a resource's name (as `amountOf` counts it). */
export type Unit = string;

export interface Distribution {
  family: 'fixed' | 'exponential' | 'uniform' | 'lognormal' | 'choice';
  unit: Unit;
  parameters: readonly number[];
}

const CALL = /^\s*([A-Za-z_]+)\s*\((.*)\)\s*$/s;
const FORMS = 'exponential(MEAN), uniform(LOW, HIGH), lognormal(MEDIAN, P95) or choice(A, B, ...)';
const ARITY = { exponential: 1, uniform: 2, lognormal: 2 };
const Z_95 = 1.6448536269514722;
const MEBIBYTE = 2 ** 20;

export function looksLikeDistribution(value: unknown): value is string {
  return typeof value === 'string' && value.includes('(');
}

export function parseValue(unit: Unit, text: string | number): number {
  if (unit === 'duration') return text === 'never' ? Infinity : parseDuration(text);
  if (unit !== 'count') return amountOf(unit, text);
  if (!/^\d{1,15}$/.test(String(text).trim())) throw new ValueError(`"${text}" is not a count: write a whole number`);
  return Number(text);
}

/** A distribution, or one fixed value. */
export function parseDistribution(unit: Unit, text: string | number): Distribution {
  if (!looksLikeDistribution(text)) return { family: 'fixed', unit, parameters: [parseValue(unit, text)] };
  const [, name = '', list = ''] = CALL.exec(text) ?? [];
  const family = name.toLowerCase();
  const refuse = (remedy: string) => new ValueError(`"${text}" is not a distribution: ${remedy}`);
  if (family !== 'choice' && family !== 'exponential' && family !== 'uniform' && family !== 'lognormal')
    throw refuse(`write ${FORMS}, in quotes if it stands inside { } or [ ]`);
  const parameters = list.split(',').map((parameter) => parseValue(unit, parameter.trim()));
  if (parameters.some((value) => value < 0)) throw refuse('its values cannot be negative');
  if (family === 'choice') return { family, unit, parameters };
  if (parameters.length !== ARITY[family] || parameters.includes(Infinity)) throw refuse(`write ${FORMS}`);
  if (parameters[0] > parameters[1]) throw refuse('put the smaller value first');
  if (family === 'lognormal' && parameters[0] === 0) throw refuse('its median must be above 0');
  return { family, unit, parameters };
}

function continuousSampler({ family, parameters: [first, second] }: Distribution, random: Random): () => number {
  if (family === 'uniform') return randomUniform.source(random)(first, second);
  return randomLogNormal.source(random)(Math.log(first), Math.log(second / first) / Z_95);
}

/** Draws whole microseconds, millicores, mebibytes or counts. */
export function samplerOf(distribution: Distribution, random: Random): () => number {
  const { family, unit, parameters } = distribution;
  const [low, high] = parameters;
  if (family === 'fixed') return () => low;
  if (family === 'choice') return () => parameters[Math.floor(random() * parameters.length)];
  // Rounding would give each end of a range of counts half the share of the others.
  if (family === 'uniform' && unit !== 'duration' && unit !== 'cpu' && !isBytes(unit))
    return () => low + Math.floor(random() * (high - low + 1));
  const step = isBytes(unit) ? MEBIBYTE : 1;
  // The commonest draw of all. d3's goes through `log1p`, which takes three times as long.
  if (family === 'exponential') return () => Math.floor(0.5 - (low / step) * Math.log(1 - random())) * step;
  const sample = continuousSampler(distribution, random);
  return () => Math.round(sample() / step) * step;
}
