import type { NodeAffinity, TopologySpreadConstraint } from './pod.ts';

/** kube-scheduler's default plugins, in the order in which they run. */
export const DEFAULT_PLUGINS = [
  'SchedulingGates',
  'PrioritySort',
  'NodeUnschedulable',
  'NodeName',
  'TaintToleration',
  'NodeAffinity',
  'NodePorts',
  'NodeResourcesFit',
  'VolumeRestrictions',
  'NodeVolumeLimits',
  'VolumeBinding',
  'VolumeZone',
  'PodTopologySpread',
  'InterPodAffinity',
  'DynamicResources',
  'DefaultPreemption',
  'NodeResourcesBalancedAllocation',
  'ImageLocality',
  'DefaultBinder',
] as const;

export const EXTENSION_POINTS = [
  'multiPoint',
  'preEnqueue',
  'queueSort',
  'preFilter',
  'filter',
  'postFilter',
  'preScore',
  'score',
  'reserve',
  'permit',
  'preBind',
  'bind',
  'postBind',
] as const;

export type ExtensionPoint = (typeof EXTENSION_POINTS)[number];

interface PluginSet {
  enabled?: { name: string; weight?: number }[];
  /** `*` stands for every default plugin. */
  disabled?: { name: string }[];
}

export interface ResourceWeight {
  name: string;
  weight?: number;
}

export interface ScoringStrategy {
  type?: 'LeastAllocated' | 'MostAllocated' | 'RequestedToCapacityRatio';
  resources?: ResourceWeight[];
  requestedToCapacityRatio?: { shape: { utilization: number; score: number }[] };
}

/** The arguments of every plugin that takes any. Each plugin reads only its own. */
export interface PluginArgs {
  // NodeResourcesFit
  scoringStrategy?: ScoringStrategy;
  ignoredResources?: string[];
  ignoredResourceGroups?: string[];
  // NodeResourcesBalancedAllocation
  resources?: ResourceWeight[];
  // NodeAffinity
  addedAffinity?: NodeAffinity;
  // PodTopologySpread
  defaultingType?: 'System' | 'List';
  defaultConstraints?: TopologySpreadConstraint[];
  // InterPodAffinity
  hardPodAffinityWeight?: number;
  ignorePreferredTermsOfExistingPods?: boolean;
  // DefaultPreemption
  minCandidateNodesPercentage?: number;
  minCandidateNodesAbsolute?: number;
}

export interface SchedulerProfile {
  schedulerName?: string;
  percentageOfNodesToScore?: number;
  plugins?: Partial<Record<ExtensionPoint, PluginSet>>;
  /** A custom plugin's `args` are handed to it as they were written. */
  pluginConfig?: { name: string; args?: PluginArgs }[];
}

/** The simulated part of a KubeSchedulerConfiguration, as written: the scheduler applies the defaults. */
export interface SchedulerConfiguration {
  percentageOfNodesToScore?: number;
  clientConnection?: { qps?: number; burst?: number };
  profiles?: SchedulerProfile[];
}
