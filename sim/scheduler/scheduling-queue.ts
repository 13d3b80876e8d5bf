import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE, NO_POD } from '../cluster/node-table.ts';
import { PodPhase } from '../cluster/pod-table.ts';
import { UNSHARED } from '../cluster/shape.ts';
import { setAt } from '../engine/columns.ts';
import type { Task } from '../engine/engine.ts';
import { Roster } from '../engine/roster.ts';
import type { Attempt } from './attempt.ts';
import type { ChangeLog } from './change-log.ts';
import type { PodView } from './custom-plugin.ts';
import type { FreedNodes } from './freed-nodes.ts';
import { JobHolds } from './job-holds.ts';
import { Line } from './line.ts';
import type { Nominations } from './nominations.ts';
import { podView } from './plugins/custom.ts';
import { byArrival, type Entry, type GroupKey, type Order, prioritySort, WaitingGroup } from './waiting-group.ts';
import { WaitingRoom } from './waiting-room.ts';

/** The same for pods that any node takes or refuses alike. */
export function groupKeyOf({ pods }: Cluster, attempt: Attempt): GroupKey {
  const { pod, demand, limits } = attempt;
  const shape = pods.shape[pod];
  if (attempt.isPlain && demand.rules.needs.volumes.length === 0) return shape;
  // A nominee is on its own.
  if (attempt.nominatedNode !== NO_NODE) return pods.sequence(pod);
  const kind = shape.id === UNSHARED ? `${shape.admitted.id}:${shape.requests.join()}` : shape.id;
  let key = `${kind} ${demand.rules.id} ${attempt.pinnedNode}`;
  for (const limit of limits) key += ` ${limit.key}`;
  return key;
}

/** The pods that need a node. Those that failed wait in groups, which are tried again only when that could succeed. */
export class SchedulingQueue {
  readonly room: WaitingRoom;
  readonly #cluster: Cluster;
  readonly #order: Order;
  /** Newcomers, and the heads of woken groups. */
  readonly #active: Line<Entry>;
  readonly #groups = new Roster<WaitingGroup>();
  /** Those that others can join, which leaves out nominees. */
  readonly #byKey = new Map<GroupKey, WaitingGroup>();
  /** By pod, for those in a group. */
  readonly #entries: (Entry | undefined)[] = [];
  readonly #holds: JobHolds;
  readonly #hasCustomOrder: boolean;
  readonly #task: Task;
  /** A newcomer with nobody else in the queue, which needs no entry unless it fails. */
  #lone = NO_POD;

