import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { PodFlag } from '../cluster/pod-table.ts';
import { PODS } from '../cluster/resources.ts';
import { MINUTE } from '../model/duration.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import type { NodeGroup } from './node-group.ts';
import { evictTenants, setTaint, tenantsOf, terminate } from './node-removal.ts';
import { Removability } from './removability.ts';

const DEFAULT_THRESHOLD = 0.5;
const DEFAULT_DELAY_AFTER_ADD = 10 * MINUTE;
const DELAY_AFTER_FAILURE = 3 * MINUTE;
const RECHECK_PERIOD = 5 * MINUTE;
const LONGEST_EVICTION = 2 * MINUTE;
const MOST_REMOVALS_PER_SCAN = 10;
const TAINT = 'ToBeDeletedByClusterAutoscaler';
const EVICTION = { disruption: 'ScaleDown', longestGrace: 10 * MINUTE };

interface Candidates {
  group: NodeGroup;
  threshold: number;
  idleTime: number;
  delayAfterAdd: number;
  /** Since when each has been unneeded, oldest first. */
  since: Map<number, number>;
  /** The same for those of them that have no pod to drain, in any order. */
  emptySince: Map<number, number>;
}

/** Removes the nodes that have been unneeded for their pool's `idleTime`. A scan looks only at nodes that changed. */
export class ScaleDown {
  /** When a node was last ordered. */
  addedAt = -Infinity;
  readonly #cluster: Cluster;
  readonly #budgets: DisruptionBudgets;
  readonly #removability: Removability;
  readonly #requestScan: (time?: number) => void;
  readonly #pools: Candidates[];
  /** By node. */
  readonly #poolOf: (Candidates | undefined)[] = [];
  readonly #changed = new Set<number>();
  /** Little used, but their pods cannot move now. They are looked at again once anything has changed. */
  readonly #stuck = new Set<number>();
  #recheckAt = Infinity;
  /** How many bookings keep each node. */
  readonly #kept = new Map<number, { count: number }>();
  #draining = NO_NODE;
  #drainBeganAt = 0;
  #failedAt = -Infinity;

