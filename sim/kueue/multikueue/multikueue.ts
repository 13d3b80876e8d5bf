import type { ApiObject } from '../../cluster/api-object.ts';
import { Phase } from '../../cluster/cluster.ts';
import type { Random } from '../../engine/random.ts';
import { WorkQueue } from '../../engine/work-queue.ts';
import { parseDuration } from '../../model/duration.ts';
import type { AdmissionCheck, MultiKueueConfig } from '../../model/kueue.ts';
import { compareText } from '../../model/meta.ts';
import { type CheckController, MULTIKUEUE_CONTROLLER } from '../extensions.ts';
import type { Context } from '../integrations/context.ts';
import type { JobIntegration } from '../integrations/job-integration.ts';
import { QueuedJob } from '../integrations/queued-job.ts';
import type { Kueue } from '../kueue.ts';
import type { Workload } from '../workload.ts';
import type { MakeCopy } from './copy.ts';
import { Dispatch } from './dispatch.ts';
import { jobCopier } from './job-copy.ts';
import { PodCopies } from './pod-copy.ts';

const INCREMENTAL = 'kueue.x-k8s.io/multikueue-dispatcher-incremental';

export interface Worker {
  readonly name: string;
  readonly jobs: JobIntegration;
  /** The nodes that its outage took down; absent while it is up. */
  downNodes: number[] | undefined;
}

/** A job that is taken back from a worker during its outage leaves no pods there to wait for their kubelets. */
function writeOffPods(worker: Worker): void {
  const { cluster } = worker.jobs.context;
  const { pods, lifecycle, engine } = cluster;
  const doomed = new WorkQueue<number>(engine, Phase.Nodes, (pod) => lifecycle.delete(pod, { gracePeriod: 0 }));
  cluster.watch({
    podTerminating: (pod) => {
      if (worker.downNodes && pods.owner[pod].object?.isDeleted) doomed.add(pod);
    },
  });
}

/** The manager cluster's AdmissionCheck controller: it has worker clusters run the jobs that hold its quota. */
export class MultiKueue implements CheckController {
  readonly kueue: Kueue;
  readonly isIncremental: boolean;
  readonly workerLostTimeout: number;
  readonly #workers = new Map<string, Worker>();
  readonly #dispatches = new Map<Workload, Dispatch>();
  readonly #queue: WorkQueue<Dispatch>;
  readonly #random: Random;
  readonly #context: Context;
  #podCopies: PodCopies | undefined = undefined;
  readonly #visible = new WeakMap<ApiObject, Workload>();
  /** What can still be seen of finished jobs' runs. */
  readonly #lastStatus = new WeakMap<ApiObject, object | undefined>();

