import { Phase } from '../cluster/cluster.ts';
import { Cause } from '../cluster/wait-clock.ts';
import { Alarm } from '../engine/alarm.ts';
import type { Task } from '../engine/engine.ts';
import { SECOND } from '../model/duration.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { CohortTree } from './cohort-tree.ts';
import { Cycle } from './cycle.ts';
import type { Entry } from './entry.ts';
import { FlavorAssigner } from './flavor-assigner.ts';
import type { Kueue } from './kueue.ts';
import { backoffSeconds } from './release.ts';
import type { Workload } from './workload.ts';

/**
 * A chain of preemptions can take one victim several times in an instant. More than this is a loop, and once there has
 * been one, so is losing to the same preemptor twice.
 */
const LOOP_ROUNDS = 16;
const NO_ENTRIES: readonly Entry[] = [];

/**
 * Kueue's scheduling loop. In each cycle the head of every queue takes a turn. Cycles in which all would only be parked
 * are skipped, and the loop rests once another cycle could change nothing.
 */
export class Scheduler {
  readonly assigner: FlavorAssigner;
  readonly #kueue: Kueue;
  readonly #usesCaches: boolean;
  readonly #cycle: Cycle;
  readonly #task: Task;
  /** Under admission fair sharing, the next sample of usage can give a strict queue another head. */
  readonly #resample: Alarm;
  readonly #awake: CohortTree[] = [];
  readonly #entries: Entry[] = [];
  /** The current cycle's winners, which `blockAdmission` may keep waiting, and how many are done. */
  #winners = NO_ENTRIES;
  #done = 0;
  #hasLooped = false;
  /** Counts the changes of room in topologies. */
  #roomVersion = 0;
  /** The trees at rest in which such a change can matter. Others learn of it when they are next looked at. */
  readonly #watchingRoom = new Set<CohortTree>();
  /** The cycle's heads that are to be parked, and those that were ruled out without being tried. */
  readonly #losers: Workload[] = [];
  readonly #untried: Workload[] = [];

  constructor(kueue: Kueue) {
    const { engine, world } = kueue.cluster;
    this.#kueue = kueue;
    this.#usesCaches = world.usesCaches;
    this.assigner = new FlavorAssigner(kueue);
    this.#cycle = new Cycle(kueue, this.assigner);
    this.#task = engine.task(Phase.KueueScheduler, () => this.#run());
    const lookAtAll = () => {
      for (const tree of kueue.queues.trees) this.look(tree);
    };
    this.#resample = new Alarm(engine, lookAtAll, 'background');
  }

  /** The workload that `blockAdmission` keeps waiting, if there is one. */
  get blocked(): Workload | undefined {
    return this.#winners[this.#done]?.workload;
  }

