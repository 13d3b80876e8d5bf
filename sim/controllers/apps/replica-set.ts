import type { PodChange } from '../../cluster/pod-owner.ts';
import { PodPhase } from '../../cluster/pod-table.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { ReplicaSet } from '../../model/apps.ts';
import { numberOf } from '../../model/draws.ts';
import { Mark } from '../pod-links.ts';
import { sortForRemoval } from '../removal-order.ts';
import { AppsController } from './apps-controller.ts';

/** A ReplicaSet's view of its Deployment. */
export interface ReplicaSetParent {
  readonly replicaSets: readonly ReplicaSetReconciler[];
  requestSync(): void;
}

/** Ranking all the pods for each one that a rollout removes would be quadratic, so a ranking serves for this share. */
const SHARE_PER_RANKING = 1 / 50;

export class ReplicaSetReconciler extends AppsController<ReplicaSet> {
  parent: ReplicaSetParent | undefined = undefined;
  #template: PodTemplate | undefined = undefined;
  /** The next pods to remove, last first. */
  #ranked: number[] = [];

  get replicas(): number {
    return numberOf(this.object.manifest.spec.replicas ?? 1, this.object.draws);
  }

  override updated(previous: ReplicaSet): void {
    if (previous.spec.template !== this.object.manifest.spec.template) this.#template = undefined;
    super.updated(previous);
  }

  override sync(): void {
    super.sync();
    this.parent?.requestSync();
  }

  /** Whether its finished pods are kept, and when they go, must not change when it syncs. */
  protected override follow(pod: number, change: PodChange | 'joined', previous: number): void {
    if (change !== 'removed' || previous & (Mark.Active | Mark.Terminating)) super.follow(pod, change, previous);
  }

  protected track(pod: number, change: PodChange | 'joined'): void {
    if (change === 'joined' || !this.loop.links.has(pod, Mark.Dismissed)) this.#ranked.length = 0;
  }

  protected managePods(): void {
    const { metadata, spec } = this.object.manifest;
    if (this.activePods > this.replicas) this.#scaleDown(this.activePods - this.replicas);
    for (let missing = this.replicas - this.activePods; missing > 0; missing--) {
      this.#template ??= this.cluster.templates.compile(spec.template, this.object.namespace, metadata);
      if (!this.createPod(this.#template)) break;
    }
  }

  #scaleDown(surplus: number): void {
    if (this.#ranked.length < surplus) {
      const ranking = sortForRemoval(this.cluster.pods, this.pods(Mark.Active), this.#crowding());
      this.#ranked = ranking.slice(0, Math.max(surplus, ranking.length * SHARE_PER_RANKING)).reverse();
    }
    for (const pod of this.#ranked.splice(-surplus).reverse()) this.retire(pod);
  }

  /** How many of its Deployment's pods each node has. */
  #crowding(): Map<number, number> {
    const { pods } = this.cluster;
    const crowding = new Map<number, number>();
    for (const sibling of this.parent?.replicaSets ?? [])
      for (const pod of sibling.pods(Mark.Active))
        if (pods.phase[pod] > PodPhase.Binding) crowding.set(pods.node(pod), (crowding.get(pods.node(pod)) ?? 0) + 1);
    return crowding;
  }

  status(): object {
    return {
      replicas: this.activePods,
      readyReplicas: this.readyPods || undefined,
      availableReplicas: this.availablePods || undefined,
    };
  }
}
