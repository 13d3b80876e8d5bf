import { ValueError } from './value-error.ts';

export type Quantity = string | number;
export type ResourceList<Value = Quantity> = Readonly<Record<string, Value>>;
export type QuantityFormat = 'DecimalSI' | 'BinarySI' | 'DecimalExponent';

interface ExactQuantity {
  /** Billionths, the API's own precision. */
  nanos: bigint;
  format: QuantityFormat;
}

const NANOS = 1_000_000_000n;
const DECIMAL_SUFFIXES = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];
const BINARY_SUFFIXES = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];
const SYNTAX = /^([+-]?)(\d{0,40})(?:\.(\d{0,40}))?(?:[eE]([+-]?\d{1,2})|([KMGTPE]i)|([numkMGTPE]))?$/;

function divideUp(value: bigint, divisor: bigint): bigint {
  return value > 0n ? (value + divisor - 1n) / divisor : value / divisor;
}

export function parseQuantity(quantity: Quantity): ExactQuantity {
  const [, sign, whole = '', fraction = '', exponent, binary, decimal] = SYNTAX.exec(String(quantity).trim()) ?? [];
  if (whole + fraction === '')
    throw new ValueError(`"${quantity}" is not a quantity: write a number with a suffix such as 500m, 2, 512Mi or 4G`);
  const power = (exponent ? Number(exponent) + 9 : 3 * DECIMAL_SUFFIXES.indexOf(decimal ?? '')) - fraction.length;
  const digits = BigInt(whole + fraction) << BigInt(10 * BINARY_SUFFIXES.indexOf(binary ?? ''));
  const nanos = power < 0 ? divideUp(digits, 10n ** BigInt(-power)) : digits * 10n ** BigInt(power);
  const format = binary ? 'BinarySI' : exponent ? 'DecimalExponent' : 'DecimalSI';
  return { nanos: sign === '-' ? -nanos : nanos, format };
}

function nanosPerUnit(resource: string): bigint {
  return resource === 'cpu' ? NANOS / 1000n : NANOS;
}

/** A quantity as the scheduler counts it: millicores of cpu, whole units of anything else, rounded up. */
export function amountOf(resource: string, quantity: Quantity): number {
  return Number(divideUp(parseQuantity(quantity).nanos, nanosPerUnit(resource)));
}

/** The API server's spelling: the largest suffix of the same family that loses nothing. */
export function formatQuantity({ nanos, format }: ExactQuantity): string {
  if (nanos === 0n) return '0';
  const isBinary = format === 'BinarySI' && nanos % NANOS === 0n && (nanos < 0n ? -nanos : nanos) >= 1024n * NANOS;
  const [base, suffixes] = isBinary ? [1024n, BINARY_SUFFIXES] : [1000n, DECIMAL_SUFFIXES];
  let digits = isBinary ? nanos / NANOS : nanos;
  let step = 0;
  for (; step < suffixes.length - 1 && digits % base === 0n; step++) digits /= base;
  return format === 'DecimalExponent' && step !== 3 ? `${digits}e${3 * step - 9}` : `${digits}${suffixes[step]}`;
}

export function isBytes(resource: string): boolean {
  return resource === 'memory' || resource.endsWith('storage') || resource.startsWith('hugepages-');
}

/** The inverse of `amountOf`. By default bytes get a binary suffix where one fits. */
export function formatAmount(resource: string, amount: number, format?: QuantityFormat): string {
  const nanos = BigInt(Math.round(amount)) * nanosPerUnit(resource);
  const isBinary = isBytes(resource) && amount % 1024 === 0 && (amount % 1e6 !== 0 || amount % 2 ** 20 === 0);
  return formatQuantity({ nanos, format: format ?? (isBinary ? 'BinarySI' : 'DecimalSI') });
}
