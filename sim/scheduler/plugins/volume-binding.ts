import type { Cluster } from '../../cluster/cluster.ts';
import type { KindStore } from '../../cluster/object-store.ts';
import { matchesNodeSelector } from '../../cluster/selectors.ts';
import type { StatefulSet } from '../../model/apps.ts';
import type { Manifest } from '../../model/meta.ts';
import type { PersistentVolume, PersistentVolumeClaim } from '../../model/placement.ts';
import type { StaticPlugin } from '../plugin.ts';

export const volumeBinding: StaticPlugin = {
  concerns: ({ volumes }) => volumes.length > 0,
  filter: ({ volumes }, { name, labels }) =>
    volumes.every(({ spec }) => matchesNodeSelector(spec?.nodeAffinity?.required, name, labels))
      ? undefined
      : "node(s) didn't match PersistentVolume's node affinity",
};

/** Finds the PersistentVolumes that a pod's claims are bound to. A claim with none is taken to be served anywhere. */
export class BoundVolumes {
  readonly #cluster: Cluster;
  readonly #volumes: KindStore<PersistentVolume>;
  readonly #claims: KindStore<PersistentVolumeClaim>;
  /** Volumes' names, by the claim that their `claimRef` names. */
  readonly #reserved = new Map<string, string>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#volumes = cluster.objects.of('PersistentVolume');
    this.#claims = cluster.objects.of('PersistentVolumeClaim');
    const note = ({ manifest: { spec, metadata } }: { manifest: PersistentVolume }) => {
      if (spec?.claimRef) this.#reserved.set(`${spec.claimRef.namespace}/${spec.claimRef.name}`, metadata.name);
    };
    this.#volumes.watch({ added: note, updated: note });
  }

  get isEmpty(): boolean {
    return this.#volumes.size === 0;
  }

  of(pod: number): PersistentVolume[] {
    const namespace = this.#cluster.pods.namespace(pod);
    return this.#claimsOf(pod).flatMap((claim) => {
      const stated = this.#claims.get(claim, namespace)?.manifest.spec?.volumeName;
      const name = stated || this.#reserved.get(`${namespace}/${claim}`);
      return (name && this.#volumes.get(name)?.manifest) || [];
    });
  }

  #claimsOf(pod: number): string[] {
    const { pods } = this.#cluster;
    const { volumes = [] } = pods.shape[pod].admitted.spec;
    const owner = pods.owner[pod].object?.manifest;
    const templates = (owner && isStatefulSet(owner) && owner.spec.volumeClaimTemplates) || [];
    return [
      ...volumes.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []),
      ...templates.map(({ metadata }) => `${metadata?.name}-${pods.name(pod)}`),
    ];
  }
}

function isStatefulSet(manifest: Manifest): manifest is StatefulSet {
  return manifest.kind === 'StatefulSet';
}
