import type { z } from 'zod';
import { API_RESOURCES } from '../../sim/model/api-resources.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import { isDumped, type RawObject } from '../read/document.ts';
import * as cluster from './cluster.ts';
import * as controllers from './controllers.ts';
import * as distributed from './distributed.ts';
import { KUBECAST_VERSION } from './kubecast.ts';
import * as kueue from './kueue.ts';
import { pod } from './pod.ts';

type Versions = Record<string, z.ZodType<Manifest>>;

const inKueue = (v1beta2: z.ZodType<Manifest>, v1beta1 = v1beta2): Versions => ({ v1beta2, v1beta1 });

/** The kinds that are submitted as work. All others set the cluster up. */
const WORK: Record<string, Versions> = {
  Pod: { v1: pod },
  Deployment: { v1: controllers.deployment },
  ReplicaSet: { v1: controllers.replicaSet },
  StatefulSet: { v1: controllers.statefulSet },
  DaemonSet: { v1: controllers.daemonSet },
  Job: { v1: controllers.job },
  CronJob: { v1: controllers.cronJob },
  Workload: inKueue(kueue.workload, kueue.workloadV1beta1),
  JobSet: { v1alpha2: distributed.jobSet },
  LeaderWorkerSet: { v1: distributed.leaderWorkerSet },
  MPIJob: { v2beta1: distributed.trainingJob('MPIJob'), v1: distributed.trainingJob('MPIJob') },
  PyTorchJob: { v1: distributed.trainingJob('PyTorchJob') },
  TFJob: { v1: distributed.trainingJob('TFJob') },
  XGBoostJob: { v1: distributed.trainingJob('XGBoostJob') },
  PaddleJob: { v1: distributed.trainingJob('PaddleJob') },
  JAXJob: { v1: distributed.trainingJob('JAXJob') },
  RayCluster: { v1: distributed.rayCluster, v1alpha1: distributed.rayCluster },
  RayJob: { v1: distributed.rayJob, v1alpha1: distributed.rayJob },
};

const SET_UP: Record<string, Versions> = {
  Namespace: { v1: cluster.namespace },
  Node: { v1: cluster.node },
  ConfigMap: { v1: cluster.configMap },
  LimitRange: { v1: cluster.limitRange },
  ResourceQuota: { v1: cluster.resourceQuota },
  Service: { v1: cluster.service },
  PersistentVolume: { v1: cluster.persistentVolume },
  PersistentVolumeClaim: { v1: cluster.persistentVolumeClaim },
  PodDisruptionBudget: { v1: cluster.podDisruptionBudget },
  PriorityClass: { v1: cluster.priorityClass },
  RuntimeClass: { v1: cluster.runtimeClass },
  AdmissionCheck: inKueue(kueue.admissionCheck),
  ClusterQueue: inKueue(kueue.clusterQueue, kueue.clusterQueueV1beta1),
  Cohort: inKueue(kueue.cohort),
  LocalQueue: inKueue(kueue.localQueue),
  MultiKueueCluster: inKueue(kueue.multiKueueCluster, kueue.multiKueueClusterV1beta1),
  MultiKueueConfig: inKueue(kueue.multiKueueConfig),
  ProvisioningRequestConfig: inKueue(kueue.provisioningRequestConfig),
  ResourceFlavor: inKueue(kueue.resourceFlavor),
  Topology: inKueue(kueue.topology),
  WorkloadPriorityClass: inKueue(kueue.workloadPriorityClass),
};

interface SimulatedKind {
  /** By apiVersion, the preferred one first. */
  schemas: Map<string, z.ZodType<Manifest>>;
  namespaced: boolean;
  isWork: boolean;
}

/** Every simulated kind of the Kubernetes API and its extensions, by name. */
export const SIMULATED_KINDS = new Map(
  API_RESOURCES.flatMap(({ kind, group, namespaced }): [string, SimulatedKind][] => {
    const versions = Object.entries(WORK[kind] ?? SET_UP[kind] ?? {});
    const schemas = new Map(versions.map(([version, schema]) => [group ? `${group}/${version}` : version, schema]));
    return schemas.size > 0 ? [[kind, { schemas, namespaced, isWork: kind in WORK }]] : [];
  }),
);

/** The kinds that no API server holds, with their apiVersions. */
export const OWN_KINDS = new Map([
  ...['Scenario', 'NodePool', 'Arrivals', 'Trace'].map((kind): [string, string[]] => [kind, [KUBECAST_VERSION]]),
  ['KubeSchedulerConfiguration', ['kubescheduler.config.k8s.io/v1']],
  ['Configuration', ['config.kueue.x-k8s.io/v1beta2', 'config.kueue.x-k8s.io/v1beta1']],
]);

/** There is at most one of each in a cluster, whatever its name. */
export const SINGLE_KINDS = new Set(['Scenario', 'KubeSchedulerConfiguration', 'Configuration']);

/** The API server ignores the status that an object is created with. A kubelet reports a Node's. */
export function keepsStatus(object: RawObject): boolean {
  return object.kind === 'Node' || isDumped(object);
}

export function isOwnKind(apiVersion: string, kind: string): boolean {
  return OWN_KINDS.get(kind)?.includes(apiVersion) ?? false;
}
