import type { IntOrPercent } from '../model/apps.ts';
import { type Count, numberOf } from '../model/draws.ts';
import type { Manifest } from '../model/meta.ts';
import type { PodDisruptionBudget } from '../model/placement.ts';
import type { ApiObject } from './api-object.ts';
import type { Cluster } from './cluster.ts';
import { type PodSelection, queryOf, type Selection, type SelectionListener, Standing } from './pod-selection.ts';
import { PodFlag, PodPhase, type PodTable } from './pod-table.ts';

interface BudgetStatus {
  expectedPods: number;
  currentHealthy: number;
  desiredHealthy: number;
  disruptionsAllowed: number;
}

interface Scalable extends Manifest {
  spec?: { replicas?: Count };
}

const SCALABLE_KINDS = new Set(['Deployment', 'ReplicaSet', 'StatefulSet', 'LeaderWorkerSet']);
const NONE: readonly Budget[] = [];

/** One PodDisruptionBudget, as the disruption controller would report it. */
export class Budget implements SelectionListener {
  readonly object: ApiObject<PodDisruptionBudget>;
  readonly selection: Selection;
  readonly #pods: PodTable;
  #members = 0;
  #healthy = 0;
  readonly #controllerOf = new Map<number, ApiObject>();
  readonly #podCounts = new Map<ApiObject, number>();

  constructor(object: ApiObject<PodDisruptionBudget>, selection: Selection, pods: PodTable) {
    this.object = object;
    this.selection = selection;
    this.#pods = pods;
  }

  standingChanged(pod: number, before: number, after: number): void {
    this.#members += (after & Standing.Member) - (before & Standing.Member);
    this.#healthy += Number(isHealthy(after)) - Number(isHealthy(before));
    const owner = after === Standing.Outside ? undefined : this.#pods.owner[pod].object;
    const controller = owner?.kind === 'ReplicaSet' ? (owner.owner ?? owner) : owner;
    const previous = this.#controllerOf.get(pod);
    if (controller === previous) return;
    if (previous) this.#count(previous, -1);
    if (controller) this.#count(controller, 1);
    if (controller) this.#controllerOf.set(pod, controller);
    else this.#controllerOf.delete(pod);
  }

  status(): BudgetStatus {
    const { minAvailable, maxUnavailable } = this.object.manifest.spec ?? {};
    const currentHealthy = this.#healthy;
    let expectedPods = 0;
    let desiredHealthy = 0;
    if (maxUnavailable !== undefined) {
      expectedPods = this.#replicas();
      desiredHealthy = Math.max(0, expectedPods - podsIn(maxUnavailable, expectedPods));
    } else if (minAvailable !== undefined) {
      expectedPods = typeof minAvailable === 'number' ? this.#members : this.#replicas();
      desiredHealthy = podsIn(minAvailable, expectedPods);
    }
    const disruptionsAllowed = expectedPods > 0 ? Math.max(0, currentHealthy - desiredHealthy) : 0;
    return { expectedPods, currentHealthy, desiredHealthy, disruptionsAllowed };
  }

  /** A controller with no scale, such as a Job, leaves the total unknown, and then nothing is allowed. */
  #replicas(): number {
    let total = 0;
    for (const controller of this.#podCounts.keys()) {
      if (!SCALABLE_KINDS.has(controller.kind)) return 0;
      const { spec }: Scalable = controller.manifest;
      total += numberOf(spec?.replicas ?? 1, controller.draws);
    }
    return total;
  }

  #count(controller: ApiObject, change: number): void {
    const count = (this.#podCounts.get(controller) ?? 0) + change;
    if (count > 0) this.#podCounts.set(controller, count);
    else this.#podCounts.delete(controller);
  }
}

function isHealthy(standing: number): boolean {
  return (standing & (Standing.Ready | Standing.Terminating)) === Standing.Ready;
}

function podsIn(amount: IntOrPercent, total: number): number {
  return typeof amount === 'number' ? amount : Math.ceil((Number.parseInt(amount, 10) * total) / 100);
}

/** The cluster's PodDisruptionBudgets, for evictions and preemption to ask. */
export class DisruptionBudgets {
  readonly #cluster: Cluster;
  readonly #selection: PodSelection;
  readonly #budgets = new Map<ApiObject, Budget>();

  constructor(cluster: Cluster, selection: PodSelection) {
    this.#cluster = cluster;
    this.#selection = selection;
    cluster.objects.of<PodDisruptionBudget>('PodDisruptionBudget').watch({
      added: (object) => this.#add(object),
      updated: (object) => {
        this.#remove(object);
        this.#add(object);
      },
      deleted: (object) => this.#remove(object),
      status: (object) => this.#budgets.get(object)?.status(),
    });
  }

  get isEmpty(): boolean {
    return this.#budgets.size === 0;
  }

  covering(pod: number): readonly Budget[] {
    if (this.isEmpty) return NONE;
    const budgets = [];
    for (const { listeners } of this.#selection.of(pod))
      for (const listener of listeners) if (listener instanceof Budget) budgets.push(listener);
    return budgets;
  }

  /** The budgets for whose sake the Eviction API would refuse now. It always refuses a running pod that has several. */
  blocking(pod: number): readonly Budget[] {
    const { pods } = this.#cluster;
    if (pods.phase[pod] !== PodPhase.Running || pods.has(pod, PodFlag.Deleted)) return NONE;
    const budgets = this.covering(pod);
    if (budgets.length !== 1) return budgets;
    const { currentHealthy, desiredHealthy, disruptionsAllowed } = budgets[0].status();
    const alwaysAllows = budgets[0].object.manifest.spec?.unhealthyPodEvictionPolicy === 'AlwaysAllow';
    const isMet = desiredHealthy > 0 && currentHealthy >= desiredHealthy;
    const isFree = !pods.has(pod, PodFlag.Ready) && (alwaysAllows || isMet);
    return isFree || disruptionsAllowed > 0 ? NONE : budgets;
  }

  #add(object: ApiObject<PodDisruptionBudget>): void {
    const selector = object.manifest.spec?.selector;
    if (!selector) return;
    const selection = this.#selection.acquire(queryOf(selector, object.namespace));
    const budget = new Budget(object, selection, this.#cluster.pods);
    this.#selection.listen(selection, budget);
    this.#budgets.set(object, budget);
  }

  #remove(object: ApiObject): void {
    const budget = this.#budgets.get(object);
    if (!budget) return;
    this.#budgets.delete(object);
    this.#selection.stopListening(budget.selection, budget);
    this.#selection.release(budget.selection);
  }
}
