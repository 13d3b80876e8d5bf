import type { LabelSelector, Requirement } from '../model/meta.ts';
import type { Cluster } from './cluster.ts';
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

export interface SelectionListener {
  /** It joined or left, or a member was placed, started, was deleted or changed its readiness. */
  podChanged(pod: number, isMember: boolean): void;
}

/** The pods that match a query and have not stopped. */
export class Selection {
  readonly key: string;
  readonly query: PodQuery;
  readonly members = new Set<number>();
  readonly listeners: SelectionListener[] = [];
  readonly bucket: Bucket;
  users = 0;

  constructor(key: string, query: PodQuery, bucket: Bucket) {
    this.key = key;
    this.query = query;
    this.bucket = bucket;
  }
}

/** The pods with one value of one label, and the selections that can match no others. */
interface Bucket {
  readonly label: string;
  readonly value: string;
  readonly pods: Set<number>;
  readonly selections: Selection[];
}

/** Stand-ins for labels, which no valid label key can clash with. */
const NAMESPACE = ' namespace';
const EVERY_POD = ' all';
const SMALL_BUCKET = 64;
const FEW_LABELS = 8;
const NONE: readonly Selection[] = [];

export function queryOf(selector: LabelSelector, namespace: string): PodQuery {
  return { requirements: requirementsOf(selector), scopes: [{ names: [namespace] }] };
}

/** Keeps selections up to date. Each is filed under one label's value, so a pod meets only those that it may match. */
export class PodSelection {
  readonly #cluster: Cluster;
  readonly #selections = new Map<string, Selection>();
  readonly #index = new Map<string, Map<string, Bucket>>();
  /** By pod. */
  readonly #bucketsOf: (Bucket[] | undefined)[] = [];
  readonly #selectionsOf: (Selection[] | undefined)[] = [];
  #isWatching = false;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** The selections that the pod is in. */
  of(pod: number): readonly Selection[] {
    return (pod < this.#selectionsOf.length && this.#selectionsOf[pod]) || NONE;
  }

  /** Equal queries share a selection, which lasts until each has been released. */
  acquire(query: PodQuery): Selection {
    if (!this.#isWatching) this.#watch();
    const key = keyOf(query);
    let selection = this.#selections.get(key);
    if (!selection) {
      selection = new Selection(key, query, this.#anchorOf(query));
      this.#selections.set(key, selection);
      selection.bucket.selections.push(selection);
      for (const pod of selection.bucket.pods) this.#rematch(pod, selection);
    }
    selection.users++;
    return selection;
  }

  release(selection: Selection): void {
    if (--selection.users > 0) return;
    this.#selections.delete(selection.key);
    for (const pod of selection.members) removeFrom(this.#selectionsOf[pod], selection);
    removeFrom(selection.bucket.selections, selection);
    this.#dropIfEmpty(selection.bucket);
  }

  /** A cluster without selectors pays nothing. */
  #watch(): void {
    this.#isWatching = true;
    const { pods, objects } = this.#cluster;
    const changed = (pod: number) => {
      for (const selection of this.of(pod)) notify(selection, pod, true);
    };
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

  #join(pod: number): void {
    while (this.#bucketsOf.length <= pod) {
      this.#bucketsOf.push(undefined);
      this.#selectionsOf.push(undefined);
    }
    if (this.#bucketsOf[pod]) return;
    this.#bucketsOf[pod] = [];
    const isFew = this.#index.size <= FEW_LABELS;
    const labels = isFew ? this.#index.keys() : [NAMESPACE, EVERY_POD, ...Object.keys(this.#cluster.pods.labels(pod))];
    for (const label of labels) for (const selection of this.#file(pod, label)) this.#rematch(pod, selection);
  }

  #leave(pod: number): void {
    const buckets = this.#bucketsOf[pod];
    if (!buckets) return;
    const selections = this.of(pod);
    this.#bucketsOf[pod] = this.#selectionsOf[pod] = undefined;
    for (const selection of selections) {
      selection.members.delete(pod);
      notify(selection, pod, false);
    }
    for (const bucket of buckets) {
      bucket.pods.delete(pod);
      this.#dropIfEmpty(bucket);
    }
  }

  /** Returns the selections that the pod may match through this label. */
  #file(pod: number, label: string): readonly Selection[] {
    const { pods } = this.#cluster;
    const value = label === EVERY_POD ? '' : label === NAMESPACE ? pods.namespace(pod) : pods.label(pod, label);
    if (value === undefined || !this.#index.has(label)) return NONE;
    const bucket = this.#bucket(label, value);
    bucket.pods.add(pod);
    this.#bucketsOf[pod]?.push(bucket);
    return bucket.selections;
  }

  #bucket(label: string, value: string): Bucket {
    let values = this.#index.get(label);
    if (!values) {
      values = new Map();
      this.#index.set(label, values);
      for (let pod = 0; pod < this.#bucketsOf.length; pod++) if (this.#bucketsOf[pod]) this.#file(pod, label);
    }
    let bucket = values.get(value);
    if (!bucket) {
      bucket = { label, value, pods: new Set(), selections: [] };
      values.set(value, bucket);
    }
    return bucket;
  }

  #dropIfEmpty({ label, value, pods, selections }: Bucket): void {
    if (pods.size === 0 && selections.length === 0) this.#index.get(label)?.delete(value);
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
      if (!best || sizeOf(bucket) < sizeOf(best)) best = bucket;
      if (sizeOf(best) <= SMALL_BUCKET) break;
    }
    return best ?? this.#bucket(EVERY_POD, '');
  }

  #rematch(pod: number, selection: Selection): void {
    const isMember = this.#matches(pod, selection.query);
    if (isMember === selection.members.has(pod)) return;
    const own = this.#selectionsOf[pod];
    if (!isMember) {
      selection.members.delete(pod);
      removeFrom(own, selection);
    } else {
      selection.members.add(pod);
      if (own) own.push(selection);
      else this.#selectionsOf[pod] = [selection];
    }
    notify(selection, pod, isMember);
  }

  #rematchByNamespaceLabels(): void {
    for (const selection of this.#selections.values())
      if (selection.query.scopes.some(({ selector }) => selector))
        for (const pod of selection.bucket.pods) this.#rematch(pod, selection);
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

function notify({ listeners }: Selection, pod: number, isMember: boolean): void {
  for (const listener of listeners) listener.podChanged(pod, isMember);
}

function sizeOf({ pods, selections }: Bucket): number {
  return pods.size + selections.length;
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
