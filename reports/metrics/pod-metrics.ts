import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Observer } from '../../sim/cluster/events.ts';
import { PodFlag, PodPhase } from '../../sim/cluster/pod-table.ts';
import { amountIn, CPU, MEMORY, PODS, type ResourceVector } from '../../sim/cluster/resources.ts';
import { HOUR } from '../../sim/model/duration.ts';
import { PREEMPTION as SCHEDULER_PREEMPTION } from '../../sim/scheduler/plugins/default-preemption.ts';
import type { Capacity } from './capacity.ts';
import type { Diagnosis } from './diagnosis.ts';
import type { JobMetrics } from './job-metrics.ts';
import { Samples } from './samples.ts';
import { Tally, type Window } from './window.ts';

const KUEUE_PREEMPTION = 'Preempted';

type PodState = 'succeeded' | 'failed' | 'evicted' | 'preempted' | 'deleted' | 'running' | 'pending';

interface Totals {
  capacity: Capacity;
  jobs: JobMetrics;
  window: Window;
  diagnosis: Diagnosis;
}

/** Counts one cluster's pods, and adds what they hold to the capacity and to their jobs. */
export class PodMetrics implements Observer {
  readonly cluster: Cluster;
  readonly counts = { succeeded: 0, failed: 0, evicted: 0, preempted: 0, deleted: 0, running: 0, pending: 0 };
  readonly schedulingWait = new Samples();
  readonly bound: Tally;
  rejected = 0;
  /** This cluster's part of the capacity's. */
  claimedCost = 0;
  readonly #capacity: Capacity;
  readonly #jobs: JobMetrics;
  readonly #diagnosis: Diagnosis;
  readonly #warmup: number;
  readonly #hasCosts: boolean;
  /** By node. A deleted node's pods linger, but hold nothing any more. */
  readonly #removedAt = new Map<number, number>();

  constructor(cluster: Cluster, { capacity, jobs, window, diagnosis }: Totals) {
    this.#diagnosis = diagnosis;
    this.cluster = cluster;
    this.bound = new Tally(window);
    this.#capacity = capacity;
    this.#jobs = jobs;
    this.#warmup = window.from;
    this.#hasCosts = cluster.spec.nodePools.some((pool) => pool.hourlyCost > 0);
  }

  nodeRemoved(node: number): void {
    const { pods, engine } = this.cluster;
    this.#removedAt.set(node, engine.now);
    for (const pod of pods.on(node))
      if (pods.phase[pod] >= PodPhase.Starting) this.#allocate(pods.shape[pod].requests, -1);
  }

  podRefused(): void {
    this.rejected++;
  }

  podBound(pod: number): void {
    const { pods, engine } = this.cluster;
    this.bound.count(engine.now);
    this.#addSchedulingWait(pod);
    if (this.cluster.nodes.exists[pods.node(pod)]) this.#allocate(pods.shape[pod].requests, 1);
  }

