import { isFields } from '../sim/model/fields.ts';
import { listAt, type RawObject } from './read/document.ts';

// What to do with the kinds that are not simulated.

const words = (text: string) => new Set(text.split(/\s+/));

/** API groups with no bearing on scheduling. */
const BYSTANDER_GROUPS = words(`admissionregistration.k8s.io apiextensions.k8s.io apiregistration.k8s.io
  authentication.k8s.io authorization.k8s.io certificates.k8s.io coordination.k8s.io discovery.k8s.io events.k8s.io
  flowcontrol.apiserver.k8s.io networking.k8s.io rbac.authorization.k8s.io storage.k8s.io snapshot.storage.k8s.io
  metrics.k8s.io gateway.networking.k8s.io visibility.kueue.x-k8s.io cert-manager.io
  external-secrets.io bitnami.com networking.istio.io security.istio.io route.openshift.io traefik.io`);

export const BYSTANDER_KINDS = words(`Secret ServiceAccount Endpoints Event ComponentStatus PodTemplate
  ControllerRevision Ingress PodSecurityPolicy ServiceMonitor PodMonitor PrometheusRule CiliumNetworkPolicy`);

const POD_AUTOSCALERS = words('HorizontalPodAutoscaler VerticalPodAutoscaler ScaledObject');

/** Every kind of these groups makes or places pods or nodes. */
const ACTIVE_GROUPS =
  words(`batch.volcano.sh scheduling.volcano.sh flow.volcano.sh sparkoperator.k8s.io spark.apache.org
  flink.apache.org kubernetes.dask.org trainer.kubeflow.org workload.codeflare.dev serving.knative.dev serving.kserve.io
  karpenter.sh scheduling.x-k8s.io scheduling.run.ai`);

/** These make pods without holding a pod template. */
const ACTIVE_KINDS = words(`argoproj.io/Workflow argoproj.io/CronWorkflow argoproj.io/Rollout tekton.dev/PipelineRun
  tekton.dev/TaskRun ray.io/RayService keda.sh/ScaledJob kubeflow.org/Notebook kubeflow.org/Experiment
  kubevirt.io/VirtualMachine kubevirt.io/VirtualMachineInstance monitoring.coreos.com/Prometheus
  monitoring.coreos.com/Alertmanager autoscaling.x-k8s.io/ProvisioningRequest`);

export function treatmentOf(
  group: string,
  kind: string,
  object: RawObject,
): 'skip' | 'autoscaler' | 'refuse' | 'unknown' {
  // It puts a policy in force, which may refuse or change work.
  if (kind.endsWith('AdmissionPolicyBinding')) return 'unknown';
  if (BYSTANDER_GROUPS.has(group) || BYSTANDER_KINDS.has(kind)) return 'skip';
  if (POD_AUTOSCALERS.has(kind)) return 'autoscaler';
  const isActive = ACTIVE_GROUPS.has(group) || ACTIVE_KINDS.has(`${group}/${kind}`) || holdsPodSpec(object);
  return isActive ? 'refuse' : 'unknown';
}

function holdsPodSpec(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return listAt(value, 'containers').some(isFields) || Object.values(value).some(holdsPodSpec);
}
