import { entriesOf, NONE } from '../objects/fields.ts';
import { plain } from '../text.ts';

/** A line's cells. Each but the last lines up with the cells above and below it, as in `kubectl describe`. */
export type Line = readonly string[];

const GAP = 2;

export function render(lines: readonly Line[]): string {
  const cells = lines.map((line) => line.map(plain));
  const depths = lines.map(([first]) => first.length - first.trimStart().length);
  const columns = cells.reduce((most, line) => Math.max(most, line.length), 0);
  for (let column = 0; column < columns - 1; column++) {
    for (let start = 0, end = 0; start < cells.length; start = end = Math.max(end, start + 1)) {
      let width = 0;
      const isInBlock = (row: number) => cells[row]?.length > column + 1 && depths[row] === depths[start];
      for (; isInBlock(end); end++) width = Math.max(width, cells[end][column].length);
      for (let row = start; row < end; row++) cells[row][column] = cells[row][column].padEnd(width + GAP);
    }
  }
  return cells.map((line) => `${line.join('').trimEnd()}\n`).join('');
}

export function indented(lines: readonly Line[]): Line[] {
  return lines.map(([first, ...rest]) => [`  ${first}`, ...rest]);
}

/** `Name:  value`, or nothing if there is no value. */
export function entry(name: string, value: unknown): Line[] {
  return value === undefined || value === '' ? [] : [[`${name}:`, String(value)]];
}

/** A name with its values one below the other. */
export function list(name: string, values: readonly string[]): Line[] {
  return (values.length > 0 ? values : [NONE]).map((value, index) => [index === 0 ? `${name}:` : '', value]);
}

/** A heading with lines below it, or nothing if there are none. */
export function section(name: string, lines: readonly Line[]): Line[] {
  return lines.length > 0 ? [[`${name}:`], ...indented(lines)] : [];
}

/** Rows below underlined headers, or nothing if there are none. */
export function table(headers: readonly string[], rows: readonly Line[]): Line[] {
  return rows.length > 0 ? [headers, headers.map((header) => '-'.repeat(header.length)), ...rows] : [];
}

/** The mapping at `path`, a line for each key. */
export function mapping(object: unknown, path: string): Line[] {
  return entriesOf(object, path).map(([key, value]) => [`${key}:`, String(value)]);
}

/** Any value as nested lines, as kubectl shows the kinds that it has no layout for. */
export function outline(value: unknown): Line[] {
  if (Array.isArray(value)) return value.flatMap(outline);
  if (typeof value !== 'object' || value === null) return [[String(value)]];
  return entriesOf({ value }, 'value').flatMap(([key, field]) => {
    if (field === undefined) return [];
    if (typeof field !== 'object') return [[`${titleOf(key)}:`, String(field)]];
    return [[`${titleOf(key)}:`], ...indented(outline(field))];
  });
}

/** `queueingStrategy` as `Queueing Strategy`. Labels and resource names stay as they are. */
function titleOf(key: string): string {
  if (/[^a-zA-Z]/.test(key) || key === 'cpu' || key === 'memory') return key;
  return key[0]?.toUpperCase() + key.slice(1).replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
}
