import type { Cluster } from '../cluster/cluster.ts';
import type { JobRecord } from '../cluster/job-record.ts';
import { PodLists } from '../cluster/pod-lists.ts';
import { NO_POD, PodFlag } from '../cluster/pod-table.ts';
import type { WaitClock } from '../cluster/wait-clock.ts';

type ClockOf = (pod: number) => WaitClock | undefined;

/** Charges a job's wait to the clock of its pod that failed last, of those that still wait. */
export class JobHolds {
  readonly #cluster: Cluster;
  readonly #clockOf: ClockOf;
  /** Each job's waiting pods, from the one that failed last. */
  readonly #latest = new Map<JobRecord, number>();
  readonly #lists = new PodLists();

  constructor(cluster: Cluster, clockOf: ClockOf) {
    this.#cluster = cluster;
    this.#clockOf = clockOf;
  }

  add(pod: number, clock: WaitClock | undefined): void {
    this.#cluster.lifecycle.jobs.hold(pod, clock);
    const job = this.#sharedJobOf(pod);
    if (job !== undefined) this.#latest.set(job, this.#lists.prepend(this.#latest.get(job) ?? NO_POD, pod));
  }

  /** The pod no longer waits by this clock. */
  remove(pod: number, clock: WaitClock | undefined): void {
    const job = this.#sharedJobOf(pod);
    if (job === undefined) return;
    const wasLatest = this.#lists.previous(pod) === NO_POD;
    const latest = this.#lists.remove(this.#latest.get(job) ?? NO_POD, pod);
    if (latest === NO_POD) this.#latest.delete(job);
    else if (wasLatest) {
      this.#latest.set(job, latest);
      // It may be held for nodes that are on order instead.
      if (job.schedulingHold === clock) this.#cluster.jobs.holdScheduling(job, this.#clockOf(latest));
    }
  }

  #sharedJobOf(pod: number): JobRecord | undefined {
    const { pods } = this.#cluster;
    return pods.has(pod, PodFlag.OwnsJob) ? undefined : pods.record(pod);
  }
}
