import type { AdmissionCheck, ClusterQueueSpec, PreemptionPolicy, ResourceFlavor, StopPolicy } from '../model/kueue.ts';
import type { CohortTree } from './cohort-tree.ts';
import { MULTIKUEUE_CONTROLLER, PROVISIONING_CONTROLLER } from './extensions.ts';
import { Holders } from './holders.ts';
import type { Kueue } from './kueue.ts';
import { Layout } from './layout.ts';
import { Outlook } from './outlook.ts';
import { PendingQueue } from './pending-queue.ts';
import type { Quota, Usage } from './quota.ts';
import { QuotaNode, weightOf } from './quota-node.ts';
import { avoidsBorrowingFirst } from './release.ts';
import { NO_USAGE, type Workload } from './workload.ts';

export interface CheckRule {
  readonly check: AdmissionCheck;
  /** Absent for all. */
  readonly onFlavors: readonly string[] | undefined;
}

export interface Inactivity {
  readonly reason: string;
  readonly message: string;
}

export class ClusterQueue extends QuotaNode {
  spec: ClusterQueueSpec = {};
  tree: CohortTree;
  layout: Layout;
  checks: readonly CheckRule[] = [];
  /** Why it admits nothing, if it does not. */
  inactivity: Inactivity | undefined = undefined;
  /** It was deleted, and stays only until its workloads have gone. */
  isTerminating = false;
  /** Says all that decides where its workloads stand in line. */
  routing = '';

  isStrict = false;
  ordersByUsage = false;
  stopPolicy: StopPolicy = 'None';
  withinClusterQueue: PreemptionPolicy = 'Never';
  reclaimWithinCohort: PreemptionPolicy = 'Never';
  borrowsWithinCohort = false;
  maxPriorityThreshold = Infinity;
  avoidsBorrowingFirst = false;
  #preemptsToBorrow = false;
  #stopsAtBorrowing = true;
  #stopsAtPreemption = false;

  readonly holders = new Holders();
  readonly pending: PendingQueue = new PendingQueue(this);
  readonly outlook: Outlook;
  admittedCount = 0;
  /** Its workloads that wait outside the line: in backoff, of another namespace, or while it is inactive. */
  sidelinedCount = 0;
  listedIn: CohortTree | undefined = undefined;
  /** A head that keeps its place and would get the same answer again, at that version of the tree. */
  stuckHead: Workload | undefined = undefined;
  stuckAt = -1;
  /** What its head kept from others in a cycle, and at which version of the tree. */
  kept: Usage = NO_USAGE;
  keptAt = -1;
  /** The head whose victims were last evicted. */
  preemptor: Workload | undefined = undefined;

  constructor(name: string, tree: CohortTree, { cluster, fairSharing }: Kueue) {
    super(name);
    this.tree = tree;
    this.layout = new Layout(this, cluster.resources, []);
    this.outlook = new Outlook(this, fairSharing !== undefined);
  }

  get isActive(): boolean {
    return this.inactivity === undefined;
  }

  get pendingCount(): number {
    return this.pending.size + this.sidelinedCount;
  }

  get mayPreempt(): boolean {
    return this.withinClusterQueue !== 'Never' || this.reclaimWithinCohort !== 'Never';
  }

  /** A head that waits for quota keeps it from borrowers, unless it could always take it back. */
  get reservesForHead(): boolean {
    return this.reclaimWithinCohort !== 'Any';
  }

  /** Its head goes on doing so for as long as it waits. */
  get keepsQuota(): boolean {
    return this.isStrict && this.reservesForHead;
  }

  get hasQuotaForFirst(): boolean {
    const first = this.pending.first();
    return first !== undefined && this.outlook.hasQuotaFor(first);
  }

  setPolicies(spec: ClusterQueueSpec, { gates, fairSharing, admissionFairSharing }: Kueue): void {
    const { preemption = {} } = spec;
    const fungibility = gates.FlavorFungibility ? (spec.flavorFungibility ?? {}) : {};
    this.spec = spec;
    this.weight = weightOf(spec.fairSharing);
    this.isStrict = spec.queueingStrategy === 'StrictFIFO';
    this.ordersByUsage =
      !!admissionFairSharing && spec.admissionScope?.admissionMode === 'UsageBasedAdmissionFairSharing';
    this.stopPolicy = spec.stopPolicy ?? 'None';
    this.withinClusterQueue = preemption.withinClusterQueue ?? 'Never';
    this.reclaimWithinCohort = preemption.reclaimWithinCohort ?? 'Never';
    this.borrowsWithinCohort = preemption.borrowWithinCohort?.policy === 'LowerPriority';
    this.#preemptsToBorrow = this.borrowsWithinCohort || (!!fairSharing && this.reclaimWithinCohort !== 'Never');
    this.maxPriorityThreshold = preemption.borrowWithinCohort?.maxPriorityThreshold ?? Infinity;
    this.avoidsBorrowingFirst = avoidsBorrowingFirst(fungibility, gates.FlavorFungibilityImplicitPreferenceDefault);
    this.#stopsAtBorrowing = fungibility.whenCanBorrow !== 'TryNextFlavor';
    this.#stopsAtPreemption = fungibility.whenCanPreempt === 'MayStopSearch';
  }

  /** Whether a flavor that is usable in this way ends the search for one. */
  stopsAt(preempts: boolean, borrows: boolean): boolean {
    return (!preempts || this.#stopsAtPreemption) && (!borrows || this.#stopsAtBorrowing);
  }

  /** Whether Kueue looks for victims, and failing that reserves, for an amount that unused quota does not cover. */
  mayWaitFor(quota: Quota, amount: number, mayReclaim: boolean): boolean {
    return amount <= quota.potential && (amount <= quota.nominal || mayReclaim || this.#preemptsToBorrow);
  }

  /** Nodes that are yet to be provisioned, or are in another cluster, cannot be chosen at reservation. */
  delaysTopology({ metadata }: ResourceFlavor): boolean {
    return this.checks.some(
      ({ check: { spec }, onFlavors }) =>
        spec.controllerName === MULTIKUEUE_CONTROLLER ||
        (spec.controllerName === PROVISIONING_CONTROLLER && (onFlavors?.includes(metadata.name) ?? true)),
    );
  }
}
