import TinyQueue from 'tinyqueue';
import type { Branch } from '../branch.ts';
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

/** A cohort above the preemptor, whose other children may have to give back what they borrow. */
interface Level {
  readonly cohort: Cohort;
  readonly side: QuotaNode;
  /** `BY_RIGHT` if the request is within the quota of the preemptor's side. */
  readonly rank: number;
}

/** A queue's candidates, or a branch that has none better than `head`. */
interface Source {
  readonly from: Candidates | Branch;
  readonly level: Level | undefined;
  readonly rank: number;
  readonly head: Workload;
}

/** The fewest workloads whose eviction lets the preemptor in, without fair sharing. */
export function classicalTargets(trial: Trial): readonly Target[] {
  const levels = levelsFor(trial);
  for (const mayBorrow of attemptsFor(trial, levels)) {
    if (new Attempt(trial, mayBorrow).preemptsUntilFit(levels)) return trial.succeed(mayBorrow);
    trial.undo();
  }
  return NO_TARGETS;
}

/** Whether the preemptor may end up borrowing, for each attempt in turn. */
function attemptsFor({ queue, short }: Trial, levels: readonly Level[]): readonly boolean[] {
  if (levels.length === 0) return [true];
  if (queue.borrowsWithinCohort) return [true, false];
  if (isAtNominal(short)) return [true];
  return levels.some(({ rank }) => rank === BY_RIGHT) ? [true, false] : [false, true];
}

function isAtNominal(short: readonly Quota[]): boolean {
  return short.some((quota) => quota.usage >= quota.nominal);
}

/** Those that have a candidate. */
function levelsFor(trial: Trial): Level[] {
  const { preemptor, queue, usage, short } = trial;
  const levels: Level[] = [];
  if (queue.reclaimWithinCohort === 'Never') return levels;
  const ceiling = ceilingOf(queue.reclaimWithinCohort, preemptor);
  const needsRight = !queue.borrowsWithinCohort && isAtNominal(short);
  const quotas = usage.quotas.slice();
  const remaining = usage.amounts.slice();
  let hasRight = false;
  for (let side: QuotaNode = queue; side.parent; side = side.parent) {
    const cohort = side.parent;
    let isWithin = true;
    for (let i = 0; i < quotas.length; i++) {
      isWithin &&= quotas[i].usage + remaining[i] <= quotas[i].subtree;
      remaining[i] = Math.max(0, remaining[i] - localAvailable(quotas[i]));
      quotas[i] = quotas[i].parent ?? quotas[i];
    }
    hasRight ||= isWithin;
    // This brings the sums of the whole cohort up to date, before any victim is taken out.
    if (hasRight || !needsRight) cohort.branch?.victim();
    if ((hasRight || !needsRight) && cohort.branch && hasCandidateIn(cohort.branch, side, short, ceiling))
      levels.push({ cohort, side, rank: hasRight ? BY_RIGHT : BY_PRIORITY });
  }
  return levels;
}

function hasCandidateIn(branch: Branch, side: QuotaNode, short: readonly Quota[], ceiling: number): boolean {
  if (branch.queue) return ceiling === Infinity || new Candidates(branch.queue, short, ceiling).head !== undefined;
  for (const child of branch.children)
    if (victimIn(child, side, short, ceiling) && hasCandidateIn(child, side, short, ceiling)) return true;
  return false;
}

/** No candidate in the branch is better than this. Absent if there is surely none. */
function victimIn(branch: Branch, side: QuotaNode, short: readonly Quota[], ceiling: number): Workload | undefined {
  const { node } = branch;
  return node === side || (node && !node.borrowsAny(short)) ? undefined : branch.victimBelow(ceiling);
}

/** Other queues' workloads below this priority may be preempted by a workload that will borrow. */
export function borrowingCeiling(queue: ClusterQueue, priority: number): number {
  return queue.borrowsWithinCohort ? Math.min(priority, queue.maxPriorityThreshold + 1) : -Infinity;
}

function compareSources(a: Source, b: Source): number {
  return Number(b.head.isEvicted) - Number(a.head.isEvicted) || a.rank - b.rank || compareCandidates(a.head, b.head);
}

/** Takes victims best first, and looks into a branch only when its turn has come. */
class Attempt {
  readonly #trial: Trial;
  readonly #mayBorrow: boolean;
  readonly #sources = new TinyQueue<Source>([], compareSources);
  #fitsByBorrowing = false;

  constructor(trial: Trial, mayBorrow: boolean) {
    this.#trial = trial;
    this.#mayBorrow = mayBorrow;
  }

  preemptsUntilFit(levels: readonly Level[]): boolean {
    const trial = this.#trial;
    this.#add(Candidates.inOwnQueue(trial.preemptor, trial.queue, trial.short), undefined);
    for (const level of levels) if (level.cohort.branch) this.#open(level.cohort.branch, level);
    for (let source = this.#sources.pop(); source; source = this.#sources.pop()) {
      const { from, level } = source;
      // With only its own nominal quota in the way, victims in other queues would all be spared in the end.
      if (level && this.#fitsByBorrowing) continue;
      if (!(from instanceof Candidates)) {
        if (level) this.#open(from, level);
      } else if (!level || stillBorrows(from.queue, level.cohort, trial.short)) {
        trial.preempt(source.head, reasonFor(trial, source));
        if (trial.fits(this.#mayBorrow)) return true;
        this.#fitsByBorrowing ||= !this.#mayBorrow && trial.fits(true);
        from.advance();
        this.#add(from, level);
      }
    }
    return false;
  }

  #add(from: Candidates, level: Level | undefined): void {
    if (from.head) this.#sources.push({ from, level, rank: level?.rank ?? OWN_QUEUE, head: from.head });
  }

  #open(branch: Branch, level: Level): void {
    const { preemptor, queue, short } = this.#trial;
    const ceiling =
      this.#mayBorrow && level.rank === BY_PRIORITY
        ? borrowingCeiling(queue, preemptor.priority)
        : ceilingOf(queue.reclaimWithinCohort, preemptor);
    if (branch.queue) this.#add(new Candidates(branch.queue, short, ceiling), level);
    for (const from of branch.children) {
      const head = victimIn(from, level.side, short, ceiling);
      if (head) this.#sources.push({ from, level, rank: level.rank, head });
    }
  }
}

/** A queue or cohort that is back within its quota is left alone. */
function stillBorrows(queue: ClusterQueue, sharedAncestor: Cohort, short: readonly Quota[]): boolean {
  for (let node: QuotaNode | undefined = queue; node && node !== sharedAncestor; node = node.parent)
    if (!node.borrowsAny(short)) return false;
  return true;
}

function reasonFor({ preemptor, queue }: Trial, { rank, head }: Source): PreemptionReason {
  if (rank === OWN_QUEUE) return 'InClusterQueue';
  const whileBorrowing = rank === BY_PRIORITY && head.priority < borrowingCeiling(queue, preemptor.priority);
  return whileBorrowing ? 'InCohortReclaimWhileBorrowing' : 'InCohortReclamation';
}
