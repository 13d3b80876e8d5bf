import type { Cluster } from '../../cluster/cluster.ts';
import { chooseDomains } from './choose-domains.ts';
import type { ChangeLog, FlavorTopology } from './flavor-topology.ts';
import { FreeIndex } from './free-index.ts';
import { LazyCounts } from './lazy-counts.ts';
import type { Need } from './need.ts';
import { LeaderFit, type LeafRoom, PodCounts } from './pod-counts.ts';
import type { Share } from './spread.ts';

/** Enough for the shapes that wait at one time, and a few megabytes on a large cluster. */
const MOST_SHAPES = 256;

/** What is worked out for every leaf of one tree, and how far into the topology's change log it has read. */
interface Entry<View> {
  view: View;
  seen: number;
}

/** How much more the searches for a shape have cost than keeping its counts would have. */
interface Effort {
  steps: number;
  seen: number;
}

/** Bringing a shape's counts up to date for one leaf costs about as much as this many steps of a search. */
const STEPS_PER_CHANGE = 4;

/** Keeps the pod counts of the shapes that come often, and redoes them only for the leaves that changed. */
export class RoomCache {
  readonly #cluster: Cluster;
  readonly #assumeEmpty: boolean;
  readonly #entries = new Map<string, Entry<PodCounts>>();
  readonly #indexes = new Map<FlavorTopology, Entry<FreeIndex>>();
  readonly #efforts = new Map<string, Effort>();

  /** With `assumeEmpty`, the counts are those after all of Kueue's workloads have left. */
  constructor(cluster: Cluster, assumeEmpty: boolean) {
    this.#cluster = cluster;
    this.#assumeEmpty = assumeEmpty;
  }

  /** The leaves that take `count` pods that have no leader, as `chooseDomains` gives them. */
  choose(need: Need, count: number): Share[] | undefined {
    const { topology, slicing, layout, key } = need;
    topology.refresh();
    const isSliced = slicing.size > 1 || slicing.level < topology.tree.lowestLevel;
    if (isSliced || this.#entries.has(key) || !this.#cluster.world.usesCaches)
      return chooseDomains(this.countsFor(need), layout, count);
    const index = this.#indexOf(topology);
    const asks = index.asksOf(need);
    const effort = this.#effortFor(need);
    if (effort.steps > topology.leaves.length || index.isOverdrawn(asks))
      return chooseDomains(this.countsFor(need), layout, count);
    index.steps = 0;
    const shares = chooseDomains(new LazyCounts(index, need, asks), layout, count);
    effort.steps += index.steps;
    return shares;
  }

  /** Whether some leaf has room for a negative number of its pods. */
  isOverdrawn(need: Need): boolean {
    const index = this.#indexOf(need.topology);
    return index.isOverdrawn(index.asksOf(need));
  }

  #effortFor({ topology, key }: Need): Effort {
    const { end } = this.#logOf(topology);
    let effort = this.#efforts.get(key);
    if (!effort) {
      effort = { steps: 0, seen: end };
      if (this.#efforts.size === MOST_SHAPES) this.#efforts.clear();
      this.#efforts.set(key, effort);
    }
    effort.steps = Math.max(0, effort.steps - STEPS_PER_CHANGE * (end - effort.seen));
    effort.seen = end;
    return effort;
  }

  countsFor(need: Need, leader?: Need): PodCounts {
    const { topology } = need;
    const { usesCaches } = this.#cluster.world;
    const key = leader ? `${need.key} ${leader.requests}` : need.key;
    const entry = this.#entries.get(key);
    topology.refresh();
    if (entry && this.#catchUp(entry, topology)) return entry.view;
    const room = this.roomOf(need, leader);
    if (!usesCaches) return new PodCounts(topology.tree, room, need.slicing, false);
    room.allPods = (pods) => this.#indexOf(topology).count(need, pods);
    const view = new PodCounts(topology.tree, room, need.slicing, true);
    if (this.#entries.size === MOST_SHAPES) this.#entries.clear();
    this.#entries.set(key, { view, seen: this.#logOf(topology).end });
    return view;
  }

  #indexOf(topology: FlavorTopology): FreeIndex {
    const entry = this.#indexes.get(topology);
    if (entry && this.#catchUp(entry, topology)) return entry.view;
    const view = new FreeIndex(topology, this.#cluster.nodes, this.#assumeEmpty);
    this.#indexes.set(topology, { view, seen: this.#logOf(topology).end });
    return view;
  }

  #logOf(topology: FlavorTopology): ChangeLog {
    return this.#assumeEmpty ? topology.capacityChanges : topology.allChanges;
  }

  /** Returns false if it is of another tree, or too far behind. */
  #catchUp(entry: Entry<PodCounts | FreeIndex>, topology: FlavorTopology): boolean {
    const { start, end, domains } = this.#logOf(topology);
    const { view } = entry;
    if (view.tree !== topology.tree || entry.seen < start) return false;
    for (let next = entry.seen - start; next < domains.length; next++) view.update(domains[next]);
    entry.seen = end;
    return true;
  }

  /** A leader goes by its workers' selectors and tolerations, as it does upstream. */
  roomOf(need: Need, leader?: Need): LeafRoom {
    const { nodes } = this.#cluster;
    const { topology, requests } = need;
    const assumeEmpty = this.#assumeEmpty;
    const pods = (domain: number) => {
      const leaf = topology.leafAt(domain);
      const count = leaf.roomFor(requests, assumeEmpty);
      return count === 0 || need.obstacle(nodes, leaf) ? 0 : count;
    };
    if (!leader) return { pods };
    const fit = (domain: number) => {
      const leaf = topology.leafAt(domain);
      if (leaf.usableCount === 0) return LeaderFit.NoUsableNode;
      const fits = leaf.roomFor(leader.requests, assumeEmpty) > 0 && !need.obstacle(nodes, leaf);
      return fits ? LeaderFit.Fits : LeaderFit.NoRoom;
    };
    const workersBeside = (domain: number) => topology.leafAt(domain).roomFor(requests, assumeEmpty, leader.requests);
    return { pods, leader: { fit, workersBeside } };
  }
}
