import { createRequire } from 'node:module';
import type { ParseResult } from 'papaparse';
import { InputError } from '../input-error.ts';
import { nearestName } from '../nearest-name.ts';
import { lineBlocks } from './line-blocks.ts';

/** What a format expects of a delimited file. */
export interface Layout {
  /** The header is the first row that has a column from each of these groups. */
  required: readonly (readonly string[])[];
  /** Trace's `columns`: pairs of a column and the file's header for it, either way round. */
  renames: Record<string, string>;
  isColumn(name: string): boolean;
  /** A writer that never quotes: what it separates cells with, and the columns whose text may hold that too. */
  unquoted?: { delimiter: string; freeText: readonly string[] };
  /** How to make such a file. */
  hint?: string;
}

export interface Row {
  cells: string[];
  line: number;
}

const DELIMITERS = [',', '\t', ';', '|'];
const MOST_LINES_ABOVE_HEADER = 100;
/** A cell with no value: empty, a rule of dashes, or the fence around pasted text. */
const FILLER = /^\s*(?:[-=]*|```\w*)\s*$/;
/** A spreadsheet's last row. No name in Kubernetes has a capital. */
const TOTALS = /^\s*(?:Grand [Tt]otal|Total|TOTAL|Subtotal|Sum)s?:?\s*$/;
const UNIT_IN_HEADER = /\s*[([]\s*([^()[\]]*?)\s*[)\]]$/;
const LONGEST_ROW = 1 << 22;

/** Loaded on first use, to keep start-up short. */
const papaparse = (): typeof import('papaparse') => createRequire(import.meta.url)('papaparse');

/** Headers match whatever their case, spacing and word separators. */
export function columnName(header: string): string {
  const name = header.trim().toLowerCase().replace(/^#\s*/, '').replace(UNIT_IN_HEADER, '');
  return name.includes('/') ? name : name.replace(/[\s_-]/g, '');
}

/** The unit of a header such as `memory (GiB)`. */
export function unitInHeader(header: string): string | undefined {
  return UNIT_IN_HEADER.exec(header)?.[1];
}

/** A delimited file, from its header on. */
export class Table {
  readonly file: string;
  readonly delimiter: string;
  /** As the file spells them. */
  readonly headers: string[];
  /** In the form of `columnName`, after renaming. */
  readonly columns: string[];
  readonly headerLine: number;
  readonly #fastMode: true | undefined;
  readonly #freeText: number | undefined;

  constructor(file: string, layout: Layout) {
    const header = findHeader(file, layout);
    this.file = file;
    this.delimiter = header.delimiter;
    this.headers = header.cells.map((cell) => cell.trim());
    this.columns = header.columns;
    this.headerLine = header.line;
    const unquoted = header.delimiter === layout.unquoted?.delimiter && !header.quoted ? layout.unquoted : undefined;
    this.#fastMode = unquoted && true;
    this.#freeText = unquoted?.freeText.map((name) => this.columns.indexOf(name)).find((index) => index >= 0);
    this.#checkHeader(layout);
  }

  /** The rows below the header, less empty ones, totals, comments and repeats of the header. */
  *rows(): Generator<Row> {
    const width = this.headers.length;
    for (const row of this.#allRows()) {
      const { cells, line } = row;
      if (cells.every((cell) => FILLER.test(cell)) || TOTALS.test(cells[0])) continue;
      if (cells.length < width && cells[0].startsWith('#')) continue;
      if (this.headers.every((header, index) => cells[index]?.trim() === header)) continue;
      if (cells.length > width && this.#freeText !== undefined) cells.splice(this.#freeText + 1, cells.length - width);
      if (cells.length > width && !cells.slice(width).every(isBlank))
        throw new InputError({
          file: this.file,
          line,
          message: `the row has ${cells.length} values and the header has ${width}`,
          remedy: `put quotes around values that hold ${JSON.stringify(this.delimiter)}`,
        });
      yield row;
    }
  }

  *#allRows(): Generator<Row> {
    const parser = new (papaparse().Parser)({ delimiter: this.delimiter, newline: '\n', fastMode: this.#fastMode });
    let line = this.headerLine + 1;
    let rest = '';
    for (const block of blocksAfter(this.file, this.headerLine)) {
      const text = rest + block;
      const { data, errors, meta }: ParseResult<string[]> = parser.parse(text, 0, true);
      const hasQuotes = text.includes('"');
      for (const [index, cells] of data.entries()) {
        if (errors[0]?.row === index) throw this.#badQuotes(line);
        yield { cells, line };
        line += hasQuotes ? cells.join().split('\n').length : 1;
      }
      rest = text.slice(meta.cursor);
      if (rest.length > LONGEST_ROW) break;
    }
    if (rest) throw this.#badQuotes(line);
  }

  #badQuotes(line: number): InputError {
    const remedy = 'close it at the end of the value, and double those inside it';
    return new InputError({ file: this.file, line, message: 'a quotation mark is not closed', remedy });
  }

  #checkHeader(layout: Layout): void {
    const place = { file: this.file, line: this.headerLine };
    const twice = this.columns.find((name, index) => layout.isColumn(name) && this.columns.indexOf(name) < index);
    if (twice) throw new InputError({ ...place, message: `two columns give "${twice}"`, remedy: 'rename one of them' });
    const present = this.headers.map(columnName);
    for (const pair of Object.entries(layout.renames)) {
      if (pair.some((side) => this.columns.includes(columnName(side)) && layout.isColumn(columnName(side)))) continue;
      const message = pair.some((side) => present.includes(columnName(side)))
        ? `neither "${pair[0]}" nor "${pair[1]}" is a column that this format reads`
        : `the header has neither "${pair[0]}" nor "${pair[1]}"`;
      throw new InputError({ ...place, field: 'spec.columns', message, remedy: 'write each as column: header' });
    }
  }
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

function* blocksAfter(file: string, lines: number): Generator<string> {
  let left = lines;
  for (const block of lineBlocks(file)) {
    let start = 0;
    for (; left > 0 && start < block.length; left--) start = block.indexOf('\n', start) + 1;
    if (start < block.length) yield block.slice(start);
  }
}

function findHeader(file: string, layout: Layout) {
  const { parse } = papaparse();
  const [block = ''] = lineBlocks(file);
  const candidates = block.split('\n', MOST_LINES_ABOVE_HEADER).flatMap((text, index) =>
    DELIMITERS.map((delimiter) => {
      const cells = parse<string[]>(text, { delimiter }).data[0] ?? [];
      const columns = renamed(cells.map(columnName), layout);
      const missing = layout.required
        .filter((group) => !group.some((name) => columns.includes(columnName(name))))
        .map(([name]) => name);
      return { line: index + 1, delimiter, cells, columns, missing, quoted: text.includes('"') };
    }),
  );
  const best = candidates.reduce((a, b) =>
    (b.missing.length - a.missing.length || a.cells.length - b.cells.length) < 0 ? b : a,
  );
  if (best.missing.length === 0) return best;
  if (isBlank(block)) throw new InputError({ file, message: 'the file is empty' });
  const [name] = best.missing;
  const header =
    nearestName(name, best.cells) ?? best.cells.find((cell) => cell.toLowerCase().includes(name)) ?? 'HEADER';
  throw new InputError({
    file,
    line: best.line,
    message: `the header (${best.cells.join(', ').slice(0, 200)}) has no ${best.missing.map((m) => `"${m}"`).join(' or ')} column`,
    remedy: layout.hint ?? `add it, or name it in the Trace with columns: {${name}: ${header.trim()}}, or set format`,
  });
}

/** A header that has been given another's name is no longer read. */
function renamed(headers: string[], layout: Layout): string[] {
  const names = new Map<string, string>();
  for (const pair of Object.entries(layout.renames)) {
    const [key, value] = pair.map(columnName);
    if (layout.isColumn(key) && headers.includes(value)) names.set(value, key);
    else if (layout.isColumn(value) && headers.includes(key)) names.set(key, value);
  }
  const taken = new Set(names.values());
  return headers.map((header) => names.get(header) ?? (taken.has(header) ? '' : header));
}
