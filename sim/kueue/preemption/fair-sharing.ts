import TinyQueue from 'tinyqueue';
import type { FairSharingStrategy } from '../../model/kueue-configuration.ts';
import type { Branch } from '../branch.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import { addUsage, type Quota, removeUsage } from '../quota.ts';
import type { QuotaNode } from '../quota-node.ts';
import type { Workload } from '../workload.ts';
import { Candidates, ceilingOf, compareCandidates } from './candidates.ts';
import { NO_TARGETS, type PreemptionReason, type Target, type Trial } from './trial.ts';

/** A cohort's child, or a group of them, that waits for its turn to give up a victim. */
interface Rival {
  readonly branch: Branch;
  /** It is the preemptor's queue, or above it. */
  readonly isOurs: boolean;
  share: number;
  /** For a queue that `isExact`, its next victim. For others, none of theirs is better. */
  victim: Workload | undefined;
  isExact: boolean;
  /** A cohort's own children, once it has had a turn. */
  contest: Contest | undefined;
}

/** The children of one cohort, by `compareRivals`. */
interface Contest {
  readonly rivals: TinyQueue<Rival>;
  /** Above the preemptor, the child that it is in. */
  readonly ours: QuotaNode | undefined;
  /** While that has victims left, its share may yet fall. */
  mayOursFall: boolean;
}

/** Victims under fair sharing: from whoever has the highest share, for as long as a strategy allows it. */
export function fairSharingTargets(trial: Trial, strategies: readonly FairSharingStrategy[]): readonly Target[] {
  // Shares are compared as if the preemptor had been admitted.
  const search = new Search(trial);
  addUsage(trial.usage);
  const fits = search.firstPass(strategies[0]) || (strategies.length > 1 && search.secondPass());
  removeUsage(trial.usage);
  if (fits) return trial.succeed(true);
  trial.undo();
  return NO_TARGETS;
}

/** The highest share goes first. A cohort wins a tie with a queue, and the preemptor's own queue loses one. */
function compareRivals(a: Rival, b: Rival): number {
  const order = a.share === b.share ? b.branch.lastCohort - a.branch.lastCohort : b.share - a.share;
  if (order !== 0 || !a.victim || !b.victim) return order;
  return (
    Number(b.victim.isEvicted) - Number(a.victim.isEvicted) ||
    Number(a.isOurs) - Number(b.isOurs) ||
    compareCandidates(a.victim, b.victim)
  );
}

/** It asks a branch for its sums before it takes a victim there, and never asks one that the preemptor is in. */
class Search {
  readonly #trial: Trial;
  readonly #ceiling: number;
  readonly #own: Candidates;
  #others: Map<ClusterQueue, Candidates | undefined> | undefined = undefined;
  /** In each queue, the best victim that the first strategy spared. */
  #spared: Map<ClusterQueue, Workload> | undefined = undefined;
  #needsLowerShare = false;
  #isSecondPass = false;
  #fits = false;

  constructor(trial: Trial) {
    const { preemptor, queue, short } = trial;
    this.#trial = trial;
    this.#ceiling = ceilingOf(queue.reclaimWithinCohort, preemptor);
    this.#own = Candidates.inOwnQueue(preemptor, queue, short);
  }

  firstPass(strategy: FairSharingStrategy): boolean {
    this.#needsLowerShare = strategy === 'LessThanInitialShare';
    return this.#pass();
  }

  /** One more victim from each queue whose share is still above the preemptor's. */
  secondPass(): boolean {
    this.#needsLowerShare = this.#isSecondPass = true;
    return this.#pass();
  }

  #pass(): boolean {
    const top = this.#contestAtRoot();
    if (top) while (!this.#fits && this.#step(top, undefined, undefined));
    else while (!this.#fits && this.#own.head) this.#takeOwn(this.#own.head);
    return this.#fits;
  }

  /** Absent if only the preemptor's own queue can have victims. */
  #contestAtRoot(): Contest | undefined {
    const { queue } = this.#trial;
    if (queue.reclaimWithinCohort === 'Never') return undefined;
    const victim = this.#own.head;
    let below: Contest | undefined;
    for (let ours: QuotaNode = queue; ours.parent && ours.branch; ours = ours.parent) {
      const contest = { rivals: new TinyQueue<Rival>([], compareRivals), ours, mayOursFall: false };
      const share = ours.share();
      contest.mayOursFall = below ? below.rivals.length > 0 : victim !== undefined;
      if (contest.mayOursFall)
        contest.rivals.push({ branch: ours.branch, isOurs: true, share, victim, isExact: true, contest: below });
      // A share below ours would come up only when our side has nothing left, and then be spared.
      const floor = contest.mayOursFall ? 0 : share;
      for (let inner = ours.branch; inner.parent && inner !== ours.parent.branch; inner = inner.parent)
        for (const branch of inner.parent.children) if (branch !== inner) this.#enter(contest, branch, floor);
      if (below || contest.rivals.length > 0) below = contest;
    }
    return below;
  }

  #enter({ rivals }: Contest, branch: Branch, floor: number): void {
    const { node, queue } = branch;
    // The first pass may have taken victims here.
    const share = node && this.#isSecondPass && this.#others ? node.share() : branch.share();
    const victim = share === 0 || share < floor ? undefined : branch.victimBelow(this.#ceiling);
    if (victim) rivals.push({ branch, isOurs: false, share, victim, isExact: !!node && !queue, contest: undefined });
  }

