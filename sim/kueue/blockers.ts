import type { Claim } from './layout.ts';
import type { Plan } from './plan.ts';

/** Past these, checking the reasons would cost as much as looking at the workloads. */
const MOST_SIZES = 48;
const MOST_PLANS = 64;
const NO_PLANS: readonly Plan[] = [];

/** Sizes that have the same claims, of which none is at least as large as another. */
export class Sizes {
  readonly claims: readonly Claim[];
  /** How many amounts a size has. */
  readonly width: number;
  /** One size after another. */
  readonly amounts: number[];
  /** Those with other claims. */
  readonly next: Sizes | undefined;

  constructor(claims: readonly Claim[], first: number[], next: Sizes | undefined) {
    this.claims = claims;
    this.width = first.length;
    this.amounts = first;
    this.next = next;
  }

  /** The size that starts at `from`. */
  add(source: readonly number[], from: number): void {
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

/** Why none of a run of waiting workloads can be admitted. That goes on holding until one of these gives way. */
export class Blockers {
  /** Sizes beyond the reach of quota. Each stands for all that are at least as large. */
  tooLarge: Sizes | undefined = undefined;
  /** Demands for which no topology has room, and which stand for larger ones likewise. */
  crowdedOut = NO_PLANS;
  /** Demands within reach that were tried in full, and refused all the same. */
  refused = NO_PLANS;

  get isComplete(): boolean {
    return this.refused.length <= MOST_PLANS && this.crowdedOut.length <= MOST_PLANS;
  }

  addTooLarge(claims: readonly Claim[], amounts: readonly number[], from: number, width: number): void {
    let sizes = this.tooLarge;
    while (sizes && sizes.claims !== claims) sizes = sizes.next;
    if (sizes) sizes.add(amounts, from);
    else this.tooLarge = new Sizes(claims, amounts.slice(from, from + width), this.tooLarge);
  }

  addCrowdedOut(plan: Plan): void {
    if (!this.isComplete || this.crowdedOut.some((other) => other.fitsWithin(plan))) return;
    this.crowdedOut = [...this.crowdedOut.filter((other) => !plan.fitsWithin(other)), plan];
  }

  addRefused(plan: Plan): void {
    if (this.isComplete && !this.refused.includes(plan)) this.refused = [...this.refused, plan];
  }

  include({ tooLarge, crowdedOut, refused }: Blockers): void {
    for (let sizes = tooLarge; sizes; sizes = sizes.next)
      for (let from = 0; from < sizes.amounts.length; from += sizes.width)
        this.addTooLarge(sizes.claims, sizes.amounts, from, sizes.width);
    for (const plan of crowdedOut) this.addCrowdedOut(plan);
    for (const plan of refused) this.addRefused(plan);
  }
}

function isAtMost(a: readonly number[], fromA: number, b: readonly number[], fromB: number, width: number): boolean {
  for (let i = 0; i < width; i++) if (a[fromA + i] > b[fromB + i]) return false;
  return true;
}
