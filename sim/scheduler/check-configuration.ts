import {
  DEFAULT_PLUGINS,
  EXTENSION_POINTS,
  type PluginArgs,
  type SchedulerConfiguration,
  type SchedulerProfile,
  type ScoringStrategy,
} from '../model/scheduler-configuration.ts';
import type { SchedulerPlugin } from './custom-plugin.ts';
import { DEFAULT_SCHEDULER, enabledPlugins, extendsPoint } from './enabled-plugins.ts';

interface ConfigurationProblem {
  path: (string | number)[];
  message: string;
}

type Problems = Generator<ConfigurationProblem>;

/** In these plugins the later step reads what the earlier one wrote, so every pod would fail without it. */
const PREPARED_STEPS = [
  {
    first: 'preFilter',
    next: 'filter',
    names: ['NodePorts', 'NodeResourcesFit', 'PodTopologySpread', 'InterPodAffinity'],
  },
  { first: 'preScore', next: 'score', names: ['TaintToleration', 'PodTopologySpread', 'InterPodAffinity'] },
] as const;

/** What would keep kube-scheduler from starting, or from placing any pod. */
export function checkSchedulerConfiguration(
  configuration: SchedulerConfiguration,
  custom: readonly SchedulerPlugin[],
): ConfigurationProblem[] {
  const { profiles = [], percentageOfNodesToScore, clientConnection } = configuration;
  const names = profiles.map((profile) => profile.schedulerName ?? DEFAULT_SCHEDULER);
  const orders = profiles.map((profile) => [...enabledPlugins(profile, 'queueSort', custom).keys()].join());
  const problems = [
    ...checkRange(['percentageOfNodesToScore'], percentageOfNodesToScore, 0, 100),
    ...checkRange(['clientConnection', 'burst'], clientConnection?.burst, 0, 2 ** 31 - 1),
  ];
  profiles.forEach((profile, index) => {
    const report = (path: ConfigurationProblem['path'], message: string) =>
      problems.push({ path: ['profiles', index, ...path], message });
    if (profiles.length > 1 && !profile.schedulerName) report([], 'with several profiles, each needs a schedulerName');
    else if (names.indexOf(names[index]) < index) report(['schedulerName'], `rename one of the two "${names[index]}"`);
    if (orders[index] !== orders[0])
      report(['plugins'], 'profiles share one queue: give all the same queueSort plugin');
    for (const { path, message } of checkProfile(profile, custom)) report(path, message);
  });
  return problems;
}

function* checkProfile(profile: SchedulerProfile, custom: readonly SchedulerPlugin[]): Problems {
  yield* checkRange(['percentageOfNodesToScore'], profile.percentageOfNodesToScore, 0, 100);
  const misnamed = [...checkNames(profile, custom)];
  yield* misnamed.length > 0 ? misnamed : checkSteps(profile, custom);
  const configs = profile.pluginConfig ?? [];
  for (const [index, { name, args = {} }] of configs.entries()) {
    if (configs.findIndex((other) => other.name === name) < index)
      yield { path: ['pluginConfig', index, 'name'], message: `${name} is configured twice: merge the two entries` };
    if (!extendsPoint(name, 'multiPoint', [])) continue;
    for (const { path, message } of checkArgs(args)) yield { path: ['pluginConfig', index, 'args', ...path], message };
  }
}

function* checkNames(profile: SchedulerProfile, custom: readonly SchedulerPlugin[]): Problems {
  for (const point of EXTENSION_POINTS) {
    const enabled = profile.plugins?.[point]?.enabled ?? [];
    for (const [index, { name, weight }] of enabled.entries()) {
      const path = ['plugins', point, 'enabled', index];
      const known = [...DEFAULT_PLUGINS, ...custom.map((plugin) => plugin.name)];
      if (!known.includes(name))
        yield {
          path,
          message: `plugin "${name}" is not simulated: load it with --plugin, or use one of ${known.join(', ')}`,
        };
      else if (!extendsPoint(name, point, custom))
        yield { path, message: `${name} has no ${point} step: remove it here` };
      else if (enabled.findIndex((other) => other.name === name) < index)
        yield { path, message: `${name} is enabled twice: remove one` };
      yield* checkRange([...path, 'weight'], weight, 0, 100_000);
    }
  }
}

