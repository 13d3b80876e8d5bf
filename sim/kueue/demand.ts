import type { ClusterQueue } from './cluster-queue.ts';
import { Plan } from './plan.ts';
import type { PodSet, WorkloadTemplate } from './workload.ts';

/** What a workload asks for. Those that ask for the same share one, and with it each verdict. */
export class Demand {
  readonly template: WorkloadTemplate;
  readonly podSets: readonly PodSet[];
  /** The pods still needed, by pod set. */
  readonly counts: readonly number[];
  #plan: Plan | undefined = undefined;

  constructor(template: WorkloadTemplate, podSets: readonly PodSet[], reclaimable?: readonly number[]) {
    this.template = template;
    this.podSets = podSets;
    this.counts = podSets.map(({ count }, index) => Math.max(0, count - (reclaimable?.[index] ?? 0)));
  }

  planIn({ layout }: ClusterQueue): Plan {
    if (this.#plan?.layout !== layout) this.#plan = new Plan(layout, this, this.counts);
    return this.#plan;
  }
}
