import type { ApiObject } from '../../cluster/api-object.ts';
import type { PodSet } from '../../cluster/batch-job.ts';
import type { Propagation } from '../../cluster/object-store.ts';
import type { PodChange } from '../../cluster/pod-owner.ts';
import { PodFlag, PodPhase } from '../../cluster/pod-table.ts';
import { Cause } from '../../cluster/wait-clock.ts';
import type { Job } from '../../model/batch.ts';
import { numberOf } from '../../model/draws.ts';
import { type Labels, labelOf } from '../../model/meta.ts';
import { NO_INDEX } from '../../model/scenario.ts';
import { generatedName } from '../names.ts';
import type { Place } from '../pod-controller.ts';
import { Mark } from '../pod-links.ts';
import type { Loop } from '../reconciler.ts';
import { sortForRemoval } from '../removal-order.ts';
import {
  BACKOFF_LIMIT_EXCEEDED,
  BatchController,
  COMPLETIONS_REACHED,
  type RunPolicy,
  type Verdict,
} from './batch-controller.ts';
import { failureBackoff } from './failure-backoff.ts';
import { IndexedProgress } from './indexed-progress.ts';
import { formatRanges } from './indexes.ts';
import type { JobPlan, JobPlans } from './job-plan.ts';
import { applyFailurePolicy } from './pod-failure-policy.ts';

export const COMPLETION_INDEX = 'batch.kubernetes.io/job-completion-index';
const CONTROLLER_UID = 'batch.kubernetes.io/controller-uid';
const JOB_NAME = 'batch.kubernetes.io/job-name';
const POD_LABELS = [CONTROLLER_UID, JOB_NAME, 'controller-uid', 'job-name'];
const CONDITIONS = { succeeded: ['SuccessCriteriaMet', 'Complete'], failed: ['FailureTarget', 'Failed'] };
const WORK_QUEUE = -1;

export class JobReconciler extends BatchController<Job> {
  podSets: readonly PodSet[];
  readonly #plans: JobPlans;
  #plan: JobPlan;
  readonly #indexes: IndexedProgress | undefined;
  #parallelism = 0;
  #completions = 0;
  #succeeded = 0;
  #failed = 0;
  /** Of the containers of its active pods. */
  #restarts = 0;
  #failuresInARow = 0;
  #lastFailureAt: number | undefined = undefined;
  #policyVerdict: Verdict | undefined = undefined;
  /** An update may have left pods beyond its last index. */
  #hasOldIndexes = false;
  #isStopping = false;
  /** By index. */
  #kept: Map<number, number> | undefined = undefined;

  constructor(object: ApiObject<Job>, loop: Loop, plans: JobPlans) {
    super(object, loop);
    const { spec, status } = object.manifest;
    this.#plans = plans;
    this.#plan = plans.of(object);
    this.podSets = this.#plan.podSets(object.draws);
    this.#indexes = spec.completionMode === 'Indexed' ? new IndexedProgress(spec, status) : undefined;
    this.record.isGang = this.#plan.isGang;
    if (!status) return;
    this.#succeeded = this.#indexes?.succeeded.size ?? status.succeeded ?? 0;
    this.#failed = status.failed ?? 0;
    const startedAt = Date.parse(status.startTime ?? '');
    if (!Number.isNaN(startedAt)) this.startTime = (startedAt - this.cluster.world.scenario.epoch) * 1000;
  }

