import { counted } from '../../../sim/model/numbers.ts';
import { Cells, type Column } from '../cells.ts';
import type { History, JobState } from '../history.ts';
import type { ReadOptions } from '../options.ts';
import { columnName, type Layout, Table } from '../table.ts';
import { Moments, readSeconds } from '../times.ts';

const COLUMNS = {
  id: ['JobID', 'JobIDRaw'],
  submit: ['Submit'],
  start: ['Start'],
  end: ['End'],
  elapsed: ['Elapsed', 'ElapsedRaw'],
  state: ['State'],
  nodeList: ['NodeList'],
  allocated: ['AllocTRES'],
  requested: ['ReqTRES'],
  cpus: ['AllocCPUS', 'NCPUS'],
  requestedCpus: ['ReqCPUS'],
  nodes: ['AllocNodes', 'NNodes'],
  requestedNodes: ['ReqNodes'],
  memory: ['ReqMem'],
  gres: ['AllocGRES'],
  gresPerNode: ['ReqGRES'],
  class: ['class', 'Partition'],
  queue: ['queue'],
  namespace: ['namespace'],
};
type Columns = (name: keyof typeof COLUMNS) => Column;

const KNOWN = new Set(Object.values(COLUMNS).flat().map(columnName));
const LAYOUT: Omit<Layout, 'renames'> = {
  required: [
    COLUMNS.id,
    [...COLUMNS.submit, ...COLUMNS.start],
    [...COLUMNS.elapsed, ...COLUMNS.end],
    [...COLUMNS.allocated, ...COLUMNS.requested, ...COLUMNS.cpus, ...COLUMNS.requestedCpus],
  ],
  isColumn: (name) => KNOWN.has(name),
  unquoted: { delimiter: '|', freeText: ['submitline', 'jobname', 'comment', 'constraints'] },
  hint: 'export with: sacct -a -X -P -o JobID,Partition,State,Submit,Start,End,Elapsed,AllocTRES,ReqTRES',
};
const SIZE = /^(\d+(?:\.\d+)?)([KMGTP]?)([cn?]?)$/;
const MEBIBYTE = 2 ** 20;

/** The output of Slurm's `sacct -P`, with whichever columns it was asked for. Each node of a job becomes a pod. */
export function readSacct(file: string, options: ReadOptions, history: History): void {
  const cells = new Cells(new Table(file, { ...LAYOUT, renames: options.columns }), options);
  const positions = new Map(Object.entries(COLUMNS).map(([key, names]) => [key, cells.column(...names)]));
  const at: Columns = (name) => positions.get(name) ?? -1;
  for (const name of ['Submit', 'Start', 'End']) cells.numericColumn(name);
  const moments = new Moments(cells, true);
  let unevenJobs = 0;
  cells.forEachRow(() => {
    const id = cells.text(at('id')) ?? cells.fail(at('id'), 'is not a job ID', 'remove the row');
    // `123.batch` and `123.0` are steps inside job 123.
    if (id.includes('.')) return;
    const times = readTimes(cells, moments, at);
    const { nodes, cpus, memory, gpus } = readTotals(cells, at);
    if (gpus % nodes !== 0) unevenJobs++;
    const perPod = (total: number) => Math.ceil(total / nodes);
    const requests = { cpu: perPod(cpus * 1000), memory: perPod(memory), 'nvidia.com/gpu': perPod(gpus) };
    const profile = {
      class: cells.text(at('class')),
      queue: cells.text(at('queue')),
      namespace: cells.text(at('namespace')),
    };
    const job = { ...times, name: `${options.name}-${id}`, pods: cpus > 0 ? nodes : 0, requests };
    history.add(job, profile, cells.place, `${id} ${times.submit}`);
  });
  history.dated = true;
  if (unevenJobs > 0)
    history.notes.push(`the GPUs of ${counted(unevenJobs, 'job')} do not divide among the nodes, and were rounded up`);
}

