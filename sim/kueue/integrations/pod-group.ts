import { uidOf } from '../../cluster/api-object.ts';
import type { JobRecord, Outcome } from '../../cluster/job-record.ts';
import { Gate, PodFlag, PodPhase } from '../../cluster/pod-table.ts';
import { NO_DRAWS, withDraws } from '../../model/draws.ts';
import type { WorkloadManifest } from '../../model/kueue.ts';
import { compareText, type OwnerReference } from '../../model/meta.ts';
import { NO_RANK, type Seating } from '../topology/seating.ts';
import type { PodSetTemplate, Workload, WorkloadOwner } from '../workload.ts';
import { warnOfMissingWorkloads } from './context.ts';
import { GroupMembers, type Role } from './group-members.ts';
import type { GroupPlan, Membership } from './group-plans.ts';
import { KueueAnnotation, KueueLabel } from './labels.ts';
import { type PodContext, type PodFollower, type PodMarks, releasePod } from './pod-follower.ts';
import type { PodRule, PodRules } from './pod-rules.ts';
import { POD_GROUP, recordedPriority } from './recorded-workloads.ts';

const MOST_ROLES = 8;

interface GroupSetting {
  context: PodContext;
  rules: PodRules;
  plan: GroupPlan;
  /** That of its first pod. */
  rule: PodRule;
  namespace: string;
  job: JobRecord | undefined;
  /** Called once it has no pods and no Workload. */
  dissolved(): void;
}

/** Pods that are admitted together: a group that users label, a StatefulSet, or one replica of a LeaderWorkerSet. */
export class PodGroup implements WorkloadOwner, PodFollower {
  readonly job: JobRecord | undefined;
  readonly #setting: GroupSetting;
  readonly #context: PodContext;
  readonly #plan: GroupPlan;
  readonly #members: GroupMembers;
  /** The ranks of the pods that wait for its admission. */
  readonly #gated = new Map<number, number>();
  #workload: Workload | undefined = undefined;
  #seating: Seating | undefined = undefined;
  #state: 'waiting' | 'running' | 'evicted' | 'stopping' = 'waiting';
  readonly #firstPod: OwnerReference;
  #isDumped = false;
  #isDissolved = false;
  /** Its pods that name another queue or total than the first did. */
  readonly #dissenters = new Set<number>();
  #wasLastPodDeleted = false;

  constructor(setting: GroupSetting, firstPod: number) {
    const { pods } = setting.context.cluster;
    this.job = setting.job;
    this.#setting = setting;
    this.#context = setting.context;
    this.#plan = setting.plan;
    this.#members = new GroupMembers(pods);
    this.#firstPod = { apiVersion: 'v1', kind: 'Pod', name: pods.name(firstPod), uid: uidOf(pods.sequence(firstPod)) };
  }

