import type { DynamicPlugin, PluginContext, StaticPlugin } from '../plugin.ts';
import { ImageLocality } from './image-locality.ts';
import { InterPodAffinity } from './inter-pod-affinity.ts';
import { nodeAffinity } from './node-affinity.ts';
import { nodePorts } from './node-ports.ts';
import { nodeUnschedulable } from './node-unschedulable.ts';
import { PodTopologySpread } from './pod-topology-spread.ts';
import { taintToleration } from './taint-toleration.ts';
import { volumeBinding } from './volume-binding.ts';
import { volumeZone } from './volume-zone.ts';

// The two NodeResources plugins and DefaultPreemption are not in these tables: the search is built around them.

export const STATIC_PLUGINS: ReadonlyMap<string, StaticPlugin> = new Map([
  ['NodeUnschedulable', nodeUnschedulable],
  ['TaintToleration', taintToleration],
  ['NodeAffinity', nodeAffinity],
  ['VolumeBinding', volumeBinding],
  ['VolumeZone', volumeZone],
]);

export function dynamicPlugins(context: PluginContext): Map<string, DynamicPlugin> {
  return new Map([
    ['NodePorts', nodePorts(context)],
    ['PodTopologySpread', new PodTopologySpread(context)],
    ['InterPodAffinity', new InterPodAffinity(context)],
    ['ImageLocality', new ImageLocality(context)],
  ]);
}