  /**
   * Follows the highest share down to a queue, and gives that a turn. Returns false if none is left. `ours` and `theirs`
   * are the children of the lowest common ancestor, whose shares are the ones compared, once the way has parted.
   */
  #step(contest: Contest, ours: QuotaNode | undefined, theirs: QuotaNode | undefined): boolean {
    const { rivals } = contest;
    const floor = contest.ours?.share() ?? 0;
    for (let rival = rivals.peek(); rival && rival.share >= floor; rival = rivals.peek()) {
      rivals.pop();
      const { node, queue, children } = rival.branch;
      if (contest.ours && (rival.isExact || !contest.mayOursFall) && this.#isSafe(rival, floor)) continue;
      if (!node) for (const branch of children) this.#enter(contest, branch, contest.mayOursFall ? 0 : floor);
      else if (queue && !rival.isExact) this.#putBack(contest, rival, node);
      else if (this.#giveTurn(rival, rival.isOurs ? undefined : (ours ?? contest.ours), theirs ?? node)) {
        if (!this.#fits) this.#putBack(contest, rival, node);
        return true;
      } else if (rival.isOurs) contest.mayOursFall = false;
    }
    return false;
  }

  #giveTurn(rival: Rival, ours: QuotaNode | undefined, theirs: QuotaNode): boolean {
    const { branch, victim } = rival;
    if (!branch.queue) {
      rival.contest ??= this.#contestIn(branch);
      return this.#step(rival.contest, ours, ours && theirs);
    }
    if (!victim) return false;
    if (!ours) this.#takeOwn(victim);
    else if (!this.#isSecondPass) this.#takeAllowed(branch.queue, ours, theirs);
    else {
      this.#spared?.delete(branch.queue);
      this.#others?.set(branch.queue, undefined);
      if (ours.share() < theirs.share()) this.#take(victim, 'InCohortFairSharing');
    }
    return true;
  }

  #contestIn({ children }: Branch): Contest {
    const contest = { rivals: new TinyQueue<Rival>([], compareRivals), ours: undefined, mayOursFall: false };
    for (const branch of children) this.#enter(contest, branch, 0);
    return contest;
  }

  /** With its share and its victim as they are now, if it has any left. */
  #putBack(contest: Contest, rival: Rival, node: QuotaNode): void {
    const { queue } = rival.branch;
    rival.share = node.share();
    rival.isExact = true;
    if (queue) rival.victim = rival.isOurs ? this.#own.head : this.#nextVictimIn(queue);
    if ((rival.victim || !queue) && (rival.share > 0 || rival.isOurs)) contest.rivals.push(rival);
    else if (rival.isOurs) contest.mayOursFall = false;
  }

  #nextVictimIn(queue: ClusterQueue): Workload | undefined {
    // The first pass did not look at the queues that it had to spare whole.
    return (this.#isSecondPass ? this.#spared?.get(queue) : undefined) ?? this.#candidatesIn(queue)?.head;
  }

  #candidatesIn(queue: ClusterQueue): Candidates | undefined {
    const { short } = this.#trial;
    this.#others ??= new Map();
    if (!this.#others.has(queue))
      this.#others.set(queue, queue.borrowsAny(short) ? new Candidates(queue, short, this.#ceiling) : undefined);
    return this.#others.get(queue);
  }

  /** Whether it is beside the preemptor's side, with a share so low that the strategy spares all below it. */
  #isSafe({ branch, share, isOurs }: Rival, ourShare: number): boolean {
    const { short } = this.#trial;
    if (isOurs || this.#needsLowerShare) return !isOurs && share === ourShare;
    if (short.every(({ id }) => branch.highestFinalShare(id) < ourShare)) return true;
    return share === ourShare && !branch.queue && branch.node !== undefined && dropsWithAny(branch.node, short);
  }

  /** The queue's best victim that the strategy allows, if there is one. */
  #takeAllowed(queue: ClusterQueue, ours: QuotaNode, theirs: QuotaNode): void {
    const ourShare = ours.share();
    const initialShare = theirs.share();
    const candidates = this.#candidatesIn(queue);
    for (; candidates?.head; candidates.advance()) {
      const { head } = candidates;
      if (this.#needsLowerShare ? ourShare < initialShare : ourShare <= theirs.shareWithout(head.usage)) {
        candidates.advance();
        this.#take(head, 'InCohortFairSharing');
        return;
      }
      this.#spared ??= new Map();
      if (!this.#spared.has(queue)) this.#spared.set(queue, head);
      // No other victim can leave them a share above the one they have.
      if (ourShare > initialShare) break;
    }
    this.#others?.set(queue, undefined);
  }

  #takeOwn(victim: Workload): void {
    this.#own.advance();
    this.#take(victim, 'InClusterQueue');
  }

  #take(victim: Workload, reason: PreemptionReason): void {
    const trial = this.#trial;
    trial.preempt(victim, reason);
    removeUsage(trial.usage);
    this.#fits = trial.fits(true);
    addUsage(trial.usage);
  }
}

/** Whether its share falls with whatever it gives back of these. */
function dropsWithAny(node: QuotaNode, short: readonly Quota[]): boolean {
  const share = node.share();
  return short.every(({ id }) => {
    const quota = node.find(id);
    return quota !== undefined && node.shareWithout({ quotas: [quota], amounts: [1] }) < share;
  });
}
