import type { Cluster } from '../../cluster/cluster.ts';
import { NO_NODE, NO_POD } from '../../cluster/node-table.ts';
import { hasLabels } from '../../cluster/selectors.ts';
import { isNodeReady } from '../../controllers/node-lifecycle.ts';
import { type Labels, labelOf } from '../../model/meta.ts';
import { HOSTNAME_LABEL } from '../../model/node.ts';
import { compareValues, DomainTree, NO_DOMAIN } from './domain-tree.ts';
import { accumulate, Leaf } from './leaf.ts';
import type { Seating } from './seating.ts';
import { isPlacedByKueue } from './topology-request.ts';

/** The leaves that changed, in order, so that a cache can catch up on just those. */
export class ChangeLog {
  /** How many entries were dropped. */
  start = 0;
  readonly domains: number[] = [];

  get end(): number {
    return this.start + this.domains.length;
  }

  add(domain: number, most: number): void {
    if (this.domains.length >= most) {
      this.start = this.end;
      this.domains.length = 0;
    }
    this.domains.push(domain);
  }
}

/** What one node adds to its leaf. */
interface Contribution {
  leaf: Leaf;
  /** Absent if it is not usable. */
  capacity: number[] | undefined;
}

/** The nodes of one ResourceFlavor, arranged by its Topology, and the room in each leaf. */
export class FlavorTopology {
  readonly name: string;
  readonly levels: readonly string[];
  readonly nodeLabels: Labels | undefined;
  readonly isByHostname: boolean;
  /** These two are replaced when domains come or go. Call `refresh` before reading them. */
  tree: DomainTree;
  leaves: Leaf[] = [];
  /** By resource, what all leaves have free together, as of the last `refresh`. */
  readonly pooledFree: number[] = [];
  readonly capacityChanges = new ChangeLog();
  /** Of capacity or of what is assigned. */
  readonly allChanges = new ChangeLog();
  readonly #cluster: Cluster;
  readonly #byKey = new Map<string, Leaf>();
  readonly #contributions = new Map<number, Contribution>();
  readonly #staleNodes: Set<number>;
  #isTreeStale = false;

  constructor(cluster: Cluster, name: string, levels: readonly string[], nodeLabels: Labels | undefined) {
    this.#cluster = cluster;
    this.name = name;
    this.levels = levels;
    this.nodeLabels = nodeLabels;
    this.isByHostname = levels.at(-1) === HOSTNAME_LABEL;
    this.tree = new DomainTree(levels.length, []);
    this.#staleNodes = new Set(cluster.nodes.list());
  }

  /** The levels that a Workload's assignment names: only the hostname, if that is one. */
  get assignedLevels(): readonly string[] {
    return this.isByHostname ? [HOSTNAME_LABEL] : this.levels;
  }

  assignedValues(leaf: Leaf): readonly string[] {
    return this.isByHostname ? leaf.values.slice(-1) : leaf.values;
  }

  isSelectedBy(nodeSelector: Labels, { values }: Leaf): boolean {
    const lowest = this.levels.length - 1;
    if (this.isByHostname) return nodeSelector[HOSTNAME_LABEL] === values[lowest];
    return this.levels.every((level, position) => nodeSelector[level] === values[position]);
  }

  /** The leaf of those `assignedValues`, even if no node has them. */
  leafOf(values: readonly string[]): Leaf {
    const key = values.join();
    const leaf = this.#byKey.get(key) ?? new Leaf(this.isByHostname ? this.levels.map(() => key) : values);
    this.#byKey.set(key, leaf);
    return leaf;
  }

  guestsOf(hostname: string): readonly Seating[] {
    return this.#byKey.get(hostname)?.guests ?? [];
  }

  leafAt(domain: number): Leaf {
    return this.leaves[domain - this.tree.firstLeaf];
  }

