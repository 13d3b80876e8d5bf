import { type ApiObject, submissionOf } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE, NO_POD } from '../cluster/node-table.ts';
import { PodPhase } from '../cluster/pod-table.ts';
import { matchesSelector } from '../cluster/selectors.ts';
import type { AssignedPods } from '../controllers/assigned-pods.ts';
import { isFields } from '../model/fields.ts';
import { compareText, type Labels } from '../model/meta.ts';
import type { Target } from '../model/steps.ts';
import { podSubject } from './pod-subject.ts';
import { nodeSubject, objectSubject, type Subject } from './subject.ts';

const API_PHASES = new Map<number, string>([
  [PodPhase.Running, 'Running'],
  [PodPhase.Succeeded, 'Succeeded'],
  [PodPhase.Failed, 'Failed'],
]);

function matches({ selector = {}, fields = [] }: Target, labels: Labels, fieldOf: (path: string) => unknown): boolean {
  return (
    matchesSelector(selector, labels) &&
    fields.every(({ path, value, isEqual }) => (String(fieldOf(path) ?? '') === value) === isEqual)
  );
}

/** Finds what a step's target stands for at this moment. */
export class Finder {
  readonly #cluster: Cluster;
  readonly #assigned: AssignedPods;

  constructor(cluster: Cluster, assigned: AssignedPods) {
    this.#cluster = cluster;
    this.#assigned = assigned;
  }

  subjects(target: Target): Subject[] {
    const cluster = this.#cluster;
    if (target.kind === 'Node') return this.nodes(target).map((node) => nodeSubject(cluster, node));
    if (target.kind === 'Pod') return this.#pods(target).map((pod) => podSubject(cluster, pod));
    if (target.kind === 'Namespace') this.#storeNamespaces(target.name);
    return this.#objects(target).map((object) => objectSubject(cluster, object));
  }

  /** In order of name, as the API lists them. */
  nodes(target: Target): number[] {
    const { nodes } = this.#cluster;
    if (target.name !== undefined) return [nodes.find(target.name)].filter((node) => node !== NO_NODE);
    const fieldOf = (node: number, path: string) => {
      if (path === 'spec.unschedulable') return nodes.manifest[node].spec?.unschedulable ?? false;
      return path === 'metadata.name' ? nodes.name[node] : '';
    };
    return nodes
      .list()
      .filter((node) => matches(target, nodes.labels[node], (path) => fieldOf(node, path)))
      .sort((a, b) => compareText(nodes.name[a], nodes.name[b]));
  }

  #pods(target: Target): number[] {
    const { pods } = this.#cluster;
    const { name, namespace } = target;
    const named = name === undefined ? NO_POD : this.#cluster.findBarePod(name, namespace);
    if (named !== NO_POD) return [named];
    const found = [];
    for (let pod = 0; pod < pods.rows; pod++) {
      if (pods.phase[pod] === PodPhase.Free || (namespace && pods.namespace(pod) !== namespace)) continue;
      if (name ? pods.name(pod) === name : matches(target, pods.labels(pod), (path) => this.#podField(pod, path)))
        found.push(pod);
    }
    return found.sort((a, b) => pods.sequence(a) - pods.sequence(b));
  }

  #podField(pod: number, path: string): string | undefined {
    const { pods } = this.#cluster;
    const { restartPolicy = 'Always', schedulerName = 'default-scheduler' } = pods.shape[pod].admitted.spec;
    if (path === 'metadata.name') return pods.name(pod);
    if (path === 'metadata.namespace') return pods.namespace(pod);
    if (path === 'spec.nodeName') return this.#assigned.nodeNameOf(pod);
    if (path === 'status.phase') return API_PHASES.get(pods.phase[pod]) ?? 'Pending';
    return path === 'spec.restartPolicy' ? restartPolicy : schedulerName;
  }

  #objects(target: Target): ApiObject[] {
    const { objects } = this.#cluster;
    const { kind, name, namespace } = target;
    const store = objects.of(kind);
    if (name !== undefined) return [store.get(name, namespace) ?? []].flat();
    const fieldOf = (object: ApiObject, path: string) => {
      if (path !== 'status.successful') return path === 'metadata.name' ? object.name : object.namespace;
      const status = store.statusOf(object);
      return (isFields(status) && status.succeeded) || 0;
    };
    const labelsOf = (object: ApiObject) =>
      kind === 'Namespace' ? objects.namespaceLabels(object.name) : object.labels;
    return store.all.filter(
      (object) =>
        (!namespace || object.namespace === namespace) &&
        matches(target, labelsOf(object), (path) => fieldOf(object, path)),
    );
  }

  /** A namespace that is only named exists too, and gets an object when a step needs one. */
  #storeNamespaces(wanted: string | undefined): void {
    const cluster = this.#cluster;
    const { setup, objects, sources } = cluster.spec;
    const manifests = () => [...setup, ...objects.map(({ template }) => template.manifest)];
    const named = () => [...manifests().map(({ metadata }) => metadata), ...sources].map(({ namespace }) => namespace);
    for (const name of wanted ? [wanted] : new Set(['default', ...named()]))
      if (name && !cluster.objects.of('Namespace').get(name))
        cluster.createObject(submissionOf({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }));
  }
}
