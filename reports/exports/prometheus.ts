import type { Observer } from '../../sim/cluster/events.ts';
import { PodPhase } from '../../sim/cluster/pod-table.ts';
import type { Components } from '../../sim/components.ts';
import type { ClusterQueue } from '../../sim/kueue/cluster-queue.ts';
import type { Quota } from '../../sim/kueue/quota.ts';
import type { Eviction, Workload } from '../../sim/kueue/workload.ts';
import { SECOND } from '../../sim/model/duration.ts';
import type { Simulation } from '../../sim/simulation.ts';
import { addTo, entryOf } from '../maps.ts';
import type { ResultKind } from '../results-folder.ts';
import { type Family, type Labels, type Metric, Registry } from './prometheus-text.ts';

export const PROMETHEUS_FILE: ResultKind = { name: 'metrics.prom', begins: '# HELP kubecast_simulated_seconds ' };

const doubling = (first: number, count: number) => Array.from({ length: count }, (_, step) => first * (1 << step));
const counter = (help: string): Family => ({ type: 'counter', help });
const gauge = (help: string): Family => ({ type: 'gauge', help });
const kueueWait = (help: string): Family => ({ type: 'histogram', help, buckets: [1, ...doubling(2.5, 13)] });

/** Upstream's names, labels and buckets. */
const FAMILIES = {
  kubecast_simulated_seconds: gauge('The simulated time at which these metrics stand.'),
  kueue_quota_reserved_workloads_total: counter('Quota reservations.'),
  kueue_admitted_workloads_total: counter('Admissions, those after a requeue included.'),
  kueue_evicted_workloads_total: counter('Evictions of workloads.'),
  kueue_preempted_workloads_total: counter('Workloads that this queue preempted.'),
  kueue_quota_reserved_wait_time_seconds: kueueWait('From creation or the last requeue to quota reservation.'),
  kueue_admission_wait_time_seconds: kueueWait('From creation or the last requeue to admission.'),
  kueue_admission_checks_wait_time_seconds: kueueWait('From quota reservation to admission by checks.'),
  kueue_ready_wait_time_seconds: kueueWait('From creation or the last requeue to ready pods.'),
  kueue_admitted_until_ready_wait_time_seconds: kueueWait('From admission to ready pods.'),
  kueue_pending_workloads: gauge('Workloads that wait for quota.'),
  kueue_reserving_active_workloads: gauge('Workloads that hold quota.'),
  kueue_admitted_active_workloads: gauge('Workloads that are admitted and have not finished.'),
  kueue_cluster_queue_resource_reservation: gauge('Quota that workloads hold.'),
  kueue_cluster_queue_resource_usage: gauge('Quota that admitted workloads hold.'),
  kueue_cluster_queue_nominal_quota: gauge('Nominal quota.'),
  scheduler_schedule_attempts_total: counter('Attempts to schedule a pod. Only those that succeed are counted here.'),
  scheduler_pending_pods: gauge('Pods that wait for a node.'),
  scheduler_pod_scheduling_sli_duration_seconds: {
    type: 'histogram',
    help: 'From when a pod is schedulable to its binding.',
    buckets: doubling(0.01, 20),
  },
} satisfies Record<string, Family>;

type Name = keyof typeof FAMILIES;

/** What Kueue and kube-scheduler would serve on /metrics at the end of the run. Make it before the run starts. */
export class PrometheusMetrics {
  readonly #simulation: Simulation;
  readonly #registry = new Registry(FAMILIES);
  readonly #clusters: ClusterMetrics[];

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
    this.#clusters = simulation.allComponents.map((components) => new ClusterMetrics(components, this.#registry));
  }

  render(): string {
    this.#registry.metric('kubecast_simulated_seconds', {}).value = this.#simulation.engine.now / SECOND;
    for (const cluster of this.#clusters) cluster.readGauges();
    return this.#registry.render();
  }
}

class ClusterMetrics implements Observer {
  readonly #components: Components;
  readonly #registry: Registry<Name>;
  readonly #schedulingTime: Metric;
  readonly #scheduledByProfile = new Map<string, Metric>();
  /** By queue and priority class, so that an admission builds no labels. */
  readonly #ofWorkloads = new Map<ClusterQueue | undefined, Map<string, Map<Name, Metric>>>();

  constructor(components: Components, registry: Registry<Name>) {
    this.#components = components;
    this.#registry = registry;
    this.#schedulingTime = this.#metric('scheduler_pod_scheduling_sli_duration_seconds', {});
    components.cluster.watch(this);
  }

  podBound(pod: number): void {
    const { pods } = this.#components.cluster;
    const since = pods.schedulableAt(pod);
    if (!(since >= 0)) return;
    this.#schedulingTime.observe(this.#secondsSince(since));
    const profile = pods.shape[pod].admitted.spec.schedulerName ?? 'default-scheduler';
    let scheduled = this.#scheduledByProfile.get(profile);
    if (!scheduled) {
      scheduled = this.#metric('scheduler_schedule_attempts_total', { profile, result: 'scheduled' });
      this.#scheduledByProfile.set(profile, scheduled);
    }
    scheduled.value++;
  }