  /** Something changed for the heads that are not parked. */
  look(tree: CohortTree): void {
    if (!tree.hasBacklog) return;
    tree.followRoom(this.#roomVersion);
    if (!tree.isAwake) this.#awake.push(tree);
    tree.isAwake = true;
    this.#task.request();
  }

  /** Quota was freed, so the parked workloads take their turns again too. */
  wake(tree: CohortTree): void {
    tree.followRoom(this.#roomVersion);
    tree.wake();
    this.look(tree);
  }

  /** The room in a topology changed. That wakes nobody, but the heads of strict queues never sleep. */
  roomChanged(): void {
    this.#roomVersion++;
    for (const tree of this.#awake) tree.followRoom(this.#roomVersion);
    for (const tree of this.#watchingRoom) this.look(tree);
  }

  unblock(): void {
    if (this.blocked) this.#task.request();
  }

  /** The trees were replaced. */
  forgetTrees(): void {
    this.#awake.length = 0;
    this.#watchingRoom.clear();
  }

  #run(): void {
    for (;;) {
      const hasEvicted = this.#carryOut();
      if (this.blocked) break;
      // Victims' controllers get to stop them first.
      if (hasEvicted) {
        for (const tree of this.#awake) if (tree.isCrowded) this.#thinOut(tree);
        this.#task.request();
        return;
      }
      for (const tree of this.#awake) tree.callBest();
      if (this.#skipIdleCycles()) this.#decide();
      else if (!this.#awake.some((tree) => tree.callMore() || tree.wakeIfStirred())) break;
    }
    for (const tree of this.#awake) this.#chargeWaits(tree);
    if (this.blocked) return;
    const isFair = this.#kueue.fairSharing !== undefined;
    for (let tree = this.#awake.pop(); tree; tree = this.#awake.pop()) {
      tree.rest(isFair, this.#usesCaches);
      if (!tree.hasTopology) continue;
      if (tree.isCrowded || tree.waiting.some(watchesRoom)) this.#watchingRoom.add(tree);
      else this.#watchingRoom.delete(tree);
    }
  }

  /** Or a chain of preemptions would wake more queues at each link. */
  #thinOut(tree: CohortTree): void {
    this.#chargeWaits(tree);
    tree.sendIdleToCrowd();
  }

  /** Returns whether a cycle is left that could change anything. */
  #skipIdleCycles(): boolean {
    let turns = Infinity;
    for (const tree of this.#awake) {
      tree.dropEmptyQueues();
      for (const queue of tree.waiting) {
        if (isStuck(queue)) continue;
        turns = Math.min(turns, queue.pending.idleTurns(this.#usesCaches));
        if (turns === 0 && !this.#kueue.admissionFairSharing) return true;
      }
    }
    if (turns === 0) return true;
    for (const tree of this.#awake) for (const queue of tree.waiting) if (!isStuck(queue)) queue.pending.skip(turns);
    return turns !== Infinity;
  }

  #decide(): void {
    const entries = this.#entries;
    while (entries.pop());
    let hasViable = false;
    for (const tree of this.#awake) hasViable = this.#nominateHeads(tree, entries) || hasViable;
    if (!hasViable) this.#winners = NO_ENTRIES;
    else this.#winners = entries.length + this.#untried.length === 1 ? entries : this.#winnersAmong(entries);
    this.#done = 0;
    while (this.#untried.pop());
    for (let head = this.#losers.pop(); head; head = this.#losers.pop()) head.lane?.park(head);
  }

  /** Those that were ruled out matter only for what they keep from others, or for standing in their way in a cohort. */
  #winnersAmong(entries: Entry[]): readonly Entry[] {
    const isFair = this.#kueue.fairSharing !== undefined;
    const mayTakeQuota = (queue: ClusterQueue) => queue.reservesForHead || (isFair && queue.outlook.isCapped);
    this.#nominateUntried(entries, mayTakeQuota);
    const takers = entries.filter(({ takesQuota }) => takesQuota);
    if (takers.length === 1) return takers;
    if (isFair) this.#nominateUntried(entries, (queue) => !mayTakeQuota(queue));
    return this.#cycle.winnersAmong(isFair ? entries : takers);
  }

  #nominateUntried(entries: Entry[], isWanted: (queue: ClusterQueue) => boolean): void {
    for (const head of this.#untried)
      if (head.lane && isWanted(head.lane.queue)) entries.push(this.assigner.nominate(head, head.lane.queue));
  }

  /** Returns whether any of the tree's heads is viable. */
  #nominateHeads(tree: CohortTree, entries: Entry[]): boolean {
    tree.dropEmptyQueues();
    const { isPatient } = tree;
    const firstEntry = entries.length;
    const earlierLosers = this.#losers.length;
    let hasViable = false;
    for (const queue of tree.waiting) {
      const head = queue.pending.head();
      if (!head) continue;
      // A lone newcomer nearly always fits.
      const isBacklogged = queue.isStrict || !head.isFresh || queue.pending.size > 1;
      const entry =
        (this.#usesCaches || queue.outlook.isCapped) && isBacklogged && queue.outlook.rulesOut(head)
          ? undefined
          : this.assigner.nominate(head, queue);
      if (entry?.isViable) {
        hasViable = true;
        entries.push(entry);
        continue;
      }
      if (entry) queue.outlook.noteRefusal(head);
      if (head.isFresh) this.#kueue.cluster.emit.workloadPending(head);
      if (queue.isStrict) markStuck(queue, head);
      else this.#losers.push(head);
      if (!queue.isStrict && !isPatient) continue;
      if (entry) entries.push(entry);
      else this.#untried.push(head);
    }
    if (!hasViable) return false;
    // If this cycle changes nothing, and no head is only passing through it, the next would be the same.
    if (this.#losers.length > earlierLosers && isPatient) tree.patience -= tree.waiting.length;
    else {
      for (let i = firstEntry; i < entries.length; i++)
        if (entries[i].isViable) markStuck(entries[i].queue, entries[i].workload);
      tree.patience = 0;
    }
    return true;
  }

  /** Returns whether it evicted anything. */
  #carryOut(): boolean {
    const { workloads, deadlines } = this.#kueue;
    let hasEvicted = false;
    for (; this.#done < this.#winners.length; this.#done++) {
      const entry = this.#winners[this.#done];
      const { workload, assignment, queue } = entry;
      if (workload.lane?.queue !== queue || assignment?.podSets[0]?.podSet !== workload.podSets[0] || !assignment)
        continue;
      if (entry.targets.length > 0) hasEvicted = this.#preempt(entry) || hasEvicted;
      else if (deadlines.blocksAdmission) break;
      else workloads.reserve(workload, assignment, entry.placement);
    }
    return hasEvicted;
  }

  #preempt({ workload: by, queue, targets }: Entry): boolean {
    if (!queue.isStrict) by.lane?.stick(by);
    queue.preemptor = by;
    const victims = targets.filter(({ workload }) => workload.isCharged && !workload.isEvicted);
    for (const { workload, reason } of victims) {
      const requeueAt = this.#pauseIfLooping(workload, by, queue);
      this.#kueue.workloads.evict(workload, { reason: 'Preempted', preemption: { reason, by, queue }, requeueAt });
    }
    return victims.length > 0;
  }

  /** A victim can win its quota back and lose it again for ever. Each round takes Kueue time, so it must here too. */
  #pauseIfLooping({ setbacks, assignment }: Workload, by: Workload, preemptor: ClusterQueue): number | undefined {
    const { cluster } = this.#kueue;
    const { now } = cluster.engine;
    if (setbacks?.evictedAt !== now) return undefined;
    const isRepeat = this.#hasLooped && setbacks.last.preemption?.by === by;
    if (!isRepeat && setbacks.evictionsAtOnce < (setbacks.loops > 0 ? 2 : LOOP_ROUNDS)) return undefined;
    if (!this.#hasLooped)
      cluster.warn(
        `Kueue's preemption loops, first between ClusterQueues ${preemptor.name} and ${assignment?.queue.name}: a victim is admitted again before its preemptor. Such victims are held back for up to a minute here, where real Kueue may go on looping.`,
      );
    this.#hasLooped = true;
    return now + backoffSeconds(++setbacks.loops, 1, 60) * SECOND;
  }

  #chargeWaits(tree: CohortTree): void {
    const { jobs, engine } = this.#kueue.cluster;
    const { admissionFairSharing } = this.#kueue;
    tree.dropEmptyQueues();
    for (const queue of tree.waiting) {
      queue.pending.chargeWaits(jobs, this.#causeIn(queue), engine.now);
      if (admissionFairSharing && queue.isStrict && queue.pending.hasRivalLanes && !this.#resample.isSet)
        this.#resample.set(engine.now + admissionFairSharing.interval);
    }
  }

  /** The first in line stands for all. */
  #causeIn(queue: ClusterQueue): number {
    const isBlocked = this.blocked !== undefined;
    if (!queue.preemptor && !isBlocked && !queue.layout.hasTopology) return Cause.QueueQuota;
    const first = queue.pending.first();
    if (first === queue.preemptor && isStuck(queue) && queue.tree.evictedHolders > 0) return Cause.Preempting;
    if (!first || !queue.outlook.hasQuotaFor(first)) return Cause.QueueQuota;
    if (isBlocked || !queue.layout.hasTopology) return isBlocked ? Cause.BlockedAdmission : Cause.QueueQuota;
    const lacked = queue.layout.lackedResource(first.demand);
    return lacked === undefined ? Cause.Topology : Cause.NoRoom + lacked;
  }
}

/** Whether its head takes turns, or the cause of its waits depends on more than quota. */
function watchesRoom({ pending, preemptor }: ClusterQueue): boolean {
  return pending.head() !== undefined || preemptor !== undefined || pending.cause !== Cause.QueueQuota;
}

function markStuck(queue: ClusterQueue, head: Workload): void {
  queue.stuckHead = head;
  queue.stuckAt = queue.tree.version;
}

function isStuck(queue: ClusterQueue): boolean {
  return queue.stuckAt === queue.tree.version && queue.stuckHead === queue.pending.head();
}
