import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { amountIn } from '../cluster/resources.ts';
import type { Shape } from '../cluster/shape.ts';
import type { Random } from '../engine/random.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import { factsOf } from '../scheduler/node-rules.ts';
import { bestOption } from './expander.ts';
import { comingNodes, type NodeGroup, PlannedNode } from './node-group.ts';
import { Bin, type Need, type Placement, pack } from './packing.ts';
import type { ScaleDown } from './scale-down.ts';

export interface PodGroup {
  shape: Shape;
  count: number;
}

/** Room on a node that is promised to pods that are not there yet. Its count falls as they are placed. */
type Booking = Placement<Need, Bin>;

function unplaced(needs: readonly Need[], placements: readonly Booking[]): readonly Need[] {
  if (placements.length === 0) return needs;
  const left = new Map(needs.map((need) => [need, need.count]));
  for (const { need, count } of placements) left.set(need, (left.get(need) ?? 0) - count);
  return needs
    .map((need) => ({ shape: need.shape, rules: need.rules, count: left.get(need) ?? 0 }))
    .filter(({ count }) => count > 0);
}

/** Serves ProvisioningRequests: room for all of a job's pods, or for none. */
export class Provisioning {
  readonly #cluster: Cluster;
  readonly #scheduler: Inspector;
  readonly #groups: readonly NodeGroup[];
  readonly #scaleDown: ScaleDown | undefined;
  readonly #random: Random;
  /** By the name of their node. */
  readonly #bookings = new Map<string, Set<Booking>>();
  /** Those whose pods may come now. */
  readonly #due = new Set<Booking>();
  #lastNode = 0;
  #watchesPods = false;

  constructor(cluster: Cluster, scheduler: Inspector, groups: readonly NodeGroup[], scaleDown: ScaleDown | undefined) {
    this.#cluster = cluster;
    this.#scheduler = scheduler;
    this.#groups = groups;
    this.#scaleDown = scaleDown;
    this.#random = cluster.engine.random(`provisioning-requests/${cluster.spec.clusterName}`);
  }

  /**
   * Books room for the pods, on new nodes too if it `mayGrow`, and calls `done` when all their nodes are there. Returns
   * a function that gives the room up, or `undefined`, having ordered nothing, if there cannot be enough.
   */
  provision(podSets: readonly PodGroup[], mayGrow: boolean, done: () => void): (() => void) | undefined {
    const needs: Need[] = [];
    for (const { shape, count } of podSets) {
      const rules = this.#scheduler.rulesOfShape(shape);
      if (!rules) return undefined;
      needs.push({ shape, rules, count });
    }
    const onExisting = this.#packOnExisting(needs);
    const left = unplaced(needs, onExisting);
    const onNew = left.length === 0 ? [] : mayGrow && this.#grow(left);
    return onNew ? this.#book([...onExisting, ...onNew], done) : undefined;
  }

  /** Like the scheduler, it goes on from where it last stopped. Bins are made only as far as they are needed. */
  #packOnExisting(needs: readonly Need[]): Booking[] {
    const { nodes } = this.#cluster;
    let unseen = nodes.rows;
    nodes.coverResources();
    return pack(needs, [], () => {
      while (unseen-- > 0) {
        const node = this.#lastNode + 1 < nodes.rows ? this.#lastNode + 1 : 0;
        this.#lastNode = node;
        if (!nodes.exists[node]) continue;
        for (const { shape } of needs) if (nodes.lacks(node, shape.requests) < 0) return this.#binOf(node);
      }
      return undefined;
    });
  }

  #binOf(node: number): Bin {
    const { nodes, pods } = this.#cluster;
    const allocatable = nodes.allocatable.map((column) => column[node]);
    const bin = new Bin(factsOf(nodes, node), allocatable);
    for (const pod of pods.on(node)) bin.add(pods.shape[pod], 1);
    for (const { need, count } of this.#bookings.get(nodes.name[node]) ?? []) bin.add(need.shape, count);
    return bin;
  }

  /** Uses the nodes that are coming anyway, and orders the rest. */
  #grow(needs: readonly Need[]): Booking[] | undefined {
    const placements = pack(needs, comingNodes(this.#groups));
    const planned: PlannedNode[] = [];
    for (let left = unplaced(needs, placements); left.length > 0; ) {
      const option = bestOption(this.#groups, left, this.#random, planned);
      if (!option) {
        for (const { need, bin, count } of placements) bin.add(need.shape, -count);
        return undefined;
      }
      planned.push(...option.nodes);
      placements.push(...option.placements);
      left = unplaced(left, option.placements);
    }
    for (const node of planned) node.group.order(node);
    if (planned.length > 0 && this.#scaleDown) this.#scaleDown.addedAt = this.#cluster.engine.now;
    return placements;
  }

  #book(bookings: readonly Booking[], done: () => void): () => void {
    const { engine, nodes } = this.#cluster;
    const releases: (() => void)[] = [];
    let missing = 1;
    const keep = (node: number) => {
      if (node !== NO_NODE && missing > 0 && this.#scaleDown) releases.push(this.#scaleDown.keep(node));
    };
    const arrive = () => {
      if (--missing !== 0) return;
      for (const booking of bookings) this.#due.add(booking);
      done();
    };
    for (const booking of bookings) {
      const { bin } = booking;
      const { name } = bin.facts;
      this.#bookings.set(name, (this.#bookings.get(name) ?? new Set<Booking>()).add(booking));
      if (bin instanceof PlannedNode) {
        missing++;
        bin.onJoin.push(keep, arrive);
      } else keep(nodes.find(name));
    }
    if (!this.#watchesPods) this.#cluster.watch({ podPlaced: (pod) => this.#redeem(pod) });
    this.#watchesPods = true;
    engine.call(engine.now, arrive);
    return () => {
      missing = -1;
      for (const booking of bookings) this.#cancel(booking);
      for (const release of releases) release();
    };
  }

  #cancel(booking: Booking): void {
    const { need, bin, count } = booking;
    const onNode = this.#bookings.get(bin.facts.name);
    if (!onNode?.delete(booking)) return;
    if (onNode.size === 0) this.#bookings.delete(bin.facts.name);
    this.#due.delete(booking);
    bin.add(need.shape, -count);
  }

  /** A pod of a booked size now holds its room itself, wherever the scheduler has put it. */
  #redeem(pod: number): void {
    if (this.#due.size === 0) return;
    const { pods, nodes } = this.#cluster;
    const { requests } = pods.shape[pod];
    const firstAlike = (bookings: Iterable<Booking> = []) => {
      for (const booking of bookings) {
        const booked = booking.need.shape.requests;
        if (this.#due.has(booking) && requests.every((amount, id) => amount === amountIn(booked, id))) return booking;
      }
      return undefined;
    };
    const booking = firstAlike(this.#bookings.get(nodes.name[pods.node(pod)])) ?? firstAlike(this.#due);
    if (booking && --booking.count === 0) this.#cancel(booking);
  }
}
