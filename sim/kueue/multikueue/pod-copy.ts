import { Refusal } from '../../cluster/api-admission.ts';
import { KILLED } from '../../cluster/kubelet.ts';
import { NO_NODE } from '../../cluster/node-table.ts';
import type { PodChange, PodOwner } from '../../cluster/pod-owner.ts';
import { PodFlag } from '../../cluster/pod-table.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { Context, PodRunner } from '../integrations/context.ts';
import { releasePod } from '../integrations/pod-follower.ts';
import type { CopyWatcher } from '../integrations/queued-job.ts';
import type { Seating } from '../topology/seating.ts';
import type { Workload, WorkloadOwner, WorkloadTemplate } from '../workload.ts';
import type { Copy, MakeCopy } from './copy.ts';
import type { Worker } from './multikueue.ts';

const NO_TIMING = { startup: 0, duration: 0, shutdown: 0, exitCode: 0, checkpoint: 0 };

/** A manager's pod, which stays gated, and its twin on the worker. */
interface Pair {
  readonly original: number;
  readonly podSet: number;
  readonly rank: number;
  twin: number | undefined;
  /** The twin's, once it has stopped. */
  exitCode: number | undefined;
}

/** Makes the copies of a manager's plain pods and pod groups. A cluster numbers its own templates, so they are remade. */
export class PodCopies {
  readonly manager: Context;
  /** By the manager's pod. */
  readonly holders = new Map<number, PodCopy>();
  readonly #templates = new Map<Worker, WeakMap<PodTemplate, PodTemplate>>();
  readonly #workloads = new Map<Worker, WeakMap<WorkloadTemplate, WorkloadTemplate>>();

  constructor(manager: Context) {
    const { pods } = manager.cluster;
    this.manager = manager;
    manager.cluster.watch({
      podStopped: (pod) => {
        const job = pods.job(pod);
        if (!pods.has(pod, PodFlag.RunsElsewhere) || !job) return;
        // Its job counts the twin in its stead, so this undoes what its own end did.
        job.pending++;
        if (pods.exitCode(pod) === 0) job.succeeded--;
        this.holders.get(pod)?.lose(pod);
        this.holders.delete(pod);
      },
    });
  }

  copier(original: Workload): MakeCopy {
    return (worker, watcher) => new PodCopy(this, original, worker, watcher);
  }

  templateOn(worker: Worker, template: PodTemplate): PodTemplate {
    const { templates } = worker.jobs.context.cluster;
    return cached(this.#templates, worker, template, () => templates.derive({ ...template, timing: NO_TIMING }, {}));
  }

  workloadOn(worker: Worker, template: WorkloadTemplate): WorkloadTemplate {
    return cached(this.#workloads, worker, template, () => ({
      ...template,
      podSets: template.podSets.map((podSet) => ({ ...podSet, template: this.templateOn(worker, podSet.template) })),
    }));
  }
}

function cached<Item extends object>(
  caches: Map<Worker, WeakMap<Item, Item>>,
  worker: Worker,
  key: Item,
  make: () => Item,
): Item {
  const cache = caches.get(worker) ?? new WeakMap<Item, Item>();
  const item = cache.get(key) ?? make();
  caches.set(worker, cache.set(key, item));
  return item;
}

/** A Workload on a worker. If it wins, each of the manager's pods gets a twin there, and ends as that does. */
class PodCopy implements Copy, WorkloadOwner, PodRunner {
  readonly job = undefined;
  readonly workload: Workload;
  readonly #copies: PodCopies;
  readonly #original: Workload;
  readonly #worker: Worker;
  readonly #watcher: CopyWatcher;
  /** By the manager's pod, while that is active. */
  readonly #pairs = new Map<number, Pair>();
  readonly #changed = new Set<Pair>();
  /** Those whose twin has a row, and how many twins are active. */
  readonly #twinned = new Set<Pair>();
  #active = 0;
  #seating: Seating | undefined = undefined;

  constructor(copies: PodCopies, original: Workload, worker: Worker, watcher: CopyWatcher) {
    this.#copies = copies;
    this.#original = original;
    this.#worker = worker;
    this.#watcher = watcher;
    const template = copies.workloadOn(worker, original.template);
    this.workload = worker.jobs.context.kueue.workloads.create(template, original.draws, this);
  }

