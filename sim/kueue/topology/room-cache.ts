import type { Cluster } from '../../cluster/cluster.ts';
import type { ChangeLog, FlavorTopology } from './flavor-topology.ts';
import { FreeColumns } from './free-columns.ts';
import type { Need } from './need.ts';
import { LeaderFit, type LeafRoom, PodCounts } from './pod-counts.ts';

/** Enough for the shapes that wait at one time, and a few megabytes on a large cluster. */
const MOST_SHAPES = 256;

/** What is worked out for every leaf of one tree, and how far into the topology's change log it has read. */
interface Entry<View> {
  view: View;
  seen: number;
}

/** Keeps each shape's pod counts by domain, and redoes them only for the leaves that changed. */
export class RoomCache {
  readonly #cluster: Cluster;
  readonly #assumeEmpty: boolean;
  readonly #entries = new Map<string, Entry<PodCounts>>();
  readonly #columns = new Map<FlavorTopology, Entry<FreeColumns>>();

  /** With `assumeEmpty`, the counts are those after all of Kueue's workloads have left. */
  constructor(cluster: Cluster, assumeEmpty: boolean) {
    this.#cluster = cluster;
    this.#assumeEmpty = assumeEmpty;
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
    room.allPods = (pods) => this.#columnsOf(topology).count(need, pods);
    const view = new PodCounts(topology.tree, room, need.slicing, true);
    if (this.#entries.size === MOST_SHAPES) this.#entries.clear();
    this.#entries.set(key, { view, seen: this.#logOf(topology).end });
    return view;
  }

  #columnsOf(topology: FlavorTopology): FreeColumns {
    const entry = this.#columns.get(topology);
    if (entry && this.#catchUp(entry, topology)) return entry.view;
    const view = new FreeColumns(topology, this.#cluster.nodes, this.#assumeEmpty);
    this.#columns.set(topology, { view, seen: this.#logOf(topology).end });
    return view;
  }

  #logOf(topology: FlavorTopology): ChangeLog {
    return this.#assumeEmpty ? topology.capacityChanges : topology.allChanges;
  }

  /** Returns false if it is of another tree, or too far behind. */
  #catchUp(entry: Entry<PodCounts | FreeColumns>, topology: FlavorTopology): boolean {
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
