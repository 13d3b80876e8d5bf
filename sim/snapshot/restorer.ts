import { Refusal } from '../cluster/api-admission.ts';
import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { timingOf } from '../cluster/timing.ts';
import { DISTRIBUTED_KINDS, isDistributed, layoutOf } from '../controllers/distributed/layouts.ts';
import { PodController } from '../controllers/pod-controller.ts';
import type { WorkloadControllers } from '../controllers/workload-controllers.ts';
import type { Input } from '../engine/engine.ts';
import type { DistributedJob } from '../model/distributed.ts';
import { samplerOf } from '../model/distribution.ts';
import type { WorkTemplate } from '../model/draws.ts';
import { formatDuration } from '../model/duration.ts';
import { isKind } from '../model/kinds.ts';
import { compareText, type Manifest } from '../model/meta.ts';
import { isPod, isStaticPod, type Pod, type PodTemplateSpec } from '../model/pod.ts';
import type { Snapshot, Submission } from '../model/scenario.ts';
import { controllerReference, Dump, hasStopped } from './dump.ts';
import { recordedRunTimes, recordedStartups } from './recorded-times.ts';
import { restorePod } from './restore-pod.ts';

/** Owners come before what they own. Kueue's Workloads come first of all, for their jobs to find. */
const KIND_ORDER = ['Workload', 'CronJob', 'Deployment'];
/** These are simulated whole, without the Jobs, StatefulSets or RayClusters that their operators make. */
const WHOLE_KINDS = new Set([...DISTRIBUTED_KINDS, 'LeaderWorkerSet']);
const ENDINGS = new Set(['Complete', 'Completed', 'Succeeded', 'Failed', 'Finished']);

function hasEnded(manifest: Manifest & Pick<DistributedJob, 'status'>): boolean {
  if (isPod(manifest)) return hasStopped(manifest);
  const { conditions = [], jobDeploymentStatus = '' } = manifest.status ?? {};
  return (
    ENDINGS.has(jobDeploymentStatus) || conditions.some(({ type, status }) => status === 'True' && ENDINGS.has(type))
  );
}

/** Whether it is meant to end. A pod of an operator that is not simulated is load, whatever its restart policy. */
function isFiniteWork(manifest: Manifest): boolean {
  const owner = controllerReference(manifest)?.kind;
  if (isPod(manifest)) return (manifest.spec.restartPolicy ?? 'Always') !== 'Always' && (owner ?? 'Job') === 'Job';
  if (manifest.kind === 'Workload') return !owner || owner === 'Job';
  return manifest.kind === 'Job' || (isDistributed(manifest) && manifest.kind !== 'RayCluster');
}

const makesFiniteWork = (manifest: Manifest) => manifest.kind === 'CronJob' || isFiniteWork(manifest);

function hasDuration(manifest: Manifest): boolean {
  const templates: PodTemplateSpec[] = isPod(manifest) ? [manifest] : [];
  if (isKind(manifest, 'Job')) templates.push(manifest.spec.template);
  if (isKind(manifest, 'CronJob')) templates.push(manifest.spec.jobTemplate.spec.template);
  if (isDistributed(manifest)) templates.push(...layoutOf(manifest, []).roles.map(({ template }) => template));
  const isStated = manifest.metadata.annotations?.['kubecast/duration'] !== undefined;
  return isStated || templates.some((template) => timingOf(template, undefined).duration !== Infinity);
}

/** A job that has not ended, and of which nothing says how long it runs. */
export function isOpenEnded(manifest: Manifest): boolean {
  return !manifest.invalid && isFiniteWork(manifest) && !hasEnded(manifest) && !hasDuration(manifest);
}

function compareDumped(a: Manifest, b: Manifest): number {
  return (
    (KIND_ORDER.indexOf(a.kind) >>> 0) - (KIND_ORDER.indexOf(b.kind) >>> 0) ||
    compareText(a.metadata.creationTimestamp ?? '', b.metadata.creationTimestamp ?? '') ||
    compareText(a.metadata.namespace ?? '', b.metadata.namespace ?? '') ||
    compareText(a.metadata.name, b.metadata.name)
  );
}

/** Brings a dump's work back in one step at time 0, so that no controller sees an owner without its pods. */
export class Restorer implements Input {
  time = 0;
  readonly order = -1;
  readonly dump: Dump;
  readonly #cluster: Cluster;
  readonly #snapshot: Snapshot;
  readonly #controllers: WorkloadControllers;
  readonly #submissionOf: (template: WorkTemplate) => Submission;
  readonly #objects = new Map<Manifest, ApiObject>();

