import { Refusal } from '../../cluster/api-admission.ts';
import { Alarm } from '../../engine/alarm.ts';
import { MINUTE } from '../../model/duration.ts';
import type { Workload } from '../workload.ts';
import type { Copy, MakeCopy } from './copy.ts';
import type { MultiKueue, Worker } from './multikueue.ts';

const ROUND = 5 * MINUTE;
const WORKERS_PER_ROUND = 3;

/** One workload's search for a worker cluster and its run there, for as long as it holds the manager's quota. */
export class Dispatch {
  readonly workload: Workload;
  /** The worker that admitted it first. */
  winner: Worker | undefined = undefined;
  readonly #multiKueue: MultiKueue;
  readonly #makeCopy: MakeCopy;
  readonly #checkName: string;
  readonly #copies = new Map<Worker, Copy>();
  /** The incremental dispatcher's next round, or the end of the patience with a lost winner. */
  readonly #alarm: Alarm;
  #rounds = 1;
  #isAnnounced = false;
  #isOver = false;

  constructor(multiKueue: MultiKueue, workload: Workload, makeCopy: MakeCopy, checkName: string) {
    this.#multiKueue = multiKueue;
    this.workload = workload;
    this.#makeCopy = makeCopy;
    this.#checkName = checkName;
    this.#alarm = new Alarm(multiKueue.kueue.cluster.engine, () => this.#ring());
  }

  /** The clusters that may run it, until one does. */
  get nominated(): string[] {
    const names = this.#multiKueue.clustersOf(this.#checkName);
    return this.#multiKueue.isIncremental ? names.slice(0, this.#rounds * WORKERS_PER_ROUND) : names;
  }

  /** The job's status on the worker that runs it. */
  status(): object | undefined {
    return this.winner && this.#copies.get(this.winner)?.status?.();
  }

  /** The workload no longer holds the manager's quota. */
  end(): void {
    this.#isOver = true;
    this.#alarm.cancel();
    if (this.winner) this.#copies.get(this.winner)?.detach();
    this.#multiKueue.requestSync(this);
  }

  sync(): void {
    if (!this.#isOver && !this.winner) this.#offer();
    for (const worker of this.#copies.keys())
      if (this.#isOver || (this.winner && worker !== this.winner)) this.#withdraw(worker);
    const copy = this.winner && this.#copies.get(this.winner);
    if (this.winner && copy) this.#follow(this.winner, copy);
  }

  #offer(): void {
    const multiKueue = this.#multiKueue;
    const { nominated } = this;
    for (const worker of this.#copies.keys()) if (!nominated.includes(worker.name)) this.#withdraw(worker);
    for (const worker of multiKueue.reachable(nominated)) {
      const copy = this.#copies.get(worker);
      if (!copy) this.#copyTo(worker);
      else if (copy.workload?.phase === 'Admitted') this.#claim(worker);
    }
    const hasMore = nominated.length < multiKueue.clustersOf(this.#checkName).length;
    if (hasMore && !this.winner && !this.#alarm.isSet) this.#alarm.set(multiKueue.kueue.cluster.engine.now + ROUND);
  }

  #copyTo(worker: Worker): void {
    const copy = this.#makeCopy(worker, {
      original: this.workload.template,
      workloadName: () => this.workload.name,
      admitted: () => this.#claim(worker),
      changed: () => {
        if (worker === this.winner) this.#multiKueue.requestSync(this);
      },
    });
    if (copy instanceof Refusal) {
      const why = copy.message(this.workload.owner.job?.template.manifest.metadata.name ?? this.workload.name);
      this.#multiKueue.kueue.cluster.warn(`The worker cluster ${worker.name} refuses a job: ${why}`);
    } else if (copy) this.#copies.set(worker, copy);
  }

  /** Whether the copy that this worker has admitted may run. */
  #claim(worker: Worker): boolean {
    if (this.#isOver) return false;
    if (!this.winner && this.#multiKueue.isReachable(worker)) {
      this.winner = worker;
      this.#alarm.cancel();
      const { job } = this.workload.owner;
      if (job) job.clusterName = worker.name;
      this.#multiKueue.requestSync(this);
    }
    return worker === this.winner;
  }

  #withdraw(worker: Worker): void {
    this.#copies.get(worker)?.withdraw();
    this.#copies.delete(worker);
  }

  #follow(worker: Worker, copy: Copy): void {
    const { kueue, workerLostTimeout } = this.#multiKueue;
    if (copy.conclude()) return;
    const { workload } = copy;
    const isAdmitted = workload?.phase === 'Admitted' && !workload.isEvicted;
    if (!this.#isAnnounced) {
      this.#isAnnounced = true;
      copy.takeOver();
      kueue.checks.set(this.workload, this.#checkName, 'Ready', `The workload got reservation on "${worker.name}"`);
    }
    if (isAdmitted && this.#multiKueue.isReachable(worker)) {
      this.#alarm.cancel();
      copy.sync();
    } else if (!this.#alarm.isSet) this.#alarm.set(kueue.cluster.engine.now + workerLostTimeout);
  }

  #ring(): void {
    if (this.winner)
      this.#multiKueue.kueue.checks.set(this.workload, this.#checkName, 'Retry', 'Reserving remote lost');
    else {
      this.#rounds++;
      this.#multiKueue.requestSync(this);
    }
  }
}
