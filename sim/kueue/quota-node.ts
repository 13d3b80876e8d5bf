import { setAt } from '../engine/columns.ts';
import type { ResourceGroup } from '../model/kueue.ts';
import { amountOf, parseQuantity, type Quantity } from '../model/quantity.ts';
import type { Branch } from './branch.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import { addUsage, localAvailable, lowerLeastHeld, Quota, removeUsage, type Usage } from './quota.ts';

/** Stands for a weight of 0. Such borrowers then rank above all others, and among themselves by what they borrow. */
const NO_WEIGHT = 1e-30;
export const SHARE_SCALE = 1000;

/** A resource in all its flavors, which is how fair sharing counts. */
interface SharedResource {
  readonly quotas: Quota[];
  /** What the parent could lend of it. */
  readonly lendable: number;
}

/** Numbers each pair of a flavor and a resource. */
export class FlavorResourceIds {
  readonly #ids = new Map<string, number>();

  of(flavor: string, resource: string): number {
    const key = `${flavor} ${resource}`;
    const id = this.#ids.get(key) ?? this.#ids.size;
    this.#ids.set(key, id);
    return id;
  }
}

export function weightOf(fairSharing: { weight?: Quantity } | undefined): number {
  return Number(parseQuantity(fairSharing?.weight ?? 1).nanos) / 1e9 || NO_WEIGHT;
}

/** What a ClusterQueue and a Cohort have in common: a place in a tree, and quotas. */
export class QuotaNode {
  readonly name: string;
  parent: Cohort | undefined = undefined;
  branch: Branch | undefined = undefined;
  /** 0 for a queue, 1 for a cohort of queues, and one more for each level of cohorts below. */
  height = 0;
  weight = 1;
  /** Only ever added to, so that running work keeps its charge when the spec changes. */
  readonly quotas: Quota[] = [];
  readonly #byId: (Quota | undefined)[] = [];
  #shared = new Map<string, SharedResource>();
  #sharedList: SharedResource[] = [];

  constructor(name: string) {
    this.name = name;
  }

  find(id: number): Quota | undefined {
    return id < this.#byId.length ? this.#byId[id] : undefined;
  }

  quotaOf(flavor: string, resource: string, id: number): Quota {
    const known = this.find(id);
    if (known) return known;
    const quota = new Quota(flavor, resource, id, this.quotas.length);
    this.quotas.push(quota);
    setAt(this.#byId, id, quota);
    return quota;
  }

  setQuotas(groups: readonly ResourceGroup[], ids: FlavorResourceIds, honorsLendingLimits: boolean): void {
    for (const quota of this.quotas) {
      quota.nominal = 0;
      quota.borrowingLimit = Infinity;
      quota.lendingLimit = Infinity;
    }
    for (const flavor of groups.flatMap((group) => group.flavors))
      for (const { name, nominalQuota, borrowingLimit, lendingLimit } of flavor.resources) {
        const quota = this.quotaOf(flavor.name, name, ids.of(flavor.name, name));
        quota.nominal = amountOf(name, nominalQuota);
        if (borrowingLimit !== undefined) quota.borrowingLimit = amountOf(name, borrowingLimit);
        if (lendingLimit !== undefined && honorsLendingLimits) quota.lendingLimit = amountOf(name, lendingLimit);
      }
  }

  /** Links this node's quotas to its parent's and adds them in. Its own children must have done so already. */
  joinParent(): void {
    for (const quota of this.quotas) {
      quota.local = Math.max(0, quota.subtree - quota.lendingLimit);
      quota.parent = this.parent?.quotaOf(quota.flavor, quota.resource, quota.id);
      if (!quota.parent) continue;
      quota.parent.subtree += quota.subtree - quota.local;
      quota.parent.usage += Math.max(0, quota.usage - quota.local);
      // What is given back within a lending limit never reaches the parent.
      lowerLeastHeld(quota.parent, quota.local > 0 ? 0 : quota.leastHeld);
    }
  }

  /** Works out what depends on the ancestors, which must have done so already. */
  inherit(): void {
    this.#shared = new Map();
    for (const quota of this.quotas) {
      const { parent, resource } = quota;
      quota.potential = parent
        ? Math.min(quota.local + parent.potential, quota.subtree + quota.borrowingLimit)
        : quota.subtree;
      const shared = this.#shared.get(resource) ?? { quotas: [], lendable: this.parent?.canLend(resource) ?? 0 };
      shared.quotas.push(quota);
      quota.lendable = shared.lendable;
      this.#shared.set(resource, shared);
    }
    this.#sharedList = [...this.#shared.values()].filter(({ lendable }) => lendable > 0);
  }

  /** Over all the tree's flavors. In one that it has no quota of, a cohort passes on what its parent can lend. */
  canLend(resource: string): number {
    const shared = this.#shared.get(resource);
    if (!shared) return this.parent?.canLend(resource) ?? 0;
    return shared.quotas.reduce(
      (sum, quota) => sum + quota.potential - (quota.parent?.potential ?? 0),
      shared.lendable,
    );
  }

  /** The dominant resource share: the most it borrows of any resource, in thousandths of what it could, over its weight. */
  share(): number {
    let highest = 0;
    for (const { quotas, lendable } of this.#sharedList) {
      let borrowed = 0;
      for (const quota of quotas) borrowed += Math.max(0, quota.usage - quota.subtree);
      highest = Math.max(highest, (borrowed * SHARE_SCALE) / lendable);
    }
    return highest / this.weight;
  }

  /** `usage` is of its own quotas, or of those of a queue below it. */
  shareWithout(usage: Usage): number {
    removeUsage(usage);
    const share = this.share();
    addUsage(usage);
    return share;
  }

  /** Whether it borrows any of the flavors and resources that these quotas, of any node, stand for. */
  borrowsAny(kinds: readonly Quota[]): boolean {
    for (const { id } of kinds) {
      const quota = this.find(id);
      if (quota !== undefined && quota.usage > quota.subtree) return true;
    }
    return false;
  }
}

export class Cohort extends QuotaNode {
  cohorts: Cohort[] = [];
  /** The active ClusterQueues directly below. The others lend and use quota, but cannot be preempted. */
  queues: ClusterQueue[] = [];
}

/** A first victim in another queue needs the request to be within quota, or a fair share, somewhere up the tree. */
export function reachByRight(from: QuotaNode, quota: Quota, isFair: boolean): number {
  let reach = -Infinity;
  let keptBelow = 0;
  let level = quota;
  for (let node = from; node.parent && level.parent; node = node.parent) {
    const room = keptBelow + level.subtree - level.usage;
    reach = Math.max(reach, isFair ? room + fairBorrowing(node, level) : room);
    keptBelow += localAvailable(level);
    level = level.parent;
  }
  return reach;
}

/** The most that the node could borrow before its share passed all its siblings'. */
function fairBorrowing(node: QuotaNode, { lendable }: Quota): number {
  const highest = node.parent?.branch?.highestShare() ?? 0;
  return highest === 0 ? -Infinity : Math.ceil((highest * node.weight * lendable) / SHARE_SCALE);
}

/** The lowest node whose own quota would cover the amount, or else the root. If it has a parent, it may reclaim. */
export function lenderOf(node: QuotaNode, quota: Quota, amount: number): QuotaNode {
  let lender = node;
  let remaining = amount;
  for (let level = quota; lender.parent && level.parent; level = level.parent) {
    if (level.usage + remaining <= level.subtree) break;
    remaining -= localAvailable(level);
    lender = lender.parent;
  }
  return lender;
}
