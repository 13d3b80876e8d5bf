import type { Cluster } from '../../cluster/cluster.ts';
import { hashOf } from '../../controllers/names.ts';
import type { Kueue } from '../kueue.ts';
import type { Ungater } from '../topology/ungater.ts';
import type { Workload, WorkloadTemplate } from '../workload.ts';
import type { Injection } from './injection.ts';
import type { Policy } from './policy.ts';
import type { RecordedWorkloads } from './recorded-workloads.ts';

/** Runs a workload's pods in another cluster. */
export interface PodRunner {
  run(pod: number, podSet: number, rank: number): void;
}

/** What all of one cluster's integrations work with. */
export interface Context {
  readonly cluster: Cluster;
  readonly kueue: Kueue;
  readonly policy: Policy;
  readonly injection: Injection;
  readonly ungater: Ungater;
  readonly recorded: RecordedWorkloads;
  readonly runners: Map<Workload, PodRunner>;
}

const LONGEST_PREFIX = 247;

export function workloadName(kind: string, name: string, uid: string): string {
  return `${`${kind.toLowerCase()}-${name}`.slice(0, LONGEST_PREFIX)}-${hashOf(`${kind}/${name}/${uid}`).slice(0, 5)}`;
}

/** A Workload moves to another queue while it waits, and from one WorkloadPriorityClass to another at any time. */
export function followLabels({ workloads }: Kueue, workload: Workload, wanted: WorkloadTemplate): void {
  const { template, phase } = workload;
  const queueName = phase === 'Pending' ? wanted.queueName : template.queueName;
  const { kind, name } = template.priorityClassRef ?? {};
  const hasNewClass = kind === 'WorkloadPriorityClass' && name !== wanted.priorityClassRef?.name;
  const { priority, priorityClassRef } = hasNewClass ? wanted : template;
  if (hasNewClass || queueName !== template.queueName)
    workloads.update(workload, { ...template, queueName, priority, priorityClassRef });
}

export function warnOfMissingWorkloads(cluster: Cluster): void {
  cluster.warn(
    'The dump has running work that Kueue manages, but not its Workloads, so that work is queued afresh. Add `workloads` to the kinds that you dump.',
  );
}
