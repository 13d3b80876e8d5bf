import type { ApiObject } from '../cluster/api-object.ts';
import { type Cluster, Phase } from '../cluster/cluster.ts';
import { WorkQueue } from '../engine/work-queue.ts';

/** Deleting a Namespace deletes all that is in it. */
export function installNamespaceController(cluster: Cluster): void {
  const { pods, objects, lifecycle } = cluster;
  const queue = new WorkQueue<ApiObject>(cluster.engine, Phase.Nodes, ({ name }) => {
    for (const { all } of objects.kinds.values())
      for (const object of all) if (object.namespace === name) cluster.deleteObject(object);
    for (const pod of pods.list()) if (pods.namespace(pod) === name) lifecycle.delete(pod);
  });
  objects.of('Namespace').watch({ deleted: (namespace) => queue.add(namespace) });
}
