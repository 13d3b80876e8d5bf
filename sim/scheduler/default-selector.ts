import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { type PodQuery, type PodSelection, queryOf, type Selection } from '../cluster/pod-selection.ts';
import { requirementsOf } from '../cluster/selectors.ts';
import { removeFrom } from '../engine/remove-from.ts';
import type { ReplicaSet, StatefulSet } from '../model/apps.ts';
import type { Manifest } from '../model/meta.ts';
import type { Service } from '../model/placement.ts';

/** The pods that default spreading counts as a pod's own kind: those of its Services and of its controller. */
export class DefaultSelector {
  readonly #cluster: Cluster;
  readonly #selection: PodSelection;
  readonly #selectionOf = new Map<ApiObject, Selection>();
  readonly #services = new Map<Selection, ApiObject[]>();

  constructor(cluster: Cluster, selection: PodSelection) {
    this.#cluster = cluster;
    this.#selection = selection;
    cluster.objects.of<Service>('Service').watch({
      added: (service) => this.#add(service),
      updated: (service) => {
        this.#remove(service);
        this.#add(service);
      },
      deleted: (service) => this.#remove(service),
    });
  }

  /** The same for pods of one template that have the same selector; empty if the pod has none. */
  keyOf(pod: number): string {
    const owner = this.#cluster.pods.owner[pod].object;
    let key = owner && selectsItsPods(owner.manifest) ? `${owner.sequence}` : '';
    if (this.#services.size === 0) return key;
    for (const selection of this.#selection.of(pod)) if (this.#services.has(selection)) key += ` ${selection.key}`;
    return key;
  }

  queryOf(pod: number): PodQuery {
    const owner = this.#cluster.pods.owner[pod].object?.manifest;
    const services = this.#selection.of(pod).filter((selection) => this.#services.has(selection));
    const requirements = [
      ...(selectsItsPods(owner) ? requirementsOf(owner.spec.selector) : []),
      ...services.flatMap(({ query }) => query.requirements),
    ];
    return { requirements, scopes: [{ names: [this.#cluster.pods.namespace(pod)] }] };
  }

  #add(service: ApiObject<Service>): void {
    const matchLabels = service.manifest.spec?.selector ?? {};
    if (Object.keys(matchLabels).length === 0) return;
    const selection = this.#selection.acquire(queryOf({ matchLabels }, service.namespace));
    this.#selectionOf.set(service, selection);
    this.#services.set(selection, [...(this.#services.get(selection) ?? []), service]);
  }

  #remove(service: ApiObject): void {
    const selection = this.#selectionOf.get(service);
    if (!selection) return;
    const services = this.#services.get(selection);
    removeFrom(services, service);
    if (services?.length === 0) this.#services.delete(selection);
    this.#selectionOf.delete(service);
    this.#selection.release(selection);
  }
}

export function selectsItsPods(manifest: Manifest | undefined): manifest is ReplicaSet | StatefulSet {
  return manifest?.kind === 'ReplicaSet' || manifest?.kind === 'StatefulSet';
}
