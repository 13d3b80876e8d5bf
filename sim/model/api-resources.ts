/** A row of `kubectl api-resources`. */
export interface ApiResource {
  kind: string;
  /** Empty for the core group. */
  group: string;
  plural: string;
  shortNames: readonly string[];
  namespaced: boolean;
}

const namespaced = (group: string, kind: string, plural: string, ...shortNames: string[]): ApiResource => ({
  kind,
  group,
  plural,
  shortNames,
  namespaced: true,
});

const clusterScoped = (...row: Parameters<typeof namespaced>): ApiResource => ({
  ...namespaced(...row),
  namespaced: false,
});

const KUEUE = 'kueue.x-k8s.io';
const KUBEFLOW = 'kubeflow.org';

export const API_RESOURCES: readonly ApiResource[] = [
  clusterScoped('', 'Namespace', 'namespaces', 'ns'),
  clusterScoped('', 'Node', 'nodes', 'no'),
  clusterScoped('', 'PersistentVolume', 'persistentvolumes', 'pv'),
  namespaced('', 'ConfigMap', 'configmaps', 'cm'),
  namespaced('', 'Event', 'events', 'ev'),
  namespaced('', 'LimitRange', 'limitranges', 'limits'),
  namespaced('', 'PersistentVolumeClaim', 'persistentvolumeclaims', 'pvc'),
  namespaced('', 'Pod', 'pods', 'po'),
  namespaced('', 'ReplicationController', 'replicationcontrollers', 'rc'),
  namespaced('', 'ResourceQuota', 'resourcequotas', 'quota'),
  namespaced('', 'Secret', 'secrets'),
  namespaced('', 'Service', 'services', 'svc'),
  namespaced('apps', 'DaemonSet', 'daemonsets', 'ds'),
  namespaced('apps', 'Deployment', 'deployments', 'deploy'),
  namespaced('apps', 'ReplicaSet', 'replicasets', 'rs'),
  namespaced('apps', 'StatefulSet', 'statefulsets', 'sts'),
  namespaced('batch', 'CronJob', 'cronjobs', 'cj'),
  namespaced('batch', 'Job', 'jobs'),
  namespaced('policy', 'PodDisruptionBudget', 'poddisruptionbudgets', 'pdb'),
  clusterScoped('node.k8s.io', 'RuntimeClass', 'runtimeclasses'),
  clusterScoped('scheduling.k8s.io', 'PriorityClass', 'priorityclasses', 'pc'),
  clusterScoped(KUEUE, 'AdmissionCheck', 'admissionchecks'),
  clusterScoped(KUEUE, 'ClusterQueue', 'clusterqueues', 'cq'),
  clusterScoped(KUEUE, 'Cohort', 'cohorts'),
  clusterScoped(KUEUE, 'MultiKueueCluster', 'multikueueclusters'),
  clusterScoped(KUEUE, 'MultiKueueConfig', 'multikueueconfigs'),
  clusterScoped(KUEUE, 'ProvisioningRequestConfig', 'provisioningrequestconfigs'),
  clusterScoped(KUEUE, 'ResourceFlavor', 'resourceflavors', 'rf', 'flavor', 'flavors'),
  clusterScoped(KUEUE, 'Topology', 'topologies'),
  clusterScoped(KUEUE, 'WorkloadPriorityClass', 'workloadpriorityclasses'),
  namespaced(KUEUE, 'LocalQueue', 'localqueues', 'lq', 'queue', 'queues'),
  namespaced(KUEUE, 'Workload', 'workloads', 'wl'),
  namespaced('jobset.x-k8s.io', 'JobSet', 'jobsets'),
  namespaced('leaderworkerset.x-k8s.io', 'LeaderWorkerSet', 'leaderworkersets', 'lws'),
  namespaced(KUBEFLOW, 'JAXJob', 'jaxjobs'),
  namespaced(KUBEFLOW, 'MPIJob', 'mpijobs'),
  namespaced(KUBEFLOW, 'PaddleJob', 'paddlejobs'),
  namespaced(KUBEFLOW, 'PyTorchJob', 'pytorchjobs'),
  namespaced(KUBEFLOW, 'TFJob', 'tfjobs'),
  namespaced(KUBEFLOW, 'XGBoostJob', 'xgboostjobs'),
  namespaced('ray.io', 'RayCluster', 'rayclusters'),
  namespaced('ray.io', 'RayJob', 'rayjobs'),
];

/** Resolves a kind as kubectl users type it: `Deployment`, `deployments`, `deploy`, `deployment.apps`, `deployments.v1.apps`. */
export function findApiResource(text: string): ApiResource | undefined {
  const [name, ...rest] = text.toLowerCase().split('.');
  const group = (/^v\d/.test(rest[0] ?? '') ? rest.slice(1) : rest).join('.');
  return API_RESOURCES.find(
    (resource) =>
      (group === '' || group === resource.group) &&
      (name === resource.plural || name === resource.kind.toLowerCase() || resource.shortNames.includes(name)),
  );
}

/** The name that the API server's messages and object-count quotas use: `pods`, `jobs.batch`. */
export function qualifiedPlural(kind: string): string {
  const resource = API_RESOURCES.find((candidate) => candidate.kind === kind);
  if (!resource) return `${kind.toLowerCase()}s`;
  return resource.group ? `${resource.plural}.${resource.group}` : resource.plural;
}
