import type { DaemonSet, Deployment, ReplicaSet, StatefulSet } from './apps.ts';
import type { CronJob, Job } from './batch.ts';
import type {
  AdmissionCheck,
  ClusterQueueManifest,
  CohortManifest,
  LocalQueueManifest,
  ResourceFlavor,
  WorkloadManifest,
} from './kueue.ts';
import type { Manifest } from './meta.ts';
import type { Node } from './node.ts';
import type { PersistentVolumeClaim, PodDisruptionBudget, Service } from './placement.ts';
import type { LimitRange, PriorityClass, ResourceQuota, RuntimeClass } from './policy.ts';

interface Kinds {
  AdmissionCheck: AdmissionCheck;
  ClusterQueue: ClusterQueueManifest;
  Cohort: CohortManifest;
  CronJob: CronJob;
  DaemonSet: DaemonSet;
  Deployment: Deployment;
  Job: Job;
  LimitRange: LimitRange;
  LocalQueue: LocalQueueManifest;
  Node: Node;
  PersistentVolumeClaim: PersistentVolumeClaim;
  PodDisruptionBudget: PodDisruptionBudget;
  PriorityClass: PriorityClass;
  ReplicaSet: ReplicaSet;
  ResourceFlavor: ResourceFlavor;
  ResourceQuota: ResourceQuota;
  RuntimeClass: RuntimeClass;
  Service: Service;
  StatefulSet: StatefulSet;
  Workload: WorkloadManifest;
}

export function isKind<Kind extends keyof Kinds>(manifest: Manifest, kind: Kind): manifest is Kinds[Kind] {
  return manifest.kind === kind;
}
