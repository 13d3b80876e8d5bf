import type { Cluster, World } from './cluster/cluster.ts';
import { PodFlag, PodPhase } from './cluster/pod-table.ts';
import { DAY, HOUR } from './model/duration.ts';

/**
 * - `until`: the stated time came.
 * - `finished`: the timeline and all finite work are done, and the controllers have settled.
 * - `stalled`: jobs still wait, but nothing more can happen.
 * - `retrying`: a day passed with nothing but retries.
 */
export type EndReason = 'until' | 'finished' | 'stalled' | 'retrying';

/** A job that has lost its pods this many times over is not going to finish. */
const HOPELESS_SETBACKS = 1000;

function hasFiniteWorkRunning({ pods, lifecycle }: Cluster): boolean {
  for (let pod = 0; pod < pods.rows; pod++) {
    const job = pods.job(pod);
    const isOnNode = pods.phase[pod] === PodPhase.Running || pods.phase[pod] === PodPhase.Starting;
    if (!isOnNode || !job || job.isRecurring || job.setbacks > HOPELESS_SETBACKS * job.size) continue;
    const willEnd =
      pods.startup(pod) + pods.duration(pod) !== Infinity && !pods.has(pod, PodFlag.Deleted | PodFlag.Overdue);
    if (willEnd && lifecycle.kubelet.progress.isWorking(pod)) return true;
  }
  return false;
}

/** Tells when a run with no `until` has gone on for a day with nothing but retries. */
export class RetryWatch {
  /** When to call `check` next. */
  nextCheck = DAY / 2;
  readonly #world: World;
  readonly #clusters: readonly Cluster[];
  /** The last progress, as of the previous check. */
  #quietSince = -1;
  #deadline = Infinity;

  constructor(world: World, clusters: readonly Cluster[]) {
    this.#world = world;
    this.#clusters = clusters;
  }

  /** Whether to give up. */
  check(): boolean {
    const { engine, jobs } = this.#world;
    const now = this.nextCheck;
    const lastProgress = engine.hasInput ? now : Math.max(engine.lastInputAt, jobs.lastProgressAt);
    if (now < lastProgress + DAY / 2) {
      this.nextCheck = lastProgress + DAY / 2;
      return false;
    }
    if (lastProgress !== this.#quietSince) {
      // What is pending half a day into the quiet, such as a long deadline, is no retry, and gets its turn.
      this.#quietSince = lastProgress;
      this.#deadline = Math.max(lastProgress + DAY, engine.horizon());
      this.nextCheck = lastProgress + DAY;
      return false;
    }
    this.nextCheck = now < this.#deadline ? Math.min(this.#deadline, now + DAY / 2) : now + HOUR;
    return now >= this.#deadline && !this.#clusters.some(hasFiniteWorkRunning);
  }
}
