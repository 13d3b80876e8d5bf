import TinyQueue from 'tinyqueue';
import type { ClusterQueue } from '../cluster-queue.ts';
import { localAvailable, type Quota } from '../quota.ts';
import type { Cohort, QuotaNode } from '../quota-node.ts';
import type { Workload } from '../workload.ts';
import { Candidates, ceilingOf, compareCandidates } from './candidates.ts';
import { NO_TARGETS, type PreemptionReason, type Target, type Trial } from './trial.ts';

/** Where victims are looked for, in order. */
const BY_RIGHT = 0;
const BY_PRIORITY = 1;
const OWN_QUEUE = 2;

/** A queue that borrows, as do all its ancestors below the one that it shares with the preemptor. */
interface Borrower {
  readonly queue: ClusterQueue;
  readonly sharedAncestor: Cohort;
  /** `BY_RIGHT` if the request is within the quota of the preemptor's side of that ancestor. */
  readonly rank: number;
}

interface Source {
  readonly candidates: Candidates;
  readonly rank: number;
  readonly sharedAncestor: Cohort | undefined;
  head: Workload;
}

/** The fewest workloads whose eviction lets the preemptor in, without fair sharing. */
export function classicalTargets(trial: Trial): readonly Target[] {
  const borrowers = borrowersFor(trial);
  for (const mayBorrow of attemptsFor(trial, borrowers)) {
    if (preemptUntilFit(trial, borrowers, mayBorrow)) return trial.succeed(mayBorrow);
    trial.undo();
  }
  return NO_TARGETS;
}

/** Whether the preemptor may end up borrowing, for each attempt in turn. */
function attemptsFor({ queue, short }: Trial, borrowers: readonly Borrower[]): readonly boolean[] {
  if (borrowers.length === 0) return [true];
  if (queue.borrowsWithinCohort) return [true, false];
  if (isAtNominal(short)) return [true];
  return borrowers.some(({ rank }) => rank === BY_RIGHT) ? [true, false] : [false, true];
}

function isAtNominal(short: readonly Quota[]): boolean {
  return short.some((quota) => quota.usage >= quota.nominal);
}

function borrowersFor({ preemptor, queue, usage, short }: Trial): Borrower[] {
  const borrowers: Borrower[] = [];
  if (queue.reclaimWithinCohort === 'Never') return borrowers;
  const ceiling = ceilingOf(queue.reclaimWithinCohort, preemptor);
  const hasCandidate = (other: ClusterQueue) => ceiling === Infinity || new Candidates(other, short, ceiling).head;
  const needsRight = !queue.borrowsWithinCohort && isAtNominal(short);
  const collect = (cohort: Cohort, sharedAncestor: Cohort, rank: number, except?: QuotaNode) => {
    for (const child of cohort.cohorts)
      if (child !== except && child.borrowsAny(short)) collect(child, sharedAncestor, rank);
    for (const child of cohort.queues)
      if (child !== except && child.borrowsAny(short) && hasCandidate(child))
        borrowers.push({ queue: child, sharedAncestor, rank });
  };
  const levels: Quota[] = [...usage.quotas];
  const remaining = [...usage.amounts];
  let hasRight = false;
  for (let side: QuotaNode = queue; side.parent; side = side.parent) {
    hasRight ||= levels.every((quota, i) => quota.usage + remaining[i] <= quota.subtree);
    if (hasRight || !needsRight) collect(side.parent, side.parent, hasRight ? BY_RIGHT : BY_PRIORITY, side);
    levels.forEach((quota, i) => {
      remaining[i] = Math.max(0, remaining[i] - localAvailable(quota));
      levels[i] = quota.parent ?? quota;
    });
  }
  return borrowers;
}

/** Other queues' workloads below this priority may be preempted by a workload that will borrow. */
export function borrowingCeiling(queue: ClusterQueue, priority: number): number {
  return queue.borrowsWithinCohort ? Math.min(priority, queue.maxPriorityThreshold + 1) : -Infinity;
}

function compareSources(a: Source, b: Source): number {
  return Number(b.head.isEvicted) - Number(a.head.isEvicted) || a.rank - b.rank || compareCandidates(a.head, b.head);
}

function sourcesFor({ preemptor, queue, short }: Trial, borrowers: readonly Borrower[], mayBorrow: boolean): Source[] {
  const sources: Source[] = [];
  const add = (candidates: Candidates, rank: number, sharedAncestor?: Cohort) => {
    if (candidates.head) sources.push({ candidates, rank, sharedAncestor, head: candidates.head });
  };
  add(Candidates.inOwnQueue(preemptor, queue, short), OWN_QUEUE);
  for (const { queue: borrower, rank, sharedAncestor } of borrowers) {
    const ceiling =
      mayBorrow && rank === BY_PRIORITY
        ? borrowingCeiling(queue, preemptor.priority)
        : ceilingOf(queue.reclaimWithinCohort, preemptor);
    if (ceiling !== -Infinity) add(new Candidates(borrower, short, ceiling), rank, sharedAncestor);
  }
  return sources;
}

function preemptUntilFit(trial: Trial, borrowers: readonly Borrower[], mayBorrow: boolean): boolean {
  const sources = new TinyQueue(sourcesFor(trial, borrowers, mayBorrow), compareSources);
  for (let source = sources.pop(); source; source = sources.pop()) {
    if (!stillBorrows(source, trial.short)) continue;
    trial.preempt(source.head, reasonFor(trial, source));
    if (trial.fits(mayBorrow)) return true;
    const { candidates } = source;
    candidates.advance();
    if (!candidates.head) continue;
    source.head = candidates.head;
    sources.push(source);
  }
  return false;
}

/** A queue or cohort that is back within its quota is left alone. */
function stillBorrows({ candidates, sharedAncestor }: Source, short: readonly Quota[]): boolean {
  if (!sharedAncestor) return true;
  for (let node: QuotaNode | undefined = candidates.queue; node && node !== sharedAncestor; node = node.parent)
    if (!node.borrowsAny(short)) return false;
  return true;
}

function reasonFor({ preemptor, queue }: Trial, { rank, head }: Source): PreemptionReason {
  if (rank === OWN_QUEUE) return 'InClusterQueue';
  const whileBorrowing = rank === BY_PRIORITY && head.priority < borrowingCeiling(queue, preemptor.priority);
  return whileBorrowing ? 'InCohortReclaimWhileBorrowing' : 'InCohortReclamation';
}
