import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import { matchesSelector } from '../../sim/cluster/selectors.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import type { Components } from '../../sim/components.ts';
import { BatchController } from '../../sim/controllers/job/batch-controller.ts';
import { compareText, type Labels, type Manifest, NO_LABELS } from '../../sim/model/meta.ts';
import type { Target } from '../../sim/model/steps.ts';
import { EventLog, eventObject, podObserver, refusalObserver, rejectionObserver, type Subject } from './event-log.ts';
import { textOf } from './fields.ts';
import { nodeObject } from './node-object.ts';
import { PodObjects } from './pod-object.ts';
import { storedObject } from './stored-object.ts';

/** The objects of one kind. Names and labels are cheap, so objects are made only of those that are selected. */
interface View {
  handles: readonly number[];
  namespace(handle: number): string;
  name(handle: number): string;
  labels(handle: number): Labels;
  object(handle: number): Manifest;
}

/** Each FailedScheduling event judges every node. Past this, only the pod's own condition says why it waits. */
const MOST_NODE_VERDICTS = 1_000_000;
const BUILT_IN_NAMESPACES = ['default', 'kube-node-lease', 'kube-public', 'kube-system'];
/** Field selectors whose names are not the fields' own, or whose fields are left out when false or 0. */
const SELECTED_FIELDS = new Map([
  ['status.successful', (object: Manifest) => textOf(object, 'status.succeeded', '0')],
  ['spec.unschedulable', (object: Manifest) => textOf(object, 'spec.unschedulable', 'false')],
  ['spec.schedulerName', (object: Manifest) => textOf(object, 'spec.schedulerName', 'default-scheduler')],
]);

/** Shows one cluster's state as Kubernetes objects. Make it before the run starts, with the kinds that will be asked for. */
export class Inspection {
  readonly cluster: Cluster;
  readonly pods: PodObjects;
  readonly #events: EventLog;
  readonly #controllers: Components['controllers'];
  readonly #namespaces = new Set(BUILT_IN_NAMESPACES);

  constructor(components: Components, kinds: readonly string[]) {
    const { cluster } = components;
    this.cluster = cluster;
    this.#controllers = components.controllers;
    this.pods = new PodObjects(components);
    this.#events = new EventLog(cluster);
    // Keeping what has finished is most of the cost of a look at a long run.
    if (kinds.some((kind) => kind === 'Pod' || kind === 'Workload' || cluster.jobKinds.has(kind)))
      cluster.keepsFinished = true;
    if (kinds.includes('Event')) this.#watchEvents();
    if (kinds.includes('Namespace')) this.#watchNamespaces();
  }

  /** The objects that a target selects, by namespace and name; Events by time. */
  *select(target: Target): Generator<Manifest> {
    const view = this.#viewOf(target.kind);
    for (const handle of selected(target, view)) {
      const object = view.object(handle);
      const valueAt = (path: string) => SELECTED_FIELDS.get(path)?.(object) ?? textOf(object, path);
      if (!target.fields?.some(({ path, value, isEqual }) => (valueAt(path) === value) !== isEqual)) yield object;
    }
  }

  /** The table rows of the pods or nodes that a target selects, by namespace and name. */
  rows(target: Target): number[] {
    return selected(target, this.#viewOf(target.kind));
  }

  has(target: Target): boolean {
    return this.rows(target).length > 0;
  }

  /** The names of all the objects of a kind. */
  subjects(kind: string): Subject[] {
    const view = this.#viewOf(kind);
    return view.handles.map((handle) => ({ kind, namespace: view.namespace(handle), name: view.name(handle) }));
  }

  #viewOf(kind: string): View {
    const { cluster } = this;
    const { pods, nodes } = cluster;
    switch (kind) {
      case 'Pod':
        return {
          handles: pods.list(),
          namespace: (pod) => pods.namespace(pod),
          name: (pod) => pods.name(pod),
          labels: (pod) => pods.labels(pod),
          object: (pod) => this.pods.of(pod),
        };
      case 'Node':
        return {
          handles: nodes.list(),
          namespace: () => '',
          name: (node) => nodes.name[node],
          labels: (node) => nodes.labels[node],
          object: (node) => nodeObject(cluster, node),
        };
      case 'Event':
        return viewOf(this.#events.list().map((event, position) => eventObject(cluster, event, position)));
      case 'Namespace':
        return viewOf([...this.#namespaces].map((name) => this.#namespaceObject(name)));
      default: {
        const objects = [...cluster.objects.of(kind).all];
        return {
          handles: [...objects.keys()],
          namespace: (index) => objects[index].namespace,
          name: (index) => objects[index].name,
          labels: (index) => objects[index].labels,
          object: (index) => this.stored(objects[index]),
        };
      }
    }
  }

  stored(object: ApiObject): Manifest {
    const reconciler = this.#controllers.reconcilerOf(object);
    return storedObject(this.cluster, object, reconciler instanceof BatchController ? reconciler : undefined);
  }

  #watchEvents(): void {
    const { cluster } = this;
    const noted = this.#events.add.bind(this.#events);
    let verdictsLeft = MOST_NODE_VERDICTS;
    cluster.wantsWhyPending = () => {
      verdictsLeft -= cluster.nodes.count;
      return verdictsLeft >= 0;
    };
    cluster.watch({
      noted,
      ...rejectionObserver(noted),
      ...refusalObserver(noted),
      ...podObserver(cluster, () => true, noted),
    });
  }

  /** A namespace that is only named exists too. */
  #watchNamespaces(): void {
    this.cluster.watch({
      podCreated: (pod) => this.#namespaces.add(this.cluster.pods.namespace(pod)),
      objectAdded: ({ kind, name, namespace }) =>
        this.#namespaces.add(kind === 'Namespace' ? name : namespace || 'default'),
      objectDeleted: ({ kind, name }) => kind === 'Namespace' && this.#namespaces.delete(name),
    });
  }

  #namespaceObject(name: string): Manifest {
    const { cluster } = this;
    const creationTimestamp = timestampOf(cluster, cluster.objects.of('Namespace').get(name)?.createdAt ?? 0);
    const metadata = { name, labels: cluster.objects.namespaceLabels(name), creationTimestamp };
    const live = { status: { phase: 'Active' } };
    return { apiVersion: 'v1', kind: 'Namespace', metadata, ...live };
  }
}

function viewOf(objects: Manifest[]): View {
  return {
    handles: [...objects.keys()],
    namespace: (index) => objects[index].metadata.namespace ?? '',
    name: (index) => objects[index].metadata.name,
    labels: (index) => objects[index].metadata.labels ?? NO_LABELS,
    object: (index) => objects[index],
  };
}

function selected({ kind, namespace, name, selector }: Target, view: View): number[] {
  const handles = view.handles.filter(
    (handle) =>
      (namespace === undefined || view.namespace(handle) === namespace) &&
      (name === undefined || view.name(handle) === name) &&
      (selector === undefined || matchesSelector(selector, view.labels(handle))),
  );
  if (kind === 'Event') return handles;
  const [namespaces, names] = [handles.map(view.namespace), handles.map(view.name)];
  const order = [...handles.keys()].sort(
    (a, b) => compareText(namespaces[a], namespaces[b]) || compareText(names[a], names[b]),
  );
  return order.map((index) => handles[index]);
}
