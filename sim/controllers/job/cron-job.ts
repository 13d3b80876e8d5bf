import { Refusal } from '../../cluster/api-admission.ts';
import type { ApiObject } from '../../cluster/api-object.ts';
import type { Propagation } from '../../cluster/object-store.ts';
import { timestampOf } from '../../cluster/timestamps.ts';
import { Alarm } from '../../engine/alarm.ts';
import { type CronJob, type Job, withDefaultLabels } from '../../model/batch.ts';
import { drawerOf, type WorkTemplate } from '../../model/draws.ts';
import { MILLISECOND, MINUTE, SECOND } from '../../model/duration.ts';
import type { Manifest } from '../../model/meta.ts';
import { NO_INDEX, type Scenario } from '../../model/scenario.ts';
import { ValueError } from '../../model/value-error.ts';
import { inheritedAnnotations, Reconciler } from '../reconciler.ts';
import type { JobReconciler } from './job.ts';

const REFUSAL_RETRY = 10 * SECOND;

const isCronJob = (manifest: Manifest): manifest is CronJob => manifest.kind === 'CronJob';

/** The API server's check of a schedule. */
export function checkSchedule(scenario: Scenario, manifest: Manifest): Refusal | undefined {
  if (!isCronJob(manifest)) return undefined;
  const { schedule, timeZone } = manifest.spec;
  try {
    return void scenario.parseSchedule(schedule, timeZone);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const fault = `spec.schedule: Invalid value: "${schedule}"${timeZone ? ` in ${timeZone}` : ''}: ${error.message}`;
    return new Refusal('Invalid', (name) => `CronJob.batch "${name}" is invalid: ${fault}`);
  }
}

export class CronJobReconciler extends Reconciler<CronJob> {
  /** Oldest first. */
  #jobs: JobReconciler[] = [];
  #schedule = this.#parseSchedule();
  #template = jobTemplateOf(this.object);
  /** The next scheduled time to come, and the latest that has come but has no Job yet. */
  #next = this.#after(this.object.createdAt);
  #missed: number | undefined = undefined;
  #lastScheduledAt: number | undefined = undefined;
  /** A schedule never ends, so it keeps no run going by itself. */
  readonly #tick = new Alarm(this.cluster.engine, () => this.requestSync(), 'background');
  readonly #draw = drawerOf(
    this.object.template.variables,
    this.cluster.engine.random(`CronJob/${this.object.namespace}/${this.object.name}/jobs`),
  );

  override added(): void {
    const { namespace, name } = this.object;
    if (this.cluster.world.scenario.until === undefined)
      this.cluster.warn(
        `CronJob ${namespace}/${name} starts Jobs only while other work keeps the run going: set --until to run longer.`,
      );
    super.added();
  }

  override updated(previous: CronJob): void {
    this.#schedule = this.#parseSchedule();
    this.#template = jobTemplateOf(this.object);
    const { now } = this.cluster.engine;
    if (this.#next > now) this.#next = this.#after(now);
    super.updated(previous);
  }

  adopt(job: JobReconciler): void {
    this.#jobs.push(job);
    job.onEnd = () => this.requestSync();
  }

  #parseSchedule(): (after: number) => number {
    const { schedule, timeZone } = this.object.manifest.spec;
    return this.cluster.world.scenario.parseSchedule(schedule, timeZone);
  }

  #after(time: number): number {
    const { epoch } = this.cluster.world.scenario;
    return (this.#schedule(epoch + Math.floor(time / MILLISECOND)) - epoch) * MILLISECOND;
  }

  get #active(): JobReconciler[] {
    return this.#jobs.filter(({ outcome }) => !outcome);
  }

  protected collect(propagation: Propagation): boolean {
    this.#tick.cancel();
    return this.collectObjects(
      this.#jobs.map(({ object }) => object),
      propagation,
    );
  }

  protected reconcile(): void {
    const { spec } = this.object.manifest;
    const { now } = this.cluster.engine;
    this.#trimHistory('succeeded', spec.successfulJobsHistoryLimit ?? 3);
    this.#trimHistory('failed', spec.failedJobsHistoryLimit ?? 1);
    this.#jobs = this.#jobs.filter(({ object }) => !object.isDeleted);
    for (; this.#next <= now; this.#next = this.#after(this.#next)) this.#missed = this.#next;
    this.#tick.set(spec.suspend ? Infinity : this.#next);
    const due = this.#missed;
    if (due === undefined || spec.suspend || now > due + (spec.startingDeadlineSeconds ?? Infinity) * SECOND) return;
    if (spec.concurrencyPolicy === 'Forbid' && this.#active.length > 0) return;
    if (spec.concurrencyPolicy === 'Replace') for (const { object } of this.#active) this.cluster.deleteObject(object);
    this.#createJob(due);
  }

  #createJob(due: number): void {
    const { cluster, object } = this;
    const name = `${object.name}-${Math.floor((cluster.world.scenario.epoch * MILLISECOND + due) / MINUTE)}`;
    const draws = [...object.draws];
    this.#draw(draws);
    const job = cluster.createObject({ template: this.#template, draws, index: NO_INDEX, name }, object);
    if (job instanceof Refusal && job.reason !== 'AlreadyExists') {
      if (cluster.takesNotes) this.note('FailedCreate', `Error creating job: ${job.message(name)}`, 'Warning');
      this.#tick.set(Math.min(this.#next, cluster.engine.now + REFUSAL_RETRY));
      return;
    }
    this.#missed = undefined;
    this.#lastScheduledAt = due;
    if (cluster.takesNotes) this.note('SuccessfulCreate', `Created job ${name}`);
  }

  #trimHistory(outcome: 'succeeded' | 'failed', limit: number): void {
    const ended = this.#jobs.filter((job) => job.outcome === outcome && !job.object.isDeleted);
    for (const { object } of ended.slice(0, Math.max(0, ended.length - limit))) this.cluster.deleteObject(object);
  }

  status(): object {
    const active = this.#active.map(({ object: { name, namespace } }) => ({
      apiVersion: 'batch/v1',
      kind: 'Job',
      name,
      namespace,
    }));
    return {
      active: active.length > 0 ? active : undefined,
      lastScheduleTime:
        this.#lastScheduledAt === undefined ? undefined : timestampOf(this.cluster, this.#lastScheduledAt),
    };
  }
}

export function jobTemplateOf(cronJob: ApiObject<CronJob>): WorkTemplate {
  const { name, namespace, template } = cronJob;
  const { metadata, spec } = cronJob.manifest.spec.jobTemplate;
  const annotations = { ...inheritedAnnotations(cronJob), ...metadata?.annotations };
  const manifest: Job = {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, namespace, labels: metadata?.labels, annotations },
    spec,
  };
  return { ...template, manifest: withDefaultLabels(manifest) };
}
