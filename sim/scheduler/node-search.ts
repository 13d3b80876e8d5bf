import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE, type NodeTable } from '../cluster/node-table.ts';
import type { Random } from '../engine/random.ts';
import type { Attempt } from './attempt.ts';
import { ExactScan, type ResourceScan } from './exact-scan.ts';
import { bitOf, blockOf, countBits, dropBits, firstNodeOf, nodeAfter, rangeIn, withoutFirst } from './node-bits.ts';
import { NodeSample } from './node-sample.ts';
import type { Nominations } from './nominations.ts';
import type { NodeFilter, NodeScorer } from './plugin.ts';
import type { ResourceScans } from './resource-scans.ts';
import { SampleScoring } from './sample-scoring.ts';
import { ScoreCache } from './score-cache.ts';
import { Winners } from './winners.ts';

const NO_SCORERS: readonly NodeScorer[] = [];

/** Finds a pod's node: filters from where the last search stopped until there are enough, and takes the best. */
export class NodeSearch {
  readonly #nodes: NodeTable;
  readonly #nominations: Nominations;
  readonly #scans: ResourceScans;
  readonly #random: Random;
  readonly #winners = new Winners();
  readonly #sample = new NodeSample();
  readonly #scoring = new SampleScoring(this.#sample, this.#winners);
  readonly #usesCaches: boolean;
  #start = 0;

  constructor(cluster: Cluster, nominations: Nominations, scans: ResourceScans) {
    this.#nodes = cluster.nodes;
    this.#nominations = nominations;
    this.#scans = scans;
    this.#usesCaches = cluster.world.usesCaches;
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
    const wanted = profile.nodesToFind(this.#nodes.count);
    if (among && among.length < wanted) return this.#findAmong(attempt, among);
    this.#winners.clear(this.#start);
    const scan = this.#scans.for(attempt.demand, wanted);
    const scorers = attempt.isInvolved === true || rules.varying.length > 0 ? tellingScorers(attempt) : NO_SCORERS;
    const isPlain = scorers.length === 0 && attempt.filters.length === 0;
    if (isPlain && scan instanceof ScoreCache && scan.isAllFeasible) this.#searchRows(scan, wanted);
    else this.#searchSample(attempt, scan, wanted, scorers);
    return this.#winners.pick(this.#random);
  }

  /** Where every node is feasible, the sample is a run of rows. */
  #searchRows(scan: ScoreCache, wanted: number): void {
    const { rows } = this.#nodes;
    const end = this.#start + Math.min(wanted, rows);
    if (rows > 0) scan.offerRows(this.#start, Math.min(end, rows) - 1, this.#winners);
    if (end > rows) scan.offerRows(0, end - rows - 1, this.#winners);
    this.#start = end < rows ? end : end - rows;
  }

  #searchSample(attempt: Attempt, scan: ResourceScan, wanted: number, scorers: readonly NodeScorer[]): void {
    const { profile } = attempt.demand;
    const sample = this.#sample;
    sample.clear(this.#nodes.capacity);
    this.#start = this.#walk(attempt, scan, wanted, sample);
    if (scorers.length === 0) scan.offerBest(sample, 0, this.#winners);
    else if (!(this.#usesCaches && this.#scoring.byClass(profile, scorers, scan)))
      this.#scoring.byNode(profile, scorers, scan);
  }

  /** The nodes that a search would score now. It changes nothing. */
  preview(attempt: Attempt): NodeSample {
    const { demand } = attempt;
    const sample = new NodeSample();
    const known = this.shortcut(attempt);
    sample.clear(this.#nodes.capacity);
    demand.rules.sync();
    if (known !== NO_NODE) sample.addNode(known);
    else if (attempt.pinnedNode === NO_NODE)
      this.#walk(
        attempt,
        new ExactScan(demand, this.#nominations),
        demand.profile.nodesToFind(this.#nodes.count),
        sample,
      );
    return sample.listAll();
  }

  #findAmong(attempt: Attempt, among: readonly number[]): number {
    const sample = this.#sample;
    sample.clear(this.#nodes.capacity);
    for (const node of among) if (attempt.demand.rules.admits(node) && attempt.fits(node)) sample.addNode(node);
    if (sample.found <= 1) return sample.found === 0 ? NO_NODE : firstNodeOf(sample.blocks[0], sample.bits[0]);
    const { demand } = attempt;
    this.#winners.clear(0);
    this.#scoring.byNode(demand.profile, tellingScorers(attempt), new ExactScan(demand, this.#nominations));
    return this.#winners.pick(this.#random);
  }

  /** Hands the feasible nodes to the sample. Returns where the next search starts. */
  #walk(attempt: Attempt, scan: ResourceScan, wanted: number, sample: NodeSample): number {
    const { rows } = this.#nodes;
    const start = this.#start;
    const end = this.#walkRows(attempt, scan, start, rows - 1, wanted, sample);
    const next = end >= 0 ? end : this.#walkRows(attempt, scan, 0, start - 1, wanted, sample);
    return next < 0 ? start : next < rows ? next : 0;
  }

  /** Returns the row after the last node that is wanted, or -1 if these rows have too few. */
  #walkRows(
    attempt: Attempt,
    scan: ResourceScan,
    first: number,
    last: number,
    wanted: number,
    sample: NodeSample,
  ): number {
    const hasFilters = attempt.filters.length > 0;
    const firstBlock = blockOf(first);
    const lastBlock = blockOf(last);
    for (let word = blockOf(firstBlock); word <= blockOf(lastBlock); word++)
      for (
        let rest = scan.blocksIn(word) & rangeIn(word, firstBlock, lastBlock);
        rest !== 0;
        rest = withoutFirst(rest)
      ) {
        const block = firstNodeOf(word, rest);
        let bits = scan.feasibleIn(block);
        if (block === firstBlock || block === lastBlock) bits &= rangeIn(block, first, last);
        if (hasFilters && bits !== 0) bits = this.#filter(attempt, block, bits);
        if (bits === 0) continue;
        const count = countBits(bits);
        const left = wanted - sample.found;
        if (count > left) bits ^= dropBits(bits, left);
        sample.add(block, bits, Math.min(count, left));
        if (count >= left) return nodeAfter(block, bits);
      }
    return -1;
  }

  #filter(attempt: Attempt, block: number, bits: number): number {
    let passing = bits;
    for (let index = 0; index < attempt.filters.length; index++) {
      const filter = attempt.filters[index];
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
}

function refusedAmong(filter: NodeFilter, block: number, bits: number): number {
  let refused = 0;
  for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) {
    const node = firstNodeOf(block, rest);
    if (filter.refusal(node) !== undefined) refused |= bitOf(node);
  }
  return refused;
}

/** Those that may tell nodes apart, beside the two resource scores. */
function tellingScorers(attempt: Attempt): readonly NodeScorer[] {
  let telling: readonly NodeScorer[] = attempt.demand.rules.varying;
  for (const scorer of attempt.scorers())
    if (!scorer.isConstant()) telling = telling.length === 0 ? [scorer] : [...telling, scorer];
  return telling;
}
