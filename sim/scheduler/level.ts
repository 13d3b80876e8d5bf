import type { Cluster } from '../cluster/cluster.ts';
import type { NodeTable } from '../cluster/node-table.ts';
import { Cause, WaitClock } from '../cluster/wait-clock.ts';
import { LevelFences } from './level-fences.ts';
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
  readonly fences: LevelFences;
  pods = 0;
  /** Whether its limits may have yielded since it last looked at all nodes. */
  hasNewCounts = true;
  /** What the freed nodes offer, and when that was worked out. */
  readonly rooms: Rooms;
  roomsVersion = -1;
  /** How many of the nodes that were freed since then they take in. */
  roomsAdded = 0;
  readonly #pooled: PooledRoom;
  /** The sum of its pods' requests, for each of its resources. */
  readonly #wanted: Float64Array;

  constructor(
    traits: LevelTraits,
    pooled: PooledRoom,
    order: Order,
    { pods, engine }: Cluster,
    nominations: Nominations,
  ) {
    this.traits = traits;
    this.tree = new RequestTree(traits.resources, order === prioritySort ? undefined : (a, b) => order(a.head, b.head));
    this.rooms = new Rooms(traits.resources);
    this.clock = new WaitClock(Cause.Held, engine.now);
    this.fences = new LevelFences(traits, pods, nominations);
    this.#pooled = pooled;
    this.#wanted = new Float64Array(traits.resources.length);
  }

  count({ request }: WaitingGroup, pods: number): void {
    const { resources } = this.traits;
    this.pods += pods;
    for (let index = 0; index < resources.length; index++) this.#wanted[index] += pods * request[resources[index]];
  }

  /** Keeps its own clock up to date, for the groups that go by it. */
  updateCause(now: number): void {
    const { isPlain, limits } = this.traits;
    if (limits.length > 0 && this.hasNewCounts) this.#findBarrier();
    if (this.fences.barrier) this.clock.set(this.fences.barrier.rule.cause, now);
    else if (isPlain || limits.length > 0) this.charge(this.clock, now);
  }

  #findBarrier(): void {
    const { first } = this.tree;
    if (!first) return;
    this.hasNewCounts = false;
    this.fences.open();
    this.fences.findBarrier(first.request);
    this.fences.close();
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
