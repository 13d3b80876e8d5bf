import { CountIndex } from './count-index.ts';
import { type DomainTree, NO_DOMAIN } from './domain-tree.ts';

/** What one leaf has room for. */
export interface LeafRoom {
  pods(leaf: number): number;
  /** Writes `pods` of every leaf at once, faster. */
  allPods?(pods: Int32Array): void;
  /** For a pod set with a leader: the workers that fit beside it, or -1 if the leader does not fit. */
  besideLeader?(leaf: number): number;
}

export interface Slicing {
  level: number;
  size: number;
}

/** How many pods of one shape each domain has room for, kept up to date one leaf at a time. */
export class PodCounts {
  readonly tree: DomainTree;
  readonly sliceLevel: number;
  readonly sliceSize: number;
  readonly hasLeader: boolean;
  readonly pods: Int32Array;
  /** 0 below the slices' level. It is `pods` itself for a pod set that asks for no slices. */
  readonly slices: Int32Array;
  /** 1 where the leader fits. */
  readonly leaders: Uint8Array;
  readonly besideLeader: Int32Array;
  totalSlices = 0;
  readonly #room: LeafRoom;
  readonly #isIndexed: boolean;
  readonly #indexes: (CountIndex | undefined)[] = [];
  #queries = 0;

  constructor(tree: DomainTree, room: LeafRoom, slicing: Slicing, isIndexed: boolean) {
    this.tree = tree;
    this.#room = room;
    this.hasLeader = room.besideLeader !== undefined;
    this.#isIndexed = isIndexed && !this.hasLeader;
    this.sliceLevel = slicing.level;
    this.sliceSize = slicing.size;
    this.pods = new Int32Array(tree.size);
    this.slices = slicing.size === 1 && slicing.level === tree.lowestLevel ? this.pods : new Int32Array(tree.size);
    this.leaders = new Uint8Array(this.hasLeader ? tree.size : 0);
    this.besideLeader = new Int32Array(this.leaders.length);
    if (room.allPods) room.allPods(this.pods);
    else for (let leaf = tree.firstLeaf; leaf < tree.size; leaf++) this.pods[leaf] = room.pods(leaf);
    this.#addUp();
    for (let domain = this.leaders.length - 1; domain >= 0; domain--) this.#countLeader(domain);
  }

  update(leaf: number): void {
    this.#countPods(leaf);
    if (!this.hasLeader) return;
    for (let domain = leaf; domain !== NO_DOMAIN; domain = this.tree.parent[domain]) this.#countLeader(domain);
  }

  isOfUse(domain: number): boolean {
    return this.pods[domain] > 0 || (this.hasLeader && this.leaders[domain] > 0);
  }

  /** The workers that a leader would displace there. */
  leaderCost(domain: number): number {
    return this.pods[domain] - this.besideLeader[domain];
  }

  /**
   * Domains of a level, among them the tightest ones that hold at least `least` slices each and `total` together.
   * Ties come in order.
   */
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
    const { parent, levelStart, size } = this.tree;
    for (let domain = size - 1; domain >= levelStart[1]; domain--) pods[parent[domain]] += pods[domain];
    if (slices !== pods) {
      for (const domain of this.tree.domainsAt(sliceLevel)) slices[domain] = Math.floor(pods[domain] / this.sliceSize);
      for (let domain = levelStart[sliceLevel + 1] - 1; domain >= levelStart[1]; domain--)
        slices[parent[domain]] += slices[domain];
    }
    for (let domain = 0; domain < levelStart[1]; domain++) this.totalSlices += slices[domain];
  }

  #countPods(leaf: number): void {
    const { pods, slices, sliceLevel } = this;
    const { parent } = this.tree;
    const morePods = this.#room.pods(leaf) - pods[leaf];
    if (morePods === 0) return;
    let moreSlices = slices === pods ? morePods : 0;
    for (let domain = leaf, level = this.tree.lowestLevel; level >= 0; domain = parent[domain], level--) {
      pods[domain] += morePods;
      if (slices !== pods) {
        if (level === sliceLevel) moreSlices = Math.floor(pods[domain] / this.sliceSize) - slices[domain];
        slices[domain] += moreSlices;
      }
      this.#indexes[level]?.update(domain);
    }
    this.totalSlices += moreSlices;
  }

  #countLeader(domain: number): void {
    const { firstChild, firstLeaf } = this.tree;
    let cost = Infinity;
    if (domain >= firstLeaf) {
      const workers = this.#room.besideLeader?.(domain) ?? -1;
      if (workers >= 0) cost = this.pods[domain] - workers;
    }
    for (let child = firstChild[domain]; child < firstChild[domain + 1]; child++)
      if (this.leaders[child] > 0) cost = Math.min(cost, this.leaderCost(child));
    this.leaders[domain] = cost === Infinity ? 0 : 1;
    this.besideLeader[domain] = this.pods[domain] - (cost === Infinity ? 0 : cost);
  }
}
