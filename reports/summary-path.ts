import { ValueError } from '../sim/model/value-error.ts';
import { EVICTION_REASONS, isCauseKey } from './causes.ts';
import type { Summary } from './summary.ts';
import { listed, plain } from './text.ts';

/** A key, or `*` for every one. A quoted star is the key of that name. */
export type PathStep = { key: string } | '*';

export interface Match {
  /** The path with its stars filled in. */
  keys: string[];
  /** Null where there are no samples. */
  value: unknown;
}

/** In an outline of a summary, the key that stands for any name or index. */
export const ANY_KEY = '\0';

const STEP = /\.?(?:\[\s*(?:"([^"]*)"|'([^']*)'|([^\]"'\s]+))\s*\]|"([^"]*)"|'([^']*)'|([^.[\]"'\s]+))/gy;

/** Reads `by.queue.*.wait.p95`, `allocation["nvidia.com/gpu"]` or `drains[0].seconds`. */
export function parsePath(text: string): PathStep[] {
  const matches = [...text.matchAll(STEP)];
  if (matches.length === 0 || matches.map(([whole]) => whole).join('') !== text) {
    throw new ValueError(`"${plain(text)}" is not a path: write it like wait.p95 or allocation["nvidia.com/gpu"]`);
  }
  return matches.map(([, double, single, index, bareDouble, bareSingle, bare]) =>
    (index ?? bare) === '*' ? '*' : { key: double ?? single ?? index ?? bareDouble ?? bareSingle ?? bare },
  );
}

/** The inverse of `parsePath`. */
export function formatPath(keys: readonly string[]): string {
  const quoted = (key: string) => (/^[\w/-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(plain(key))}]`);
  const steps = keys.map((key) => (key === ANY_KEY ? '.*' : quoted(key)));
  return steps.join('').replace(/^\./, '');
}

/** Every value at that path. Throws a `ValueError` if there is none. */
export function lookUp(summary: Summary, path: readonly PathStep[]): Match[] {
  const deadEnds: Match[] = [];
  const matches = walk({ keys: [], value: summary }, path, deadEnds);
  if (matches.length > 0) return matches;
  // A name with dots can be split in several ways; the one that led furthest is the likeliest.
  const { keys, value } = deadEnds.reduce((best, next) => (next.keys.length > best.keys.length ? next : best));
  const choices = isRecord(value) ? Object.keys(value).map(plain) : [];
  const place = keys.length > 0 ? formatPath(keys) : 'the summary';
  const asked = formatPath(path.map((step) => (step === '*' ? ANY_KEY : step.key)));
  throw new ValueError(`${asked} matches nothing: ${place} has ${listed(choices, 40) || 'nothing in it'}`);
}

function walk(from: Match, path: readonly PathStep[], deadEnds: Match[]): Match[] {
  if (path.length === 0) return [from];
  const steps = stepsFrom(from, path);
  if (steps.length === 0) deadEnds.push(from);
  return steps.flatMap(({ key, value, length }) =>
    walk({ keys: [...from.keys, key], value }, path.slice(length), deadEnds),
  );
}

/** Where the start of `path` leads, and how many of its steps that takes. */
function stepsFrom({ keys, value }: Match, path: readonly PathStep[]) {
  if (!isRecord(value)) return [];
  const found: { key: string; value: unknown; length: number }[] = [];
  const [first] = path;
  if (first === '*') for (const key of Object.keys(value)) found.push({ key, value: value[key], length: 1 });
  // A key may hold dots without quotes, as in allocation.nvidia.com/gpu.
  let key = '';
  for (const [index, step] of path.entries()) {
    if (step === '*') break;
    key += index === 0 ? step.key : `.${step.key}`;
    if (Object.hasOwn(value, key)) found.push({ key, value: value[key], length: index + 1 });
    else if (ANY_KEY in value && isNameSoFar(value[ANY_KEY], path, index))
      found.push({ key, value: value[ANY_KEY], length: index + 1 });
  }
  const rest = path.map((step) => (step === '*' ? step : step.key)).join('.');
  return found.length === 0 && isUncounted(keys, rest) ? [{ key: rest, value: 0, length: path.length }] : found;
}

/** Whether the steps up to `index` can be one name. A name with dots does not take in what must be a field. */
function isNameSoFar(item: unknown, path: readonly PathStep[], index: number): boolean {
  return !isRecord(item) || index === 0 || index < path.length - 1;
}

/** Tallies list only what happened, so a known reason or cause that is missing from one counts 0. */
function isUncounted(keys: readonly string[], key: string): boolean {
  if (keys.length !== (keys[0] === 'by' ? 4 : 1)) return false;
  if (keys.at(-1) === 'evictions') return key === '*' || EVICTION_REASONS.includes(key);
  return keys.at(-1) === 'waitByCause' && (key === '*' || isCauseKey(key));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
