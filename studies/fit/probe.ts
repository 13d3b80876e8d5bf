import { type ApiObject, submissionOf } from '../../sim/cluster/api-object.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { NO_POD } from '../../sim/cluster/pod-table.ts';
import type { Assignment, Workload } from '../../sim/kueue/workload.ts';
import type { WorkTemplate } from '../../sim/model/draws.ts';
import { NO_INDEX } from '../../sim/model/scenario.ts';
import { drawnSubmission } from '../../sim/set-up.ts';
import type { Simulation } from '../../sim/simulation.ts';
import { type AddedWork, copyOf } from './added-work.ts';

/** What becomes of one object that `fit` submits. */
export class Fate {
  readonly template: WorkTemplate;
  refusal: string | undefined = undefined;
  /** Its job, if it is one. */
  job: JobRecord | undefined = undefined;
  /** With those of its pods, where Kueue queues them one by one. */
  readonly jobs: JobRecord[] = [];
  assignment: Assignment | undefined = undefined;
  /** Its active pods, with the names of their nodes. */
  readonly placed = new Map<number, string>();
  readonly unplaced = new Set<number>();
  /** For a service. */
  desired = 0;
  startedAt: number | undefined = undefined;
  waits: readonly number[] = [];
  readonly victims = new Set<string>();
  isPlaced = false;

  constructor(template: WorkTemplate) {
    this.template = template;
  }
}

const rootOf = (object: ApiObject): ApiObject => (object.owner ? rootOf(object.owner) : object);

/** Submits work into a run, and follows it. */
export class Probe {
  /** When its work last made any headway. */
  lastActiveAt = 0;
  hasAskedForNodes = false;
  readonly #simulation: Simulation;
  readonly #work: AddedWork;
  /** By the root object, the job or the active pod that leads to them. */
  readonly #byObject = new WeakMap<ApiObject, Fate>();
  readonly #byJob = new Map<JobRecord, Fate[]>();
  #submitting: Fate | undefined;

  constructor(simulation: Simulation, work: AddedWork) {
    this.#simulation = simulation;
    this.#work = work;
  }

  /** Call it when the run has reached the time in question, so that nothing before is slowed. */
  begin(): void {
    const { cluster, clusters, engine } = this.#simulation;
    engine.lastInputAt = engine.now;
    for (const each of clusters) this.#watch(each);
    for (const manifest of this.#work.setup) cluster.submit(submissionOf(manifest));
  }

  /** Numbered copies cannot clash with what is there. */
  submit(copy: number): Fate[] {
    const { cluster } = this.#simulation;
    return this.#work.templates.map((original) => {
      const fate = new Fate(original);
      const { kind, metadata } = original.manifest;
      const isTaken =
        kind === 'Pod'
          ? cluster.findBarePod(metadata.name, metadata.namespace ?? '') !== NO_POD
          : cluster.objects.of(kind).get(metadata.name, metadata.namespace);
      const template = copy > 0 || isTaken ? copyOf(original, copy) : original;
      this.#submitting = fate;
      fate.refusal = cluster
        .submit({ ...drawnSubmission(cluster, template), index: copy > 0 || isTaken ? copy : NO_INDEX })
        ?.message(metadata.name);
      this.#submitting = undefined;
      return fate;
    });
  }

  #watch(cluster: Cluster): void {
    const { pods, nodes, engine } = cluster;
    const byPod = new Map<number, Fate>();
    const ofOwner = (object: ApiObject | undefined) => object && this.#byObject.get(rootOf(object));
    const ofWorkload = ({ owner: { job } }: Workload) => (job && this.#byJob.get(job)) ?? [];
    cluster.watch({
      objectAdded: (object) => {
        // A MultiKueue worker's copy shares the job.
        const fate = this.#submitting ?? (object.job && this.#byJob.get(object.job)?.[0]);
        if (!fate || object.owner) return;
        this.#byObject.set(object, fate);
        if (object.job && !fate.job) this.#follow(object.job, fate, true);
      },
      podCreated: (pod) => {
        const { object } = pods.owner[pod];
        const fate = object ? ofOwner(object) : this.#submitting;
        const job = pods.job[pod];
        if (!fate) return;
        byPod.set(pod, fate);
        fate.unplaced.add(pod);
        fate.refusal = undefined;
        if (job && job !== fate.job) this.#follow(job, fate, !object);
      },
      podRefused: ({ object }, refusal) => {
        const fate = ofOwner(object);
        if (fate) fate.refusal = refusal.message(`${object?.name}-…`);
      },
      podPlaced: (pod) => {
        const fate = byPod.get(pod);
        if (!fate) return;
        this.lastActiveAt = engine.now;
        fate.unplaced.delete(pod);
        if (fate.startedAt === undefined)
          fate.placed.set(pod, [cluster.spec.clusterName, nodes.name[pods.node[pod]]].filter(Boolean).join('/'));
        const wanted = fate.job && pods.owner[pod].object ? fate.job.size : fate.desired;
        fate.isPlaced ||= fate.unplaced.size === 0 && fate.placed.size >= wanted;
      },
      podStopped: (pod) => {
        const fate = byPod.get(pod);
        byPod.delete(pod);
        fate?.unplaced.delete(pod);
        if (fate?.startedAt === undefined) fate?.placed.delete(pod);
      },
      podStarted: (pod) => {
        const fate = byPod.get(pod);
        if (!fate || fate.job || !fate.isPlaced) return;
        if ([...fate.placed.keys()].every((member) => pods.startedAt[member] >= 0)) fate.startedAt ??= engine.now;
      },
      serviceChanged: (service, _, desired) => {
        const fate = ofOwner(service);
        if (fate) fate.desired = desired;
      },
      jobStarted: (job) => {
        for (const fate of this.#byJob.get(job) ?? []) {
          if (fate.job !== job || fate.startedAt !== undefined) continue;
          fate.isPlaced = true;
          fate.startedAt = engine.now;
          fate.waits = [...job.waits(engine.now)];
        }
      },
      jobEnded: (job) => this.#byJob.delete(job),
      podPreempting: (victim, preemptor) =>
        this.#preempt(byPod.get(preemptor), `Pod ${pods.namespace(victim)}/${pods.name(victim)}`),
      workloadEvicted: ({ owner: { job }, namespace, name }, { preemption }) => {
        const victim = job ? `${job.template.manifest.kind} ${namespace}/${job.name}` : `Workload ${namespace}/${name}`;
        for (const fate of preemption ? ofWorkload(preemption.by) : []) this.#preempt(fate, victim);
      },
      workloadQuotaReserved: (workload) => {
        for (const fate of ofWorkload(workload)) {
          this.lastActiveAt = engine.now;
          if (fate.startedAt === undefined) fate.assignment = workload.assignment;
        }
      },
      provisioningChanged: (_, change) => {
        this.hasAskedForNodes ||= change > 0;
      },
    });
  }

  #follow(job: JobRecord, fate: Fate, isWhole: boolean): void {
    this.#byJob.set(job, [...(this.#byJob.get(job) ?? []), fate]);
    fate.jobs.push(job);
    if (isWhole) fate.job = job;
  }

  #preempt(fate: Fate | undefined, victim: string): void {
    if (!fate || fate.startedAt !== undefined) return;
    fate.victims.add(victim);
    this.lastActiveAt = this.#simulation.engine.now;
  }
}
