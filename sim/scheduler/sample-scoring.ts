import type { ResourceScan } from './exact-scan.ts';
import { bitOf, blockOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import { Likeness } from './node-classes.ts';
import type { NodeSample } from './node-sample.ts';
import type { NodeScorer } from './plugin.ts';
import type { Profile } from './profile.ts';
import type { Winners } from './winners.ts';

const NOT_FOUND = -1;

/** Adds the scores that are scaled across a sample to the resource scores, and offers the sums. */
export class SampleScoring {
  readonly #sample: NodeSample;
  readonly #winners: Winners;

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
    const likeness = new Likeness();
    if (!scorers.every((scorer) => scorer.describe?.(likeness))) return false;
    const { blocks, bits, blockCount, totals } = this.#sample;
    const { classes = [undefined] } = likeness;
    for (let index = 0; index < blockCount; index++)
      this.#sample.list(blocks[index], bits[index] & likeness.exceptionsIn(blocks[index]));
    const delegates = classes.map((set) => this.#listDelegate(set, likeness));
    this.#addScores(profile, scorers);
    for (let index = 0, exception = 0; index < blockCount; index++) {
      const block = blocks[index];
      const exceptions = bits[index] & likeness.exceptionsIn(block);
      for (let rest = exceptions; rest !== 0; rest = withoutFirst(rest))
        this.#offerNode(firstNodeOf(block, rest), totals[exception++], scan);
      for (let next = 0; next < classes.length; next++) {
        const members = bits[index] & ~exceptions & (classes[next]?.[block] ?? -1);
        if (members === 0) continue;
        // The scan knows only the resource scores, so the bar is lowered by the rest meanwhile.
        this.#winners.score -= totals[delegates[next]];
        scan.offer(block, members, this.#winners);
        this.#winners.score += totals[delegates[next]];
      }
    }
    return true;
  }

  /** Returns its place in the sample. */
  #listDelegate(set: Int32Array | undefined, likeness: Likeness): number {
    const sample = this.#sample;
    for (let index = 0; index < sample.blockCount; index++) {
      const block = sample.blocks[index];
      const members = sample.bits[index] & ~likeness.exceptionsIn(block) & (set?.[block] ?? -1);
      if (members === 0) continue;
      sample.list(block, members & -members);
      return sample.size - 1;
    }
    return NOT_FOUND;
  }

  #addScores({ weights }: Profile, scorers: readonly NodeScorer[]): void {
    const sample = this.#sample;
    sample.totals.fill(0, 0, sample.size);
    if (sample.size > 1) for (const scorer of scorers) scorer.addScores(sample, weights.get(scorer.plugin) ?? 0);
  }

  #offerNode(node: number, others: number, scan: ResourceScan): void {
    const winners = this.#winners;
    const total = others + scan.score(node, winners.score - others);
    if (total >= winners.score) winners.offer(blockOf(node), bitOf(node), total);
  }
}
