import type { PodTable } from './pod-table.ts';

/**
 * Brings the rows and jobs of pods that are about to exit into the processor's cache, which the pods that take over
 * those rows gain from too. Each pass reads what the one before has found the address of.
 */
export function prefetchPods(pods: PodTable, upcoming: readonly number[]): number {
  const { record: job, shape, owner, nextOnNode, previousOnNode } = pods;
  let sum = 0;
  for (const pod of upcoming) {
    if (job[pod] === undefined || shape[pod] === undefined || owner[pod] === undefined) sum++;
    sum += nextOnNode[pod] ^ previousOnNode[pod];
  }
  for (const pod of upcoming) {
    const record = job[pod];
    if (record) sum += record.slot ^ record.priority ^ record.size ^ record.setbacks ^ (record.creationHold ? 1 : 0);
  }
  for (const pod of upcoming) sum += shape[pod].requests.length + shape[pod].residentCpu;
  for (const pod of upcoming) {
    sum += shape[pod].requests[0] + shape[pod].residentMemory;
    const record = job[pod];
    if (record) sum += record.submittedAt + record.recordedWait > 0 ? 1 : 0;
  }
  for (const pod of upcoming) {
    sum += previousOnNode[Math.max(0, nextOnNode[pod])] ^ nextOnNode[Math.max(0, previousOnNode[pod])];
    sum += pods.phase[pod] ^ pods.flags[pod] ^ pods.gates[pod] ^ pods.node[pod];
    sum += pods.sequence(pod) + pods.startup(pod) + pods.event(pod);
  }
  for (const pod of upcoming) sum += owner[pod].prefetch?.() ?? 0;
  return sum;
}
