import type { NodeTable } from '../cluster/node-table.ts';
import { labelOf } from '../model/meta.ts';
import { HOSTNAME_LABEL } from '../model/node.ts';
import type { DomainCounter } from '../scheduler/domain-counter.ts';
import type { DomainLimit } from '../scheduler/domain-limit.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import type { NodeFacts } from '../scheduler/plugin.ts';

/** A copy of one of the scheduler's counters that also takes pods on nodes that do not exist. Domains go by name. */
class PaperCounter {
  readonly label: string;
  total = 0;
  readonly #counts = new Map<string, number>();
  /** The domains that have a node, and so count even when empty. */
  readonly #real: ReadonlySet<string>;
  #twoLowest: [number, number] | undefined = undefined;

  constructor(counter: DomainCounter, nodes: NodeTable) {
    counter.open();
    const { domains, isIncluded } = counter.topology;
    const mark = new Uint8Array(domains.limit);
    this.label = domains.label;
    this.total = counter.total;
    for (let node = 0; node < nodes.rows; node++) {
      const domain = domains.of[node];
      if (!isIncluded[node] || mark[domain]) continue;
      mark[domain] = 1;
      this.#counts.set(nodes.labels[node][this.label], counter.counts[domain]);
    }
    counter.close();
    this.#real = new Set(this.#counts.keys());
  }

  countIn(domain: string): number {
    return this.#counts.get(domain) ?? 0;
  }

  add({ labels }: NodeFacts, change: number): void {
    const domain = labelOf(labels, this.label);
    if (domain === undefined) return;
    const count = this.countIn(domain) + change;
    if (count > 0 || this.#real.has(domain)) this.#counts.set(domain, count);
    else this.#counts.delete(domain);
    this.total += change;
    this.#twoLowest = undefined;
  }

  /** The count of the emptiest other domain, or 0 if they are too few in all. */
  leastBeside(domain: string, minDomains: number): number {
    const own = this.#counts.get(domain);
    if (this.#counts.size + Number(own === undefined) < minDomains) return 0;
    this.#twoLowest ??= twoLowestOf(this.#counts.values());
    return this.#twoLowest[own === this.#twoLowest[0] ? 1 : 0];
  }
}

function twoLowestOf(counts: Iterable<number>): [number, number] {
  let [first, second] = [Infinity, Infinity];
  for (const count of counts) {
    second = Math.min(second, Math.max(first, count));
    first = Math.min(first, count);
  }
  return [first, second];
}

/** What affinity, anti-affinity and spreading allow pods that are alike, while they and others are laid out on paper. */
export class Company {
  readonly isSpread: boolean;
  readonly #limits: { limit: DomainLimit; counter: PaperCounter; isCounted: boolean }[];
  /** Those that count such a pod. */
  readonly #counters: PaperCounter[] = [];

  constructor(pod: number, limits: readonly DomainLimit[], counters: ReadonlyMap<DomainCounter, PaperCounter>) {
    this.isSpread = limits.some(({ spread }) => spread);
    for (const [real, counter] of counters) if (real.includes(pod)) this.#counters.push(counter);
    this.#limits = limits.flatMap((limit) => {
      const counter = counters.get(limit.counter);
      return counter ? { limit, counter, isCounted: this.#counters.includes(counter) } : [];
    });
  }

  /** How many more of them may go to this node. */
  room({ labels }: NodeFacts): number {
    let room = Infinity;
    for (const { limit, counter, isCounted } of this.#limits) {
      const domain = labelOf(labels, counter.label);
      if (domain === undefined && limit.rule.refusalIfUnlabelled) return 0;
      if (domain === undefined) continue;
      const count = counter.countIn(domain);
      const { spread, rule } = limit;
      if (rule.needsMore) {
        // The first of a group that needs its own kind may go anywhere.
        if (count === 0 && !(isCounted && counter.total === 0)) return 0;
      } else if (spread) {
        const slack = counter.leastBeside(domain, spread.minDomains ?? 1) + spread.maxSkew - count;
        if (isCounted || slack < 0) room = Math.min(room, slack);
      } else if (count > 0) return 0;
      else if (isCounted) room = Math.min(room, 1);
    }
    return room;
  }

  /** A negative count takes pods away. */
  add(node: NodeFacts, count: number): void {
    for (const counter of this.#counters) counter.add(node, count);
  }
}

/** Anti-affinity within a node is left out, as a `Bin` sees to it. */
export function limitsAcrossNodes(scheduler: Inspector, pod: number): DomainLimit[] {
  return scheduler
    .limitsOf(pod)
    .filter(({ rule, counter }) => !rule.needsFewer || counter.topology.domains.label !== HOSTNAME_LABEL);
}

/** One for each of `pods`, or `undefined` if none of them has limits. `promised` are the pods that have a coming node. */
export function companiesOf(
  nodes: NodeTable,
  scheduler: Inspector,
  pods: readonly number[],
  promised: ReadonlyMap<{ facts: NodeFacts }, ReadonlySet<number>>,
): Company[] | undefined {
  const limits = pods.map((pod) => limitsAcrossNodes(scheduler, pod));
  const counters = new Map<DomainCounter, PaperCounter>();
  for (const real of new Set(limits.flat().map(({ counter }) => counter))) {
    const counter = new PaperCounter(real, nodes);
    for (const [{ facts }, others] of promised) for (const pod of others) if (real.includes(pod)) counter.add(facts, 1);
    counters.set(real, counter);
  }
  return counters.size > 0 ? pods.map((pod, at) => new Company(pod, limits[at], counters)) : undefined;
}
