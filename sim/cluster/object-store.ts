import { Roster } from '../engine/roster.ts';
import { type Labels, type Manifest, NO_LABELS } from '../model/meta.ts';
import { NO_INDEX } from '../model/scenario.ts';
import type { ApiObject } from './api-object.ts';

export type Propagation = 'background' | 'foreground' | 'orphan';

interface ObjectWatcher<Type extends Manifest = Manifest> {
  added?(object: ApiObject<Type>): void;
  updated?(object: ApiObject<Type>, previous: Type): void;
  /** Asked before a foreground deletion. Returning true keeps the object until this watcher deletes it. */
  finalize?(object: ApiObject<Type>): boolean;
  deleted?(object: ApiObject<Type>, propagation: Propagation): void;
  /** Its `status` as the API would show it now. It is asked for only by reports, and must change nothing. */
  status?(object: ApiObject<Type>): object | undefined;
}

/** The objects of one kind, in order of creation. */
export class KindStore<Type extends Manifest = Manifest> {
  readonly watchers: ObjectWatcher<Type>[] = [];
  readonly #objects = new Roster<ApiObject<Type>>();
  /** The objects of Arrivals and Traces join it only once a look-up may need them, which spares making their keys. */
  readonly #byName = new Map<string, ApiObject<Type>>();
  readonly #numberedPrefixes = new Set<string>();
  #hasRecordedNames = false;
  #hasAllNames = false;

  get all(): readonly ApiObject<Type>[] {
    return this.#objects.inOrder();
  }

  get size(): number {
    return this.#objects.size;
  }

  has(object: ApiObject<Type>): boolean {
    return this.#objects.at(object.storeSlot) === object;
  }

  get(name: string, namespace = ''): ApiObject<Type> | undefined {
    const prefix = name.slice(0, name.lastIndexOf('-'));
    if (!this.#hasAllNames && (this.#hasRecordedNames || this.#numberedPrefixes.has(prefix))) {
      this.#hasAllNames = true;
      for (const object of this.all) this.#byName.set(keyOf(object), object);
    }
    return this.#byName.get(`${namespace}/${name}`);
  }

  watch(watcher: ObjectWatcher<Type>): void {
    this.watchers.push(watcher);
  }

  statusOf(object: ApiObject<Type>): object | undefined {
    const parts = this.watchers.flatMap((watcher) => watcher.status?.(object) ?? []);
    return parts.length > 0 ? Object.assign({}, ...parts) : undefined;
  }

  /** `naming` is how an object of a source got its name. */
  add(object: ApiObject<Type>, naming?: 'numbered' | 'recorded'): void {
    object.storeSlot = this.#objects.add(object);
    if (!naming || this.#hasAllNames) this.#byName.set(keyOf(object), object);
    else if (naming === 'numbered') this.#numberedPrefixes.add(object.manifest.metadata.name);
    else this.#hasRecordedNames = true;
  }

  /** Tells nobody. */
  remove(object: ApiObject<Type>): void {
    if (this.has(object)) this.#objects.free(object.storeSlot);
    if (!this.#hasAllNames && object.index !== NO_INDEX) return;
    if (this.#byName.get(keyOf(object)) === object) this.#byName.delete(keyOf(object));
  }
}

function keyOf({ namespace, name }: ApiObject): string {
  return `${namespace}/${name}`;
}

export class ObjectStore {
  readonly kinds = new Map<string, KindStore>();
  readonly #namespaces = this.of('Namespace');

  /** The one place where a kind's name is taken as proof of its manifest's type: the schemas have checked it. */
  of<Type extends Manifest = Manifest>(kind: string): KindStore<Type> {
    let store = this.kinds.get(kind);
    if (!store) {
      store = new KindStore();
      this.kinds.set(kind, store);
    }
    return store as KindStore<Type>;
  }

  /** A namespace that is only named exists too. */
  namespaceLabels(name: string): Labels {
    return { ...(this.#namespaces.get(name)?.labels ?? NO_LABELS), 'kubernetes.io/metadata.name': name };
  }
}
