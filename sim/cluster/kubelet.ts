import { type Engine, NO_EVENT } from '../engine/engine.ts';
import { MINUTE, SECOND } from '../model/duration.ts';
import type { Cluster } from './cluster.ts';
import { refusalByKubelet } from './kubelet-admission.ts';
import { NO_NODE } from './node-table.ts';
import type { PodLifecycle } from './pod-lifecycle.ts';
import { PodFlag, PodPhase, type PodTable } from './pod-table.ts';
import { prefetchPods } from './prefetch.ts';
import { Progress } from './progress.ts';

export const KILLED = 137;
const FIRST_RESTART_DELAY = 10 * SECOND;
const LONGEST_RESTART_DELAY = 5 * MINUTE;
const DELAY_RESETS_AFTER = 10 * MINUTE;

/** All the nodes' kubelets. Each bound pod has one next step at most: to start, exit, restart or finish shutting down. */
export class Kubelet {
  readonly progress: Progress;
  readonly #cluster: Cluster;
  readonly #engine: Engine;
  readonly #pods: PodTable;
  readonly #lifecycle: PodLifecycle;
  readonly #stepHandler: number;
  /** Pods whose `nodeName` is no node's yet. */
  readonly #homeless = new Map<string, Set<number>>();
  /** Pods that wait to restart their containers. */
  readonly #backingOff = new Set<number>();
  readonly #deadlines = new Map<number, number>();

