import type { Verdict } from './assertions.ts';
import { facts, headline, splitTable, type Table, tellingSplits, timesTable } from './overview.ts';
import type { Finding, Summary } from './summary.ts';
import { formatNumber, plain } from './text.ts';

export interface Screen {
  /** Default: 100. */
  width?: number;
  /** Default: false. */
  color?: boolean;
}

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
type Paint = (style: keyof typeof CODES, text: string) => string;

const BULLETS = { problem: ['red', '✗'], caution: ['yellow', '!'], note: ['cyan', '•'] } as const;
const MOST_FINDINGS = 6;
export const MOST_WARNINGS = 3;
const MOST_LINES_OF_A_FINDING = 3;
const MOST_GROUPS = 5;
const LONGEST_NAME = 24;
const LABEL_WIDTH = 12;

export function painter(color: boolean): Paint {
  return (style, text) => (color ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text);
}

/** The summary on one screen. */
export function renderTerminal(summary: Summary, { width = 100, color = false }: Screen = {}): string {
  const paint = painter(color);
  const splits = tellingSplits(summary).filter((by, place) => place === 0 || by === 'cluster');
  const blocks = [
    [`${paint('bold', shortened(plain(summary.name), LONGEST_NAME))}: ${headline(summary)}`],
    findingLines(summary.findings, width, paint),
    facts(summary).flatMap(([label, text]) =>
      wrapped(text, width - LABEL_WIDTH).map((line, at) => paint('dim', (at ? '' : label).padEnd(LABEL_WIDTH)) + line),
    ),
    tableLines(timesTable(summary), paint),
    ...splits.map((by) =>
      tableLines(narrowed(splitTable(summary, by, Math.ceil(MOST_GROUPS / splits.length)), width), paint),
    ),
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

export function renderVerdicts(verdicts: readonly Verdict[], { color = false }: Screen = {}): string {
  const paint = painter(color);
  const mark = (passed: boolean) => (passed ? paint('green', 'PASS') : paint('red', 'FAIL'));
  return verdicts.map(({ assertion, passed, message }) => `${mark(passed)} ${assertion}: ${message}\n`).join('');
}

export function findingLines(findings: readonly Finding[], width: number, paint: Paint): string[] {
  const own = findings.filter(({ code }) => code !== 'warning');
  const shown = [
    ...own.filter(({ code }, place) => place < MOST_FINDINGS || code === 'wait' || code === 'ignored'),
    ...findings.filter(({ code }) => code === 'warning').slice(0, MOST_WARNINGS),
  ];
  const lines = shown.flatMap(({ severity, text }) => {
    const [style, bullet] = BULLETS[severity];
    const whole = wrapped(shortened(text, MOST_LINES_OF_A_FINDING * (width - 10)), width - 2);
    return whole.map((line, at) => `${at ? ' ' : paint(style, bullet)} ${line}`);
  });
  const omitted = findings.length - shown.length;
  return omitted > 0 ? [...lines, paint('dim', `  and ${formatNumber(omitted)} more, in -o json or --out`)] : lines;
}

export function tableLines({ header, rows, omitted }: Table, paint: Paint, longest = LONGEST_NAME): string[] {
  if (rows.length === 0) return [];
  const cells = [header, ...rows].map((row) => row.map((cell) => shortened(cell, longest)));
  const widths = header.map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const [head, ...body] = cells.map((row) =>
    row
      .map((cell, column) => (column ? cell.padStart(Math.max(7, widths[column])) : cell.padEnd(widths[0])))
      .join('  ')
      .trimEnd(),
  );
  return [paint('dim', head), ...body, ...(omitted > 0 ? [paint('dim', `and ${formatNumber(omitted)} more`)] : [])];
}

/** Drops the last columns until the table fits. */
function narrowed(table: Table, width: number): Table {
  const [head = ''] = tableLines(table, painter(false));
  if (head.length <= width || table.header.length <= 2) return table;
  const [header, ...rows] = [table.header, ...table.rows].map((row) => row.slice(0, -1));
  return narrowed({ ...table, header, rows }, width);
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length < width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
