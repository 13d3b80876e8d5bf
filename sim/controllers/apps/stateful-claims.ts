import { Refusal } from '../../cluster/api-admission.ts';
import { type ApiObject, submissionOf } from '../../cluster/api-object.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { StatefulSet } from '../../model/apps.ts';
import type { PersistentVolumeClaim } from '../../model/placement.ts';

const KIND = 'PersistentVolumeClaim';

/** The claims that a StatefulSet's `volumeClaimTemplates` call for, by the names of their volumes. */
export function claimsOf({ manifest, name, namespace }: ApiObject<StatefulSet>, ordinal: number) {
  return (manifest.spec.volumeClaimTemplates ?? []).map(({ metadata, spec }) => {
    const volume = metadata?.name ?? '';
    const claim: PersistentVolumeClaim = {
      apiVersion: 'v1',
      kind: KIND,
      metadata: { name: `${volume}-${name}-${ordinal}`, namespace, labels: manifest.spec.selector.matchLabels },
      ...(spec && { spec }),
    };
    return { volume, claim };
  });
}

/** Creates those of a replica's claims that are missing, and tells why the first that was refused was. */
export function createClaims(cluster: Cluster, set: ApiObject<StatefulSet>, ordinal: number): string | undefined {
  const refusals = claimsOf(set, ordinal).flatMap(({ claim }) => {
    const { name, namespace } = claim.metadata;
    const created = cluster.objects.of(KIND).get(name, namespace) ?? cluster.createObject(submissionOf(claim));
    return created instanceof Refusal ? [created.message(name)] : [];
  });
  return refusals[0];
}

export function deleteClaims(cluster: Cluster, set: ApiObject<StatefulSet>, ordinal: number): void {
  for (const { claim } of claimsOf(set, ordinal)) {
    const object = cluster.objects.of(KIND).get(claim.metadata.name, set.namespace);
    if (object) cluster.deleteObject(object);
  }
}
