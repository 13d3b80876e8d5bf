import type { TopologySpreadConstraint } from '../model/pod.ts';
import type { DomainCounter } from './domain-counter.ts';
import type { NodeFilter } from './plugin.ts';
import { NO_DOMAIN } from './topology.ts';

export interface DomainRule {
  readonly plugin: string;
  readonly cause: number;
  readonly refusal: string;
  /** For a node without the topology's label; it passes if there is none. */
  readonly refusalIfUnlabelled: string | undefined;
  /** Whether only fewer pods can turn a refusal round. */
  readonly needsFewer: boolean;
  /** Whether evicting pods cannot. */
  readonly needsMore: boolean;
}

interface Range {
  readonly key: string;
  readonly spread?: TopologySpreadConstraint;
  set(limit: DomainLimit): void;
}

/** Spreading, affinity and anti-affinity all come down to this: the count in a node's domain must lie in a range. */
export class DomainLimit implements NodeFilter {
  readonly plugin: string;
  readonly rule: DomainRule;
  readonly counter: DomainCounter;
  /** Whether the pod would itself be counted. */
  readonly isOwnKind: boolean;
  least = 0;
  most = 0;
  readonly #range: Range | undefined;

  /** Without a range, the domain must be empty. */
  constructor(rule: DomainRule, counter: DomainCounter, isOwnKind: boolean, range?: Range) {
    this.plugin = rule.plugin;
    this.rule = rule;
    this.counter = counter;
    this.isOwnKind = isOwnKind;
    this.#range = range;
  }

  /** The same for limits that always answer alike. */
  get key(): string {
    return `${this.counter.id}${this.isOwnKind ? '+' : '-'}${this.#range?.key ?? ''}`;
  }

  /** The constraint that it stands for, if it is one on spreading. */
  get spread(): TopologySpreadConstraint | undefined {
    return this.#range?.spread;
  }

  /** Whether evicting pods below this priority cannot get round it. */
  isFirmFor(priority: number): boolean {
    return this.rule.needsMore || this.counter.lowestPriority >= priority;
  }

  /** Whether it refuses nodes only for their own pods, so that it yields only where a node is freed. */
  get isLocal(): boolean {
    return this.rule.needsFewer && this.counter.topology.domains.isPerNode;
  }

  /** To be called once the counters are open, and whenever they have changed. */
  update(): void {
    this.#range?.set(this);
  }

  allows(domain: number): boolean {
    if (domain === NO_DOMAIN) return this.rule.refusalIfUnlabelled === undefined;
    const count = this.counter.counts[domain];
    return count >= this.least && count <= this.most;
  }

  refusedIn(block: number): number | undefined {
    const { occupiedNodes } = this.counter;
    return this.rule.needsFewer && occupiedNodes.length > 0 ? occupiedNodes[block] : undefined;
  }

  refusal(node: number): string | undefined {
    const domain = this.counter.topology.domains.of[node];
    if (this.allows(domain)) return undefined;
    return domain === NO_DOMAIN ? this.rule.refusalIfUnlabelled : this.rule.refusal;
  }
}
