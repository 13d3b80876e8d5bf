import { PODS, type ResourceIndex } from '../../sim/cluster/resources.ts';
import { Gauge, Tally, type Window } from './window.ts';

const GPU = /(^|\/)gpu$/;

export interface ResourceUse {
  readonly id: number;
  readonly name: string;
  readonly isGpu: boolean;
  readonly allocatable: Gauge;
  readonly allocated: Gauge;
  /** Amount times time whose work was thrown away. */
  readonly lost: Tally;
}

/** What all the clusters' nodes offer, hold and cost. */
export class Capacity {
  readonly nodes: Gauge;
  readonly hourlyCost: Gauge;
  /** The part of the cost that pods account for. */
  claimedCost = 0;
  readonly #resources: ResourceUse[] = [];
  #covered = 0;
  readonly #index: ResourceIndex;
  readonly #window: Window;

  constructor(index: ResourceIndex, window: Window) {
    this.#index = index;
    this.#window = window;
    this.nodes = new Gauge(window);
    this.hourlyCost = new Gauge(window);
  }

  /** Every resource met so far but the count of pods, in order of id. */
  get resources(): readonly ResourceUse[] {
    if (this.#covered < this.#index.names.length) this.#cover();
    return this.#resources;
  }

  #cover(): void {
    const { names } = this.#index;
    const window = this.#window;
    for (let id = this.#covered; id < names.length; id++) {
      if (id === PODS) continue;
      const use = { allocatable: new Gauge(window), allocated: new Gauge(window), lost: new Tally(window) };
      this.#resources.push({ id, name: names[id], isGpu: GPU.test(names[id]), ...use });
    }
    this.#covered = names.length;
  }
}
