import type { ApiObject } from '../cluster/api-object.ts';
import { type Cluster, Phase } from '../cluster/cluster.ts';
import type { Task } from '../engine/engine.ts';
import type { Manifest } from '../model/meta.ts';
import { ApiClient } from './api-client.ts';
import type { PodLinks } from './pod-links.ts';
import { QuotaBacklog } from './quota-backlog.ts';
import type { Loop, Reconciler } from './reconciler.ts';
import { Reconcilers } from './reconcilers.ts';

/** The controller of one kind: it gives each object a reconciler, and tells it what happens to the object. */
export class ControlLoop<Type extends Manifest, Of extends Reconciler<Type>> implements Loop {
  readonly cluster: Cluster;
  readonly links: PodLinks;
  readonly client: ApiClient;
  readonly backlog: QuotaBacklog;
  readonly reconcilers = new Reconcilers<Of>();
  /** Not a `WorkQueue`, whose set costs a Job as much as its syncs do. */
  readonly #queue: Reconciler[] = [];
  readonly #task: Task;

  constructor(
    cluster: Cluster,
    links: PodLinks,
    kind: string,
    reconcilerOf: (object: ApiObject<Type>, loop: Loop) => Of,
  ) {
    this.cluster = cluster;
    this.links = links;
    this.client = new ApiClient(cluster);
    this.backlog = new QuotaBacklog(cluster);
    this.#task = cluster.engine.task(Phase.Controllers, () => this.#syncQueued());
    cluster.objects.of<Type>(kind).watch({
      added: (object) => {
        const reconciler = reconcilerOf(object, this);
        this.reconcilers.add(reconciler);
        reconciler.added();
      },
      updated: (object, previous) => this.reconcilers.get(object)?.updated(previous),
      finalize: (object) => this.reconcilers.get(object)?.finalize() ?? false,
      deleted: (object, propagation) => this.reconcilers.get(object)?.deleted(propagation),
      status: (object) => this.reconcilers.get(object)?.status(),
    });
  }

  enqueue(reconciler: Reconciler): void {
    this.#queue.push(reconciler);
    this.#task.request();
  }

  #syncQueued(): void {
    const queue = this.#queue;
    if (queue.length === 1) queue.pop()?.sync();
    else for (const reconciler of queue.splice(0)) reconciler.sync();
  }
}
