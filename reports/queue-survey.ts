import type { ClusterQueue } from '../sim/kueue/cluster-queue.ts';
import type { Simulation } from '../sim/simulation.ts';
import { entryOf } from './maps.ts';

/** One resource of one queue, over all its flavors. */
interface QuotaUse {
  usage: number;
  nominal: number;
  borrowed: number;
}

export interface QueueState {
  pending: number;
  resources: Map<string, QuotaUse>;
}

/** Where a queue's figures are in a reading. */
interface Places {
  pending: number;
  resources: Map<string, number>;
}

const [USAGE, NOMINAL, BORROWED, FIGURES_PER_RESOURCE] = [0, 1, 2, 3];

/** Reads every ClusterQueue into a flat array, as there may be thousands, read hundreds of times. */
export class QueueSurvey {
  readonly #simulation: Simulation;
  readonly #byName = new Map<string, Places>();
  readonly #byQueue = new Map<ClusterQueue, Places>();
  readonly #figures: number[] = [];

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  /** All the queues there have been, a worker's after its cluster's name. */
  get names(): string[] {
    return [...this.#byName.keys()];
  }

  read(): Float32Array {
    const figures = this.#figures.fill(0);
    for (const { cluster, kueue } of this.#simulation.allComponents) {
      for (const queue of kueue?.queues.clusterQueues.values() ?? []) {
        const places = this.#byQueue.get(queue) ?? this.#addQueue(queue, cluster.spec.clusterName);
        figures[places.pending] = queue.pendingCount;
        for (const { resource, usage, nominal } of queue.quotas) {
          const place = places.resources.get(resource) ?? this.#addResource(places, resource);
          figures[place + USAGE] += usage;
          figures[place + NOMINAL] += nominal;
          figures[place + BORROWED] += Math.max(0, usage - nominal);
        }
      }
    }
    return new Float32Array(figures);
  }

  /** A queue that did not exist at the time reads as all zeros. */
  stateIn(reading: Float32Array, name: string): QueueState {
    const places = this.#byName.get(name);
    const at = (place: number) => reading[place] ?? 0;
    const resources = new Map<string, QuotaUse>();
    for (const [resource, place] of places?.resources ?? []) {
      resources.set(resource, {
        usage: at(place + USAGE),
        nominal: at(place + NOMINAL),
        borrowed: at(place + BORROWED),
      });
    }
    return { pending: places ? at(places.pending) : 0, resources };
  }

  #addQueue(queue: ClusterQueue, clusterName: string): Places {
    const name = clusterName ? `${clusterName}/${queue.name}` : queue.name;
    const places = entryOf(this.#byName, name, () => ({ pending: this.#figures.push(0) - 1, resources: new Map() }));
    this.#byQueue.set(queue, places);
    return places;
  }

  #addResource({ resources }: Places, resource: string): number {
    const place = this.#figures.push(0, 0, 0) - FIGURES_PER_RESOURCE;
    resources.set(resource, place);
    return place;
  }
}
