import { type DomainTree, NO_DOMAIN } from './domain-tree.ts';
import type { Ask, FreeIndex } from './free-index.ts';
import type { Need } from './need.ts';
import type { Counts } from './pod-counts.ts';

/**
 * Counts for one placement of a shape that has none kept, made only for the domains that it hands out and those in
 * them. The shape asks for no slices, and no leaf has negative room for it.
 */
export class LazyCounts implements Counts {
  readonly tree: DomainTree;
  readonly sliceLevel: number;
  readonly sliceSize = 1;
  readonly pods: Int32Array;
  readonly slices: Int32Array;
  readonly overdrawn = 0;
  readonly #index: FreeIndex;
  readonly #need: Need;
  readonly #asks: readonly Ask[];

  constructor(index: FreeIndex, need: Need, asks: readonly Ask[]) {
    this.tree = index.tree;
    this.sliceLevel = index.tree.lowestLevel;
    this.pods = this.slices = index.scratch;
    this.#index = index;
    this.#need = need;
    this.#asks = asks;
  }

  isOfUse(domain: number): boolean {
    return this.pods[domain] !== 0;
  }

  holds(slices: number): boolean {
    let left = slices;
    for (let leaf = this.#next(this.tree.firstLeaf, 1, Infinity); leaf !== NO_DOMAIN; ) {
      left -= this.pods[leaf];
      if (left <= 0) return true;
      leaf = this.#next(leaf + 1, 1, Infinity);
    }
    return false;
  }

  domainsAt(level: number): number[] {
    const { pods, tree } = this;
    pods.fill(0, 0, tree.firstLeaf);
    this.#index.count(this.#need, pods);
    tree.addUp(pods);
    return tree.domainsAt(level);
  }

  candidates(level: number, least: number, total: number): number[] {
    if (level === this.tree.lowestLevel) return this.#tightestLeaves(least, total);
    if (total > least) return this.domainsAt(level);
    const domain = this.#tightestAbove(level, least);
    if (domain === NO_DOMAIN) return [];
    this.#countIn(domain);
    return [domain];
  }

  #tightestLeaves(least: number, total: number): number[] {
    const found: number[] = [];
    for (let missing = total, count = least; missing > 0; count++) {
      let leaf = this.#tightestLeaf(count);
      if (leaf === NO_DOMAIN) break;
      count = this.pods[leaf];
      while (leaf !== NO_DOMAIN) {
        found.push(leaf);
        missing -= count;
        leaf = missing > 0 ? this.#next(leaf + 1, count, count + 1) : NO_DOMAIN;
      }
    }
    return found;
  }

  #tightestLeaf(least: number): number {
    let best = NO_DOMAIN;
    for (let leaf = this.#next(this.tree.firstLeaf, least, Infinity); leaf !== NO_DOMAIN; ) {
      best = leaf;
      leaf = this.pods[best] === least ? NO_DOMAIN : this.#next(best + 1, least, this.pods[best]);
    }
    return best;
  }

  /** A domain that is tighter than the best so far has only leaves that are. */
  #tightestAbove(level: number, least: number): number {
    const { tree } = this;
    let best = NO_DOMAIN;
    let limit = Infinity;
    for (let leaf = this.#next(tree.firstLeaf, 1, limit); leaf !== NO_DOMAIN; ) {
      const domain = tree.ancestorOf(leaf, level);
      const end = tree.lastLeafIn(domain) + 1;
      let sum = 0;
      for (leaf = tree.firstLeafIn(domain); leaf < end && sum < limit; leaf++) sum += this.#countLeaf(leaf);
      if (sum >= least && sum < limit) {
        best = domain;
        limit = sum;
      }
      leaf = limit === least ? NO_DOMAIN : this.#next(end, 1, limit);
    }
    return best;
  }

  #countIn(domain: number): number {
    const { firstChild, firstLeaf } = this.tree;
    if (domain >= firstLeaf) return this.#countLeaf(domain);
    let sum = 0;
    for (let child = firstChild[domain]; child < firstChild[domain + 1]; child++) sum += this.#countIn(child);
    this.pods[domain] = sum;
    return sum;
  }

  #countLeaf(leaf: number): number {
    this.pods[leaf] = this.#index.podsIn(leaf, this.#need, this.#asks);
    return this.pods[leaf];
  }

  /** As the index's `next`, but heeding obstacles. It counts the leaf that it returns. */
  #next(from: number, fewest: number, limit: number): number {
    let leaf = this.#index.next(this.#asks, from, fewest, limit);
    while (leaf !== NO_DOMAIN && this.#countLeaf(leaf) === 0)
      leaf = this.#index.next(this.#asks, leaf + 1, fewest, limit);
    return leaf;
  }
}
