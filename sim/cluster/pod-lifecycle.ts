import { NO_EVENT } from '../engine/engine.ts';
import { type Draws, numberOf } from '../model/draws.ts';
import { SECOND } from '../model/duration.ts';
import type { Labels } from '../model/meta.ts';
import { NO_INDEX, type Submission } from '../model/scenario.ts';
import { Refusal } from './api-admission.ts';
import type { Cluster } from './cluster.ts';
import type { JobRecord } from './job-record.ts';
import { KILLED, Kubelet } from './kubelet.ts';
import { PodJobs } from './pod-jobs.ts';
import type { PodOwner } from './pod-owner.ts';
import { Gate, PodFlag, PodPhase, type PodTable } from './pod-table.ts';
import type { PodTemplate } from './pod-template.ts';
import type { Shape } from './shape.ts';

/** Nothing keeps it, so an owner can reuse one. The last three fields are the pod table's. */
export interface PodRequest {
  template: PodTemplate;
  draws: Draws;
  owner: PodOwner;
  job: JobRecord | undefined;
  index: number;
  podSet: number;
  pinnedNode: number;
}

interface Deletion {
  /** Makes it an eviction, and the pod a DisruptionTarget for this reason. */
  disruption?: string;
  /** Microseconds. By default the pod's own; 0 removes it at once. */
  gracePeriod?: number | undefined;
}

export const DEFAULT_GRACE_SECONDS = 30;

