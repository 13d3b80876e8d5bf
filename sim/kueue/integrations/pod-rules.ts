import type { ApiObject } from '../../cluster/api-object.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { AdmittedTemplate } from '../../cluster/shape.ts';
import type { Labels, Manifest } from '../../model/meta.ts';
import type { Container } from '../../model/pod.ts';
import { topologyRequestOf } from '../topology/topology-request.ts';
import type { PodSetTemplate, WorkloadTemplate } from '../workload.ts';
import type { Context } from './context.ts';
import { KueueLabel, kueueLabel } from './labels.ts';

/** The kinds that Kueue manages through their pods. */
export const SERVING_KINDS = ['Deployment', 'StatefulSet', 'LeaderWorkerSet'];

/** What Kueue does with the pods of one template. */
export interface PodRule {
  /** Absent where it leaves them alone. */
  readonly queueName: string | undefined;
  /** It gates them, but nothing gives them a Workload. */
  readonly isStranded: boolean;
  /** The pods' own, with their parent's priority class. */
  readonly labels: Labels;
  readonly isOfParent: boolean;
}

interface Entry extends PodRule {
  version: number;
  parentManifest: Manifest | undefined;
  alone?: { admitted: AdmittedTemplate; template: WorkloadTemplate | undefined };
}

/** The object of a serving kind that a pod's controller is, or belongs to. */
export function parentOf(controller: ApiObject | undefined): ApiObject | undefined {
  const parent = controller?.kind === 'ReplicaSet' ? controller.owner : controller;
  return parent && SERVING_KINDS.includes(parent.kind) ? parent : undefined;
}

/** The API server has done this to a Pod by the time that Kueue reads it. */
function withLimitsAsRequests(container: Container): Container {
  const { requests, limits } = container.resources ?? {};
  return limits ? { ...container, resources: { requests: { ...limits, ...requests }, limits } } : container;
}

/** Works out which pods Kueue gates and what they ask for, once for each template. */
export class PodRules {
  readonly #context: Context;
  readonly #entries = new WeakMap<PodTemplate, Entry>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Not for the pods of a job that Kueue manages as a whole. */
  of(template: PodTemplate, parent: ApiObject | undefined): PodRule {
    return this.#entryOf(template, parent);
  }

  podSetOf({ template, spec }: AdmittedTemplate): PodSetTemplate {
    const containers = spec.containers.map(withLimitsAsRequests);
    const initContainers = spec.initContainers?.map(withLimitsAsRequests);
    return {
      name: 'main',
      count: 1,
      template: this.#context.cluster.templates.derive(template, { spec: { ...spec, containers, initContainers } }),
      topologyRequest: topologyRequestOf(template.metadata),
    };
  }

  /** The Workload of a pod that is admitted by itself. Undefined while its priority class is missing. */
  workloadOf(admitted: AdmittedTemplate, parent: ApiObject | undefined): WorkloadTemplate | undefined {
    const entry = this.#entryOf(admitted.template, parent);
    if (entry.alone?.admitted !== admitted) {
      const { queueName = '', labels } = entry;
      const source = { namespace: admitted.template.namespace, queueName, labels, podSets: [this.podSetOf(admitted)] };
      entry.alone = { admitted, template: this.#context.policy.templateOf(source) };
    }
    return entry.alone.template;
  }

  #entryOf(template: PodTemplate, parent: ApiObject | undefined): Entry {
    const { version } = this.#context.policy;
    const known = this.#entries.get(template);
    if (known?.version === version && known.parentManifest === parent?.manifest) return known;
    const entry = { ...this.#decide(template, parent), version, parentManifest: parent?.manifest };
    this.#entries.set(template, entry);
    return entry;
  }

  #decide({ namespace, labels, metadata }: PodTemplate, parent: ApiObject | undefined): PodRule {
    const { policy } = this.#context;
    const isSelected = policy.selects(namespace);
    const ofParent = parent && policy.integrates(parent.kind) ? policy.queueOf(parent.labels, namespace) : undefined;
    // A live cluster's webhook has had its say on a dumped pod.
    const isExempt = metadata.creationTimestamp !== undefined && kueueLabel(labels, 'Managed') !== 'true';
    if (parent && ofParent !== undefined && !isExempt) {
      const priorityClass = kueueLabel(parent.labels, 'PriorityClass');
      return {
        queueName: ofParent || kueueLabel(labels, 'Queue'),
        isStranded: !isSelected,
        labels: priorityClass ? { ...labels, [KueueLabel.PriorityClass]: priorityClass } : labels,
        isOfParent: true,
      };
    }
    const queueName = isSelected && !isExempt ? policy.queueOf(labels, namespace) : undefined;
    return { queueName, isStranded: !policy.integrates('Pod'), labels, isOfParent: false };
  }
}
