import { touchBytes, touchObjects } from '../engine/touch.ts';
import type { NodeTable } from './node-table.ts';
import type { PodTable } from './pod-table.ts';
import { UNSHARED } from './shape.ts';

/**
 * Brings the rows of pods that are about to exit into the processor's cache, which the pods that take over those rows
 * gain from too. Each pass reads what the one before has found the address of.
 */
export function prefetchPods(pods: PodTable, nodes: NodeTable, upcoming: Int32Array, count: number): number {
  const { shape } = pods;
  let sum =
    pods.prefetchRows(upcoming, count) ^
    touchObjects(shape, upcoming, count) ^
    touchObjects(pods.owner, upcoming, count) ^
    touchBytes(pods.phase, upcoming, count) ^
    touchBytes(pods.flags, upcoming, count) ^
    pods.residents.prefetch(upcoming, count);
  const { load, loadStride } = nodes;
  for (let next = 0; next < count; next++) {
    const at = Math.imul(pods.node(upcoming[next]), loadStride);
    sum ^= Number(load[at] < load[at + loadStride - 1]);
  }
  let apart = 0;
  for (let next = 0; next < count; next++) {
    const job = pods.record(upcoming[next]);
    if (job !== undefined) sum ^= job.slot ^ job.priority ^ job.size ^ Number(job.creationHold === undefined);
    if (job !== undefined || shape[upcoming[next]].id === UNSHARED) apart++;
  }
  return apart === 0 ? sum : sum ^ prefetchObjects(pods, upcoming, count);
}

/** For pods with a job's record or a shape of their own. */
function prefetchObjects(pods: PodTable, upcoming: Int32Array, count: number): number {
  const { shape, owner } = pods;
  let sum = 0;
  for (let next = 0; next < count; next++) sum ^= shape[upcoming[next]].requests.length;
  for (let next = 0; next < count; next++) {
    const pod = upcoming[next];
    const job = pods.record(pod);
    sum ^= Number(shape[pod].requests[0] < shape[pod].residentMemory);
    if (job !== undefined) sum ^= Number(job.prefetch() < (owner[pod].prefetch?.(pod) ?? 0));
  }
  return sum;
}