  metadata() {
    const parent = this.#plan.parent?.object;
    const owner = parent && {
      apiVersion: parent.manifest.apiVersion,
      kind: parent.kind,
      name: parent.name,
      uid: parent.uid,
    };
    return {
      name: this.#plan.name,
      namespace: this.#setting.namespace,
      annotations: { [KueueAnnotation.IsGroupWorkload]: 'true' },
      ownerReferences: [owner ?? this.#firstPod],
    };
  }

  marksOf(pod: number): PodMarks {
    const role = this.#members.roleOf(pod)?.name;
    const total = { [KueueAnnotation.GroupTotal]: String(this.#plan.total) };
    return {
      labels: { [KueueLabel.Group]: this.#plan.name },
      annotations: role ? { ...total, [KueueAnnotation.Role]: role } : total,
    };
  }

  join(pod: number, { plan, role, rank }: Membership, { queueName }: PodRule): void {
    const { pods } = this.#context.cluster;
    if (!plan.parent) pods.flags[pod] |= PodFlag.Finalizer;
    if (pods.shape[pod].admitted.template.metadata.creationTimestamp) this.#isDumped = true;
    if (!plan.parent && (plan.total !== this.#plan.total || queueName !== this.#setting.rule.queueName))
      this.#dissenters.add(pod);
    this.#members.add(pod, role);
    this.#gated.set(pod, rank);
  }

  note(pod: number, isRemoved: boolean): void {
    const { pods } = this.#context.cluster;
    if (isRemoved) this.#members.remove(pod);
    else this.#members.update(pod);
    if (isRemoved) this.#wasLastPodDeleted = pods.has(pod, PodFlag.Deleted);
    if (isRemoved || !pods.isActive(pod)) {
      this.#gated.delete(pod);
      this.#dissenters.delete(pod);
    }
    this.#updateNeed();
  }

  #updateNeed(): void {
    const { total, isServing, parent } = this.#plan;
    const needed = isServing ? Math.min(total, parent?.wantedPods() || total) : total - this.#members.succeeded;
    if (this.job) this.#context.cluster.jobs.need(this.job, needed);
  }

  get workload(): Workload | undefined {
    return this.#workload;
  }

  start(workload: Workload): void {
    this.#state = 'running';
    this.#seating = this.#context.ungater.open(workload, this.#seating);
    this.#context.requestSync(this);
  }

  stop(): void {
    this.#state = 'evicted';
    this.#seating?.close();
    this.#context.requestSync(this);
  }

  deleted(): void {
    this.#workload = undefined;
    this.#state = 'waiting';
    this.expire();
  }

  expire(): void {
    for (const pod of this.#members.list()) this.#dismiss(pod);
  }

  sync(): void {
    const workload = this.#workload;
    if (this.#isDissolved) return;
    // Finished pods that were only forgotten are still there, and keep the name of their group taken.
    const isKept = this.#plan.parent?.wantedPods() || (workload?.phase === 'Finished' && !this.#wasLastPodDeleted);
    if (this.#members.size === 0 && !isKept) this.#dissolve();
    else if (!workload) this.#enqueue();
    else if (workload.phase === 'Finished') this.#releaseAll();
    else this.#follow(workload);
  }

  #dissolve(): void {
    const { kueue } = this.#context;
    const workload = this.#workload;
    this.#workload = undefined;
    this.#seating?.close();
    if (workload) kueue.workloads.delete(workload);
    this.#endJob('failed');
    this.#isDissolved = true;
    this.#setting.dissolved();
  }

  #endJob(outcome: Outcome): void {
    if (this.job) this.#context.cluster.jobs.end(this.job, outcome);
  }

  #enqueue(): void {
    const { cluster, kueue, policy, recorded: dump } = this.#context;
    const { namespace, rule } = this.#setting;
    const members = this.#members;
    const recorded = this.#isDumped ? dump.claim(POD_GROUP, namespace, this.#plan.name) : undefined;
    if (this.#isDumped) this.#restore(recorded);
    for (const role of members.roles.values()) for (const pod of role.failed) if (!recorded) this.#release(pod);
    if (members.runnable === 0 || (!recorded && !this.#plan.isFast && members.runnable < this.#plan.total)) return;
    const podSets = this.#plan.podSets?.() ?? this.#podSetsOfMembers(recorded);
    const isInconsistent = this.#dissenters.size > 0;
    if (isInconsistent || podSets.length > MOST_ROLES) {
      const why = isInconsistent ? 'its pods name different queues or total counts' : 'it has more than 8 roles';
      cluster.warn(`Kueue makes no Workload for the pod group ${namespace}/${this.#plan.name}: ${why}.`);
      return;
    }
    const source = { namespace, queueName: rule.queueName ?? '', labels: rule.labels, podSets };
    const template = policy.templateOf(source, recordedPriority(recorded));
    if (!template) policy.retryLater(() => this.#context.requestSync(this));
    else this.#workload = kueue.workloads.create(template, NO_DRAWS, this, recorded);
  }

  /** A dump's running pods were let through long ago, and only its Workload tells of those that have succeeded. */
  #restore(recorded: WorkloadManifest | undefined): void {
    const { cluster } = this.#context;
    this.#isDumped = false;
    for (const { name, count } of recorded?.status?.reclaimablePods ?? []) this.#members.credit(name, count);
    this.#updateNeed();
    const bound = [...this.#gated.keys()].filter((pod) => cluster.pods.phase[pod] !== PodPhase.Pending);
    for (const pod of bound) cluster.lifecycle.ungate(pod, Gate.KueueAdmission);
    if (bound.length > 0 && !recorded) warnOfMissingWorkloads(cluster);
  }

  #podSetsOfMembers(recorded: WorkloadManifest | undefined): PodSetTemplate[] {
    const { pods, templates } = this.#context.cluster;
    const { total, isFast } = this.#plan;
    const runnable = this.#members.list().filter((pod) => pods.phase[pod] !== PodPhase.Failed);
    if (!this.#plan.parent) for (const pod of runnable.slice(total)) this.#dismiss(pod);
    const roles = [...this.#members.roles.values()].filter((role) => role.runnable.size > 0);
    const podSets = roles.slice(0, isFast ? 1 : undefined).map(({ name, runnable: [first, ...others] }) => {
      const { admitted, draws } = pods.shape[first];
      const podSet = this.#setting.rules.podSetOf(admitted);
      const template = templates.derive(podSet.template, { spec: withDraws(podSet.template.spec, draws) });
      const count = recorded?.spec.podSets.find((was) => was.name === name)?.count;
      return { ...podSet, name, template, count: isFast ? total : (count ?? others.length + 1) };
    });
    return podSets.sort((a, b) => compareText(a.name, b.name));
  }

  #follow(workload: Workload): void {
    const { workloads } = this.#context.kueue;
    const members = this.#members;
    if (!this.#plan.parent) for (const { name, count } of workload.podSets) this.#trim(members.roles.get(name), count);
    if (!this.#plan.isServing) {
      const hasSucceeded = members.succeeded === this.#plan.total;
      if (hasSucceeded || (members.active === 0 && members.unretriable > 0)) {
        this.#finish(workload, hasSucceeded);
        return;
      }
      const reclaimable = workload.podSets.map(({ name }) => members.roles.get(name)?.succeeded ?? 0);
      if (reclaimable.some((count, index) => count !== (workload.reclaimable?.[index] ?? 0)))
        workloads.setReclaimable(workload, reclaimable);
    }
    if (this.#state === 'running') this.#run(workload);
    else if (this.#state !== 'waiting') this.#windDown(workload);
  }

  /** Deletes the newest pods beyond a role's count, and lets go of failed ones that have been replaced. */
  #trim(role: Role | undefined, count: number): void {
    if (!role) return;
    const { runnable, failed } = role;
    if (runnable.size > count) for (const pod of [...runnable].slice(count)) this.#dismiss(pod);
    const replaced = runnable.size + failed.size - count;
    if (replaced <= 0) return;
    const { pods } = this.#context.cluster;
    const deletedAt = (pod: number) => pods.details(pod).deletedAt ?? Number.MAX_VALUE;
    const firstToGo = [...failed].sort((a, b) => deletedAt(a) - deletedAt(b) || pods.sequence(b) - pods.sequence(a));
    for (const pod of firstToGo.slice(0, replaced)) this.#release(pod);
  }

  /** Upstream reports the Workload as succeeded even if pods have failed. */
  #finish(workload: Workload, hasSucceeded: boolean): void {
    this.#seating?.close();
    this.#context.kueue.workloads.finish(workload, true);
    this.#endJob(hasSucceeded ? 'succeeded' : 'failed');
    this.#releaseAll();
  }

  #run(workload: Workload): void {
    const { podSets } = workload;
    const members = this.#members;
    for (const [pod, rank] of this.#gated) {
      const podSet = podSets.findIndex(({ name }) => name === members.roleOf(pod)?.name);
      // In a pod set group, the leader has rank 0 and its workers follow.
      const { topologyRequest, count } = podSets[podSet] ?? {};
      const hasLeader = podSets.length > 1 && count > 1 && (this.#plan.parent || topologyRequest?.podSetGroupName);
      const own = rank === NO_RANK ? NO_RANK : Math.max(NO_RANK, rank - (hasLeader ? 1 : 0));
      releasePod(this.#context, pod, workload, { seating: this.#seating, podSet, rank: own });
      if (podSet >= 0) this.#gated.delete(pod);
    }
    if (members.active === 0 && !this.#plan.parent)
      this.#context.cluster.warn(
        'A pod group has lost its pods and nothing replaces them, but it holds its quota until they are deleted.',
      );
    const areReady = members.size > 0 && members.ready === members.size;
    if (areReady !== workload.arePodsReady) this.#context.kueue.workloads.setPodsReady(workload, areReady);
  }

  /** An evicted group keeps its quota until no pod runs, apart from those that are long overdue. */
  #windDown(workload: Workload): void {
    const { cluster, kueue } = this.#context;
    const { pods, lifecycle, engine } = cluster;
    if (this.#state === 'evicted')
      for (const pod of this.#members.list()) if (pods.isActive(pod) && !this.#gated.has(pod)) lifecycle.delete(pod);
    this.#state = 'stopping';
    const isStopping = (pod: number) => {
      const { deletedAt = Infinity, gracePeriod = 0 } = pods.details(pod);
      return pods.phase[pod] === PodPhase.Running && engine.now <= deletedAt + 2 * gracePeriod;
    };
    if (this.#members.running > 0 && this.#members.list().some(isStopping)) return;
    this.#state = 'waiting';
    kueue.workloads.stopped(workload);
  }

  /** The pod no longer counts, and Kueue's finalizer no longer keeps it. */
  #release(pod: number): void {
    this.#members.remove(pod);
    this.#gated.delete(pod);
    this.#context.cluster.lifecycle.removeFinalizer(pod);
    this.#context.requestSync(this);
  }

  #dismiss(pod: number): void {
    const { pods, lifecycle } = this.#context.cluster;
    lifecycle.delete(pod);
    if (pods.phase[pod] !== PodPhase.Free) this.#release(pod);
  }

  #releaseAll(): void {
    const { pods, lifecycle } = this.#context.cluster;
    for (const pod of this.#members.list()) if (pods.has(pod, PodFlag.Finalizer)) lifecycle.removeFinalizer(pod);
  }
}
