import type { PodTemplate, PodTemplates } from '../../cluster/pod-template.ts';
import { isWorkload, type PodSetSpec, type WorkloadManifest } from '../../model/kueue.ts';
import { annotationOf } from '../../model/meta.ts';
import { objectKey } from '../../model/object-key.ts';
import type { ClusterSpec } from '../../model/scenario.ts';
import { TopologyAnnotation } from '../topology/topology-request.ts';
import { KueueAnnotation } from './labels.ts';
import type { Priority } from './policy.ts';

/** The kind under which the Workload of a pod group is filed, by the group's name. */
export const POD_GROUP = 'PodGroup';

/** The Workloads in a dump of a live cluster, for their jobs to claim. */
export class RecordedWorkloads {
  readonly #byOwner = new Map<string, WorkloadManifest>();

  constructor({ objects }: ClusterSpec) {
    for (const { manifest } of objects.map(({ template }) => template)) {
      if (!isWorkload(manifest) || !manifest.metadata.creationTimestamp) continue;
      const { name, namespace, ownerReferences = [] } = manifest.metadata;
      const isOfGroup = annotationOf(manifest.metadata, KueueAnnotation.IsGroupWorkload) === 'true';
      for (const owner of isOfGroup ? [{ kind: POD_GROUP, name }] : ownerReferences)
        this.#byOwner.set(objectKey(owner.kind, { namespace, name: owner.name }), manifest);
    }
  }

  /** Each is handed out once: a later job of the same name is another job. */
  claim(kind: string, namespace: string, name: string): WorkloadManifest | undefined {
    const key = objectKey(kind, { namespace, name });
    const manifest = this.#byOwner.get(key);
    this.#byOwner.delete(key);
    return manifest;
  }
}

export function recordedPriority(recorded: WorkloadManifest | undefined): Priority | undefined {
  return recorded && { priority: recorded.spec.priority ?? 0, priorityClassRef: recorded.spec.priorityClassRef };
}

/** A running job's template without what its admission added, which only its Workload remembers. */
export function beforeAdmission(
  templates: PodTemplates,
  running: PodTemplate,
  { template, topologyRequest }: PodSetSpec,
) {
  const { nodeSelector, tolerations, schedulingGates } = template.spec;
  const annotations = { ...running.metadata.annotations };
  if (topologyRequest?.unconstrained === undefined) delete annotations[TopologyAnnotation.Unconstrained];
  return templates.derive(running, {
    metadata: { ...running.metadata, annotations },
    spec: { ...running.spec, nodeSelector, tolerations, schedulingGates: schedulingGates?.filter(isUsersGate) },
  });
}

function isUsersGate({ name }: { name: string }): boolean {
  return !name.startsWith('kueue.x-k8s.io/');
}
