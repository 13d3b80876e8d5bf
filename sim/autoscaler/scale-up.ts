import { type Cluster, Phase } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { type Shape, UNSHARED } from '../cluster/shape.ts';
import type { Random } from '../engine/random.ts';
import { WorkQueue } from '../engine/work-queue.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import type { NodeRules } from '../scheduler/node-rules.ts';
import { bestOption } from './expander.ts';
import type { NodeGroup, PlannedNode } from './node-group.ts';
import { type Need, type Placement, pack } from './packing.ts';

/** Pods of a lower priority get no node, and keep none. */
export const EXPENDABLE_BELOW = -10;
/** After so many new nodes that had room for it and yet did not take it, a pod is given no more. */
const MOST_MISSES = 3;
/** A scan's work stays bounded under any backlog: the others' turn comes as these are placed. */
const MOST_KINDS_PER_SCAN = 500;

/** Waiting pods that are alike, for which no node is on its way. */
class Backlog implements Need {
  readonly key: string;
  readonly shape: Shape;
  readonly rules: NodeRules;
  readonly pods = new Set<number>();

  constructor(key: string, shape: Shape, rules: NodeRules) {
    this.key = key;
    this.shape = shape;
    this.rules = rules;
  }

  get count(): number {
    return this.pods.size;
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
  readonly #joined: WorkQueue<[PlannedNode, number]>;

  constructor(cluster: Cluster, scheduler: Inspector, groups: readonly NodeGroup[], requestScan: () => void) {
    this.#cluster = cluster;
    this.#scheduler = scheduler;
    this.#groups = groups;
    this.#random = cluster.engine.random(`expander/${cluster.spec.clusterName}`);
    this.#requestScan = requestScan;
    this.#joined = new WorkQueue(cluster.engine, Phase.Last, ([planned, node]) => this.#review(planned, node));
    const forget = (pod: number) => {
      if (this.#fresh.size + this.#places.size + this.#misses.size === 0) return;
      this.#withdraw(pod);
      this.#misses.delete(pod);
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
    const coming = this.#groups.flatMap(({ ordered }) => [...ordered]);
    this.#assign(pack(this.#oldestBacklogs(), coming));
    const option = this.#backlogs.size > 0 && bestOption(this.#groups, this.#oldestBacklogs(), this.#random);
    if (!option) return false;
    const { group, nodes, placements } = option;
    const { name } = group.pool;
    if (this.#cluster.takesNotes)
      for (const pod of placements.flatMap(({ need }) => need.pods.values().next().value ?? []).slice(0, 1))
        this.#cluster.notePod(
          pod,
          'Normal',
          'TriggeredScaleUp',
          `pod triggered scale-up: [{${name} ${group.size}->${group.size + nodes.length} (max: ${group.max})}]`,
        );
    for (const node of nodes) group.order(node);
    this.#assign(placements);
    this.#retry();
    return true;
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
    return oldest;
  }

  #notice(pod: number): void {
    const { pods } = this.#cluster;
    if (pods.pinnedNode[pod] !== NO_NODE || pods.priority(pod) < EXPENDABLE_BELOW) return;
    this.#withdraw(pod);
    this.#fresh.add(pod);
    if (this.#canAct()) this.#requestScan();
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
    const isHopeless = (this.#misses.get(pod) ?? 0) >= MOST_MISSES;
    if (!rules || isHopeless || this.#scheduler.nominatedNode(pod) !== NO_NODE) return;
    const key = `${rules.id} ${shape.id === UNSHARED ? `${shape.admitted.id} ${shape.requests.join()}` : shape.id}`;
    const backlog = this.#backlogs.get(key) ?? new Backlog(key, shape, rules);
    if (backlog.count === 0 && !this.#groups.some((group) => group.couldHelp(backlog))) return;
    backlog.pods.add(pod);
    this.#backlogs.set(key, backlog);
    this.#places.set(pod, backlog);
  }

  #assign(placements: readonly Placement<Backlog, PlannedNode>[]): void {
    for (const { need, bin: node, count } of placements) {
      const awaiting = this.#awaiting.get(node) ?? new Set();
      if (!this.#awaiting.has(node)) node.onJoin.push((row) => this.#joined.add([node, row]));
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
  #review(planned: PlannedNode, node: number): void {
    const { nodes, pods } = this.#cluster;
    for (const pod of this.#awaiting.get(planned) ?? []) {
      // A spot node may be given notice as it joins, which says nothing of the pod.
      const wasOpen = nodes.lacks(node, pods.shape[pod].requests) < 0 && this.#scheduler.rulesOfPod(pod)?.admits(node);
      if (wasOpen) this.#misses.set(pod, (this.#misses.get(pod) ?? 0) + 1);
      this.#scheduler.awaitNodes(pod, false);
      this.#notice(pod);
    }
    this.#awaiting.delete(planned);
  }
}
