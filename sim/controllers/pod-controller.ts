import { Refusal } from '../cluster/api-admission.ts';
import { ownerNamed } from '../cluster/bare-pods.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import type { Propagation } from '../cluster/object-store.ts';
import type { PodChange, PodOwner } from '../cluster/pod-owner.ts';
import { NO_POD, PodFlag, PodPhase } from '../cluster/pod-table.ts';
import type { PodTemplate } from '../cluster/pod-template.ts';
import { Cause } from '../cluster/wait-clock.ts';
import { MILLISECOND, SECOND } from '../model/duration.ts';
import type { Labels, Manifest } from '../model/meta.ts';
import { NO_INDEX } from '../model/scenario.ts';
import { FutileLoop } from './futile-loop.ts';
import { generatedName } from './names.ts';
import { Mark } from './pod-links.ts';
import { Reconciler } from './reconciler.ts';

/** After a refusal, the delay doubles from `first` to `longest`. Refusals within one `first` count once. */
export interface RetryDelays {
  first: number;
  longest: number;
}

const WORK_QUEUE_RETRIES: RetryDelays = { first: 5 * MILLISECOND, longest: 1000 * SECOND };
const COUNTED = Mark.Active | Mark.Ready | Mark.Terminating;

export interface Place {
  index: number;
  podSet: number;
}

interface Retry {
  count: number;
  countedAt: number;
  at: number;
}

/** The reconciler of an object that makes pods. It keeps count of them, and creates them as the API allows. */
export abstract class PodController<Type extends Manifest = Manifest> extends Reconciler<Type> implements PodOwner {
  activePods = 0;
  readyPods = 0;
  terminatingPods = 0;
  openPeers: PodOwner['openPeers'] = undefined;
  /** The `Cause` for which this sync has not created all that it should. */
  protected obstacle: number | undefined = undefined;
  #newestPod = NO_POD;
  #retry: Retry | undefined = undefined;
  #futile: FutileLoop | undefined = undefined;

  /** Whether a pod with these labels is still its own. */
  abstract selects(labels: Labels): boolean;
  /** Follows one of its pods, once the counts above are right. `previous` is its marks until now. */
  protected abstract follow(pod: number, change: PodChange | 'joined', previous: number): void;
  protected abstract reconcilePods(): void;

  protected get retryDelays(): RetryDelays {
    return WORK_QUEUE_RETRIES;
  }

  /** Where a pod that it did not make belongs among its own, if anywhere. */
  placeOf(_name: string, _labels: Labels): Place | undefined {
    return { index: NO_INDEX, podSet: 0 };
  }

  podName(pod: number): string {
    return generatedName(`${this.object.name}-`, this.cluster.pods.sequence(pod));
  }

