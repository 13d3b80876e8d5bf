import type { ClusterQueue } from '../cluster-queue.ts';
import { addUsage, isAvailable, isWithinNominal, type Quota, removeUsage, type Usage } from '../quota.ts';
import type { Workload } from '../workload.ts';

export type PreemptionReason =
  'InClusterQueue' | 'InCohortReclamation' | 'InCohortFairSharing' | 'InCohortReclaimWhileBorrowing';

export interface Target {
  readonly workload: Workload;
  readonly reason: PreemptionReason;
}

export const NO_TARGETS: readonly Target[] = [];

/** Takes victims out of the live tree for a moment. `putBack` must follow. */
export function takeOut(targets: readonly Target[], withTopology: boolean): void {
  for (const { workload } of targets) remove(workload, withTopology);
}

export function putBack(targets: readonly Target[], withTopology: boolean): void {
  for (const { workload } of targets) restore(workload, withTopology);
}

function remove(workload: Workload, withTopology: boolean): void {
  removeUsage(workload.usage);
  if (withTopology) workload.placement?.release();
}

function restore(workload: Workload, withTopology: boolean): void {
  addUsage(workload.usage);
  if (withTopology) workload.placement?.hold();
}

/** One search for victims. It removes them from the live tree as it goes, and puts them all back when it ends. */
export class Trial {
  readonly preemptor: Workload;
  readonly queue: ClusterQueue;
  readonly usage: Usage;
  /** The quotas that need preemption. */
  readonly short: readonly Quota[];
  /** Absent when the preemptor asks for no topology, so that the victims' can stay in place. */
  readonly #fitsTopology: (() => boolean) | undefined;
  #targets: Target[] = [];

  constructor(
    preemptor: Workload,
    queue: ClusterQueue,
    usage: Usage,
    short: readonly Quota[],
    fitsTopology?: () => boolean,
  ) {
    this.preemptor = preemptor;
    this.queue = queue;
    this.usage = usage;
    this.short = short;
    this.#fitsTopology = fitsTopology;
  }

  preempt(workload: Workload, reason: PreemptionReason): void {
    this.#targets.push({ workload, reason });
    remove(workload, !!this.#fitsTopology);
  }

  fits(mayBorrow: boolean): boolean {
    return (mayBorrow || isWithinNominal(this.usage)) && isAvailable(this.usage) && (this.#fitsTopology?.() ?? true);
  }

  /** Spares the victims that turn out not to be needed, latest chosen first, and returns the others. */
  succeed(mayBorrow: boolean): readonly Target[] {
    const targets = this.#targets;
    for (let i = targets.length - 2; i >= 0; i--) {
      restore(targets[i].workload, !!this.#fitsTopology);
      if (this.fits(mayBorrow)) targets.splice(i, 1);
      else remove(targets[i].workload, !!this.#fitsTopology);
    }
    this.undo();
    return targets;
  }

  undo(): void {
    putBack(this.#targets, !!this.#fitsTopology);
    this.#targets = [];
  }
}
