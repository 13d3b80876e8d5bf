import type { Refusal } from '../../sim/cluster/api-admission.ts';
import { type ApiObject, nameOf } from '../../sim/cluster/api-object.ts';
import type { Observer } from '../../sim/cluster/events.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { NO_NODE } from '../../sim/cluster/node-table.ts';
import type { PodOwner } from '../../sim/cluster/pod-owner.ts';
import { PodFlag, PodPhase } from '../../sim/cluster/pod-table.ts';
import { amountIn, PODS } from '../../sim/cluster/resources.ts';
import type { Shape } from '../../sim/cluster/shape.ts';
import type { Components } from '../../sim/components.ts';
import type { Kueue } from '../../sim/kueue/kueue.ts';
import { whyPending } from '../../sim/kueue/status/messages.ts';
import { objectInWords } from '../../sim/model/object-key.ts';
import type { Submission } from '../../sim/model/scenario.ts';
import { addTo } from '../maps.ts';

const MOST_EXAMPLES = 3;
/** Work that has lost all its pods this many times over, and still does, is in a loop. */
const LOOP_TURNS = 10;
const SERVICE_KINDS = new Set(['Deployment', 'StatefulSet', 'LeaderWorkerSet']);

/** What went wrong in a run, with names. */
export class Troubles {
  readonly warnings: string[] = [];
  /** Submissions that the API server refused, and the first of its messages. */
  rejected = 0;
  rejectedServices = 0;
  readonly rejections: string[] = [];
  /** The first refusal of each controller's pods. */
  readonly refusedPods = new Map<string, string>();
  readonly refusedForGood = new WeakSet<JobRecord>();
  /** Whether a service lost a pod whose replacement needs no time to start. */
  replacesInstantly = false;

  /** These are filled in at the end. */
  readonly hopeless = new Set<JobRecord>();
  /** What Kueue or the scheduler says of a job that waits. */
  readonly explanations = new Map<JobRecord, () => string | undefined>();
  readonly endless = new Set<JobRecord>();
  readonly loops: { name: string; lostPods: number; reason: string | undefined }[] = [];
  /** Jobs of the warm-up that had not started, and so are in no figure of time. */
  waitingSinceWarmup = 0;
  neverScheduled = 0;
  /** Pending pods that are no job's, and why the first is. */
  unplacedPods = 0;
  unplacedExample: string | undefined = undefined;
}

export function describeJob(job: JobRecord): string {
  return objectInWords(job.template.manifest.kind, job);
}

function describeOwner(object: ApiObject): string {
  const owner = object.owner ?? object;
  return objectInWords(owner.kind, owner);
}

/** Finds one cluster's troubles. */
export class Diagnosis implements Observer {
  readonly #components: Components;
  readonly #troubles: Troubles;
  readonly #losses = new Map<ApiObject, { pods: number; lastAt: number; reason: string | undefined }>();

  constructor(components: Components, troubles: Troubles) {
    this.#components = components;
    this.#troubles = troubles;
  }

  warned(message: string): void {
    this.#troubles.warnings.push(message);
  }

  submissionRejected({ template, index, name }: Submission, refusal: Refusal): void {
    const troubles = this.#troubles;
    if (SERVICE_KINDS.has(template.manifest.kind)) troubles.rejectedServices++;
    if (troubles.rejected++ < MOST_EXAMPLES) troubles.rejections.push(refusal.message(name ?? nameOf(template, index)));
  }

  podRefused({ object }: PodOwner, refusal: Refusal): void {
    const { refusedPods, refusedForGood } = this.#troubles;
    if (object?.job && !refusal.mayPassLater) refusedForGood.add(object.job);
    if (!object || refusedPods.size >= MOST_EXAMPLES || refusedPods.has(describeOwner(object))) return;
    refusedPods.set(describeOwner(object), refusal.message(`${object.name}-…`));
  }

  /** For a pod that is no job's, when it stops. */
  lostServicePod(pod: number): void {
    const { pods, engine } = this.#components.cluster;
    const { object } = pods.owner[pod];
    if (!object) return;
    const isInstant = pods.startup(pod) === 0 && pods.startedAt(pod) >= 0;
    if (isInstant && object.kind !== 'DaemonSet') this.#troubles.replacesInstantly = true;
    const { disruption, reason = disruption } = pods.details(pod);
    if (reason === undefined && pods.has(pod, PodFlag.Deleted)) return;
    this.#losses.set(object, { pods: (this.#losses.get(object)?.pods ?? 0) + 1, lastAt: engine.now, reason });
  }

