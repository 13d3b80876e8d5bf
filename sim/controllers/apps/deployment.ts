import { Refusal } from '../../cluster/api-admission.ts';
import { type ApiObject, submissionOf } from '../../cluster/api-object.ts';
import type { Propagation } from '../../cluster/object-store.ts';
import type { Deployment, ReplicaSet } from '../../model/apps.ts';
import { numberOf } from '../../model/draws.ts';
import { SECOND } from '../../model/duration.ts';
import type { Condition } from '../../model/meta.ts';
import { inheritedAnnotations, Reconciler } from '../reconciler.ts';
import { scaleProportionally } from './proportional-scaling.ts';
import type { ReplicaSetParent, ReplicaSetReconciler } from './replica-set.ts';
import { POD_TEMPLATE_HASH, revisionOf, withLabel } from './revision.ts';
import { boundsOf } from './rolling-update.ts';

type ReplicaSets = readonly ReplicaSetReconciler[];
type Tally = 'replicas' | 'activePods' | 'readyPods' | 'availablePods' | 'terminatingPods';

const DEFAULT_HISTORY = 10;
const DEFAULT_PROGRESS_DEADLINE_SECONDS = 600;
const REFUSAL_RETRY = 60 * SECOND;

function sum(sets: ReplicaSets, tally: Tally): number {
  return sets.reduce((total, set) => total + set[tally], 0);
}

export class DeploymentReconciler extends Reconciler<Deployment> implements ReplicaSetParent {
  /** Oldest first. */
  replicaSets: ReplicaSetReconciler[] = [];
  readonly #revisions = new WeakMap<object, string>();
  /** Its replicas, without and with the surge, when it last scaled its ReplicaSets. */
  #scaledFor: { replicas: number; allowed: number } | undefined = undefined;
  #progress = { at: this.object.createdAt, available: 0 };

