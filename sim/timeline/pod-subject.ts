import { invalid } from '../admission/checks.ts';
import { withDefaults } from '../admission/pod-defaults.ts';
import { storedSpec } from '../admission/pod-resources.ts';
import { checkPodUpdate } from '../admission/validation/pod-update.ts';
import type { Refusal } from '../cluster/api-admission.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { Gate } from '../cluster/pod-table.ts';
import type { PodTemplate } from '../cluster/pod-template.ts';
import { NO_DRAWS } from '../model/draws.ts';
import { NO_LABELS } from '../model/meta.ts';
import { type Container, isPod, type Pod } from '../model/pod.ts';
import { isSame } from '../model/same.ts';
import type { Subject } from './subject.ts';

function manifestOf({ pods }: Cluster, pod: number): Pod {
  const { admitted, draws } = pods.shape[pod];
  const { schedulingGates, ...spec } = storedSpec(admitted.spec, admitted.resources, draws);
  const { annotations = {}, creationTimestamp } = admitted.template.metadata;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: pods.name(pod),
      namespace: pods.namespace(pod),
      labels: pods.labels(pod),
      annotations: Object.fromEntries(Object.entries(annotations).filter(([, value]) => typeof value === 'string')),
      ...(creationTimestamp && { creationTimestamp }),
    },
    spec: { ...spec, ...(pods.gates(pod) & Gate.Stated && { schedulingGates }) },
  };
}

function withImages(containers: readonly Container[], changed: readonly Container[] = []): Container[] {
  return containers.map((container, index) => ({ ...container, image: changed[index]?.image }));
}

/** The pod's own template, with the fields that an update may change. */
function templateAfter({ pods, templates }: Cluster, pod: number, { metadata, spec }: Pod): PodTemplate {
  const own = pods.shape[pod].admitted.template;
  const { tolerations, nodeSelector, affinity, activeDeadlineSeconds, schedulingGates } = spec;
  const containers = withImages(own.spec.containers, spec.containers);
  return templates.derive(own, {
    metadata: { ...own.metadata, annotations: metadata.annotations },
    spec: { ...own.spec, tolerations, nodeSelector, affinity, activeDeadlineSeconds, schedulingGates, containers },
  });
}

function update(cluster: Cluster, pod: number, { metadata, spec: stated, ...type }: Pod): Refusal | undefined {
  const { pods, lifecycle, admission } = cluster;
  const shape = pods.shape[pod];
  const live = manifestOf(cluster, pod);
  // The default tolerations are put back on every update.
  const spec = { ...stated, tolerations: withDefaults(stated, shape.admitted.defaults).tolerations };
  const changed = { ...type, metadata, spec };
  const faults = checkPodUpdate(changed, live).faults(NO_DRAWS);
  if (faults) return invalid('Pod', faults);
  const { labels = NO_LABELS, annotations } = metadata;
  const isAlike = isSame(spec, live.spec) && isSame(annotations, live.metadata.annotations);
  const template = isAlike ? undefined : templateAfter(cluster, pod, changed);
  const refusal =
    template && pods.isActive(pod) && admission.checkQuotaChange(admission.reshape(shape, template), shape);
  if (refusal) return refusal;
  lifecycle.update(pod, { labels: isSame(labels, live.metadata.labels) ? undefined : labels, template });
  if (!spec.schedulingGates?.length) lifecycle.ungate(pod, Gate.Stated);
  if (spec.activeDeadlineSeconds !== live.spec.activeDeadlineSeconds) lifecycle.kubelet.enforceDeadline(pod);
  return undefined;
}

export function podSubject(cluster: Cluster, pod: number): Subject {
  const { pods, lifecycle } = cluster;
  const sequence = pods.sequence(pod);
  return {
    manifest: () => manifestOf(cluster, pod),
    update: (changed) => (isPod(changed) ? update(cluster, pod, changed) : undefined),
    relabel: (labels) => {
      lifecycle.update(pod, { labels });
      return undefined;
    },
    delete: ({ gracePeriod }) => {
      if (pods.sequence(pod) === sequence) lifecycle.delete(pod, { gracePeriod });
    },
  };
}