  constructor(
    cluster: Cluster,
    snapshot: Snapshot,
    controllers: WorkloadControllers,
    submissionOf: (template: WorkTemplate) => Submission,
  ) {
    this.dump = new Dump(cluster.spec.objects);
    this.#cluster = cluster;
    this.#snapshot = snapshot;
    this.#controllers = controllers;
    this.#submissionOf = submissionOf;
  }

  deliver(): void {
    this.time = Infinity;
    const kept = [...this.dump.templates.values()]
      .filter(({ manifest }) => this.#isKept(manifest))
      .sort((a, b) => compareDumped(a.manifest, b.manifest));
    const [startups, runTimes] = [recordedStartups(this.dump), recordedRunTimes(this.dump)];
    for (const template of kept) {
      const { manifest } = template;
      if (isPod(manifest)) continue;
      // A CronJob's future Jobs would otherwise never end, and pile up.
      const runTime = manifest.kind === 'CronJob' && !hasDuration(manifest) ? runTimes.get(manifest) : undefined;
      this.#restoreObject(template, startups.get(manifest), runTime ?? this.#remaining(manifest));
    }
    const missingKinds = new Set<string>();
    for (const template of kept)
      if (isPod(template.manifest)) this.#restorePod(template, template.manifest, missingKinds);
    if (missingKinds.size > 0)
      this.#cluster.warn(
        `Some pods of the dump belong to an owner that is not in it or not simulated (${[...missingKinds].sort().join(', ')}). They stay as load, and nothing replaces them.`,
      );
  }

  /** What stands for its owner in the simulation. */
  #ownerOf(manifest: Manifest): Manifest | undefined {
    const line = this.dump.ancestors(manifest);
    return line.findLast(({ kind }) => WHOLE_KINDS.has(kind)) ?? line[0];
  }

  #isKept(manifest: Manifest): boolean {
    const owner = this.#ownerOf(manifest);
    const isPart =
      owner !== undefined && WHOLE_KINDS.has(owner.kind) && !isPod(manifest) && manifest.kind !== 'Workload';
    const drops = this.#snapshot.jobs === 'drop';
    if (isPart || hasEnded(manifest) || (drops && makesFiniteWork(manifest))) return false;
    // A pod that outlives its job, as a training job's workers can, still takes room.
    return !owner || !isFiniteWork(owner) || (hasEnded(owner) ? isPod(manifest) : !drops);
  }

  /** A job's pods share one draw, from a stream of the job's own. */
  #remaining(manifest: Manifest | undefined): number {
    const { remaining } = this.#snapshot;
    if (!remaining || !manifest || !makesFiniteWork(manifest) || hasDuration(manifest)) return Infinity;
    const { namespace, name } = manifest.metadata;
    return samplerOf(remaining, this.#cluster.engine.random(`remaining/${manifest.kind}/${namespace}/${name}`))();
  }

  #restoreObject(template: WorkTemplate, startup: number | undefined, duration: number): void {
    const { metadata, kind } = template.manifest;
    const annotations = {
      ...(startup !== undefined && { 'kubecast/startup': formatDuration(startup) }),
      ...(duration !== Infinity && { 'kubecast/duration': formatDuration(duration) }),
      ...metadata.annotations,
    };
    const manifest = { ...template.manifest, metadata: { ...metadata, annotations } };
    const owner = this.#ownerOf(template.manifest);
    const object = this.#cluster.createObject(
      this.#submissionOf({ ...template, manifest }),
      owner && this.#objects.get(owner),
    );
    if (object instanceof Refusal)
      this.#cluster.warn(
        `${kind} ${metadata.namespace}/${metadata.name} of the dump is left out: ${object.message(metadata.name)}`,
      );
    else this.#objects.set(template.manifest, object);
  }

  #restorePod(template: WorkTemplate, manifest: Pod, missingKinds: Set<string>): void {
    const owner = this.#ownerOf(manifest);
    const object = owner && this.#objects.get(owner);
    const reconciler = object && this.#controllers.reconcilerOf(object);
    const controller = reconciler instanceof PodController ? reconciler : undefined;
    const ownerKind = controllerReference(manifest)?.kind;
    const isStatic = isStaticPod(manifest.metadata);
    const isOwnJob = !controller && !isStatic && (!ownerKind || isFiniteWork(manifest));
    if (ownerKind && !owner && !isStatic) missingKinds.add(ownerKind);
    const remaining = hasDuration(manifest) ? Infinity : this.#remaining(controller ? owner : manifest);
    const submission = isOwnJob ? this.#submissionOf(template) : undefined;
    restorePod(this.#cluster, { manifest, controller, submission, remaining });
  }
}
