import { type Cluster, Phase } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { type Shape, UNSHARED } from '../cluster/shape.ts';
import type { Random } from '../engine/random.ts';
import { WorkQueue } from '../engine/work-queue.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import type { NodeRules } from '../scheduler/node-rules.ts';
import { type Company, companiesOf, limitsAcrossNodes } from './company.ts';
import { bestOption } from './expander.ts';
import { comingNodes, type NodeGroup, type Option, type PlannedNode } from './node-group.ts';
import { tenantsOf } from './node-removal.ts';
import { type Need, type Placement, pack } from './packing.ts';

/** Pods of a lower priority get no node, and keep none. */
export const EXPENDABLE_BELOW = -10;
/** A custom filter cannot judge a planned node. After so many new ones stayed empty for it, a pod is given no more. */
const MOST_MISSES = 3;
/** A scan's work stays bounded under any backlog: the others' turn comes as these are placed. */
const MOST_KINDS_PER_SCAN = 500;

/** Waiting pods that are alike, for which no node is on its way. */
class Backlog implements Need {
  readonly key: string;
  readonly shape: Shape;
  readonly rules: NodeRules;
  readonly pods = new Set<number>();
  /** As of this scan. */
  company: Company | undefined = undefined;

  constructor(key: string, shape: Shape, rules: NodeRules) {
    this.key = key;
    this.shape = shape;
    this.rules = rules;
  }

  get count(): number {
    return this.pods.size;
  }

  /** One that stands for them all. */
  get pod(): number {
    const [pod] = this.pods;
    return pod;
  }
}

/** Orders nodes for unschedulable pods. A pod keeps its place on a coming node, so no scan packs it twice. */
export class ScaleUp {
  readonly #cluster: Cluster;
  readonly #scheduler: Inspector;
  readonly #groups: readonly NodeGroup[];
  readonly #random: Random;
  readonly #requestScan: () => void;
  /** Those that no scan has looked at yet. */
  readonly #fresh = new Set<number>();
  readonly #backlogs = new Map<string, Backlog>();
  readonly #places = new Map<number, Backlog | { node: PlannedNode; shape: Shape }>();
  readonly #awaiting = new Map<PlannedNode, Set<number>>();
  readonly #misses = new Map<number, number>();
  readonly #joined: WorkQueue<PlannedNode>;
  /** Nodes that have joined, and wait for those that were coming with them. */
  readonly #early = new WeakSet<PlannedNode>();
  /** Whether a backlog depends on where other pods are. */
  #mindsCompany = false;

