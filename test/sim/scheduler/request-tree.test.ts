import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RequestTree } from '../../../sim/scheduler/request-tree.ts';

test('the tree finds what a walk through the queue would', () => {
  const vector = fc.tuple(fc.nat(12), fc.nat(12));
  const steps = fc.array(fc.record({ request: vector, room: vector, takes: fc.boolean() }), {
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(steps, (script) => {
      const tree = new RequestTree([0, 1]);
      const queue = [];
      for (const [turn, { request, room, takes }] of script.entries()) {
        queue.push({ turn, request: Float64Array.from(request), head: { since: turn >> 2, sequence: turn } });
        tree.add(queue.at(-1));
        const first = queue.find((item) => item.request[0] <= room[0] && item.request[1] <= room[1]);
        expect(tree.firstWithin([room])?.turn).toBe(first?.turn);
        if (first && takes) tree.remove(...queue.splice(queue.indexOf(first), 1));
      }
    }),
    { numRuns: 40 },
  );
});

test('requests that only grow leave it shallow', () => {
  let comparisons = 0;
  const tree = new RequestTree([0], (a, b) => {
    comparisons++;
    return a.request[0] - b.request[0];
  });
  const items = Array.from({ length: 4096 }, (_, size) => ({
    request: Float64Array.of(size),
    head: { since: 0, sequence: size },
  }));
  for (const item of items) tree.add(item);
  // Reordering compares once at each branch above the item.
  const depthOf = (item) => {
    comparisons = 0;
    tree.reorder(item);
    return comparisons;
  };
  expect(Math.max(...items.map(depthOf))).toBeLessThan(40);
});
