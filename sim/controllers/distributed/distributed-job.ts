import type { ApiObject } from '../../cluster/api-object.ts';
import type { PodSet } from '../../cluster/batch-job.ts';
import type { PodChange } from '../../cluster/pod-owner.ts';
import { PodFlag, PodPhase } from '../../cluster/pod-table.ts';
import type { PodTemplate, PodTemplates } from '../../cluster/pod-template.ts';
import { Cause } from '../../cluster/wait-clock.ts';
import type { DistributedJob } from '../../model/distributed.ts';
import { numberOf } from '../../model/draws.ts';
import { type Labels, labelOf } from '../../model/meta.ts';
import {
  BACKOFF_LIMIT_EXCEEDED,
  BatchController,
  COMPLETIONS_REACHED,
  failure,
  type Verdict,
} from '../job/batch-controller.ts';
import { failureBackoff } from '../job/failure-backoff.ts';
import { Indexes } from '../job/indexes.ts';
import { generatedName } from '../names.ts';
import type { Place } from '../pod-controller.ts';
import { Mark } from '../pod-links.ts';
import type { Loop } from '../reconciler.ts';
import { type Layout, layoutOf, type Role } from './layouts.ts';

const FIRST_SIGNAL_CODE = 128;

/** Jobs that share a manifest share its templates, and their pod sets too where they drew the same counts. */
export class SharedPodSets {
  readonly #templates: PodTemplates;
  readonly #known = new WeakMap<DistributedJob, { templates: PodTemplate[]; byCounts: Map<string, PodSet[]> }>();

  constructor(templates: PodTemplates) {
    this.#templates = templates;
  }

  of({ manifest, namespace }: ApiObject<DistributedJob>, roles: readonly Role[]): PodSet[] {
    const known = this.#known.get(manifest) ?? {
      templates: roles.map(({ template }) => this.#templates.compile(template, namespace, manifest.metadata)),
      byCounts: new Map<string, PodSet[]>(),
    };
    const counts = roles.map(({ count }) => count).join();
    const podSets =
      known.byCounts.get(counts) ??
      roles.map(({ name, count }, at) => ({ name, count, template: known.templates[at] }));
    known.byCounts.set(counts, podSets);
    this.#known.set(manifest, known);
    return podSets;
  }
}

class RoleProgress extends Indexes {
  /** Its pods that have not stopped. */
  present = 0;
  /** By the Job that they belong to. */
  readonly failures = new Map<number, number>();
  backoffUntil = 0;
}

/** Stands in for the operator of each kind: it keeps every role's pods running, as one gang, until the leaders end. */
export class DistributedJobReconciler extends BatchController<DistributedJob> {
  podSets: readonly PodSet[];
  readonly #shared: SharedPodSets;
  #layout: Layout;
  #progress: RoleProgress[];
  #failure: Verdict | undefined = undefined;
  #containerRestarts = 0;
  #restarts = 0;
  #wasUpdated = false;

  constructor(object: ApiObject<DistributedJob>, loop: Loop, shared: SharedPodSets) {
    super(object, loop);
    this.#shared = shared;
    this.#layout = layoutOf(object.manifest, object.draws);
    this.podSets = shared.of(object, this.#layout.roles);
    this.#progress = this.podSets.map(() => new RoleProgress());
    this.record.isGang = true;
  }

  protected get runPolicy(): Layout['runPolicy'] {
    return this.#layout.runPolicy;
  }

  get arePodsReady(): boolean {
    return this.readyPods >= this.#needed;
  }

  #left(podSet: number): number {
    const { count, completions = count } = this.#layout.roles[podSet];
    return Math.max(0, completions - this.#progress[podSet].succeeded.size);
  }

  get #needed(): number {
    return this.#layout.roles.reduce((sum, { count }, podSet) => sum + Math.min(count, this.#left(podSet)), 0);
  }

