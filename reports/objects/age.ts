const [MINUTE, HOUR, DAY, YEAR] = [60, 3600, 86400, 365 * 86400];

/** Below each limit: the unit shown, and the smaller one that follows it while it still matters. */
const STEPS = [
  { below: 2 * MINUTE, units: [1] },
  { below: 10 * MINUTE, units: [MINUTE, 1] },
  { below: 3 * HOUR, units: [MINUTE] },
  { below: 8 * HOUR, units: [HOUR, MINUTE] },
  { below: 2 * DAY, units: [HOUR] },
  { below: 8 * DAY, units: [DAY, HOUR] },
  { below: 2 * YEAR, units: [DAY] },
  { below: 8 * YEAR, units: [YEAR, DAY] },
  { below: Infinity, units: [YEAR] },
];
const SUFFIXES: Record<number, string> = { 1: 's', [MINUTE]: 'm', [HOUR]: 'h', [DAY]: 'd', [YEAR]: 'y' };

/** Seconds as kubectl's AGE column rounds them: `95s`, `3m20s`, `47m`, `2d4h`. */
export function formatAge(seconds: number): string {
  const age = Math.max(0, seconds);
  const [major, minor] = STEPS.find((step) => age < step.below)?.units ?? [];
  if (major === undefined) return '<unknown>';
  const rest = minor === undefined ? 0 : Math.floor((age % major) / minor);
  return `${Math.floor(age / major)}${SUFFIXES[major]}${rest ? `${rest}${SUFFIXES[minor]}` : ''}`;
}

/** The age of a timestamp at `now`, which is milliseconds since 1970. */
export function ageOf(timestamp: unknown, now: number): string {
  return formatAge((now - Date.parse(String(timestamp))) / 1000);
}
