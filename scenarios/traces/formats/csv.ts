import { amountOf, isBytes, parseQuantity } from '../../../sim/model/quantity.ts';
import { ValueError } from '../../../sim/model/value-error.ts';
import { InputError } from '../../input-error.ts';
import { nearestName } from '../../nearest-name.ts';
import { Cells, type Column } from '../cells.ts';
import type { History, JobState, Profile } from '../history.ts';
import type { ReadOptions } from '../options.ts';
import { columnName, Table, unitInHeader } from '../table.ts';
import { Moments, readSeconds, toSeconds } from '../times.ts';

const RESOURCE_COLUMNS = new Map([
  ['cpu', 'cpu'],
  ['memory', 'memory'],
  ['gpu', 'nvidia.com/gpu'],
  ['ephemeralstorage', 'ephemeral-storage'],
]);
const COLUMNS = [
  ...['submit', 'duration', 'start', 'end', 'name', 'namespace', 'queue', 'priority', 'class'],
  ...['nodeselector', 'gang', 'pods', ...RESOURCE_COLUMNS.keys()],
];
const EXTENDED_RESOURCE = /^[a-z0-9-]+(?:\.[a-z0-9-]+)+\/[\w.-]+$/;
/** No container runs in less, so a smaller number counts something larger than bytes. */
const FEWEST_BYTES = 1e6;
const PLAIN_UNIT = /^(?:cores?|v?cpus?|gpus?|count|bytes|b|utc|iso.*|per pod)$/i;

/** Kubecast's own format: a header, then a job on each row. */
export function readCsv(file: string, options: ReadOptions, history: History): void {
  const isColumn = (name: string) => COLUMNS.includes(name) || EXTENDED_RESOURCE.test(name);
  const table = new Table(file, { required: [['submit'], ['duration', 'end']], renames: options.columns, isColumn });
  const ignored = table.headers.filter((header, index) => header !== '' && !isColumn(table.columns[index]));
  if (ignored.length > 0) history.notes.push(ignoredColumnsNote(ignored));

  const cells = new Cells(table, options);
  const units = unitsOf(table, options);
  const moments = new Moments(cells, history.length > 0 ? history.dated : undefined);
  const readTimes = timesReader(cells, moments, units);
  const readRequests = requestsReader(cells, units);
  const readProfile = profileReader(cells);
  const [name, pods] = [cells.column('name'), cells.numericColumn('pods')];
  cells.forEachRow(() => {
    const count = cells.number(pods) ?? 1;
    if (!Number.isInteger(count)) cells.fail(pods, 'is not a whole number', 'give the number of pods');
    const { submit, start, duration, state } = readTimes();
    const job = { name: cells.text(name), submit, start, duration, state, pods: count, requests: readRequests() };
    history.add(job, readProfile(), cells.place);
  });
  history.dated = moments.dated ?? false;
  if (!history.dated && !units.has('submit') && areSerialDates(history.submit)) {
    const remedy =
      'set units: {submit: d} (and start, end) in the Trace if they are, or {submit: s} if they are seconds';
    throw new InputError({ file, field: 'submit', message: "the times look like a spreadsheet's day numbers", remedy });
  }
}

/** By column: the Trace's `units`, or else what the header says, as in `duration (min)`. */
function unitsOf({ headers, columns }: Table, options: ReadOptions): Map<string, string> {
  const units = new Map<string, string>();
  for (const [index, header] of headers.entries()) {
    const unit = unitInHeader(header);
    if (unit && !PLAIN_UNIT.test(unit)) units.set(columns[index], unit.replace(/^milli(?:core|cpu)s?$/i, 'm'));
  }
  for (const [column, unit] of Object.entries(options.units)) units.set(columnName(column), unit);
  return units;
}

/** Spreadsheets count days from 1900, so that the years from 2000 to 2060 are these numbers. */
function areSerialDates(times: Float64Array): boolean {
  return times.every((time) => !(time < 36_526 || time > 58_441)) && times.some((time) => time % 1 > 0);
}

function ignoredColumnsNote(headers: string[]): string {
  const hints = headers.flatMap((header) => {
    const name = columnName(header);
    const column =
      nearestName(name, COLUMNS) ?? COLUMNS.find((c) => name.includes(c) || (name.length > 2 && c.startsWith(name)));
    return column ? [`${column}: ${header}`] : [];
  });
  const remedy = hints.length > 0 ? `; if they matter, map them with columns: {${hints.join(', ')}}` : '';
  return `these columns are not read: ${headers.join(', ')}${remedy}`;
}

