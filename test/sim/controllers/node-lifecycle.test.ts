import { expect, test } from 'vitest';
import { deployment, node, on, play, pod, pool, timeline } from '../play.ts';

const zone = (name) => ({ 'topology.kubernetes.io/zone': name });
const evicting = (run) =>
  run.list('Node').filter(({ spec }) => spec?.taints?.some(({ effect }) => effect === 'NoExecute')).length;

test("a dead node's pods stop being ready after 50 s, and are evicted 305 s later", () => {
  const run = play(timeline(['10s', 'fail a']), node('a'), node('b'), pod('web', {}, on('a')));
  const ready = () => run.get('Pod', 'web').status.conditions.find(({ type }) => type === 'Ready').status;
  run.at('59s');
  expect(ready()).toBe('True');
  run.at('60s');
  expect(ready()).toBe('False');
  expect(run.at('364s').get('Pod', 'web').metadata.deletionTimestamp).toBeUndefined();
  expect(run.at('365s').get('Pod', 'web').metadata.deletionTimestamp).toBeDefined();
});

test.each([
  ['a zone that is wholly down loses a node every 10 s', 30, 0, 21],
  ['so does one that is less than 55% down', 30, 30, 21],
  ['a large zone that is mostly down loses one every 100 s', 40, 20, 3],
  ['a small zone that is mostly down loses none', 30, 20, 0],
])('%s', (_, down, up, tainted) => {
  const nodes = [pool('down', down, zone('a')), pool('up', up, zone('a')), node('other', zone('b'))];
  expect(evicting(play(timeline(['0s', 'fail kubecast/pool=down']), nodes).at('255s'))).toBe(tainted);
});

test('evictions are called off while every node is down, and resume when one is back', () => {
  const run = play(
    timeline(['0s', 'fail a'], ['1m', 'fail b'], ['10m', 'recover b']),
    node('a'),
    node('b'),
    pod('web', {}, on('a')),
  );
  expect([evicting(run.at('1m')), evicting(run.at('9m')), evicting(run.at('11m'))]).toEqual([1, 0, 1]);
  expect(run.get('Pod', 'web').metadata.deletionTimestamp).toBeUndefined();
});

test('a node that is written as not ready takes no pods until it recovers', () => {
  const sick = node('a');
  sick.status = { ...sick.status, conditions: [{ type: 'Ready', status: 'False' }] };
  const run = play(timeline(['1m', 'recover a']), sick, deployment('web', 1));
  expect(run.at('59s').list('Pod')[0].status.phase).toBe('Pending');
  expect(run.at('2m').list('Pod')[0].status.phase).toBe('Running');
});

function downtimes(count) {
  const run = play(pool('flaky', count, {}, { failures: { every: 'exponential(9h)', repair: '1h' } }));
  const { cluster, engine } = run.simulation;
  const changes = Array.from({ length: count }, () => []);
  cluster.watch({
    nodeResponseChanged: (row) => changes[cluster.nodes.name[row].slice('flaky-'.length)].push(engine.now),
  });
  run.at('500h');
  return changes;
}

test("a pool's nodes fail at their rate, each regardless of how many others there are", () => {
  const changes = downtimes(20);
  expect(changes.flat().length / 2 / 20).toBeGreaterThan(45);
  expect(changes.flat().length / 2 / 20).toBeLessThan(55);
  expect(downtimes(2)[1]).toEqual(changes[1]);
});

test('failures alone do not keep a run going', () => {
  const run = play(pool('flaky', 5, {}, { failures: { every: '1h', repair: '1h' } }), deployment('web', 2));
  expect([run.simulation.run(), run.simulation.engine.now]).toEqual(['finished', 0]);
});

test('a run waits for evictions that take more than a day', () => {
  const nodes = [pool('down', 1000, zone('a')), pool('up', 100, zone('a'))];
  const run = play(timeline(['0s', 'fail kubecast/pool=down']), nodes);
  expect([run.simulation.run(), evicting(run)]).toEqual(['finished', 1000]);
});
