import { Drawn, type Draws, NO_DRAWS } from '../model/draws.ts';
import { formatAmount, formatQuantity, parseQuantity, type Quantity, type QuantityFormat } from '../model/quantity.ts';

const NANOS_PER_MILLI = 1_000_000n;
enum Form {
  Fixed = 0,
  Drawn = 1,
  Sum = 2,
  Larger = 3,
}

export function formatMilli(milli: number, format: QuantityFormat): string {
  return formatQuantity({ nanos: BigInt(Math.round(milli)) * NANOS_PER_MILLI, format });
}

/**
 * A quantity that may depend on a submission's draws, in thousandths: the API server rounds up to those. Sums of fixed
 * amounts are worked out at once, so a template's amounts cost next to nothing for each pod.
 */
export class Amount {
  readonly #form: number;
  /** The value if it is fixed, or thousandths for each unit that is drawn. */
  readonly #milli: number;
  readonly #format: QuantityFormat;
  readonly #variable: Drawn | undefined;
  readonly #parts: readonly Amount[];

  private constructor(form: number, milli: number, format: QuantityFormat, variable?: Drawn, parts: Amount[] = []) {
    this.#form = form;
    this.#milli = milli;
    this.#format = format;
    this.#variable = variable;
    this.#parts = parts;
  }

  static of(quantity: Quantity | Drawn): Amount {
    if (quantity instanceof Drawn)
      return new Amount(Form.Drawn, quantity.unit === 'cpu' ? 1 : 1000, 'DecimalSI', quantity);
    const { nanos, format } = parseQuantity(quantity);
    const roundedUp = (nanos + (nanos < 0n ? -1n : 1n) * (NANOS_PER_MILLI - 1n)) / NANOS_PER_MILLI;
    return new Amount(Form.Fixed, Number(roundedUp), format);
  }

  get isDrawn(): boolean {
    return this.#form !== Form.Fixed;
  }

  get variables(): Drawn[] {
    return this.#variable ? [this.#variable] : this.#parts.flatMap((part) => part.variables);
  }

  plus(other: Amount): Amount {
    return this.#combine(Form.Sum, other);
  }

  max(other: Amount): Amount {
    return this.#combine(Form.Larger, other);
  }

  #combine(form: number, other: Amount): Amount {
    const result = new Amount(form, 0, this.#format, undefined, [this, other]);
    return this.isDrawn || other.isDrawn ? result : new Amount(Form.Fixed, result.milli(), result.format());
  }

  milli(draws: Draws = NO_DRAWS): number {
    if (this.#form === Form.Fixed) return this.#milli;
    if (this.#variable) return draws[this.#variable.slot] * this.#milli;
    const first = this.#parts[0].milli(draws);
    const second = this.#parts[1].milli(draws);
    return this.#form === Form.Sum ? first + second : Math.max(first, second);
  }

  /** A sum keeps the family of its first part that is not zero. */
  format(draws: Draws = NO_DRAWS): QuantityFormat {
    if (this.#form === Form.Fixed) return this.#format;
    if (this.#variable)
      return formatAmount(this.#variable.unit, draws[this.#variable.slot]).endsWith('i') ? 'BinarySI' : 'DecimalSI';
    const [first, second] = this.#parts;
    const isSecond = this.#form === Form.Sum ? first.milli(draws) === 0 : second.milli(draws) > first.milli(draws);
    return (isSecond ? second : first).format(draws);
  }

  /** As the API server prints it. */
  text(draws: Draws = NO_DRAWS): string {
    return formatMilli(this.milli(draws), this.format(draws));
  }
}

/** By resource name. */
export type Amounts = ReadonlyMap<string, Amount>;

export function amountsOf(list: Readonly<Record<string, Quantity | Drawn>> | undefined): Amounts {
  const amounts = new Map<string, Amount>();
  if (list) for (const name of Object.keys(list).sort()) amounts.set(name, Amount.of(list[name]));
  return amounts;
}

function merge(first: Amounts, second: Amounts, join: (a: Amount, b: Amount) => Amount): Amounts {
  if (first.size === 0 || second.size === 0) return first.size === 0 ? second : first;
  const merged = new Map(first);
  for (const [name, amount] of second) {
    const earlier = merged.get(name);
    merged.set(name, earlier ? join(earlier, amount) : amount);
  }
  return merged;
}

export const NO_AMOUNTS: Amounts = new Map();
export const sumOf = (first: Amounts, second: Amounts) => merge(first, second, (a, b) => a.plus(b));
export const maxOf = (first: Amounts, second: Amounts) => merge(first, second, (a, b) => a.max(b));
/** `fallback` fills only the resources that `stated` lacks. */
export const orElse = (stated: Amounts, fallback: Amounts) => merge(stated, fallback, (a) => a);

export function only(amounts: Amounts, isWanted: (resource: string) => boolean): Amounts {
  return new Map([...amounts].filter(([resource]) => isWanted(resource)));
}
