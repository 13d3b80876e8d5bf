import { Checks, invalid } from '../../admission/checks.ts';
import { type PodWebhook, Refusal, type Webhook } from '../../cluster/api-admission.ts';
import type { ApiObject } from '../../cluster/api-object.ts';
import type { PodOwner } from '../../cluster/pod-owner.ts';
import { Gate } from '../../cluster/pod-table.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import { NO_DRAWS } from '../../model/draws.ts';
import { isFields } from '../../model/fields.ts';
import type { Manifest } from '../../model/meta.ts';
import { NO_RANK } from '../topology/seating.ts';
import type { Context } from './context.ts';
import type { JobIntegration } from './job-integration.ts';
import { checkObject, checkUpdate, type Standing } from './object-checks.ts';
import type { PodIntegration } from './pod-integration.ts';
import { parentOf } from './pod-rules.ts';
import { checkPod } from './validation.ts';

function denial(kind: string, checks: Checks): Refusal | undefined {
  const faults = checks.faults(NO_DRAWS);
  if (!faults) return undefined;
  return new Refusal(
    'Forbidden',
    () => `admission webhook "v${kind.toLowerCase()}.kb.io" denied the request: ${faults}`,
  );
}

/** Kueue's admission webhooks for the kinds that it integrates. What a live cluster holds has passed them already. */
export class IntegrationWebhooks implements Webhook, PodWebhook {
  readonly #context: Context;
  readonly #jobs: JobIntegration;
  readonly #pods: PodIntegration | undefined;
  /** For new objects and pods; `false` where there is nothing to refuse. */
  readonly #verdicts = new WeakMap<Manifest | PodTemplate, Refusal | false>();

  constructor(context: Context, jobs: JobIntegration, pods: PodIntegration | undefined) {
    this.#context = context;
    this.#jobs = jobs;
    this.#pods = pods;
  }

  validateObject(manifest: Manifest, previous?: ApiObject): Refusal | undefined {
    let verdict = this.#verdicts.get(manifest);
    if (verdict === false && !previous) return undefined;
    const { policy } = this.#context;
    const { kind, metadata } = manifest;
    const isManaged =
      policy.integrates(kind) && policy.queueOf(metadata.labels ?? {}, metadata.namespace ?? '') !== undefined;
    const isChecked = policy.integrates(kind) && !metadata.creationTimestamp;
    verdict ??= (isChecked && denial(kind, checkObject(manifest, isManaged))) || false;
    this.#verdicts.set(manifest, verdict);
    if (verdict || !previous || !policy.integrates(kind)) return verdict || undefined;
    return denial(kind, checkUpdate(manifest, previous, this.#standingOf(previous, isManaged)));
  }

  #standingOf(object: ApiObject, isManaged: boolean): Standing {
    const { cluster, policy } = this.#context;
    const job = this.#jobs.find(object)?.batchJob;
    const status = cluster.objects.of(object.kind).statusOf(object);
    const { readyReplicas = 0, replicas = 0 } = isFields(status) ? status : {};
    return {
      isIdle: job ? job.isSuspended : readyReplicas === 0,
      isManaged,
      mayDropQueue: job !== undefined && !policy.hasDefaultQueue(object.namespace),
      hasPods: replicas !== 0,
    };
  }

  validatePod(template: PodTemplate, { object }: PodOwner): Refusal | undefined {
    if (!this.#pods || template.metadata.creationTimestamp) return undefined;
    let verdict = this.#verdicts.get(template);
    if (verdict === undefined) {
      const checks = new Checks();
      checkPod(checks, template.metadata);
      verdict = denial('Pod', checks) ?? false;
      this.#verdicts.set(template, verdict);
    }
    if (verdict || !template.spec.nodeName || (object && this.#jobs.find(object)?.queueName !== undefined))
      return verdict || undefined;
    if (this.#pods.rules.of(template, parentOf(object)).queueName === undefined) return undefined;
    return invalid('Pod', 'spec.nodeName: Forbidden: cannot be set until all schedulingGates have been cleared');
  }

  mutatePod(pod: number): void {
    const { cluster, ungater } = this.#context;
    const { pods } = cluster;
    const { object } = pods.owner[pod];
    // The twin of a manager's pod has its Workload already.
    if (!object && pods.job(pod)?.clusterName !== undefined) {
      pods.setGates(pod, pods.gates(pod) | Gate.KueueAdmission);
      return;
    }
    if (!this.#pods && !ungater.isInUse) return;
    const job = object?.job && this.#jobs.find(object);
    if (job?.queueName === undefined) this.#pods?.gate(pod);
    else ungater.seat(pod, job.seating, pods.podSet(pod), Math.max(NO_RANK, pods.index(pod)));
  }
}
