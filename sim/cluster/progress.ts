import type { Cluster } from './cluster.ts';
import type { JobRecord } from './job-record.ts';
import { PodPhase } from './pod-table.ts';

interface Gang {
  /** Its running pods. */
  members: Set<number>;
  isWorking: boolean;
  /** The progress that its last checkpoint holds. */
  saved: number;
}

/** One pod's work, where a gang or a checkpoint makes it more than running from start to end. */
interface Effort {
  /** Since when it makes progress; NaN while it does not. */
  since: number;
  /** The progress that it had then. */
  credit: number;
  /** Since when its room has yielded nothing that is safe yet. */
  unsavedSince: number;
}

/** When running pods finish their work, and how much of it an interruption loses. */
export class Progress {
  readonly #cluster: Cluster;
  readonly #exitAt: (pod: number, time: number) => void;
  readonly #efforts = new Map<number, Effort>();
  readonly #gangs = new WeakMap<JobRecord, Gang>();
  /** The checkpoints of a job's interrupted pods, for those that replace them. */
  readonly #checkpoints = new WeakMap<JobRecord, number[]>();

  constructor(cluster: Cluster, exitAt: (pod: number, time: number) => void) {
    this.#cluster = cluster;
    this.#exitAt = exitAt;
  }

  /** The pod has started. */
  begin(pod: number): void {
    const { pods, engine } = this.#cluster;
    const job = pods.job[pod];
    if (!job || (!job.isGang && job.checkpoint === 0)) {
      this.#exitAt(pod, engine.now + pods.duration[pod]);
      return;
    }
    const effort = { since: Number.NaN, credit: 0, unsavedSince: engine.now };
    this.#efforts.set(pod, effort);
    if (!job.isGang) {
      this.#work(pod, effort, this.#checkpoints.get(job)?.pop() ?? 0);
      return;
    }
    const gang = this.#gangs.get(job) ?? { members: new Set<number>(), isWorking: false, saved: 0 };
    this.#gangs.set(job, gang);
    gang.members.add(pod);
    if (gang.isWorking) this.#work(pod, effort, 0);
    else this.resumeGang(job);
  }

  /** Sets a gang to work if all the pods that it needs run. Its controller calls this when it comes to need fewer. */
  resumeGang(job: JobRecord): void {
    const gang = this.#gangs.get(job);
    if (!gang || gang.isWorking || gang.members.size < job.needed) return;
    gang.isWorking = true;
    for (const member of gang.members) {
      const effort = this.#efforts.get(member);
      if (effort) this.#work(member, effort, gang.saved);
    }
  }

  #work(pod: number, effort: Effort, credit: number): void {
    const { pods, engine } = this.#cluster;
    this.#lose(pod, effort.unsavedSince);
    effort.since = effort.unsavedSince = engine.now;
    effort.credit = credit;
    this.#exitAt(pod, engine.now + Math.max(0, pods.duration[pod] - credit));
  }

  /** The pod will not finish. The rest of its gang go back to their last checkpoint, and wait for its replacement. */
  interrupt(pod: number): void {
    const { pods, engine } = this.#cluster;
    const job = pods.job[pod];
    if (!job) return;
    job.setbacks++;
    const effort = this.#efforts.get(pod);
    if (!effort) return;
    const saved = this.#pause(effort, job);
    const gang = this.#gangs.get(job);
    if (!gang) {
      const checkpoints = this.#checkpoints.get(job) ?? [];
      if (saved > 0 && saved < pods.duration[pod]) this.#checkpoints.set(job, checkpoints).get(job)?.push(saved);
      return;
    }
    gang.members.delete(pod);
    if (!gang.isWorking) return;
    gang.isWorking = false;
    gang.saved = saved < pods.duration[pod] ? saved : 0;
    for (const member of gang.members) {
      const other = this.#efforts.get(member);
      // One that exits at this very instant has done its work.
      if (!other || other.since + pods.duration[member] - other.credit <= engine.now) continue;
      this.#pause(other, job);
      this.#exitAt(member, Infinity);
    }
  }

  /** Returns the progress that is safe. */
  #pause(effort: Effort, { checkpoint }: JobRecord): number {
    if (Number.isNaN(effort.since)) return effort.credit;
    const worked = this.#cluster.engine.now - effort.since;
    const kept = checkpoint > 0 && checkpoint !== Infinity ? worked - (worked % checkpoint) : 0;
    effort.unsavedSince = effort.since + kept;
    effort.since = Number.NaN;
    effort.credit += kept;
    return effort.credit;
  }

  /** The pod is about to stop. What a pod with no end has done so far was not in vain, unless its gang was waiting. */
  close(pod: number, hasSucceeded: boolean): void {
    const { pods } = this.#cluster;
    const job = pods.job[pod];
    if (!job) return;
    const effort = this.#efforts.size > 0 ? this.#efforts.get(pod) : undefined;
    if (effort) {
      this.#efforts.delete(pod);
      const gang = this.#gangs.get(job);
      gang?.members.delete(pod);
      // The next wave of a job with more completions than parallelism starts afresh.
      if (gang?.members.size === 0 && hasSucceeded) this.#gangs.delete(job);
    }
    if (hasSucceeded || pods.phase[pod] < PodPhase.Starting) return;
    if (pods.phase[pod] === PodPhase.Starting) this.#lose(pod, pods.boundAt[pod]);
    else if (pods.duration[pod] !== Infinity || (job.isGang && !job.outcome))
      this.#lose(pod, effort?.unsavedSince ?? pods.boundAt[pod]);
  }

  isWorking(pod: number): boolean {
    return !Number.isNaN(this.#efforts.get(pod)?.since);
  }

  /** The run is over: gangs that are still waiting have held their room for nothing. */
  settle(): void {
    for (const [pod, effort] of this.#efforts) {
      if (!Number.isNaN(effort.since)) continue;
      this.#lose(pod, effort.unsavedSince);
      effort.unsavedSince = this.#cluster.engine.now;
    }
  }

  #lose(pod: number, from: number): void {
    const { emit, engine } = this.#cluster;
    if (from < engine.now) emit.workLost(pod, from, engine.now);
  }
}