  constructor(cluster: Cluster, scheduler: Inspector, groups: readonly NodeGroup[], requestScan: () => void) {
    this.#cluster = cluster;
    this.#scheduler = scheduler;
    this.#groups = groups;
    this.#random = cluster.engine.random(`expander/${cluster.spec.clusterName}`);
    this.#requestScan = requestScan;
    this.#joined = new WorkQueue(cluster.engine, Phase.Last, (planned) => this.#review(planned));
    const forget = (pod: number) => {
      if (this.#fresh.size + this.#places.size + this.#misses.size === 0) return;
      this.#withdraw(pod);
      this.#misses.delete(pod);
      if (this.#mindsCompany) this.#retry();
    };
    cluster.watch({
      podUnschedulable: (pod) => this.#notice(pod),
      podPlaced: forget,
      podStopped: forget,
      nodeRemoved: () => this.#retry(),
    });
  }

  /** Tells whether it ordered any node. One pool grows per scan. */
  scan(): boolean {
    if (this.#fresh.size + this.#backlogs.size === 0 || !this.#canAct()) return false;
    for (const pod of this.#fresh) this.#file(pod);
    this.#fresh.clear();
    const coming = comingNodes(this.#groups);
    if (coming.length > 0) this.#assign(pack(this.#oldestBacklogs(), coming));
    const canGrow = this.#backlogs.size > 0 && this.#groups.some(({ size, max }) => size < max);
    const option = canGrow && bestOption(this.#groups, this.#oldestBacklogs(), this.#random);
    if (!option) return false;
    if (this.#cluster.takesNotes) this.#announce(option);
    for (const node of option.nodes) option.group.order(node);
    this.#assign(option.placements);
    this.#retry();
    return true;
  }

  #announce({ group: { pool, size, max }, nodes, placements: [{ need }] }: Option<Backlog>): void {
    const message = `pod triggered scale-up: [{${pool.name} ${size}->${size + nodes.length} (max: ${max})}]`;
    this.#cluster.notePod(need.pod, 'Normal', 'TriggeredScaleUp', message);
  }

  #canAct(): boolean {
    return this.#groups.some(({ size, max, ordered }) => size < max || ordered.size > 0);
  }

  #retry(): void {
    if (this.#fresh.size + this.#backlogs.size > 0) this.#requestScan();
  }

  #oldestBacklogs(): Backlog[] {
    const oldest = [];
    for (const backlog of this.#backlogs.values()) if (oldest.push(backlog) === MOST_KINDS_PER_SCAN) break;
    const pods = oldest.map(({ pod }) => pod);
    const companies = companiesOf(this.#cluster.nodes, this.#scheduler, pods, this.#awaiting);
    this.#mindsCompany = companies !== undefined;
    for (const [at, backlog] of oldest.entries()) backlog.company = companies?.[at];
    return oldest;
  }

  #notice(pod: number): void {
    const { pods } = this.#cluster;
    if (pods.pinnedNode(pod) !== NO_NODE || pods.priority(pod) < EXPENDABLE_BELOW) return;
    this.#withdraw(pod);
    this.#fresh.add(pod);
    if (!this.#canAct()) return;
    this.#requestScan();
    // Where its pool has scaled to zero, the wait for the scan has no other cause.
    const rules = this.#scheduler.rulesOfPod(pod);
    if (rules?.count !== 0) return;
    const need = { shape: pods.shape[pod], rules, count: 1 };
    if (this.#groups.some((group) => group.size < group.max && group.couldHelp(need)))
      this.#scheduler.awaitNodes(pod, true);
  }

  #withdraw(pod: number): void {
    const place = this.#places.get(pod);
    this.#fresh.delete(pod);
    if (!place) return;
    this.#places.delete(pod);
    if (place instanceof Backlog) {
      place.pods.delete(pod);
      if (place.count === 0) this.#backlogs.delete(place.key);
    } else {
      place.node.add(place.shape, -1);
      this.#awaiting.get(place.node)?.delete(pod);
      this.#retry();
    }
  }

  #file(pod: number): void {
    const shape = this.#cluster.pods.shape[pod];
    const rules = this.#scheduler.rulesOfPod(pod);
    this.#scheduler.awaitNodes(pod, false);
    const isHopeless = (this.#misses.get(pod) ?? 0) >= MOST_MISSES;
    if (!rules || isHopeless || this.#scheduler.nominatedNode(pod) !== NO_NODE) return;
    let key = `${rules.id} ${shape.id === UNSHARED ? `${shape.admitted.id} ${shape.requests.join()}` : shape.id}`;
    for (const limit of limitsAcrossNodes(this.#scheduler, pod)) key += ` ${limit.key}`;
    const backlog = this.#backlogs.get(key) ?? new Backlog(key, shape, rules);
    if (backlog.count === 0 && !this.#groups.some((group) => group.couldHelp(backlog))) {
      const message = "pod didn't trigger scale-up: it would not fit on a new node of any pool";
      if (this.#cluster.takesNotes) this.#cluster.notePod(pod, 'Normal', 'NotTriggerScaleUp', message);
      return;
    }
    backlog.pods.add(pod);
    this.#backlogs.set(key, backlog);
    this.#places.set(pod, backlog);
  }

  #assign(placements: readonly Placement<Backlog, PlannedNode>[]): void {
    for (const { need, bin: node, count } of placements) {
      const awaiting = this.#awaiting.get(node) ?? new Set();
      if (!this.#awaiting.has(node)) node.onJoin.push(() => this.#joined.add(node));
      this.#awaiting.set(node, awaiting);
      const total = awaiting.size + count;
      for (const pod of need.pods) {
        this.#withdraw(pod);
        this.#places.set(pod, { node, shape: need.shape });
        this.#scheduler.awaitNodes(pod, true);
        if (awaiting.add(pod).size === total) break;
      }
    }
  }

  /** The scheduler has had its turn at a new node. The pods that it was meant for and that still wait start over. */
  #review(planned: PlannedNode): void {
    const { nodes, pods } = this.#cluster;
    const node = nodes.find(planned.facts.name);
    const awaiting = [...(this.#awaiting.get(planned) ?? [])];
    // A spot node may be given notice as it joins, which says nothing of the pod.
    const refused = awaiting.filter(
      (pod) =>
        node !== NO_NODE &&
        nodes.lacks(node, pods.shape[pod].requests) < 0 &&
        this.#scheduler.rulesOfPod(pod)?.admits(node),
    );
    if (refused.length > 0 && this.#defer(planned)) return;
    if (refused.length > 0 && tenantsOf(this.#cluster, node).length === 0)
      for (const pod of refused) this.#misses.set(pod, (this.#misses.get(pod) ?? 0) + 1);
    for (const pod of awaiting) {
      this.#scheduler.awaitNodes(pod, false);
      this.#notice(pod);
    }
    this.#awaiting.delete(planned);
  }

  /** Spreading or affinity may let a node take its pods only once the other coming nodes have theirs. */
  #defer(planned: PlannedNode): boolean {
    const coming = this.#early.has(planned) ? [] : comingNodes(this.#groups);
    let missing = coming.length;
    const arrive = () => {
      if (--missing === 0) this.#joined.add(planned);
    };
    this.#early.add(planned);
    for (const { onJoin } of coming) onJoin.push(arrive);
    return missing > 0;
  }
}