  constructor(
    cluster: Cluster,
    changes: ChangeLog,
    freed: FreedNodes,
    nominations: Nominations,
    compare: ((a: PodView, b: PodView) => number) | undefined,
    task: Task,
  ) {
    this.#cluster = cluster;
    this.#holds = new JobHolds(cluster, (pod) => this.entryOf(pod)?.group?.clock);
    this.#hasCustomOrder = compare !== undefined;
    this.#order = compare ? (a, b) => (a.view && b.view && compare(a.view, b.view)) || byArrival(a, b) : prioritySort;
    this.#active = new Line(this.#order);
    this.#task = task;
    this.room = new WaitingRoom(cluster, changes, freed, nominations, this.#order, task, (group) => this.#wake(group));
  }

  get hasGroups(): boolean {
    return this.#groups.size > 0;
  }

  entryOf(pod: number): Entry | undefined {
    return pod < this.#entries.length ? this.#entries[pod] : undefined;
  }

  /** The pods that have failed, in queue order. */
  waiting(): number[] {
    const entries = this.#groups.inOrder().flatMap((group) => group.entries());
    return entries.sort(this.#order).map(({ pod }) => pod);
  }

  waitingOnVolumes(): number[] {
    const groups = this.#groups.inOrder().filter(({ hasVolumes }) => hasVolumes);
    return groups.flatMap((group) => group.entries().map(({ pod }) => pod));
  }

  add(pod: number): void {
    const lone = this.#lone;
    if (lone === NO_POD && this.#active.isEmpty && this.#groups.size === 0 && this.#hasCustomOrder === false) {
      this.#lone = pod;
      return;
    }
    if (lone !== NO_POD) this.#active.push(this.newEntry(this.takeLone()));
    this.#active.push(this.newEntry(pod));
  }

  /** The only pod in the queue if it is a newcomer, or `NO_POD`. */
  takeLone(): number {
    const lone = this.#lone;
    this.#lone = NO_POD;
    return lone;
  }

  newEntry(pod: number): Entry {
    const { pods } = this.#cluster;
    return {
      pod,
      priority: pods.priority(pod),
      since: pods.schedulableAt(pod),
      // As it comes from a column of doubles, it would be stored in a box of its own.
      sequence: Math.trunc(pods.sequence(pod)),
      view: this.#hasCustomOrder ? podView(this.#cluster, pod) : undefined,
      group: undefined,
      isSpent: false,
    };
  }

  /** The next pod to try. If its group is parked, only freed nodes can take it. */
  next(): Entry | undefined {
    const active = this.#active;
    let first = active.peek();
    for (; first && !this.#isDue(first); first = active.peek()) active.pop();
    const taker = this.room.firstTaker()?.head;
    return taker && (!first || this.#order(taker, first) < 0) ? taker : active.pop();
  }

  /** Puts a newcomer behind others of its kind, if any wait. */
  join(entry: Entry, attempt: Attempt): boolean {
    const group = this.#byKey.size === 0 ? undefined : this.#byKey.get(groupKeyOf(this.#cluster, attempt));
    if (!group) return false;
    group.add(entry);
    this.#changed(group, 1, group.head === entry);
    this.#hold(entry, group);
    return true;
  }

  /** After a failed attempt, which is still open. */
  park(entry: Entry, attempt: Attempt): void {
    const key = groupKeyOf(this.#cluster, attempt);
    if (entry.group?.key === key) {
      this.room.park(entry.group, attempt);
      return;
    }
    this.remove(entry.pod);
    // The group that it leaves may still list it.
    const moved = entry.isSpent ? { ...entry, isSpent: false } : entry;
    if (this.join(moved, attempt)) return;
    const group = new WaitingGroup(key, attempt.demand, moved, this.#order);
    group.slot = this.#groups.add(group);
    if (typeof key !== 'number') this.#byKey.set(key, group);
    this.room.park(group, attempt);
    this.#hold(moved, group);
  }

  /** Takes a pod out of its group, if it has one. */
  remove(pod: number): void {
    if (pod === this.#lone) this.#lone = NO_POD;
    const entry = this.entryOf(pod);
    const group = entry?.group;
    if (!entry || !group) return;
    const wasHead = group.head === entry;
    this.#entries[pod] = undefined;
    this.#holds.remove(pod, group.clock);
    if (group.size === 1) {
      this.room.unpark(group);
      this.#groups.free(group.slot);
      if (typeof group.key !== 'number') this.#byKey.delete(group.key);
    }
    group.remove(entry);
    if (group.size > 0) this.#changed(group, -1, wasHead);
  }

  #isDue(entry: Entry): boolean {
    const { group, pod } = entry;
    if (group) return !group.isParked && group.head === entry;
    const { pods } = this.#cluster;
    return (
      !entry.isSpent &&
      pods.phase[pod] === PodPhase.Pending &&
      pods.sequence(pod) === entry.sequence &&
      !this.entryOf(pod)
    );
  }

  #changed(group: WaitingGroup, pods: number, hasNewHead: boolean): void {
    group.level?.count(group, pods);
    if (!hasNewHead) return;
    if (group.isParked) group.level?.tree.reorder(group);
    else this.#active.push(group.head);
  }

  #wake(group: WaitingGroup): void {
    this.room.unpark(group);
    this.#active.push(group.head);
    this.#task.request();
  }

  #hold(entry: Entry, { clock }: WaitingGroup): void {
    setAt(this.#entries, entry.pod, entry);
    this.#holds.add(entry.pod, clock);
    this.#cluster.emit.podUnschedulable(entry.pod);
  }
}
