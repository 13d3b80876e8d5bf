import type { Cluster } from '../cluster/cluster.ts';
import { PodPhase } from '../cluster/pod-table.ts';

/** The pods whose `nodeName` is a node's, as the API lists them: finished ones too, though they hold no room. */
export class AssignedPods {
  readonly #cluster: Cluster;
  /** By node name. Kept only once somebody has asked. */
  #finished: Map<string, Set<number>> | undefined;
  readonly #nodeNames = new Map<number, string>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  on(node: number): number[] {
    const { pods, nodes } = this.#cluster;
    const bound = pods.on(node).filter((pod) => pods.phase[pod] !== PodPhase.Binding);
    return [...bound, ...this.finishedOn(nodes.name[node])];
  }

  finishedOn(nodeName: string): number[] {
    this.#finished ??= this.#track();
    return [...(this.#finished.get(nodeName) ?? [])];
  }

  /** Undefined for a pod that is not bound. */
  nodeNameOf(pod: number): string | undefined {
    const { pods, nodes } = this.#cluster;
    const wasBound = !Number.isNaN(pods.boundAt(pod));
    return (
      pods.details(pod).nodeName ?? (wasBound ? nodes.name[pods.node(pod)] : pods.shape[pod].admitted.spec.nodeName)
    );
  }

  #track(): Map<string, Set<number>> {
    const cluster = this.#cluster;
    const finished = new Map<string, Set<number>>();
    const add = (pod: number) => {
      const name = cluster.lifecycle.outlivesItsEnd(pod) && this.nodeNameOf(pod);
      if (!name) return;
      this.#nodeNames.set(pod, name);
      finished.set(name, (finished.get(name) ?? new Set<number>()).add(pod));
    };
    const remove = (pod: number) => {
      const name = this.#nodeNames.size > 0 ? this.#nodeNames.get(pod) : undefined;
      if (name === undefined) return;
      this.#nodeNames.delete(pod);
      finished.get(name)?.delete(pod);
    };
    for (const pod of cluster.pods.list()) if (!cluster.pods.isActive(pod)) add(pod);
    cluster.watch({ podStopped: add, podRemoved: remove });
    return finished;
  }
}