function readTimes(cells: Cells, moments: Moments, at: Columns) {
  const [submit, start, end] = [moments.read(at('submit')), moments.read(at('start')), moments.read(at('end'))];
  const from = at('start') < 0 ? submit : start;
  const short = /^(\d\d):(\d\d)$/.exec(cells.text(at('elapsed')) ?? '');
  const elapsed = short ? Number(short[1]) * 60 + Number(short[2]) : readSeconds(cells, at('elapsed'));
  const duration = elapsed ?? (end === undefined || from === undefined ? undefined : end - from);
  const name = cells.text(at('state'));
  // A job cancelled in the queue gets its end as its start.
  const hasNoNodes =
    cells.text(at('nodeList')) === 'None assigned' || (name?.startsWith('CANCELLED') && duration === 0);
  let state: JobState = 'finished';
  if (name === undefined ? at('end') >= 0 && end === undefined : /^(?:R|RUNNING|S|SUSPENDED)$/.test(name))
    state = 'running';
  if (hasNoNodes || name === 'PENDING' || (at('start') >= 0 && start === undefined && !duration))
    return { submit, state: 'waiting' as const };
  return { submit, start, duration, state };
}

/** What the job was given, or else what it asked for, over all its nodes. */
function readTotals(cells: Cells, at: Columns) {
  const [allocated, requested] = [readTres(cells, at('allocated')), readTres(cells, at('requested'))];
  const count = (column: Column) => sizeOf(cells, column, cells.value(column), 1);
  const nodes = Math.ceil(allocated.nodes || count(at('nodes')) || requested.nodes || count(at('requestedNodes')) || 1);
  const cpus = allocated.cpus || count(at('cpus')) || requested.cpus || count(at('requestedCpus'));
  const stated = cells.value(at('memory'));
  const times = stated?.endsWith('c') ? cpus : stated?.endsWith('n') ? nodes : 1;
  const memory = allocated.memory || requested.memory || times * sizeOf(cells, at('memory'), stated, MEBIBYTE);
  const gpus =
    allocated.gpus ||
    gresGpus(cells.value(at('gres'))) ||
    requested.gpus ||
    nodes * gresGpus(cells.value(at('gresPerNode')));
  return { nodes, cpus, memory, gpus };
}

/** A list such as `cpu=8,gres/gpu=1,gres/gpu:a100=1,mem=48G,node=1`. */
function readTres(cells: Cells, column: Column) {
  const totals = { nodes: 0, cpus: 0, memory: 0, gpus: 0 };
  let typedGpus = 0;
  for (const item of cells.value(column)?.split(',') ?? []) {
    const [key, value] = item.trim().split('=');
    if (value === undefined) cells.fail(column, 'is not a list of TRES', 'it should read like cpu=8,mem=48G,node=1');
    if (key === 'node') totals.nodes = sizeOf(cells, column, value, 1);
    else if (key === 'cpu') totals.cpus = sizeOf(cells, column, value, 1);
    else if (key === 'mem') totals.memory = sizeOf(cells, column, value, MEBIBYTE);
    else if (key === 'gres/gpu') totals.gpus = sizeOf(cells, column, value, 1);
    else if (key.startsWith('gres/gpu:')) typedGpus += sizeOf(cells, column, value, 1);
  }
  totals.gpus ||= typedGpus;
  return totals;
}

/** Older releases write `gpu:2` or `gpu:v100:2`. */
function gresGpus(text: string | undefined): number {
  const gpus = text?.split(',').filter((item) => /^gpu(?::|$)/.test(item)) ?? [];
  return gpus.reduce((sum, item) => sum + Number(/:(\d+)$/.exec(item)?.[1] ?? 1), 0);
}

/** Slurm's suffixes are powers of 1024, for counts too. A number without one counts `unit`. */
function sizeOf(cells: Cells, column: Column, text: string | undefined, unit: number): number {
  if (text === undefined) return 0;
  const [, digits, suffix] =
    SIZE.exec(text) ?? cells.fail(column, 'is not an amount', 'it should read like 8, 48G or 2800Mc');
  return Math.round(Number(digits) * (suffix ? 2 ** (10 * ('KMGTP'.indexOf(suffix) + 1)) : unit));
}
