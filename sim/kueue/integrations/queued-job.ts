import type { BatchJob } from '../../cluster/batch-job.ts';
import type { JobRecord } from '../../cluster/job-record.ts';
import type { WorkloadManifest } from '../../model/kueue.ts';
import type { Manifest } from '../../model/meta.ts';
import type { Seating } from '../topology/seating.ts';
import type { Workload, WorkloadOwner, WorkloadTemplate } from '../workload.ts';
import { followLabels, workloadName } from './context.ts';
import type { JobIntegration } from './job-integration.ts';
import { areEquivalent } from './job-templates.ts';
import { KueueLabel, kueueLabel } from './labels.ts';

/** Follows a worker cluster's copy of a job, for MultiKueue. */
export interface CopyWatcher {
  /** The spec of the manager's Workload. */
  readonly original: WorkloadTemplate;
  workloadName(): string;
  /** It was admitted. Returns whether it may run now; if not, `run` may follow. */
  admitted(): boolean;
  changed(): void;
}

/** Keeps one Job, or a distributed job of another kind, in step with its Workload. */
export class QueuedJob implements WorkloadOwner {
  readonly batchJob: BatchJob;
  readonly job: JobRecord | undefined;
  readonly copyWatcher: CopyWatcher | undefined;
  /** Absent while Kueue does not manage it. */
  queueName: string | undefined;
  workload: Workload | undefined = undefined;
  seating: Seating | undefined = undefined;
  /** The copy that a worker cluster runs in its stead. */
  standIn: BatchJob | undefined = undefined;
  /** `stopping` lasts until its pods are all being deleted. */
  #state: 'waiting' | 'running' | 'stopping' = 'waiting';
  #manifest: Manifest;
  #recordedName: string | undefined = undefined;
  /** For a job from a dump, whose Workload differs from it by what its admission added: its spec as it was dumped. */
  #asDumped: WorkloadTemplate | undefined = undefined;
  readonly #integration: JobIntegration;

  constructor(integration: JobIntegration, batchJob: BatchJob, queueName: string | undefined, watcher?: CopyWatcher) {
    this.#integration = integration;
    this.batchJob = batchJob;
    this.job = watcher ? undefined : batchJob.object.job;
    this.copyWatcher = watcher;
    this.queueName = queueName;
    this.#manifest = batchJob.object.manifest;
  }

  metadata() {
    const { kind, name, namespace, uid, manifest } = this.batchJob.object;
    return {
      name: this.#recordedName ?? this.copyWatcher?.workloadName() ?? workloadName(kind, name, uid),
      namespace,
      labels: { [KueueLabel.JobUid]: uid },
      ownerReferences: [{ apiVersion: manifest.apiVersion, kind, name, uid, controller: true }],
    };
  }

