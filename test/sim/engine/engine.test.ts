import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Alarm } from '../../../sim/engine/alarm.ts';
import { Engine } from '../../../sim/engine/engine.ts';
import { randomStream } from '../../../sim/engine/random.ts';
import { TokenBucket } from '../../../sim/engine/token-bucket.ts';

const runAll = (engine) => {
  while (engine.step(Infinity));
};

test('events fire by time and then in the order they were scheduled, unless they are cancelled', () => {
  const property = fc.property(
    fc.nat(),
    fc.constantFrom(1, 20, 1e4, 1e12),
    fc.constantFrom(0, 0.3, 0.9),
    (seed, span, cancelling) => {
      const engine = new Engine(seed);
      const random = randomStream(seed, 'test');
      const [expected, fired, ids] = [new Map(), [], new Map()];
      let count = 0;
      const handler = engine.handler((number) => {
        fired.push([number, engine.now]);
        ids.delete(number);
        for (let left = random() < 0.01 ? 300 : 1; left > 0 && count < 4000; left--) add();
      });
      function add() {
        const time = engine.now + Math.floor(span * random() ** 4);
        expected.set(count, time);
        ids.set(count, engine.schedule(time, handler, count++));
        const victim = count - 1 - Math.floor(20 * random());
        if (random() >= cancelling || !ids.has(victim)) return;
        engine.cancel(ids.get(victim));
        ids.delete(victim);
        expected.delete(victim);
      }
      while (count < 1500) add();
      runAll(engine);
      expect(fired.join()).toBe([...expected].sort((a, b) => a[1] - b[1] || a[0] - b[0]).join());
      expect(engine.isIdle).toBe(true);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('events that each come earlier than the last stay in order', () => {
  const count = 20_000;
  const random = randomStream(1, 'test');
  const times = Array.from({ length: count }, (_, n) => count - (n % 5 === 0 ? Math.floor(n * random()) : n));
  const engine = new Engine(1);
  const fired = [];
  const handler = engine.handler((number) => fired.push(number));
  for (const [number, time] of times.entries()) engine.schedule(time, handler, number);
  runAll(engine);
  expect(fired).toEqual([...times.keys()].sort((a, b) => times[a] - times[b] || a - b));
});

test("an instant's events come first, then tasks by phase, then the next input", () => {
  const engine = new Engine(1);
  const order = [];
  const [late, early] = [2, 1].map((phase) => engine.task(phase, () => order.push(`task ${phase}`)));
  const input = {
    time: 5,
    order: 0,
    deliver() {
      order.push('input');
      input.time = Infinity;
    },
  };
  engine.addInput(input);
  for (const task of [late, early, late])
    engine.call(5, () => {
      order.push('event');
      task.request();
    });
  runAll(engine);
  expect(order).toEqual(['event', 'event', 'event', 'task 1', 'task 2', 'input']);
});

test('an event cannot be scheduled in the past', () => {
  const engine = new Engine(1);
  engine.now = 10;
  expect(() => engine.call(9, () => {})).toThrow('before the present');
});

test('an alarm rings once, at the last time it was set to', () => {
  const engine = new Engine(1);
  const rings = [];
  const alarm = new Alarm(engine, () => rings.push(engine.now));
  alarm.set(5);
  alarm.set(8);
  runAll(engine);
  alarm.cancel();
  expect(rings).toEqual([8]);
});

test('only foreground events keep the engine busy', () => {
  const engine = new Engine(1);
  engine.call(1, () => {}, 'housekeeping');
  expect([engine.isIdle, engine.hasBackgroundEvents]).toEqual([true, false]);
  engine.call(1, () => {}, 'background');
  expect([engine.isIdle, engine.hasBackgroundEvents]).toEqual([true, true]);
  engine.call(1, () => {});
  expect(engine.isIdle).toBe(false);
});

test('a token bucket lets a burst through, and then keeps its rate', () => {
  const bucket = new TokenBucket({ perSecond: 10, burst: 2 });
  expect([0, 0, 0, 0, 9e6].map((now) => bucket.take(now))).toEqual([0, 0, 1e5, 2e5, 9e6]);
});

test('a token bucket without a limit lets every call go at once', () => {
  const bucket = new TokenBucket({ perSecond: Infinity, burst: Infinity });
  expect([bucket.take(5, 1000), bucket.nextAt(5)]).toEqual([5, 5]);
});