/** Takes pods from creation to removal, and keeps their nodes, jobs, owners and watchers in step. */
export class PodLifecycle {
  readonly kubelet: Kubelet;
  readonly jobs: PodJobs;
  /** The submission of the bare pod that is being created, for webhooks. */
  submission: Submission | undefined = undefined;
  readonly #cluster: Cluster;
  readonly #pods: PodTable;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#pods = cluster.pods;
    this.jobs = new PodJobs(cluster);
    this.kubelet = new Kubelet(cluster, this);
  }

  /** Returns the pod's row. A pod with a `nodeName` may have started, or failed, by then. */
  create(request: PodRequest, submission?: Submission): number | Refusal {
    const cluster = this.#cluster;
    const shape = this.#admit(request);
    if (shape instanceof Refusal) {
      cluster.emit.podRefused(request.owner, shape);
      return shape;
    }
    const pod = this.insert(request, shape, submission);
    this.dispatch(pod);
    return pod;
  }

  /** Hands a new pod to its kubelet, or else to the scheduler unless it is gated. */
  dispatch(pod: number): void {
    if (this.#pods.shape[pod].admitted.namesNode === true) this.kubelet.receive(pod);
    else if (this.#pods.gates(pod) === 0) this.#makeSchedulable(pod);
  }

  #admit({ template, draws, owner }: PodRequest): Shape | Refusal {
    const { admission, podWebhook } = this.#cluster;
    const shape = admission.shapeOf(template, draws);
    if (shape instanceof Refusal) return shape;
    return podWebhook?.validatePod(template, owner) ?? admission.checkQuota(shape) ?? shape;
  }

  /** Stores an admitted pod, and leaves it Pending. */
  insert(request: PodRequest, shape: Shape, submission?: Submission): number {
    const cluster = this.#cluster;
    const pods = this.#pods;
    const { draws, template } = request;
    const { timing } = template;
    if (shape.requests.length > cluster.nodes.allocatable.length) cluster.nodes.coverResources();
    const pod = pods.add(shape, request.owner, cluster.nextSequence(), cluster.engine.now);
    pods.setRecord(pod, request.job);
    pods.setIndex(pod, request.index);
    pods.setPodSet(pod, request.podSet);
    pods.setPinnedNode(pod, request.pinnedNode);
    pods.setGates(pod, shape.admitted.isGated === true ? Gate.Stated : 0);
    pods.setStartup(pod, numberOf(timing.startup, draws));
    pods.setDuration(pod, numberOf(timing.duration, draws));
    pods.setShutdown(pod, numberOf(timing.shutdown, draws));
    pods.setExitCode(pod, numberOf(timing.exitCode, draws));
    pods.setEvent(pod, NO_EVENT);
    if (cluster.podWebhook !== undefined) {
      this.submission = submission;
      cluster.podWebhook.mutatePod(pod);
    }
    this.jobs.join(pod, request, submission);
    cluster.emit.podCreated(pod);
    return pod;
  }

  ungate(pod: number, gate: number): void {
    const pods = this.#pods;
    if ((pods.gates(pod) & gate) === 0) return;
    pods.setGates(pod, pods.gates(pod) & ~gate);
    if (pods.gates(pod) === 0 && pods.phase[pod] === PodPhase.Pending) this.#makeSchedulable(pod);
  }

  #makeSchedulable(pod: number): void {
    this.#pods.setSchedulableAt(pod, this.#cluster.engine.now);
    this.#cluster.emit.podSchedulable(pod);
  }

  /** Gives a pod other labels, another owner, or the constraints of a template derived from its own. */
  update(
    pod: number,
    { labels, owner, template }: { labels?: Labels; owner?: PodOwner; template?: PodTemplate },
  ): void {
    const { admission, emit } = this.#cluster;
    const previous = this.#pods.shape[pod];
    emit.podUpdating(pod);
    if (labels) this.#pods.setDetails(pod, { labels });
    if (owner) {
      // Its job is named after the owner that it was submitted with.
      this.#pods.job(pod);
      this.#pods.setDetails(pod, { name: this.#pods.name(pod), labels: this.#pods.labels(pod) });
      this.#pods.owner[pod] = owner;
    }
    if (template) this.#pods.shape[pod] = admission.reshape(previous, template);
    emit.podUpdated(pod, previous);
  }

  /** The scheduler's choice: the pod takes its room at once, and `bind` follows when the API allows. */
  place(pod: number, node: number): void {
    const { nodes, emit } = this.#cluster;
    nodes.charge(node, this.#pods.shape[pod], 1);
    this.#pods.residents.add(pod, node);
    this.jobs.enter(pod, PodPhase.Binding);
    emit.podPlaced(pod);
  }

  /** A pod with no start-up time is running by the time this returns. */
  bind(pod: number): void {
    const pods = this.#pods;
    pods.setBoundAt(pod, this.#cluster.engine.now);
    this.jobs.enter(pod, PodPhase.Starting);
    this.#cluster.emit.podBound(pod);
    pods.owner[pod].podChanged?.(pod, 'bound');
    this.kubelet.startUp(pod);
  }

  /** For the kubelet. */
  markRunning(pod: number): void {
    const pods = this.#pods;
    pods.setStartedAt(pod, this.#cluster.engine.now);
    pods.flags[pod] |= PodFlag.Ready;
    this.jobs.enter(pod, PodPhase.Running);
    this.#cluster.emit.podStarted(pod);
    pods.owner[pod].podChanged?.(pod, 'started');
  }

  setReady(pod: number, isReady: boolean): void {
    const pods = this.#pods;
    if (pods.phase[pod] !== PodPhase.Running || pods.has(pod, PodFlag.Ready) === isReady) return;
    pods.flags[pod] ^= PodFlag.Ready;
    this.#cluster.emit.podReadinessChanged(pod);
    pods.owner[pod].podChanged?.(pod, 'readiness');
  }

  /** Deleting a pod again can shorten its grace period. */
  delete(pod: number, { disruption, gracePeriod }: Deletion = {}): void {
    const { emit, engine } = this.#cluster;
    const pods = this.#pods;
    const phase = pods.phase[pod];
    if (phase === PodPhase.Free) return;
    const isFirst = !pods.has(pod, PodFlag.Deleted);
    const ownGrace = (pods.shape[pod].admitted.spec.terminationGracePeriodSeconds ?? DEFAULT_GRACE_SECONDS) * SECOND;
    const grace = Math.min(gracePeriod ?? ownGrace, pods.details(pod).gracePeriod ?? Infinity);
    if (isFirst && pods.isActive(pod)) {
      if (disruption) emit.podEvicted(pod, disruption);
      this.kubelet.interrupt(pod);
      this.jobs.leave(pod, false);
    }
    pods.setDetails(pod, isFirst ? { deletedAt: engine.now, gracePeriod: grace, disruption } : { gracePeriod: grace });
    pods.flags[pod] |= PodFlag.Deleted;
    if (!pods.isActive(pod)) this.#removeIfUnseen(pod);
    else if (phase < PodPhase.Starting || grace <= 0) this.stop(pod, KILLED);
    else {
      this.kubelet.shutDown(pod);
      if (!isFirst) return;
      const job = pods.job(pod);
      if (job) this.#cluster.jobs.refresh(job);
      emit.podTerminating(pod);
      pods.owner[pod].podChanged?.(pod, 'terminating');
    }
  }

  removeFinalizer(pod: number): void {
    this.#pods.flags[pod] &= ~PodFlag.Finalizer;
    if (this.#pods.phase[pod] > PodPhase.Running) this.#removeIfUnseen(pod);
  }

  /** Ends an active pod now. */
  stop(pod: number, exitCode: number): void {
    const { emit, engine, nodes } = this.#cluster;
    const pods = this.#pods;
    const previous = pods.phase[pod];
    const node = pods.node(pod);
    const sequence = pods.sequence(pod);
    this.kubelet.forget(pod, exitCode === 0);
    this.jobs.leave(pod, exitCode === 0);
    pods.phase[pod] = exitCode === 0 ? PodPhase.Succeeded : PodPhase.Failed;
    pods.setExitCode(pod, exitCode);
    pods.setStoppedAt(pod, engine.now);
    if (previous !== PodPhase.Pending) {
      nodes.charge(node, pods.shape[pod], -1);
      pods.residents.remove(pod, node);
      emit.podReleased(pod);
    }
    // Watchers can still tell from the Ready flag whether it was ready until now.
    emit.podStopped(pod, previous);
    pods.owner[pod].podChanged?.(pod, 'stopped');
    pods.flags[pod] &= ~PodFlag.Ready;
    this.jobs.close(pod);
    if (previous !== PodPhase.Pending) this.#cluster.reuseIfVacant(node);
    if (pods.sequence(pod) !== sequence || pods.phase[pod] === PodPhase.Free || this.#removeIfUnseen(pod)) return;
    if (previous > PodPhase.Binding) pods.setDetails(pod, { nodeName: nodes.name[node] });
    if (pods.has(pod, PodFlag.OwnsJob) && !pods.record(pod)?.isQueued) pods.setRecord(pod, undefined);
  }

  /** Whether its row is kept once it has stopped. */
  outlivesItsEnd(pod: number): boolean {
    const pods = this.#pods;
    if (pods.has(pod, PodFlag.Finalizer)) return true;
    const isNamedByUser = pods.index(pod) === NO_INDEX && !pods.owner[pod].object;
    return !pods.has(pod, PodFlag.Deleted) && (this.#cluster.keepsFinished || isNamedByUser);
  }

  #removeIfUnseen(pod: number): boolean {
    const pods = this.#pods;
    const owner = pods.owner[pod];
    if (this.outlivesItsEnd(pod)) return false;
    this.#cluster.emit.podRemoved(pod);
    owner.podChanged?.(pod, 'removed');
    pods.free(pod);
    return true;
  }
}
