import type { Cluster } from '../cluster/cluster.ts';
import type { Shape } from '../cluster/shape.ts';

/** So many owners of one shape go on retrying for real. */
const MOST_AWAKE = 10;
const SLOTS = 60;

interface Sleeper {
  /** Has it sync at that time. */
  wake(time: number): void;
}

/** The owners whose pods are alike, so that a quota refuses them alike. */
interface Group {
  shape: Shape;
  period: number;
  awake: Set<Sleeper>;
  /** By when in the period each one's retry comes, with one such time. */
  slots: Map<Sleeper, number>[];
}

/**
 * Owners that a ResourceQuota has refused for so long that they retry at a fixed period. Beyond the first few they
 * sleep, and when quota is freed the one whose retry comes next wakes for it, so a backlog costs nothing while it waits.
 */
export class QuotaBacklog {
  readonly #cluster: Cluster;
  readonly #groups = new Map<Shape, Group>();
  readonly #places = new Map<Sleeper, { group: Group; slot: number }>();
  /** By namespace, the groups that may have sleepers. */
  readonly #crowded = new Map<string, Set<Group>>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** Tells whether the owner may sleep through its retries, which come at `retryAt` and every `period` after. */
  admit(owner: Sleeper, shape: Shape, retryAt: number, period: number): boolean {
    const group = this.#groups.get(shape) ?? { shape, period, awake: new Set<Sleeper>(), slots: [] };
    const slot = slotOf(retryAt, period);
    this.#forget(owner);
    this.#groups.set(shape, group);
    this.#places.set(owner, { group, slot });
    if (group.awake.size < MOST_AWAKE) {
      group.awake.add(owner);
      return false;
    }
    if (this.#crowded.size === 0) this.#watch();
    const { namespace } = shape.admitted.template;
    this.#crowded.set(namespace, (this.#crowded.get(namespace) ?? new Set<Group>()).add(group));
    while (group.slots.length < SLOTS) group.slots.push(new Map());
    group.slots[slot].set(owner, retryAt);
    return true;
  }

  /** It is refused no longer, so the next may get through too. */
  leave(owner: Sleeper): void {
    const group = this.#forget(owner);
    if (group && !this.#wakeNext(group) && group.awake.size === 0) this.#groups.delete(group.shape);
  }

  #forget(owner: Sleeper): Group | undefined {
    const place = this.#places.get(owner);
    this.#places.delete(owner);
    place?.group.awake.delete(owner);
    place?.group.slots.at(place.slot)?.delete(owner);
    return place?.group;
  }

  #watch(): void {
    const { pods, objects } = this.#cluster;
    const wakeIn = (namespace: string) => {
      const groups = this.#crowded.get(namespace);
      for (const group of groups ?? []) if (!this.#wakeNext(group)) groups?.delete(group);
    };
    this.#cluster.watch({ podStopped: (pod) => wakeIn(pods.namespace(pod)) });
    objects.of('ResourceQuota').watch({
      updated: ({ namespace }) => wakeIn(namespace),
      deleted: ({ namespace }) => wakeIn(namespace),
    });
  }

  /** Tells whether the group had a sleeper. */
  #wakeNext({ slots, period }: Group): boolean {
    const { now } = this.#cluster.engine;
    const first = slotOf(now, period);
    for (let step = 0; step < slots.length; step++) {
      const slot = slots[(first + step) % SLOTS];
      for (const [owner, retryAt] of slot) {
        const due = retryAt + Math.max(0, Math.ceil((now - retryAt) / period)) * period;
        slot.delete(owner);
        // A retry within the present slot counts as still to come.
        owner.wake(step === 0 ? now : due);
        return true;
      }
    }
    return false;
  }
}

function slotOf(time: number, period: number): number {
  return Math.floor(((time % period) / period) * SLOTS);
}
