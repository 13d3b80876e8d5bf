import { type ApiObject, submissionOf } from '../../sim/cluster/api-object.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Observer } from '../../sim/cluster/events.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { NO_POD } from '../../sim/cluster/pod-table.ts';
import type { Workload } from '../../sim/kueue/workload.ts';
import type { WorkTemplate } from '../../sim/model/draws.ts';
import { HOUR, MINUTE } from '../../sim/model/duration.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import { objectInWords, objectKey } from '../../sim/model/object-key.ts';
import { NO_INDEX } from '../../sim/model/scenario.ts';
import { drawnSubmission } from '../../sim/set-up.ts';
import type { Simulation } from '../../sim/simulation.ts';
import { type AddedWork, copyOf } from './added-work.ts';
import { Fate } from './fate.ts';

type Replicated = Manifest & { spec?: { replicas?: number; leaderWorkerTemplate?: { size?: number } } };

/** How long the control plane gets for a next step, and how long victims and admission checks get for theirs. */
const PATIENCE = MINUTE;
const LONG_PATIENCE = HOUR;

const rootOf = (object: ApiObject): ApiObject => (object.owner ? rootOf(object.owner) : object);

/** Submits work into a run, and passes the run's events on to the fates that they concern. */
export class Probe {
  readonly #simulation: Simulation;
  readonly #work: AddedWork;
  readonly #byRoot = new WeakMap<ApiObject, Fate>();
  /** The pods of a group share a job, and a service has one for each pod that Kueue queues. */
  readonly #byJob = new Map<JobRecord, Set<Fate>>();
  /** By kind and name, as the Workload of a copy in a MultiKueue worker does not lead to the job. */
  readonly #byCopy = new Map<string, JobRecord>();
  /** Those of the last submission that hold quota and wait for admission checks. */
  readonly #inCheck = new Set<Workload>();
  #hopefulUntil = 0;
  #submitting: Fate | undefined;

