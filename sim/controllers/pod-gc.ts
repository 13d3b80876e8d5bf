import type { Cluster } from '../cluster/cluster.ts';
import { PodFlag, PodPhase } from '../cluster/pod-table.ts';
import { Alarm } from '../engine/alarm.ts';
import { SECOND } from '../model/duration.ts';
import type { AssignedPods } from './assigned-pods.ts';
import { isNodeReady } from './node-lifecycle.ts';

export const COLLECTION_PERIOD = 20 * SECOND;
/** How long a node must have been missing. */
const QUARANTINE = 40 * SECOND;
const OUT_OF_SERVICE_KEY = 'node.kubernetes.io/out-of-service';

/** Removes the pods whose end no kubelet will confirm: their node is gone, or is down and declared out of service. */
export class PodGarbageCollector {
  readonly #cluster: Cluster;
  readonly #assigned: AssignedPods;
  readonly #outOfService = new Set<number>();
  readonly #sweep: Alarm;

  constructor(cluster: Cluster, assigned: AssignedPods) {
    this.#cluster = cluster;
    this.#assigned = assigned;
    this.#sweep = new Alarm(cluster.engine, () => this.#removeTerminating());
    cluster.watch({
      nodeAdded: (node) => this.#nodeChanged(node),
      nodeUpdated: (node) => this.#nodeChanged(node),
      nodeRemoved: (node) => this.#nodeRemoved(node),
      podOrphaned: (pod) => this.#collectIfUnclaimed(pod),
      podTerminating: (pod) => {
        if (this.#outOfService.has(cluster.pods.node(pod))) this.#sweep.set(this.#nextPass());
      },
    });
  }

  #nextPass(): number {
    return Math.ceil(this.#cluster.engine.now / COLLECTION_PERIOD) * COLLECTION_PERIOD;
  }

  #collect(pod: number): void {
    this.#cluster.lifecycle.delete(pod, { disruption: 'DeletionByPodGC', gracePeriod: 0 });
  }

  #nodeChanged(node: number): void {
    const { nodes } = this.#cluster;
    if (nodes.taints[node].some(({ key }) => key === OUT_OF_SERVICE_KEY) && !isNodeReady(nodes.manifest[node])) {
      this.#outOfService.add(node);
      this.#sweep.set(this.#nextPass());
    } else this.#outOfService.delete(node);
  }

  #removeTerminating(): void {
    const { pods } = this.#cluster;
    for (const node of this.#outOfService)
      for (const pod of pods.on(node)) if (pods.has(pod, PodFlag.Deleted)) this.#collect(pod);
  }

  #nodeRemoved(node: number): void {
    const { pods, nodes, engine } = this.#cluster;
    this.#outOfService.delete(node);
    const active = pods.on(node);
    const orphans = [...active, ...this.#assigned.finishedOn(nodes.name[node])];
    if (orphans.length === 0) return;
    const sequences = orphans.map((pod) => pods.sequence(pod));
    const collect = () => {
      for (const [index, pod] of orphans.entries()) if (pods.sequence(pod) === sequences[index]) this.#collect(pod);
    };
    engine.call(this.#nextPass() + QUARANTINE, collect, active.length > 0 ? 'foreground' : 'housekeeping');
  }

  #collectIfUnclaimed(pod: number): void {
    const { pods, engine } = this.#cluster;
    const sequence = pods.sequence(pod);
    engine.call(this.#nextPass() + QUARANTINE, () => {
      if (pods.sequence(pod) === sequence && pods.phase[pod] === PodPhase.Pending) this.#collect(pod);
    });
  }
}
