import { parseDuration, SECOND } from '../../sim/model/duration.ts';
import { ValueError } from '../../sim/model/value-error.ts';
import type { Cells, Column } from './cells.ts';

/** `1:30:00`, with days as Slurm (`2-01:30:00`), Python (`2 days, 1:30:00`) or .NET (`2.01:30:00`) write them. */
const CLOCK_SPAN = /^(?:(\d+)(?:[-.]|\s*days?,?\s*))?(\d+):([0-5]?\d):([0-5]?\d(?:[.,]\d+)?)$/;
const ISO_SPAN = /^P(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;
const UNIT_WORD = /\s*(?:(d)ays?|(h)(?:ou)?rs?|(m)in(?:ute)?s?|(s)ec(?:ond)?s?)\b\.?,?/g;

/** Larger numbers are dates, as no trace spans 19 years. */
const EARLIEST_EPOCH_SECONDS = 6e8;
const LATEST_EPOCH_SECONDS = 1e10;

/** A length of time in seconds, from anything but a bare number. */
export function toSeconds(text: string): number | undefined {
  const parts = CLOCK_SPAN.exec(text) ?? (/\d/.test(text) ? ISO_SPAN.exec(text) : null);
  if (parts) {
    const [days, hours, minutes, seconds] = parts.slice(1).map((part = '0') => Number(part.replace(',', '.')));
    const total = ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
    return Number.isNaN(total) ? undefined : total;
  }
  try {
    const spelled = text.replace(UNIT_WORD, '$1$2$3$4').replace(/(?<=[a-z])\s+|\s+(?=[a-z])/g, '');
    return (
      parseDuration(spelled.replace(/^-/, '').replace(/,(?!\d{3})/, '.')) / (text.startsWith('-') ? -SECOND : SECOND)
    );
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** A cell that holds a length of time, in seconds. A bare number counts `unit` seconds. */
export function readSeconds(cells: Cells, column: Column, unit = 1): number | undefined {
  const text = cells.value(column);
  if (text === undefined) return undefined;
  const number = cells.toNumber(text, column);
  const seconds = number === undefined ? toSeconds(text) : number * unit;
  if (seconds !== undefined) return seconds;
  if (/^\d+:\d\d$/.test(text))
    cells.fail(column, 'could be hours and minutes, or minutes and seconds', 'write HH:MM:SS');
  return cells.fail(column, 'is not a duration', 'write seconds, or a form such as 90s, 1h30m or 01:30:00');
}

/** Reads the moments of one trace, which are all dates or all offsets from time 0. */
export class Moments {
  /** Undefined until a moment has been read. */
  dated: boolean | undefined;
  readonly #cells: Cells;

  constructor(cells: Cells, dated: boolean | undefined) {
    this.#cells = cells;
    this.dated = dated;
  }

  /** In seconds. A bare number counts `unit` seconds. */
  read(column: Column, unit?: number): number | undefined {
    const cells: Cells = this.#cells;
    const text = cells.value(column);
    if (text === undefined) return undefined;
    // Fourteen digits spell a date; as a count of milliseconds they would be six centuries away.
    const number = /^(?:19|20)\d{12}$/.test(text) ? undefined : cells.toNumber(text, column);
    const date = number === undefined ? cells.toTimestamp(text) : epochSeconds(number, unit);
    const time = date ?? (number === undefined ? toSeconds(text) : number * (unit ?? 1));
    if (time === undefined)
      cells.fail(column, 'is not a time', 'write seconds, a duration or a date such as 2025-03-01T14:30:00Z');
    this.dated ??= date !== undefined;
    if (this.dated !== (date !== undefined))
      cells.fail(
        column,
        `is ${this.dated ? 'an offset among dates' : 'a date among offsets'}`,
        'give every time in one way, such as 2025-03-01T14:30:00Z',
      );
    return time;
  }
}

/** Seconds since 1970, if the number can only be that many seconds, or milli-, micro- or nanoseconds. */
function epochSeconds(number: number, unit: number | undefined): number | undefined {
  let seconds = number * (unit ?? 1);
  while (unit === undefined && seconds >= LATEST_EPOCH_SECONDS) seconds /= 1000;
  return number * (unit ?? 1) >= EARLIEST_EPOCH_SECONDS ? seconds : undefined;
}