  get liveSpec(): object {
    const selector = { matchLabels: { [CONTROLLER_UID]: this.object.uid } };
    const completions = this.#completions === WORK_QUEUE ? undefined : this.#completions;
    return { parallelism: this.#parallelism, completions, selector };
  }

  get arePodsReady(): boolean {
    return this.readyPods + this.#succeeded >= this.size;
  }

  protected get runPolicy(): RunPolicy {
    return this.#plan.spec;
  }

  // Not `#` getters, which V8 calls through its runtime.
  private get size(): number {
    return this.#completions === WORK_QUEUE ? this.#parallelism : Math.min(this.#parallelism, this.#completions);
  }

  /** How many pods should be active. */
  private get wanted(): number {
    if (this.#completions === WORK_QUEUE) return this.#succeeded > 0 ? this.activePods : this.#parallelism;
    const left = this.#completions - this.#succeeded - (this.#indexes?.failed.size ?? 0);
    return Math.max(0, Math.min(this.#parallelism, left));
  }

  reclaimablePods(): number {
    if (this.#parallelism === 1 || this.#succeeded === 0) return 0;
    const left = (this.#completions === WORK_QUEUE ? this.#parallelism : this.#completions) - this.#succeeded;
    return Math.max(0, this.size - left);
  }

  prefetch(pod: number): number {
    const { object, follower } = this;
    const own = this.activePods + this.#parallelism + this.#failuresInARow + (this.verdict || this.isSuspended ? 1 : 0);
    return own + this.loop.links.prefetch(pod) + object.index + object.storeSlot + (follower?.prefetch() ?? 0);
  }

  override podName(pod: number): string {
    if (!this.#indexes) return super.podName(pod);
    const { pods } = this.cluster;
    const suffix = `-${pods.index(pod)}-`;
    return generatedName(this.object.name.slice(0, 58 - suffix.length) + suffix, pods.sequence(pod));
  }

  get labelsPodsAlike(): boolean {
    return this.#indexes === undefined;
  }

  podLabel(pod: number, key: string): string | undefined {
    if (key === JOB_NAME || key === 'job-name') return this.object.name;
    if (key === CONTROLLER_UID || key === 'controller-uid') return this.object.uid;
    return key === COMPLETION_INDEX && this.#indexes ? String(this.cluster.pods.index(pod)) : undefined;
  }

  podLabels(pod: number): Labels {
    const keys = this.#indexes ? [...POD_LABELS, COMPLETION_INDEX] : POD_LABELS;
    return Object.fromEntries(keys.map((key) => [key, this.podLabel(pod, key) ?? '']));
  }

  selects(labels: Labels): boolean {
    return labelOf(labels, CONTROLLER_UID) === this.object.uid;
  }

  override placeOf(_name: string, labels: Labels): Place {
    return { index: Number(labelOf(labels, COMPLETION_INDEX) ?? NO_INDEX), podSet: 0 };
  }

  override updated(previous: Job): void {
    this.#plan = this.#plans.of(this.object);
    this.podSets = this.#plan.podSets(this.object.draws);
    super.updated(previous);
    this.#indexes?.truncate(this.#completions);
    this.#succeeded = this.#indexes?.succeeded.size ?? this.#succeeded;
    this.#hasOldIndexes = this.#indexes !== undefined;
  }

  protected resize(): void {
    const { draws } = this.object;
    const { parallelism, completions, completesWhatIsAdmitted } = this.#plan;
    const admitted = this.assignments?.[0].count ?? Infinity;
    this.#parallelism = Math.min(admitted, numberOf(parallelism, draws));
    this.#completions = completions === undefined ? WORK_QUEUE : numberOf(completions, draws);
    if (completesWhatIsAdmitted && this.assignments) this.#completions = admitted;
    if (!this.record.hasStarted) this.record.size = this.size;
    this.#updateNeed();
  }

  #updateNeed(): void {
    this.cluster.jobs.need(this.record, this.wanted);
    if (this.record.isGang) this.cluster.lifecycle.kubelet.progress.resumeGang(this.record);
  }

  protected follow(pod: number, change: PodChange | 'joined', previous: number): void {
    if (change === 'bound') return;
    if (change === 'joined') this.#indexes?.occupy(this.cluster.pods.index(pod));
    else if (change === 'started' || change === 'readiness') {
      // Only the news that all are ready, or no longer so, is worth a sync.
      if (this.readyPods + this.#succeeded < this.size - (change === 'started' ? 0 : 1)) return;
      this.loop.client.spend(1);
      if (this.follower) this.requestSync();
    } else if (change === 'restarted') {
      this.#restarts++;
      this.requestSync();
    } else if (change !== 'removed' || !(previous & Mark.Settled)) this.#followEnd(pod, change, previous);
  }

  #followEnd(pod: number, change: PodChange, previous: number): void {
    if (change === 'stopped' && this.#restarts > 0) this.#restarts -= this.cluster.pods.details(pod).restarts ?? 0;
    const succeeded = this.#succeeded;
    if (!(previous & Mark.Settled || (change === 'terminating' && this.#plan.waitsForTermination)))
      this.#settle(pod, change, previous);
    if (this.#succeeded === succeeded || !this.#onlyWaits()) this.requestSync();
  }

  /** Whether a sync would find nothing to do but wait for its other pods. */
  #onlyWaits(): boolean {
    const isPlain = this.follower === undefined && this.#indexes === undefined && !this.record.isGang;
    const isUndisturbed = this.obstacle === undefined && this.verdict === undefined && this.propagation === undefined;
    return isPlain && isUndisturbed && this.activePods > 0 && this.activePods === this.wanted;
  }

  #settle(pod: number, change: PodChange, previous: number): void {
    this.loop.links.marks[pod] |= Mark.Settled;
    if (previous & Mark.Dismissed || change === 'removed') this.#indexes?.vacate(this.cluster.pods.index(pod));
    else if (this.cluster.pods.phase[pod] === PodPhase.Succeeded) this.#countSuccess(pod);
    else this.#countFailure(pod);
    this.loop.client.spend(1);
    if (!this.propagation) this.cluster.jobs.need(this.record, this.wanted);
  }

  #countSuccess(pod: number): void {
    this.#indexes?.succeed(this.cluster.pods.index(pod));
    this.#succeeded = this.#indexes?.succeeded.size ?? this.#succeeded + 1;
    this.#failuresInARow = 0;
  }

  #countFailure(pod: number): void {
    const { pods, engine } = this.cluster;
    const rules = this.#plan.spec.podFailurePolicy?.rules;
    const action = rules ? applyFailurePolicy(rules, pods, pod) : 'Count';
    if (action !== 'Ignore') this.#failed++;
    if (typeof action === 'object') this.#policyVerdict ??= action;
    else if (this.#indexes?.fail(pods.index(pod), action, engine.now)) this.#keep(pod);
    this.#failuresInARow++;
    this.#lastFailureAt = engine.now;
  }

  /** A failed pod carries its index's count of failures, so even a deleted one stays until it is replaced. */
  #keep(pod: number): void {
    const { pods } = this.cluster;
    if (this.verdict || this.propagation) return;
    pods.flags[pod] |= PodFlag.Finalizer;
    this.#kept ??= new Map();
    this.#kept.set(pods.index(pod), pod);
  }

  #letGo(index: number): void {
    const pod = this.#kept?.get(index);
    if (pod === undefined) return;
    this.#kept?.delete(index);
    this.cluster.lifecycle.removeFinalizer(pod);
  }

  #letAllGo(): void {
    for (const index of this.#kept?.keys() ?? []) this.#letGo(index);
  }

  protected override reconcilePods(): void {
    super.reconcilePods();
    if (this.verdict && this.#kept) this.#letAllGo();
  }

  protected override collect(propagation: Propagation): boolean {
    this.#letAllGo();
    return super.collect(propagation);
  }

  protected judge(): Verdict | undefined {
    if (this.#policyVerdict) return this.#policyVerdict;
    const { backoffLimit } = this.#plan;
    if (this.#failed > backoffLimit || this.#restarts >= Math.max(1, backoffLimit)) return BACKOFF_LIMIT_EXCEEDED;
    const isComplete = this.#succeeded >= (this.#completions === WORK_QUEUE ? 1 : this.#completions);
    return (
      this.#indexes?.judge(this.#completions) ?? (isComplete && this.activePods === 0 ? COMPLETIONS_REACHED : undefined)
    );
  }

  protected managePods(): void {
    if (this.#hasOldIndexes || this.activePods > this.wanted) this.#removeSurplus();
    if (this.record.isGang) this.#updateNeed();
    const indexes = this.#indexes;
    const thawsAt = indexes?.thaw(this.cluster.engine.now) ?? Infinity;
    const template = this.assignments?.[0].template ?? this.#plan.template;
    const awaited = (this.#plan.waitsForTermination ? this.terminatingPods : 0) + (indexes?.coolingCount ?? 0);
    let missing = this.wanted - this.activePods - awaited;
    if (missing > 0 && this.#isBackingOff()) this.obstacle = Cause.ControllerBackoff;
    for (; missing > 0 && this.obstacle === undefined; missing--) {
      const index = indexes ? indexes.next(this.#completions) : NO_INDEX;
      if (index === undefined) break;
      if (this.createPod(template, index)) this.#letGo(index);
    }
    if (thawsAt !== Infinity && !this.hasCome(thawsAt)) this.obstacle ??= Cause.ControllerBackoff;
  }

  #isBackingOff(): boolean {
    if (
      this.#failuresInARow === 0 ||
      this.#lastFailureAt === undefined ||
      this.#plan.spec.backoffLimitPerIndex !== undefined
    )
      return false;
    return !this.hasCome(this.#lastFailureAt + failureBackoff(this.#failuresInARow));
  }

  #removeSurplus(): void {
    const { pods } = this.cluster;
    if (this.#hasOldIndexes)
      for (const pod of this.pods(Mark.Active)) if (pods.index(pod) >= this.#completions) this.dismiss(pod);
    this.#hasOldIndexes = false;
    const surplus = Math.max(0, this.activePods - this.wanted);
    for (const pod of sortForRemoval(pods, this.pods(Mark.Active)).slice(0, surplus)) this.dismiss(pod);
  }

  /** A Job that fails counts all the pods that it still has as failed. */
  protected override stopPods(verdict: Verdict): void {
    if (this.#isStopping) return;
    this.#isStopping = true;
    const { links } = this.loop;
    for (const pod of this.pods(Mark.Active | Mark.Terminating)) {
      if (verdict.outcome === 'failed' && !links.has(pod, Mark.Settled | Mark.Dismissed)) this.#failed++;
      links.marks[pod] |= Mark.Settled;
    }
    super.stopPods(verdict);
  }

  status(): object {
    const indexes = this.#indexes;
    return {
      ...this.lifeStatus(CONDITIONS),
      active: this.activePods || undefined,
      ready: this.readyPods,
      terminating: this.terminatingPods,
      succeeded: this.#succeeded || undefined,
      failed: this.#failed - (indexes && !this.verdict ? indexes.unshownFailures : 0) || undefined,
      completedIndexes: indexes?.succeeded.size ? formatRanges(indexes.succeeded) : undefined,
      failedIndexes: indexes?.failed.size ? formatRanges(indexes.failed) : undefined,
    };
  }
}
