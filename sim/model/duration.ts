import { ValueError } from './value-error.ts';

/** Simulated time is whole microseconds. */
export const MILLISECOND = 1000;
export const SECOND = 1000 * MILLISECOND;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Sums of such times are still exact in a double. */
const LONGEST = 36_500 * DAY;
const UNITS: Record<string, number> = {
  d: DAY,
  h: HOUR,
  m: MINUTE,
  s: SECOND,
  ms: MILLISECOND,
  us: 1,
  µs: 1,
  μs: 1,
  ns: 1 / 1000,
};
const BARE = /^(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?$/;
const PART = /(\d+(?:\.\d*)?|\.\d+)(ms|us|µs|μs|ns|[dhms])/gy;

/** Go's durations, plus `d`. A bare number is seconds. */
export function parseDuration(duration: string | number): number {
  const text = String(duration).trim();
  let total = 0;
  let length = 0;
  for (const [part, digits, unit] of text.matchAll(PART)) {
    total += Number(digits) * UNITS[unit];
    length += part.length;
  }
  if (BARE.test(text)) total = Number(text) * SECOND;
  else if (length === 0 || length < text.length)
    throw new ValueError(`"${duration}" is not a duration: write it like 250ms, 90s, 1h30m or 2d`);
  if (total > LONGEST) throw new ValueError(`"${duration}" is longer than the limit of 100 years: use a shorter time`);
  return Math.round(total);
}

/** Exact, in a form that `parseDuration` reads back. */
export function formatDuration(time: number): string {
  let text = '';
  let rest = time;
  for (const unit of ['d', 'h', 'm']) {
    if (rest >= UNITS[unit]) text += `${Math.floor(rest / UNITS[unit])}${unit}`;
    rest %= UNITS[unit];
  }
  return rest > 0 || text === '' ? `${text}${rest / SECOND}s` : text;
}
