import type { ApiObject } from '../cluster/api-object.ts';
import type { JobRecord } from '../cluster/job-record.ts';
import { Alarm } from '../engine/alarm.ts';
import { numberOf } from '../model/draws.ts';
import type { WorkloadManifest } from '../model/kueue.ts';
import type { ObjectMeta } from '../model/meta.ts';
import { objectKey } from '../model/object-key.ts';
import { NO_INDEX } from '../model/scenario.ts';
import type { Kueue } from './kueue.ts';
import type { Workload, WorkloadOwner, WorkloadTemplate } from './workload.ts';

/** Workloads that users submit themselves, and those in a dump whose job is not there. */
export class DirectWorkloads {
  readonly #kueue: Kueue;
  readonly #templates = new WeakMap<WorkloadManifest, WorkloadTemplate>();
  #work: Set<string> | undefined = undefined;

  constructor(kueue: Kueue) {
    const { cluster } = kueue;
    this.#kueue = kueue;
    cluster.watch({
      submissionRejected: (submission) => {
        if (submission.template.manifest.kind === 'Workload')
          cluster.jobs.end(cluster.jobs.open(submission, cluster.spec), 'rejected');
      },
    });
  }

  add(object: ApiObject<WorkloadManifest>): void {
    const { cluster, workloads } = this.#kueue;
    const { manifest, template: source, draws, index } = object;
    const isDumped = manifest.metadata.creationTimestamp !== undefined;
    if (isDumped && this.#isOwned(manifest)) {
      cluster.objects.of('Workload').remove(object);
      return;
    }
    const template = this.#templateOf(manifest);
    const longest = (phase: 'startup' | 'duration' | 'checkpoint') =>
      Math.max(...template.podSets.map((podSet) => numberOf(podSet.template.timing[phase], draws)));
    const duration = longest('duration');
    const name = index === NO_INDEX ? object.name : undefined;
    const job = cluster.jobs.open({ template: source, draws, index, name }, cluster.spec);
    job.duration = duration === Infinity ? 0 : duration;
    job.checkpoint = longest('checkpoint');
    object.job = job;
    const startup = isDumped || duration !== Infinity || longest('startup') > 0 ? longest('startup') : undefined;
    workloads.create(template, draws, new Runner(this.#kueue, object, job, startup, duration), manifest);
  }

  /** Its job is in the dump too, and takes it over. */
  #isOwned({ metadata }: WorkloadManifest): boolean {
    const { objects } = this.#kueue.cluster.spec;
    this.#work ??= new Set(objects.map(({ template: { manifest } }) => objectKey(manifest.kind, manifest.metadata)));
    return (metadata.ownerReferences ?? []).some(({ kind, name }) =>
      this.#work?.has(objectKey(kind, { ...metadata, name })),
    );
  }

  #templateOf(manifest: WorkloadManifest): WorkloadTemplate {
    const known = this.#templates.get(manifest);
    if (known) return known;
    const { cluster, gates } = this.#kueue;
    const { metadata, spec } = manifest;
    const { namespace = '' } = metadata;
    const { queueName = '', priority = 0, priorityClassRef, maximumExecutionTimeSeconds } = spec;
    const podSets = spec.podSets.map(({ name = 'main', template, count = 1, minCount, topologyRequest }) => ({
      name,
      template: cluster.templates.compile(template, namespace, metadata),
      count,
      minCount: gates.PartialAdmission ? minCount : undefined,
      topologyRequest,
    }));
    const template = { namespace, queueName, priority, priorityClassRef, maximumExecutionTimeSeconds, podSets };
    this.#templates.set(manifest, template);
    return template;
  }
}

/**
 * A Workload has no pods. One that states a duration or a start-up time is run as its own controller would run it. Any
 * other has no controller, as in a real cluster: it never gets ready, and keeps its quota after an eviction.
 */
class Runner implements WorkloadOwner {
  readonly submitted: ApiObject<WorkloadManifest>;
  readonly job: JobRecord;
  readonly #kueue: Kueue;
  readonly #startup: number | undefined;
  readonly #duration: number;
  #alarm: Alarm | undefined = undefined;
  /** The progress that its last checkpoint holds, and when it went on from there. */
  #saved = 0;
  #resumedAt = 0;

  constructor(
    kueue: Kueue,
    object: ApiObject<WorkloadManifest>,
    job: JobRecord,
    startup: number | undefined,
    duration: number,
  ) {
    this.submitted = object;
    this.job = job;
    this.#kueue = kueue;
    this.#startup = startup;
    this.#duration = duration;
  }

  metadata(): ObjectMeta & { name: string } {
    return { ...this.submitted.manifest.metadata, name: this.submitted.name };
  }

  start(workload: Workload): void {
    const { engine } = this.#kueue.cluster;
    this.#count(this.#startup === undefined ? 0 : 1, this.#startup === undefined ? 1 : 0);
    if (this.#startup === undefined) return;
    this.#alarm ??= new Alarm(engine, () => this.#advance(workload));
    this.#alarm.set(engine.now + this.#startup);
  }

  stop(workload: Workload): void {
    const { cluster, workloads } = this.#kueue;
    const { running, checkpoint } = this.job;
    const worked = cluster.engine.now - this.#resumedAt;
    if (running > 0 && checkpoint > 0) this.#saved += worked - (worked % checkpoint);
    this.#alarm?.cancel();
    if (this.#startup !== undefined) {
      this.#count(0, 0);
      workloads.stopped(workload);
    } else if (workload.isCharged && workload.isEvicted)
      cluster.warn(
        'An evicted Workload keeps its quota, as no job stops it. Annotate it with kubecast/duration to have it run.',
      );
  }

  deleted(): void {
    this.#kueue.cluster.jobs.end(this.job, 'failed');
  }

  #advance(workload: Workload): void {
    const { cluster, workloads } = this.#kueue;
    if (this.job.running > 0) {
      if (cluster.engine.isFrozen) return;
      workloads.finish(workload, true);
      cluster.jobs.end(this.job, 'succeeded');
      return;
    }
    this.#count(0, 1);
    workloads.setPodsReady(workload, true);
    this.#resumedAt = cluster.engine.now;
    this.#alarm?.set(cluster.engine.now + this.#duration - this.#saved);
  }

  #count(starting: number, running: number): void {
    this.job.starting = starting;
    this.job.running = running;
    this.#kueue.cluster.jobs.refresh(this.job);
  }
}
