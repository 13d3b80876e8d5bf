import { TimeSlabs } from '../cluster/job-times.ts';
import { Cause, type Hold } from '../cluster/wait-clock.ts';
import { NO_EVENT } from '../engine/engine.ts';
import { Roster } from '../engine/roster.ts';
import { TokenBucket } from '../engine/token-bucket.ts';
import type { Draws } from '../model/draws.ts';
import { SECOND } from '../model/duration.ts';
import type { WorkloadManifest } from '../model/kueue.ts';
import { Demand } from './demand.ts';
import type { Placement } from './extensions.ts';
import type { Kueue } from './kueue.ts';
import { recordedAt, restore } from './restore.ts';
import { dequeue, enqueue } from './routing.ts';
import {
  type Assignment,
  type Eviction,
  Setbacks,
  Workload,
  type WorkloadOwner,
  type WorkloadTemplate,
} from './workload.ts';

/** Kueue's shipped client limits, and how many of its API calls one admission was measured to take. */
const CLIENT = { qps: 50, burst: 100, callsPerAdmission: 4.5 };

/** The life of a workload: pending, holding quota, admitted, evicted and requeued, finished. */
export class Workloads {
  readonly #kueue: Kueue;
  readonly #live = new Roster<Workload>();
  readonly #slabs = new TimeSlabs();
  readonly #timerHandler: number;
  readonly #admissions: TokenBucket;
  #reservations = 0;

