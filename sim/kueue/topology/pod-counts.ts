import { RELEASE } from '../release.ts';
import { CountIndex } from './count-index.ts';
import { type DomainTree, NO_DOMAIN } from './domain-tree.ts';

/** What one leaf has room for. */
export interface LeafRoom {
  pods(leaf: number): number;
  /** Writes `pods` of every leaf at once, faster. */
  allPods?(pods: Int32Array): void;
  /** For a pod set with a leader. */
  leader?: { fit(leaf: number): number; workersBeside(leaf: number): number };
}

/** A domain has the highest of its leaves'. */
export const LeaderFit = { NoUsableNode: 0, NoRoom: 1, Fits: 2 } as const;

export interface Slicing {
  level: number;
  size: number;
}

/** How many pods of one shape the domains have room for: those that it hands out, and all in them. */
export interface Counts {
  readonly tree: DomainTree;
  readonly sliceLevel: number;
  readonly sliceSize: number;
  readonly pods: Int32Array;
  /** 0 below the slices' level. It is `pods` itself for a pod set that asks for no slices. */
  readonly slices: Int32Array;
  /** How many leaves have negative room. */
  readonly overdrawn: number;
  isOfUse(domain: number): boolean;
  /** Whether all domains do together. */
  holds(slices: number): boolean;
  domainsAt(level: number): number[];
  /**
   * Domains of a level, among them the tightest ones that hold at least `least` slices each and `total` together.
   * Ties come in order.
   */
  candidates(level: number, least: number, total: number): number[];
}

/** Counts for every domain, kept up to date one leaf at a time. */
export class PodCounts implements Counts {
  readonly tree: DomainTree;
  readonly sliceLevel: number;
  readonly sliceSize: number;
  readonly pods: Int32Array;
  readonly slices: Int32Array;
  readonly leaderFit: Uint8Array;
  readonly besideLeader: Int32Array;
  totalSlices = 0;
  overdrawn = 0;
  readonly #room: LeafRoom;
  readonly #isIndexed: boolean;
  readonly #indexes: (CountIndex | undefined)[] = [];
  #queries = 0;

  constructor(tree: DomainTree, room: LeafRoom, slicing: Slicing, isIndexed: boolean) {
    this.tree = tree;
    this.#room = room;
    this.#isIndexed = isIndexed;
    this.sliceLevel = slicing.level;
    this.sliceSize = slicing.size;
    this.pods = new Int32Array(tree.size);
    this.slices = slicing.size === 1 && slicing.level === tree.lowestLevel ? this.pods : new Int32Array(tree.size);
    this.leaderFit = new Uint8Array(room.leader ? tree.size : 0);
    this.besideLeader = new Int32Array(this.leaderFit.length);
    if (room.allPods) room.allPods(this.pods);
    else for (let leaf = tree.firstLeaf; leaf < tree.size; leaf++) this.pods[leaf] = room.pods(leaf);
    this.#addUp();
    for (let domain = this.leaderFit.length - 1; domain >= 0; domain--) this.#countLeader(domain);
  }

  update(leaf: number): void {
    this.#countPods(leaf);
    if (!this.#room.leader) return;
    for (let domain = leaf; domain !== NO_DOMAIN; domain = this.tree.parent[domain]) this.#countLeader(domain);
  }

  isOfUse(domain: number): boolean {
    return this.#room.leader ? this.leaderFit[domain] !== LeaderFit.NoUsableNode : this.pods[domain] !== 0;
  }

  holds(slices: number): boolean {
    return this.totalSlices >= slices;
  }

  domainsAt(level: number): number[] {
    return this.tree.domainsAt(level);
  }

  candidates(level: number, least: number, total: number): number[] {
    const { tree } = this;
    // Domains with as many slices as each other can differ in pods, which the index does not know.
    if (!this.#isIndexed || this.sliceSize > 1) return this.#holding(level, least);
    // An index costs more than one scan, so a shape that comes only once gets none.
    if (this.#queries++ === 0) return this.#holding(level, least);
    this.#indexes[level] ??= new CountIndex(this.slices, tree.levelStart[level], tree.levelStart[level + 1]);
    return this.#indexes[level].smallest(least, total);
  }

  #holding(level: number, least: number): number[] {
    const { slices } = this;
    const { levelStart } = this.tree;
    const domains = [];
    for (let domain = levelStart[level], end = levelStart[level + 1]; domain < end; domain++)
      if (slices[domain] >= least) domains.push(domain);
    return domains;
  }

  #addUp(): void {
    const { pods, slices, sliceLevel } = this;
    const { levelStart, size, firstLeaf } = this.tree;
    for (let leaf = firstLeaf; leaf < size; leaf++) if (pods[leaf] < 0) this.overdrawn++;
    this.tree.addUp(pods);
    if (slices !== pods) {
      for (const domain of this.tree.domainsAt(sliceLevel)) slices[domain] = Math.trunc(pods[domain] / this.sliceSize);
      this.tree.addUp(slices, sliceLevel);
    }
    for (let domain = 0; domain < levelStart[1]; domain++) this.totalSlices += slices[domain];
  }

  #countPods(leaf: number): void {
    const { pods, slices, sliceLevel } = this;
    const { parent } = this.tree;
    const morePods = this.#room.pods(leaf) - pods[leaf];
    if (morePods === 0) return;
    this.overdrawn += Number(pods[leaf] + morePods < 0) - Number(pods[leaf] < 0);
    let moreSlices = slices === pods ? morePods : 0;
    for (let domain = leaf, level = this.tree.lowestLevel; level >= 0; domain = parent[domain], level--) {
      pods[domain] += morePods;
      if (slices !== pods) {
        if (level === sliceLevel) moreSlices = Math.trunc(pods[domain] / this.sliceSize) - slices[domain];
        slices[domain] += moreSlices;
      }
      this.#indexes[level]?.update(domain);
    }
    this.totalSlices += moreSlices;
  }

  /** A domain loses as many workers to the leader as its cheapest child would. */
  #countLeader(domain: number): void {
    const { pods, leaderFit, besideLeader } = this;
    const { firstChild, firstLeaf } = this.tree;
    const { leader } = this.#room;
    if (leader && domain >= firstLeaf) {
      leaderFit[domain] = leader.fit(domain);
      besideLeader[domain] = leaderFit[domain] === LeaderFit.Fits ? leader.workersBeside(domain) : pods[domain];
      return;
    }
    const counted = RELEASE.miscountsLeaders ? LeaderFit.NoRoom : LeaderFit.Fits;
    let cost = Infinity;
    leaderFit[domain] = LeaderFit.NoUsableNode;
    for (let child = firstChild[domain]; child < firstChild[domain + 1]; child++) {
      leaderFit[domain] = Math.max(leaderFit[domain], leaderFit[child]);
      if (leaderFit[child] >= counted) cost = Math.min(cost, pods[child] - besideLeader[child]);
    }
    besideLeader[domain] = pods[domain] - (cost === Infinity ? 0 : cost);
  }
}
