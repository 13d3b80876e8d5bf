import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE, type NodeTable } from '../cluster/node-table.ts';
import type { Random } from '../engine/random.ts';
import type { Attempt } from './attempt.ts';
import { ExactScan, type ResourceScan } from './exact-scan.ts';
import {
  BLOCK_SHIFT,
  BLOCK_SIZE,
  bitOf,
  blockOf,
  countBits,
  dropBits,
  firstNodeOf,
  withoutFirst,
} from './node-bits.ts';
import type { Nominations } from './nominations.ts';
import type { NodeFilter, NodeScorer, Sample } from './plugin.ts';
import type { ResourceScans } from './resource-scans.ts';
import { Winners } from './winners.ts';

const NO_SCORERS: readonly NodeScorer[] = [];

export class NodeSample implements Sample {
  nodes = new Int32Array(0);
  totals = new Int32Array(0);
  scratch = new Float64Array(0);
  size = 0;

  clear(capacity: number): void {
    this.size = 0;
    if (this.nodes.length >= capacity) return;
    this.nodes = new Int32Array(capacity);
    this.totals = new Int32Array(capacity);
    this.scratch = new Float64Array(capacity);
  }

  add(block: number, bits: number): void {
    const { nodes } = this;
    let { size } = this;
    const first = block << BLOCK_SHIFT;
    if (bits === -1) for (let node = first; node < first + BLOCK_SIZE; node++) nodes[size++] = node;
    else for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) nodes[size++] = firstNodeOf(block, rest);
    this.size = size;
  }
}

/** Finds a pod's node: filters from where the last search stopped until there are enough, and takes the best. */
export class NodeSearch {
  readonly #nodes: NodeTable;
  readonly #nominations: Nominations;
  readonly #scans: ResourceScans;
  readonly #random: Random;
  readonly #winners = new Winners();
  readonly #sample = new NodeSample();
  #start = 0;

  constructor(cluster: Cluster, nominations: Nominations, scans: ResourceScans) {
    this.#nodes = cluster.nodes;
    this.#nominations = nominations;
    this.#scans = scans;
    this.#random = cluster.engine.random(`scheduler/${cluster.spec.clusterName}`);
  }

  /** The one node that is taken without a search, if the pod has one and fits there. */
  shortcut(attempt: Attempt): number {
    const node = attempt.pinnedNode === NO_NODE ? attempt.nominatedNode : attempt.pinnedNode;
    return node !== NO_NODE && attempt.demand.rules.admits(node) && attempt.fits(node) ? node : NO_NODE;
  }

  /** `among` is a short list, in row order, outside which no node is feasible. A failure leaves no trace. */
  find(attempt: Attempt, among: readonly number[] | undefined): number {
    const { rules, profile } = attempt.demand;
    const known = this.shortcut(attempt);
    if (known !== NO_NODE || attempt.pinnedNode !== NO_NODE) return known;
    rules.sync();
    this.#winners.clear();
    const wanted = profile.nodesToFind(this.#nodes.count);
    if (among && among.length < wanted) return this.#findAmong(attempt, among);
    const scan = this.#scans.for(attempt.demand, wanted);
    const scorers = attempt.isInvolved || rules.hasScores ? attempt.scorers().filter(tellsApart) : NO_SCORERS;
    if (scorers.length === 0) this.#start = this.#walk(attempt, scan, wanted, undefined);
    else {
      this.#sample.clear(this.#nodes.capacity);
      this.#start = this.#walk(attempt, scan, wanted, this.#sample);
      this.#score(attempt, scan, scorers);
    }
    return this.#winners.pick(this.#random);
  }

  /** The nodes that a search would score now. It changes nothing. */
  preview(attempt: Attempt): NodeSample {
    const { demand } = attempt;
    const sample = new NodeSample();
    const known = this.shortcut(attempt);
    sample.clear(this.#nodes.capacity);
    demand.rules.sync();
    if (known !== NO_NODE) sample.add(blockOf(known), bitOf(known));
    else if (attempt.pinnedNode === NO_NODE)
      this.#walk(
        attempt,
        new ExactScan(demand, this.#nominations),
        demand.profile.nodesToFind(this.#nodes.count),
        sample,
      );
    return sample;
  }

  #findAmong(attempt: Attempt, among: readonly number[]): number {
    const sample = this.#sample;
    sample.clear(this.#nodes.capacity);
    for (const node of among)
      if (attempt.demand.rules.admits(node) && attempt.fits(node)) sample.nodes[sample.size++] = node;
    if (sample.size <= 1) return sample.size === 0 ? NO_NODE : sample.nodes[0];
    this.#score(attempt, new ExactScan(attempt.demand, this.#nominations), attempt.scorers().filter(tellsApart));
    return this.#winners.pick(this.#random);
  }

  /** Hands the feasible nodes to the sample, or else to the winners. Returns where the next search starts. */
  #walk(attempt: Attempt, scan: ResourceScan, wanted: number, sample: NodeSample | undefined): number {
    const { rows } = this.#nodes;
    const blocks = blockOf(rows - 1) + 1;
    const start = this.#start;
    const hasFilters = attempt.filters.length > 0;
    let block = blockOf(start);
    let left = wanted;
    // The first block is visited twice: its tail at the start, and its head at the end.
    for (let step = 0; step <= blocks && rows > 0; step++) {
      const range = step === 0 ? -1 << start : step === blocks ? ~(-1 << start) : -1;
      let bits = range === 0 ? 0 : scan.feasibleIn(block) & range;
      if (bits !== 0 && hasFilters) bits = this.#filter(attempt, block, bits);
      if (bits !== 0) {
        const count = countBits(bits);
        if (count > left) bits ^= dropBits(bits, left);
        if (sample) sample.add(block, bits);
        else scan.offer(block, bits, this.#winners);
        left -= count;
        if (left <= 0) return ((block << BLOCK_SHIFT) + 32 - Math.clz32(bits)) % rows;
      }
      block = block + 1 === blocks ? 0 : block + 1;
    }
    return start;
  }

  #filter(attempt: Attempt, block: number, bits: number): number {
    let passing = bits;
    for (const filter of attempt.filters) {
      const before = passing;
      passing &= ~(filter.refusedIn?.(block) ?? refusedAmong(filter, block, before));
      if (passing !== before) attempt.refusedBy = filter;
    }
    for (let rest = passing & this.#nominations.inBlock(block); rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      if (!attempt.fits(node)) passing ^= bitOf(node);
    }
    return passing;
  }

  #score(attempt: Attempt, scan: ResourceScan, scorers: readonly NodeScorer[]): void {
    const winners = this.#winners;
    const { nodes, totals, size } = this.#sample;
    totals.fill(0, 0, size);
    if (size > 1)
      for (const scorer of scorers)
        scorer.addScores(this.#sample, attempt.demand.profile.weights.get(scorer.plugin) ?? 0);
    let best = -1;
    for (let index = 0; index < size; index++) {
      const node = nodes[index];
      const total = totals[index] + scan.score(node, best - totals[index]);
      if (total < best) continue;
      best = total;
      winners.offer(blockOf(node), bitOf(node), total);
    }
  }
}

function refusedAmong(filter: NodeFilter, block: number, bits: number): number {
  let refused = 0;
  for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
    const node = firstNodeOf(block, rest);
    if (filter.refusal(node) !== undefined) refused |= bitOf(node);
  }
  return refused;
}

function tellsApart(scorer: NodeScorer): boolean {
  return !scorer.isConstant();
}
