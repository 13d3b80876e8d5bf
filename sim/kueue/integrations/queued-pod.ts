import { type ApiObject, uidOf } from '../../cluster/api-object.ts';
import type { JobRecord } from '../../cluster/job-record.ts';
import { Gate, PodFlag, PodPhase } from '../../cluster/pod-table.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { WorkloadManifest } from '../../model/kueue.ts';
import type { Labels } from '../../model/meta.ts';
import { NO_RANK, type Seating } from '../topology/seating.ts';
import type { Workload, WorkloadOwner } from '../workload.ts';
import { followLabels, warnOfMissingWorkloads, workloadName } from './context.ts';
import { kueueLabel } from './labels.ts';
import { type PodContext, type PodFollower, releasePod } from './pod-follower.ts';
import type { PodRules } from './pod-rules.ts';
import { recordedPriority } from './recorded-workloads.ts';

/** A pod that is a Workload by itself. It cannot be suspended, so an eviction deletes it. */
export class QueuedPod implements WorkloadOwner, PodFollower {
  job: JobRecord | undefined = undefined;
  readonly #context: PodContext;
  readonly #rules: PodRules;
  readonly #pod: number;
  readonly #sequence: number;
  readonly #template: PodTemplate;
  readonly #parent: ApiObject | undefined;
  #workload: Workload | undefined = undefined;
  #seating: Seating | undefined = undefined;
  #recordedName: string | undefined = undefined;
  /** Where it has no record to give its name. */
  #podName = '';
  /** Those that a user last gave it. */
  #labels: Labels | undefined = undefined;
  #isEvicted = false;
  /** What its row said when it last changed. The row may be another pod's by the next sync. */
  #phase: number = PodPhase.Pending;
  #isDeleted = false;
  #isRemoved = false;

  constructor(context: PodContext, rules: PodRules, pod: number, parent: ApiObject | undefined) {
    this.#context = context;
    this.#rules = rules;
    this.#pod = pod;
    this.#sequence = context.cluster.pods.sequence(pod);
    this.#template = context.cluster.pods.shape[pod].admitted.template;
    this.#parent = parent;
  }

  metadata() {
    const name = this.job?.name ?? this.#podName;
    const { namespace, metadata } = this.#template;
    const uid = metadata.uid ?? uidOf(this.#sequence);
    return {
      name: this.#recordedName ?? workloadName('Pod', name, uid),
      namespace,
      ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name, uid, controller: true }],
    };
  }

  note(pod: number, isRemoved: boolean): void {
    const { pods } = this.#context.cluster;
    if (pods.has(pod, PodFlag.OwnsJob)) this.job ??= pods.job(pod);
    else this.#podName ||= pods.name(pod);
    this.#phase = pods.phase[pod];
    this.#isDeleted = pods.has(pod, PodFlag.Deleted);
    this.#isRemoved = isRemoved;
  }

  get workload(): Workload | undefined {
    return this.#workload;
  }

  start(workload: Workload): void {
    if (this.#isDeleted || this.#isRemoved) return;
    this.#seating = this.#context.ungater.open(workload, this.#seating);
    releasePod(this.#context, this.#pod, workload, { seating: this.#seating, podSet: 0, rank: NO_RANK });
  }

  /** Kueue no longer looks at a pod that is being deleted, so that one keeps its quota until it is gone. */
  stop(): void {
    this.#seating?.close();
    this.#isEvicted = !this.#isDeleted;
    this.#context.requestSync(this);
  }

  deleted(): void {
    this.#workload = undefined;
    this.expire();
  }

  expire(): void {
    if (!this.#isRemoved) this.#context.cluster.lifecycle.delete(this.#pod);
  }

  sync(): void {
    const { cluster, kueue } = this.#context;
    const workload = this.#workload;
    const hasStopped = this.#phase > PodPhase.Running;
    if (!workload) {
      if (!hasStopped && !this.#isDeleted) this.#enqueue();
    } else if (hasStopped) {
      this.#seating?.close();
      if (this.#isDeleted) this.#workload = undefined;
      if (this.#isDeleted) kueue.workloads.delete(workload);
      else if (workload.phase !== 'Finished') kueue.workloads.finish(workload, this.#phase === PodPhase.Succeeded);
    } else if (this.#isEvicted) {
      this.#isEvicted = false;
      cluster.lifecycle.delete(this.#pod);
      kueue.workloads.stopped(workload);
    } else if (!this.#isDeleted) this.#follow(workload);
  }

  #follow(workload: Workload): void {
    const { cluster, kueue, policy } = this.#context;
    const { labels } = cluster.pods.details(this.#pod);
    kueue.workloads.setPodsReady(workload, cluster.pods.has(this.#pod, PodFlag.Ready));
    if (!labels || labels === this.#labels) return;
    this.#labels = labels;
    const { template } = workload;
    const wanted = policy.templateOf({
      ...template,
      labels,
      queueName: kueueLabel(labels, 'Queue') || template.queueName,
    });
    if (wanted) followLabels(kueue, workload, wanted);
  }

  #enqueue(): void {
    const { cluster, kueue, policy } = this.#context;
    const { admitted, draws } = cluster.pods.shape[this.#pod];
    const recorded = admitted.template.metadata.creationTimestamp ? this.#claimRecorded() : undefined;
    const own = this.#rules.workloadOf(admitted, this.#parent);
    const template = own && recorded ? { ...own, ...recordedPriority(recorded) } : own;
    if (!template) policy.retryLater(() => this.#context.requestSync(this));
    else this.#workload = kueue.workloads.create(template, draws, this, recorded);
    if (recorded) this.#context.requestSync(this);
  }

  #claimRecorded(): WorkloadManifest | undefined {
    const { cluster, recorded } = this.#context;
    const { pods } = cluster;
    const workload = recorded.claim('Pod', pods.namespace(this.#pod), pods.name(this.#pod));
    this.#recordedName = workload?.metadata.name;
    if (pods.phase[this.#pod] === PodPhase.Pending) return workload;
    cluster.lifecycle.ungate(this.#pod, Gate.KueueAdmission);
    if (!workload) warnOfMissingWorkloads(cluster);
    return workload;
  }
}
