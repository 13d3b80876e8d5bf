import type { Cluster } from './cluster.ts';
import type { JobRecord } from './job-record.ts';
import { PodPhase } from './pod-table.ts';

interface Gang {
  /** Its running pods. */
  members: Set<number>;
  isWorking: boolean;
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
  /** By node, since when it has been down or gone. Its pods have saved nothing after that. */
  readonly #failedAt = new Map<number, number>();

  constructor(cluster: Cluster, exitAt: (pod: number, time: number) => void) {
    this.#cluster = cluster;
    this.#exitAt = exitAt;
    const noteFailure = (node: number) => {
      if (!this.#failedAt.has(node) && !cluster.nodes.isResponding[node]) this.#failedAt.set(node, cluster.engine.now);
      else if (cluster.nodes.isResponding[node]) this.#failedAt.delete(node);
    };
    cluster.watch({ nodeAdded: noteFailure, nodeResponseChanged: noteFailure, nodeRemoved: noteFailure });
  }

  /** The pod has started. */
  begin(pod: number): void {
    const { pods, engine } = this.#cluster;
    const job = pods.record(pod);
    if (job === undefined || (!job.isGang && job.checkpoint === 0)) {
      this.#exitAt(pod, engine.now + pods.duration(pod));
      return;
    }
    const effort = { since: Number.NaN, credit: 0, unsavedSince: engine.now };
    this.#efforts.set(pod, effort);
    if (!job.isGang) {
      this.#work(pod, effort, job.saved?.pop() ?? 0);
      return;
    }
    const gang = this.#gangs.get(job) ?? { members: new Set<number>(), isWorking: false };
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
      if (effort) this.#work(member, effort, job.saved?.[0] ?? 0);
    }
  }

  /** For the running pod of a service that works only as a whole: it starts over, or waits for the others. */
  reset(pod: number, isWorking: boolean): void {
    const { pods, engine } = this.#cluster;
    this.#exitAt(pod, isWorking ? engine.now + pods.duration(pod) : Infinity);
  }

  #work(pod: number, effort: Effort, credit: number): void {
    const { pods, engine } = this.#cluster;
    this.#lose(pod, effort.unsavedSince);
    effort.since = effort.unsavedSince = engine.now;
    effort.credit = credit;
    this.#exitAt(pod, engine.now + Math.max(0, pods.duration(pod) - credit));
  }

  /** The pod will not finish. The rest of its gang go back to their last checkpoint, and wait for its replacement. */
  interrupt(pod: number): void {
    const { pods } = this.#cluster;
    const job = pods.job(pod);
    if (!job) return;
    job.setbacks++;
    const effort = this.#efforts.get(pod);
    if (!effort) return;
    const gang = this.#gangs.get(job);
    // Work that ran to its end and failed there is all in vain, and its retry starts over.
    const hasFailed = pods.exitCode(pod) !== 0 && this.#isDone(pod, effort);
    const lastSaveBy = hasFailed ? effort.since : this.#lastSaveBy(gang?.isWorking ? gang.members : [pod]);
    const safe = this.#pause(effort, job, lastSaveBy);
    const saved = hasFailed || safe >= pods.duration(pod) ? 0 : safe;
    if (!gang) {
      job.saved ??= [];
      if (saved > 0) job.saved.push(saved);
      return;
    }
    gang.members.delete(pod);
    if (!gang.isWorking) return;
    gang.isWorking = false;
    job.saved = [saved];
    for (const member of gang.members) {
      const other = this.#efforts.get(member);
      // One that exits at this very instant has done its work.
      if (!other || this.#isDone(member, other)) continue;
      this.#pause(other, job, lastSaveBy);
      this.#exitAt(member, Infinity);
    }
  }

  #isDone(pod: number, { since, credit }: Effort): boolean {
    const { pods, engine } = this.#cluster;
    return since + pods.duration(pod) - credit <= engine.now;
  }

  /** Now, or when the first of these pods lost its node. */
  #lastSaveBy(members: Iterable<number>): number {
    const { pods, engine } = this.#cluster;
    let time = engine.now;
    for (const pod of members) time = Math.min(time, this.#failedAt.get(pods.node(pod)) ?? time);
    return time;
  }

  /** Returns the progress that is safe. */
  #pause(effort: Effort, { checkpoint }: JobRecord, lastSaveBy: number): number {
    if (Number.isNaN(effort.since)) return effort.credit;
    const worked = Math.max(0, lastSaveBy - effort.since);
    const kept = checkpoint > 0 && checkpoint !== Infinity ? worked - (worked % checkpoint) : 0;
    effort.unsavedSince = effort.since + kept;
    effort.since = Number.NaN;
    effort.credit += kept;
    return effort.credit;
  }

  /** The pod is about to stop. What a pod with no end has done so far was not in vain, unless its gang was waiting. */
  close(pod: number, hasSucceeded: boolean): void {
    const { pods } = this.#cluster;
    const job = hasSucceeded ? pods.record(pod) : pods.job(pod);
    if (job === undefined) return;
    const effort = this.#efforts.size > 0 ? this.#efforts.get(pod) : undefined;
    if (effort) {
      this.#efforts.delete(pod);
      const gang = this.#gangs.get(job);
      gang?.members.delete(pod);
      // The next wave of a job with more completions than parallelism starts afresh.
      if (gang?.members.size === 0 && hasSucceeded) {
        this.#gangs.delete(job);
        job.saved = undefined;
      }
    }
    if (hasSucceeded || pods.phase[pod] < PodPhase.Starting) return;
    if (pods.phase[pod] === PodPhase.Starting) this.#lose(pod, pods.boundAt(pod));
    else if (pods.duration(pod) !== Infinity || (job.isGang && !job.outcome))
      this.#lose(pod, effort?.unsavedSince ?? pods.boundAt(pod));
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
