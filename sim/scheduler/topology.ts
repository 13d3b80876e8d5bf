import { selectsNode } from '../cluster/selectors.ts';
import { untoleratedTaint } from '../cluster/tolerations.ts';
import { labelOf } from '../model/meta.ts';
import type { PodSpec, Toleration } from '../model/pod.ts';
import { type ChangeLog, NodeFollower } from './change-log.ts';
import type { DomainCounter } from './domain-counter.ts';
import { blockOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import { type Classes, classify } from './node-classes.ts';

export const NO_DOMAIN = -1;

/** Numbers the values of one node label. The numbers of values that are gone are reused. */
export class Domains extends NodeFollower {
  readonly label: string;
  /** By node. */
  of = new Int32Array(0);
  /** Every domain's number is below this. */
  limit = 0;
  /** How many nodes have the label. */
  labelled = 0;
  /** Changes whenever a node's domain does. */
  version = 0;
  /** By domain plus one, for telling which a walk has met. */
  marks = new Float64Array(0);
  #mark = 0;
  #classes: Classes | undefined = undefined;
  #classesAt = 0;
  readonly #ids = new Map<string, number>();
  #values: string[] = [];
  #sizes: number[] = [];
  #unused: number[] = [];

  constructor(edits: ChangeLog, label: string) {
    super(edits);
    this.label = label;
  }

  get isComplete(): boolean {
    return this.labelled === this.nodes.count;
  }

  /** Whether no two nodes share a domain. */
  get isPerNode(): boolean {
    return this.labelled === this.#ids.size;
  }

  /** The nodes by domain, if there are few. */
  classes(): Classes | undefined {
    if (this.#classesAt !== this.seen) this.#classes = classify(this.of, this.nodes.rows);
    this.#classesAt = this.seen;
    return this.#classes;
  }

  nextMark(): number {
    return ++this.#mark;
  }

  protected reset(): void {
    this.marks = new Float64Array(this.nodes.capacity + 1);
    this.of = new Int32Array(this.nodes.capacity).fill(NO_DOMAIN);
    this.limit = this.labelled = 0;
    this.version++;
    this.#ids.clear();
    this.#values = [];
    this.#sizes = [];
    this.#unused = [];
  }

  protected update(node: number): void {
    const value = this.nodes.exists[node] ? labelOf(this.nodes.labels[node], this.label) : undefined;
    const previous = this.of[node];
    if (value === (previous === NO_DOMAIN ? undefined : this.#values[previous])) return;
    this.version++;
    if (previous !== NO_DOMAIN) this.#leave(previous);
    this.of[node] = value === undefined ? NO_DOMAIN : this.#enter(value);
  }

  #enter(value: string): number {
    let domain = this.#ids.get(value);
    if (domain === undefined) {
      domain = this.#unused.pop() ?? this.limit++;
      this.#ids.set(value, domain);
      this.#values[domain] = value;
      this.#sizes[domain] = 0;
    }
    this.#sizes[domain]++;
    this.labelled++;
    return domain;
  }

  #leave(domain: number): void {
    this.labelled--;
    if (--this.#sizes[domain] > 0) return;
    this.#ids.delete(this.#values[domain]);
    this.#unused.push(domain);
  }
}

interface Tally {
  /** By domain. */
  readonly counts: Int32Array;
  /** The set of nodes with a count; of length 0 if nodes share domains. */
  readonly occupiedNodes: Int32Array;
}

/** Which nodes take part in spreading. */
interface Inclusion {
  /** They have all these labels. */
  labels: readonly string[];
  /** This spec's selector and required node affinity match them. */
  selectedBy: PodSpec | undefined;
  /** These tolerate their taints. */
  toleratedBy: readonly Toleration[] | undefined;
}

/** A label's domains, and the nodes whose pods count in them. */
export class Topology extends NodeFollower {
  readonly id: number;
  readonly domains: Domains;
  /** By node. */
  isIncluded = new Uint8Array(0);
  /** Changes whenever counts by domain may have become wrong. */
  version = 0;
  /** Empty ones for counters to borrow. */
  #spares: Tally[] = [];
  /** Counters that are closed and have not given theirs back yet, oldest first. */
  readonly lingering: DomainCounter[] = [];
  readonly #inclusion: Inclusion | undefined;
  #domainsVersion = 0;
  #size = 0;
  #sizeVersion = -1;

  constructor(id: number, edits: ChangeLog, domains: Domains, inclusion: Inclusion | undefined) {
    super(edits);
    this.id = id;
    this.domains = domains;
    this.#inclusion = inclusion;
  }

  /** How many domains have a node that is included. */
  get size(): number {
    if (this.#sizeVersion === this.version) return this.#size;
    const isSeen = new Uint8Array(this.domains.limit);
    for (let node = 0; node < this.nodes.rows; node++) if (this.isIncluded[node]) isSeen[this.domains.of[node]] = 1;
    this.#size = isSeen.reduce((sum, seen) => sum + seen, 0);
    this.#sizeVersion = this.version;
    return this.#size;
  }

  borrow(): Tally {
    const { limit, nodes } = this.domains;
    return (
      this.#spares.pop() ?? {
        counts: new Int32Array(limit + 1),
        occupiedNodes: new Int32Array(this.domains.isPerNode ? blockOf(nodes.capacity) : 0),
      }
    );
  }

  /** The tally must be of the present version. */
  takeBack(tally: Tally): void {
    const { counts, occupiedNodes } = tally;
    if (occupiedNodes.length === 0) counts.fill(0);
    for (let block = 0; block < occupiedNodes.length; block++) {
      for (let rest = occupiedNodes[block]; rest !== 0; rest = withoutFirst(rest))
        counts[this.domains.of[firstNodeOf(block, rest)]] = 0;
      occupiedNodes[block] = 0;
    }
    this.#spares.push(tally);
  }

  override sync(): void {
    if (this.seen === this.log.position) return;
    this.domains.sync();
    super.sync();
    if (this.#domainsVersion === this.domains.version) return;
    this.#domainsVersion = this.domains.version;
    this.version++;
    this.#spares = [];
  }

  protected reset(): void {
    this.isIncluded = new Uint8Array(this.nodes.capacity);
    this.version++;
  }

  protected update(node: number): void {
    const isIncluded = Number(this.domains.of[node] !== NO_DOMAIN && this.#includes(node));
    if (isIncluded !== this.isIncluded[node]) this.version++;
    this.isIncluded[node] = isIncluded;
  }

  #includes(node: number): boolean {
    if (!this.#inclusion) return true;
    const { labels, selectedBy, toleratedBy } = this.#inclusion;
    const { nodes } = this;
    return (
      labels.every((label) => labelOf(nodes.labels[node], label) !== undefined) &&
      (!selectedBy || selectsNode(selectedBy, nodes.name[node], nodes.labels[node])) &&
      (!toleratedBy || !untoleratedTaint(nodes.taints[node], toleratedBy))
    );
  }
}

export class Topologies {
  readonly #edits: ChangeLog;
  readonly #domains = new Map<string, Domains>();
  readonly #topologies = new Map<string, Topology>();

  constructor(edits: ChangeLog) {
    this.#edits = edits;
  }

  of(label: string, inclusion?: Inclusion): Topology {
    const key = inclusion ? `${label} ${keyOf(inclusion)}` : label;
    let topology = this.#topologies.get(key);
    if (topology) return topology;
    const domains = this.#domains.get(label) ?? new Domains(this.#edits, label);
    topology = new Topology(this.#topologies.size, this.#edits, domains, inclusion);
    this.#domains.set(label, domains);
    this.#topologies.set(key, topology);
    return topology;
  }
}

function keyOf({ labels, selectedBy, toleratedBy }: Inclusion): string {
  const required = selectedBy?.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const selector = selectedBy?.nodeSelector;
  return labels.join() + (required || selector || toleratedBy ? JSON.stringify([required, selector, toleratedBy]) : '');
}
