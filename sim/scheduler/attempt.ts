import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import type { Demand } from './demand.ts';
import type { DomainCounter } from './domain-counter.ts';
import { DomainLimit } from './domain-limit.ts';
import type { Nominations } from './nominations.ts';
import type { NodeFilter, NodeScorer } from './plugin.ts';

const NONE: readonly never[] = [];

/** One try at placing one pod: its filters, and their answers with other pods supposed on or off a node. */
export class Attempt {
  pod: number;
  demand: Demand;
  /** Whether the dynamic plugins need asking. */
  readonly isInvolved: boolean;
  filters: readonly NodeFilter[] = NONE;
  limits: readonly DomainLimit[] = NONE;
  /** The last filter that refused a node with room. */
  refusedBy: NodeFilter | undefined = undefined;
  readonly #cluster: Cluster;
  readonly #nominations: Nominations;
  #scorers: readonly NodeScorer[] = NONE;
  #counters: readonly DomainCounter[] | undefined = undefined;

  constructor(cluster: Cluster, nominations: Nominations, pod: number, demand: Demand, isInvolved: boolean) {
    this.#cluster = cluster;
    this.#nominations = nominations;
    this.pod = pod;
    this.demand = demand;
    this.isInvolved = isInvolved;
    if (isInvolved) this.#prepareFilters();
  }

  #prepareFilters(): void {
    const filters: NodeFilter[] = [];
    for (const { plugin, args } of this.demand.profile.dynamicFilters) plugin.addFilters?.(this.pod, args, filters);
    if (filters.length === 0) return;
    this.filters = filters;
    this.limits = filters.every(isLimit) ? filters : filters.filter(isLimit);
  }

  /** Those of the limits, each once. */
  get counters(): readonly DomainCounter[] {
    this.#counters ??= [...new Set(this.limits.map(({ counter }) => counter))];
    return this.#counters;
  }

  get pinnedNode(): number {
    return this.#cluster.pods.pinnedNode(this.pod);
  }

  get nominatedNode(): number {
    return this.#nominations.nodeOf(this.pod);
  }

  get mayPreempt(): boolean {
    return this.demand.profile.preemption !== undefined && this.#cluster.pods.shape[this.pod].admitted.mayPreempt;
  }

  /** Whether its demand and its policy on preempting say all that decides where it can go. */
  get isPlain(): boolean {
    return this.filters.length === 0 && this.pinnedNode === NO_NODE && this.nominatedNode === NO_NODE;
  }

  /** The filters answer between this and `close`, and the cluster must not change meanwhile. */
  open(): void {
    if (this.limits.length > 0) this.#openCounters();
  }

  #openCounters(): void {
    for (const { counter } of this.limits) counter.open();
    for (const limit of this.limits) limit.update();
  }

  close(): void {
    if (this.isInvolved === true) this.#closeCounters();
  }

  #closeCounters(): void {
    for (const { counter } of this.limits) counter.close();
    for (const scorer of this.#scorers) if (scorer.counters) for (const counter of scorer.counters) counter.close();
  }

  /** Those of the dynamic plugins. */
  scorers(): readonly NodeScorer[] {
    if (!this.isInvolved) return NONE;
    let scorers: readonly NodeScorer[] = NONE;
    for (const { plugin, args } of this.demand.profile.dynamicScores) {
      const scorer = plugin.scorerFor?.(this.pod, args);
      if (scorer === undefined) continue;
      if (scorer.counters) for (const counter of scorer.counters) counter.open();
      scorers = scorers.length === 0 ? [scorer] : [...scorers, scorer];
    }
    this.#scorers = scorers;
    return scorers;
  }

  /** Puts another pod on a node (1) or takes it off (-1), on paper. The caller must undo it. */
  suppose(other: number, node: number, sign: number): void {
    const { nodes, pods } = this.#cluster;
    nodes.charge(node, pods.shape[other], sign);
    if (this.filters.length === 0) return;
    for (const counter of this.counters) if (counter.includes(other)) counter.shift(node, sign);
    for (const limit of this.limits) limit.update();
    for (const filter of this.filters) filter.suppose?.(other, node, sign);
  }

  /** As `suppose`, for the pod itself when it is placed already, and in its scores too. */
  supposeSelf(sign: number): void {
    const node = this.#cluster.pods.node(this.pod);
    const scored = new Set(this.scorers().flatMap(({ counters = NONE }) => counters));
    for (const counter of scored)
      if (!this.counters.includes(counter) && counter.includes(this.pod)) counter.shift(node, sign);
    this.suppose(this.pod, node, sign);
  }

  /** Supposes the nominees that this pod must respect. */
  supposeNominees(node: number, sign: number): void {
    const { pods } = this.#cluster;
    for (const other of this.#nominations.on(node))
      if (other !== this.pod && pods.priority(other) >= this.demand.priority) this.suppose(other, node, sign);
  }

  /** Every filter but the static ones. They must pass both with the node's nominees and without, who may never come. */
  fits(node: number): boolean {
    if (!this.#passes(node)) return false;
    if (this.#nominations.on(node).length === 0) return true;
    this.supposeNominees(node, 1);
    const passes = this.#passes(node);
    this.supposeNominees(node, -1);
    return passes;
  }

  #passes(node: number): boolean {
    if (this.#cluster.nodes.lacks(node, this.demand.requests) >= 0) return false;
    for (const filter of this.filters) {
      if (filter.refusal(node) === undefined) continue;
      this.refusedBy = filter;
      return false;
    }
    return true;
  }
}

function isLimit(filter: NodeFilter): filter is DomainLimit {
  return filter instanceof DomainLimit;
}
