import { ApiObject, submissionOf } from '../cluster/api-object.ts';
import type { KindStore } from '../cluster/object-store.ts';
import { parseDuration } from '../model/duration.ts';
import type { WorkloadManifest } from '../model/kueue.ts';
import { DirectWorkloads } from './direct-workloads.ts';
import type { Kueue } from './kueue.ts';
import { workloadStatus } from './status/workload-status.ts';
import type { Workload } from './workload.ts';

/** Workloads as API objects. One made for a job is stored only if a report or a step could look at it. */
export class WorkloadObjects {
  readonly #kueue: Kueue;
  readonly #store: KindStore<WorkloadManifest>;
  readonly #workloads = new Map<ApiObject, Workload>();
  readonly #areTargeted: boolean;

  constructor(kueue: Kueue) {
    const { objects, spec } = kueue.cluster;
    const direct = new DirectWorkloads(kueue);
    this.#kueue = kueue;
    this.#store = objects.of('Workload');
    this.#areTargeted = spec.timeline.some(({ action }) =>
      ('targets' in action ? action.targets : action.manifests).some(({ kind }) => kind === 'Workload'),
    );
    this.#store.watch({
      added: (object) => direct.add(object),
      updated: (object, previous) => this.#updated(object, previous),
      deleted: (object) => this.#deleted(object),
      status: (object) => {
        const workload = this.#workloads.get(object);
        return workload && workloadStatus(workload, kueue);
      },
    });
  }

  workloadOf(object: ApiObject): Workload | undefined {
    return this.#workloads.get(object);
  }

  publish(workload: Workload): void {
    const { owner, sequence, createdAt, draws } = workload;
    if (!owner.submitted && !this.#areTargeted && !this.#kueue.cluster.keepsFinished) return;
    workload.object = owner.submitted;
    if (!workload.object) {
      const metadata = { ...owner.metadata(), namespace: workload.namespace };
      const manifest = { apiVersion: 'kueue.x-k8s.io/v1beta2', kind: 'Workload', metadata, spec: specOf(workload) };
      workload.object = new ApiObject(submissionOf(manifest, draws), sequence, createdAt);
      this.#store.add(workload.object);
    }
    this.#workloads.set(workload.object, workload);
  }

  /** Kueue has changed its spec. */
  refresh(workload: Workload): void {
    const { object } = workload;
    if (object) object.manifest = { ...object.manifest, spec: specOf(workload) };
  }

  finished(workload: Workload): void {
    const { object, owner } = workload;
    if (!object) return;
    if (owner.submitted) this.#kueue.cluster.forgetObject(object);
    if (!this.#store.has(object)) this.#workloads.delete(object);
    this.#afterRetention('afterFinished', () => this.withdraw(workload));
  }

  expireDeactivated(workload: Workload): void {
    const since = this.#kueue.cluster.engine.now;
    this.#afterRetention('afterDeactivatedByKueue', () => {
      if (!workload.isActive && workload.setbacks?.evictedAt === since) workload.owner.expire?.();
    });
  }

  withdraw({ object }: Workload): void {
    if (!object) return;
    this.#workloads.delete(object);
    object.isDeleted = true;
    this.#store.remove(object);
  }

  #afterRetention(policy: 'afterFinished' | 'afterDeactivatedByKueue', expire: () => void): void {
    const { config, gates, cluster } = this.#kueue;
    const period = config.objectRetentionPolicies?.workloads?.[policy];
    if (period !== undefined && gates.ObjectRetentionPolicies)
      cluster.engine.call(cluster.engine.now + parseDuration(period), expire, 'housekeeping');
  }

  #updated(object: ApiObject<WorkloadManifest>, previous: WorkloadManifest): void {
    const { workloads } = this.#kueue;
    const workload = this.#workloads.get(object);
    if (!workload) return;
    const {
      active = true,
      queueName = '',
      priority = 0,
      priorityClassRef,
      maximumExecutionTimeSeconds,
    } = object.manifest.spec;
    const isEdited = (['queueName', 'priority', 'maximumExecutionTimeSeconds'] as const).some(
      (field) => object.manifest.spec[field] !== previous.spec[field],
    );
    if (active) workloads.activate(workload);
    else workloads.deactivate(workload);
    if (isEdited)
      workloads.update(workload, {
        ...workload.template,
        queueName,
        priority,
        priorityClassRef,
        maximumExecutionTimeSeconds,
      });
  }

  #deleted(object: ApiObject<WorkloadManifest>): void {
    const workload = this.#workloads.get(object);
    if (!workload || workload.phase === 'Finished') return;
    if (workload.phase === 'Admitted' && !workload.isEvicted) workload.owner.stop(workload);
    this.#kueue.workloads.delete(workload);
    workload.owner.deleted?.(workload);
  }
}

function specOf({ template, podSets, isActive }: Workload): WorkloadManifest['spec'] {
  const { queueName, priority, priorityClassRef, maximumExecutionTimeSeconds } = template;
  return {
    active: isActive,
    podSets: podSets.map(({ name, count, minCount, topologyRequest, template: { metadata, spec } }) => ({
      name,
      count,
      minCount,
      topologyRequest,
      template: { metadata, spec },
    })),
    queueName,
    priority,
    priorityClassRef,
    maximumExecutionTimeSeconds,
  };
}
