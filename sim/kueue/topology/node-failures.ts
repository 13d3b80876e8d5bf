import { Phase } from '../../cluster/cluster.ts';
import { NO_NODE } from '../../cluster/node-table.ts';
import { PodFlag } from '../../cluster/pod-table.ts';
import { isNodeReady } from '../../controllers/node-lifecycle.ts';
import type { Task } from '../../engine/engine.ts';
import { SECOND } from '../../model/duration.ts';
import { HOSTNAME_LABEL } from '../../model/node.ts';
import type { Kueue } from '../kueue.ts';
import { RELEASE } from '../release.ts';
import { TopologyPlacement } from './placement.ts';
import { replaceNode } from './replacement.ts';
import type { Seating } from './seating.ts';
import type { TopologyCache } from './topology-cache.ts';
import type { Ungater } from './ungater.ts';

/** Kueue's wait before a workload's second pass through its scheduler. */
const REPLACEMENT_DELAY = SECOND;

/** Replaces one failed node of a workload that was assigned to nodes, and evicts the workload if it cannot. */
export class NodeFailures {
  readonly #kueue: Kueue;
  readonly #ungater: Ungater;
  readonly #topologies: TopologyCache;
  readonly #task: Task;
  /** Names of the nodes to look at, by hostname. */
  readonly #suspects = new Map<string, string>();
  readonly #notReady = new Set<number>();
  /** Those of them on which pods still matter. */
  readonly #watched = new Set<number>();

  constructor(kueue: Kueue, ungater: Ungater, topologies: TopologyCache) {
    const { cluster } = kueue;
    this.#kueue = kueue;
    this.#ungater = ungater;
    this.#topologies = topologies;
    this.#task = cluster.engine.task(Phase.KueueControllers, () => this.#reviewSuspects());
    const podLeft = (pod: number) => {
      if (this.#watched.size > 0 && this.#watched.has(cluster.pods.node(pod))) this.#suspect(cluster.pods.node(pod));
    };
    const nodeChanged = (node: number) => {
      const exists = cluster.nodes.exists[node];
      const isNotReady = exists && !isNodeReady(cluster.nodes.manifest[node]);
      if (exists && isNotReady === this.#notReady.has(node)) return;
      for (const nodes of [this.#notReady, this.#watched])
        if (isNotReady) nodes.add(node);
        else nodes.delete(node);
      this.#suspect(node);
    };
    cluster.watch({
      nodeAdded: nodeChanged,
      nodeUpdated: nodeChanged,
      nodeRemoved: nodeChanged,
      podTerminating: podLeft,
      podReleased: podLeft,
    });
  }

  #suspect(node: number): void {
    const { labels, name } = this.#kueue.cluster.nodes;
    if (!this.#ungater.isInUse) return;
    this.#suspects.set(RELEASE.takesNodeNameForHostname ? name[node] : labels[node][HOSTNAME_LABEL], name[node]);
    this.#task.request();
  }

  #reviewSuspects(): void {
    const suspects = new Map(this.#suspects);
    this.#suspects.clear();
    for (const [hostname, name] of suspects)
      for (const seating of this.#topologies.guestsOf(hostname)) this.#review(seating, hostname, name);
  }

  /** A node that is not Ready counts as failed once the workload's pods there are all being deleted. */
  #review(seating: Seating, hostname: string, name: string): void {
    const { nodes, pods, engine } = this.#kueue.cluster;
    const node = nodes.find(name);
    const { workload, unhealthyNode } = seating;
    if (!workload) return;
    if (node !== NO_NODE && isNodeReady(nodes.manifest[node])) {
      if (unhealthyNode === hostname) this.#ungater.open(workload, seating);
      return;
    }
    const isAlive = (pod: number) => this.#ungater.seatingOf[pod] === seating && !pods.has(pod, PodFlag.Deleted);
    if (node !== NO_NODE && pods.on(node).some(isAlive)) return;
    if (RELEASE.watchesFailedNodeOnce) this.#watched.delete(node);
    if (unhealthyNode === hostname) return;
    if (unhealthyNode !== undefined) {
      const message = `Workload eviction triggered due to multiple TAS assigned node failures, including: ${unhealthyNode}, ${hostname}`;
      this.#kueue.workloads.evict(workload, { reason: 'NodeFailures', message });
      return;
    }
    seating.unhealthyNode = hostname;
    engine.call(engine.now + REPLACEMENT_DELAY, () => this.#replace(seating, hostname));
  }

  #replace(seating: Seating, hostname: string): void {
    const { workload } = seating;
    if (seating.unhealthyNode !== hostname || !(workload?.placement instanceof TopologyPlacement)) return;
    const isReplaced = replaceNode(workload.placement, hostname, this.#topologies.room);
    this.#kueue.scheduler.roomChanged();
    if (isReplaced) this.#ungater.open(workload, seating);
    else {
      const message = `Workload was evicted as there was no replacement for unhealthy node(s): ${hostname}`;
      this.#kueue.workloads.evict(workload, { reason: 'NodeFailures', message });
    }
  }
}
