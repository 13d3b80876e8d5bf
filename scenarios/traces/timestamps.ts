export type DateOrder = 'day-first' | 'month-first';

interface CalendarDate {
  year: number;
  month: number;
  day: number;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)T?(\d\d)(\d\d)(\d\d)(Z|[+-]\d{4})?$/;
const CLOCK = /(?:^|[T\s_])(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?/i;
/** An offset, with the zone's name that Go and JavaScript print after it. */
const ZONE = /^\s*(?:Z|UTC|GMT)?\s*(?:([+-])(\d\d?):?(\d\d)?(?:\s+[A-Z]{2,5}|\s*\(.*\)|\[.*\])?)?(\s+\d{4})?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$/;
const YEAR_LAST = /^(\d{1,2})([-/.])(\d{1,2})\2(\d{4}|\d\d)(?!\d)/;
const DAY_THEN_NAME = /^(?:[a-z]+,?\s+)?(\d{1,2})(?:st|nd|rd|th|\.)?[-\s/]+([a-z]{3,9})\.?,?[-\s/]+(\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?:[a-z]+,?\s+)?([a-z]{3,9})\.?\s+(\d{1,2})(?:st|nd|rd|th)?,?\s+(\d{4})$/i;

/**
 * Reads the usual spellings of a date and time as seconds since 1970; a time with no zone is UTC.
 * `dateOrder` is asked only about dates such as 01/02/2024.
 */
export class TimestampReader {
  readonly #dateOrder: (text: string) => DateOrder;
  // Neighbouring rows mostly share their date.
  readonly #midnights = new Map<string, number | undefined>();

  constructor(dateOrder: (text: string) => DateOrder) {
    this.#dateOrder = dateOrder;
  }

  read(text: string): number | undefined {
    const clock = CLOCK.exec(text);
    if (!clock)
      return COMPACT.test(text) ? this.read(text.replace(COMPACT, '$1-$2-$3T$4:$5:$6$7')) : this.#midnight(text);
    const zone = ZONE.exec(text.slice(clock.index + clock[0].length));
    if (!zone) return undefined;
    const [, sign, offsetHours = 0, offsetMinutes = 0, trailingYear = ''] = zone;
    const midnight = this.#midnight(text.slice(0, clock.index) + trailingYear);
    const time = secondsOfDay(clock);
    if (midnight === undefined || time === undefined) return undefined;
    return midnight + time - (sign === '-' ? -1 : 1) * (Number(offsetHours) * 3600 + Number(offsetMinutes) * 60);
  }

  #midnight(text: string): number | undefined {
    if (!this.#midnights.has(text)) {
      const date = this.#date(text.replace(/(,|\s+at)?\s*$/, '').trimStart());
      this.#midnights.set(text, date && midnightOf(date));
    }
    return this.#midnights.get(text);
  }

  #date(text: string): CalendarDate | undefined {
    let match = YEAR_FIRST.exec(text);
    if (match) return dateOf(match[1], Number(match[2]), match[3]);
    match = DAY_THEN_NAME.exec(text);
    if (match) return dateOf(match[3], monthNamed(match[2]), match[1]);
    match = NAME_THEN_DAY.exec(text);
    if (match) return dateOf(match[3], monthNamed(match[1]), match[2]);
    match = YEAR_LAST.exec(text);
    if (!match || match[0] !== text) return undefined;
    const [, first, , second, year] = match;
    return this.#dateOrder(text) === 'day-first'
      ? dateOf(year, Number(second), first)
      : dateOf(year, Number(first), second);
  }
}

/** The date at the start of `text`, if it is written with its year last. */
export function yearLastDateIn(text: string): string | undefined {
  return YEAR_LAST.exec(text)?.[0];
}

/** The only order in which a year-last date can be read, if there is but one. Dots are used day first. */
export function evidentDateOrder(date: string): DateOrder | undefined {
  const [first, second] = date.split(/\D/).map(Number);
  if (second > 12) return 'month-first';
  return first > 12 || date.includes('.') ? 'day-first' : undefined;
}

function monthNamed(name: string): number {
  return MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;
}

function dateOf(year: string, month: number, day: string): CalendarDate {
  const century = year.length === 4 ? 0 : Number(year) < 69 ? 2000 : 1900;
  return { year: century + Number(year), month, day: Number(day) };
}

function midnightOf({ year, month, day }: CalendarDate): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() / 1000 : undefined;
}

function secondsOfDay(clock: RegExpExecArray): number | undefined {
  const hour = Number(clock[1]);
  const minute = Number(clock[2]);
  const second = Number(clock[3]?.replace(',', '.') ?? 0);
  const half = clock[4];
  if (hour > (half ? 12 : 24) || minute > 59 || second >= 61) return undefined;
  const hours = half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  return hours * 3600 + minute * 60 + second;
}
