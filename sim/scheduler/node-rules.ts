import type { NodeTable } from '../cluster/node-table.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';
import { BLOCK_SHIFT, hasNode, setNode } from './node-bits.ts';
import { type Classes, classify, type Likeness } from './node-classes.ts';
import {
  MAX_SCORE,
  type NodeFacts,
  type NodeNeeds,
  type NodeScorer,
  type Sample,
  type StaticPlugin,
} from './plugin.ts';
import type { Configured, Profile } from './profile.ts';

export function factsOf({ name, labels, taints }: NodeTable, node: number): NodeFacts {
  return { name: name[node], labels: labels[node], taints: taints[node] };
}

interface Largest {
  node: number;
  /** A position in the log of edits. */
  asOf: number;
}

/** The static plugins' answers for every node. All pods with the same selectors, tolerations and volumes share them. */
export class NodeRules extends NodeFollower {
  readonly id: number;
  readonly profile: Profile;
  readonly needs: NodeNeeds;
  /** The nodes that pass the filters, and how many they are. */
  admitted = new Int32Array(0);
  count = 0;
  readonly scorers: readonly StaticScores[];
  /** Those of them that tell any nodes apart. */
  varying: readonly StaticScores[] = [];
  readonly #filters: readonly Configured<StaticPlugin>[];
  readonly #scored: readonly StaticScores[];
  /** By resource. */
  readonly #largest: (Largest | undefined)[] = [];

  constructor(id: number, edits: ChangeLog, profile: Profile, needs: NodeNeeds) {
    super(edits);
    this.id = id;
    this.profile = profile;
    this.needs = needs;
    this.scorers = profile.staticScores.map((configured) => new StaticScores(configured));
    const isConcerned = ({ plugin, args }: Configured<StaticPlugin>) => plugin.concerns?.(needs, args) ?? true;
    this.#filters = profile.staticFilters.filter(isConcerned);
    this.#scored = this.scorers.filter(({ configured }) => isConcerned(configured));
  }

  /** Changes whenever a node is edited. */
  get version(): number {
    return this.log.position;
  }

  override sync(): void {
    if (this.seen === this.log.position) return;
    super.sync();
    this.varying = this.scorers.filter((scorer) => !scorer.isConstant());
  }

  /** Asking about one node does not make it look at them all. */
  admits(node: number): boolean {
    if (this.seen === this.log.position) return hasNode(this.admitted, node);
    return this.nodes.exists[node] === 1 && this.suits(factsOf(this.nodes, node));
  }

  suits(node: NodeFacts): boolean {
    for (let next = 0; next < this.#filters.length; next++) {
      const { plugin, args } = this.#filters[next];
      if (plugin.filter?.(this.needs, node, args)) return false;
    }
    return true;
  }

  /** Whether no admitted node has this much of a resource in all. */
  isOversize(resource: number, amount: number): boolean {
    this.sync();
    const column = this.nodes.allocatable[resource];
    const known = this.#largest[resource];
    // One that was the largest is still proof enough, so that the nodes are rarely searched again.
    if (known && hasNode(this.admitted, known.node) && column[known.node] >= amount) return false;
    if (known?.asOf === this.seen) return true;
    const largest = { node: 0, asOf: this.seen };
    for (let node = 0, most = -1; node < this.nodes.rows; node++) {
      if (column[node] <= most || !hasNode(this.admitted, node)) continue;
      most = column[node];
      largest.node = node;
    }
    this.#largest[resource] = largest;
    return this.isOversize(resource, amount);
  }

  protected reset(): void {
    this.admitted = new Int32Array(this.nodes.capacity >> BLOCK_SHIFT);
    this.count = 0;
    for (const scorer of this.scorers) scorer.clear();
  }

  protected update(node: number): void {
    const facts = factsOf(this.nodes, node);
    const isAdmitted = this.nodes.exists[node] === 1 && this.suits(facts);
    this.count += Number(isAdmitted) - Number(hasNode(this.admitted, node));
    setNode(this.admitted, node, isAdmitted);
    for (let next = 0; next < this.#scored.length; next++) {
      const scorer = this.#scored[next];
      const { plugin, args } = scorer.configured;
      scorer.set(node, (isAdmitted && plugin.score?.(this.needs, facts, args)) || 0, this.nodes.capacity);
    }
  }
}

class StaticScores implements NodeScorer {
  readonly plugin: string;
  readonly configured: Configured<StaticPlugin>;
  /** Made only when some node's is not 0. */
  #raw: Int32Array | undefined = undefined;
  #nonZero = 0;
  /** `null` until they are asked for. */
  #classes: Classes | undefined | null = null;

  constructor(configured: Configured<StaticPlugin>) {
    this.plugin = configured.name;
    this.configured = configured;
  }

  clear(): void {
    this.#raw = undefined;
    this.#nonZero = 0;
  }

  set(node: number, score: number, capacity: number): void {
    if (score === 0 && !this.#raw) return;
    this.#raw ??= new Int32Array(capacity);
    this.#nonZero += Number(score !== 0) - Number(this.#raw[node] !== 0);
    this.#raw[node] = score;
    this.#classes = null;
  }

  isConstant(): boolean {
    return this.#nonZero === 0;
  }

  describe(likeness: Likeness): boolean {
    if (!this.#raw) return true;
    if (this.#classes === null) this.#classes = classify(this.#raw, this.#raw.length);
    return likeness.splitBy(this.#classes);
  }

  addScores({ nodes, size, totals }: Sample, weight: number): void {
    const raw = this.#raw;
    const { isPenalty } = this.configured.plugin;
    let most = 0;
    if (raw) for (let index = 0; index < size; index++) most = Math.max(most, raw[nodes[index]]);
    for (let index = 0; index < size; index++) {
      const score = raw ? raw[nodes[index]] : 0;
      const scaled = score === 0 ? 0 : ((MAX_SCORE * score) / most) | 0;
      totals[index] += weight * (isPenalty ? MAX_SCORE - scaled : scaled);
    }
  }
}
