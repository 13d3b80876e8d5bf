import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RequestTree } from '../../sim/scheduler/request-tree.ts';

test('the tree finds what a walk through the queue would', () => {
  const vector = fc.tuple(fc.nat(12), fc.nat(12));
  const steps = fc.array(fc.record({ request: vector, room: vector, takes: fc.boolean() }), {
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(steps, (script) => {
      const tree = new RequestTree([0, 1], (a, b) => a.turn < b.turn);
      const queue = [];
      for (const [turn, { request, room, takes }] of script.entries()) {
        queue.push({ turn, request: Float64Array.from(request), leaf: undefined });
        tree.add(queue.at(-1));
        const first = queue.find((item) => item.request[0] <= room[0] && item.request[1] <= room[1]);
        expect(tree.firstWithin([room], undefined)?.turn).toBe(first?.turn);
        if (first && takes) tree.remove(...queue.splice(queue.indexOf(first), 1));
      }
    }),
    { numRuns: 40 },
  );
});

test('requests that only grow leave it shallow', () => {
  const tree = new RequestTree([0], (a, b) => a.request[0] < b.request[0]);
  const items = Array.from({ length: 4096 }, (_, size) => ({ request: Float64Array.of(size), leaf: undefined }));
  for (const item of items) tree.add(item);
  const depthOf = (branch) => (branch ? 1 + depthOf(branch.parent) : 0);
  expect(Math.max(...items.map(({ leaf }) => depthOf(leaf)))).toBeLessThan(30);
});