  /** Kueue takes back only the quota of a JobSet's finished Jobs. */
  reclaimablePods(podSet: number): number {
    const { count, jobs } = this.#layout.roles[podSet];
    if (this.object.kind !== 'JobSet' || !jobs?.size) return 0;
    return Math.max(0, count - Math.ceil(this.#left(podSet) / jobs.size) * jobs.size);
  }

  override podName(pod: number): string {
    const { pods } = this.cluster;
    const role = this.#layout.roles.at(pods.podSet(pod));
    const name = `${this.object.name}-${role?.name}-${pods.index(pod)}`;
    return role?.jobs ? generatedName(`${name}-`, this.cluster.pods.sequence(pod)) : name;
  }

  podLabels(pod: number): Labels {
    const { pods } = this.cluster;
    return this.#layout.roles[pods.podSet(pod)]?.labels(this.object.name, pods.index(pod)) ?? {};
  }

  podLabel(pod: number, key: string): string | undefined {
    return labelOf(this.podLabels(pod), key);
  }

  selects(): boolean {
    return true;
  }

  /** A dump's pod takes the first free place in the role whose labels it has, or else in the last. */
  override placeOf(_name: string, labels: Labels): Place {
    const isRole = ([key, value]: [string, string]) =>
      /index$|-name$|cluster$/.test(key) || labelOf(labels, key) === value;
    const named = labelOf(labels, 'jobset.sigs.k8s.io/replicatedjob-name');
    const { roles } = this.#layout;
    const found = roles.findIndex((role) =>
      named ? role.name === named : Object.entries(role.labels('', 0)).every(isRole),
    );
    const podSet = found < 0 ? roles.length - 1 : found;
    return { podSet, index: this.#progress[podSet].next(Infinity) ?? 0 };
  }

  override updated(previous: DistributedJob): void {
    this.#layout = layoutOf(this.object.manifest, this.object.draws);
    this.podSets = this.#shared.of(this.object, this.#layout.roles);
    while (this.#progress.length < this.podSets.length) this.#progress.push(new RoleProgress());
    this.#wasUpdated = true;
    super.updated(previous);
  }

  protected resize(): void {
    if (!this.record.hasStarted) this.record.size = this.#needed;
    this.cluster.jobs.need(this.record, this.#needed);
  }

  protected follow(pod: number, change: PodChange | 'joined', previous: number): void {
    const { pods, jobs } = this.cluster;
    const progress = this.#progress[pods.podSet(pod)];
    if (change === 'joined') {
      progress.occupy(pods.index(pod));
      progress.present++;
    } else if (change === 'restarted') this.#countRestart(pod);
    else if (change === 'stopped' || (change === 'removed' && previous & (Mark.Active | Mark.Terminating))) {
      progress.present--;
      if (pods.phase[pod] === PodPhase.Succeeded) progress.succeeded.add(pods.index(pod));
      else if (change === 'stopped' && !(previous & Mark.Dismissed)) this.#countFailure(pod);
      progress.vacate(pods.index(pod));
      if (!this.propagation) jobs.need(this.record, this.#needed);
    }
    const wasOver = change === 'removed' && !(previous & (Mark.Active | Mark.Terminating));
    if (change !== 'joined' && change !== 'bound' && !wasOver) this.requestSync();
  }

  #countRestart(pod: number): void {
    const limit = this.#layout.roles[this.cluster.pods.podSet(pod)].jobs?.backoffLimit ?? this.runPolicy.backoffLimit;
    if (++this.#containerRestarts >= (limit ?? Infinity)) this.#failure ??= BACKOFF_LIMIT_EXCEEDED;
  }

  #countFailure(pod: number): void {
    const { pods, engine } = this.cluster;
    const progress = this.#progress[pods.podSet(pod)];
    const { jobs, count, retriesSignals } = this.#layout.roles[pods.podSet(pod)];
    if (jobs) {
      const job = Math.floor((pods.index(pod) % count) / jobs.size);
      const failures = (progress.failures.get(job) ?? 0) + 1;
      progress.failures.set(job, failures);
      progress.backoffUntil = (pods.details(pod).deletedAt ?? engine.now) + failureBackoff(failures);
      if (failures > jobs.backoffLimit) this.#failure ??= BACKOFF_LIMIT_EXCEEDED;
    } else if (pods.has(pod, PodFlag.Deleted)) return;
    else if (retriesSignals && pods.exitCode(pod) >= FIRST_SIGNAL_CODE) {
      this.#countRestart(pod);
      progress.backoffUntil = engine.now + failureBackoff(this.#containerRestarts);
    } else this.#failure ??= failure('PodFailed', `Pod ${pods.name(pod)} exited with code ${pods.exitCode(pod)}`);
  }

  protected judge(): Verdict | undefined {
    if (this.#hasSucceeded()) return COMPLETIONS_REACHED;
    if (this.#failure && this.#restarts < (this.#layout.maxRestarts ?? 0)) this.#startOver();
    return this.#failure;
  }

  /** Where the leading roles have no duration, those that have one decide. */
  #hasSucceeded(): boolean {
    const { roles, succeedsWithAny } = this.#layout;
    if (this.#progress.every(({ succeeded }) => succeeded.size === 0)) return false;
    const ends = (podSet: number) =>
      numberOf(this.podSets[podSet].template.timing.duration, this.object.draws) !== Infinity;
    const finite = [...roles.keys()].filter((podSet) => roles[podSet].count > 0 && ends(podSet));
    const leaders = finite.filter((podSet) => roles[podSet].leads);
    const deciding = leaders.length > 0 ? leaders : finite;
    const isDone = (podSet: number) => this.#left(podSet) === 0;
    return deciding.length > 0 && (succeedsWithAny ? deciding.some(isDone) : deciding.every(isDone));
  }

  #startOver(): void {
    this.#restarts++;
    this.#containerRestarts = 0;
    this.#failure = undefined;
    for (const pod of this.pods(Mark.Active)) this.dismiss(pod);
    for (const progress of this.#progress) {
      progress.truncate(0);
      progress.failures.clear();
      progress.backoffUntil = 0;
    }
    this.resize();
  }

  protected managePods(): void {
    const { pods, lifecycle } = this.cluster;
    const { roles } = this.#layout;
    const isSurplus = (pod: number) =>
      pods.index(pod) >= (roles[pods.podSet(pod)]?.completions ?? roles[pods.podSet(pod)]?.count ?? 0);
    if (this.#wasUpdated) for (const pod of this.pods(Mark.Active).filter(isSurplus)) this.dismiss(pod);
    this.#wasUpdated = false;
    lifecycle.kubelet.progress.resumeGang(this.record);
    for (let podSet = 0; podSet < roles.length && this.obstacle === undefined; podSet++) {
      const { count, completions = count } = roles[podSet];
      const { template } = this.assignments?.[podSet] ?? this.podSets[podSet];
      const progress = this.#progress[podSet];
      for (let missing = count - progress.present; missing > 0 && this.obstacle === undefined; missing--) {
        const index = progress.next(completions);
        if (index === undefined) break;
        if (this.hasCome(progress.backoffUntil)) this.createPod(template, index, podSet);
        else this.obstacle = Cause.ControllerBackoff;
      }
    }
  }

  status(): object {
    const succeeded = [this.object.kind === 'JobSet' ? 'Completed' : 'Succeeded'];
    const replicaStatuses = this.podSets.map(({ name }, podSet) => {
      const progress = this.#progress[podSet];
      return [name, { active: progress.present, succeeded: progress.succeeded.size }];
    });
    return {
      ...this.lifeStatus({ succeeded, failed: ['Failed'] }),
      restarts: this.#restarts,
      replicaStatuses: Object.fromEntries(replicaStatuses),
    };
  }
}
