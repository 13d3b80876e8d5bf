import type { Cluster } from '../../cluster/cluster.ts';
import type { Need } from './need.ts';
import { type LeafRoom, PodCounts } from './pod-counts.ts';

/** Enough for the shapes that wait at one time, and a few megabytes on a large cluster. */
const MOST_SHAPES = 256;

interface Entry {
  counts: PodCounts;
  /** How far into its topology's change log it has read. */
  seen: number;
}

/** Keeps each shape's pod counts by domain, and redoes them only for the leaves that changed. */
export class RoomCache {
  readonly #cluster: Cluster;
  readonly #assumeEmpty: boolean;
  readonly #entries = new Map<string, Entry>();

  /** With `assumeEmpty`, the counts are those after all of Kueue's workloads have left. */
  constructor(cluster: Cluster, assumeEmpty: boolean) {
    this.#cluster = cluster;
    this.#assumeEmpty = assumeEmpty;
  }

  countsFor(need: Need, leader?: Need): PodCounts {
    const { topology } = need;
    const { usesCaches } = this.#cluster.world;
    const log = this.#assumeEmpty ? topology.capacityChanges : topology.allChanges;
    const key = leader ? `${need.key} ${leader.requests}` : need.key;
    const entry = this.#entries.get(key);
    topology.refresh();
    if (entry?.counts.tree === topology.tree && entry.seen >= log.start) {
      for (let next = entry.seen - log.start; next < log.domains.length; next++) entry.counts.update(log.domains[next]);
      entry.seen = log.end;
      return entry.counts;
    }
    const counts = new PodCounts(topology.tree, this.roomOf(need, leader), need.slicing, usesCaches);
    if (this.#entries.size === MOST_SHAPES) this.#entries.clear();
    if (usesCaches) this.#entries.set(key, { counts, seen: log.end });
    return counts;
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
    const besideLeader = (domain: number) => {
      const leaf = topology.leafAt(domain);
      if (leaf.roomFor(leader.requests, assumeEmpty) === 0 || need.obstacle(nodes, leaf)) return -1;
      return leaf.roomFor(requests, assumeEmpty, leader.requests);
    };
    return { pods, besideLeader };
  }
}
