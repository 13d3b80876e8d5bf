import type { Claim } from './layout.ts';
import type { Plan } from './plan.ts';

/** Past these, checking the reasons would cost as much as looking at the workloads. */
const MOST_SIZES = 48;
const MOST_PLANS = 64;
const NO_PLANS: readonly Plan[] = [];
const NO_CLAIMS: readonly Claim[] = [];
const NO_AMOUNTS: number[] = [];

/** Sizes that have the same claims, of which none is at least as large as another. */
export class Sizes {
  claims: readonly Claim[] = NO_CLAIMS;
  /** How many amounts a size has. */
  width = 0;
  /** One size after another. */
  amounts = NO_AMOUNTS;
  /** Those with other claims. */
  next: Sizes | undefined = undefined;

  /** The size that starts at `from`. */
  addSize(claims: readonly Claim[], source: readonly number[], from: number, width: number): void {
    if (this.claims === claims) this.#add(source, from);
    else if (this.claims === NO_CLAIMS) {
      this.claims = claims;
      this.width = width;
      this.amounts = source.slice(from, from + width);
    } else {
      this.next ??= new Sizes();
      this.next.addSize(claims, source, from, width);
    }
  }

  #add(source: readonly number[], from: number): void {
    const { amounts, width } = this;
    for (let at = 0; at < amounts.length; at += width) if (isAtMost(amounts, at, source, from, width)) return;
    let kept = 0;
    for (let at = 0; at < amounts.length; at += width)
      if (!isAtMost(source, from, amounts, at, width))
        for (let i = 0; i < width; i++) amounts[kept++] = amounts[at + i];
    if (kept === MOST_SIZES * width) {
      const at = this.#nearestTo(source, from);
      for (let i = 0; i < width; i++) amounts[at + i] = Math.min(amounts[at + i], source[from + i]);
      return;
    }
    for (let i = 0; i < width; i++) amounts[kept++] = source[from + i];
    while (amounts.length > kept) amounts.pop();
  }

  #nearestTo(source: readonly number[], from: number): number {
    const { amounts, width } = this;
    let nearest = 0;
    let least = Infinity;
    for (let at = 0; at < amounts.length; at += width) {
      let gap = 0;
      for (let i = 0; i < width; i++)
        gap += Math.abs(amounts[at + i] - source[from + i]) / (amounts[at + i] + source[from + i] + 1);
      if (gap < least) nearest = at;
      least = Math.min(least, gap);
    }
    return nearest;
  }
}

/**
 * Why none of a run of waiting workloads can be admitted. That goes on holding until one of these gives way. Its sizes
 * are beyond the reach of quota, and each stands for all that are at least as large.
 */
export class Blockers extends Sizes {
  /** None of the run has a higher one. */
  readonly priority: number;
  /** Demands for which no topology has room, and which stand for larger ones likewise. */
  crowdedOut = NO_PLANS;
  /** Demands within reach that were tried in full, and refused all the same. */
  refused = NO_PLANS;

  constructor(priority: number) {
    super();
    this.priority = priority;
  }

  get isComplete(): boolean {
    return this.refused.length <= MOST_PLANS && this.crowdedOut.length <= MOST_PLANS;
  }

  addCrowdedOut(plan: Plan): void {
    if (!this.isComplete || this.crowdedOut.some((other) => other.fitsWithin(plan))) return;
    this.crowdedOut = [...this.crowdedOut.filter((other) => !plan.fitsWithin(other)), plan];
  }

  addRefused(plan: Plan): void {
    if (this.isComplete && !this.refused.includes(plan)) this.refused = [...this.refused, plan];
  }

  include(other: Blockers): void {
    const { crowdedOut, refused } = other;
    for (let sizes: Sizes | undefined = other; sizes; sizes = sizes.next)
      for (let from = 0; from < sizes.amounts.length; from += sizes.width)
        this.addSize(sizes.claims, sizes.amounts, from, sizes.width);
    for (const plan of crowdedOut) this.addCrowdedOut(plan);
    for (const plan of refused) this.addRefused(plan);
  }
}

function isAtMost(a: readonly number[], fromA: number, b: readonly number[], fromB: number, width: number): boolean {
  for (let i = 0; i < width; i++) if (a[fromA + i] > b[fromB + i]) return false;
  return true;
}
