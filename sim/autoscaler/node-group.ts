import { Refusal } from '../cluster/api-admission.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { DEFAULT_POD_LIMIT, NO_NODE, taintsOfNode } from '../cluster/node-table.ts';
import { amountIn, CPU, MEMORY, PODS } from '../cluster/resources.ts';
import type { WorkloadControllers } from '../controllers/workload-controllers.ts';
import type { Urgency } from '../engine/engine.ts';
import { samplerOf } from '../model/distribution.ts';
import { MINUTE } from '../model/duration.ts';
import { labelsOfNode, type Node, type NodePool } from '../model/node.ts';
import { Bin, type Need, type Placement, pack } from './packing.ts';

const DEFAULT_PROVISION_TIME = 3 * MINUTE;
const MOST_NODES_PER_SCALE_UP = 1000;
/** A pool's nodes differ by zone, so this many of its unused numbers are tried for a pod. */
const NUMBERS_TRIED = 32;

/** A node of a pool that does not exist yet. Its DaemonSets' pods are on it already. */
export class PlannedNode extends Bin {
  readonly group: NodeGroup;
  readonly number: number;
  readonly manifest: Node;
  /** Called with its row once it has joined. */
  readonly onJoin: ((node: number) => void)[] = [];

  constructor(group: NodeGroup, number: number) {
    const manifest = group.pool.node(number);
    super(
      { name: manifest.metadata.name, labels: labelsOfNode(manifest), taints: taintsOfNode(manifest) },
      group.allocatable,
    );
    this.group = group;
    this.number = number;
    this.manifest = manifest;
  }
}

/** What adding nodes to one pool would do. */
export interface Option<Of extends Need = Need> {
  group: NodeGroup;
  nodes: PlannedNode[];
  placements: Placement<Of, PlannedNode>[];
}

export function comingNodes(groups: readonly NodeGroup[]): PlannedNode[] {
  const coming = [];
  for (const { ordered } of groups) for (const node of ordered) coming.push(node);
  return coming;
}

/** A pool whose nodes come and go. A node takes the lowest number that is not in use. */
export class NodeGroup {
  readonly pool: NodePool;
  readonly min: number;
  readonly max: number;
  readonly allocatable: readonly number[];
  /** The numbers of its nodes, by row. */
  readonly nodes = new Map<number, number>();
  readonly ordered = new Set<PlannedNode>();
  readonly #cluster: Cluster;
  readonly #daemonSets: WorkloadControllers['daemonSets'];
  readonly #provisionTime: () => number;
  readonly #used = new Set<number>();
  /** All numbers below it are in use. */
  #lowestUnused = 0;
  /** Its first node with nothing on it, which answers for most pods. */
  readonly #bare: PlannedNode;

  constructor(cluster: Cluster, pool: NodePool, daemonSets: WorkloadControllers['daemonSets']) {
    const { autoscale, name, count } = pool;
    const { status } = pool.node(0);
    const stated = status?.allocatable ?? status?.capacity ?? {};
    const random = cluster.engine.random(`provisioning/${cluster.spec.clusterName}/${name}`);
    this.pool = pool;
    this.min = autoscale?.min ?? count;
    this.max = autoscale?.max ?? count;
    this.allocatable = Array.from(cluster.resources.vectorOf(stated), (amount, resource) =>
      resource === PODS && stated.pods === undefined ? DEFAULT_POD_LIMIT : amount,
    );
    this.#bare = new PlannedNode(this, 0);
    this.#cluster = cluster;
    this.#daemonSets = daemonSets;
    this.#provisionTime = autoscale ? samplerOf(autoscale.provisionTime, random) : () => DEFAULT_PROVISION_TIME;
  }

  /** With the nodes that are on order. */
  get size(): number {
    return this.nodes.size + this.ordered.size;
  }