  podChanged(pod: number, change: PodChange): void {
    const { links } = this.loop;
    if (!links.has(pod, Mark.Listed)) this.enlist(pod);
    if (change === 'removed') {
      this.delist(pod);
      return;
    }
    const { pods, nodes } = this.cluster;
    if (change === 'bound' && nodes.hasNoExecuteTaint[pods.node(pod)] === 1) links.marks[pod] |= Mark.Doomed;
    const previous = this.#mark(pod, this.#marksOf(pod));
    if (change === 'stopped' && !(previous & Mark.Dismissed)) this.#watchForLoop(pod);
    this.follow(pod, change, previous);
    if (this.#retry) this.requestSync();
  }

  /** Starts to count a pod whose owner it is. */
  enlist(pod: number): void {
    this.loop.links.prepend(pod, this.#newestPod);
    this.#newestPod = pod;
    this.#mark(pod, this.#marksOf(pod));
    this.follow(pod, 'joined', 0);
  }

  /** The pod is gone, or no longer its own. */
  delist(pod: number): void {
    this.follow(pod, 'removed', this.#mark(pod, 0));
    this.#newestPod = this.loop.links.remove(pod, this.#newestPod);
    if (this.propagation) this.requestSync();
  }

  /** Lets a pod go on without an owner. */
  release(pod: number): void {
    const name = this.cluster.pods.name(pod);
    this.delist(pod);
    this.cluster.lifecycle.update(pod, { owner: ownerNamed(name) });
  }

  /** Its pods with any of these marks, oldest first. */
  pods(mark: number): number[] {
    return this.loop.links.list(this.#newestPod, mark);
  }

  override updated(previous: Type): void {
    if (this.#futile) this.#futile.heldUntil = Math.min(this.#futile.heldUntil, this.cluster.engine.now);
    super.updated(previous);
  }

  protected reconcile(): void {
    this.obstacle = undefined;
    this.reconcilePods();
    if (this.obstacle === Cause.RateLimit) return;
    this.loop.client.leave(this);
    if (this.obstacle === undefined) this.#endRetries();
  }

  #endRetries(): void {
    if (this.#retry) this.loop.backlog.leave(this);
    this.#retry = undefined;
  }

  protected collect(propagation: Propagation): boolean {
    this.loop.client.leave(this);
    this.#endRetries();
    for (const pod of this.pods(Mark.Listed)) {
      if (propagation === 'orphan') this.release(pod);
      else if (!this.cluster.pods.has(pod, PodFlag.Deleted)) this.#delete(pod);
    }
    return this.#newestPod === NO_POD;
  }

  /** Returns false, with the `obstacle` set and a sync to come, if the pod cannot be created now. */
  protected createPod(template: PodTemplate, index = NO_INDEX, podSet = 0, pinnedNode = NO_NODE): boolean {
    if (this.#futile && !this.hasCome(this.#futile.heldUntil)) this.obstacle = Cause.ControllerBackoff;
    else if (!this.hasCome(this.loop.client.permit(this))) this.obstacle = Cause.RateLimit;
    if (this.obstacle !== undefined) return false;
    const { pods, lifecycle } = this.cluster;
    const { draws, job } = this.object;
    const pod = lifecycle.create({ template, draws, owner: this, job, index, podSet, pinnedNode });
    if (pod instanceof Refusal) {
      this.obstacle = pod.reason === 'ExceededQuota' ? Cause.ResourceQuota : Cause.Refused;
      this.retryLater(template);
      return false;
    }
    // A kubelet may have started or rejected it already.
    if (pods.phase[pod] !== PodPhase.Free && !this.loop.links.has(pod, Mark.Listed)) this.enlist(pod);
    return true;
  }

  /** Deletes a pod that it no longer wants. */
  dismiss(pod: number): void {
    this.loop.client.spend(1);
    this.#delete(pod);
  }

  #delete(pod: number): void {
    this.loop.links.marks[pod] |= Mark.Dismissed;
    this.cluster.lifecycle.delete(pod);
  }

  /**
   * `template` is that of the pod, if it was a pod that was refused. Another sync that fails meanwhile lengthens the
   * next delay, but does not put off the retry that is due.
   */
  protected retryLater(template?: PodTemplate): void {
    const { now } = this.cluster.engine;
    const { first, longest } = this.retryDelays;
    this.#retry ??= { count: 0, countedAt: -Infinity, at: now };
    const retry = this.#retry;
    if (now >= retry.at || now >= retry.countedAt + first) {
      if (now >= retry.at) retry.at = now + doubled(first, retry.count, longest);
      retry.count++;
      retry.countedAt = now;
    }
    const isSteady = this.obstacle === Cause.ResourceQuota && doubled(first, retry.count - 1, longest) === longest;
    const shape = isSteady && template && this.cluster.admission.shapeOf(template, this.object.draws);
    const maySleep = shape && !(shape instanceof Refusal) && this.loop.backlog.admit(this, shape, retry.at, longest);
    if (!maySleep) this.hasCome(retry.at);
  }

  #marksOf(pod: number): number {
    const { pods } = this.cluster;
    if (pods.phase[pod] > PodPhase.Running) return 0;
    if (pods.has(pod, PodFlag.Deleted)) return Mark.Terminating;
    return pods.has(pod, PodFlag.Ready) ? Mark.Active | Mark.Ready : Mark.Active;
  }

  /** Returns the marks that it had. */
  #mark(pod: number, current: number): number {
    const { marks } = this.loop.links;
    const previous = marks[pod];
    marks[pod] = (previous & ~COUNTED) | current;
    this.activePods += ((current & Mark.Active) - (previous & Mark.Active)) / Mark.Active;
    this.readyPods += ((current & Mark.Ready) - (previous & Mark.Ready)) / Mark.Ready;
    this.terminatingPods += ((current & Mark.Terminating) - (previous & Mark.Terminating)) / Mark.Terminating;
    return previous;
  }

  #watchForLoop(pod: number): void {
    const fate = this.futileFate(pod);
    if (!fate) return;
    this.#futile ??= new FutileLoop();
    this.#futile.count(this.cluster, this.object, pod, this.activePods + this.terminatingPods + 1, fate);
  }

  /** What happened to a pod that has stopped, if the same awaits its replacement. */
  protected futileFate(pod: number): string | undefined {
    const { pods, engine } = this.cluster;
    const { disruption, reason } = pods.details(pod);
    const { nodeName } = pods.shape[pod].admitted.spec;
    if (disruption === 'DeletionByTaintManager' && this.loop.links.has(pod, Mark.Doomed))
      return 'placed on a node with a NoExecute taint and evicted';
    // Kueue holds back a victim that loops, but each of these pods is a new workload.
    if (pods.has(pod, PodFlag.Deleted) && pods.createdAt(pod) === engine.now && pods.record(pod)?.isQueued)
      return 'evicted by Kueue as soon as they are admitted';
    if (!nodeName || pods.boundAt(pod) >= 0) return undefined;
    if (reason) return `rejected by the kubelet of ${nodeName} (${reason})`;
    return disruption && `deleted because there is no node ${nodeName}`;
  }
}

/** `first`, doubled so many times, up to `longest`. */
export function doubled(first: number, times: number, longest: number): number {
  return Math.min(longest, first * (1 << Math.min(times, 30)));
}
