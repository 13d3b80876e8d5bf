import { DEFAULT_PLUGINS, type ExtensionPoint, type SchedulerProfile } from '../model/scheduler-configuration.ts';
import type { SchedulerPlugin } from './custom-plugin.ts';

export const DEFAULT_SCHEDULER = 'default-scheduler';

const DEFAULT_WEIGHTS = new Map([
  ['TaintToleration', 3],
  ['NodeAffinity', 2],
  ['PodTopologySpread', 2],
  ['InterPodAffinity', 2],
]);

const VOLUME_FILTERS = ['VolumeRestrictions', 'NodeVolumeLimits', 'VolumeBinding', 'VolumeZone'];
const FILTERS = ['NodeAffinity', 'NodePorts', 'NodeResourcesFit', 'PodTopologySpread', 'InterPodAffinity'];
const SCORES = [
  'TaintToleration',
  'NodeAffinity',
  'NodeResourcesFit',
  'VolumeBinding',
  'PodTopologySpread',
  'InterPodAffinity',
  'NodeResourcesBalancedAllocation',
];

/** Which of the default plugins can run at each extension point. */
const PLUGINS_AT: Record<ExtensionPoint, readonly string[]> = {
  multiPoint: DEFAULT_PLUGINS,
  preEnqueue: ['SchedulingGates', 'DynamicResources', 'DefaultPreemption'],
  queueSort: ['PrioritySort'],
  preFilter: [...FILTERS, ...VOLUME_FILTERS, 'DynamicResources'],
  filter: ['NodeUnschedulable', 'NodeName', 'TaintToleration', ...FILTERS, ...VOLUME_FILTERS, 'DynamicResources'],
  postFilter: ['DynamicResources', 'DefaultPreemption'],
  preScore: SCORES,
  score: [...SCORES, 'ImageLocality'],
  reserve: ['VolumeBinding', 'DynamicResources'],
  permit: [],
  preBind: ['VolumeBinding', 'DynamicResources'],
  bind: ['DefaultBinder'],
  postBind: [],
};

export function extendsPoint(name: string, point: ExtensionPoint, custom: readonly SchedulerPlugin[]): boolean {
  const plugin = custom.find((candidate) => candidate.name === name);
  if (!plugin) return PLUGINS_AT[point].includes(name);
  if (point === 'filter' || point === 'score' || point === 'queueSort') return plugin[point] !== undefined;
  return point === 'multiPoint';
}

/** The plugins that run at one extension point, in order, with their weights. */
export function enabledPlugins(
  profile: SchedulerProfile,
  point: ExtensionPoint,
  custom: readonly SchedulerPlugin[],
): Map<string, number> {
  const { enabled = [], disabled = [] } = profile.plugins?.[point] ?? {};
  const inherited = multiPointPlugins(profile).filter(
    ([name]) => extendsPoint(name, point, custom) && !isListed(name, disabled),
  );
  const own = enabled.map(({ name, weight }): [string, number] => [name, weight || 1]);
  const overrides = own.filter(([name]) => inherited.some(([other]) => other === name));
  // A Map keeps a key's first position and its last value.
  return new Map([...overrides, ...inherited, ...own]);
}

function multiPointPlugins(profile: SchedulerProfile): [string, number][] {
  const { enabled = [], disabled = [] } = profile.plugins?.multiPoint ?? {};
  const weights = new Map<string, number>();
  for (const name of DEFAULT_PLUGINS) if (!isListed(name, disabled)) weights.set(name, DEFAULT_WEIGHTS.get(name) ?? 1);
  for (const { name, weight } of enabled) weights.set(name, weight || 1);
  return [...weights];
}

function isListed(name: string, disabled: readonly { name: string }[]): boolean {
  return disabled.some((plugin) => plugin.name === name || plugin.name === '*');
}
