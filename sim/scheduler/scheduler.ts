import { type Cluster, Phase } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { NO_NODE, NO_POD } from '../cluster/node-table.ts';
import type { PodSelection } from '../cluster/pod-selection.ts';
import { PodPhase } from '../cluster/pod-table.ts';
import type { Task } from '../engine/engine.ts';
import type { Attempt } from './attempt.ts';
import { Binder } from './binder.ts';
import { ChangeLog } from './change-log.ts';
import type { SchedulerPlugin } from './custom-plugin.ts';
import { Framework } from './framework.ts';
import { FreedNodes } from './freed-nodes.ts';
import { Inspector } from './inspector.ts';
import { NodeSearch } from './node-search.ts';
import { Nominations } from './nominations.ts';
import { type Choice, DefaultPreemption, PREEMPTION } from './plugins/default-preemption.ts';
import { ResourceScans } from './resource-scans.ts';
import { SchedulingQueue } from './scheduling-queue.ts';
import type { Entry } from './waiting-group.ts';

/** Kinds whose changes can alter the rules that waiting pods were judged by. */
const RULE_KINDS = ['Service', 'Namespace'];
const VOLUME_KINDS = ['PersistentVolume', 'PersistentVolumeClaim'];

/** kube-scheduler. A cycle takes no time: at the end of each instant, every pod that can be placed is. */
export class Scheduler {
  /** Answers questions about pods without changing the run. */
  readonly inspector: Inspector;
  readonly #cluster: Cluster;
  readonly #task: Task;
  /** Nodes whose description, pods or nominees changed. */
  readonly #changes: ChangeLog;
  readonly #nominations: Nominations;
  readonly #framework: Framework;
  readonly #search: NodeSearch;
  readonly #preemption: DefaultPreemption;
  readonly #freed: FreedNodes;
  readonly #queue: SchedulingQueue;
  readonly #binder: Binder;
  #haveRulesChanged = false;

  constructor(
    cluster: Cluster,
    selection: PodSelection,
    budgets: DisruptionBudgets,
    plugins: readonly SchedulerPlugin[] = [],
  ) {
    const changes = new ChangeLog(cluster.nodes);
    const nominations = new Nominations(cluster, (node, isFreed) =>
      isFreed ? this.#nodeFreed(node) : this.#nodeTaken(node),
    );
    this.#cluster = cluster;
    this.#task = cluster.engine.task(Phase.Scheduler, () => this.#run());
    this.#changes = changes;
    this.#nominations = nominations;
    this.#framework = new Framework(cluster, selection, nominations, plugins);
    this.#search = new NodeSearch(
      cluster,
      nominations,
      new ResourceScans(changes, nominations, cluster.world.usesCaches),
    );
    this.#preemption = new DefaultPreemption(cluster, changes, budgets, nominations);
    this.#freed = new FreedNodes(cluster.nodes, nominations, this.#preemption);
    this.#queue = new SchedulingQueue(cluster, changes, this.#freed, nominations, this.#framework.compare, this.#task);
    this.#binder = new Binder(cluster);
    this.inspector = new Inspector(cluster, this.#framework, this.#search, this.#queue, changes);
    this.#watch();
  }

  #watch(): void {
    const { pods, objects } = this.#cluster;
    this.#cluster.watch({
      nodeAdded: (node) => this.#nodeEdited(node),
      nodeUpdated: (node) => this.#nodeEdited(node),
      nodeRemoved: (node) => this.#nodeEdited(node),
      podSchedulable: (pod) => this.#enqueue(pod),
      podUpdated: (pod) => (pods.node(pod) === NO_NODE ? this.#requeue(pod) : this.#nodeFreed(pods.node(pod))),
      podPlaced: (pod) => {
        const priority = pods.priority(pod);
        if (priority < this.#preemption.lowestPriority) this.#preemption.lowestPriority = priority;
        this.#nodeTaken(pods.node(pod));
      },
      podReleased: (pod) => this.#nodeFreed(pods.node(pod)),
      podStopped: (pod, previousPhase) => {
        if (previousPhase === PodPhase.Pending) this.#dequeue(pod);
      },
    });
    const rulesChanged = () => this.#rulesChanged();
    for (const kind of RULE_KINDS)
      objects.of(kind).watch({ added: rulesChanged, updated: rulesChanged, deleted: rulesChanged });
    const volumesChanged = () => {
      for (const pod of this.#queue.waitingOnVolumes()) this.#requeue(pod);
    };
    for (const kind of VOLUME_KINDS) objects.of(kind).watch({ updated: volumesChanged, deleted: volumesChanged });
  }

