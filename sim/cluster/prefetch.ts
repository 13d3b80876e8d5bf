import type { PodTable } from './pod-table.ts';

/**
 * Brings the rows of pods that are about to exit into the processor's cache, which the pods that take over those rows
 * gain from too. Each pass reads what the one before has found the address of.
 */
export function prefetchPods(pods: PodTable, upcoming: Int32Array, count: number): number {
  const { record, shape, owner, nextOnNode, previousOnNode, phase, flags, node } = pods;
  let sum = 0;
  for (let next = 0; next < count; next++) {
    const pod = upcoming[next];
    sum ^= Number(record[pod] === undefined) ^ Number(shape[pod] === undefined) ^ Number(owner[pod] === undefined);
    sum ^= nextOnNode[pod] ^ previousOnNode[pod] ^ phase[pod] ^ flags[pod] ^ node[pod] ^ pods.event(pod);
    if (pods.sequence(pod) < pods.stoppedAt(pod)) sum ^= 1;
  }
  for (let next = 0; next < count; next++) {
    const pod = upcoming[next];
    const job = record[pod];
    sum ^= previousOnNode[Math.max(0, nextOnNode[pod])] ^ nextOnNode[Math.max(0, previousOnNode[pod])];
    sum ^= shape[pod].requests.length;
    if (job !== undefined)
      sum ^= job.slot ^ job.priority ^ job.size ^ job.setbacks ^ Number(job.creationHold === undefined);
  }
  for (let next = 0; next < count; next++) {
    const pod = upcoming[next];
    const job = record[pod];
    if (shape[pod].requests[0] < shape[pod].residentMemory) sum ^= 1;
    if (job !== undefined && job.submittedAt + (owner[pod].prefetch?.(pod) ?? 0) < job.recordedWait + job.prefetch())
      sum ^= 1;
  }
  return sum;
}
