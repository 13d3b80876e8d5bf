import { invalid } from '../admission/checks.ts';
import { withDefaults } from '../admission/pod-defaults.ts';
import { storedSpec } from '../admission/pod-resources.ts';
import { checkPodUpdate } from '../admission/validation/pod-update.ts';
import type { Refusal } from '../cluster/api-admission.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { Gate } from '../cluster/pod-table.ts';
import { NO_DRAWS } from '../model/draws.ts';
import { type Manifest, NO_LABELS } from '../model/meta.ts';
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
    spec: { ...spec, ...(pods.gates[pod] & Gate.Stated && { schedulingGates }) },
  };
}

function withImages(containers: readonly Container[], changed: readonly Container[] = []): Container[] {
  return containers.map((container, index) => ({ ...container, image: changed[index]?.image }));
}

function update(cluster: Cluster, pod: number, changed: Manifest): Refusal | undefined {
  const { pods, lifecycle, templates } = cluster;
  if (!isPod(changed)) return undefined;
  const { admitted } = pods.shape[pod];
  const live = manifestOf(cluster, pod);
  // The default tolerations are put back on every update.
  const spec = { ...changed.spec, tolerations: withDefaults(changed.spec, admitted.defaults).tolerations };
  const faults = checkPodUpdate({ ...changed, spec }, live).faults(NO_DRAWS);
  if (faults) return invalid('Pod', faults);
  const { labels = NO_LABELS, annotations } = changed.metadata;
  const isSpecSame = isSame(spec, live.spec) && isSame(annotations, live.metadata.annotations);
  const { tolerations, nodeSelector, affinity, activeDeadlineSeconds, schedulingGates } = spec;
  const own = admitted.template;
  const template = isSpecSame
    ? undefined
    : templates.derive(own, {
        metadata: { ...own.metadata, annotations },
        spec: {
          ...own.spec,
          ...{ tolerations, nodeSelector, affinity, activeDeadlineSeconds, schedulingGates },
          containers: withImages(own.spec.containers, spec.containers),
        },
      });
  lifecycle.update(pod, { labels: isSame(labels, live.metadata.labels) ? undefined : labels, template });
  if (!schedulingGates?.length) lifecycle.ungate(pod, Gate.Stated);
  if (activeDeadlineSeconds !== live.spec.activeDeadlineSeconds) lifecycle.kubelet.enforceDeadline(pod);
  return undefined;
}

export function podSubject(cluster: Cluster, pod: number): Subject {
  const { pods, lifecycle } = cluster;
  const sequence = pods.sequence[pod];
  return {
    manifest: () => manifestOf(cluster, pod),
    update: (changed) => update(cluster, pod, changed),
    relabel: (labels) => {
      lifecycle.update(pod, { labels });
      return undefined;
    },
    delete: ({ gracePeriod }) => {
      if (pods.sequence[pod] === sequence) lifecycle.delete(pod, { gracePeriod });
    },
  };
}
