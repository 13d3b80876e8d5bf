import { counted } from '../../../sim/model/numbers.ts';
import { formatAmount } from '../../../sim/model/quantity.ts';
import { Cells } from '../cells.ts';
import type { History, JobState } from '../history.ts';
import type { ReadOptions } from '../options.ts';
import { columnName, Table } from '../table.ts';

const GPU_MODEL_LABEL = 'alibabacloud.com/gpu-card-model';
const MEBIBYTE = 2 ** 20;
const POD_COLUMNS = ['name', 'num_gpu', 'gpu_milli', 'gpu_spec', 'qos', 'pod_phase', 'scheduled_time', 'deletion_time'];
const KNOWN = new Set(
  [...POD_COLUMNS, 'creation_time', 'cpu_milli', 'memory_mib', 'sn', 'gpu', 'model'].map(columnName),
);
const REQUIRED = [['cpu_milli'], ['memory_mib'], ['creation_time', 'sn'], ['deletion_time', 'sn'], ['num_gpu', 'gpu']];

/** A pod list or a node list of Alibaba's cluster-trace-gpu-v2023. The header says which. */
export function readOpenb(file: string, options: ReadOptions, history: History): void {
  const table = new Table(file, { required: REQUIRED, renames: options.columns, isColumn: (name) => KNOWN.has(name) });
  const cells = new Cells(table, options);
  if (cells.column('sn') >= 0) readNodes(cells, history);
  else readPods(cells, history);
}

function readNodes(cells: Cells, history: History): void {
  const [name, model] = [cells.column('sn'), cells.column('model')];
  const [cpu, memory, gpu] = ['cpu_milli', 'memory_mib', 'gpu'].map((column) => cells.numericColumn(column));
  cells.forEachRow(() => {
    const [gpus, gpuModel] = [cells.number(gpu), cells.value(model)];
    const allocatable = {
      cpu: formatAmount('cpu', cells.number(cpu) ?? 0),
      memory: formatAmount('memory', (cells.number(memory) ?? 0) * MEBIBYTE),
      ...(gpus ? { 'nvidia.com/gpu': String(gpus) } : {}),
    };
    const metadata = {
      name: cells.text(name) ?? cells.fail(name, 'is not a name', 'give every node a name'),
      labels: gpuModel ? { [GPU_MODEL_LABEL]: gpuModel } : {},
    };
    history.nodes.push({
      value: { apiVersion: 'v1', kind: 'Node', metadata, status: { allocatable } },
      place: cells.place,
    });
  });
}

function readPods(cells: Cells, history: History): void {
  const [name, models, qos, phase] = ['name', 'gpu_spec', 'qos', 'pod_phase'].map((column) => cells.column(column));
  const [cpu, memory, gpu, gpuShare, created, scheduled, deleted] = [
    ...['cpu_milli', 'memory_mib', 'num_gpu', 'gpu_milli', 'creation_time', 'scheduled_time', 'deletion_time'],
  ].map((column) => cells.numericColumn(column));
  let sharing = 0;
  cells.forEachRow(() => {
    const [submit, start, end] = [cells.number(created), cells.number(scheduled), cells.number(deleted)];
    const from = scheduled < 0 && cells.text(phase) !== 'Pending' ? submit : start;
    const state: JobState = from === undefined ? 'waiting' : end === undefined ? 'running' : 'finished';
    const duration = from === undefined || end === undefined ? undefined : end - from;
    const gpus = Math.ceil(cells.number(gpu) ?? 0);
    if (gpus > 0 && from !== undefined && (cells.number(gpuShare) ?? 1000) < 1000) sharing++;
    const requests = {
      cpu: Math.ceil(cells.number(cpu) ?? 0),
      memory: Math.ceil((cells.number(memory) ?? 0) * MEBIBYTE),
      'nvidia.com/gpu': gpus,
    };
    const allowed = cells.value(models)?.split('|');
    const profile = {
      class: cells.text(qos),
      nodeSelector: allowed && `${GPU_MODEL_LABEL} in (${[...new Set(allowed)]})`,
    };
    history.add({ name: cells.text(name), submit, start, duration, state, pods: 1, requests }, profile, cells.place);
  });
  if (sharing > 0) history.notes.push(`a share of a GPU is rounded up to a whole one for ${counted(sharing, 'pod')}`);
}
