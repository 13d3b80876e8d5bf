import type { IntOrPercent } from './apps.ts';
import type { JobTemplate, RecordedJobStatus } from './batch.ts';
import type { Count } from './draws.ts';
import type { Manifest } from './meta.ts';
import type { PodTemplateSpec } from './pod.ts';

interface Resource<Kind extends string, Spec> extends Manifest {
  kind: Kind;
  spec: Spec;
  /** Read from dumps only. */
  status?: Pick<RecordedJobStatus, 'conditions'> & { jobDeploymentStatus?: string };
}

export type JobSet = Resource<
  'JobSet',
  {
    replicatedJobs: { name: string; replicas?: Count; template: JobTemplate }[];
    suspend?: boolean;
    successPolicy?: { operator: 'All' | 'Any'; targetReplicatedJobs?: string[] };
    failurePolicy?: { maxRestarts?: number };
    ttlSecondsAfterFinished?: number;
    managedBy?: string;
  }
>;

/** Kubeflow's kinds: where each keeps its roles, and the roles in the order of Kueue's pod sets. */
export const TRAINING_JOBS = {
  MPIJob: { field: 'mpiReplicaSpecs', roles: ['Launcher', 'Worker'] },
  PyTorchJob: { field: 'pytorchReplicaSpecs', roles: ['Master', 'Worker'] },
  TFJob: { field: 'tfReplicaSpecs', roles: ['Chief', 'Master', 'PS', 'Worker', 'Evaluator'] },
  XGBoostJob: { field: 'xgbReplicaSpecs', roles: ['Master', 'Worker'] },
  PaddleJob: { field: 'paddleReplicaSpecs', roles: ['Master', 'Worker'] },
  JAXJob: { field: 'jaxReplicaSpecs', roles: ['Worker'] },
} as const;

export type TrainingKind = keyof typeof TRAINING_JOBS;

interface ReplicaSpec {
  replicas?: Count;
  restartPolicy?: 'Always' | 'OnFailure' | 'Never' | 'ExitCode';
  template: PodTemplateSpec;
}

export type TrainingJob = Resource<
  TrainingKind,
  { [Field in (typeof TRAINING_JOBS)[TrainingKind]['field']]?: Record<string, ReplicaSpec> } & {
    runPolicy?: {
      suspend?: boolean;
      backoffLimit?: number;
      activeDeadlineSeconds?: number;
      ttlSecondsAfterFinished?: number;
      schedulingPolicy?: { priorityClass?: string };
      managedBy?: string;
    };
  }
>;

export interface RayClusterSpec {
  headGroupSpec: { template: PodTemplateSpec };
  workerGroupSpecs?: { groupName: string; replicas?: Count; numOfHosts?: number; template: PodTemplateSpec }[];
  suspend?: boolean;
  managedBy?: string;
}

export type RayCluster = Resource<'RayCluster', RayClusterSpec>;

export type RayJob = Resource<
  'RayJob',
  {
    rayClusterSpec: RayClusterSpec;
    submissionMode?: string;
    shutdownAfterJobFinishes?: boolean;
    submitterPodTemplate?: PodTemplateSpec;
    suspend?: boolean;
    backoffLimit?: number;
    activeDeadlineSeconds?: number;
    managedBy?: string;
  }
>;

export type LeaderWorkerSet = Resource<
  'LeaderWorkerSet',
  {
    replicas?: Count;
    leaderWorkerTemplate: {
      size?: Count;
      leaderTemplate?: PodTemplateSpec;
      workerTemplate: PodTemplateSpec;
      restartPolicy?: 'RecreateGroupOnPodRestart' | 'None' | 'Default';
    };
    startupPolicy?: 'LeaderCreated' | 'LeaderReady';
    rolloutStrategy?: { rollingUpdateConfiguration?: { maxUnavailable?: IntOrPercent; partition?: number } };
  }
>;

/** The kinds whose pods come in several roles and work as one gang. */
export type DistributedJob = JobSet | TrainingJob | RayJob | RayCluster;
