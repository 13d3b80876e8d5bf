import type { Cluster } from '../../cluster/cluster.ts';
import { QueuedJob } from '../integrations/queued-job.ts';
import type { Workload } from '../workload.ts';
import type { Copy, MakeCopy } from './copy.ts';

/** A Job or a distributed job on a worker, which that cluster's own controller runs. */
class JobCopy implements Copy {
  readonly #original: QueuedJob;
  readonly #copy: QueuedJob;
  readonly #cluster: Cluster;
  #hasTakenOver = false;

  constructor(original: QueuedJob, copy: QueuedJob, cluster: Cluster) {
    this.#original = original;
    this.#copy = copy;
    this.#cluster = cluster;
  }

  get workload(): Workload | undefined {
    return this.#copy.workload;
  }

  takeOver(): void {
    const { batchJob, workload } = this.#copy;
    this.#hasTakenOver = this.#original.batchJob.runsElsewhere = true;
    this.#original.standIn = batchJob;
    if (workload?.phase === 'Admitted' && !workload.isEvicted && batchJob.isSuspended) this.#copy.run(workload);
  }

  conclude(): boolean {
    const { outcome } = this.#copy.batchJob;
    if (outcome) this.#original.batchJob.conclude(outcome);
    return outcome !== undefined;
  }

  sync(): void {
    this.#original.sync();
  }

  detach(): void {
    this.#original.standIn = undefined;
  }

  withdraw(): void {
    const { object } = this.#copy.batchJob;
    // The record is the manager's, and lives on.
    object.job = undefined;
    this.#cluster.deleteObject(object);
    if (this.#hasTakenOver) this.#original.batchJob.runsElsewhere = false;
  }

  status(): object | undefined {
    const { object } = this.#copy.batchJob;
    return this.#cluster.objects.of(object.kind).statusOf(object);
  }
}

export function jobCopier(original: QueuedJob): MakeCopy {
  return ({ jobs }, watcher) => {
    const copy = jobs.addCopy(original, watcher);
    return copy instanceof QueuedJob ? new JobCopy(original, copy, jobs.context.cluster) : copy;
  };
}
