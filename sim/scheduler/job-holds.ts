import type { Cluster } from '../cluster/cluster.ts';
import type { JobRecord } from '../cluster/job-record.ts';
import { NO_POD, PodFlag } from '../cluster/pod-table.ts';
import type { WaitClock } from '../cluster/wait-clock.ts';
import { grown } from '../engine/columns.ts';

type ClockOf = (pod: number) => WaitClock | undefined;

/** Charges a job's wait to the clock of its pod that failed last, of those that still wait. */
export class JobHolds {
  readonly #cluster: Cluster;
  readonly #clockOf: ClockOf;
  readonly #latest = new Map<JobRecord, number>();
  /** By pod: the job's waiting pods that failed just before it and just after. */
  #earlier = new Int32Array(0);
  #later = new Int32Array(0);

  constructor(cluster: Cluster, clockOf: ClockOf) {
    this.#cluster = cluster;
    this.#clockOf = clockOf;
  }

  add(pod: number, clock: WaitClock | undefined): void {
    const { pods, lifecycle } = this.#cluster;
    lifecycle.jobs.hold(pod, clock);
    const job = this.#sharedJobOf(pod);
    if (job === undefined) return;
    if (pod >= this.#earlier.length) {
      this.#earlier = grown(this.#earlier, pods.capacity);
      this.#later = grown(this.#later, pods.capacity);
    }
    const earlier = this.#latest.get(job) ?? NO_POD;
    this.#earlier[pod] = earlier;
    this.#later[pod] = NO_POD;
    if (earlier !== NO_POD) this.#later[earlier] = pod;
    this.#latest.set(job, pod);
  }

  /** The pod no longer waits by this clock. */
  remove(pod: number, clock: WaitClock | undefined): void {
    const job = this.#sharedJobOf(pod);
    if (job === undefined) return;
    const earlier = this.#earlier[pod];
    const later = this.#later[pod];
    if (earlier !== NO_POD) this.#later[earlier] = later;
    if (later !== NO_POD) this.#earlier[later] = earlier;
    else if (earlier === NO_POD) this.#latest.delete(job);
    else {
      this.#latest.set(job, earlier);
      // It may be held for nodes that are on order instead.
      if (job.schedulingHold === clock) this.#cluster.jobs.holdScheduling(job, this.#clockOf(earlier));
    }
  }

  #sharedJobOf(pod: number): JobRecord | undefined {
    const { pods } = this.#cluster;
    return pods.has(pod, PodFlag.OwnsJob) ? undefined : pods.record[pod];
  }
}
