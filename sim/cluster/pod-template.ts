import { type Labels, NO_LABELS, type ObjectMeta } from '../model/meta.ts';
import type { PodSpec, PodTemplateSpec } from '../model/pod.ts';
import { type Timing, timingOf } from './timing.ts';

/** What pods are made from. Compile it once for each manifest, not for each object that shares the manifest. */
export interface PodTemplate {
  /** Small and dense within a cluster, for caches. */
  readonly id: number;
  readonly namespace: string;
  readonly metadata: ObjectMeta;
  readonly labels: Labels;
  readonly spec: PodSpec;
  readonly timing: Timing;
}

export class PodTemplates {
  #count = 0;

  /** The owner's `kubecast/` annotations apply where the template has none of its own. */
  compile(source: PodTemplateSpec, namespace: string, owner?: ObjectMeta): PodTemplate {
    return this.#make(source, namespace, timingOf(source, owner));
  }

  /** A template with other metadata or scheduling constraints. The caller keeps the result for reuse. */
  derive(base: PodTemplate, { metadata = base.metadata, spec = base.spec }: Partial<PodTemplateSpec>): PodTemplate {
    return this.#make({ metadata, spec }, base.namespace, base.timing);
  }

  #make({ metadata = {}, spec }: PodTemplateSpec, namespace: string, timing: Timing): PodTemplate {
    return { id: this.#count++, namespace, metadata, labels: metadata.labels ?? NO_LABELS, spec, timing };
  }
}
