import { counted, formatNumber } from '../sim/model/numbers.ts';

export { counted, formatNumber };

/** Users' text, safe to print on one line: control characters move the cursor, and bidirectional ones reorder text. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]+/gu, ' ');
}

/** A duration in its two largest units: `250ms`, `12.5s`, `3m20s`, `2d4h`. */
export function formatSeconds(seconds: number | null): string {
  if (seconds === null) return '-';
  if (seconds < 0) return `-${formatSeconds(-seconds)}`;
  if (seconds === 0) return '0s';
  if (seconds < 0.0009995) return `${formatNumber(seconds * 1e6)}µs`;
  if (seconds < 0.9995) return `${formatNumber(seconds * 1e3)}ms`;
  if (seconds < 59.95) return `${formatNumber(seconds)}s`;
  const units = [
    { size: 86400, name: 'd' },
    { size: 3600, name: 'h' },
    { size: 60, name: 'm' },
    { size: 1, name: 's' },
  ];
  const largest = units.findIndex((unit) => Math.round(seconds) >= unit.size);
  const [major, minor] = units.slice(largest);
  const rounded = Math.round(seconds / minor.size) * minor.size;
  if (rounded > seconds && units.some((unit) => unit.size === rounded)) return formatSeconds(rounded);
  const rest = (rounded % major.size) / minor.size;
  return `${Math.floor(rounded / major.size)}${major.name}${rest ? `${rest}${minor.name}` : ''}`;
}

/** A share as a percentage, which reads 0% or 100% only when it is. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.0005) return '<0.1%';
  if (share >= 0.9995 && share < 1 - 1e-9) return '>99.9%';
  return `${Number((share * 100).toFixed(1))}%`;
}

/** `a, b and c`, with all past `most` as `and 7 more`. */
export function listed(items: readonly string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function formatBytes(bytes: number): string {
  const power = Math.max(0, Math.min(5, Math.floor(Math.log2(Math.abs(bytes) || 1) / 10)));
  return `${formatNumber(bytes / 2 ** (10 * power))}${['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi'][power]}`;
}
