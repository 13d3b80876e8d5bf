import type { Cluster } from '../cluster/cluster.ts';
import type { NodeTable } from '../cluster/node-table.ts';
import type { PodTable } from '../cluster/pod-table.ts';
import { Cause, WaitClock } from '../cluster/wait-clock.ts';
import type { LevelTraits } from './level-traits.ts';
import type { Nominations } from './nominations.ts';
import type { PooledRoom } from './pooled-room.ts';
import { RequestTree } from './request-tree.ts';
import { Rooms } from './rooms.ts';
import { type Order, prioritySort, type WaitingGroup } from './waiting-group.ts';

/** Parked groups that differ only in how much they request. */
export class Level {
  readonly traits: LevelTraits;
  readonly tree: RequestTree<WaitingGroup>;
  readonly clock: WaitClock;
  pods = 0;
  /** What the freed nodes offer, and when that was worked out. */
  readonly rooms: Rooms;
  roomsVersion = -1;
  /** How many of the nodes that were freed since then they take in. */
  roomsAdded = 0;
  readonly #pooled: PooledRoom;
  readonly #nominations: Nominations;
  readonly #podTable: PodTable;
  /** The sum of its pods' requests, for each of its resources. */
  readonly #wanted: Float64Array;
  /** Whether preempting could lower a count of its limits. */
  #mayClear = false;

  constructor(
    traits: LevelTraits,
    pooled: PooledRoom,
    order: Order,
    { pods, engine }: Cluster,
    nominations: Nominations,
  ) {
    this.#nominations = nominations;
    this.traits = traits;
    this.tree = new RequestTree(traits.resources, order === prioritySort ? undefined : (a, b) => order(a.head, b.head));
    this.rooms = new Rooms(traits.resources);
    this.clock = new WaitClock(Cause.Held, engine.now);
    this.#podTable = pods;
    this.#pooled = pooled;
    this.#wanted = new Float64Array(traits.resources.length);
  }

  count({ request }: WaitingGroup, pods: number): void {
    const { resources } = this.traits;
    this.pods += pods;
    for (let index = 0; index < resources.length; index++) this.#wanted[index] += pods * request[resources[index]];
  }

  /** `isOpen` answers between this and `close`. */
  open(): void {
    this.traits.rules.sync();
    if (this.traits.fences.length + this.traits.limits.length > 0) this.#openDomains();
  }

  #openDomains(): void {
    const { fences, limits, mayPreempt, priority } = this.traits;
    for (const { domains } of fences) domains.sync();
    for (const { counter } of limits) counter.open();
    this.#updateLimits();
    this.#mayClear = mayPreempt && limits.some(({ counter }) => counter.lowestPriority < priority);
  }

  close(): void {
    if (this.traits.limits.length > 0) for (const { counter } of this.traits.limits) counter.close();
  }

  /** Whether its groups may use the node, room aside. */
  isOpen(node: number): boolean {
    const { rules, fences } = this.traits;
    if (!rules.admits(node)) return false;
    if (fences.length + this.traits.limits.length === 0) return true;
    for (const { domains, closed } of fences) if (closed.includes(domains.of[node])) return false;
    return this.#passes(node) || (this.#mayClear && this.#couldClear(node));
  }

  #updateLimits(): void {
    for (const limit of this.traits.limits) limit.update();
  }

  #isWithinLimits(node: number): boolean {
    for (const limit of this.traits.limits) if (limit.refusal(node) !== undefined) return false;
    return true;
  }

  /** As in an attempt, the limits must hold both with the node's nominees and without. */
  #passes(node: number): boolean {
    if (!this.#isWithinLimits(node)) return false;
    return this.#nominations.on(node).length === 0 || this.#passesWithNominees(node);
  }

  #passesWithNominees(node: number): boolean {
    const nominees = this.#nominations.on(node).filter((pod) => this.#podTable.priority(pod) >= this.traits.priority);
    return this.#supposing(nominees, node, 1, () => this.#isWithinLimits(node));
  }

  /** Whether they would without the node's pods of lower priority. */
  #couldClear(node: number): boolean {
    const lower = this.#podTable.on(node).filter((pod) => this.#podTable.priority(pod) < this.traits.priority);
    return lower.length > 0 && this.#supposing(lower, node, -1, () => this.#passes(node));
  }

  /** Asks with these pods put on the node (1) or taken off it (-1). */
  #supposing(pods: readonly number[], node: number, sign: number, ask: () => boolean): boolean {
    const counters = [...new Set(this.traits.limits.map(({ counter }) => counter))];
    const counted = counters.flatMap((counter) => pods.filter((pod) => counter.includes(pod)).map(() => counter));
    for (const counter of counted) counter.shift(node, sign);
    this.#updateLimits();
    const answer = ask();
    for (const counter of counted) counter.shift(node, -sign);
    this.#updateLimits();
    return answer;
  }

  /** Its pods that would fit into the free room put together wait for fragments, and the rest for the scarcest resource. */
  charge(clock: WaitClock, now: number): void {
    const { rules, resources, oversize } = this.traits;
    const pooled = this.#pooled;
    pooled.sync();
    if (rules.count === 0 || oversize >= 0) {
      clock.set(rules.count === 0 ? noNodeCause(pooled.nodes, resources) : Cause.NoRoom + oversize, now);
      return;
    }
    let cause: number = Cause.Fragments;
    let worst = 1;
    for (let index = 0; index < resources.length; index++) {
      const shortage = this.#wanted[index] / pooled.free[resources[index]];
      if (shortage <= worst) continue;
      worst = shortage;
      cause = Cause.NoRoom + resources[index];
    }
    // A pod that fits exactly must not be lost to rounding.
    clock.set(cause, now, worst > 1 ? Math.floor(this.pods / worst + 1e-9) / this.pods : 0);
  }
}

function noNodeCause(nodes: NodeTable, resources: readonly number[]): number {
  return nodes.count > 0 ? Cause.TaintsOrAffinity : Cause.NoRoom + (resources[0] ?? 0);
}
