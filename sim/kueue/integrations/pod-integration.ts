import type { ApiObject } from '../../cluster/api-object.ts';
import { Phase } from '../../cluster/cluster.ts';
import type { JobRecord } from '../../cluster/job-record.ts';
import { Gate } from '../../cluster/pod-table.ts';
import { setAt } from '../../engine/columns.ts';
import { WorkQueue } from '../../engine/work-queue.ts';
import { NO_DRAWS } from '../../model/draws.ts';
import { annotationOf, type Manifest } from '../../model/meta.ts';
import { NO_INDEX } from '../../model/scenario.ts';
import { type Context, followLabels } from './context.ts';
import { type Membership, membershipOf } from './group-plans.ts';
import { KueueLabel, kueueLabel } from './labels.ts';
import type { PodContext, PodFollower, PodMarks } from './pod-follower.ts';
import { PodGroup } from './pod-group.ts';
import { type PodRule, PodRules, parentOf, SERVING_KINDS } from './pod-rules.ts';
import { QueuedPod } from './queued-pod.ts';
import { RoleNames } from './role-name.ts';

/** Queues plain pods, pod groups, and the pods of Deployments, StatefulSets and LeaderWorkerSets, by gating them. */
export class PodIntegration {
  readonly rules: PodRules;
  readonly #context: PodContext;
  /** By pod. */
  readonly #followers: (PodFollower | undefined)[] = [];
  readonly #groups = new Map<string, PodGroup>();

  constructor(context: Context) {
    const { cluster } = context;
    const queue = new WorkQueue<PodFollower>(cluster.engine, Phase.KueueControllers, (follower) => follower.sync());
    this.#context = { ...context, roleNames: new RoleNames(), requestSync: (follower) => queue.add(follower) };
    this.rules = new PodRules(context);
    const changed = (pod: number) => this.#note(pod, false);
    cluster.watch({
      podCreated: changed,
      podUpdated: changed,
      podStarted: changed,
      podReadinessChanged: changed,
      podTerminating: changed,
      podStopped: changed,
      podRemoved: (pod) => this.#note(pod, true),
    });
    for (const kind of SERVING_KINDS)
      cluster.objects.of(kind).watch({ updated: (object, previous) => this.#followQueue(object, previous) });
  }

  /** Kueue rolls a service's waiting pods over to its new queue. Here their Workloads move. */
  #followQueue(parent: ApiObject, previous: Manifest): void {
    const { cluster, kueue } = this.#context;
    const queueName = kueueLabel(parent.labels, 'Queue');
    if (!queueName || queueName === kueueLabel(previous.metadata.labels, 'Queue')) return;
    this.#followers.forEach((follower, pod) => {
      const workload = follower?.workload;
      if (workload && parentOf(cluster.pods.owner[pod].object) === parent)
        followLabels(kueue, workload, { ...workload.template, queueName });
    });
  }

  /** For a new pod that is not of a job that Kueue manages as a whole. */
  gate(pod: number): void {
    const { pods } = this.#context.cluster;
    const { template } = pods.shape[pod].admitted;
    const candidate = parentOf(pods.owner[pod].object);
    const rule = this.rules.of(template, candidate);
    if (rule.queueName === undefined) return;
    pods.setGates(pod, pods.gates(pod) | Gate.KueueAdmission);
    if (rule.isStranded) {
      this.#warnOfStranded(rule, template.namespace);
      return;
    }
    const parent = rule.isOfParent ? candidate : undefined;
    const membership = membershipOf(this.#context, pod, parent);
    if (parent && membership && membership.rank >= membership.plan.total) {
      this.#context.cluster.warn(
        `The StatefulSet ${parent.namespace}/${parent.name} was scaled beyond the size that Kueue knows, so its further pods never run.`,
      );
      return;
    }
    setAt(this.#followers, pod, membership ? this.#join(pod, membership, rule) : this.#queueAlone(pod, candidate));
  }

  /** The labels and annotations that the webhooks gave a pod. */
  marksOf(pod: number): PodMarks | undefined {
    const { pods } = this.#context.cluster;
    const follower = this.#followers.at(pod);
    if (!follower) return undefined;
    const { queueName } = this.rules.of(pods.shape[pod].admitted.template, parentOf(pods.owner[pod].object));
    const { labels, annotations } = follower.marksOf?.(pod) ?? {};
    const queue = queueName ? { [KueueLabel.Queue]: queueName } : undefined;
    return { labels: { [KueueLabel.Managed]: 'true', ...queue, ...labels }, annotations };
  }

  #warnOfStranded({ isOfParent }: PodRule, namespace: string): void {
    const why = isOfParent ? 'managedJobsNamespaceSelector leaves it out' : '`pod` is not in integrations.frameworks';
    this.#context.cluster.warn(`Kueue gates pods in the namespace "${namespace}" but never admits them, as ${why}.`);
  }

  #note(pod: number, isRemoved: boolean): void {
    const follower = pod < this.#followers.length ? this.#followers[pod] : undefined;
    if (!follower) return;
    if (isRemoved) this.#followers[pod] = undefined;
    follower.note(pod, isRemoved);
    this.#context.requestSync(follower);
  }

  #queueAlone(pod: number, parent: ApiObject | undefined): QueuedPod {
    const { pods, lifecycle } = this.#context.cluster;
    const job = pods.owner[pod].object && this.#openJob(pod, pods.name(pod));
    if (job) lifecycle.jobs.giveOwn(pod, job);
    return new QueuedPod(this.#context, this.rules, pod, parent);
  }

  #join(pod: number, membership: Membership, rule: PodRule): PodGroup {
    const { pods } = this.#context.cluster;
    const group = this.#groups.get(membership.key) ?? this.#found(pod, membership, rule);
    pods.setRecord(pod, pods.record(pod) ?? group.job);
    group.join(pod, membership, rule);
    return group;
  }

  #found(pod: number, { key, plan }: Membership, rule: PodRule): PodGroup {
    const { template } = this.#context.cluster.pods.shape[pod].admitted;
    const job = this.#openJob(pod, plan.name);
    if (job) {
      job.size = job.needed = plan.total;
      job.isGang = annotationOf(template.metadata, 'kubecast/gang') === 'true';
    }
    const dissolved = () => this.#groups.delete(key);
    const setting = { context: this.#context, rules: this.rules, namespace: template.namespace };
    const group = new PodGroup({ ...setting, plan, rule, job, dissolved }, pod);
    this.#groups.set(key, group);
    return group;
  }

  /** Opens a row in the job table for what this pod is the first of, unless the pod is part of a job already. */
  #openJob(pod: number, name: string): JobRecord | undefined {
    const { pods, jobs, lifecycle, spec } = this.#context.cluster;
    const controller = pods.owner[pod].object;
    const template = (parentOf(controller) ?? controller)?.template ?? lifecycle.submission?.template;
    if (pods.job(pod) || !template) return undefined;
    const job = jobs.open({ template, draws: NO_DRAWS, index: NO_INDEX, name }, spec);
    job.isRecurring = controller !== undefined;
    return job;
  }
}
