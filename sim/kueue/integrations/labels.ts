import { type Labels, labelOf } from '../../model/meta.ts';

export const KueueLabel = {
  Queue: 'kueue.x-k8s.io/queue-name',
  PriorityClass: 'kueue.x-k8s.io/priority-class',
  MaxExecutionTime: 'kueue.x-k8s.io/max-exec-time-seconds',
  PodSet: 'kueue.x-k8s.io/podset',
  Managed: 'kueue.x-k8s.io/managed',
  JobUid: 'kueue.x-k8s.io/job-uid',
  Group: 'kueue.x-k8s.io/pod-group-name',
  GroupIndex: 'kueue.x-k8s.io/pod-group-pod-index',
} as const;

export const KueueAnnotation = {
  MinParallelism: 'kueue.x-k8s.io/job-min-parallelism',
  CompletionsEqualParallelism: 'kueue.x-k8s.io/job-completions-equal-parallelism',
  GroupTotal: 'kueue.x-k8s.io/pod-group-total-count',
  GroupIndexLabel: 'kueue.x-k8s.io/pod-group-pod-index-label',
  FastAdmission: 'kueue.x-k8s.io/pod-group-fast-admission',
  Serving: 'kueue.x-k8s.io/pod-group-serving',
  Retriable: 'kueue.x-k8s.io/retriable-in-group',
  Role: 'kueue.x-k8s.io/role-hash',
  IsGroupWorkload: 'kueue.x-k8s.io/is-group-workload',
} as const;

/** Empty where there is none, which Kueue does not tell from an empty one. */
export function kueueLabel(labels: Labels | undefined, name: keyof typeof KueueLabel): string {
  return labelOf(labels, KueueLabel[name]) ?? '';
}

export function parseInteger(text: string | undefined): number | undefined {
  return /^[+-]?\d+$/.test(text ?? '') ? Number(text) : undefined;
}
