import type { FairSharingStrategy } from '../../model/kueue-configuration.ts';
import type { Branch } from '../branch.ts';
import type { ClusterQueue } from '../cluster-queue.ts';
import { addUsage, type Quota, removeUsage, type Usage } from '../quota.ts';
import type { Cohort, QuotaNode } from '../quota-node.ts';
import type { Workload } from '../workload.ts';
import { Candidates, ceilingOf, compareCandidates } from './candidates.ts';
import { NO_TARGETS, type PreemptionReason, type Target, type Trial } from './trial.ts';

/** A queue's next victim, if it has one left. */
type Offer = (queue: ClusterQueue) => Workload | undefined;

interface Pick {
  readonly queue: ClusterQueue;
  readonly workload: Workload;
  readonly share: number;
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

class Search {
  readonly #trial: Trial;
  readonly #ancestors = new Set<Cohort>();
  readonly #root: Cohort | undefined;
  readonly #candidates = new Map<ClusterQueue, Candidates | undefined>();
  /** In each queue, the best victim that the first strategy spared. */
  readonly #spared = new Map<ClusterQueue, Workload>();
  readonly #exhausted = new Set<Cohort>();
  #needsLowerShare = false;

  constructor(trial: Trial) {
    this.#trial = trial;
    const { preemptor, queue, short } = trial;
    for (let cohort = queue.parent; cohort; cohort = cohort.parent) {
      this.#ancestors.add(cohort);
      // Summed up before the trial, these bound the shares of other queues all through it.
      cohort.branch?.highestShare();
    }
    this.#root = queue.reclaimWithinCohort === 'Never' ? undefined : [...this.#ancestors].at(-1);
    this.#candidates.set(queue, Candidates.inOwnQueue(preemptor, queue, short));
  }

  firstPass(strategy: FairSharingStrategy): boolean {
    this.#needsLowerShare = strategy === 'LessThanInitialShare';
    const offer: Offer = (queue) => this.#candidatesIn(queue)?.head;
    for (let pick = this.#next(offer); pick; pick = this.#next(offer)) {
      const isOwn = pick.queue === this.#trial.queue;
      const victim = isOwn ? pick.workload : this.#allowedVictim(pick.queue, strategy);
      if (!victim) continue;
      this.#candidatesIn(pick.queue)?.advance();
      if (this.#fitsWithout(victim, isOwn ? 'InClusterQueue' : 'InCohortFairSharing')) return true;
    }
    return false;
  }

  /** One more victim from each queue whose share is still above the preemptor's. */
  secondPass(): boolean {
    this.#exhausted.clear();
    this.#needsLowerShare = true;
    // The first pass did not look at the queues that it had to spare whole.
    const offer: Offer = (queue) => this.#spared.get(queue) ?? this.#candidatesIn(queue)?.head;
    for (let pick = this.#next(offer); pick; pick = this.#next(offer)) {
      this.#spared.delete(pick.queue);
      this.#candidates.set(pick.queue, undefined);
      const [ours, theirs] = this.#sidesOf(pick.queue);
      if (ours.share() < theirs.share() && this.#fitsWithout(pick.workload, 'InCohortFairSharing')) return true;
    }
    return false;
  }

  #candidatesIn(queue: ClusterQueue): Candidates | undefined {
    if (!this.#candidates.has(queue)) {
      const { preemptor, queue: own, short } = this.#trial;
      const ceiling = ceilingOf(own.reclaimWithinCohort, preemptor);
      this.#candidates.set(queue, queue.borrowsAny(short) ? new Candidates(queue, short, ceiling) : undefined);
    }
    return this.#candidates.get(queue);
  }

  #allowedVictim(queue: ClusterQueue, strategy: FairSharingStrategy): Workload | undefined {
    const [ours, theirs] = this.#sidesOf(queue);
    const ourShare = ours.share();
    const initialShare = theirs.share();
    const candidates = this.#candidatesIn(queue);
    for (; candidates?.head; candidates.advance()) {
      const { head } = candidates;
      if (strategy === 'LessThanInitialShare' ? ourShare < initialShare : ourShare <= shareWithout(theirs, head.usage))
        return head;
      if (!this.#spared.has(queue)) this.#spared.set(queue, head);
      // No other victim can leave them a share above the one they have.
      if (ourShare > initialShare) break;
    }
    this.#candidates.set(queue, undefined);
    return undefined;
  }

  /** The two children of the lowest common ancestor, whose shares are the ones compared. */
  #sidesOf(queue: ClusterQueue): [ours: QuotaNode, theirs: QuotaNode] {
    let theirs: QuotaNode = queue;
    while (theirs.parent && !this.#ancestors.has(theirs.parent)) theirs = theirs.parent;
    const own = this.#trial.queue;
    return [theirs.parent ? own.below(theirs.parent) : own, theirs];
  }

  #fitsWithout(victim: Workload, reason: PreemptionReason): boolean {
    const trial = this.#trial;
    trial.preempt(victim, reason);
    removeUsage(trial.usage);
    const fits = trial.fits(true);
    addUsage(trial.usage);
    return fits;
  }

