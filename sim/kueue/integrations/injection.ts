import type { PodTemplate, PodTemplates } from '../../cluster/pod-template.ts';
import type { ResourceFlavor } from '../../model/kueue.ts';
import type { Toleration } from '../../model/pod.ts';
import { isPlacedByKueue, TopologyAnnotation } from '../topology/topology-request.ts';
import type { PodSetAssignment } from '../workload.ts';
import { KueueLabel } from './labels.ts';

interface Derived {
  name: string;
  flavors: readonly ResourceFlavor[];
  isPlaced: boolean;
  template: PodTemplate;
}

function textOf({ key = '', operator, value = '', effect = '', tolerationSeconds }: Toleration): string {
  return [key, operator, value, effect, tolerationSeconds].join();
}

/** Gives pods their flavors' node labels and tolerations. Each result is kept, so that pods alike stay alike. */
export class Injection {
  readonly #templates: PodTemplates;
  readonly #derived = new WeakMap<PodTemplate, Derived[]>();

  constructor(templates: PodTemplates) {
    this.#templates = templates;
  }

  /** `isPlaced` says that the pod set has a topology assignment. */
  apply(base: PodTemplate, { podSet: { name }, flavors }: PodSetAssignment, isPlaced: boolean): PodTemplate {
    const known = this.#derived.get(base) ?? [];
    for (const derived of known)
      if (derived.name === name && derived.isPlaced === isPlaced && areSame(derived.flavors, flavors))
        return derived.template;
    const template = this.#derive(base, name, flavors, isPlaced);
    this.#derived.set(base, [...known, { name, flavors, isPlaced, template }]);
    return template;
  }

  #derive(base: PodTemplate, name: string, flavors: readonly ResourceFlavor[], isPlaced: boolean): PodTemplate {
    const metadata = { ...base.metadata, labels: { ...base.labels, [KueueLabel.PodSet]: name } };
    if (isPlaced && !isPlacedByKueue(metadata))
      metadata.annotations = { ...metadata.annotations, [TopologyAnnotation.Unconstrained]: 'true' };
    const spec = { ...base.spec };
    for (const { nodeLabels, tolerations = [] } of flavors.map((flavor) => flavor.spec ?? {})) {
      const present = new Set(spec.tolerations?.map(textOf));
      const added = tolerations.filter((toleration) => !present.has(textOf(toleration)));
      if (added.length > 0) spec.tolerations = [...(spec.tolerations ?? []), ...added];
      if (nodeLabels) spec.nodeSelector = { ...spec.nodeSelector, ...nodeLabels };
    }
    return this.#templates.derive(base, { metadata, spec });
  }
}

function areSame(a: readonly ResourceFlavor[], b: readonly ResourceFlavor[]): boolean {
  return a === b || (a.length === b.length && a.every((flavor, index) => flavor === b[index]));
}
