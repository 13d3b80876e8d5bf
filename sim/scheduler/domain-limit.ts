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

/** Spreading, affinity and anti-affinity all come down to this: the count in a node's domain must lie in a range. */
export class DomainLimit implements NodeFilter {
  readonly plugin: string;
  readonly rule: DomainRule;
  readonly counter: DomainCounter;
  /** Whether the pod would itself be counted. */
  readonly isOwnKind: boolean;
  least = 0;
  most = 0;
  readonly #setRange: ((limit: DomainLimit) => void) | undefined;

  /** Without `setRange`, the domain must be empty. */
  constructor(rule: DomainRule, counter: DomainCounter, isOwnKind: boolean, setRange?: (limit: DomainLimit) => void) {
    this.plugin = rule.plugin;
    this.rule = rule;
    this.counter = counter;
    this.isOwnKind = isOwnKind;
    this.#setRange = setRange;
  }

  /** To be called once the counters are open, and whenever they have changed. */
  update(): void {
    this.#setRange?.(this);
  }

  allows(domain: number): boolean {
    if (domain === NO_DOMAIN) return this.rule.refusalIfUnlabelled === undefined;
    const count = this.counter.counts[domain];
    return count >= this.least && count <= this.most;
  }

  refusal(node: number): string | undefined {
    const domain = this.counter.topology.domains.of[node];
    if (this.allows(domain)) return undefined;
    return domain === NO_DOMAIN ? this.rule.refusalIfUnlabelled : this.rule.refusal;
  }
}
