import type { PodSet } from '../../cluster/batch-job.ts';
import type { TrainingJob } from '../../model/distributed.ts';
import { type Draws, numberOf } from '../../model/draws.ts';
import { isKind } from '../../model/kinds.ts';
import type { WorkloadManifest } from '../../model/kueue.ts';
import { annotationOf, type Manifest } from '../../model/meta.ts';
import { isSame } from '../../model/same.ts';
import { topologyRequestOf } from '../topology/topology-request.ts';
import type { PodSetTemplate, WorkloadTemplate } from '../workload.ts';
import type { Context } from './context.ts';
import { KueueAnnotation, parseInteger } from './labels.ts';
import type { Priority } from './policy.ts';
import type { QueuedJob } from './queued-job.ts';
import { beforeAdmission, recordedPriority } from './recorded-workloads.ts';

interface Entry {
  version: number;
  original: WorkloadTemplate | undefined;
  template: WorkloadTemplate;
}

/** Whether a Workload still describes its job, by the parts that Kueue compares. */
export function areEquivalent(a: WorkloadTemplate, b: WorkloadTemplate, draws: Draws): boolean {
  const outline = ({ maximumExecutionTimeSeconds, podSets }: WorkloadTemplate) => [
    maximumExecutionTimeSeconds,
    podSets.map(({ count, minCount, template: { spec } }) => [
      [numberOf(count, draws), minCount],
      [spec.tolerations, spec.initContainers, spec.containers],
    ]),
  ];
  return isSame(outline(a), outline(b));
}

function hasRunPolicy(manifest: Manifest): manifest is TrainingJob {
  return manifest.apiVersion.startsWith('kubeflow.org/');
}

/** Makes the spec of a job's Workload, once for all the jobs that share a manifest. */
export class JobTemplates {
  readonly #context: Context;
  /** A controller keeps one list of pod sets for each manifest. */
  readonly #entries = new WeakMap<readonly PodSet[], Entry>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Undefined while its priority class is missing. */
  of(job: QueuedJob, recorded?: WorkloadManifest): WorkloadTemplate | undefined {
    if (recorded) return this.#make(job, recordedPriority(recorded), recorded);
    const { version } = this.#context.policy;
    const { podSets } = job.batchJob;
    const original = job.copyWatcher?.original;
    const entry = this.#entries.get(podSets);
    if (entry?.version === version && entry.original === original && entry.template.queueName === job.queueName)
      return entry.template;
    const template = this.#make(job, original);
    if (template) this.#entries.set(podSets, { version, original, template });
    return template;
  }

  asWritten(job: QueuedJob, priority: Priority | undefined): WorkloadTemplate | undefined {
    return this.#make(job, priority);
  }

  #make({ batchJob, queueName = '' }: QueuedJob, priority?: Priority, recorded?: WorkloadManifest) {
    const { cluster, policy } = this.#context;
    const { manifest, namespace, labels } = batchJob.object;
    const minCount = isKind(manifest, 'Job')
      ? parseInteger(annotationOf(manifest.metadata, KueueAnnotation.MinParallelism))
      : undefined;
    const podSets = batchJob.podSets.map((own): PodSetTemplate => {
      const was = recorded?.spec.podSets.find(({ name = 'main' }) => name === own.name);
      const template = was ? beforeAdmission(cluster.templates, own.template, was) : own.template;
      const topologyRequest = topologyRequestOf(template.metadata);
      return { name: own.name, template, count: was?.count ?? own.count, minCount, topologyRequest };
    });
    const priorityClassName = hasRunPolicy(manifest)
      ? manifest.spec.runPolicy?.schedulingPolicy?.priorityClass
      : undefined;
    return policy.templateOf({ namespace, queueName, labels, podSets, priorityClassName }, priority);
  }
}
