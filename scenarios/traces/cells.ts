import { InputError, type Problem } from '../input-error.ts';
import { columnName, type Row, type Table } from './table.ts';
import { type DateOrder, evidentDateOrder, TimestampReader, yearLastDateIn } from './timestamps.ts';

/** The Trace's answers to what a file alone may leave open. */
export interface Conventions {
  dateOrder?: DateOrder;
  decimal?: '.' | ',';
}

/** A column's position, or -1 if the file lacks it. */
export type Column = number;

const MOST_PROBLEMS = 20;
const MISSING = /^(?:|-|#?n\/?a|nan|nat|null|none|unknown|<none>|\\N)$/i;
const NOT_A_NUMBER = /[^\d.,\s'’e+-]/i;
const PLAIN_NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i;
/** Either a fraction or a thousand and more, depending on who wrote it. */
const AMBIGUOUS_NUMBER = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const NUMBER_WITH = {
  '.': /^[-+]?(?:\d*|[1-9]\d{0,2}(?:[,\s'’]\d{3})+)(?:\.\d+)?(?:e[-+]?\d+)?$/i,
  ',': /^[-+]?(?:\d*|[1-9]\d{0,2}(?:[.\s'’]\d{3})+)(?:,\d+)?(?:e[-+]?\d+)?$/i,
};

/** Reads the cells of a table's current row, as people and spreadsheets spell them. */
export class Cells {
  readonly table: Table;
  readonly #conventions: Conventions;
  readonly #timestamps = new TimestampReader((date) => this.#dateOrder(date));
  readonly #numeric = new Set<Column>();
  #row: Row = { cells: [], line: 0 };

  constructor(table: Table, conventions: Conventions) {
    this.table = table;
    this.#conventions = { dateOrder: conventions.dateOrder, decimal: conventions.decimal };
  }

  get place(): { file: string; line: number } {
    return { file: this.table.file, line: this.#row.line };
  }

  /** The first of these columns that the file has. */
  column(...names: string[]): Column {
    return names.map((name) => this.table.columns.indexOf(columnName(name))).find((index) => index >= 0) ?? -1;
  }

  /** A column of numbers or times. Such columns show which conventions the file follows. */
  numericColumn(...names: string[]): Column {
    const column = this.column(...names);
    if (column >= 0) this.#numeric.add(column);
    return column;
  }

  /** Calls `read` on every row, then throws the problems that it met, the first of each column before any other. */
  forEachRow(read: () => void): void {
    const problems: Problem[] = [];
    for (this.#row of this.table.rows()) {
      try {
        read();
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (problems.push(...error.problems) >= MOST_PROBLEMS) break;
      }
    }
    // A wrong unit or convention is one mistake, however many rows have it.
    const distinct = problems.filter(
      ({ field, remedy }, index) => index === problems.findIndex((p) => p.field === field && p.remedy === remedy),
    );
    if (distinct.length > 0) throw new InputError(distinct);
  }

  text(column: Column): string | undefined {
    return column < 0 ? undefined : this.#row.cells[column]?.trim() || undefined;
  }

  /** The cell's text, unless it is one of the ways to say that there is no value. */
  value(column: Column): string | undefined {
    const text = this.text(column);
    return text === undefined || MISSING.test(text) ? undefined : text;
  }

  /** `text` as a number, with thousands separators and a decimal point or comma. */
  toNumber(text: string, column: Column): number | undefined {
    if (NOT_A_NUMBER.test(text)) return undefined;
    const isAmbiguous = text.length <= 8 && AMBIGUOUS_NUMBER.test(text);
    if (!isAmbiguous && PLAIN_NUMBER.test(text)) return finite(Number(text));
    const mark = isAmbiguous ? this.#decimalMark(text, column) : evidentDecimalMark(text);
    if (mark === undefined && !NUMBER_WITH['.'].test(text)) return undefined;
    return finite(Number(text.replace(mark === ',' ? /[.\s'’]/g : /[,\s'’]/g, '').replace(',', '.')));
  }

  /** A number that is not negative. */
  number(column: Column): number | undefined {
    const text = this.value(column);
    if (text === undefined) return undefined;
    const number = this.toNumber(text, column);
    return number !== undefined && number >= 0
      ? number
      : this.fail(column, 'is not a number of 0 or more', 'correct it');
  }

  toTimestamp(text: string): number | undefined {
    return this.#timestamps.read(text);
  }

  fail(column: Column, message: string, remedy: string): never {
    const text = this.text(column)?.slice(0, 80) ?? '';
    throw new InputError({ ...this.place, field: this.table.headers[column], message: `"${text}" ${message}`, remedy });
  }

  #decimalMark(text: string, column: Column): '.' | ',' {
    const { delimiter } = this.table;
    const mark = text.includes('.') ? '.' : ',';
    if (this.#conventions.decimal) return this.#conventions.decimal;
    if (mark === '.' && delimiter === ',') return mark;
    // Semicolons are what spreadsheets write where the comma is the decimal mark.
    const usual = (mark === ',') === (delimiter === ';') ? mark : undefined;
    this.#conventions.decimal = this.#search((cell) => evidentDecimalMark(cell.replace(/\s*[a-z]+$/i, ''))) ?? usual;
    const remedy = 'set decimal: "." or decimal: "," in the Trace';
    return this.#conventions.decimal ?? this.#stop(column, `"${text}" could be a fraction or thousands`, remedy);
  }

  #dateOrder(date: string): DateOrder {
    const dates = new Set<string>();
    this.#conventions.dateOrder ??= this.#search((cell) => {
      const found = yearLastDateIn(cell);
      if (found) dates.add(found);
      return found ? evidentDateOrder(found) : undefined;
    });
    // Within a single day the order makes no difference.
    if (dates.size === 1) this.#conventions.dateOrder ??= 'day-first';
    const column = this.#row.cells.findIndex((cell) => cell.includes(date));
    const remedy = 'set dateOrder: day-first or dateOrder: month-first in the Trace';
    return this.#conventions.dateOrder ?? this.#stop(column, `"${date}" could give the day or the month first`, remedy);
  }

  #stop(column: Column, message: string, remedy: string): never {
    throw new InputError({ ...this.place, field: this.table.headers[column], message, remedy });
  }

  /** Reads the file again, for the first cell that settles a convention. */
  #search<T>(evidence: (cell: string) => T | undefined): T | undefined {
    for (const { cells } of this.table.rows()) {
      for (const column of this.#numeric) {
        const found = evidence(cells[column]?.trim() ?? '');
        if (found) return found;
      }
    }
    return undefined;
  }
}

function evidentDecimalMark(text: string): '.' | ',' | undefined {
  const [point, comma] = [NUMBER_WITH['.'].test(text), NUMBER_WITH[','].test(text)];
  if (point === comma) return undefined;
  return point ? '.' : ',';
}

function finite(number: number): number | undefined {
  return Number.isFinite(number) ? number : undefined;
}
