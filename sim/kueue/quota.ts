/** One resource of one flavor at one ClusterQueue or Cohort, linked to the same at its parent. */
export class Quota {
  readonly flavor: string;
  readonly resource: string;
  /** The same at every node for this flavor and resource. */
  readonly id: number;
  /** Its place among its node's quotas, which never changes. */
  readonly index: number;
  parent: Quota | undefined = undefined;
  nominal = 0;
  borrowingLimit = Infinity;
  lendingLimit = Infinity;
  /** Nominal quota plus what the children lend. */
  subtree = 0;
  /** The part of `subtree` that the lending limit keeps from the parent. */
  local = 0;
  /** What would be available in an empty tree. */
  potential = 0;
  /** What its node's parent could lend of the resource, in all flavors. */
  lendable = 0;
  /** For a cohort, only what its children use beyond their `local` quota. */
  usage = 0;
  /** `usage` falls by at least this when a workload that names the resource in this flavor goes. */
  leastHeld = Infinity;

  constructor(flavor: string, resource: string, id: number, index: number) {
    this.flavor = flavor;
    this.resource = resource;
    this.id = id;
    this.index = index;
  }
}

/** Amounts of some of one ClusterQueue's quotas, each of which appears once. */
export interface Usage {
  readonly quotas: readonly Quota[];
  readonly amounts: readonly number[];
}

export function localAvailable(quota: Quota): number {
  return Math.max(0, quota.local - quota.usage);
}

/** How much more it may take from its parent. */
export function borrowingAllowance(quota: Quota): number {
  return quota.subtree - Math.max(quota.usage, quota.local) + quota.borrowingLimit;
}

/** Negative after quota was lowered under running work. */
export function balance(quota: Quota): number {
  let local = 0;
  let most = Infinity;
  let level = quota;
  for (; level.parent; level = level.parent) {
    local += localAvailable(level);
    most = Math.min(most, local + borrowingAllowance(level));
  }
  return Math.min(most, local + level.subtree - level.usage);
}

export function available(quota: Quota): number {
  return Math.max(0, balance(quota));
}

function borrowsWith(quota: Quota, amount: number): boolean {
  return quota.usage + amount > quota.subtree;
}

/** A negative amount gives quota back. */
export function charge(quota: Quota, amount: number): void {
  let change = amount;
  for (let level: Quota | undefined = quota; level !== undefined && change !== 0; level = level.parent) {
    const before = Math.max(level.usage, level.local);
    level.usage += change;
    change = Math.max(level.usage, level.local) - before;
  }
}

export function lowerLeastHeld(quota: Quota, amount: number): void {
  for (let level: Quota | undefined = quota; level && amount < level.leastHeld; level = level.parent)
    level.leastHeld = amount;
}

/** A workload now holds this. */
export function noteHeld({ quotas, amounts }: Usage): void {
  for (let i = 0; i < quotas.length; i++) lowerLeastHeld(quotas[i], amounts[i]);
}

export function addUsage({ quotas, amounts }: Usage): void {
  for (let i = 0; i < quotas.length; i++) charge(quotas[i], amounts[i]);
}

export function removeUsage({ quotas, amounts }: Usage): void {
  for (let i = 0; i < quotas.length; i++) charge(quotas[i], -amounts[i]);
}

export function isAvailable({ quotas, amounts }: Usage): boolean {
  for (let i = 0; i < quotas.length; i++) if (amounts[i] > available(quotas[i])) return false;
  return true;
}

export function isWithinNominal({ quotas, amounts }: Usage): boolean {
  for (let i = 0; i < quotas.length; i++) if (borrowsWith(quotas[i], amounts[i])) return false;
  return true;
}