  /** Make it when the run has reached the time in question, so that nothing before is slowed. */
  constructor(simulation: Simulation, work: AddedWork) {
    const { cluster, clusters, engine } = simulation;
    this.#simulation = simulation;
    this.#work = work;
    engine.lastInputAt = engine.now;
    for (const each of clusters)
      for (const observer of [this.#objectEvents(), this.#podEvents(each), this.#queueEvents()]) each.watch(observer);
    for (const manifest of work.setup) cluster.submit(submissionOf(manifest));
  }

  /** Until when its work may still get room without anything else ending. */
  get hopefulUntil(): number {
    return this.#hopefulUntil + (this.#inCheck.size > 0 ? LONG_PATIENCE : 0);
  }

  /** One fate for each object of the work. */
  submit(copy: number): Fate[] {
    this.#inCheck.clear();
    this.#hope(PATIENCE);
    return this.#work.templates.map((template) => this.#submit(template, copy));
  }

  fatesOf(workload: Workload): ReadonlySet<Fate> {
    const { owner, namespace } = workload;
    const [root] = (!owner.job && this.#byCopy.size > 0 && owner.metadata().ownerReferences) || [];
    const job = root ? this.#byCopy.get(objectKey(root.kind, { namespace, name: root.name })) : owner.job;
    return (job && this.#byJob.get(job)) ?? new Set();
  }

  /** Numbered copies cannot clash with what is there. */
  #submit(original: WorkTemplate, copy: number): Fate {
    const { cluster } = this.#simulation;
    const fate = new Fate(original);
    const isNumbered = copy > 0 || isTaken(cluster, original.manifest);
    const submission = drawnSubmission(cluster, isNumbered ? copyOf(original, copy) : original);
    this.#submitting = fate;
    const refusal = cluster.submit({ ...submission, index: isNumbered ? copy : NO_INDEX });
    this.#submitting = undefined;
    fate.refusal = refusal?.message(original.manifest.metadata.name);
    fate.isLost = refusal !== undefined;
    return fate;
  }

  #objectEvents(): Observer {
    const settle = (job: JobRecord) => {
      for (const fate of this.#byJob.get(job) ?? []) fate.settle(job, this.#simulation.engine.now);
    };
    return {
      objectAdded: (object) => {
        if (object.owner) return;
        const { job } = object;
        // A MultiKueue worker's copy shares the job.
        const [fate] = this.#submitting ? [this.#submitting] : ((job && this.#byJob.get(job)) ?? []);
        if (!fate) return;
        this.#byRoot.set(object, fate);
        if (this.#submitting) fate.size = this.#sizeOf(object);
        else if (job) this.#byCopy.set(objectKey(object.kind, object), job);
      },
      jobSubmitted: (job) => {
        if (this.#submitting) this.#follow(job, this.#submitting);
      },
      jobStarted: settle,
      jobEnded: (job) => {
        settle(job);
        this.#byJob.delete(job);
      },
    };
  }

  #podEvents({ pods, nodes, engine, spec }: Cluster): Observer {
    const byPod = new Map<number, Fate>();
    const ofOwner = (object: ApiObject | undefined) => (object ? this.#byRoot.get(rootOf(object)) : this.#submitting);
    return {
      podCreated: (pod) => {
        const [fate, job] = [ofOwner(pods.owner[pod].object), pods.job(pod)];
        if (!fate) return;
        byPod.set(pod, fate);
        fate.addPod(pod);
        if (job) this.#follow(job, fate);
        this.#hope(PATIENCE);
      },
      podRefused: ({ object }, refusal) => {
        const fate = ofOwner(object);
        if (fate && object) fate.refusal = refusal.message(`${object.name}-…`);
      },
      podPlaced: (pod) => {
        const fate = byPod.get(pod);
        if (!fate) return;
        fate.placePod(pod, [spec.clusterName, nodes.name[pods.node(pod)]].filter(Boolean).join('/'));
        // The next pod, or the next admission, may have to wait until this one is ready.
        this.#hope(PATIENCE + (pods.startup(pod) < Infinity ? pods.startup(pod) : 0));
      },
      podStarted: (pod) => byPod.get(pod)?.startPod(pod, engine.now),
      podStopped: (pod) => {
        byPod.get(pod)?.removePod(pod);
        byPod.delete(pod);
      },
      podPreempting: (victim, preemptor) =>
        this.#preempt(byPod.get(preemptor), `Pod ${pods.namespace(victim)}/${pods.name(victim)}`),
    };
  }

  #queueEvents(): Observer {
    return {
      workloadQuotaReserved: (workload) => {
        const { owner, assignment } = workload;
        for (const fate of this.fatesOf(workload)) {
          this.#hope(PATIENCE);
          if (!owner.job || !assignment || fate.isSettled) continue;
          fate.assignments.set(workload, assignment);
          this.#inCheck.add(workload);
        }
      },
      workloadAdmitted: (workload) => {
        if (this.#inCheck.delete(workload)) this.#hope(PATIENCE);
        // A Workload that is submitted by itself has no pods to place.
        if (workload.owner.submitted) for (const fate of this.fatesOf(workload)) fate.isPlaced = true;
      },
      workloadEvicted: (workload, { preemption }) => {
        this.#inCheck.delete(workload);
        for (const fate of this.fatesOf(workload)) if (!fate.isSettled) fate.assignments.delete(workload);
        for (const fate of preemption ? this.fatesOf(preemption.by) : []) this.#preempt(fate, describe(workload));
      },
    };
  }

  /** Controllers create pods a few at a time, so those that exist do not tell. */
  #sizeOf(object: ApiObject): () => number {
    const { spec }: Replicated = object.manifest;
    if (object.kind !== 'DaemonSet')
      return () => object.job?.size ?? (spec?.replicas ?? 1) * (spec?.leaderWorkerTemplate?.size ?? 1);
    const reconciler = () => this.#simulation.components.controllers.reconcilerOf(object);
    let nodes: number | undefined;
    return () => (nodes ??= Number(Object(reconciler()?.status()).desiredNumberScheduled));
  }

  /** A job that appears during the submission is the object's own, and any later one is a pod's. */
  #follow(job: JobRecord, fate: Fate): void {
    this.#byJob.set(job, (this.#byJob.get(job) ?? new Set()).add(fate));
    if (fate === this.#submitting) fate.job = job;
  }

  #preempt(fate: Fate | undefined, victim: string): void {
    if (!fate || fate.isSettled) return;
    fate.victims.add(victim);
    this.#hope(LONG_PATIENCE);
  }

  #hope(time: number): void {
    this.#hopefulUntil = Math.max(this.#hopefulUntil, this.#simulation.engine.now + time);
  }
}

function isTaken(cluster: Cluster, { kind, metadata: { name, namespace } }: Manifest): boolean {
  if (kind === 'Pod') return cluster.findBarePod(name, namespace) !== NO_POD;
  return cluster.objects.of(kind).get(name, namespace) !== undefined;
}

/** By the object that a user knows. */
function describe({ owner, namespace }: Workload): string {
  const { name, ownerReferences: [root = { kind: 'Workload', name }] = [] } = owner.metadata();
  return objectInWords(root.kind, { namespace, name: root.name });
}
