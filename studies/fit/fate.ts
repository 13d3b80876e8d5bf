import type { JobRecord } from '../../sim/cluster/job-record.ts';
import type { Assignment, Workload } from '../../sim/kueue/workload.ts';
import type { WorkTemplate } from '../../sim/model/draws.ts';

/** What becomes of one object that `fit` submits, up to its start. Pods are rows of the cluster that runs it. */
export class Fate {
  readonly template: WorkTemplate;
  /** Why the API server refuses it, or its pods. */
  refusal: string | undefined = undefined;
  /** Its job, if it is one. */
  job: JobRecord | undefined = undefined;
  /** How many pods it needs. */
  size: () => number = () => 1;
  /** Whether it has had room for all of them at once. */
  isPlaced = false;
  startedAt: number | undefined = undefined;
  /** It was refused, or ended without starting. */
  isLost = false;
  /** Its job's wait by cause, once that is over. */
  waits: readonly number[] | undefined = undefined;
  readonly unplaced = new Set<number>();
  /** With the names of their nodes. */
  readonly placed = new Map<number, string>();
  /** Several, where Kueue queues its pods or their groups one by one. */
  readonly assignments = new Map<Workload, Assignment>();
  readonly victims = new Set<string>();
  readonly #running = new Set<number>();

  constructor(template: WorkTemplate) {
    this.template = template;
  }

  get isSettled(): boolean {
    return this.isLost || this.startedAt !== undefined;
  }

  addPod(pod: number): void {
    this.unplaced.add(pod);
    this.refusal = undefined;
  }

  placePod(pod: number, node: string): void {
    this.unplaced.delete(pod);
    if (this.isSettled) return;
    this.placed.set(pod, node);
    this.isPlaced ||= this.unplaced.size === 0 && this.placed.size >= this.size();
  }

  /** A job is told when it starts. A service starts with the last of its pods. */
  startPod(pod: number, now: number): void {
    this.#running.add(pod);
    if (!this.job && this.isPlaced && this.#running.size >= this.size()) this.startedAt ??= now;
  }

  removePod(pod: number): void {
    this.unplaced.delete(pod);
    this.#running.delete(pod);
    if (!this.isSettled) this.placed.delete(pod);
  }

  /** Its wait is copied, as the record of a bare pod is reused. */
  settle(job: JobRecord, now: number): void {
    if (job !== this.job || this.isSettled) return;
    this.waits = [...job.waits(now)];
    this.isLost = !job.hasStarted;
    if (this.isLost) return;
    this.isPlaced = true;
    this.startedAt = now;
  }
}
