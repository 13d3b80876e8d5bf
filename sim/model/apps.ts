import type { Count } from './draws.ts';
import type { LabelSelector, Manifest } from './meta.ts';
import type { PersistentVolumeClaim } from './placement.ts';
import type { PodTemplateSpec } from './pod.ts';

/** A number of pods, or a share of the replicas such as `25%`. */
export type IntOrPercent = number | string;

export interface RollingUpdate {
  maxSurge?: IntOrPercent;
  maxUnavailable?: IntOrPercent;
}

interface PodsSpec {
  selector: LabelSelector;
  template: PodTemplateSpec;
  minReadySeconds?: number;
}

export interface ReplicaSet extends Manifest {
  kind: 'ReplicaSet';
  spec: PodsSpec & { replicas?: Count };
}

export interface Deployment extends Manifest {
  kind: 'Deployment';
  spec: PodsSpec & {
    replicas?: Count;
    paused?: boolean;
    strategy?: { type?: 'RollingUpdate' | 'Recreate'; rollingUpdate?: RollingUpdate };
    revisionHistoryLimit?: number;
    progressDeadlineSeconds?: number;
  };
}

export interface StatefulSet extends Manifest {
  kind: 'StatefulSet';
  spec: PodsSpec & {
    replicas?: Count;
    ordinals?: { start?: number };
    podManagementPolicy?: 'OrderedReady' | 'Parallel';
    updateStrategy?: { type?: 'RollingUpdate' | 'OnDelete'; rollingUpdate?: { partition?: number } };
    volumeClaimTemplates?: { metadata?: { name?: string }; spec?: PersistentVolumeClaim['spec'] }[];
    persistentVolumeClaimRetentionPolicy?: Partial<Record<'whenDeleted' | 'whenScaled', 'Retain' | 'Delete'>>;
  };
  /** Read from dumps only. */
  status?: { currentRevision?: string; updateRevision?: string };
}

export interface DaemonSet extends Manifest {
  kind: 'DaemonSet';
  spec: PodsSpec & { updateStrategy?: { type?: 'RollingUpdate' | 'OnDelete'; rollingUpdate?: RollingUpdate } };
}