  get #replicas(): number {
    return numberOf(this.object.manifest.spec.replicas ?? 1, this.object.draws);
  }

  get #isRecreate(): boolean {
    return this.object.manifest.spec.strategy?.type === 'Recreate';
  }

  get #bounds(): { surge: number; unavailable: number } {
    const { maxSurge = '25%', maxUnavailable = '25%' } = this.object.manifest.spec.strategy?.rollingUpdate ?? {};
    if (this.#isRecreate) return { surge: 0, unavailable: 0 };
    return boundsOf({ maxSurge, maxUnavailable }, this.#replicas, Math.floor);
  }

  adopt(replicaSet: ReplicaSetReconciler): void {
    replicaSet.parent = this;
    replicaSet.object.owner = this.object;
    this.replicaSets.push(replicaSet);
    this.requestSync();
  }

  protected collect(propagation: Propagation): boolean {
    const objects = this.replicaSets.map(({ object }) => object);
    if (propagation === 'orphan') for (const replicaSet of this.replicaSets.splice(0)) replicaSet.parent = undefined;
    return this.collectObjects(objects, propagation);
  }

  protected reconcile(): void {
    this.replicaSets = this.replicaSets.filter(({ object }) => !object.isDeleted);
    const replicas = this.#replicas;
    const isResized = (this.#scaledFor?.replicas ?? replicas) !== replicas && sum(this.replicaSets, 'replicas') > 0;
    const current = this.#current();
    const old = this.replicaSets.filter((set) => set !== current);
    if (this.object.manifest.spec.paused || isResized) this.#resize(current);
    else if (this.#isRecreate) this.#recreate(current, old);
    else this.#roll(current, old);
    if (isResized) this.requestSync();
    if (isResized || !this.#scaledFor) this.#scaledFor = { replicas, allowed: replicas + this.#bounds.surge };
    if (current && this.#isComplete(current)) this.#trimHistory(old);
    if (current && current.availablePods > this.#progress.available) this.#progress.at = this.cluster.engine.now;
    this.#progress.available = current?.availablePods ?? 0;
    this.cluster.emit.serviceChanged(this.object, sum(this.replicaSets, 'readyPods'), replicas);
  }

  #revisionOf({ manifest, draws }: ApiObject<Deployment | ReplicaSet>): string {
    const { template } = manifest.spec;
    const revision = this.#revisions.get(template) ?? revisionOf(template, draws);
    this.#revisions.set(template, revision);
    return revision;
  }

  /** The ReplicaSet of its template. In a dump, several may differ only in what is not simulated. */
  #current(): ReplicaSetReconciler | undefined {
    const revision = this.#revisionOf(this.object);
    const alike = this.replicaSets.filter(({ object }) => this.#revisionOf(object) === revision);
    return alike.findLast(({ replicas }) => replicas > 0) ?? alike.at(-1);
  }

  #isComplete(current: ReplicaSetReconciler): boolean {
    return current.availablePods === this.#replicas && sum(this.replicaSets, 'activePods') === this.#replicas;
  }

  /** Follows `replicas` without moving a rollout on. */
  #resize(current: ReplicaSetReconciler | undefined): void {
    const replicas = this.#replicas;
    const active = this.replicaSets.filter((set) => set.replicas > 0);
    if (active.length <= 1) {
      const only = active[0] ?? current ?? this.replicaSets.at(-1);
      if (only) this.#scale(only, replicas);
    } else if (
      current?.replicas === replicas &&
      current.availablePods === replicas &&
      this.#scaledFor?.replicas === replicas
    ) {
      for (const set of active) if (set !== current) this.#scale(set, 0);
    } else if (!this.#isRecreate) {
      const allowedBefore = this.#scaledFor?.allowed || sum(active, 'replicas');
      const sets = active.map((set) => ({ replicas: set.replicas, allowedBefore }));
      const sizes = scaleProportionally(sets, replicas && replicas + this.#bounds.surge);
      for (const [at, set] of active.entries()) this.#scale(set, sizes[at]);
    }
  }

  #recreate(current: ReplicaSetReconciler | undefined, old: ReplicaSets): void {
    for (const set of old) this.#scale(set, 0);
    if (sum(old, 'activePods') + sum(old, 'terminatingPods') > 0) return;
    if (current) this.#scale(current, this.#replicas);
    else this.#createReplicaSet(this.#replicas);
  }

  /** One step: the new ReplicaSet grows if the surge allows, and otherwise the old ones shrink. */
  #roll(current: ReplicaSetReconciler | undefined, old: ReplicaSets): void {
    const replicas = this.#replicas;
    const { surge, unavailable } = this.#bounds;
    const total = sum(this.replicaSets, 'replicas');
    const size = Math.min(replicas, (current?.replicas ?? 0) + Math.max(0, replicas + surge - total));
    if (!current) this.#createReplicaSet(size);
    else if (!this.#scale(current, size))
      this.#shrinkOld(old, total - (current.replicas - current.availablePods), replicas - unavailable);
  }

  /** Unavailable pods go first, as losing them costs nothing. `total` leaves out the new pods that are unavailable. */
  #shrinkOld(old: ReplicaSets, total: number, leastAvailable: number): void {
    if (total <= leastAvailable) return;
    const shrink = (allowance: number, spare: (set: ReplicaSetReconciler) => number) => {
      let left = allowance;
      for (const set of old) {
        const removed = Math.max(0, Math.min(left, spare(set)));
        this.#scale(set, set.replicas - removed);
        left -= removed;
      }
    };
    shrink(total - leastAvailable, (set) => set.replicas - set.availablePods);
    const available = this.replicaSets.reduce((count, set) => count + Math.min(set.availablePods, set.replicas), 0);
    shrink(available - leastAvailable, (set) => set.replicas);
  }

  /** Tells whether its size changed. */
  #scale(set: ReplicaSetReconciler, replicas: number): boolean {
    const { manifest, name } = set.object;
    const { minReadySeconds } = this.object.manifest.spec;
    const before = set.replicas;
    if (before === replicas && manifest.spec.minReadySeconds === minReadySeconds) return false;
    this.cluster.writeObject(set.object, { ...manifest, spec: { ...manifest.spec, replicas, minReadySeconds } });
    if (before !== replicas) this.#noteScaling(name, before, replicas);
    return before !== replicas;
  }

  #noteScaling(name: string, from: number, to: number): void {
    this.#progress.at = this.cluster.engine.now;
    this.#scaledFor = { replicas: this.#replicas, allowed: this.#replicas + this.#bounds.surge };
    if (this.cluster.takesNotes)
      this.note('ScalingReplicaSet', `Scaled ${to > from ? 'up' : 'down'} replica set ${name} from ${from} to ${to}`);
  }

  #createReplicaSet(replicas: number): void {
    const { object } = this;
    const { selector, minReadySeconds } = object.manifest.spec;
    const hash = this.#revisionOf(object);
    const template = withLabel(object.manifest.spec.template, POD_TEMPLATE_HASH, hash);
    const name = `${object.name}-${hash}`;
    const manifest: ReplicaSet = {
      apiVersion: 'apps/v1',
      kind: 'ReplicaSet',
      metadata: {
        name,
        namespace: object.namespace,
        labels: template.metadata?.labels,
        annotations: inheritedAnnotations(object),
      },
      spec: {
        replicas,
        minReadySeconds,
        template,
        selector: { ...selector, matchLabels: { ...selector.matchLabels, [POD_TEMPLATE_HASH]: hash } },
      },
    };
    const created = this.cluster.createObject(submissionOf(manifest, object.draws), object);
    if (created instanceof Refusal) {
      if (this.cluster.takesNotes) this.note('ReplicaSetCreateError', created.message(name), 'Warning');
      this.hasCome(this.cluster.engine.now + REFUSAL_RETRY);
    } else if (replicas > 0) this.#noteScaling(name, 0, replicas);
  }

  #trimHistory(old: ReplicaSets): void {
    const excess = old.length - (this.object.manifest.spec.revisionHistoryLimit ?? DEFAULT_HISTORY);
    for (const set of old.slice(0, Math.max(0, excess))) if (set.replicas === 0) this.cluster.deleteObject(set.object);
  }

  status(): object {
    const available = sum(this.replicaSets, 'availablePods');
    const isAvailable = available >= this.#replicas - this.#bounds.unavailable;
    const reason = isAvailable ? 'MinimumReplicasAvailable' : 'MinimumReplicasUnavailable';
    return {
      replicas: sum(this.replicaSets, 'activePods') || undefined,
      updatedReplicas: this.#current()?.activePods || undefined,
      readyReplicas: sum(this.replicaSets, 'readyPods') || undefined,
      availableReplicas: available || undefined,
      unavailableReplicas: Math.max(0, sum(this.replicaSets, 'replicas') - available) || undefined,
      conditions: [{ type: 'Available', status: isAvailable ? 'True' : 'False', reason }, this.#progressing()],
    };
  }

  #progressing(): Condition {
    const { paused, progressDeadlineSeconds = DEFAULT_PROGRESS_DEADLINE_SECONDS } = this.object.manifest.spec;
    const current = this.#current();
    const type = 'Progressing';
    if (paused) return { type, status: 'Unknown', reason: 'DeploymentPaused' };
    if (current && this.#isComplete(current)) return { type, status: 'True', reason: 'NewReplicaSetAvailable' };
    const isLate = this.cluster.engine.now > this.#progress.at + progressDeadlineSeconds * SECOND;
    return {
      type,
      status: isLate ? 'False' : 'True',
      reason: isLate ? 'ProgressDeadlineExceeded' : 'ReplicaSetUpdated',
    };
  }
}
