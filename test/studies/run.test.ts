import { expect, test } from 'vitest';
import { parseScenario, run } from '../../index.ts';
import { arrivals, pod, pool, scenario, textOf } from '../sim/scheduler/builders.ts';

test('a run whose steps are slow is still stopped soon', async () => {
  const work = arrivals('work', 3000, '1s', pod('work', { cpu: 1 }, { duration: '1s' }));
  const controller = new AbortController();
  let bound = 0;
  const podBound = () => {
    bound++;
    for (const until = performance.now() + 1; performance.now() < until; );
  };
  const running = run(parseScenario(textOf([scenario(), pool('all', 1), work])), {
    signal: controller.signal,
    observe: ({ cluster }) => cluster.watch({ podBound }),
    onProgress: () => controller.abort(),
  });
  await expect(running).rejects.toThrow('aborted');
  expect(bound).toBeLessThan(500);
});
