import { grown } from '../engine/columns.ts';
import type { LabelSelector, Requirement } from '../model/meta.ts';
import type { Cluster } from './cluster.ts';
import { PodSet, PodSets } from './pod-sets.ts';
import { PodFlag, PodPhase } from './pod-table.ts';
import { matchesSelector, requirementsOf, satisfies } from './selectors.ts';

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
export class Selection extends PodSet {
  /** Replaced, not changed, as a list that is pushed to keeps room for many more. */
  listeners: readonly SelectionListener[] = NONE;
  users = 0;
  readonly key: string;
  readonly query: PodQuery;
  readonly bucket: Bucket;

  constructor(key: string, query: PodQuery, bucket: Bucket) {
    super();
    this.key = key;
    this.query = query;
    this.bucket = bucket;
  }
}

/** The pods with one value of one label, and the selections that can match no others. */
class Bucket extends PodSet {
  selections: Selection[] | undefined = undefined;
  readonly label: string;
  readonly value: string;

  constructor(label: string, value: string) {
    super();
    this.label = label;
    this.value = value;
  }

  get load(): number {
    return this.size + (this.selections?.length ?? 0);
  }
}

/** Stand-ins for labels, which no valid label key can clash with. */
const NAMESPACE = ' namespace';
const EVERY_POD = ' all';
const SMALL_BUCKET = 64;
const FEW_LABELS = 8;
const NONE: readonly never[] = [];

export function queryOf(selector: LabelSelector, namespace: string): PodQuery {
  return { requirements: requirementsOf(selector), scopes: [{ names: [namespace] }] };
}

/** Keeps selections up to date. Each is filed under one label's value, so a pod meets only those that it may match. */
export class PodSelection {
  /** For reading only. */
  readonly members = new PodSets<Selection>();
  readonly #cluster: Cluster;
  readonly #selections = new Map<string, Selection>();
  readonly #index = new Map<string, Map<string, Bucket>>();
  readonly #buckets = new PodSets<Bucket>();
  /** By pod, as its listeners last heard. */
  #standings = new Uint8Array(0);
  #isWatching = false;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** How the pod stands in those that it is a member of. */
  standingOf(pod: number): number {
    return this.#standings[pod];
  }

