import type { Cluster } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { PodFlag } from '../cluster/pod-table.ts';
import { CPU, MEMORY, PODS } from '../cluster/resources.ts';
import type { Shape } from '../cluster/shape.ts';
import { annotationOf } from '../model/meta.ts';
import type { Volume } from '../model/pod.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import { tenantsOf } from './node-removal.ts';
import { EXPENDABLE_BELOW } from './scale-up.ts';

const PREFIX = 'cluster-autoscaler.kubernetes.io';
const DISABLED = `${PREFIX}/scale-down-disabled`;
const SAFE_TO_EVICT = `${PREFIX}/safe-to-evict`;
const SAFE_VOLUMES = `${PREFIX}/safe-to-evict-local-volumes`;

function isLocal({ emptyDir, hostPath }: Volume): boolean {
  return hostPath !== undefined || (emptyDir !== undefined && emptyDir.medium !== 'Memory');
}

/** Whether the cluster could do without a node. */
export class Removability {
  readonly #cluster: Cluster;
  readonly #scheduler: Inspector;
  readonly #budgets: DisruptionBudgets;
  /** Shapes that no node at all has room for, as of `#searchedAt`. */
  readonly #homeless = new Set<Shape>();
  #searchedAt = -1;
  #lastHome = 0;

  constructor(cluster: Cluster, scheduler: Inspector, budgets: DisruptionBudgets) {
    this.#cluster = cluster;
    this.#scheduler = scheduler;
    this.#budgets = budgets;
  }

  /** By the requested share of its GPUs if it has any, and otherwise of both its cpu and its memory. */
  isUsedBelow(node: number, threshold: number): boolean {
    const { nodes, resources } = this.#cluster;
    for (let resource = nodes.allocatable.length - 1; resource > PODS; resource--)
      if (nodes.allocatable[resource][node] > 0 && resources.names[resource].endsWith('/gpu'))
        return this.#isBelow(node, resource, threshold);
    return this.#isBelow(node, CPU, threshold) && this.#isBelow(node, MEMORY, threshold);
  }

  #isBelow(node: number, resource: number, threshold: number): boolean {
    const { allocatable } = this.#cluster.nodes;
    return (this.#cluster.nodes.requested(resource, node) / allocatable[resource][node] || 0) < threshold;
  }

  /** The pods that would need another node, or `undefined` if the node or one of them forbids its removal. */
  podsToMove(node: number): number[] | undefined {
    const { nodes, pods } = this.#cluster;
    if (annotationOf(nodes.manifest[node].metadata, DISABLED) === 'true') return undefined;
    const moving = tenantsOf(this.#cluster, node).filter(
      (pod) => !pods.has(pod, PodFlag.Deleted) && pods.priority(pod) >= EXPENDABLE_BELOW,
    );
    return moving.every((pod) => this.#mayEvict(pod)) ? moving : undefined;
  }

  #mayEvict(pod: number): boolean {
    const { pods } = this.#cluster;
    const { spec, template } = pods.shape[pod].admitted;
    const { metadata, namespace } = template;
    const safety = annotationOf(metadata, SAFE_TO_EVICT);
    if (safety === 'true' || safety === 'false') return safety === 'true';
    if (!pods.owner[pod].object && !metadata.ownerReferences?.length) return false;
    if (namespace === 'kube-system' && this.#budgets.covering(pod).length === 0) return false;
    const disposable = annotationOf(metadata, SAFE_VOLUMES)?.split(',');
    return !spec.volumes?.some((volume) => isLocal(volume) && !disposable?.includes(volume.name));
  }

  /** The other nodes that would take the pods, or `undefined` if one has nowhere to go or a budget holds it. */
  homesFor(moving: readonly number[], node: number): number[] | undefined {
    const { nodes, pods, engine } = this.#cluster;
    if (this.#searchedAt !== engine.now) this.#homeless.clear();
    this.#searchedAt = engine.now;
    if (moving.some((pod) => this.#budgets.blocking(pod).length > 0)) return undefined;
    const homes: number[] = [];
    for (const pod of moving) {
      const home = this.#homeFor(pod, node, homes.length === 0);
      if (home === NO_NODE) break;
      nodes.charge(home, pods.shape[pod], 1);
      homes.push(home);
    }
    for (const [at, home] of homes.entries()) nodes.charge(home, pods.shape[moving[at]], -1);
    return homes.length === moving.length ? homes : undefined;
  }

  #homeFor(pod: number, leaving: number, isUndisturbed: boolean): number {
    const { nodes, pods } = this.#cluster;
    const shape = pods.shape[pod];
    if (this.#homeless.has(shape) || shape.admitted.spec.nodeName) return NO_NODE;
    let hasRoom = false;
    for (
      let step = 0, node = this.#lastHome;
      step < nodes.rows;
      step++, node = node + 1 === nodes.rows ? 0 : node + 1
    ) {
      if (!nodes.exists[node] || nodes.lacks(node, shape.requests) >= 0) continue;
      hasRoom = true;
      if (node === leaving || !this.#scheduler.fits(pod, node)) continue;
      this.#lastHome = node;
      return node;
    }
    if (!hasRoom && isUndisturbed) this.#homeless.add(shape);
    return NO_NODE;
  }
}
