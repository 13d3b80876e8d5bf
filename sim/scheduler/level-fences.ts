import type { PodTable } from '../cluster/pod-table.ts';
import type { ResourceVector } from '../cluster/resources.ts';
import type { DomainLimit } from './domain-limit.ts';
import type { LevelTraits } from './level-traits.ts';
import type { Nominations } from './nominations.ts';

/** Which nodes a level's groups may use, room aside. It answers between `open` and `close`. */
export class LevelFences {
  /** The limit that keeps the level's first group off a node with room, or off every node. */
  barrier: DomainLimit | undefined = undefined;
  readonly #traits: LevelTraits;
  readonly #pods: PodTable;
  readonly #nominations: Nominations;
  /** Whether preempting could lower a count of its limits. */
  #mayClear = false;

  constructor(traits: LevelTraits, pods: PodTable, nominations: Nominations) {
    this.#traits = traits;
    this.#pods = pods;
    this.#nominations = nominations;
  }

  open(): void {
    this.#traits.rules.sync();
    if (this.#traits.fences.length + this.#traits.limits.length > 0) this.#openDomains();
  }

  #openDomains(): void {
    const { fences, limits, mayPreempt, priority } = this.#traits;
    for (const { domains } of fences) domains.sync();
    for (const { counter } of limits) counter.open();
    this.#updateLimits();
    this.#mayClear = mayPreempt && limits.some(({ counter }) => counter.lowestPriority < priority);
  }

  close(): void {
    if (this.#traits.limits.length > 0) for (const { counter } of this.#traits.limits) counter.close();
  }

  /** A refusal of a node with room for `first`, the request of the level's first group, becomes the barrier. */
  admits(node: number, first: ResourceVector | undefined): boolean {
    const { rules, fences, limits } = this.#traits;
    if (!rules.admits(node)) return false;
    if (fences.length + limits.length === 0) return true;
    for (const { domains, closed } of fences) if (closed.includes(domains.of[node])) return false;
    const limit = this.#refuser(node);
    if (limit && first && rules.nodes.lacks(node, first) < 0) this.barrier = limit;
    return !limit || (this.#mayClear && this.#couldClear(node));
  }

  /** Looks for the barrier anew, on all nodes. */
  findBarrier(first: ResourceVector): void {
    const { rules } = this.#traits;
    let refuser: DomainLimit | undefined;
    let isShut = !this.#mayClear;
    this.barrier = undefined;
    for (let node = 0; node < rules.nodes.rows && !this.barrier; node++) {
      const hasRoom = rules.nodes.lacks(node, first) < 0;
      if (!(hasRoom || isShut) || !rules.admits(node)) continue;
      refuser = this.#refuser(node);
      if (!refuser) isShut = false;
      else if (hasRoom) this.barrier = refuser;
    }
    if (isShut) this.barrier = refuser;
  }

  /** As in an attempt, the limits must hold both with the node's nominees and without. */
  #refuser(node: number): DomainLimit | undefined {
    const limit = this.#firstRefusing(node);
    return limit || this.#nominations.on(node).length === 0 ? limit : this.#refuserWithNominees(node);
  }

  #refuserWithNominees(node: number): DomainLimit | undefined {
    const nominees = this.#nominations.on(node).filter((pod) => this.#pods.priority(pod) >= this.#traits.priority);
    return this.#supposing(nominees, node, 1, () => this.#firstRefusing(node));
  }

  #firstRefusing(node: number): DomainLimit | undefined {
    for (const limit of this.#traits.limits) if (limit.refusal(node) !== undefined) return limit;
    return undefined;
  }

  /** Whether the limits would hold without the node's pods of lower priority. */
  #couldClear(node: number): boolean {
    const lower = this.#pods.on(node).filter((pod) => this.#pods.priority(pod) < this.#traits.priority);
    return lower.length > 0 && this.#supposing(lower, node, -1, () => !this.#refuser(node));
  }

  /** Asks with these pods put on the node (1) or taken off it (-1). */
  #supposing<Answer>(pods: readonly number[], node: number, sign: number, ask: () => Answer): Answer {
    const counters = [...new Set(this.#traits.limits.map(({ counter }) => counter))];
    const counted = counters.flatMap((counter) => pods.filter((pod) => counter.includes(pod)).map(() => counter));
    for (const counter of counted) counter.shift(node, sign);
    this.#updateLimits();
    const answer = ask();
    for (const counter of counted) counter.shift(node, -sign);
    this.#updateLimits();
    return answer;
  }

  #updateLimits(): void {
    for (const limit of this.#traits.limits) limit.update();
  }
}