  /** Notes that the node, or other pods on it, changed. Returns whether it is or was one of this flavor's. */
  touch(node: number): boolean {
    if (!this.#contributions.has(node) && !this.#valuesOf(node)) return false;
    this.#staleNodes.add(node);
    return true;
  }

  assign(leaf: Leaf, requests: readonly number[], pods: number): void {
    accumulate(leaf.assigned, requests, pods);
    accumulate(this.pooledFree, requests, -pods);
    this.#log(this.allChanges, leaf);
  }

  /** As `assign`, but it counts even where all that is assigned is assumed to go. */
  setAside(leaf: Leaf, requests: readonly number[], pods: number): void {
    accumulate(leaf.capacity, requests, -pods);
    accumulate(this.pooledFree, requests, -pods);
    this.#log(this.allChanges, leaf);
    this.#log(this.capacityChanges, leaf);
  }

  refresh(): void {
    if (this.#staleNodes.size === 0) return;
    for (const node of this.#staleNodes) {
      const before = this.#contributions.get(node);
      if (before) this.#count(node, before, -1);
      const now = this.#contributionOf(node);
      if (now) this.#count(node, now, 1);
    }
    this.#staleNodes.clear();
    if (this.#isTreeStale) this.#buildTree();
  }

  #log(log: ChangeLog, { domain }: Leaf): void {
    if (domain !== NO_DOMAIN) log.add(domain, 8 * this.leaves.length);
  }

  #valuesOf(node: number): string[] | undefined {
    const { exists, labels } = this.#cluster.nodes;
    if (!exists[node] || !hasLabels(labels[node], this.nodeLabels)) return undefined;
    const values = this.levels.flatMap((level) => labelOf(labels[node], level) ?? []);
    return values.length === this.levels.length ? values : undefined;
  }

  #contributionOf(node: number): Contribution | undefined {
    const { nodes, pods } = this.#cluster;
    const values = this.#valuesOf(node);
    if (!values) return undefined;
    const leaf = this.leafOf(this.isByHostname ? values.slice(-1) : values);
    if (leaf.domain === NO_DOMAIN || compareValues(leaf.values, values) !== 0) this.#isTreeStale = true;
    leaf.values = values;
    const manifest = nodes.manifest[node];
    if (manifest.spec?.unschedulable || !isNodeReady(manifest)) return { leaf, capacity: undefined };
    const capacity = nodes.allocatable.map((column) => column[node]);
    for (let pod = pods.residents.first(node); pod !== NO_POD; pod = pods.residents.next(pod)) {
      const shape = pods.shape[pod];
      if (!isPlacedByKueue(shape.admitted.template.metadata)) accumulate(capacity, shape.requests, -1);
    }
    return { leaf, capacity };
  }

  #count(node: number, contribution: Contribution, sign: number): void {
    const { leaf, capacity } = contribution;
    if (sign > 0) this.#contributions.set(node, contribution);
    else this.#contributions.delete(node);
    leaf.nodeCount += sign;
    if (this.isByHostname && (sign > 0 || leaf.node === node)) leaf.node = sign > 0 ? node : NO_NODE;
    if (!capacity) return;
    leaf.usableCount += sign;
    this.setAside(leaf, capacity, -sign);
  }

  /** A leaf whose nodes are gone stays in the tree, with no room, until a new one makes this necessary. */
  #buildTree(): void {
    this.#isTreeStale = false;
    for (const [key, leaf] of this.#byKey) {
      leaf.domain = NO_DOMAIN;
      if (leaf.nodeCount === 0 && leaf.assigned.every((amount) => amount === 0)) this.#byKey.delete(key);
    }
    this.leaves = [...this.#byKey.values()]
      .filter((leaf) => leaf.nodeCount > 0)
      .sort((a, b) => compareValues(a.values, b.values));
    this.tree = new DomainTree(
      this.levels.length,
      this.leaves.map((leaf) => leaf.values),
    );
    this.leaves.forEach((leaf, index) => {
      leaf.domain = this.tree.firstLeaf + index;
    });
  }
}