  metadata() {
    return { ...this.#original.owner.metadata(), ownerReferences: undefined };
  }

  start(workload: Workload): void {
    this.#seating = this.#worker.jobs.context.ungater.open(workload, this.#seating);
    if (this.#watcher.admitted()) this.#watcher.changed();
  }

  stop(workload: Workload): void {
    this.#seating?.close();
    if (this.#active === 0) this.#worker.jobs.context.kueue.workloads.stopped(workload);
    for (const pair of this.#twinned) if (pair.exitCode === undefined) this.#deleteTwin(pair);
    this.#watcher.changed();
  }

  takeOver(): void {
    this.#copies.manager.runners.set(this.#original, this);
  }

  run(original: number, podSet: number, rank: number): void {
    const { pods } = this.#copies.manager.cluster;
    const pair = { original, podSet, rank, twin: undefined, exitCode: undefined };
    const job = pods.job(original);
    pods.flags[original] |= PodFlag.RunsElsewhere;
    if (job) job.pending--;
    this.#copies.holders.set(original, this);
    this.#pairs.set(original, pair);
    this.#note(pair);
  }

  /** The manager's pod has stopped. */
  lose(original: number): void {
    const pair = this.#pairs.get(original);
    this.#pairs.delete(original);
    if (pair) this.#note(pair);
  }

  conclude(): boolean {
    const { lifecycle } = this.#copies.manager.cluster;
    for (const pair of this.#changed) {
      if (!this.#holds(pair)) {
        this.#changed.delete(pair);
        if (pair.exitCode === undefined) this.#deleteTwin(pair);
      } else if (pair.exitCode !== undefined) lifecycle.stop(pair.original, pair.exitCode);
    }
    if (this.#active === 0) this.#worker.jobs.context.kueue.workloads.stopped(this.workload);
    return false;
  }

  sync(): void {
    const manager = this.#copies.manager.cluster;
    const { cluster, kueue } = this.#worker.jobs.context;
    for (const pair of this.#changed) {
      if (!this.#holds(pair) || pair.exitCode !== undefined) continue;
      this.#changed.delete(pair);
      if (pair.twin === undefined) this.#createTwin(pair);
      else if (cluster.pods.has(pair.twin, PodFlag.Ready) !== manager.pods.has(pair.original, PodFlag.Ready)) {
        manager.pods.flags[pair.original] ^= PodFlag.Ready;
        manager.emit.podReadinessChanged(pair.original);
      }
    }
    const { owner, reclaimable } = this.#original;
    if (owner.job) kueue.workloads.setPodsReady(this.workload, owner.job.isRunning);
    if (reclaimable) kueue.workloads.setReclaimable(this.workload, reclaimable);
  }

  detach(): void {
    this.#copies.manager.runners.delete(this.#original);
  }

  withdraw(): void {
    this.#seating?.close();
    this.#worker.jobs.context.kueue.workloads.delete(this.workload);
    for (const pair of this.#twinned) this.#deleteTwin(pair);
  }

  #holds(pair: Pair): boolean {
    return this.#pairs.get(pair.original) === pair;
  }

  #note(pair: Pair): void {
    this.#changed.add(pair);
    this.#watcher.changed();
  }

  #createTwin(pair: Pair): void {
    const { context } = this.#worker.jobs;
    const { pods } = this.#copies.manager.cluster;
    const { original, podSet, rank } = pair;
    const { admitted, draws } = pods.shape[original];
    const name = pods.name(original);
    const owner: PodOwner = {
      object: undefined,
      podName: () => name,
      podChanged: (_, change) => this.#followTwin(pair, change),
    };
    const template = this.#copies.templateOn(this.#worker, admitted.template);
    const request = { template, draws, owner, job: pods.job(original), index: pods.index(original) };
    const twin = context.cluster.lifecycle.create({ ...request, podSet, pinnedNode: NO_NODE });
    if (twin instanceof Refusal) {
      this.#copies.manager.cluster.warn(`The worker cluster ${this.#worker.name} refuses a pod: ${twin.message(name)}`);
      pair.exitCode = KILLED;
      this.#note(pair);
      return;
    }
    const remote = context.cluster.pods;
    remote.setStartup(twin, pods.startup(original));
    remote.setDuration(twin, pods.duration(original));
    remote.setShutdown(twin, pods.shutdown(original));
    remote.setExitCode(twin, pods.exitCode(original));
    pair.twin = twin;
    this.#active++;
    this.#twinned.add(pair);
    releasePod(context, twin, this.workload, { seating: this.#seating, podSet, rank });
  }

  #followTwin(pair: Pair, change: PodChange): void {
    if (change === 'removed') this.#twinned.delete(pair);
    else if (change === 'stopped' && pair.twin !== undefined) {
      pair.exitCode = this.#worker.jobs.context.cluster.pods.exitCode(pair.twin);
      this.#active--;
    }
    this.#note(pair);
  }

  /** During an outage, no kubelet would confirm the end of its grace period. */
  #deleteTwin(pair: Pair): void {
    const { jobs, downNodes } = this.#worker;
    if (pair.twin !== undefined && this.#twinned.has(pair))
      jobs.context.cluster.lifecycle.delete(pair.twin, { gracePeriod: downNodes && 0 });
  }
}