  constructor(kueue: Kueue) {
    const { engine, world } = kueue.cluster;
    const { qps = CLIENT.qps, burst = CLIENT.burst } = kueue.config.clientConnection ?? {};
    this.#kueue = kueue;
    this.#timerHandler = engine.handler((slot) => this.#ring(this.#live.at(slot)));
    this.#admissions = new TokenBucket({
      perSecond:
        world.scenario.controlPlane.admissionsPerSecond ?? (qps > 0 ? qps / CLIENT.callsPerAdmission : Infinity),
      burst: Math.max(1, burst / CLIENT.callsPerAdmission),
    });
  }

  /** Those that have not finished, in order of creation. */
  live(): readonly Workload[] {
    return this.#live.inOrder();
  }

  /** `recorded` is the Workload as it was written or dumped, if there is one. */
  create(template: WorkloadTemplate, draws: Draws, owner: WorkloadOwner, recorded?: WorkloadManifest): Workload {
    const kueue = this.#kueue;
    const { cluster } = kueue;
    const createdAt = recordedAt(cluster, recorded?.metadata.creationTimestamp);
    const demand = kueue.demands.of(template, draws);
    const workload = new Workload(owner, demand, draws, cluster.nextSequence(), createdAt, this.#slabs);
    workload.slot = this.#live.add(workload);
    if (owner.job) {
      owner.job.isQueued = true;
      owner.job.priority = template.priority;
    }
    kueue.objects.publish(workload);
    if (recorded) restore(workload, recorded, kueue);
    else enqueue(workload, kueue);
    return workload;
  }

  /** While it holds quota, only its priority and its time limit take effect. */
  update(workload: Workload, template: WorkloadTemplate): void {
    if (workload.phase === 'Finished') return;
    const { ledger, deadlines, objects } = this.#kueue;
    const { isCharged } = workload;
    dequeue(workload, this.#kueue);
    ledger.release(workload);
    workload.template = template;
    workload.priority = template.priority;
    if (workload.owner.job) workload.owner.job.priority = template.priority;
    if (isCharged) ledger.charge(workload);
    if (workload.phase === 'Pending') this.requeue(workload);
    else deadlines.watch(workload);
    objects.refresh(workload);
  }

  /** Works out a pending workload's charge and its place anew. */
  requeue(workload: Workload): void {
    const { template, draws, reclaimable } = workload;
    dequeue(workload, this.#kueue);
    const demand = this.#kueue.demands.of(template, draws);
    workload.demand = reclaimable ? new Demand(template, demand.podSets, reclaimable) : demand;
    enqueue(workload, this.#kueue);
  }

  /** For the scheduler. The decision is instant, and the API calls that carry it out wait for their rate limit. */
  reserve(workload: Workload, assignment: Assignment, placement: Placement | undefined): void {
    const { cluster, ledger, checks } = this.#kueue;
    const { now } = cluster.engine;
    dequeue(workload, this.#kueue);
    workload.phase = 'QuotaReserved';
    workload.assignment = assignment;
    workload.placement = placement;
    workload.isEvicted = false;
    workload.queuedAt = workload.createdAt;
    workload.reservedAt = now;
    workload.reservationOrder = ++this.#reservations;
    ledger.charge(workload);
    cluster.emit.workloadQuotaReserved(workload);
    const writtenAt = this.#admissions.take(now);
    if (writtenAt > now) this.setTimer(workload, writtenAt);
    checks.sync(workload);
  }

  /** Admits a workload that holds quota, unless something is still outstanding. */
  admitIfReady(workload: Workload): void {
    const { cluster, checks } = this.#kueue;
    if (workload.phase !== 'QuotaReserved' || workload.isEvicted) return;
    if (workload.checks?.some(({ state }) => state !== 'Ready')) this.hold(workload, checks.causeOfWait(workload));
    else if (workload.timer !== NO_EVENT) this.hold(workload, Cause.RateLimit);
    else if (!checks.placeDelayed(workload)) this.hold(workload, Cause.Topology);
    else this.admit(workload, cluster.engine.now);
  }

  admit(workload: Workload, time: number): void {
    const { cluster, ledger, deadlines } = this.#kueue;
    const { assignment, owner } = workload;
    if (!assignment) return;
    workload.phase = 'Admitted';
    workload.admittedAt = time;
    ledger.countAdmitted(workload, assignment.queue, 1);
    workload.localQueue?.consumption?.chargeEntry(workload.usage);
    if (owner.job && Number.isNaN(owner.job.admittedAt)) owner.job.admittedAt = cluster.engine.now;
    this.hold(workload, undefined);
    deadlines.watch(workload);
    cluster.emit.workloadAdmitted(workload);
    owner.start(workload);
  }

  setPodsReady(workload: Workload, areReady: boolean): void {
    if (workload.phase !== 'Admitted' || areReady === workload.arePodsReady) return;
    const { cluster, ledger, deadlines } = this.#kueue;
    const isFirst = workload.podsReady === 'WaitForStart';
    workload.podsReady = isFirst ? 'Started' : areReady ? 'Recovered' : 'WaitForRecovery';
    workload.changedAt = cluster.engine.now;
    if (workload.isCharged) ledger.countUnready(areReady ? -1 : 1);
    deadlines.watch(workload);
    if (areReady) cluster.emit.workloadPodsReady(workload);
  }

  /** By pod set, how many pods it will never need again. */
  setReclaimable(workload: Workload, counts: readonly number[]): void {
    if (workload.phase === 'Finished' || !this.#kueue.gates.ReclaimablePods) return;
    workload.reclaimable = counts.some((count) => count > 0) ? [...counts] : undefined;
    if (workload.phase === 'Pending') this.requeue(workload);
    else this.#kueue.ledger.reclaim(workload);
  }

  evict(workload: Workload, eviction: Eviction): void {
    if (workload.isEvicted || workload.phase === 'Finished') return;
    const { cluster, ledger, checks } = this.#kueue;
    workload.setbacks ??= new Setbacks(eviction);
    workload.setbacks.record(eviction, cluster.engine.now);
    ledger.markEvicted(workload);
    if (workload.phase === 'Pending') return;
    this.setTimer(workload, Infinity);
    checks.reset(workload);
    cluster.emit.workloadEvicted(workload, eviction);
    if (workload.phase === 'Admitted') workload.owner.stop(workload);
    else this.stopped(workload);
  }

  /** An evicted workload's job has no active pods left. */
  stopped(workload: Workload): void {
    const { setbacks } = workload;
    if (!workload.isEvicted || !workload.assignment || !setbacks) return;
    const { cluster, deadlines } = this.#kueue;
    const { now } = cluster.engine;
    const { reason } = setbacks.last;
    if (workload.phase === 'Admitted')
      setbacks.pastExecutionSeconds += Math.floor((now - workload.admittedAt) / SECOND);
    this.#unreserve(workload);
    if (reason === 'AdmissionCheck' || (reason === 'PodsReadyTimeout' && deadlines.requeuesByEvictionTime))
      workload.queuedAt = setbacks.evictedAt;
    if (setbacks.requeueAt > now) {
      this.setTimer(workload, setbacks.requeueAt);
      this.requeue(workload);
    } else this.#resume(workload);
  }

  /** It loses quota that it held without being admitted, which is no eviction. */
  withdrawReservation(workload: Workload): void {
    this.#kueue.checks.reset(workload);
    this.#unreserve(workload);
    this.requeue(workload);
  }

  /** `cause` and `why` are Kueue's own; a user gives none. */
  deactivate(workload: Workload, cause?: string, why?: string): void {
    if (!workload.isActive || workload.phase === 'Finished') return;
    const { ledger, objects } = this.#kueue;
    workload.isActive = false;
    if (workload.owner.job) workload.owner.job.isDeactivated = true;
    workload.setbacks?.clearRequeueState();
    this.setTimer(workload, Infinity);
    dequeue(workload, this.#kueue);
    ledger.release(workload);
    this.hold(workload, Cause.Held);
    objects.refresh(workload);
    if (cause) objects.expireDeactivated(workload);
    this.evict(workload, {
      reason: 'Deactivated',
      ...(cause && { cause, message: `The workload is deactivated due to ${why}` }),
    });
  }

  activate(workload: Workload): void {
    if (workload.isActive || workload.phase === 'Finished') return;
    workload.isActive = true;
    if (workload.owner.job) workload.owner.job.isDeactivated = false;
    if (workload.phase === 'Pending') this.#resume(workload);
  }

  finish(workload: Workload, hasSucceeded: boolean): void {
    if (workload.phase === 'Finished') return;
    workload.hasSucceeded = hasSucceeded;
    this.#kueue.cluster.emit.workloadFinished(workload);
    this.#retire(workload);
    this.#kueue.objects.finished(workload);
  }

  delete(workload: Workload): void {
    if (workload.phase !== 'Finished') this.#retire(workload);
    this.#kueue.objects.withdraw(workload);
  }

  /** Moves its one timer. A time that has passed means now. */
  setTimer(workload: Workload, time: number): void {
    const { engine } = this.#kueue.cluster;
    engine.cancel(workload.timer);
    workload.timer = engine.schedule(Math.max(time, engine.now), this.#timerHandler, workload.slot);
  }

  hold({ owner: { job } }: Workload, hold: Hold | undefined): void {
    if (job && job.queueHold !== hold) this.#kueue.cluster.jobs.holdInQueue(job, hold);
  }

  #ring(workload: Workload | undefined): void {
    if (!workload) return;
    workload.timer = NO_EVENT;
    if (workload.phase === 'Pending') this.#resume(workload);
    else if (workload.phase === 'QuotaReserved') this.admitIfReady(workload);
    else this.#kueue.deadlines.enforce(workload);
  }

  /** Its eviction, and any backoff, is over. */
  #resume(workload: Workload): void {
    const { engine, emit } = this.#kueue.cluster;
    const { setbacks, isActive } = workload;
    if (setbacks) setbacks.requeueAt = Number.NaN;
    if (setbacks && isActive) setbacks.requeuedAt = engine.now;
    this.requeue(workload);
    if (isActive) emit.workloadRequeued(workload);
  }

  #unreserve(workload: Workload): void {
    this.#kueue.ledger.release(workload);
    if (workload.timer !== NO_EVENT) this.setTimer(workload, Infinity);
    workload.phase = 'Pending';
    workload.assignment = undefined;
    workload.placement = undefined;
    workload.podsReady = 'WaitForStart';
    workload.changedAt = this.#kueue.cluster.engine.now;
  }

  #retire(workload: Workload): void {
    const { podsReady } = workload;
    dequeue(workload, this.#kueue);
    this.#unreserve(workload);
    workload.phase = 'Finished';
    workload.podsReady = podsReady;
    this.#kueue.checks.end(workload);
    this.#live.free(workload.slot);
  }
}
