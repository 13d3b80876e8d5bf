import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import shortestFirst from '../../../scenarios/examples/shortest-first.mjs';
import { parseScenario } from '../../../scenarios/load.ts';
import { checkSchedulerConfiguration } from '../../../sim/scheduler/check-configuration.ts';
import { enabledPlugins } from '../../../sim/scheduler/enabled-plugins.ts';
import { summarize } from '../../../studies/run.ts';
import { configuration, node, pod, priorityClass, start } from './builders.ts';

const named = (...names) => names.map((name) => ({ name }));
const argsOf = (name, args) => ({ pluginConfig: [{ name, args }] });

test.each([
  ['a default weight', {}, 'TaintToleration', 3],
  [
    'a plugin that is listed again without a weight',
    { multiPoint: { enabled: named('TaintToleration') } },
    'TaintToleration',
    1,
  ],
  [
    'score over multiPoint',
    {
      multiPoint: { enabled: [{ name: 'NodeAffinity', weight: 4 }] },
      score: { enabled: [{ name: 'NodeAffinity', weight: 7 }] },
    },
    'NodeAffinity',
    7,
  ],
  ['all scores disabled', { score: { disabled: named('*') } }, 'NodeAffinity', undefined],
  ['one enabled again', { score: { disabled: named('*'), enabled: named('ImageLocality') } }, 'ImageLocality', 1],
])('weights: %s', (_, plugins, name, want) => {
  expect(enabledPlugins({ plugins }, 'score', []).get(name)).toBe(want);
});

test.each([
  [{ plugins: { score: { enabled: named('Coscheduling') } } }, 'plugins.score.enabled.0', 'not simulated'],
  [{ plugins: { score: { enabled: named('NodePorts') } } }, 'plugins.score.enabled.0', 'has no score step'],
  [{ plugins: { queueSort: { disabled: named('*') } } }, 'plugins', 'exactly one queueSort'],
  [{ plugins: { preScore: { disabled: named('TaintToleration') } } }, 'plugins', 'without its preScore'],
  [
    argsOf('NodeResourcesFit', { scoringStrategy: { type: 'RequestedToCapacityRatio' } }),
    'pluginConfig.0.args.scoringStrategy.requestedToCapacityRatio.shape',
    'at least one point',
  ],
  [{ percentageOfNodesToScore: 101 }, 'percentageOfNodesToScore', 'from 0 to 100'],
])('a bad profile is refused at its field: %j', (profile, path, message) => {
  expect(checkSchedulerConfiguration({ profiles: [profile] }, [])).toEqual([
    {
      path: ['profiles', 0, ...path.split('.').map((key) => (key === '0' ? 0 : key))],
      message: expect.stringContaining(message),
    },
  ]);
});

test('a profile without DefaultPreemption evicts nobody', () => {
  const settings = configuration({ profiles: [{ plugins: { postFilter: { disabled: named('*') } } }] });
  const pods = [pod('low', { cpu: 4 }), pod('high', { cpu: 4 }, { priorityClassName: 'high' })];
  expect(start([settings, node('n'), priorityClass('high', 9), pods]).runTo(60).log).toEqual([
    { pod: 'low', node: 'n', at: 0 },
  ]);
});

const enabling = (name, args) =>
  configuration({ profiles: [{ plugins: { multiPoint: { enabled: [{ name, weight: 5 }] } }, ...argsOf(name, args) }] });

test('a custom filter gets its arguments, gives its reason, and is asked again when a pod leaves', () => {
  const fewPods = {
    name: 'FewPods',
    filter: (_pod, view, { most }) => (view.requested('pods') >= most ? 'node(s) were crowded' : undefined),
  };
  const run = start([enabling('FewPods', { most: 1 }), node('n'), pod('a', {}, { duration: '10s' }), pod('b')], {
    plugins: [fewPods],
  }).runTo(1);
  expect(run.scheduler.unschedulableMessage(run.rowOf('b'))).toContain('1 node(s) were crowded.');
  expect(run.runTo(20).log.at(-1)).toEqual({ pod: 'b', node: 'n', at: 10 });
});

test('a custom score is weighted with the others, and must lie from 0 to 100', () => {
  const documents = [enabling('Small', {}), node('large', { cpu: 64 }), node('small'), pod('p', { cpu: 2 })];
  const small = (top) => ({
    plugins: [{ name: 'Small', score: (view, host) => (host.allocatable('cpu') > 2 * view.request('cpu') ? 0 : top) }],
  });
  expect(start(documents, small(20)).runTo(1).nodeOf('p')).toBe('small');
  expect(start(documents, small(1)).runTo(1).nodeOf('p')).toBe('large');
  expect(() => start(documents, small(101)).runTo(1)).toThrow('from 0 to 100');
});

test('the example plugin lowers the mean wait and raises the longest', () => {
  const text = readFileSync(new URL('../../../scenarios/examples/custom-plugin.yaml', import.meta.url), 'utf8');
  const plugins = [shortestFirst];
  const usual = summarize(parseScenario(text)).wait;
  const custom = summarize(parseScenario(text, { plugins, set: [/--set '(.*)'/.exec(text)[1]] }), { plugins }).wait;
  expect(custom.mean).toBeLessThan(0.7 * usual.mean);
  expect(custom.max).toBeGreaterThan(usual.max);
});
