import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { DaemonSet, StatefulSet } from '../../model/apps.ts';
import { labelOf } from '../../model/meta.ts';
import type { PodTemplateSpec } from '../../model/pod.ts';
import { AppsController } from './apps-controller.ts';
import { REVISION_HASH, revisionOf, withLabel } from './revision.ts';

interface Revision {
  /** Its pods' `controller-revision-hash`. */
  hash: string;
  template: PodTemplate;
}

/** An owner that rolls its own pods from one revision of its template to the next. */
export abstract class RevisedController<Type extends StatefulSet | DaemonSet> extends AppsController<Type> {
  /** Of its template as it stands. */
  protected revision = this.#compile();
  readonly #firstHash = this.revision.hash;

  /** Its template with what the controller adds to each pod. */
  protected abstract completed(template: PodTemplateSpec): PodTemplateSpec;
  /** Its spec has changed, and perhaps its revision. */
  protected abstract revise(): void;

  override updated(previous: Type): void {
    const revision = this.#compile();
    if (revision.hash !== this.revision.hash) this.revision = revision;
    this.revise();
    super.updated(previous);
  }

  #compile(): Revision {
    const { manifest, draws, namespace, name } = this.object;
    const hash = (manifest.kind === 'StatefulSet' ? `${name}-` : '') + revisionOf(manifest.spec.template, draws);
    const template = withLabel(this.completed(manifest.spec.template), REVISION_HASH, hash);
    return { hash, template: this.cluster.templates.compile(template, namespace, manifest.metadata) };
  }

  /** A dump's hashes are not ours, so its pods count as made from the dumped template unless its status says otherwise. */
  protected isUpdated(pod: number): boolean {
    const { metadata, labels } = this.cluster.pods.shape[pod].admitted.template;
    const hash = labelOf(labels, REVISION_HASH);
    if (metadata.creationTimestamp === undefined) return hash === this.revision.hash;
    const dumped: StatefulSet | DaemonSet = this.object.manifest;
    const recorded = dumped.kind === 'StatefulSet' ? dumped.status?.updateRevision : undefined;
    return this.#firstHash === this.revision.hash && (recorded ?? hash) === hash;
  }
}