  /** Looks at what outlived the run. `isFinal`: it ended because nothing more would come of it. */
  conclude(isFinal: boolean): void {
    const { cluster, kueue } = this.#components;
    const { pods } = cluster;
    const troubles = this.#troubles;
    const sizes = new Map<ApiObject, number>();
    const verdicts = new Map<Shape, boolean>();
    for (const pod of pods.list()) {
      if (!pods.isActive(pod) || pods.has(pod, PodFlag.Deleted)) continue;
      const job = pods.job(pod);
      const { object } = pods.owner[pod];
      if (object && !job) addTo(sizes, object);
      if (pods.phase[pod] === PodPhase.Pending) this.#concludePending(pod, isFinal, verdicts);
      else if (job && pods.startup(pod) === Infinity) troubles.hopeless.add(job);
      else if (job?.duration === 0 && pods.duration(pod) === Infinity && this.#isMeantToEnd(pod))
        troubles.endless.add(job);
    }
    if (kueue) this.#concludeQueued(kueue, isFinal);
    this.#findLoops(sizes);
  }

  #concludeQueued(kueue: Kueue, isFinal: boolean): void {
    for (const workload of kueue.workloads.live()) {
      const { job } = workload.owner;
      if (!job || workload.phase !== 'Pending' || !workload.isActive) continue;
      if (isFinal || kueue.canNeverAdmit(workload)) this.#giveUpOn(job, () => whyPending(workload, kueue).message);
    }
  }

  #concludePending(pod: number, isFinal: boolean, verdicts: Map<Shape, boolean>): void {
    const { cluster, scheduler } = this.#components;
    const { pods } = cluster;
    const troubles = this.#troubles;
    if (!(pods.schedulableAt(pod) >= 0)) return;
    const job = pods.job(pod);
    // Pods of one shape fare alike, unless each is meant for a node of its own.
    const isPinned = pods.pinnedNode(pod) !== NO_NODE;
    const neverFits = isFinal || ((isPinned ? undefined : verdicts.get(pods.shape[pod])) ?? this.#canNeverFit(pod));
    if (!isPinned) verdicts.set(pods.shape[pod], neverFits);
    if (neverFits) troubles.neverScheduled++;
    if (neverFits && job) this.#giveUpOn(job, () => scheduler.unschedulableMessage(pod));
    if (job || troubles.unplacedPods++ > 0) return;
    const why = scheduler.unschedulableMessage(pod);
    troubles.unplacedExample = `${pods.namespace(pod)}/${pods.name(pod)}${why ? `: ${why}` : ''}`;
  }

  #giveUpOn(job: JobRecord, explanation: () => string | undefined): void {
    this.#troubles.hopeless.add(job);
    this.#troubles.explanations.set(job, explanation);
  }

  #canNeverFit(pod: number): boolean {
    const { cluster, scheduler } = this.#components;
    const { requests } = cluster.pods.shape[pod];
    const couldBeAdded = cluster.spec.nodePools.some((pool) => {
      if (!pool.autoscale?.max) return false;
      const node = pool.node(0);
      const room = cluster.resources.vectorOf(node.status?.allocatable ?? node.status?.capacity ?? {});
      return requests.every((amount, id) => id === PODS || amount <= amountIn(room, id)) && scheduler.suits(pod, node);
    });
    return !couldBeAdded && scheduler.canNeverFit(pod);
  }

  #isMeantToEnd(pod: number): boolean {
    return (this.#components.cluster.pods.shape[pod].admitted.spec.restartPolicy ?? 'Always') !== 'Always';
  }

  #findLoops(sizes: ReadonlyMap<ApiObject, number>): void {
    const { now } = this.#components.cluster.engine;
    for (const [object, { pods, lastAt, reason }] of this.#losses) {
      const goesOn = pods >= LOOP_TURNS * (sizes.get(object) ?? 1) && lastAt >= 0.9 * now && !object.isDeleted;
      if (goesOn) this.#troubles.loops.push({ name: describeOwner(object), lostPods: pods, reason });
    }
  }
}

/** A live job that keeps losing its pods. Without other signs it takes more turns, as a long job may be merely unlucky. */
export function isLooping(job: JobRecord, isSuspect: boolean): boolean {
  return job.setbacks >= (isSuspect ? LOOP_TURNS : 5 * LOOP_TURNS) * job.size && !job.isDeactivated;
}
