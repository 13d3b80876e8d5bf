import type { Plan } from './plan.ts';

/** Past these, checking the reasons would cost as much as looking at the workloads. */
const MOST_SIZES = 48;
const MOST_REFUSED = 64;

export type Size = Pick<Plan, 'claims' | 'amounts'>;

/** Why none of a run of waiting workloads can be admitted. That goes on holding until one of these gives way. */
export class Blockers {
  /** Sizes beyond reach, of which none is at least as large as another. Each workload is at least as large as one. */
  readonly tooLarge: Size[] = [];
  /** Demands within reach that were tried in full, and refused all the same. */
  readonly refused: Plan[] = [];

  get isComplete(): boolean {
    return this.refused.length <= MOST_REFUSED;
  }

  addTooLarge(size: Size): void {
    const { tooLarge } = this;
    for (const other of tooLarge) if (isAtMost(other, size)) return;
    let kept = 0;
    for (const other of tooLarge) if (!isAtMost(size, other)) tooLarge[kept++] = other;
    while (tooLarge.length > kept) tooLarge.pop();
    const nearest = kept < MOST_SIZES ? -1 : nearestTo(size, tooLarge);
    if (nearest < 0) tooLarge.push(size);
    else tooLarge[nearest] = leastOf(size, tooLarge[nearest]);
  }

  addRefused(plan: Plan): void {
    if (this.isComplete && !this.refused.includes(plan)) this.refused.push(plan);
  }

  include({ tooLarge, refused }: Blockers): void {
    for (const size of tooLarge) this.addTooLarge(size);
    for (const plan of refused) this.addRefused(plan);
  }
}

function isAtMost(a: Size, b: Size): boolean {
  if (a.claims !== b.claims) return false;
  for (let claim = 0; claim < a.amounts.length; claim++) {
    const ours = a.amounts[claim];
    const theirs = b.amounts[claim];
    for (let slot = 0; slot < ours.length; slot++) if (ours[slot] > theirs[slot]) return false;
  }
  return true;
}

function nearestTo({ claims, amounts }: Size, sizes: readonly Size[]): number {
  const ours = amounts.flat();
  const gap = (sum: number, amount: number, i: number) => sum + Math.abs(amount - ours[i]) / (amount + ours[i] + 1);
  const distances = sizes.map((other) => (other.claims === claims ? other.amounts.flat().reduce(gap, 0) : Infinity));
  const least = distances.reduce((a, b) => Math.min(a, b));
  return least === Infinity ? -1 : distances.indexOf(least);
}

function leastOf({ claims, amounts }: Size, other: Size): Size {
  return {
    claims,
    amounts: amounts.map((row, claim) => row.map((amount, slot) => Math.min(amount, other.amounts[claim][slot]))),
  };
}