  /** Equal queries share a selection, which lasts until each has been released. */
  acquire(query: PodQuery): Selection {
    if (!this.#isWatching) this.#watch();
    const key = keyOf(query);
    let selection = this.#selections.get(key);
    if (!selection) {
      selection = new Selection(key, query, this.#anchorOf(query));
      this.#selections.set(key, selection);
      const { bucket } = selection;
      if (bucket.selections) bucket.selections.push(selection);
      else bucket.selections = [selection];
      for (const pod of this.#buckets.podsIn(bucket)) if (this.#matches(pod, query)) this.members.add(selection, pod);
    }
    selection.users++;
    return selection;
  }

  release(selection: Selection): void {
    if (--selection.users > 0) return;
    this.#selections.delete(selection.key);
    for (const pod of this.members.podsIn(selection)) this.members.remove(selection, pod);
    removeFrom(selection.bucket.selections, selection);
    this.#dropIfEmpty(selection.bucket);
  }

  /** The listener first hears of the members so far, as if they were joining. */
  listen(selection: Selection, listener: SelectionListener): void {
    selection.listeners = selection.listeners.concat([listener]);
    for (const pod of this.members.podsIn(selection))
      listener.standingChanged(pod, Standing.Outside, this.#standings[pod]);
  }

  stopListening(selection: Selection, listener: SelectionListener): void {
    selection.listeners = selection.listeners.filter((other) => other !== listener);
  }

  /** A cluster without selectors pays nothing. */
  #watch(): void {
    this.#isWatching = true;
    const { pods, objects } = this.#cluster;
    const changed = (pod: number) => this.#changed(pod);
    this.#cluster.watch({
      podCreated: (pod) => this.#join(pod),
      podPlaced: changed,
      podStarted: changed,
      podReadinessChanged: changed,
      podTerminating: changed,
      podUpdated: (pod) => {
        this.#leave(pod);
        if (pods.isActive(pod)) this.#join(pod);
      },
      podStopped: (pod) => this.#leave(pod),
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
    if (!this.#hasJoined(pod)) return;
    const before = this.#standings[pod];
    const after = this.#currentStanding(pod);
    this.#standings[pod] = after;
    if (after !== before) for (const selection of this.members.of(pod)) notify(selection, pod, before, after);
  }

  #hasJoined(pod: number): boolean {
    return pod < this.#standings.length && this.#standings[pod] !== Standing.Outside;
  }

  #join(pod: number): void {
    const { pods } = this.#cluster;
    if (this.#hasJoined(pod)) return;
    if (pod >= this.#standings.length) this.#standings = grown(this.#standings, pods.capacity);
    this.#standings[pod] = this.#currentStanding(pod);
    const isFew = this.#index.size <= FEW_LABELS;
    for (const label of isFew ? this.#index.keys() : [NAMESPACE, EVERY_POD, ...Object.keys(pods.labels(pod))]) {
      const selections = this.#file(pod, label)?.selections;
      if (selections)
        for (const selection of selections) if (this.#matches(pod, selection.query)) this.#admit(pod, selection);
    }
  }

  #admit(pod: number, selection: Selection): void {
    this.members.add(selection, pod);
    notify(selection, pod, Standing.Outside, this.#standings[pod]);
  }

  #leave(pod: number): void {
    if (!this.#hasJoined(pod)) return;
    const before = this.#standings[pod];
    this.#standings[pod] = Standing.Outside;
    for (let selection = this.members.pop(pod); selection; selection = this.members.pop(pod))
      notify(selection, pod, before, Standing.Outside);
    for (let bucket = this.#buckets.pop(pod); bucket; bucket = this.#buckets.pop(pod)) this.#dropIfEmpty(bucket);
  }

  /** Returns the pod's bucket for this label, if the label has an index and the pod has the label. */
  #file(pod: number, label: string): Bucket | undefined {
    const { pods } = this.#cluster;
    const values = this.#index.get(label);
    const value = label === EVERY_POD ? '' : label === NAMESPACE ? pods.namespace(pod) : pods.label(pod, label);
    if (value === undefined || !values) return undefined;
    const bucket = bucketIn(values, label, value);
    this.#buckets.add(bucket, pod);
    return bucket;
  }

  #bucket(label: string, value: string): Bucket {
    let values = this.#index.get(label);
    if (!values) {
      values = new Map();
      this.#index.set(label, values);
      for (let pod = 0; pod < this.#standings.length; pod++) if (this.#hasJoined(pod)) this.#file(pod, label);
    }
    return bucketIn(values, label, value);
  }

  #dropIfEmpty(bucket: Bucket): void {
    if (bucket.size === 0 && bucket.load === 0) this.#index.get(bucket.label)?.delete(bucket.value);
  }

  /** The first bucket that is small, so that few labels need an index; or else the smallest. */
  #anchorOf({ requirements, scopes }: PodQuery): Bucket {
    const choices: [string, string][] = [];
    for (const { key, operator, values } of requirements)
      if (operator === 'In' && values?.length === 1) choices.push([key, values[0]]);
    for (const { names, selector } of scopes) if (names.length === 1 && !selector) choices.push([NAMESPACE, names[0]]);
    let best: Bucket | undefined;
    for (const [label, value] of choices) {
      const bucket = this.#bucket(label, value);
      if (!best || bucket.load < best.load) best = bucket;
      if (best.load <= SMALL_BUCKET) break;
    }
    return best ?? this.#bucket(EVERY_POD, '');
  }

  #rematch(pod: number, selection: Selection): void {
    const isMember = this.#matches(pod, selection.query);
    if (isMember === this.members.has(selection, pod)) return;
    if (isMember) this.#admit(pod, selection);
    else {
      this.members.remove(selection, pod);
      notify(selection, pod, this.#standings[pod], Standing.Outside);
    }
  }

  #rematchByNamespaceLabels(): void {
    for (const selection of this.#selections.values())
      if (selection.query.scopes.some(({ selector }) => selector))
        for (const pod of this.#buckets.podsIn(selection.bucket)) this.#rematch(pod, selection);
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
  for (const listener of listeners) listener.standingChanged(pod, before, after);
}

function bucketIn(values: Map<string, Bucket>, label: string, value: string): Bucket {
  let bucket = values.get(value);
  if (!bucket) {
    bucket = new Bucket(label, value);
    values.set(value, bucket);
  }
  return bucket;
}

function keyOf({ requirements, scopes }: PodQuery): string {
  let key = '';
  for (const { key: label, operator, values } of requirements) key += `${label} ${operator} ${values?.join()};`;
  for (const { names, selector } of scopes) key += `${names.join()} ${selector ? JSON.stringify(selector) : ''};`;
  return key;
}

export function removeFrom<Item>(items: Item[] | undefined, item: Item): void {
  const index = items?.indexOf(item) ?? -1;
  if (index >= 0) items?.splice(index, 1);
}