  /** `workers` are the job integrations of the clusters that run Kueue. */
  constructor(jobs: JobIntegration, workers: readonly JobIntegration[]) {
    const { kueue, cluster } = jobs.context;
    const { workerLostTimeout = '15m', dispatcherName } = kueue.config.multiKueue ?? {};
    this.kueue = kueue;
    this.#context = jobs.context;
    this.isIncremental = dispatcherName === INCREMENTAL;
    this.workerLostTimeout = parseDuration(workerLostTimeout);
    this.#queue = new WorkQueue(cluster.engine, Phase.KueueControllers, (dispatch) => dispatch.sync());
    this.#random = cluster.engine.random('MultiKueue');
    for (const worker of workers) {
      const name = worker.context.cluster.spec.clusterName;
      const entry: Worker = { name, jobs: worker, downNodes: undefined };
      this.#workers.set(name, entry);
      writeOffPods(entry);
    }
    kueue.checks.controllers.set(MULTIKUEUE_CONTROLLER, this);
    const changed = () => this.#reviewAll();
    for (const kind of ['MultiKueueCluster', 'MultiKueueConfig'])
      cluster.objects.of(kind).watch({ added: changed, updated: changed, deleted: changed });
    cluster.objects.of('MultiKueueCluster').watch({
      added: ({ name }) => {
        if (!this.#workers.has(name))
          cluster.warn(
            `The MultiKueueCluster ${name} is inactive: give it files with nodes and Kueue's queues under the Scenario's \`clusters\`.`,
          );
      },
      status: ({ name }) => this.#clusterStatus(name),
    });
    cluster.objects.of('Workload').watch({ status: (object) => this.#workloadStatus(object) });
    for (const kind of cluster.jobKinds)
      cluster.objects.of(kind).watch({ status: (object) => this.#jobStatus(object, jobs) });
    cluster.watch({ workerResponseChanged: (name, isResponding) => this.#setResponding(name, isResponding) });
  }

  problem(check: AdmissionCheck): string | undefined {
    const { kind, name } = check.spec.parameters ?? {};
    const clusters = this.clustersOf(check.metadata.name);
    if (kind !== 'MultiKueueConfig' || clusters.length === 0)
      return `Cannot load the AdmissionChecks parameters: MultiKueueConfig "${name ?? ''}" not found`;
    return clusters.some((cluster) => this.#isActive(cluster))
      ? undefined
      : `Inactive clusters: [${clusters.join(' ')}]`;
  }

  begin(workload: Workload, { metadata }: AdmissionCheck): void {
    const makeCopy = this.#copierOf(workload);
    if (makeCopy) {
      const dispatch = new Dispatch(this, workload, makeCopy, metadata.name);
      this.#dispatches.set(workload, dispatch);
      if (workload.object) this.#visible.set(workload.object, workload);
      this.#queue.add(dispatch);
      return;
    }
    const { engine } = this.kueue.cluster;
    this.kueue.cluster.warn(
      'MultiKueue dispatches Jobs, distributed jobs, and pods without a controller: it rejects other pods and bare Workloads.',
    );
    engine.call(engine.now, () =>
      this.kueue.checks.set(workload, metadata.name, 'Rejected', 'No multikueue adapter found'),
    );
  }

  #copierOf(workload: Workload): MakeCopy | undefined {
    const { owner } = workload;
    if (owner instanceof QueuedJob) return jobCopier(owner);
    if (owner.job?.template.manifest.kind !== 'Pod') return undefined;
    this.#podCopies ??= new PodCopies(this.#context);
    return this.#podCopies.copier(workload);
  }

  end(workload: Workload): void {
    const dispatch = this.#dispatches.get(workload);
    const { owner } = workload;
    if (workload.object && owner instanceof QueuedJob && owner.batchJob.outcome)
      this.#lastStatus.set(owner.batchJob.object, dispatch?.status());
    this.#dispatches.delete(workload);
    dispatch?.end();
  }

  requestSync(dispatch: Dispatch): void {
    this.#queue.add(dispatch);
  }

  #workloadStatus(object: ApiObject): object | undefined {
    const workload = this.#visible.get(object);
    if (!workload) return undefined;
    const dispatch = this.#dispatches.get(workload);
    if (dispatch && !dispatch.winner) return { nominatedClusterNames: dispatch.nominated };
    return dispatch || workload.phase === 'Finished' ? { clusterName: workload.owner.job?.clusterName } : undefined;
  }

  /** The clusters that a check's MultiKueueConfig lists, by name. */
  clustersOf(checkName: string): string[] {
    const { objects } = this.kueue.cluster;
    const name = objects.of<AdmissionCheck>('AdmissionCheck').get(checkName)?.manifest.spec.parameters?.name ?? '';
    return (
      objects.of<MultiKueueConfig>('MultiKueueConfig').get(name)?.manifest.spec.clusters.toSorted(compareText) ?? []
    );
  }

  /** In random order, as upstream: of the workers that can admit a job at once, the first that is asked wins. */
  reachable(names: readonly string[]): Worker[] {
    const workers: Worker[] = [];
    for (const name of names) {
      const worker = this.#workers.get(name);
      if (worker && this.isReachable(worker))
        workers.splice(Math.floor(this.#random() * (workers.length + 1)), 0, worker);
    }
    return workers;
  }

  isReachable({ name, downNodes }: Worker): boolean {
    return !downNodes && this.kueue.cluster.objects.of('MultiKueueCluster').get(name) !== undefined;
  }

  #isActive(name: string): boolean {
    const worker = this.#workers.get(name);
    return worker !== undefined && this.isReachable(worker);
  }

  #reviewAll(): void {
    this.kueue.reconfigure();
    for (const dispatch of this.#dispatches.values()) this.#queue.add(dispatch);
  }

  /** An outage takes both the connection and the worker's nodes. */
  #setResponding(name: string, isResponding: boolean): void {
    const worker = this.#workers.get(name);
    if (!worker || isResponding === !worker.downNodes) return;
    const { cluster } = worker.jobs.context;
    const nodes = worker.downNodes ?? cluster.nodes.list().filter((node) => cluster.nodes.isResponding[node]);
    worker.downNodes = isResponding ? undefined : nodes;
    for (const node of nodes) cluster.setResponding(node, isResponding);
    this.#reviewAll();
  }

  #clusterStatus(name: string): object {
    const state = this.#isActive(name)
      ? { status: 'True', reason: 'Active', message: 'Connected' }
      : { status: 'False', reason: 'ClientConnectionFailed', message: 'The cluster cannot be reached' };
    return { conditions: [{ type: 'Active', ...state }] };
  }

  #jobStatus(object: ApiObject, jobs: JobIntegration): object | undefined {
    const workload = jobs.find(object)?.workload;
    return (workload && this.#dispatches.get(workload)?.status()) ?? this.#lastStatus.get(object);
  }
}