  constructor(cluster: Cluster, lifecycle: PodLifecycle) {
    this.#cluster = cluster;
    this.#engine = cluster.engine;
    this.#pods = cluster.pods;
    this.#lifecycle = lifecycle;
    this.#stepHandler = cluster.engine.handler(
      (pod) => {
        this.#pods.setEvent(pod, NO_EVENT);
        this.#step(pod);
      },
      'foreground',
      (upcoming, count) => {
        cluster.emit.podsDue(upcoming, count);
        return prefetchPods(this.#pods, cluster.nodes, upcoming, count);
      },
    );
    this.progress = new Progress(cluster, (pod, time) => this.#stepAt(pod, time));
  }

  /** Takes a pod that names its node, and so bypasses the scheduler. */
  receive(pod: number): void {
    const { nodeName = '' } = this.#pods.shape[pod].admitted.spec;
    const node = this.#cluster.nodes.find(nodeName);
    if (node === NO_NODE) {
      this.#homeless.set(nodeName, (this.#homeless.get(nodeName) ?? new Set<number>()).add(pod));
      this.#cluster.emit.podOrphaned(pod);
      return;
    }
    const refusal = refusalByKubelet(this.#cluster, pod, node);
    if (refusal) {
      this.#pods.setDetails(pod, { ...refusal, nodeName });
      if (this.#cluster.takesNotes) this.#cluster.notePod(pod, 'Warning', refusal.reason, refusal.message);
      this.#lifecycle.stop(pod, KILLED);
      return;
    }
    this.#lifecycle.place(pod, node);
    this.#lifecycle.bind(pod);
  }

  nodeJoined(node: number): void {
    const name = this.#cluster.nodes.name[node];
    const waiting = this.#homeless.get(name) ?? [];
    this.#homeless.delete(name);
    for (const pod of waiting) this.receive(pod);
  }

  startUp(pod: number): void {
    const pods = this.#pods;
    if (pods.shape[pod].admitted.hasDeadline === true) this.enforceDeadline(pod);
    if (pods.startup(pod) === 0) this.#step(pod);
    else this.#stepAt(pod, this.#engine.now + pods.startup(pod));
  }

  /** Also for a pod whose `activeDeadlineSeconds` has changed. */
  enforceDeadline(pod: number): void {
    const { activeDeadlineSeconds = Infinity } = this.#pods.shape[pod].admitted.spec;
    const deadline = this.#pods.boundAt(pod) + activeDeadlineSeconds * SECOND;
    if (!Number.isFinite(deadline) || !this.#pods.isActive(pod)) return;
    this.#engine.cancel(this.#deadlines.get(pod) ?? NO_EVENT);
    const event = this.#engine.call(Math.max(this.#engine.now, deadline), () => {
      this.#deadlines.delete(pod);
      const message = 'Pod was active on the node longer than the specified deadline';
      this.#pods.setDetails(pod, { reason: 'DeadlineExceeded', message });
      this.#lifecycle.stop(pod, KILLED);
    });
    this.#deadlines.set(pod, event);
  }

  /** An active pod is about to be deleted, so it will not finish its work. */
  interrupt(pod: number): void {
    this.#stepAt(pod, Infinity);
    this.progress.interrupt(pod);
  }

  shutDown(pod: number): void {
    const pods = this.#pods;
    const { deletedAt = 0, gracePeriod = 0 } = pods.details(pod);
    const delay = pods.phase[pod] === PodPhase.Running ? Math.min(pods.shutdown(pod), gracePeriod) : 0;
    this.#stepAt(pod, Math.max(this.#engine.now, deletedAt + delay));
  }

  /** An active pod is about to stop. */
  forget(pod: number, hasSucceeded: boolean): void {
    const pods = this.#pods;
    if (!hasSucceeded && !pods.has(pod, PodFlag.Deleted)) this.interrupt(pod);
    this.progress.close(pod, hasSucceeded);
    if (pods.event(pod) !== NO_EVENT) this.#stepAt(pod, Infinity);
    if (this.#backingOff.size > 0) this.#backingOff.delete(pod);
    if (this.#homeless.size > 0) this.#homeless.get(pods.shape[pod].admitted.spec.nodeName ?? '')?.delete(pod);
    if (this.#deadlines.size === 0) return;
    this.#engine.cancel(this.#deadlines.get(pod) ?? NO_EVENT);
    this.#deadlines.delete(pod);
  }

  /** A node is back, and does what fell due while it was away. */
  catchUp(node: number): void {
    const pods = this.#pods;
    for (const pod of pods.on(node)) {
      if (pods.has(pod, PodFlag.Overdue)) this.#stepAt(pod, this.#engine.now);
      else if (!this.#backingOff.has(pod)) this.#lifecycle.setReady(pod, true);
    }
  }

  #stepAt(pod: number, time: number): void {
    const pods = this.#pods;
    this.#engine.cancel(pods.event(pod));
    pods.flags[pod] &= ~PodFlag.Overdue;
    pods.setEvent(pod, this.#engine.schedule(time, this.#stepHandler, pod));
  }

  #step(pod: number): void {
    const pods = this.#pods;
    if (!this.#cluster.nodes.isResponding[pods.node(pod)]) pods.flags[pod] |= PodFlag.Overdue;
    else if (pods.has(pod, PodFlag.Deleted)) this.#lifecycle.stop(pod, KILLED);
    else if (pods.phase[pod] === PodPhase.Starting) {
      this.#lifecycle.markRunning(pod);
      this.progress.begin(pod);
    } else if (this.#engine.isFrozen) return;
    else if (pods.exitCode(pod) !== 0 && pods.shape[pod].admitted.spec.restartPolicy === 'OnFailure')
      this.#crashLoop(pod);
    else this.#lifecycle.stop(pod, pods.exitCode(pod));
  }

  /** A failed container restarts at once the first time, and then after a delay that doubles. */
  #crashLoop(pod: number): void {
    const pods = this.#pods;
    const { now } = this.#engine;
    const { restarts = 0 } = pods.details(pod);
    const mustWait = restarts > 0 && pods.duration(pod) < DELAY_RESETS_AFTER;
    if (mustWait && !this.#backingOff.delete(pod)) {
      this.#backingOff.add(pod);
      this.#stepAt(pod, now + Math.min(LONGEST_RESTART_DELAY, FIRST_RESTART_DELAY << Math.min(restarts - 1, 5)));
      this.#lifecycle.setReady(pod, false);
      return;
    }
    const job = pods.job(pod);
    if (job) job.setbacks++;
    pods.setDetails(pod, { restarts: restarts + 1 });
    this.#stepAt(pod, now + pods.duration(pod));
    this.#lifecycle.setReady(pod, true);
    pods.owner[pod].podChanged?.(pod, 'restarted');
  }
}
