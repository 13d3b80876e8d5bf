import type { LabelSelector } from './meta.ts';
import type { ResourceList } from './quantity.ts';

export type FairSharingStrategy = 'LessThanOrEqualToFinalShare' | 'LessThanInitialShare';

/** The name in `integrations.frameworks` for each kind that Kueue can manage. */
export const FRAMEWORKS: ReadonlyMap<string, string> = new Map([
  ['Job', 'batch/job'],
  ['Pod', 'pod'],
  ['Deployment', 'deployment'],
  ['StatefulSet', 'statefulset'],
  ['JobSet', 'jobset.x-k8s.io/jobset'],
  ['LeaderWorkerSet', 'leaderworkerset.x-k8s.io/leaderworkerset'],
  ['MPIJob', 'kubeflow.org/mpijob'],
  ['PaddleJob', 'kubeflow.org/paddlejob'],
  ['PyTorchJob', 'kubeflow.org/pytorchjob'],
  ['TFJob', 'kubeflow.org/tfjob'],
  ['XGBoostJob', 'kubeflow.org/xgboostjob'],
  ['JAXJob', 'kubeflow.org/jaxjob'],
  ['RayJob', 'ray.io/rayjob'],
  ['RayCluster', 'ray.io/raycluster'],
  ['AppWrapper', 'workload.codeflare.dev/appwrapper'],
  ['TrainJob', 'trainer.kubeflow.org/trainjob'],
]);

export interface WaitForPodsReady {
  /** Default: 5m. */
  timeout?: string | number;
  /** Default: false. */
  blockAdmission?: boolean;
  /** Default: a workload that was once ready may stay unready for ever. */
  recoveryTimeout?: string | number;
  requeuingStrategy?: {
    /** Default: Eviction. */
    timestamp?: 'Eviction' | 'Creation';
    /** Default: no limit. */
    backoffLimitCount?: number;
    /** Default: 60. */
    backoffBaseSeconds?: number;
    /** Default: 3600. */
    backoffMaxSeconds?: number;
  };
}

interface ResourceTransformation {
  input: string;
  /** Default: Retain. */
  strategy?: 'Retain' | 'Replace';
  outputs?: ResourceList;
}

/** The simulated part of Kueue's `Configuration` in its v1beta2 form, where a section that is present is switched on. */
export interface KueueConfiguration {
  /** Default: kueue-system. */
  namespace?: string;
  manageJobsWithoutQueueName?: boolean;
  /** Default: every namespace but kube-system and Kueue's own. */
  managedJobsNamespaceSelector?: LabelSelector;
  clientConnection?: { qps?: number; burst?: number };
  /** Default: only `batch/job`. */
  integrations?: { frameworks?: readonly string[] };
  waitForPodsReady?: WaitForPodsReady;
  fairSharing?: { preemptionStrategies?: readonly FairSharingStrategy[] };
  admissionFairSharing?: {
    usageHalfLifeTime?: string | number;
    /** Default: 5m. */
    usageSamplingInterval?: string | number;
    resourceWeights?: Readonly<Record<string, number>>;
  };
  resources?: { excludeResourcePrefixes?: readonly string[]; transformations?: readonly ResourceTransformation[] };
  multiKueue?: { workerLostTimeout?: string | number; dispatcherName?: string };
  objectRetentionPolicies?: {
    workloads?: { afterFinished?: string | number; afterDeactivatedByKueue?: string | number };
  };
  featureGates?: Readonly<Record<string, boolean>>;
}

export function enabledFrameworks(config: KueueConfiguration | undefined): readonly string[] {
  const stated = config?.integrations?.frameworks;
  return stated?.length ? stated : ['batch/job'];
}
