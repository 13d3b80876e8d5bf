import { removeFrom } from '../engine/remove-from.ts';
import type { LabelSelector, Requirement } from '../model/meta.ts';
import type { Cluster } from './cluster.ts';
import { type Bucket, LabelIndex } from './label-index.ts';
import { type Peers, PeerTable } from './peers.ts';
import { PodFlag, PodPhase } from './pod-table.ts';
import { matchesSelector, requirementsOf, satisfies } from './selectors.ts';
import { SlotSet, SlotSets } from './slot-sets.ts';

/** The namespaces that are listed, and those that the selector matches. */
interface NamespaceScope {
  names: readonly string[];
  selector?: LabelSelector | undefined;
}

/** A pod must meet every requirement and lie in every scope. Put the most telling requirements first. */
export interface PodQuery {
  requirements: readonly Requirement[];
  scopes: readonly NamespaceScope[];
}

/** How a pod stands in a selection, as flags. One that is not in it has none. */
export enum Standing {
  Outside = 0,
  Member = 1,
  Placed = 2,
  Terminating = 4,
  Ready = 8,
}

export interface SelectionListener {
  standingChanged(pod: number, before: number, after: number): void;
}

/** The pods that match a query and have not stopped. */
export class Selection extends SlotSet {
  /** Replaced, not changed, as a list that is pushed to keeps room for many more. */
  listeners: readonly SelectionListener[] = NONE;
  users = 0;
  readonly id: number;
  readonly key: string;
  readonly query: PodQuery;
  readonly bucket: Bucket;

  constructor(id: number, key: string, query: PodQuery, bucket: Bucket) {
    super();
    this.id = id;
    this.key = key;
    this.query = query;
    this.bucket = bucket;
  }
}

const NONE: readonly never[] = [];

export function queryOf(selector: LabelSelector, namespace: string): PodQuery {
  return { requirements: requirementsOf(selector), scopes: [{ names: [namespace] }] };
}

