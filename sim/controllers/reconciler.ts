import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Propagation } from '../cluster/object-store.ts';
import { timestampOf } from '../cluster/timestamps.ts';
import { Alarm } from '../engine/alarm.ts';
import type { Manifest, ObjectMeta } from '../model/meta.ts';
import type { ApiClient } from './api-client.ts';
import type { PodLinks } from './pod-links.ts';
import type { QuotaBacklog } from './quota-backlog.ts';

/** What the reconcilers of one kind share. */
export interface Loop {
  readonly cluster: Cluster;
  readonly links: PodLinks;
  readonly client: ApiClient;
  readonly backlog: QuotaBacklog;
  readonly reconcilers: { delete(object: ApiObject): void };
  enqueue(reconciler: Reconciler): void;
}

/** The `kubecast/` annotations that an owner hands down to the objects that it makes. */
export function inheritedAnnotations({ manifest }: ApiObject): ObjectMeta['annotations'] {
  const annotations = Object.entries(manifest.metadata.annotations ?? {});
  return Object.fromEntries(annotations.filter(([key]) => key.startsWith('kubecast/') && key !== 'kubecast/at'));
}

/** Brings one object's dependents in line with its spec, and collects them when it is deleted. */
export abstract class Reconciler<Type extends Manifest = Manifest> {
  readonly object: ApiObject<Type>;
  protected readonly cluster: Cluster;
  protected readonly loop: Loop;
  /** Set once it is deleted, or waits for its dependents to go first. */
  protected propagation: Propagation | undefined = undefined;
  #alarm: Alarm | undefined = undefined;
  /** Absent rather than `Infinity`: a field that only ever holds doubles costs each Job a box. */
  #wakeAt: number | undefined = undefined;
  #isQueued = false;

  constructor(object: ApiObject<Type>, loop: Loop) {
    this.object = object;
    this.cluster = loop.cluster;
    this.loop = loop;
  }

  get sequence(): number {
    return this.object.sequence;
  }

  get isDeleting(): boolean {
    return this.propagation !== undefined;
  }

  /** As the API would show it. */
  abstract status(): object;
  protected abstract reconcile(): void;
  /** Deletes or orphans what it owns, and tells whether nothing is left. */
  protected abstract collect(propagation: Propagation): boolean;

  added(): void {
    this.requestSync();
  }

  updated(_previous: Type): void {
    this.requestSync();
  }

  /** A foreground deletion: the object stays until its dependents are gone. */
  finalize(): boolean {
    if (this.propagation) return true;
    this.propagation = 'foreground';
    const { manifest } = this.object;
    const deletionTimestamp = timestampOf(this.cluster, this.cluster.engine.now);
    this.cluster.writeObject(this.object, { ...manifest, metadata: { ...manifest.metadata, deletionTimestamp } });
    return true;
  }

  deleted(propagation: Propagation): void {
    this.propagation = propagation;
    this.loop.reconcilers.delete(this.object);
    this.requestSync();
  }

  requestSync(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    this.loop.enqueue(this);
  }

  sync(): void {
    this.#isQueued = false;
    this.#wakeAt = undefined;
    if (!this.propagation) this.reconcile();
    else if (this.collect(this.propagation)) this.cluster.deleteObject(this.object);
    if (this.#wakeAt !== undefined) this.#ownAlarm().set(this.#wakeAt);
    else this.#alarm?.cancel();
  }

  wake(time: number): void {
    const alarm = this.#ownAlarm();
    alarm.set(Math.min(alarm.time, time));
  }

  #ownAlarm(): Alarm {
    this.#alarm ??= new Alarm(this.cluster.engine, () => this.requestSync());
    return this.#alarm;
  }

  /** Whether that time has come. If not, there will be a sync then, unless a later one no longer asks. */
  protected hasCome(time: number): boolean {
    if (time <= this.cluster.engine.now) return true;
    if (time < (this.#wakeAt ?? Infinity)) this.#wakeAt = time;
    return false;
  }

  /** `collect` for dependents that are objects. */
  protected collectObjects(dependents: readonly ApiObject[], propagation: Propagation): boolean {
    for (const dependent of dependents) {
      if (propagation === 'orphan') dependent.owner = undefined;
      else this.cluster.deleteObject(dependent, propagation);
    }
    return dependents.every((dependent) => dependent.isDeleted);
  }

  protected note(reason: string, message: string, type: 'Normal' | 'Warning' = 'Normal'): void {
    this.cluster.note(this.object, type, reason, message);
  }
}