  #enqueue(pod: number): void {
    this.#queue.add(pod);
    this.#task.request();
  }

  #dequeue(pod: number): void {
    this.#queue.remove(pod);
    this.#nominations.clear(pod);
    if (this.#queue.hasGroups) this.#task.request();
  }

  #requeue(pod: number): void {
    if (!this.#queue.entryOf(pod)) return;
    this.#queue.remove(pod);
    this.#enqueue(pod);
  }

  #nodeEdited(node: number): void {
    const { edits } = this.#framework;
    edits.fitCapacity();
    edits.record(node);
    this.#changes.fitCapacity();
    this.#nodeFreed(node);
    this.#rulesChanged();
  }

  #rulesChanged(): void {
    if (!this.#queue.hasGroups) return;
    this.#haveRulesChanged = true;
    this.#task.request();
  }

  #nodeFreed(node: number): void {
    this.#changes.record(node);
    if (!this.#queue.hasGroups) return;
    this.#queue.room.nodeFreed(node);
    this.#task.request();
  }

  #nodeTaken(node: number): void {
    this.#changes.record(node);
    this.#freed.noteTaken();
  }

  #run(): void {
    const lone = this.#queue.takeLone();
    if (this.#haveRulesChanged) this.#queue.room.wakeLimited();
    this.#haveRulesChanged = false;
    if (lone === NO_POD) this.#drain();
    else this.#scheduleLone(lone);
  }

  #scheduleLone(pod: number): void {
    const attempt = this.#framework.attempt(pod, true);
    if (attempt === undefined || this.#try(attempt, undefined)) return;
    this.#fail(this.#queue.newEntry(pod), attempt, undefined);
    this.#drain();
  }

  #drain(): void {
    const queue = this.#queue;
    for (let entry = queue.next(); entry; entry = queue.next()) this.#schedule(entry);
    if (queue.hasGroups) queue.room.updateCauses();
  }

  #schedule(entry: Entry): void {
    const queue = this.#queue;
    const attempt = this.#framework.attempt(entry.pod, true);
    // A pod for another scheduler is never looked at.
    if (!attempt) return;
    let among: readonly number[] | undefined;
    if (entry.group) among = entry.group.isParked ? this.#freed.few() : undefined;
    else if (queue.hasGroups && queue.join(entry, attempt)) {
      this.#noteFailure(entry.pod);
      return;
    } else if (queue.hasGroups && queue.room.isHopeless(attempt)) among = [];
    if (!this.#try(attempt, among)) this.#fail(entry, attempt, among);
  }

  /** `among` lists the only nodes worth trying, where that is known. An attempt that fails is left open. */
  #try(attempt: Attempt, among: readonly number[] | undefined): boolean {
    const { pod } = attempt;
    attempt.open();
    const report = this.inspector.beforeAttempt(attempt);
    const node = this.#search.find(attempt, among);
    if (node === NO_NODE) return false;
    attempt.close();
    if (this.#queue.hasGroups) this.#queue.remove(pod);
    this.#binder.assign(pod, node);
    this.#nominations.clear(pod);
    report?.();
    return true;
  }

  #fail(entry: Entry, attempt: Attempt, among: readonly number[] | undefined): void {
    const { refusedBy } = attempt;
    const isNew = !entry.group;
    const keepsNomination =
      attempt.nominatedNode !== NO_NODE && (entry.group?.isParked || this.#preemption.isAwaitingVictims(attempt));
    const choice = keepsNomination ? undefined : this.#preemption.choose(attempt, among);
    // Trials with pods taken off say nothing of why it waits.
    attempt.refusedBy = refusedBy;
    if (choice) this.#nominations.set(entry.pod, choice.node);
    else if (!keepsNomination) this.#nominations.clear(entry.pod);
    this.#queue.park(entry, attempt);
    attempt.close();
    if (isNew) this.#noteFailure(entry.pod);
    if (choice) this.#preempt(entry.pod, choice);
  }

  #preempt(preemptor: number, { node, victims }: Choice): void {
    const cluster = this.#cluster;
    const { pods, nodes, lifecycle } = cluster;
    for (const other of this.#nominations.on(node)) {
      if (pods.priority(other) >= pods.priority(preemptor)) continue;
      this.#nominations.clear(other);
      this.#requeue(other);
    }
    for (const victim of victims) {
      if (pods.details(victim).disruption === PREEMPTION || !pods.isActive(victim)) continue;
      if (cluster.takesNotes)
        cluster.notePod(
          victim,
          'Normal',
          'Preempted',
          `Preempted by pod ${pods.name(preemptor)} on node ${nodes.name[node]}`,
        );
      cluster.emit.podPreempting(victim, preemptor);
      lifecycle.delete(victim, { disruption: PREEMPTION });
    }
  }

  #noteFailure(pod: number): void {
    if (this.#cluster.takesNotes && this.#cluster.wantsWhyPending(pod))
      this.#cluster.notePod(pod, 'Warning', 'FailedScheduling', this.inspector.unschedulableMessage(pod) ?? '');
  }
}