  nodeAdded(node: number): void {
    const number = Number(this.#cluster.nodes.name[node].slice(this.pool.name.length + 1));
    this.nodes.set(node, number);
    this.#used.add(number);
  }

  nodeRemoved(node: number): void {
    const number = this.nodes.get(node) ?? 0;
    this.nodes.delete(node);
    this.#used.delete(number);
    this.#lowestUnused = Math.min(this.#lowestUnused, number);
  }

  /** Whether a new node could ever take such a pod. */
  couldHelp(need: Need): boolean {
    if (this.#daemonSets.size === 0 && this.#bare.room(need, 1) > 0) return true;
    return this.#planner()(need) !== undefined;
  }

  /** Packs the largest pods first onto as many new nodes as its `max` allows, beyond those `planned` already. */
  estimate<Of extends Need>(needs: readonly Of[], planned: readonly PlannedNode[] = []): Option<Of> {
    if (this.size >= this.max) return { group: this, nodes: [], placements: [] };
    const own = planned.filter(({ group }) => group === this).map(({ number }) => number);
    const limit = Math.min(this.max - this.size - own.length, MOST_NODES_PER_SCALE_UP);
    const share = ({ shape }: Need, resource: number) =>
      amountIn(shape.requests, resource) / (this.allocatable[resource] || 1);
    const bulk = (need: Need) => share(need, CPU) + share(need, MEMORY);
    const plan = this.#planner(own);
    const nodes: PlannedNode[] = [];
    const largestFirst = limit > 0 ? needs.toSorted((a, b) => bulk(b) - bulk(a)) : [];
    const placements = pack(largestFirst, nodes, (need) => (nodes.length < limit ? plan(need) : undefined));
    for (const { need, bin, count } of placements) need.company?.add(bin.facts, -count);
    return { group: this, nodes, placements };
  }

  /** A node costs from now on. */
  order(planned: PlannedNode, urgency: Urgency = 'foreground'): void {
    const cluster = this.#cluster;
    this.ordered.add(planned);
    this.#used.add(planned.number);
    cluster.emit.provisioningChanged(this.pool, 1);
    const join = () => {
      if (cluster.engine.isFrozen) return;
      this.ordered.delete(planned);
      cluster.emit.provisioningChanged(this.pool, -1);
      // A step may have made a node of this name meanwhile, which then stands in for it.
      const namesake = cluster.nodes.find(planned.facts.name);
      const node = namesake === NO_NODE ? cluster.addNode(planned.manifest, this.pool) : namesake;
      for (const joined of planned.onJoin) joined(node);
    };
    cluster.engine.call(cluster.engine.now + this.#provisionTime(), join, urgency);
  }

  /** The cloud keeps a pool at its least size by itself. */
  replenish(): void {
    const numbers = this.#unusedNumbers([]);
    while (this.size < this.min) this.order(this.#plan(numbers.next().value), 'background');
  }

  *#unusedNumbers(taken: readonly number[]): Generator<number, never> {
    const skipped = new Set(taken);
    while (this.#used.has(this.#lowestUnused)) this.#lowestUnused++;
    for (let number = this.#lowestUnused; ; number++) if (!this.#used.has(number) && !skipped.has(number)) yield number;
  }

  /** Hands out new nodes that take a given pod, each once. */
  #planner(taken: readonly number[] = []): (need: Need) => PlannedNode | undefined {
    const numbers = this.#unusedNumbers(taken);
    const spare: PlannedNode[] = [];
    return (need) => {
      if (need.shape.requests.some((amount, resource) => amount > (this.allocatable[resource] ?? 0))) return undefined;
      for (let at = 0; at < NUMBERS_TRIED; at++) {
        spare[at] ??= this.#plan(numbers.next().value);
        if (spare[at].room(need, 1) > 0) return spare.splice(at, 1)[0];
      }
      return undefined;
    };
  }

  #plan(number: number): PlannedNode {
    const planned = new PlannedNode(this, number);
    const { name, labels, taints } = planned.facts;
    for (const daemonSet of this.#daemonSets.values()) {
      if (!daemonSet.runsOn(name, labels, taints)) continue;
      const shape = this.#cluster.admission.shapeOf(daemonSet.template, daemonSet.object.draws);
      if (!(shape instanceof Refusal)) planned.add(shape, 1);
    }
    return planned;
  }
}
