import { type Cluster, Phase } from '../../cluster/cluster.ts';
import { NO_NODE } from '../../cluster/node-table.ts';
import { Gate } from '../../cluster/pod-table.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import { WorkQueue } from '../../engine/work-queue.ts';
import type { Labels } from '../../model/meta.ts';
import type { Workload } from '../workload.ts';
import type { Leaf } from './leaf.ts';
import { TopologyPlacement } from './placement.ts';
import { nodeSelectorOf, Seating, type Seats } from './seating.ts';

/** The node may have gone since the workload was assigned to it. */
function nodeOf({ topology, leaf }: Seats): number {
  topology.refresh();
  return leaf.node;
}

/** Lets each pod of a workload through to one of the domains that the workload was assigned. */
export class Ungater {
  /** Whether any workload has had a topology assignment. */
  isInUse = false;
  /** By pod. */
  readonly seatingOf: (Seating | undefined)[] = [];
  readonly #seatsOf: (Seats | undefined)[] = [];
  readonly #cluster: Cluster;
  readonly #queue: WorkQueue<Seating>;
  readonly #templates = new WeakMap<PodTemplate, Map<Leaf, PodTemplate>>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#queue = new WorkQueue(cluster.engine, Phase.KueueControllers, (seating) => this.#ungate(seating));
    cluster.watch({ podStopped: (pod) => this.#stopped(pod) });
  }

  /** For a workload that was just admitted or moved. Pass the job's seating from before, as old pods may linger. */
  open(workload: Workload, before: Seating | undefined): Seating | undefined {
    if (!(workload.placement instanceof TopologyPlacement)) return before;
    const seating = before ?? new Seating();
    seating.open(workload, workload.placement);
    this.isInUse = true;
    if (seating.gated) this.#queue.add(seating);
    return seating;
  }

  /** Sends a pod that the scheduler has not seen yet to its node, or gates it until it has a place. */
  seat(pod: number, seating: Seating | undefined, podSet: number, rank: number): void {
    if (!seating?.workload || !seating.rows[podSet]) return;
    const { pods } = this.#cluster;
    while (this.seatingOf.length < pod) {
      this.seatingOf.push(undefined);
      this.#seatsOf.push(undefined);
    }
    this.seatingOf[pod] = seating;
    this.#seatsOf[pod] = undefined;
    if (pods.shape[pod].admitted.template.metadata.creationTimestamp && this.#restore(pod, seating, podSet)) return;
    const seats = seating.gated ? undefined : seating.vacancy(podSet, rank);
    if (seats && nodeOf(seats) !== NO_NODE) {
      this.#take(pod, seats);
      pods.setPinnedNode(pod, seats.leaf.node);
      return;
    }
    pods.setGates(pod, pods.gates(pod) | Gate.KueueTopology);
    seating.gated ??= [];
    seating.gated.push({ pod, sequence: pods.sequence(pod), podSet, rank });
    this.#queue.add(seating);
  }

  nodeSelectorOf(pod: number): Labels | undefined {
    const seats = this.#seatsOf.at(pod);
    return seats && nodeSelectorOf(seats);
  }

  /** A pod from a dump that was let through already names its domain. Returns whether this one was. */
  #restore(pod: number, seating: Seating, podSet: number): boolean {
    const { nodeSelector = {}, nodeName } = this.#cluster.pods.shape[pod].admitted.spec;
    const seats = seating.rows[podSet]?.find(({ topology, leaf }) => topology.isSelectedBy(nodeSelector, leaf));
    if (seats) this.#take(pod, seats);
    return seats !== undefined || Boolean(nodeName);
  }

  #take(pod: number, seats: Seats): void {
    this.#seatsOf[pod] = seats;
    seats.taken++;
  }

  #ungate(seating: Seating): void {
    const { pods, lifecycle } = this.#cluster;
    const left = seating.gated?.filter(({ pod, sequence, podSet, rank }) => {
      if (pods.sequence(pod) !== sequence || !pods.isActive(pod)) return false;
      const seats = seating.vacancy(podSet, rank);
      if (!seats) return true;
      this.#take(pod, seats);
      this.#confine(pod, seats);
      lifecycle.ungate(pod, Gate.KueueTopology);
      return false;
    });
    seating.gated = left?.length ? left : undefined;
  }

  #confine(pod: number, seats: Seats): void {
    const { pods, lifecycle, templates } = this.#cluster;
    const { leaf } = seats;
    pods.setPinnedNode(pod, nodeOf(seats));
    if (leaf.node !== NO_NODE) return;
    const base = pods.shape[pod].admitted.template;
    const byLeaf = this.#templates.get(base) ?? new Map<Leaf, PodTemplate>();
    const nodeSelector = { ...base.spec.nodeSelector, ...nodeSelectorOf(seats) };
    const template = byLeaf.get(leaf) ?? templates.derive(base, { spec: { ...base.spec, nodeSelector } });
    this.#templates.set(base, byLeaf.set(leaf, template));
    lifecycle.update(pod, { template });
  }

  #stopped(pod: number): void {
    const seating = pod < this.seatingOf.length ? this.seatingOf[pod] : undefined;
    if (!seating) return;
    const seats = this.#seatsOf[pod];
    this.seatingOf[pod] = this.#seatsOf[pod] = undefined;
    if (seats) seating.leave(seats);
    if (seating.gated) this.#queue.add(seating);
  }
}
