import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CountIndex } from '../../../../sim/kueue/topology/count-index.ts';

test('after any updates, its shortlist holds the entries that a sort would take', () => {
  const count = fc.oneof(fc.nat(5), fc.integer({ min: 28, max: 34 }), fc.nat(200));
  const updates = fc.array(fc.tuple(fc.nat(), count));
  const sizes = fc.array(count, { minLength: 1, maxLength: 40 });
  const property = fc.property(sizes, updates, count, fc.nat(300), (first, changes, below, more) => {
    const counts = Int32Array.from(first);
    const index = new CountIndex(counts, 0, counts.length);
    for (const [at, value] of changes) {
      counts[at % counts.length] = value;
      index.update(at % counts.length);
    }
    const least = below + 1;
    const taken = (entries) => {
      let missing = least + more;
      const sorted = entries.filter((entry) => counts[entry] >= least).sort((a, b) => counts[a] - counts[b] || a - b);
      return sorted.filter((entry) => {
        missing -= counts[entry];
        return missing + counts[entry] > 0;
      });
    };
    expect(taken(index.smallest(least, least + more))).toEqual(taken([...counts.keys()]));
  });
  fc.assert(property, { numRuns: 500, seed: 1 });
});
