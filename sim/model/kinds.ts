import type { DaemonSet, Deployment, ReplicaSet, StatefulSet } from './apps.ts';
import type { CronJob, Job } from './batch.ts';
import type { Manifest } from './meta.ts';
import type { Node } from './node.ts';
import type { PodDisruptionBudget } from './placement.ts';
import type { LimitRange, PriorityClass, ResourceQuota, RuntimeClass } from './policy.ts';

interface Kinds {
  CronJob: CronJob;
  DaemonSet: DaemonSet;
  Deployment: Deployment;
  Job: Job;
  LimitRange: LimitRange;
  Node: Node;
  PodDisruptionBudget: PodDisruptionBudget;
  PriorityClass: PriorityClass;
  ReplicaSet: ReplicaSet;
  ResourceQuota: ResourceQuota;
  RuntimeClass: RuntimeClass;
  StatefulSet: StatefulSet;
}

export function isKind<Kind extends keyof Kinds>(manifest: Manifest, kind: Kind): manifest is Kinds[Kind] {
  return manifest.kind === kind;
}
