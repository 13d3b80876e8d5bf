import type { ApiObject } from '../../cluster/api-object.ts';
import type { PodSet } from '../../cluster/batch-job.ts';
import type { PodTemplate, PodTemplates } from '../../cluster/pod-template.ts';
import type { Job, JobSpec } from '../../model/batch.ts';
import { type Count, type Draws, numberOf } from '../../model/draws.ts';
import { annotationOf } from '../../model/meta.ts';

export const DEFAULT_BACKOFF_LIMIT = 6;

/** A Job's spec with its defaults, worked out once for all the Jobs that share a manifest. */
export class JobPlan {
  readonly spec: JobSpec;
  readonly template: PodTemplate;
  readonly parallelism: Count;
  /** Absent for a work queue, which ends once any pod has succeeded. */
  readonly completions: Count | undefined;
  readonly backoffLimit: number;
  readonly isGang: boolean;
  /** Under partial admission, its completions shrink with its parallelism. */
  readonly completesWhatIsAdmitted: boolean;
  /** A deleted pod counts, and is replaced, only once it has stopped. */
  readonly waitsForTermination: boolean;
  readonly #podSets = new Map<Count, readonly PodSet[]>();

  constructor({ metadata, spec }: Job, templates: PodTemplates) {
    this.spec = spec;
    this.template = templates.compile(spec.template, metadata.namespace ?? '', metadata);
    this.parallelism = spec.parallelism ?? 1;
    this.completions = spec.completions ?? (spec.parallelism === undefined ? 1 : undefined);
    this.backoffLimit =
      spec.backoffLimit ?? (spec.backoffLimitPerIndex === undefined ? DEFAULT_BACKOFF_LIMIT : Infinity);
    this.isGang = [metadata, spec.template.metadata].some((holder) => annotationOf(holder, 'kubecast/gang') === 'true');
    this.completesWhatIsAdmitted =
      annotationOf(metadata, 'kueue.x-k8s.io/job-completions-equal-parallelism') === 'true';
    this.waitsForTermination = spec.podReplacementPolicy === 'Failed' || spec.podFailurePolicy !== undefined;
  }

  podSets(draws: Draws): readonly PodSet[] {
    const { parallelism, completions = parallelism } = this;
    const count =
      completions === parallelism ? parallelism : Math.min(numberOf(parallelism, draws), numberOf(completions, draws));
    let podSets = this.#podSets.get(count);
    if (!podSets) {
      podSets = [{ name: 'main', count, template: this.template }];
      this.#podSets.set(count, podSets);
    }
    return podSets;
  }
}

export class JobPlans {
  readonly #templates: PodTemplates;
  readonly #plans = new WeakMap<Job, JobPlan>();

  constructor(templates: PodTemplates) {
    this.#templates = templates;
  }

  of({ manifest }: ApiObject<Job>): JobPlan {
    let plan = this.#plans.get(manifest);
    if (!plan) {
      plan = new JobPlan(manifest, this.#templates);
      this.#plans.set(manifest, plan);
    }
    return plan;
  }
}
