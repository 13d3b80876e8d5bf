import type { ClusterQueue } from './cluster-queue.ts';
import { compareCandidates } from './preemption/candidates.ts';
import type { Cohort, QuotaNode } from './quota-node.ts';
import type { Workload } from './workload.ts';

const WIDEST = 6;
const NONE = -1;

/**
 * A queue, a cohort, or a group of a wide cohort's children. It sums up what is below it, so that a search of a tree
 * takes a few steps at each level. The sums must not be asked for while a trial or a cycle has changed the usage.
 */
export class Branch {
  /** Absent for a group. */
  readonly node: QuotaNode | undefined;
  readonly queue: ClusterQueue | undefined;
  readonly children: readonly Branch[];
  parent: Branch | undefined = undefined;
  /** The place among its siblings of this cohort, or of the last in this group; -1 for queues. */
  lastCohort: number;
  #victim: Workload | undefined = undefined;
  #isVictimStale = true;
  #share = Number.NaN;
  #highestShare = Number.NaN;
  /** A group's last `highestFinalShare`, and the id that it is for. */
  #finalShare = Number.NaN;
  #finalShareId = NONE;

  constructor(node: QuotaNode | undefined, queue: ClusterQueue | undefined, children: readonly Branch[]) {
    this.node = node;
    this.queue = queue;
    this.children = children.length > WIDEST ? grouped(children) : children;
    this.lastCohort = node ? NONE : Math.max(...this.children.map(({ lastCohort }) => lastCohort));
    for (const child of this.children) child.parent = this;
  }

  /** Usage or holders changed here. */
  touch(): void {
    for (let branch: Branch | undefined = this; branch; branch = branch.parent) {
      branch.#isVictimStale = true;
      branch.#share = branch.#highestShare = Number.NaN;
      branch.#finalShareId = NONE;
    }
  }

  /** The best victim that is borrowing all the way up to here. */
  victim(): Workload | undefined {
    if (!this.#isVictimStale) return this.#victim;
    let best = this.queue?.holders.tiers[0]?.newest;
    if (this.queue?.holders.evicted.size) for (const other of this.queue.holders.evicted) best = better(best, other);
    for (const child of this.children) best = better(best, child.victim());
    this.#victim = !this.node || this.node.borrowsAny(this.node.quotas) ? best : undefined;
    this.#isVictimStale = false;
    return this.#victim;
  }

  /** That victim, unless there is surely none below this priority. */
  victimBelow(ceiling: number): Workload | undefined {
    const victim = this.victim();
    return victim && (victim.priority < ceiling || victim.isEvicted) ? victim : undefined;
  }

  /** Its node's, or the highest in its group. */
  share(): number {
    if (Number.isNaN(this.#share)) this.#share = this.node ? this.node.share() : this.highestShare();
    return this.#share;
  }

  /** Among the queues and cohorts directly below. */
  highestShare(): number {
    if (Number.isNaN(this.#highestShare)) {
      this.#highestShare = 0;
      for (const child of this.children) this.#highestShare = Math.max(this.#highestShare, child.share());
    }
    return this.#highestShare;
  }

  /** Its node, or any in its group, has at most this share after losing a workload that uses the quota of this id. */
  highestFinalShare(id: number): number {
    if (this.node) return finalShareOf(this.node, id);
    if (this.#finalShareId !== id) {
      this.#finalShareId = id;
      this.#finalShare = -Infinity;
      for (const child of this.children) this.#finalShare = Math.max(this.#finalShare, child.highestFinalShare(id));
    }
    return this.#finalShare;
  }
}

/** Gives every node its branch. An inactive queue is no child of its cohort's, but still changes its usage. */
export function growBranches(cohortsTopDown: readonly Cohort[], queues: readonly ClusterQueue[]): void {
  for (const queue of queues) queue.branch = new Branch(queue, queue, []);
  for (const cohort of cohortsTopDown.toReversed()) {
    for (const [place, { branch }] of cohort.cohorts.entries()) if (branch) branch.lastCohort = place;
    const children = [...cohort.cohorts, ...cohort.queues].flatMap(({ branch }) => branch ?? []);
    cohort.branch = new Branch(cohort, undefined, children);
  }
  for (const { branch, parent } of queues) if (branch) branch.parent ??= parent?.branch;
}

function grouped(branches: readonly Branch[]): Branch[] {
  const size = Math.ceil(branches.length / WIDEST);
  const groupOf = (index: number) => new Branch(undefined, undefined, branches.slice(index * size, (index + 1) * size));
  return Array.from({ length: Math.ceil(branches.length / size) }, (_, index) => groupOf(index));
}

function finalShareOf(node: QuotaNode, id: number): number {
  const quota = node.find(id);
  if (!quota || quota.leastHeld === Infinity) return -Infinity;
  return node.shareWithout({ quotas: [quota], amounts: [quota.leastHeld] });
}

function better(a: Workload | undefined, b: Workload | undefined): Workload | undefined {
  return a && b ? (compareCandidates(a, b) <= 0 ? a : b) : (a ?? b);
}
