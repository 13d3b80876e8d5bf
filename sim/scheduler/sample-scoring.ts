import type { ResourceScan } from './exact-scan.ts';
import { bitOf, blockOf } from './node-bits.ts';
import { Likeness } from './node-classes.ts';
import { NodeSample } from './node-sample.ts';
import type { NodeScorer } from './plugin.ts';
import type { Profile } from './profile.ts';
import type { Winners } from './winners.ts';

const ONE_CLASS = [undefined];
/** Below any sum of scores. */
const DONE = -1;

/** Adds the scores that are scaled across a sample to the resource scores, and offers the sums. */
export class SampleScoring {
  readonly #sample: NodeSample;
  readonly #winners: Winners;
  readonly #likeness = new Likeness();
  /** For `byClass`: the sample without its exceptions, the classes that it has nodes of, and the nodes of one. */
  readonly #usual = new NodeSample();
  readonly #listed: (Int32Array | undefined)[] = [];
  readonly #members = new NodeSample();

  constructor(sample: NodeSample, winners: Winners) {
    this.#sample = sample;
    this.#winners = winners;
  }

  byNode(profile: Profile, scorers: readonly NodeScorer[], scan: ResourceScan): void {
    const { nodes, totals, size } = this.#sample.listAll();
    this.#addScores(profile, scorers);
    for (let index = 0; index < size; index++) this.#offerNode(nodes[index], totals[index], scan);
  }

  /** With the same result, scores one node for each class, such as a zone. Returns false if the scorers have none. */
  byClass(profile: Profile, scorers: readonly NodeScorer[], scan: ResourceScan): boolean {
    const likeness = this.#likeness;
    likeness.clear();
    for (const scorer of scorers) if (!scorer.describe?.(likeness)) return false;
    const sample = this.#sample;
    const { classes = ONE_CLASS } = likeness;
    const usual = likeness.exceptions.length > 0 ? this.#listExceptions(likeness) : sample;
    const exceptions = sample.size;
    const listed = this.#listed;
    for (const set of classes) if (this.#listDelegate(usual, set)) listed[sample.size - 1 - exceptions] = set;
    this.#addScores(profile, scorers);
    const { nodes, totals, size } = sample;
    for (let index = 0; index < exceptions; index++) this.#offerNode(nodes[index], totals[index], scan);
    // The best class comes first, as it mostly leaves the others no chance.
    for (let left = size - exceptions; left > 0; left--) {
      let best = exceptions;
      for (let index = exceptions + 1; index < size; index++) if (totals[index] > totals[best]) best = index;
      if (totals[best] + scan.ceiling < this.#winners.score) break;
      const set = listed[best - exceptions];
      scan.offerBest(set ? this.#members.takeFrom(usual, set, 0) : usual, totals[best], this.#winners);
      totals[best] = DONE;
    }
    return true;
  }

  /** Returns the rest of the sample. */
  #listExceptions({ exceptions }: Likeness): NodeSample {
    const sample = this.#sample;
    let usual = sample;
    for (const set of exceptions) {
      const { blocks, bits, blockCount } = usual;
      for (let part = 0; part < blockCount; part++) sample.list(blocks[part], bits[part] & set[blocks[part]]);
      usual = this.#usual.takeFrom(usual, set, -1);
    }
    return usual;
  }

  /** Returns false if the class has none of these nodes. */
  #listDelegate({ blocks, bits, blockCount }: NodeSample, set: Int32Array | undefined): boolean {
    for (let part = 0; part < blockCount; part++) {
      const members = set ? bits[part] & set[blocks[part]] : bits[part];
      if (members === 0) continue;
      this.#sample.list(blocks[part], members & -members);
      return true;
    }
    return false;
  }

  #addScores({ weights }: Profile, scorers: readonly NodeScorer[]): void {
    const sample = this.#sample;
    for (let index = 0; index < sample.size; index++) sample.totals[index] = 0;
    if (sample.size > 1) for (const scorer of scorers) scorer.addScores(sample, weights.get(scorer.plugin) ?? 0);
  }

  #offerNode(node: number, others: number, scan: ResourceScan): void {
    const winners = this.#winners;
    const total = others + scan.score(node, winners.score - others);
    if (total >= winners.score) winners.offer(blockOf(node), bitOf(node), total);
  }
}