  podEvicted(pod: number, reason: string): void {
    // Kueue's eviction of its job is counted already.
    if (this.#kueueEvictionOf(pod, this.cluster.engine.now) === undefined)
      this.#jobs.countEviction(this.cluster.pods.job(pod), reason);
  }

  podStopped(pod: number, previousPhase: number): void {
    const { pods } = this.cluster;
    if (pods.has(pod, PodFlag.RunsElsewhere)) return;
    if (pods.phase[pod] === PodPhase.Succeeded) this.counts.succeeded++;
    else this.counts[this.stateOf(pod)]++;
    if (!pods.has(pod, PodFlag.OwnsJob) && pods.record(pod) === undefined) this.#diagnosis.lostServicePod(pod);
    this.#close(pod, previousPhase);
    if (previousPhase >= PodPhase.Starting && this.cluster.nodes.exists[pods.node(pod)])
      this.#allocate(pods.shape[pod].requests, -1);
  }

  workLost(pod: number, from: number): void {
    const { requests } = this.cluster.pods.shape[pod];
    const job = this.cluster.pods.job(pod);
    const to = this.heldUntil(pod);
    const since = Math.min(Math.max(0, from), to);
    for (const { id, lost } of this.#capacity.resources) lost.addSpan(amountIn(requests, id), since, to);
    if (job) this.#jobs.groups.of(job).lostGpuTime += this.gpusIn(requests) * (to - since);
  }

  /** Now, or when the pod's node was deleted. */
  heldUntil(pod: number): number {
    const { pods, nodes, engine } = this.cluster;
    const node = pods.node(pod);
    return nodes.exists[node] ? engine.now : (this.#removedAt.get(node) ?? engine.now);
  }

  /** Counts the pods that outlive the run. */
  addLive(): void {
    const { pods } = this.cluster;
    for (const pod of pods.list()) {
      if (!pods.isActive(pod) || pods.has(pod, PodFlag.RunsElsewhere)) continue;
      this.counts[this.stateOf(pod)]++;
      this.#close(pod, pods.phase[pod]);
    }
  }

  /** A pod that is still shutting down counts as gone. */
  stateOf(pod: number): PodState {
    const { pods } = this.cluster;
    const phase = pods.phase[pod];
    if (phase === PodPhase.Succeeded) return 'succeeded';
    if (!pods.has(pod, PodFlag.Deleted)) {
      return phase === PodPhase.Failed ? 'failed' : phase === PodPhase.Running ? 'running' : 'pending';
    }
    const { disruption, deletedAt = 0 } = pods.details(pod);
    const reason = this.#kueueEvictionOf(pod, deletedAt) ?? disruption;
    if (reason === undefined) return 'deleted';
    return reason === SCHEDULER_PREEMPTION || reason === KUEUE_PREEMPTION ? 'preempted' : 'evicted';
  }

  #kueueEvictionOf(pod: number, deletedAt: number): string | undefined {
    const { pods } = this.cluster;
    const job = pods.job(pod);
    const eviction = job && this.#jobs.lastEviction.get(job);
    return eviction && (pods.createdAt(pod) < eviction.at || deletedAt === eviction.at) ? eviction.reason : undefined;
  }

  #close(pod: number, phase: number): void {
    if (phase < PodPhase.Starting) this.#addSchedulingWait(pod);
    else if (this.#hasCosts || this.cluster.pods.shape[pod].requests.length > PODS + 1) this.#charge(pod);
  }

  #addSchedulingWait(pod: number): void {
    const { pods, engine } = this.cluster;
    const since = pods.schedulableAt(pod);
    const submittedAt = this.#warmup > 0 ? (pods.record(pod)?.submittedAt ?? since) : since;
    if (since >= 0 && submittedAt >= this.#warmup) this.schedulingWait.add(engine.now - since);
  }

  #allocate(requests: ResourceVector, sign: number): void {
    const { resources } = this.#capacity;
    const { now } = this.cluster.engine;
    // They are in order of id, without the count of pods, which every request has.
    for (let next = 0, count = requests.length - 1; next < count; next++) {
      const { id, allocated } = resources[next];
      if (requests[id] > 0) allocated.add(sign * requests[id], now);
    }
  }

  #charge(pod: number): void {
    const { pods, nodes } = this.cluster;
    const { requests } = pods.shape[pod];
    const node = pods.node(pod);
    const held = Math.max(0, this.heldUntil(pod) - Math.max(0, pods.boundAt(pod)));
    const hourlyCost = nodes.pool[node]?.hourlyCost ?? 0;
    const cost = hourlyCost > 0 ? (hourlyCost * this.#shareOf(node, requests) * held) / HOUR : 0;
    this.claimedCost += cost;
    this.#capacity.claimedCost += cost;
    const job = pods.job(pod);
    if (!job) return;
    const group = this.#jobs.groups.of(job);
    group.cost += cost;
    group.gpuTime += this.gpusIn(requests) * held;
  }

  /** A pod pays for its share of the node's GPUs, or else for the larger of its shares of cpu and memory. */
  #shareOf(node: number, requests: ResourceVector): number {
    const { allocatable } = this.cluster.nodes;
    let gpus = 0;
    for (const { id, isGpu } of this.#capacity.resources) if (isGpu) gpus += allocatable[id]?.[node] ?? 0;
    if (gpus > 0) return this.gpusIn(requests) / gpus;
    const shareIn = (id: number) => (allocatable[id][node] > 0 ? requests[id] / allocatable[id][node] : 0);
    return Math.max(shareIn(CPU), shareIn(MEMORY));
  }

  gpusIn(requests: ResourceVector): number {
    let gpus = 0;
    for (const { id, isGpu } of this.#capacity.resources) if (isGpu) gpus += amountIn(requests, id);
    return gpus;
  }
}
