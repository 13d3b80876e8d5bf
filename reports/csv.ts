import { stringify } from 'csv-stringify/sync';
import type { ResultKind, Write } from './results-folder.ts';
import { plain } from './text.ts';

export type Cell = string | number | null | undefined;

/** Rows as CSV text in which no name can act as a formula or a control sequence. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  const safe = rows.map((row) => row.map((cell) => (typeof cell === 'string' ? plain(cell) : cell)));
  return stringify(safe, { escape_formulas: true });
}

/** Neighbouring cells, encoded once for the many rows that share them. */
export function encodeCells(...cells: Cell[]): Uint8Array {
  return Buffer.from(toCsv([cells]).slice(0, -1));
}

/** A CSV result is known by its header, or by the columns that it always starts with. */
export function csvFile(name: string, columns: readonly string[]): ResultKind {
  return { name, begins: columns.join() };
}

const BATCH_BYTES = 1 << 18;
const LONGEST_NUMBER = 32;
const [COMMA, NEWLINE, POINT, DASH, ZERO] = Buffer.from(',\n.-0');
/** Text that csv-stringify would leave as it is. */
const PLAIN_TEXT = /^(\w[\w ./:-]*)?$/;

/**
 * Writes millions of rows. Text is quoted and escaped by csv-stringify, once for each distinct value,
 * and digits go straight into the buffer, which is several times faster than a call per row.
 */
export class CsvWriter {
  readonly #write: Write;
  readonly #words = new Map<string, Uint8Array>();
  #buffer = new Uint8Array(BATCH_BYTES);
  #length = 0;

  constructor(write: Write, columns: readonly string[]) {
    this.#write = write;
    write(toCsv([columns]));
  }

  cells(encoded: Uint8Array): void {
    const buffer = this.#roomFor(encoded.length + 1);
    let length = this.#length;
    for (let i = 0; i < encoded.length; i++) buffer[length++] = encoded[i];
    buffer[length] = COMMA;
    this.#length = length + 1;
  }

  /** Text from a small set, such as a state or a namespace. */
  word(text: string): void {
    this.cells(this.#encode(text));
  }

  /** Text that seldom repeats. */
  text(text: string): void {
    if (!PLAIN_TEXT.test(text)) {
      this.cells(encodeCells(text));
      return;
    }
    const buffer = this.#roomFor(text.length + 1);
    let length = this.#length;
    for (let i = 0; i < text.length; i++) buffer[length++] = text.charCodeAt(i);
    buffer[length] = COMMA;
    this.#length = length + 1;
  }

  /** `PREFIX-NUMBER`, without making the name. */
  numbered(prefix: string, number: number): void {
    const encoded = this.#encode(prefix);
    if (encoded.length !== prefix.length) {
      this.text(`${prefix}-${number}`);
      return;
    }
    this.cells(encoded);
    this.#buffer[this.#length - 1] = DASH;
    this.count(number);
  }

  /** A whole number that is not negative. */
  count(value: number): void {
    const buffer = this.#roomFor(LONGEST_NUMBER);
    this.#digits(value, 1);
    buffer[this.#length++] = COMMA;
  }

  /** Millionths of a unit, such as microseconds, written as a decimal. NaN leaves the cell empty. */
  millionths(value: number): void {
    const buffer = this.#roomFor(LONGEST_NUMBER);
    if (value === 0) buffer[this.#length++] = ZERO;
    else if (value > 0 && value < Infinity) {
      const whole = Math.floor(value / 1e6);
      const fraction = (value - whole * 1e6) | 0;
      this.#digits(whole, 1);
      if (fraction > 0) {
        buffer[this.#length++] = POINT;
        this.#digits(fraction, 6);
        while (buffer[this.#length - 1] === ZERO) this.#length--;
      }
    }
    buffer[this.#length++] = COMMA;
  }

  endRow(): void {
    this.#buffer[this.#length - 1] = NEWLINE;
  }

  flush(): void {
    this.#write(this.#buffer.subarray(0, this.#length));
    this.#length = 0;
  }

  #encode(word: string): Uint8Array {
    let encoded = this.#words.get(word);
    if (!encoded) {
      encoded = encodeCells(word);
      this.#words.set(word, encoded);
    }
    return encoded;
  }

  #digits(value: number, leastDigits: number): void {
    if (value >= 1e9) {
      this.#digits(Math.floor(value / 1e9), 1);
      this.#digits(value % 1e9, 9);
      return;
    }
    let rest = value | 0;
    let digits = 1;
    for (let limit = 10; limit <= rest; limit *= 10) digits++;
    const buffer = this.#buffer;
    const start = this.#length;
    this.#length = start + Math.max(digits, leastDigits);
    for (let at = this.#length - 1; at >= start; at--) {
      const tens = (rest / 10) | 0;
      buffer[at] = ZERO + rest - tens * 10;
      rest = tens;
    }
  }

  #roomFor(bytes: number): Uint8Array {
    if (this.#length + bytes > this.#buffer.length) {
      this.flush();
      if (bytes > this.#buffer.length) this.#buffer = new Uint8Array(bytes);
    }
    return this.#buffer;
  }
}
