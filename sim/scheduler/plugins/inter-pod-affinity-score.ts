import type { DomainCounter } from '../domain-counter.ts';
import type { Likeness } from '../node-classes.ts';
import { MAX_SCORE, type NodeScorer, type Sample } from '../plugin.ts';
import { NO_DOMAIN } from '../topology.ts';

export interface Pull {
  readonly counter: DomainCounter;
  readonly weight: number;
}

/** The weights of all matches in a node's domains, scaled so that the sample runs from 0 to 100. */
export class AffinityScorer implements NodeScorer {
  readonly plugin = 'InterPodAffinity';
  readonly counters: readonly DomainCounter[];
  readonly #pulls: readonly Pull[];

  constructor(pulls: readonly Pull[]) {
    this.counters = pulls.map(({ counter }) => counter);
    this.#pulls = pulls;
  }

  isConstant(): boolean {
    return this.counters.every(({ total }) => total === 0);
  }

  describe(likeness: Likeness): boolean {
    return this.counters.every((counter) => counter.describe(likeness));
  }

  addScores({ nodes, size, totals, scratch }: Sample, weight: number): void {
    scratch.fill(0, 0, size);
    for (const pull of this.#pulls) {
      const { counts, topology } = pull.counter;
      const domainOf = topology.domains.of;
      for (let index = 0; index < size; index++) {
        const domain = domainOf[nodes[index]];
        if (domain !== NO_DOMAIN) scratch[index] += pull.weight * counts[domain];
      }
    }
    let least = Infinity;
    let most = -Infinity;
    for (let index = 0; index < size; index++) {
      if (scratch[index] < least) least = scratch[index];
      if (scratch[index] > most) most = scratch[index];
    }
    if (most === least) return;
    for (let index = 0; index < size; index++)
      totals[index] += weight * ((MAX_SCORE * ((scratch[index] - least) / (most - least))) | 0);
  }
}
