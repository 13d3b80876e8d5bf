import type { NodeTable } from '../cluster/node-table.ts';
import { Cause, WaitClock } from '../cluster/wait-clock.ts';
import type { NodeRules } from './node-rules.ts';
import type { PooledRoom } from './pooled-room.ts';
import { RequestTree } from './request-tree.ts';
import type { Domains } from './topology.ts';
import type { Order, WaitingGroup } from './waiting-group.ts';

/** The domains of one label that are closed to a group until one of its counters changes. */
export interface Fence {
  readonly domains: Domains;
  readonly closed: readonly number[];
}

/** What decides how much of a node a group could have. */
export interface LevelTraits {
  readonly rules: NodeRules;
  readonly priority: number;
  readonly mayPreempt: boolean;
  /** Those that its groups request. */
  readonly resources: readonly number[];
  readonly fences: readonly Fence[];
  /** A resource that they ask more of than any node has, or -1. */
  readonly oversize: number;
  /** Whether room is all that they wait for. */
  readonly isPlain: boolean;
}

export function levelKey({ rules, priority, mayPreempt, resources, fences, oversize, isPlain }: LevelTraits): string {
  const fenced = fences.map(({ domains, closed }) => `${domains.label}=${closed}`);
  return `${rules.id} ${priority} ${mayPreempt} ${resources} ${oversize} ${isPlain} ${fenced}`;
}

/** Parked groups that differ only in how much they request. */
export class Level {
  readonly key: string;
  readonly traits: LevelTraits;
  readonly tree: RequestTree<WaitingGroup>;
  readonly clock: WaitClock;
  pods = 0;
  /** What the freed nodes offer, without those that offer less than another; and when that was worked out. */
  rooms: number[][] = [];
  roomsVersion = -1;
  readonly #pooled: PooledRoom;
  /** The sum of its pods' requests, for each of its resources. */
  readonly #wanted: number[];

  constructor(key: string, traits: LevelTraits, pooled: PooledRoom, order: Order, now: number) {
    this.key = key;
    this.traits = traits;
    this.tree = new RequestTree(traits.resources, (a, b) => order(a.head, b.head) < 0);
    this.clock = new WaitClock(Cause.Held, now);
    this.#pooled = pooled;
    this.#wanted = traits.resources.map(() => 0);
  }

  count({ request }: WaitingGroup, pods: number): void {
    const { resources } = this.traits;
    this.pods += pods;
    for (let index = 0; index < resources.length; index++) this.#wanted[index] += pods * request[resources[index]];
  }

  isOpen(node: number): boolean {
    if (!this.traits.rules.admits(node)) return false;
    for (const { domains, closed } of this.traits.fences) if (closed.includes(domains.of[node])) return false;
    return true;
  }

  /** Fragments if all its pods would fit into the free room put together; otherwise the scarcest resource. */
  cause(): number {
    const { rules, resources, oversize } = this.traits;
    const pooled = this.#pooled;
    pooled.sync();
    if (rules.count === 0) return noNodeCause(pooled.nodes, resources);
    if (oversize >= 0) return Cause.NoRoom + oversize;
    let cause: number = Cause.Fragments;
    let worst = 1;
    for (let index = 0; index < resources.length; index++) {
      const shortage = this.#wanted[index] / pooled.free[resources[index]];
      if (shortage <= worst) continue;
      worst = shortage;
      cause = Cause.NoRoom + resources[index];
    }
    return cause;
  }
}

function noNodeCause(nodes: NodeTable, resources: readonly number[]): number {
  return nodes.count > 0 ? Cause.TaintsOrAffinity : Cause.NoRoom + (resources[0] ?? 0);
}