  constructor(
    cluster: Cluster,
    scheduler: Inspector,
    budgets: DisruptionBudgets,
    groups: readonly NodeGroup[],
    requestScan: (time?: number) => void,
  ) {
    this.#cluster = cluster;
    this.#budgets = budgets;
    this.#removability = new Removability(cluster, scheduler, budgets);
    this.#requestScan = requestScan;
    this.#pools = groups.flatMap((group) => {
      if (!group.pool.autoscale) return [];
      const {
        idleTime,
        utilizationThreshold = DEFAULT_THRESHOLD,
        delayAfterAdd = DEFAULT_DELAY_AFTER_ADD,
      } = group.pool.autoscale;
      return {
        group,
        idleTime,
        threshold: utilizationThreshold,
        delayAfterAdd,
        since: new Map(),
        emptySince: new Map(),
      };
    });
    const { pods, nodes } = cluster;
    // Whether a finished job is still there to be changed must not show.
    const objectChanged = ({ job }: ApiObject) => {
      if (!job?.outcome) this.#planRecheck();
    };
    cluster.watch({
      nodeAdded: (node) => {
        this.#poolOf[node] = this.#pools.find(({ group }) => group.pool === nodes.pool[node]);
        this.#touch(node);
      },
      nodeUpdated: (node) => this.#touch(node),
      nodeRemoved: (node) => this.#forget(node),
      podPlaced: (pod) => this.#touch(pods.node(pod)),
      podReleased: (pod) => this.#touch(pods.node(pod)),
      podTerminating: (pod) => {
        if (!nodes.isResponding[pods.node(pod)]) this.#touch(pods.node(pod));
      },
      podStarted: () => this.#planRecheck(),
      objectUpdated: objectChanged,
      objectDeleted: objectChanged,
    });
  }

  /** Keeps a node until the returned function is called. */
  keep(node: number): () => void {
    const claims = this.#kept.get(node) ?? { count: 0 };
    claims.count++;
    this.#kept.set(node, claims);
    this.#markNeeded(node);
    return () => {
      // The row may be another node's by now.
      if (--claims.count > 0 || this.#kept.get(node) !== claims) return;
      this.#kept.delete(node);
      this.#touch(node);
    };
  }

  scan(): void {
    const { now } = this.#cluster.engine;
    if (now >= this.#recheckAt) {
      for (const node of this.#stuck) this.#changed.add(node);
      this.#stuck.clear();
      this.#recheckAt = Infinity;
    }
    for (const node of this.#changed) this.#assess(node);
    if (this.#changed.size > 0) this.#changed.clear();
    if (this.#draining !== NO_NODE) this.#continueDrain();
    this.#removeDue();
    let next = this.#recheckAt;
    for (const pool of this.#pools) next = Math.min(next, this.#nextDue(pool));
    this.#requestScan(next);
  }

  #touch(node: number): void {
    this.#planRecheck();
    const pool = this.#poolOf[node];
    if (!pool || (!pool.since.has(node) && !this.#isLittleUsed(node, pool))) return;
    this.#changed.add(node);
    this.#requestScan();
  }

  #planRecheck(): void {
    if (this.#stuck.size === 0 || this.#recheckAt !== Infinity) return;
    this.#recheckAt = this.#cluster.engine.now + RECHECK_PERIOD;
    this.#requestScan(this.#recheckAt);
  }

  #forget(node: number): void {
    this.#markNeeded(node);
    this.#poolOf[node] = undefined;
    for (const nodes of [this.#changed, this.#stuck, this.#kept]) nodes.delete(node);
    if (node === this.#draining) this.#draining = NO_NODE;
  }

  /** The pods on a failed node never finish stopping, and so do not count. */
  #isLittleUsed(node: number, { threshold }: Candidates): boolean {
    const { isResponding } = this.#cluster.nodes;
    return (
      this.#removability.isUsedBelow(node, threshold) ||
      this.#cluster.nodes.requested(PODS, node) === 0 ||
      !isResponding[node]
    );
  }

  #assess(node: number): void {
    const pool = this.#poolOf[node];
    if (!pool || node === this.#draining) return;
    const moving = this.#isLittleUsed(node, pool) && !this.#kept.has(node) && this.#removability.podsToMove(node);
    if (!moving) this.#markNeeded(node);
    else if (!pool.since.has(node) && (moving.length === 0 || !this.#stuck.has(node))) {
      if (this.#removability.homesFor(moving, node)) pool.since.set(node, this.#cluster.engine.now);
      else this.#stuck.add(node);
    }
    const since = pool.since.get(node);
    if (since !== undefined && moving && moving.length === 0 && !this.#hasTenants(node))
      pool.emptySince.set(node, since);
    else pool.emptySince.delete(node);
  }

  /** Tells whether it was unneeded. */
  #markNeeded(node: number): boolean {
    const pool = this.#poolOf[node];
    pool?.emptySince.delete(node);
    return pool?.since.delete(node) ?? false;
  }

  #resumesAt({ group, delayAfterAdd }: Candidates): number {
    if (group.nodes.size - Number(group.nodes.has(this.#draining)) <= group.min) return Infinity;
    return Math.max(this.addedAt + delayAfterAdd, this.#failedAt + DELAY_AFTER_FAILURE);
  }

  #nextDue(pool: Candidates): number {
    const oldest = pool.since.values().next().value ?? Infinity;
    return Math.max(oldest + pool.idleTime, this.#resumesAt(pool));
  }

  /** Empty nodes go first. Of the others, one is drained at a time. */
  #removeDue(): void {
    const { now } = this.#cluster.engine;
    let left = MOST_REMOVALS_PER_SCAN;
    const due = this.#pools.filter((pool) => pool.since.size > 0 && now >= this.#nextDue(pool));
    for (const pool of due)
      for (const [node, since] of pool.emptySince) {
        if (left === 0 || now < this.#resumesAt(pool)) break;
        if (now < since + pool.idleTime) continue;
        this.#remove(node);
        left--;
      }
    if (left === 0) return;
    for (const pool of due)
      for (const [node, since] of pool.since) {
        if (this.#draining !== NO_NODE || now < since + pool.idleTime || now < this.#resumesAt(pool)) break;
        this.#beginDrain(node);
      }
  }

  #hasTenants(node: number): boolean {
    const { pods, nodes } = this.#cluster;
    return tenantsOf(this.#cluster, node).some((pod) => nodes.isResponding[node] || !pods.has(pod, PodFlag.Deleted));
  }

  #beginDrain(node: number): void {
    const moving = this.#removability.podsToMove(node);
    const homes = moving && this.#removability.homesFor(moving, node);
    this.#markNeeded(node);
    if (!homes) {
      this.#stuck.add(node);
      return;
    }
    // The nodes that are to take its pods are needed after all.
    for (const home of homes) if (this.#markNeeded(home)) this.#touch(home);
    this.#draining = node;
    this.#drainBeganAt = this.#cluster.engine.now;
    setTaint(this.#cluster, node, TAINT, true);
    this.#continueDrain();
  }

  #continueDrain(): void {
    const node = this.#draining;
    const { now } = this.#cluster.engine;
    const isEvicted = evictTenants(this.#cluster, this.#budgets, node, EVICTION);
    const patience = LONGEST_EVICTION + (isEvicted ? EVICTION.longestGrace : 0);
    if (!this.#hasTenants(node) || (isEvicted && now >= this.#drainBeganAt + patience)) this.#remove(node);
    else if (now < this.#drainBeganAt + patience) this.#requestScan();
    else {
      this.#draining = NO_NODE;
      this.#failedAt = now;
      setTaint(this.#cluster, node, TAINT, false);
    }
  }

  #remove(node: number): void {
    const cluster = this.#cluster;
    if (cluster.takesNotes)
      cluster.note(
        { kind: 'Node', namespace: '', name: cluster.nodes.name[node] },
        'Normal',
        'ScaleDown',
        'node removed by cluster autoscaler',
      );
    terminate(cluster, node, EVICTION.disruption);
  }
}