  /** Gives it a Workload. `recorded` is the one that it has in a dump. */
  enqueue(recorded?: WorkloadManifest): void {
    const { context, templates } = this.#integration;
    const template = templates.of(this, recorded);
    this.#recordedName = recorded?.metadata.name;
    this.#asDumped = recorded && templates.asWritten(this, template);
    if (template) this.workload = context.kueue.workloads.create(template, this.batchJob.object.draws, this, recorded);
    else context.policy.retryLater(() => this.sync());
    if (this.#state === 'waiting' && !this.batchJob.isSuspended) this.batchJob.suspend();
  }

  start(workload: Workload): void {
    if (!this.copyWatcher || this.copyWatcher.admitted()) this.run(workload);
  }

  run(workload: Workload): void {
    if (this.queueName === undefined) return;
    this.#state = 'running';
    this.seating = this.#integration.context.ungater.open(workload, this.seating);
    this.batchJob.resume(this.#integration.assignmentsOf(workload));
  }

  stop(): void {
    this.#state = 'stopping';
    this.seating?.close();
    this.batchJob.suspend();
  }

  /** A user deleted the Workload. It gets a new one once its pods have stopped. */
  deleted(): void {
    this.workload = undefined;
    this.batchJob.suspend();
  }

  expire(): void {
    this.#integration.context.cluster.deleteObject(this.batchJob.object);
  }

  /** Acts on whatever has happened to the job. */
  sync(): void {
    const { batchJob } = this;
    if (batchJob.object.isDeleted) return;
    if (batchJob.object.manifest !== this.#manifest) this.#followUpdate();
    if (this.queueName === undefined) return;
    if (batchJob.outcome) this.#finish(batchJob.outcome === 'succeeded');
    else if (this.workload) this.#follow(this.workload);
    else if (!batchJob.isSuspended) batchJob.suspend();
    else if (batchJob.activePods === 0) {
      this.#state = 'waiting';
      this.enqueue();
    }
    this.copyWatcher?.changed();
  }

  prefetch(): number {
    const { workload } = this;
    if (!workload || this.#recordedName) return 0;
    const { sequence, priority, reservationOrder, slot, newer, older, lane, changedAt } = workload;
    const neighbours = (newer?.reservationOrder ?? 0) ^ (older?.reservationOrder ?? 0);
    return sequence ^ priority ^ reservationOrder ^ slot ^ neighbours ^ (lane || changedAt > 0 ? 1 : 0);
  }

  /** The job was deleted. */
  discard(): void {
    const { kueue } = this.#integration.context;
    const { workload } = this;
    this.seating?.close();
    this.workload = undefined;
    if (workload) kueue.workloads.delete(workload);
  }

  #finish(hasSucceeded: boolean): void {
    const { kueue } = this.#integration.context;
    if (!this.workload || this.workload.phase === 'Finished') return;
    this.seating?.close();
    kueue.workloads.finish(this.workload, hasSucceeded);
    this.#integration.finished(this);
  }

  #follow(workload: Workload): void {
    const { workloads } = this.#integration.context.kueue;
    const { batchJob, standIn = batchJob } = this;
    const { podSets } = batchJob;
    for (let podSet = 0; podSet < podSets.length; podSet++) {
      if (standIn.reclaimablePods(podSet) === (workload.reclaimable?.[podSet] ?? 0)) continue;
      workloads.setReclaimable(
        workload,
        podSets.map((_, index) => standIn.reclaimablePods(index)),
      );
      break;
    }
    if (this.#state === 'running') {
      // Kueue undoes a user's suspension of an admitted job, and below, the resumption of one that waits.
      if (batchJob.isSuspended) this.run(workload);
      else if (standIn.arePodsReady !== workload.arePodsReady) workloads.setPodsReady(workload, standIn.arePodsReady);
    } else if (!batchJob.isSuspended) batchJob.suspend();
    else if (this.#state === 'stopping' && batchJob.activePods === 0) {
      this.#state = 'waiting';
      workloads.stopped(workload);
    }
  }

  #followUpdate(): void {
    const { manifest, labels } = this.batchJob.object;
    const previous = this.#manifest.metadata.labels;
    this.#manifest = manifest;
    const isRequeued = kueueLabel(labels, 'Queue') !== kueueLabel(previous, 'Queue');
    if (isRequeued) this.queueName = this.#integration.managedQueueOf(this.batchJob.object);
    const { workload } = this;
    const wanted = workload && this.queueName !== undefined && this.#integration.templates.of(this);
    if (wanted && workload.phase !== 'Finished') this.#update(workload, wanted);
  }

  /** A Workload that holds quota cannot change shape, so it is replaced. */
  #update(workload: Workload, wanted: WorkloadTemplate): void {
    const { kueue } = this.#integration.context;
    if (areEquivalent(this.#asDumped ?? workload.template, wanted, workload.draws)) {
      followLabels(kueue, workload, wanted);
      return;
    }
    this.#asDumped = undefined;
    if (workload.phase === 'Pending') kueue.workloads.update(workload, wanted);
    else {
      this.discard();
      this.stop();
    }
  }
}