function* checkSteps(profile: SchedulerProfile, custom: readonly SchedulerPlugin[]): Problems {
  const path = ['plugins'];
  const orders = enabledPlugins(profile, 'queueSort', custom).size;
  if (orders !== 1) {
    const remedy = orders === 0 ? 'enable PrioritySort' : 'disable PrioritySort under queueSort';
    yield { path, message: `exactly one queueSort plugin must be enabled, not ${orders}: ${remedy}` };
  }
  if (enabledPlugins(profile, 'bind', custom).size === 0)
    yield { path, message: 'a bind plugin must be enabled: enable DefaultBinder' };
  for (const { first, next, names } of PREPARED_STEPS)
    for (const name of names)
      if (enabledPlugins(profile, next, custom).has(name) && !enabledPlugins(profile, first, custom).has(name))
        yield { path, message: `${name} cannot ${next} without its ${first} step: enable or disable both` };
}

function* checkArgs(args: PluginArgs): Problems {
  yield* checkRange(['hardPodAffinityWeight'], args.hardPodAffinityWeight, 0, 100);
  yield* checkRange(['minCandidateNodesPercentage'], args.minCandidateNodesPercentage, 0, 100);
  yield* checkRange(['minCandidateNodesAbsolute'], args.minCandidateNodesAbsolute, 0, 2 ** 31 - 1);
  if (args.minCandidateNodesPercentage === 0 && args.minCandidateNodesAbsolute === 0)
    yield { path: ['minCandidateNodesAbsolute'], message: 'raise this or minCandidateNodesPercentage above 0' };
  for (const [index, { weight }] of (args.resources ?? []).entries())
    yield* checkRange(['resources', index, 'weight'], weight, 0, 1);
  if (args.scoringStrategy) yield* checkStrategy(args.scoringStrategy);
  if (args.defaultConstraints?.length && args.defaultingType !== 'List')
    yield { path: ['defaultConstraints'], message: 'default constraints need "defaultingType: List"' };
  for (const [index, { maxSkew, labelSelector }] of (args.defaultConstraints ?? []).entries()) {
    yield* checkRange(['defaultConstraints', index, 'maxSkew'], maxSkew, 1, 2 ** 31 - 1);
    if (labelSelector)
      yield {
        path: ['defaultConstraints', index, 'labelSelector'],
        message: "remove it: each pod's owner supplies it",
      };
  }
}

function* checkStrategy({ type, resources = [], requestedToCapacityRatio }: ScoringStrategy): Problems {
  for (const [index, { weight }] of resources.entries())
    yield* checkRange(['scoringStrategy', 'resources', index, 'weight'], weight, 0, 100);
  if (type !== 'RequestedToCapacityRatio') return;
  const path = ['scoringStrategy', 'requestedToCapacityRatio', 'shape'];
  const shape = requestedToCapacityRatio?.shape ?? [];
  if (shape.length === 0) yield { path, message: 'give at least one point, such as {utilization: 100, score: 10}' };
  for (const [index, { utilization, score }] of shape.entries()) {
    yield* checkRange([...path, index, 'utilization'], utilization, 0, 100);
    yield* checkRange([...path, index, 'score'], score, 0, 10);
    if (index > 0 && utilization <= shape[index - 1].utilization)
      yield { path: [...path, index, 'utilization'], message: 'list the points by rising utilization' };
  }
}

function* checkRange(
  path: ConfigurationProblem['path'],
  value: number | undefined,
  low: number,
  high: number,
): Problems {
  if (value !== undefined && !(value >= low && value <= high))
    yield { path, message: `must be from ${low} to ${high}, not ${value}` };
}