function timesReader(cells: Cells, moments: Moments, units: Map<string, string>) {
  const [submit, start, end, duration] = ['submit', 'start', 'end', 'duration'].map((name) => {
    const unit = units.get(name);
    const seconds = unit === undefined ? undefined : toSeconds(`1${unit}`);
    if (unit !== undefined && !seconds)
      throw new InputError({
        file: cells.table.file,
        field: name,
        message: `"${unit}" is not a unit of time`,
        remedy: `set units: {${name}: s} in the Trace, or us, ms, m, h or d`,
      });
    return { column: cells.numericColumn(name), unit: seconds };
  });
  return () => {
    const submitted = moments.read(submit.column, submit.unit);
    const started = moments.read(start.column, start.unit);
    const ended = moments.read(end.column, end.unit);
    const from = start.column < 0 ? submitted : started;
    const span = ended === undefined || from === undefined ? undefined : ended - from;
    const lasted = readSeconds(cells, duration.column, duration.unit) ?? span;
    let state: JobState = 'finished';
    if (lasted === undefined && start.column >= 0) state = started === undefined ? 'waiting' : 'running';
    return { submit: submitted, start: started, duration: lasted, state };
  };
}

function requestsReader(cells: Cells, units: Map<string, string>): () => Record<string, number> {
  const resources = cells.table.columns.toSorted().flatMap((name) => {
    const resource = RESOURCE_COLUMNS.get(name) ?? (EXTENDED_RESOURCE.test(name) ? name : undefined);
    if (resource === undefined) return [];
    return [{ resource, column: cells.numericColumn(name), unit: units.get(name), amounts: new Map<string, number>() }];
  });
  return () => {
    const requests: Record<string, number> = {};
    for (const { resource, column, unit, amounts } of resources) {
      const text = cells.value(column);
      if (text === undefined) continue;
      let amount = amounts.get(text);
      if (amount === undefined) {
        amount = readAmount(cells, column, resource, unit);
        if (amounts.size < 10_000) amounts.set(text, amount);
      }
      // `gpu` and `nvidia.com/gpu` are one resource.
      requests[resource] = Math.max(amount, requests[resource] ?? 0);
    }
    return requests;
  };
}

function readAmount(cells: Cells, column: Column, resource: string, unit = ''): number {
  const [, digits, suffix = ''] = /^(.*\d)\s*([a-zA-Z]*)$/.exec(cells.text(column) ?? '') ?? [];
  const number = digits ? cells.toNumber(digits, column) : undefined;
  if (number === undefined || number < 0) cells.fail(column, 'is not a quantity', 'write it like 2, 500m or 16Gi');
  const quantity = `${number}${(suffix || unit).replace(/(?<=i)B$/, '')}`;
  const amount = amountOrUndefined(resource, quantity);
  if (amount === undefined)
    cells.fail(
      column,
      `has the unknown unit "${suffix || unit}"`,
      'use m, k, M, G, T, or Ki, Mi, Gi, Ti for powers of 1024',
    );
  if (isBytes(resource) && amount > 0 && amount < FEWEST_BYTES)
    cells.fail(
      column,
      'is too small to be bytes',
      `add a unit such as Mi or Gi, or set units: {${cells.table.columns[column]}: Mi} in the Trace`,
    );
  if (resource.includes('/') && parseQuantity(quantity).nanos % 1_000_000_000n !== 0n)
    cells.fail(column, 'is not a whole number', 'round it up: Kubernetes gives out whole devices');
  return amount;
}

function amountOrUndefined(resource: string, quantity: string): number | undefined {
  try {
    return amountOf(resource, quantity);
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

function profileReader(cells: Cells): () => Profile {
  const [namespace, queue, className, nodeSelector, gang] = ['namespace', 'queue', 'class', 'nodeSelector', 'gang'].map(
    (name) => cells.column(name),
  );
  const priority = cells.column('priority');
  return () => ({
    namespace: cells.text(namespace),
    queue: cells.text(queue),
    priority: readPriority(cells, priority),
    class: cells.text(className)?.normalize(),
    gang: readBoolean(cells, gang),
    nodeSelector: cells.value(nodeSelector),
  });
}

function readPriority(cells: Cells, column: Column): number | string | undefined {
  const text = cells.value(column);
  // A priority is whole, so a separator before three digits marks thousands.
  const number = text === undefined ? undefined : cells.toNumber(text.replace(/[.,](?=\d{3}\b)/g, ''), column);
  if (number === undefined) return text;
  if (Number.isInteger(number) && Math.abs(number) <= 1e9) return number;
  return cells.fail(column, 'is not a priority', 'give a whole number up to 1000000000, or the name of a class');
}

function readBoolean(cells: Cells, column: Column): boolean | undefined {
  const text = cells.value(column);
  if (text === undefined) return undefined;
  if (/^(?:true|t|yes|y|1(?:\.0)?)$/i.test(text)) return true;
  if (/^(?:false|f|no|n|0(?:\.0)?)$/i.test(text)) return false;
  return cells.fail(column, 'is neither true nor false', 'write true or false');
}
