import type { Refusal } from '../cluster/api-admission.ts';
import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { withDraws } from '../model/draws.ts';
import type { Labels, Manifest } from '../model/meta.ts';
import { isNode, type Node } from '../model/node.ts';
import { keepUnchanged } from '../model/same.ts';
import type { DeleteAction } from '../model/steps.ts';

/** An object of any kind, as kubectl reads and changes it. */
export interface Subject {
  /** Under its own name, with its draws written out. */
  manifest(): Manifest;
  update(manifest: Manifest, subresource?: 'scale'): Refusal | undefined;
  relabel(labels: Labels): Refusal | undefined;
  delete(action: DeleteAction): void;
}

function withLabels<Type extends Manifest>(manifest: Type, labels: Labels): Type {
  return { ...manifest, metadata: { ...manifest.metadata, labels } };
}

export function nodeSubject(cluster: Cluster, node: number): Subject {
  const manifest = (): Node => cluster.nodes.manifest[node];
  const update = (changed: Manifest) => {
    const refusal = cluster.admission.checkObject(changed, [], manifest());
    // A node's status is the kubelet's to write.
    if (!refusal && isNode(changed)) cluster.updateNode(node, { ...changed, status: manifest().status });
    return refusal;
  };
  return {
    manifest,
    update,
    relabel: (labels) => update(withLabels(manifest(), labels)),
    delete: () => {
      if (!cluster.nodes.exists[node]) return;
      const isResponding = cluster.nodes.isResponding[node];
      cluster.removeNode(node);
      // Deleting the object does not stop the kubelet, which goes on running and stopping its pods.
      cluster.nodes.isResponding[node] = isResponding;
    },
  };
}

export function objectSubject(cluster: Cluster, object: ApiObject): Subject {
  const manifest = (): Manifest => {
    const written = withDraws(object.manifest, object.draws);
    return { ...written, metadata: { ...written.metadata, name: object.name } };
  };
  return {
    manifest,
    update: (changed, subresource) => {
      const next = keepUnchanged(object.manifest, manifest(), changed);
      if (next === object.manifest) return undefined;
      return subresource ? cluster.scaleObject(object, next) : cluster.updateObject(object, next);
    },
    relabel: (labels) => cluster.updateObject(object, withLabels(object.manifest, labels)),
    delete: ({ cascade }) => cluster.deleteObject(object, cascade),
  };
}
