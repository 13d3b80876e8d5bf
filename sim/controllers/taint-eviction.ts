import { type Cluster, Phase } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { PodFlag } from '../cluster/pod-table.ts';
import { tolerates } from '../cluster/tolerations.ts';
import { WorkQueue } from '../engine/work-queue.ts';
import { SECOND } from '../model/duration.ts';
import type { Taint } from '../model/node.ts';
import type { Toleration } from '../model/pod.ts';
import { isSame } from '../model/same.ts';
import type { AssignedPods } from './assigned-pods.ts';

const NOT_TOLERATED = -1;

/** Seconds until the first of the taints evicts the pod. Only the first toleration that matches a taint counts. */
function toleratedFor(taints: readonly Taint[], tolerations: readonly Toleration[] = []): number {
  let seconds = Infinity;
  for (const taint of taints) {
    const toleration = tolerations.find((candidate) => tolerates(candidate, taint));
    if (!toleration) return NOT_TOLERATED;
    seconds = Math.min(seconds, Math.max(0, toleration.tolerationSeconds ?? Infinity));
  }
  return seconds;
}

/** Deletes the pods that do not tolerate their node's NoExecute taints, or no longer do. */
export class TaintEviction {
  readonly #cluster: Cluster;
  readonly #assigned: AssignedPods;
  /** The NoExecute taints of the nodes that have any. */
  readonly #taints = new Map<number, Taint[]>();
  /** By pod. Not `Alarm`s, as an outage sets thousands at once. */
  readonly #timers = new Map<number, { event: number; time: number }>();
  readonly #handlers: { active: number; stopped: number };
  readonly #pods: WorkQueue<number>;
  #isWatchingPods = false;

  constructor(cluster: Cluster, assigned: AssignedPods) {
    this.#cluster = cluster;
    this.#assigned = assigned;
    this.#pods = new WorkQueue(cluster.engine, Phase.Nodes, (pod) => this.#syncPod(pod));
    const evict = (pod: number) => {
      this.#timers.delete(pod);
      cluster.lifecycle.delete(pod, { disruption: 'DeletionByTaintManager' });
    };
    this.#handlers = { active: cluster.engine.handler(evict), stopped: cluster.engine.handler(evict, 'housekeeping') };
    const nodes = new WorkQueue<number>(cluster.engine, Phase.Nodes, (node) => this.#syncNode(node));
    cluster.watch({
      nodeAdded: (node) => {
        if (cluster.nodes.hasNoExecuteTaint[node]) nodes.add(node);
      },
      nodeUpdated: (node) => nodes.add(node),
      nodeRemoved: (node) => {
        nodes.delete(node);
        this.#taints.delete(node);
      },
    });
  }

  #syncNode(node: number): void {
    const taints = this.#cluster.nodes.taints[node].filter(({ effect }) => effect === 'NoExecute');
    if (isSame(taints, this.#taints.get(node))) return;
    if (taints.length > 0) this.#taints.set(node, taints);
    else this.#taints.delete(node);
    if (!this.#isWatchingPods) this.#watchPods();
    for (const pod of this.#assigned.on(node)) this.#pods.add(pod);
  }

  /** Most clusters never see such a taint, and their pods pay nothing for this controller. */
  #watchPods(): void {
    const { pods } = this.#cluster;
    const changed = (pod: number) => {
      if (this.#taints.size > 0 && this.#taints.has(pods.node(pod))) this.#pods.add(pod);
    };
    this.#isWatchingPods = true;
    this.#cluster.watch({
      podBound: changed,
      podUpdated: changed,
      podStopped: (pod) => {
        const time = this.#timers.size > 0 ? this.#timers.get(pod)?.time : undefined;
        if (time !== undefined) this.#evictAt(pod, time);
        // One that its kubelet refused was never seen bound.
        if (Number.isNaN(pods.boundAt(pod))) this.#pods.add(pod);
      },
      podRemoved: (pod) => {
        if (this.#timers.size > 0) this.#evictAt(pod, Infinity);
        this.#pods.delete(pod);
      },
    });
  }

  #syncPod(pod: number): void {
    const { pods, nodes, engine } = this.#cluster;
    const nodeName = this.#assigned.nodeNameOf(pod);
    const node = nodeName === undefined ? NO_NODE : nodes.find(nodeName);
    if (node === NO_NODE || pods.has(pod, PodFlag.Deleted)) return;
    const seconds = toleratedFor(this.#taints.get(node) ?? [], pods.shape[pod].admitted.spec.tolerations);
    // A timer that runs is never moved, only cancelled or overtaken by a taint that is not tolerated at all.
    if (seconds !== NOT_TOLERATED && seconds !== Infinity && this.#timers.has(pod)) return;
    this.#evictAt(pod, engine.now + Math.max(0, seconds) * SECOND);
  }

  #evictAt(pod: number, time: number): void {
    const { pods, engine } = this.#cluster;
    const timer = this.#timers.get(pod);
    if (timer) engine.cancel(timer.event);
    const handler = pods.isActive(pod) ? this.#handlers.active : this.#handlers.stopped;
    if (time === Infinity) this.#timers.delete(pod);
    else this.#timers.set(pod, { event: engine.schedule(Math.max(time, engine.now), handler, pod), time });
  }
}
