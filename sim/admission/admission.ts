import type { ApiAdmission, Refusal } from '../cluster/api-admission.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { PodTemplate } from '../cluster/pod-template.ts';
import type { Shape } from '../cluster/shape.ts';
import type { Draws } from '../model/draws.ts';
import { isKind } from '../model/kinds.ts';
import type { Manifest } from '../model/meta.ts';
import type { ClusterSpec } from '../model/scenario.ts';
import { type Checks, forbidden, invalid } from './checks.ts';
import { boundsOnClaim } from './limit-range.ts';
import { PodAdmission } from './pod-admission.ts';
import { ResourceQuotas } from './resource-quotas.ts';
import { checkManifest } from './validation/objects.ts';
import { checkUpdate } from './validation/updates.ts';

/** Whether a quota may ever count finished pods or Jobs. */
function countsFinished({ setup, objects, timeline }: ClusterSpec): boolean {
  const counts = (manifest: Manifest) =>
    isKind(manifest, 'ResourceQuota') &&
    Object.keys(manifest.spec?.hard ?? {}).some((name) => name.startsWith('count/'));
  return (
    setup.some(counts) ||
    objects.some(({ template }) => counts(template.manifest)) ||
    timeline.some(({ action }) =>
      'manifests' in action
        ? action.manifests.some(counts)
        : action.verb === 'patch' && action.targets.some(({ kind }) => kind === 'ResourceQuota'),
    )
  );
}

/** The API server's defaulting, validation and built-in admission plugins. */
export class Admission implements ApiAdmission {
  readonly pods: PodAdmission;
  readonly #quotas: ResourceQuotas;
  /** Arrivals share a manifest, which is then checked once. */
  readonly #checks = new WeakMap<Manifest, Checks>();

  constructor(cluster: Cluster) {
    this.pods = new PodAdmission(cluster);
    this.#quotas = new ResourceQuotas(cluster);
    if (countsFinished(cluster.spec)) cluster.keepsFinished = true;
  }

  shapeOf(template: PodTemplate, draws: Draws): Shape | Refusal {
    return this.pods.shapeOf(template, draws);
  }

  reshape(shape: Shape, template: PodTemplate): Shape {
    return this.pods.reshape(shape, template);
  }

  checkQuota(shape: Shape): Refusal | undefined {
    return this.#quotas.checkPod(shape);
  }

  checkQuotaChange(shape: Shape, previous: Shape): Refusal | undefined {
    return this.#quotas.checkChange(shape, previous);
  }

  checkObject(manifest: Manifest, draws: Draws, previous?: Manifest): Refusal | undefined {
    // What a live cluster holds has been accepted, perhaps under the rules of another release.
    const isDumped = Boolean(manifest.metadata.creationTimestamp);
    const checks = isDumped ? undefined : previous ? checkManifest(manifest, previous) : this.#checksOf(manifest);
    const faults = checks?.faults(draws) ?? (previous && checkUpdate(manifest, previous).faults(draws));
    if (faults) return invalid(manifest.kind, faults);
    if (isKind(manifest, 'PriorityClass') && manifest.globalDefault) {
      const { name = manifest.metadata.name } = this.pods.classes.globalDefault() ?? {};
      if (name !== manifest.metadata.name)
        return forbidden(
          manifest.kind,
          `PriorityClass ${name} is already marked as default. Only one default can exist`,
        );
    }
    if (previous || isDumped || manifest.kind === 'Pod') return undefined;
    const outOfRange =
      isKind(manifest, 'PersistentVolumeClaim') &&
      boundsOnClaim(manifest, this.pods.limitRangesOf(manifest.metadata.namespace ?? '').flat()).faults(draws);
    return outOfRange ? forbidden(manifest.kind, outOfRange) : this.#quotas.checkObject(manifest);
  }

  #checksOf(manifest: Manifest): Checks {
    let checks = this.#checks.get(manifest);
    if (!checks) {
      checks = checkManifest(manifest);
      this.#checks.set(manifest, checks);
    }
    return checks;
  }
}
