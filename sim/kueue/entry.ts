import type { ClusterQueue } from './cluster-queue.ts';
import type { Placement } from './extensions.ts';
import { NO_TARGETS, type Target } from './preemption/trial.ts';
import type { Quota, Usage } from './quota.ts';
import type { Assignment, Workload } from './workload.ts';

/** What a queue's head could have, as things stand at the start of a scheduling cycle. */
export class Entry {
  readonly workload: Workload;
  readonly queue: ClusterQueue;
  /** Absent if it would not fit even by preempting all it could ever preempt. */
  assignment: Assignment | undefined = undefined;
  /** The quotas that need preemption. Absent if it fits as it is. */
  short: Quota[] | undefined = undefined;
  /** The height in the tree of the highest cohort that it borrows from, leaving out what is `unranked`. */
  borrowing = 0;
  /** Single amounts whose height takes a trial to find. That is put off until a rival in a cycle makes it matter. */
  unranked: Usage[] | undefined = undefined;
  targets: readonly Target[] = NO_TARGETS;
  placement: Placement | undefined = undefined;
  /** For each claim, the flavor to go on from if this comes to nothing. Absent once all were tried. */
  resumeFrom: number[] | undefined = undefined;

  constructor(workload: Workload, queue: ClusterQueue) {
    this.workload = workload;
    this.queue = queue;
  }

  /** It can be admitted, at once or when its targets have gone. */
  get isViable(): boolean {
    return this.assignment !== undefined && (this.short === undefined || this.targets.length > 0);
  }

  /** It books quota in a cycle: its own, or what it keeps from others. */
  get takesQuota(): boolean {
    return this.isViable || (this.assignment !== undefined && this.queue.reservesForHead);
  }
}
