import { NO_NODE } from '../../cluster/node-table.ts';
import type { PodChange } from '../../cluster/pod-owner.ts';
import { PodPhase } from '../../cluster/pod-table.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import { selectsNode } from '../../cluster/selectors.ts';
import { isTolerated, NOT_READY_KEY, UNREACHABLE_KEY, untoleratedTaint } from '../../cluster/tolerations.ts';
import type { DaemonSet } from '../../model/apps.ts';
import type { Labels } from '../../model/meta.ts';
import type { Taint } from '../../model/node.ts';
import type { PodTemplateSpec, Toleration } from '../../model/pod.ts';
import { NO_INDEX } from '../../model/scenario.ts';
import { Mark } from '../pod-links.ts';
import { RevisedController } from './revised-controller.ts';
import { boundsOf } from './rolling-update.ts';

const NODE_CONDITIONS = ['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'];
const NO_PODS: readonly number[] = [];

function keep(set: Set<number>, node: number, isMember: boolean): void {
  if (isMember) set.add(node);
  else set.delete(node);
}

export class DaemonSetReconciler extends RevisedController<DaemonSet> {
  /** Its pods on, or meant for, each node; oldest first. */
  readonly #podsByNode = new Map<number, readonly number[]>();
  readonly #nodeOfPod = new Map<number, number>();
  /** Unbound pods whose node is gone. */
  readonly #stranded = new Set<number>();
  /** Sets of nodes, so that a sync looks only at those that changed. */
  readonly #changed = new Set(this.cluster.nodes.list());
  readonly #eligible = new Set<number>();
  readonly #lacking = new Set<number>();
  /** Those with an available old pod and no new one, and those that use up the rollout's bounds. */
  readonly #outdated = new Set<number>();
  readonly #inFlux = new Set<number>();

  get template(): PodTemplate {
    return this.revision.template;
  }

  /** Whether it starts a pod on such a node. */
  runsOn(name: string, labels: Labels, taints: readonly Taint[]): boolean {
    return this.#selects(name, labels) && !untoleratedTaint(taints, this.template.spec.tolerations);
  }

