import { formatAmount } from '../model/quantity.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import { Entry } from './entry.ts';
import type { Kueue } from './kueue.ts';
import type { Plan } from './plan.ts';
import { classicalTargets } from './preemption/classical.ts';
import { fairSharingTargets } from './preemption/fair-sharing.ts';
import { NO_TARGETS, putBack, type Target, Trial, takeOut } from './preemption/trial.ts';
import { available, type Quota, type Usage } from './quota.ts';
import { lenderOf } from './quota-node.ts';
import type { Assignment, Workload } from './workload.ts';

/** How a quota could meet a request, worst first. */
const Mode = { NoFit: 0, NoCandidates: 1, Preempt: 2, Reclaim: 3, Fit: 4 } as const;

/** A mode and a height of borrowing, in one number so that judging a flavor allocates nothing. */
type Verdict = number;
const MODES = 8;
const verdictOf = (mode: number, height: number): Verdict => height * MODES + mode;
const modeOf = (verdict: Verdict) => verdict % MODES;
const heightOf = (verdict: Verdict) => Math.floor(verdict / MODES);

/** Several resource groups can take turns at their flavors for a very long time. */
const MOST_ROUNDS = 64;

/** Told why some pod sets do not fit as they are. */
type Explainer = (podSets: readonly number[], reason: string) => void;

/** Finds the flavors, the pod count, the topology and the victims with which a workload could be admitted. */
export class FlavorAssigner {
  readonly #kueue: Kueue;
  /** For each claim so far, the position of its flavor. */
  readonly #chosen: number[] = [];
  /** The highest borrowing among the resources of the flavor that was last judged. */
  #height = 0;
  #explain: Explainer | undefined = undefined;
  /** While explaining, why the current claim's flavors fell short. */
  #reasons: string[] | undefined = undefined;

  constructor(kueue: Kueue) {
    this.#kueue = kueue;
  }

  /** Kueue goes on to the flavors that it has not tried in its next cycles. Here they all share one turn. */
  nominate(workload: Workload, queue: ClusterQueue): Entry {
    const plan = workload.demand.planIn(queue);
    const first = this.#attempt(workload, plan, undefined);
    let entry = first;
    for (let round = 1; !entry.isViable && entry.resumeFrom && round < MOST_ROUNDS; round++)
      entry = this.#attempt(workload, plan, entry.resumeFrom);
    return entry.isViable ? entry : first;
  }

