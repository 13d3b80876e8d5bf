import type { Cluster } from '../cluster/cluster.ts';
import type { Shape } from '../cluster/shape.ts';
import type { Random } from '../engine/random.ts';
import { MINUTE } from '../model/duration.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import { factsOf } from '../scheduler/node-rules.ts';
import { bestOption } from './expander.ts';
import type { NodeGroup, PlannedNode } from './node-group.ts';
import { Bin, type Need, type Placement, pack } from './packing.ts';
import type { ScaleDown } from './scale-down.ts';

export const BOOKING_TIME = 10 * MINUTE;

export interface PodGroup {
  shape: Shape;
  count: number;
}

/** Room on a node that is promised to pods that are not there yet. */
interface Booking {
  nodeName: string;
  shape: Shape;
  count: number;
  /** NaN until all the request's nodes have joined. */
  expiresAt: number;
}

function unplaced(needs: readonly Need[], placements: readonly Placement<Need, Bin>[]): Need[] {
  const left = new Map(needs.map((need) => [need, need.count]));
  for (const { need, count } of placements) left.set(need, (left.get(need) ?? 0) - count);
  return [...left].flatMap(([need, count]) => (count > 0 ? { ...need, count } : []));
}

/** Serves ProvisioningRequests: room for all of a job's pods, or for none. */
export class Provisioning {
  readonly #cluster: Cluster;
  readonly #scheduler: Inspector;
  readonly #groups: readonly NodeGroup[];
  readonly #scaleDown: ScaleDown | undefined;
  readonly #random: Random;
  readonly #bookings = new Set<Booking>();
  #watchesPods = false;

  constructor(cluster: Cluster, scheduler: Inspector, groups: readonly NodeGroup[], scaleDown: ScaleDown | undefined) {
    this.#cluster = cluster;
    this.#scheduler = scheduler;
    this.#groups = groups;
    this.#scaleDown = scaleDown;
    this.#random = cluster.engine.random(`provisioning-requests/${cluster.spec.clusterName}`);
  }

  /** Whether the nodes that exist have room for all the pods. If so, it is booked for them. */
  hasRoom(podSets: readonly PodGroup[]): boolean {
    const needs = this.#needsOf(podSets);
    const placements = needs ? this.#packOnExisting(needs) : [];
    if (!needs || unplaced(needs, placements).length > 0) return false;
    for (const booking of this.#book(placements)) booking.expiresAt = this.#cluster.engine.now + BOOKING_TIME;
    return true;
  }

  /**
   * Orders the nodes that the pods need beyond the free room, and calls `done` when all have joined. Returns a function
   * that gives up the claim on them, or `undefined`, having ordered nothing, if the pools cannot grow that far.
   */
  provision(podSets: readonly PodGroup[], done: () => void): (() => void) | undefined {
    const needs = this.#needsOf(podSets);
    if (!needs) return undefined;
    const placements = this.#packOnExisting(needs);
    const planned: PlannedNode[] = [];
    for (let left = unplaced(needs, placements); left.length > 0; ) {
      const option = bestOption(this.#groups, left, this.#random, planned);
      if (!option) return undefined;
      planned.push(...option.nodes);
      placements.push(...option.placements);
      left = unplaced(left, option.placements);
    }
    return this.#claim(this.#book(placements), planned, done);
  }

  #claim(bookings: readonly Booking[], planned: readonly PlannedNode[], done: () => void): () => void {
    const { engine, nodes } = this.#cluster;
    const kept = new Map<number, number>();
    let missing = planned.length + 1;
    const keep = (node: number) => {
      if (node < 0 || missing < 0 || kept.has(node)) return;
      kept.set(node, nodes.createdAt[node]);
      this.#scaleDown?.keep(node, 1);
    };
    const arrive = () => {
      if (--missing !== 0) return;
      for (const booking of bookings) booking.expiresAt = engine.now + BOOKING_TIME;
      done();
    };
    for (const { nodeName } of bookings) keep(nodes.find(nodeName));
    for (const node of planned) {
      node.onJoin.push(keep, arrive);
      node.group.order(node);
      if (this.#scaleDown) this.#scaleDown.addedAt = engine.now;
    }
    engine.call(engine.now, arrive);
    return () => {
      missing = -1;
      for (const booking of bookings) this.#bookings.delete(booking);
      for (const [node, createdAt] of kept)
        if (nodes.exists[node] && nodes.createdAt[node] === createdAt) this.#scaleDown?.keep(node, -1);
      kept.clear();
    };
  }

  #needsOf(podSets: readonly PodGroup[]): Need[] | undefined {
    const needs = podSets.flatMap(({ shape, count }) => {
      const rules = this.#scheduler.rulesOfShape(shape);
      return rules ? { shape, count, rules } : [];
    });
    return needs.length === podSets.length ? needs : undefined;
  }

  #packOnExisting(needs: readonly Need[]): Placement<Need, Bin>[] {
    const { nodes, pods, engine } = this.#cluster;
    nodes.coverResources();
    const booked = new Map<string, Booking[]>();
    for (const booking of this.#bookings) {
      if (booking.expiresAt <= engine.now) this.#bookings.delete(booking);
      else booked.set(booking.nodeName, [...(booked.get(booking.nodeName) ?? []), booking]);
    }
    const bins: Bin[] = [];
    let node = -1;
    // Bins are made only as far as they are needed, and only for nodes with room for some pod.
    return pack(needs, bins, () => {
      const isUseful = () => nodes.exists[node] && needs.some(({ shape }) => nodes.lacks(node, shape.requests) < 0);
      do node++;
      while (node < nodes.rows && !isUseful());
      if (node >= nodes.rows) return undefined;
      const bin = new Bin(
        factsOf(nodes, node),
        nodes.allocatable.map((column) => column[node]),
      );
      for (const pod of pods.on(nodes, node)) bin.add(pods.shape[pod], 1);
      for (const { shape, count } of booked.get(nodes.name[node]) ?? []) bin.add(shape, count);
      return bin;
    });
  }

  #book(placements: readonly Placement<Need, Bin>[]): Booking[] {
    if (!this.#watchesPods) this.#cluster.watch({ podPlaced: (pod) => this.#redeem(pod) });
    this.#watchesPods = true;
    const bookings = placements.map(({ need: { shape }, bin, count }) => ({
      nodeName: bin.facts.name,
      shape,
      count,
      expiresAt: Number.NaN,
    }));
    for (const booking of bookings) this.#bookings.add(booking);
    return bookings;
  }

  /** A pod of a booked size now holds its room itself, wherever the scheduler has put it. */
  #redeem(pod: number): void {
    if (this.#bookings.size === 0) return;
    const { pods, nodes } = this.#cluster;
    const { requests } = pods.shape[pod];
    const isAlike = ({ shape, expiresAt }: Booking) =>
      expiresAt >= 0 && requests.every((amount, id) => amount === (shape.requests[id] ?? 0));
    const alike = [...this.#bookings].filter(isAlike);
    const booking = alike.find(({ nodeName }) => nodeName === nodes.name[pods.node[pod]]) ?? alike.at(0);
    if (booking && --booking.count === 0) this.#bookings.delete(booking);
  }
}