  #selects(name: string, labels: Labels): boolean {
    const { spec } = this.template;
    return (spec.nodeName || name) === name && selectsNode(spec, name, labels);
  }

  nodeChanged(node: number): void {
    this.#changed.add(node);
    this.requestSync();
  }

  /** The node's row may be another's before the next sync. Bound pods are left to the pod garbage collector. */
  nodeRemoved(node: number): void {
    for (const pod of this.#podsByNode.get(node) ?? NO_PODS) {
      this.#nodeOfPod.delete(pod);
      if (this.cluster.pods.phase[pod] === PodPhase.Pending) this.#stranded.add(pod);
    }
    this.#podsByNode.delete(node);
    this.nodeChanged(node);
  }

  protected completed(template: PodTemplateSpec): PodTemplateSpec {
    const { hostNetwork, tolerations = [] } = template.spec;
    const added: Toleration[] = [
      ...[NOT_READY_KEY, UNREACHABLE_KEY].map((key): Toleration => ({ key, operator: 'Exists', effect: 'NoExecute' })),
      ...[...NODE_CONDITIONS, ...(hostNetwork ? ['network-unavailable'] : [])].map(
        (name): Toleration => ({ key: `node.kubernetes.io/${name}`, operator: 'Exists', effect: 'NoSchedule' }),
      ),
    ];
    const isReplaced = (own: Toleration) =>
      added.some(({ key, operator, effect }) => own.key === key && own.operator === operator && own.effect === effect);
    return {
      ...template,
      spec: { ...template.spec, tolerations: [...tolerations.filter((own) => !isReplaced(own)), ...added] },
    };
  }

  protected revise(): void {
    for (const node of this.cluster.nodes.list()) this.#changed.add(node);
  }

  protected track(pod: number, change: PodChange | 'joined'): void {
    const { pods } = this.cluster;
    if (change === 'joined') {
      const target = pods.node(pod) === NO_NODE ? pods.pinnedNode(pod) : pods.node(pod);
      if (target !== NO_NODE) this.#nodeOfPod.set(pod, target);
      else this.#stranded.add(pod);
    }
    const node = this.#nodeOfPod.get(pod);
    if (change === 'removed') this.#stranded.delete(pod);
    if (node === undefined) return;
    const here = this.#podsByNode.get(node) ?? NO_PODS;
    if (change === 'joined') this.#podsByNode.set(node, [...here, pod]);
    if (change === 'removed') {
      this.#podsByNode.set(
        node,
        here.filter((other) => other !== pod),
      );
      this.#nodeOfPod.delete(pod);
    }
    this.#changed.add(node);
  }

  protected managePods(): void {
    for (const pod of this.#stranded) this.dismiss(pod);
    this.#stranded.clear();
    const { updateStrategy } = this.object.manifest.spec;
    const { maxSurge = 0, maxUnavailable = 1 } = updateStrategy?.rollingUpdate ?? {};
    const isRolling = updateStrategy?.type !== 'OnDelete';
    const surges = isRolling && Number.parseInt(String(maxSurge), 10) > 0;
    for (const node of [...this.#changed]) {
      this.#tidy(node, isRolling, surges);
      this.#changed.delete(node);
      this.#classify(node, surges);
    }
    for (const node of this.#lacking) if (!this.#createOn(node, this.#lacking)) return;
    if (!isRolling || this.#outdated.size === 0 || this.#changed.size > 0) return;
    const { surge, unavailable } = boundsOf({ maxSurge, maxUnavailable }, this.#eligible.size, Math.ceil);
    for (const node of this.#outdated) {
      if (this.#inFlux.size >= (surges ? surge : unavailable) || (surges && !this.#createOn(node, this.#outdated)))
        return;
      if (!surges) for (const pod of this.#activeOn(node)) this.retire(pod);
      this.#outdated.delete(node);
      this.#inFlux.add(node);
    }
  }

  #createOn(node: number, waiting: Set<number>): boolean {
    return this.createPod(this.template, NO_INDEX, 0, node) && waiting.delete(node);
  }

  #activeOn(node: number): number[] {
    return (this.#podsByNode.get(node) ?? NO_PODS).filter((pod) => this.loop.links.has(pod, Mark.Active));
  }

  /** Deletes the node's pods that can go whatever the rollout's bounds. */
  #tidy(node: number, isRolling: boolean, surges: boolean): void {
    const { nodes } = this.cluster;
    const { links } = this.loop;
    for (const pod of this.#podsByNode.get(node) ?? NO_PODS) this.clearIfStopped(pod);
    const active = this.#activeOn(node);
    if (active.length === 0) return;
    const mayStay =
      this.#selects(nodes.name[node], nodes.labels[node]) &&
      nodes.taints[node].every(
        (taint) => taint.effect !== 'NoExecute' || isTolerated(taint, this.template.spec.tolerations),
      );
    const fresh = active.find((pod) => this.isUpdated(pod));
    const old = active.find((pod) => !this.isUpdated(pod));
    for (const pod of active) {
      const isTwin = surges ? pod !== fresh && pod !== old : pod !== active[0];
      const isUseless = !links.has(pod, Mark.Available) && (!surges || fresh !== undefined);
      const isReplaced = fresh !== undefined && links.has(fresh, Mark.Available);
      if (!mayStay || isTwin) this.dismiss(pod);
      else if (pod === old && isRolling && (isUseless || isReplaced)) this.retire(pod);
    }
  }

  #classify(node: number, surges: boolean): void {
    const { nodes } = this.cluster;
    const isEligible =
      nodes.exists[node] === 1 && this.runsOn(nodes.name[node], nodes.labels[node], nodes.taints[node]);
    const active = this.#activeOn(node);
    const isServed = active.some((pod) => this.loop.links.has(pod, Mark.Available));
    const isOld = active.length === 1 && !this.isUpdated(active[0]);
    // Without a surge, a node gets no pod while another is still shutting down there.
    const isEmpty = surges ? active.length === 0 || (isOld && !isServed) : !this.#podsByNode.get(node)?.length;
    keep(this.#eligible, node, isEligible);
    keep(this.#lacking, node, isEligible && isEmpty);
    keep(this.#outdated, node, isEligible && isOld && isServed);
    keep(this.#inFlux, node, isEligible && (surges ? active.length > 1 : !isServed));
  }

  status(): object {
    const firstPods = [...this.#eligible].flatMap((node) => this.#podsByNode.get(node)?.slice(0, 1) ?? []);
    const count = (mark: number) => firstPods.filter((pod) => this.loop.links.has(pod, mark)).length;
    return {
      desiredNumberScheduled: this.#eligible.size,
      currentNumberScheduled: firstPods.length,
      numberMisscheduled: [...this.#podsByNode].filter(([node, pods]) => pods.length > 0 && !this.#eligible.has(node))
        .length,
      numberReady: count(Mark.Ready),
      numberAvailable: count(Mark.Available) || undefined,
      numberUnavailable: this.#eligible.size - count(Mark.Available) || undefined,
      updatedNumberScheduled: firstPods.filter((pod) => this.isUpdated(pod)).length || undefined,
    };
  }
}