  /** Completes its `borrowing`. Usage must be as it was when it was nominated. */
  rank(entry: Entry): void {
    for (let usage = entry.unranked?.pop(); usage; usage = entry.unranked?.pop())
      entry.borrowing = Math.max(entry.borrowing, heightOf(this.#judgeByTrial(entry, usage)));
  }

  /** The first attempt at the whole workload, with its reasons. */
  explain(workload: Workload, queue: ClusterQueue, explain: Explainer): Entry {
    this.#explain = explain;
    const entry = this.#assign(workload, workload.demand.planIn(queue), undefined);
    this.#explain = undefined;
    return entry;
  }

  /** All its pods or, failing that, the most that fit. */
  #attempt(workload: Workload, plan: Plan, from: readonly number[] | undefined): Entry {
    let best = this.#assign(workload, plan, from);
    if (best.isViable || plan.reducible < 0) return best;
    const count = plan.counts[plan.reducible];
    let fewestLeftOut = 0;
    let mostLeftOut = count - plan.smallest.counts[plan.reducible] + 1;
    while (fewestLeftOut < mostLeftOut) {
      const leftOut = (fewestLeftOut + mostLeftOut) >> 1;
      const entry = this.#assign(workload, plan.reducedTo(count - leftOut), from);
      if (entry.isViable) {
        best = entry;
        mostLeftOut = leftOut;
      } else fewestLeftOut = leftOut + 1;
    }
    return best;
  }

  #assign(workload: Workload, plan: Plan, from: readonly number[] | undefined): Entry {
    const entry = new Entry(workload, plan.layout.queue);
    if (plan.problem !== undefined) return entry;
    const { claims } = plan;
    for (let claim = 0; claim < claims.length; claim++) {
      if (this.#chooseFlavor(entry, plan, claim, from?.[claim] ?? 0)) continue;
      // Only earlier pod sets remember how far they got.
      const resumeFrom = entry.resumeFrom?.map((next, i) => (claims[i].podSets === claims[claim].podSets ? 0 : next));
      entry.resumeFrom = resumeFrom?.some(Boolean) ? resumeFrom : undefined;
      return entry;
    }
    const assignment = plan.assignmentFor(this.#chosen);
    entry.assignment = assignment;
    if (assignment.requests.length > 0) this.#placeOrPreempt(entry, assignment);
    else if (entry.short)
      entry.targets = this.#targets(new Trial(workload, entry.queue, assignment.usage, entry.short));
    return entry;
  }

  #chooseFlavor(entry: Entry, plan: Plan, position: number, from: number): boolean {
    const { queue } = entry;
    const claim = plan.claims[position];
    const { options } = claim;
    this.#reasons = this.#explain && [];
    if (options.length === 0)
      this.#reasons?.push(`resource ${plan.layout.resources.names[claim.resources[0]]} unavailable in ClusterQueue`);
    let best: Verdict = Mode.NoFit;
    let height = 0;
    let tried = from;
    while (tried < options.length) {
      const verdict = this.#judgeFlavor(entry, plan, position, tried++);
      const stops =
        modeOf(verdict) > Mode.NoCandidates && queue.stopsAt(modeOf(verdict) < Mode.Fit, heightOf(verdict) > 0);
      if (stops || this.#isBetter(queue, verdict, best)) {
        best = verdict;
        height = this.#height;
        this.#chosen[position] = tried - 1;
      }
      if (stops) break;
    }
    if (this.#reasons && modeOf(best) !== Mode.Fit)
      for (const reason of this.#reasons) this.#explain?.(claim.podSets, reason);
    if (modeOf(best) === Mode.NoFit) return false;
    entry.borrowing = Math.max(entry.borrowing, height);
    if (best !== Mode.Fit) this.#noteShortages(entry, plan, position);
    if (tried < options.length && this.#kueue.gates.FlavorFungibility) {
      entry.resumeFrom ??= plan.claims.map(() => 0);
      entry.resumeFrom[position] = tried;
    }
    return true;
  }

  #noteShortages(entry: Entry, plan: Plan, position: number): void {
    const { options, start } = plan.claims[position];
    const { quotas } = options[this.#chosen[position]];
    for (let slot = 0; slot < quotas.length; slot++) {
      const quota = quotas[slot];
      if (this.#takenBefore(plan, position, quota) + plan.amounts[start + slot] <= available(quota)) continue;
      entry.short ??= [];
      if (!entry.short.includes(quota)) entry.short.push(quota);
    }
  }

  /** A flavor is as good as the worst of its resources. */
  #judgeFlavor(entry: Entry, plan: Plan, position: number, option: number): Verdict {
    const claim = plan.claims[position];
    const { quotas, refusal } = claim.options[option];
    if (refusal !== undefined) {
      this.#reasons?.push(refusal);
      return Mode.NoFit;
    }
    let worst: Verdict = Mode.Fit;
    this.#height = 0;
    for (let slot = 0; slot < quotas.length && modeOf(worst) !== Mode.NoFit; slot++) {
      const taken = this.#takenBefore(plan, position, quotas[slot]);
      const amount = plan.amounts[claim.start + slot];
      if (this.#reasons && taken + amount > available(quotas[slot]))
        this.#reasons.push(shortageOf(quotas[slot], taken, amount));
      const verdict = this.#judgeQuota(entry, quotas[slot], taken + amount, claim.options.length > 1);
      this.#height = Math.max(this.#height, heightOf(verdict));
      if (this.#isBetter(entry.queue, worst, verdict)) worst = verdict;
    }
    return worst;
  }

  /** What the workload's earlier pod sets take of the quota. */
  #takenBefore({ claims, amounts }: Plan, position: number, quota: Quota): number {
    let taken = 0;
    for (let earlier = 0; earlier < position; earlier++) {
      const slot = claims[earlier].options[this.#chosen[earlier]].quotas.indexOf(quota);
      if (slot >= 0) taken += amounts[claims[earlier].start + slot];
    }
    return taken;
  }

  #judgeQuota(entry: Entry, quota: Quota, amount: number, hasRivals: boolean): Verdict {
    const { queue } = entry;
    if (amount > quota.potential) return Mode.NoFit;
    const { height, parent } = lenderOf(queue, quota, amount);
    if (amount <= available(quota)) return verdictOf(Mode.Fit, height);
    if (!queue.mayWaitFor(quota, amount, parent !== undefined)) return Mode.NoFit;
    // A trial only ranks this flavor among others, and lowers the height.
    if (!hasRivals && height === 0) return verdictOf(Mode.Preempt, 0);
    const usage = { quotas: [quota], amounts: [amount] };
    if (hasRivals || this.#explain) return this.#judgeByTrial(entry, usage);
    entry.unranked = entry.unranked ? [...entry.unranked, usage] : [usage];
    return verdictOf(Mode.Preempt, 0);
  }

  /** `usage` is of one quota. */
  #judgeByTrial({ workload, queue }: Entry, usage: Usage): Verdict {
    const targets = this.#targets(new Trial(workload, queue, usage, usage.quotas));
    takeOut(targets, false);
    const { height } = lenderOf(queue, usage.quotas[0], usage.amounts[0]);
    putBack(targets, false);
    if (targets.length === 0) return verdictOf(Mode.NoCandidates, height);
    return verdictOf(targets.some(({ reason }) => reason === 'InClusterQueue') ? Mode.Preempt : Mode.Reclaim, height);
  }

  #isBetter(queue: ClusterQueue, a: Verdict, b: Verdict): boolean {
    if (modeOf(a) === Mode.NoFit || modeOf(b) === Mode.NoFit) return modeOf(a) !== Mode.NoFit;
    const byMode = modeOf(a) - modeOf(b);
    const byHeight = heightOf(b) - heightOf(a);
    return (queue.avoidsBorrowingFirst ? byHeight || byMode : byMode || byHeight) > 0;
  }

  #placeOrPreempt(entry: Entry, { requests, parts, usage }: Assignment): void {
    const { topologies } = this.#kueue;
    if (!topologies) return;
    if (!entry.short) {
      entry.placement = topologies.place(requests, false);
      if (entry.placement?.isInvalid) {
        this.#explain?.([requests[0].index], 'its topology assignment is invalid, so the API server refuses it');
        entry.assignment = undefined;
      }
      if (entry.placement) return;
      this.#explain?.([requests[0].index], topologies.explain(requests));
      entry.short = requests.flatMap(({ index }) => parts[index].quotas);
    }
    // Without victims, it keeps others away from where it would go in an empty cluster.
    entry.placement = topologies.place(requests, true);
    if (!entry.placement) {
      entry.assignment = undefined;
      return;
    }
    const fits = () => topologies.place(requests, false) !== undefined;
    entry.targets = this.#targets(new Trial(entry.workload, entry.queue, usage, entry.short, fits));
    if (entry.targets.length === 0) return;
    takeOut(entry.targets, true);
    entry.placement = topologies.place(requests, false);
    putBack(entry.targets, true);
  }

  #targets(trial: Trial): readonly Target[] {
    if (!trial.queue.mayPreempt) return NO_TARGETS;
    const { fairSharing } = this.#kueue;
    return fairSharing ? fairSharingTargets(trial, fairSharing) : classicalTargets(trial);
  }
}

function shortageOf(quota: Quota, taken: number, amount: number): string {
  const { resource, flavor, potential } = quota;
  const text = (value: number) => formatAmount(resource, value);
  return taken + amount > potential
    ? `insufficient quota for ${resource} in flavor ${flavor}, previously considered podsets requests (${text(taken)}) + current podset request (${text(amount)}) > maximum capacity (${text(potential)})`
    : `insufficient unused quota for ${resource} in flavor ${flavor}, ${text(taken + amount - available(quota))} more needed`;
}
