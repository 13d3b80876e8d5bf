import { type Cluster, Phase } from '../cluster/cluster.ts';
import type { Task } from '../engine/engine.ts';
import type { FairSharingStrategy, KueueConfiguration } from '../model/kueue-configuration.ts';
import { AdmissionChecks } from './admission-checks.ts';
import { type AdmissionFairSharing, admissionFairSharingOf } from './consumption.ts';
import { Deadlines } from './deadlines.ts';
import { Demands } from './demands.ts';
import type { Topologies } from './extensions.ts';
import { Ledger } from './ledger.ts';
import { Queues } from './queues.ts';
import { type FeatureGate, featureGatesOf } from './release.ts';
import { dequeue } from './routing.ts';
import { Scheduler } from './scheduler.ts';
import { takeNotes } from './status/notes.ts';
import { serveQueueStatuses } from './status/queue-status.ts';
import { kueueWebhook } from './validation.ts';
import type { Workload } from './workload.ts';
import { WorkloadObjects } from './workload-objects.ts';
import { Workloads } from './workloads.ts';

const QUEUE_KINDS = ['ClusterQueue', 'LocalQueue', 'Cohort', 'ResourceFlavor', 'AdmissionCheck', 'Namespace'];
/** These change what a pending workload is charged, or which flavors it can use. */
const CHARGE_KINDS = ['LimitRange', 'RuntimeClass', 'Topology'];
const BOTH_STRATEGIES: readonly FairSharingStrategy[] = ['LessThanOrEqualToFinalShare', 'LessThanInitialShare'];

/** Kueue in one cluster: its settings and its parts. */
export class Kueue {
  readonly cluster: Cluster;
  readonly config: KueueConfiguration;
  readonly gates: Readonly<Record<FeatureGate, boolean>>;
  /** Its preemption strategies, if it is on. */
  readonly fairSharing: readonly FairSharingStrategy[] | undefined;
  readonly admissionFairSharing: AdmissionFairSharing | undefined;
  topologies: Topologies | undefined = undefined;
  readonly queues: Queues;
  readonly demands: Demands;
  readonly ledger: Ledger;
  readonly deadlines: Deadlines;
  readonly checks: AdmissionChecks;
  readonly workloads: Workloads;
  readonly objects: WorkloadObjects;
  readonly scheduler: Scheduler;
  readonly #reconfiguration: Task;
  #chargeVersion = 0;
  #takesNotes = false;

  constructor(cluster: Cluster, config: KueueConfiguration) {
    const { fairSharing, admissionFairSharing } = config;
    this.cluster = cluster;
    this.config = config;
    this.gates = featureGatesOf(config.featureGates);
    this.fairSharing =
      fairSharing && (fairSharing.preemptionStrategies?.length ? fairSharing.preemptionStrategies : BOTH_STRATEGIES);
    this.admissionFairSharing =
      admissionFairSharing && this.gates.AdmissionFairSharing
        ? admissionFairSharingOf(admissionFairSharing)
        : undefined;
    this.queues = new Queues(this);
    this.demands = new Demands(cluster, config);
    this.ledger = new Ledger(this);
    this.deadlines = new Deadlines(this);
    this.checks = new AdmissionChecks(this);
    this.workloads = new Workloads(this);
    this.objects = new WorkloadObjects(this);
    this.scheduler = new Scheduler(this);
    this.#reconfiguration = cluster.engine.task(Phase.Nodes, () => this.#reconfigure());
    this.#watch(QUEUE_KINDS, () => this.reconfigure());
    this.#watch(CHARGE_KINDS, () => {
      this.#chargeVersion++;
      this.demands.forget();
      this.reconfigure();
    });
    cluster.webhooks.push(kueueWebhook());
    serveQueueStatuses(this);
    this.reconfigure();
  }

  /** Has the queues follow their objects, before anything else in this instant. */
  reconfigure(): void {
    this.#reconfiguration.request();
  }

  /** A node came or changed, so what was parked for lack of room in a topology is tried again. */
  retryInadmissible(): void {
    for (const tree of this.queues.topologyTrees) {
      tree.touch();
      this.scheduler.wake(tree);
    }
  }

  /** Whether a pending workload would be refused even if nothing else ran, as the queues stand. */
  canNeverAdmit(workload: Workload): boolean {
    if (workload.phase !== 'Pending') return false;
    const queue = workload.isActive ? workload.localQueue?.destination : undefined;
    return !queue?.outlook.couldEverAdmit(workload);
  }

  #watch(kinds: readonly string[], changed: () => void): void {
    for (const kind of kinds)
      this.cluster.objects.of(kind).watch({ added: changed, updated: changed, deleted: changed });
  }

  #reconfigure(): void {
    const { queues, scheduler, cluster } = this;
    if (cluster.takesNotes && !this.#takesNotes) takeNotes(this);
    this.#takesNotes = cluster.takesNotes;
    scheduler.forgetTrees();
    const isRerouted = queues.rebuild(this.#chargeVersion);
    const affected = isRerouted ? this.workloads.live().filter((workload) => this.#isRerouted(workload)) : [];
    for (const workload of affected) dequeue(workload, this);
    for (const tree of queues.trees) scheduler.look(tree);
    for (const tree of queues.changedTrees) scheduler.wake(tree);
    for (const workload of affected) this.#reroute(workload);
  }

  #isRerouted({ localQueue, namespace, template }: Workload): boolean {
    return localQueue !== this.queues.localQueue(namespace, template.queueName) || localQueue?.isRerouted === true;
  }

  #reroute(workload: Workload): void {
    const { workloads } = this;
    const localQueue = this.queues.localQueue(workload.namespace, workload.template.queueName);
    const queue = workload.assignment?.queue;
    if (workload.phase === 'Pending') workloads.requeue(workload);
    else if (!queue || workload.isEvicted) return;
    else if (workload.phase === 'QuotaReserved') {
      if (localQueue?.stopPolicy === 'None' && queue.stopPolicy === 'None' && !queue.isTerminating)
        this.checks.sync(workload);
      else workloads.withdrawReservation(workload);
    } else if (localQueue?.stopPolicy === 'HoldAndDrain') workloads.evict(workload, { reason: 'LocalQueueStopped' });
    else if (localQueue && queue.stopPolicy === 'HoldAndDrain')
      workloads.evict(workload, { reason: 'ClusterQueueStopped' });
  }
}