  #next(offer: Offer): Pick | undefined {
    if (this.#root) return this.#descend(this.#root, offer);
    const { queue } = this.#trial;
    const workload = offer(queue);
    return workload && { queue, workload, share: 0 };
  }

  /**
   * Follows the highest share down the tree. A cohort wins a tie with a queue. A share below ours is passed over: it
   * would come up only when our side has nothing left, and then be spared.
   */
  #descend(cohort: Cohort, offer: Offer): Pick | undefined {
    const pick = this.#highestQueue(cohort, offer);
    for (let child = this.#highestCohort(cohort); child; child = this.#highestCohort(cohort)) {
      if (pick && child.share() < pick.share) break;
      const below = this.#isSafe(child) ? undefined : this.#descend(child, offer);
      if (below) return below;
      this.#exhausted.add(child);
    }
    return pick;
  }

  /** Whether it is beside the preemptor's side, with a share so low that the strategy spares all below it. */
  #isSafe(node: QuotaNode): boolean {
    const { parent } = node;
    if (!parent || !this.#ancestors.has(parent) || node === this.#trial.queue.below(parent)) return false;
    const theirs = node.share();
    const ours = this.#ourShareIn(parent);
    return theirs < ours || (theirs === ours && (this.#needsLowerShare || dropsWithAny(node, this.#trial.short)));
  }

  #ourShareIn(ancestor: Cohort): number {
    return this.#trial.queue.below(ancestor).share();
  }

  #highestQueue(cohort: Cohort, offer: Offer): Pick | undefined {
    const own = this.#trial.queue;
    const floor = this.#ancestors.has(cohort) ? this.#ourShareIn(cohort) : 0;
    const workload = own.parent === cohort ? offer(own) : undefined;
    const pick = workload && { queue: own, workload, share: floor };
    return cohort.branch ? this.#highestIn(cohort.branch, offer, Math.max(floor, Number.MIN_VALUE), pick) : pick;
  }

  #highestIn(branch: Branch, offer: Offer, floor: number, rival: Pick | undefined): Pick | undefined {
    let best = rival;
    if (branch.highestShare() < Math.max(floor, best?.share ?? 0)) return best;
    for (const child of branch.children) {
      const { queue, node } = child;
      if (!node) best = this.#highestIn(child, offer, floor, best);
      if (!queue || queue === this.#trial.queue) continue;
      const share = queue.share();
      const workload = share < Math.max(floor, best?.share ?? 0) ? undefined : offer(queue);
      const pick = workload && { queue, workload, share };
      if (pick && (!best || share > best.share || this.#compare(pick, best) < 0)) best = pick;
    }
    return best;
  }

  #compare(a: Pick, b: Pick): number {
    const own = this.#trial.queue;
    return (
      Number(b.workload.isEvicted) - Number(a.workload.isEvicted) ||
      Number(a.queue === own) - Number(b.queue === own) ||
      compareCandidates(a.workload, b.workload)
    );
  }

  #highestCohort(cohort: Cohort): Cohort | undefined {
    let best: Cohort | undefined;
    let highest = this.#ancestors.has(cohort) ? this.#ourShareIn(cohort) : 0;
    for (const child of cohort.cohorts) {
      const share = child.share();
      if (share < highest || this.#exhausted.has(child) || (share === 0 && !this.#ancestors.has(child))) continue;
      best = child;
      highest = share;
    }
    return best;
  }
}

/** Whether its share falls with whatever it gives back of these. */
function dropsWithAny(node: QuotaNode, short: readonly Quota[]): boolean {
  const share = node.share();
  return short.every(({ id }) => {
    const quota = node.find(id);
    return quota !== undefined && shareWithout(node, { quotas: [quota], amounts: [1] }) < share;
  });
}

function shareWithout(node: QuotaNode, usage: Usage): number {
  removeUsage(usage);
  const share = node.share();
  addUsage(usage);
  return share;
}
