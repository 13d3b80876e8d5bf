import { type Cluster, Phase } from '../cluster/cluster.ts';
import { PodFlag, PodPhase } from '../cluster/pod-table.ts';
import { WorkQueue } from '../engine/work-queue.ts';
import type { Labels } from '../model/meta.ts';
import type { ServiceController } from './apps/service-controller.ts';
import { PodController } from './pod-controller.ts';

function keysOf(namespace: string, labels: Labels = {}): string[] {
  return [namespace, ...Object.entries(labels).map(([key, value]) => `${namespace}/${key}=${value}`)];
}

/** A pod can match a selector only if it has this among its keys. */
function keyOf({ object, selector }: ServiceController): string {
  return keysOf(object.namespace, selector.matchLabels).at(-1) ?? '';
}

/** Owners take pods that have none and that their selectors match, and let go of those that no longer match. */
export class Adoption {
  readonly #cluster: Cluster;
  readonly #owners = new Map<string, Set<ServiceController>>();
  /** The keys that ownerless pods have had. Unless its key is here, a new owner need not look at any pod. */
  readonly #orphanKeys = new Set<string>();
  /** The templates, or changed labels, of ownerless pods that no owner selects. */
  #unwanted = new WeakSet<object>();
  readonly #review: WorkQueue<number>;
  #watchesNewPods = false;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#review = new WorkQueue(cluster.engine, Phase.Nodes, (pod) => this.#reconsider(pod));
    cluster.watch({
      podUpdated: (pod) => {
        if (cluster.pods.details(pod).labels) this.#review.add(pod);
      },
    });
  }

  add(owner: ServiceController): void {
    const { pods } = this.#cluster;
    const key = keyOf(owner);
    this.#owners.set(key, (this.#owners.get(key) ?? new Set<ServiceController>()).add(owner));
    this.#unwanted = new WeakSet();
    if (this.#watchesNewPods && !this.#orphanKeys.has(key)) return;
    if (!this.#watchesNewPods) this.#cluster.watch({ podCreated: (pod) => this.#notice(pod) });
    this.#watchesNewPods = true;
    for (const pod of pods.list()) this.#notice(pod);
  }

  #notice(pod: number): void {
    const { pods } = this.#cluster;
    if (pods.owner[pod].object) return;
    const source = pods.details(pod).labels ?? pods.shape[pod].admitted.template;
    if (this.#unwanted.has(source)) return;
    if (this.#candidates(pod, pods.labels(pod)).length > 0) this.#review.add(pod);
    else this.#unwanted.add(source);
  }

  #candidates(pod: number, labels: Labels): ServiceController[] {
    const keys = keysOf(this.#cluster.pods.namespace(pod), labels);
    for (const key of keys) this.#orphanKeys.add(key);
    return keys.flatMap((key) => {
      const owners = this.#owners.get(key) ?? new Set();
      for (const owner of owners) if (owner.isDeleting) owners.delete(owner);
      return [...owners].filter((owner) => owner.selects(labels));
    });
  }

  #reconsider(pod: number): void {
    const { pods, lifecycle } = this.#cluster;
    if (pods.phase[pod] === PodPhase.Free) return;
    const owner = pods.owner[pod];
    const labels = pods.labels(pod);
    if (owner instanceof PodController && !owner.selects(labels)) owner.release(pod);
    const { ownerReferences } = pods.shape[pod].admitted.template.metadata;
    const isForeign = !pods.details(pod).name && ownerReferences?.some(({ controller }) => controller);
    if (pods.owner[pod].object || isForeign || !pods.isActive(pod) || pods.has(pod, PodFlag.Deleted)) return;
    for (const candidate of this.#candidates(pod, labels)) {
      const place = candidate.placeOf(pods.name(pod), labels);
      if (!place) continue;
      lifecycle.update(pod, { owner: candidate });
      pods.setIndex(pod, place.index);
      pods.setPodSet(pod, place.podSet);
      candidate.enlist(pod);
      return;
    }
  }
}