/** Keeps selections up to date. */
export class PodSelection {
  readonly #cluster: Cluster;
  readonly #selections = new Map<string, Selection>();
  readonly #peers: PeerTable;
  readonly #index: LabelIndex;
  /** By the peers' slots. */
  readonly #members = new SlotSets<Selection>();
  /** A term acquires its query twice in a row. */
  #newest: Selection | undefined = undefined;
  #count = 0;
  #isWatching = false;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#peers = new PeerTable(cluster.pods, cluster.world.usesCaches);
    this.#index = new LabelIndex(cluster.pods, this.#peers);
  }

  /** How the pod stands in those that it is a member of, as their listeners last heard. */
  standingOf(pod: number): number {
    return this.#peers.standingOf(pod);
  }

  /** Those that the pod is in, oldest first. */
  of(pod: number): readonly Selection[] {
    const peers = this.#peers.of(pod);
    return peers === undefined ? NONE : this.#selectionsOf(peers);
  }

  /** For a pod that has not stopped. */
  peersOf(pod: number): Peers {
    if (!this.#isWatching) this.#watch();
    return this.#peers.of(pod) ?? this.#join(pod);
  }

  /** In no order. */
  podsIn(selection: Selection): number[] {
    const pods: number[] = [];
    for (const peers of this.#peersAt(this.#members.slotsIn(selection))) this.#peers.addPodsOf(peers, pods);
    return pods;
  }

  /** Equal queries share a selection, which lasts until each has been released. */
  acquire(query: PodQuery): Selection {
    if (!this.#isWatching) this.#watch();
    const newest = this.#newest;
    const selection = newest?.query === query && newest.users > 0 ? newest : this.#selectionFor(query);
    selection.users++;
    return selection;
  }

  #selectionFor(query: PodQuery): Selection {
    const key = keyOf(query);
    const known = this.#selections.get(key);
    if (known) return known;
    const bucket = this.#index.bucketFor(query);
    const selection = new Selection(this.#count++, key, query, bucket);
    this.#newest = selection;
    this.#selections.set(key, selection);
    if (bucket.selections) bucket.selections.push(selection);
    else bucket.selections = [selection];
    for (const peers of this.#peersAt(this.#index.slotsIn(bucket))) this.#admitIfMatched(peers, selection);
    return selection;
  }

  release(selection: Selection): void {
    if (--selection.users > 0) return;
    this.#selections.delete(selection.key);
    for (const peers of this.#peersAt(this.#members.slotsIn(selection))) this.#expel(peers, selection);
    removeFrom(selection.bucket.selections, selection);
    this.#index.dropIfEmpty(selection.bucket);
  }

  /** The listener first hears of the members so far, as if they were joining. */
  listen(selection: Selection, listener: SelectionListener): void {
    selection.listeners = selection.listeners.concat([listener]);
    for (const pod of this.podsIn(selection)) listener.standingChanged(pod, Standing.Outside, this.standingOf(pod));
  }

  stopListening(selection: Selection, listener: SelectionListener): void {
    selection.listeners = selection.listeners.filter((other) => other !== listener);
  }

  /** A cluster without selectors pays nothing. */
  #watch(): void {
    this.#isWatching = true;
    const { pods, objects, engine } = this.#cluster;
    const changed = (pod: number) => this.#changed(pod);
    this.#cluster.watch({
      podCreated: (pod) => this.peersOf(pod),
      podPlaced: changed,
      podStarted: changed,
      podReadinessChanged: changed,
      podTerminating: changed,
      podUpdated: (pod) => {
        this.#leave(pod);
        if (pods.isActive(pod)) this.#join(pod);
      },
      podStopped: (pod) => this.#leave(pod),
      podsDue: (due, count) => {
        engine.prefetched = this.#peers.prefetch(due, count);
      },
    });
    const relabelled = () => this.#rematchByNamespaceLabels();
    objects.of('Namespace').watch({ added: relabelled, updated: relabelled, deleted: relabelled });
    for (const pod of pods.list()) if (pods.isActive(pod)) this.#join(pod);
  }

  #currentStanding(pod: number): number {
    const { pods } = this.#cluster;
    return (
      Standing.Member |
      (pods.phase[pod] > PodPhase.Pending ? Standing.Placed : 0) |
      (pods.has(pod, PodFlag.Deleted) ? Standing.Terminating : 0) |
      (pods.has(pod, PodFlag.Ready) ? Standing.Ready : 0)
    );
  }

  #changed(pod: number): void {
    const peers = this.#peers.of(pod);
    if (peers !== undefined) this.#tell(pod, peers, this.#currentStanding(pod));
  }

  #tell(pod: number, peers: Peers, after: number): void {
    const before = this.#peers.standingOf(pod);
    if (after === before) return;
    this.#peers.setStanding(pod, after);
    const selections = this.#selectionsOf(peers);
    for (let index = 0; index < selections.length; index++) notify(selections[index], pod, before, after);
  }

  #join(pod: number): Peers {
    const peers = this.#peers.add(pod);
    if (this.#peers.isAlone(pod)) this.#index.add(peers, this.#admitIfMatched);
    this.#peers.setStanding(pod, Standing.Outside);
    this.#tell(pod, peers, this.#currentStanding(pod));
    return peers;
  }

  #leave(pod: number): void {
    const peers = this.#peers.of(pod);
    if (peers === undefined) return;
    this.#tell(pod, peers, Standing.Outside);
    if (this.#peers.isAlone(pod)) {
      while (this.#members.pop(peers.slot));
      this.#index.remove(peers);
    }
    this.#peers.remove(pod, peers);
  }

  #selectionsOf(peers: Peers): readonly Selection[] {
    if (peers.selections === undefined) {
      const selections = this.#members.of(peers.slot);
      peers.selections = selections.length > 1 ? selections.toSorted((a, b) => a.id - b.id) : selections;
    }
    return peers.selections;
  }

  #peersAt(slots: readonly number[]): Peers[] {
    const found = [];
    for (const slot of slots) {
      const peers = this.#peers.all.at(slot);
      if (peers) found.push(peers);
    }
    return found;
  }

  readonly #admitIfMatched = (peers: Peers, selection: Selection): void => {
    if (!this.#matches(peers.firstPod, selection.query)) return;
    this.#members.add(selection, peers.slot);
    peers.selections = undefined;
  };

  #expel(peers: Peers, selection: Selection): void {
    this.#members.remove(selection, peers.slot);
    peers.selections = undefined;
  }

  #rematch(peers: Peers, selection: Selection): void {
    const wasMember = this.#selectionsOf(peers).includes(selection);
    if (wasMember === this.#matches(peers.firstPod, selection.query)) return;
    if (wasMember) this.#expel(peers, selection);
    else this.#admitIfMatched(peers, selection);
    for (const pod of this.#peers.addPodsOf(peers, [])) {
      const standing = this.standingOf(pod);
      notify(selection, pod, wasMember ? standing : Standing.Outside, wasMember ? Standing.Outside : standing);
    }
  }

  #rematchByNamespaceLabels(): void {
    for (const selection of this.#selections.values())
      if (selection.query.scopes.some(({ selector }) => selector))
        for (const peers of this.#peersAt(this.#index.slotsIn(selection.bucket))) this.#rematch(peers, selection);
  }

  #matches(pod: number, { requirements, scopes }: PodQuery): boolean {
    const { pods, objects } = this.#cluster;
    const namespace = pods.namespace(pod);
    for (const requirement of requirements) if (!satisfies(requirement, pods.label(pod, requirement.key))) return false;
    for (const { names, selector } of scopes)
      if (!names.includes(namespace) && !(selector && matchesSelector(selector, objects.namespaceLabels(namespace))))
        return false;
    return true;
  }
}

function notify({ listeners }: Selection, pod: number, before: number, after: number): void {
  for (let index = 0; index < listeners.length; index++) listeners[index].standingChanged(pod, before, after);
}

function keyOf({ requirements, scopes }: PodQuery): string {
  const parts = [];
  for (const { key, operator, values } of requirements) parts.push(key, operator, values?.join());
  for (const { names, selector } of scopes) parts.push(';', names.join(), selector && JSON.stringify(selector));
  // It lasts as long as the selection, and one that was put together with + would keep all its pieces.
  return parts.join(' ');
}
