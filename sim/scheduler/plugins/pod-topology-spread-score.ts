import { HOSTNAME_LABEL } from '../../model/node.ts';
import type { DomainCounter } from '../domain-counter.ts';
import type { Likeness } from '../node-classes.ts';
import { MAX_SCORE, type NodeScorer, type Sample } from '../plugin.ts';
import { type Domains, NO_DOMAIN } from '../topology.ts';

const IGNORED = -Infinity;

export interface SoftConstraint {
  readonly topologyKey: string;
  readonly maxSkew: number;
  readonly counter: DomainCounter;
}

/**
 * A node's penalty is the rounded sum of count * ln(domains in the sample + 2) + maxSkew - 1 over the constraints.
 * Its score is 100 * (most + least - penalty) / most.
 */
export class SpreadScorer implements NodeScorer {
  readonly plugin = 'PodTopologySpread';
  readonly counters: readonly DomainCounter[];
  readonly #constraints: readonly SoftConstraint[];
  /** Whether a node that lacks one of the labels scores 0, instead of being spared that constraint. */
  readonly #needsAllLabels: boolean;

  constructor(constraints: readonly SoftConstraint[], needsAllLabels: boolean) {
    this.counters = Array.from(constraints, counterOf);
    this.#constraints = constraints;
    this.#needsAllLabels = needsAllLabels;
  }

  isConstant(): boolean {
    return this.counters.every(
      ({ total, topology: { domains } }) => total === 0 && (domains.isComplete || domains.labelled === 0),
    );
  }

  /** The nodes that stand for the sample must also show how many domains it has, and how many nodes are ignored. */
  describe(likeness: Likeness): boolean {
    return this.#constraints.every(({ topologyKey, counter }) => {
      const { domains } = counter.topology;
      if (this.#needsAllLabels && !domains.isComplete) return false;
      return topologyKey === HOSTNAME_LABEL ? counter.describe(likeness) : likeness.splitBy(domains.classes());
    });
  }

  addScores(sample: Sample, weight: number): void {
    for (let index = 0; index < sample.size; index++) sample.scratch[index] = 0;
    const scored = sample.found - (this.#needsAllLabels ? this.#ignoreUnlabelled(sample) : 0);
    for (const { topologyKey, maxSkew, counter } of this.#constraints) {
      const { domains } = counter.topology;
      const perPod = Math.log(2 + (topologyKey === HOSTNAME_LABEL ? scored : domainsIn(sample, domains)));
      addPenalties(sample, domains.of, counter.counts, perPod, maxSkew - 1);
    }
    normalize(sample, weight);
  }

  #ignoreUnlabelled({ nodes, size, scratch }: Sample): number {
    let ignored = 0;
    for (const { topology } of this.counters) {
      if (topology.domains.isComplete) continue;
      for (let index = 0; index < size; index++) {
        if (topology.domains.of[nodes[index]] !== NO_DOMAIN || scratch[index] === IGNORED) continue;
        scratch[index] = IGNORED;
        ignored++;
      }
    }
    return ignored;
  }
}

function counterOf({ counter }: SoftConstraint): DomainCounter {
  return counter;
}

function addPenalties(
  { nodes, size, scratch }: Sample,
  domainOf: Int32Array,
  counts: Int32Array,
  perPod: number,
  base: number,
): void {
  for (let index = 0; index < size; index++) {
    const domain = domainOf[nodes[index]];
    if (domain >= 0) scratch[index] += counts[domain] * perPod + base;
  }
}

function normalize({ size, totals, scratch }: Sample, weight: number): void {
  let lowest = Infinity;
  let highest = 0;
  for (let index = 0; index < size; index++) {
    const penalty = scratch[index];
    if (penalty < lowest && penalty >= 0) lowest = penalty;
    if (penalty > highest) highest = penalty;
  }
  const most = Math.round(highest);
  const top = most + Math.round(lowest);
  for (let index = 0; index < size; index++) {
    const penalty = scratch[index];
    if (penalty < 0) continue;
    totals[index] += Math.imul(weight, most === 0 ? MAX_SCORE : (MAX_SCORE * (top - Math.floor(penalty + 0.5))) / most);
  }
}

/** Nodes without the label, unless they are ignored, make one more domain. */
function domainsIn({ nodes, size, scratch }: Sample, domains: Domains): number {
  const possible = domains.limit + (domains.isComplete ? 0 : 1);
  const { marks } = domains;
  const mark = domains.nextMark();
  let count = 0;
  for (let index = 0; index < size && count < possible; index++) {
    const slot = domains.of[nodes[index]] + 1;
    if (marks[slot] === mark || scratch[index] === IGNORED) continue;
    marks[slot] = mark;
    count++;
  }
  return count;
}