  workloadQuotaReserved(workload: Workload): void {
    this.#of(workload, 'kueue_quota_reserved_workloads_total').value++;
    this.#time(workload, 'kueue_quota_reserved_wait_time_seconds', workload.waitingSince);
  }

  workloadAdmitted(workload: Workload): void {
    this.#of(workload, 'kueue_admitted_workloads_total').value++;
    this.#time(workload, 'kueue_admission_wait_time_seconds', workload.waitingSince);
    if (workload.checks?.length) this.#time(workload, 'kueue_admission_checks_wait_time_seconds', workload.reservedAt);
  }

  workloadPodsReady(workload: Workload): void {
    if (!this.#components.cluster.spec.kueue?.waitForPodsReady || workload.podsReady !== 'Started') return;
    this.#time(workload, 'kueue_ready_wait_time_seconds', workload.waitingSince);
    this.#time(workload, 'kueue_admitted_until_ready_wait_time_seconds', workload.admittedAt);
  }

  workloadEvicted(workload: Workload, { reason, cause = '', preemption }: Eviction): void {
    this.#metric('kueue_evicted_workloads_total', { ...labelsOf(workload), reason, underlying_cause: cause }).value++;
    if (!preemption) return;
    const labels = { preempting_cluster_queue: preemption.queue.name, reason: preemption.reason };
    this.#metric('kueue_preempted_workloads_total', labels).value++;
  }

  readGauges(): void {
    const { cluster, kueue } = this.#components;
    const pending = { active: 0, backoff: 0, gated: 0, unschedulable: 0 };
    const { pods } = cluster;
    for (let pod = 0; pod < pods.rows; pod++) {
      if (pods.phase[pod] !== PodPhase.Pending) continue;
      if (pods.gates(pod) !== 0) pending.gated++;
      else if (pods.schedulableAt(pod) >= 0) pending.unschedulable++;
    }
    for (const [queue, count] of Object.entries(pending))
      this.#metric('scheduler_pending_pods', { queue }).value = count;
    if (!kueue) return;
    const unadmitted = new Map<Quota, number>();
    for (const { phase, usage } of kueue.workloads.live()) {
      if (phase === 'QuotaReserved')
        for (const [at, quota] of usage.quotas.entries()) addTo(unadmitted, quota, usage.amounts[at]);
    }
    for (const queue of kueue.queues.clusterQueues.values()) this.#readQueue(queue, unadmitted);
  }

  #readQueue(queue: ClusterQueue, unadmitted: ReadonlyMap<Quota, number>): void {
    const labels = { cluster_queue: queue.name };
    // At rest, Kueue has set aside every workload that it could not admit, unless the queue is strict.
    const active = queue.isStrict && queue.isActive ? queue.pending.size : 0;
    this.#metric('kueue_pending_workloads', { ...labels, status: 'active' }).value = active;
    this.#metric('kueue_pending_workloads', { ...labels, status: 'inadmissible' }).value = queue.pendingCount - active;
    this.#metric('kueue_reserving_active_workloads', labels).value = queue.holders.size;
    this.#metric('kueue_admitted_active_workloads', labels).value = queue.admittedCount;
    for (const quota of queue.quotas) {
      const { flavor, resource, nominal, usage } = quota;
      const unit = resource === 'cpu' ? 1000 : 1;
      const ofQuota = { ...labels, cohort: queue.parent?.name ?? '', flavor, resource };
      this.#metric('kueue_cluster_queue_nominal_quota', ofQuota).value = nominal / unit;
      this.#metric('kueue_cluster_queue_resource_reservation', ofQuota).value = usage / unit;
      this.#metric('kueue_cluster_queue_resource_usage', ofQuota).value = (usage - (unadmitted.get(quota) ?? 0)) / unit;
    }
  }

  #time(workload: Workload, name: Name, since: number): void {
    this.#of(workload, name).observe(this.#secondsSince(since));
  }

  #secondsSince(time: number): number {
    return (this.#components.cluster.engine.now - time) / SECOND;
  }

  #of(workload: Workload, name: Name): Metric {
    const byClass = entryOf(this.#ofWorkloads, workload.assignment?.queue, () => new Map());
    const byName = entryOf(byClass, workload.template.priorityClassRef?.name ?? '', () => new Map());
    return entryOf(byName, name, () => this.#metric(name, labelsOf(workload)));
  }

  #metric(name: Name, labels: Labels): Metric {
    const cluster = this.#components.cluster.spec.clusterName;
    return this.#registry.metric(name, cluster ? { cluster, ...labels } : labels);
  }
}

function labelsOf({ assignment, template }: Workload): Labels {
  return { cluster_queue: assignment?.queue.name ?? '', priority_class: template.priorityClassRef?.name ?? '' };
}
