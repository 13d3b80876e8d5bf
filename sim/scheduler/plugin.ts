import type { Cluster } from '../cluster/cluster.ts';
import type { PodSelection } from '../cluster/pod-selection.ts';
import type { Labels } from '../model/meta.ts';
import type { Taint } from '../model/node.ts';
import type { PersistentVolume } from '../model/placement.ts';
import type { PodSpec } from '../model/pod.ts';
import type { PluginArgs } from '../model/scheduler-configuration.ts';
import type { DomainCounter } from './domain-counter.ts';
import type { DomainCounters } from './match-counters.ts';
import type { Likeness } from './node-classes.ts';

export const MAX_SCORE = 100;

/** What the plugins of all profiles share. */
export interface PluginContext {
  readonly cluster: Cluster;
  readonly selection: PodSelection;
  readonly counters: DomainCounters;
}

/** What a pod asks of a node's own description. */
export interface NodeNeeds {
  readonly spec: PodSpec;
  readonly volumes: readonly PersistentVolume[];
}

export interface NodeFacts {
  readonly name: string;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
}

/** Looks only at a node's description, so its answers are kept until the node is edited. */
export interface StaticPlugin {
  /** If false, it passes every node and scores none, and is not asked. */
  concerns?(needs: NodeNeeds, args: PluginArgs): boolean;
  /** Why the node will not do. */
  filter?(needs: NodeNeeds, node: NodeFacts, args: PluginArgs): string | undefined;
  /** A raw score, which is scaled so that the sample's highest becomes 100, or 0 if `isPenalty`. */
  score?(needs: NodeNeeds, node: NodeFacts, args: PluginArgs): number;
  readonly isPenalty?: boolean;
}

/** A plugin's test for one pod. */
export interface NodeFilter {
  readonly plugin: string;
  refusal(node: number): string | undefined;
  /** A quicker way to ask about a whole block, if there is one. */
  refusedIn?(block: number): number | undefined;
  /** Supposes that a pod comes to (1) or leaves (-1) the node that is being tried. */
  suppose?(pod: number, node: number, sign: number): void;
}

/** The feasible nodes that are to be scored. One may stand for others that the scorers treat alike. */
export interface Sample {
  /** How many they stand for. */
  readonly found: number;
  readonly nodes: Int32Array;
  readonly size: number;
  readonly totals: Int32Array;
  /** For a scorer's own use. */
  readonly scratch: Float64Array;
}

/** A plugin's scores for one pod. */
export interface NodeScorer {
  readonly plugin: string;
  /** Those that must be open while it is asked. */
  readonly counters?: readonly DomainCounter[];
  /** Whether all nodes are sure to get the same score. */
  isConstant(): boolean;
  /** Says which nodes it treats alike, and returns false if it cannot. */
  describe?(likeness: Likeness): boolean;
  /** Adds each node's score, from 0 to 100, times `weight`. */
  addScores(sample: Sample, weight: number): void;
}

/** Looks at other pods or at the whole cluster, so it is prepared for each attempt. */
export interface DynamicPlugin {
  addFilters?(pod: number, args: PluginArgs, filters: NodeFilter[]): void;
  scorerFor?(pod: number, args: PluginArgs): NodeScorer | undefined;
  /** Whether it may have anything to say of pods with this spec that are in no selection and have no controller. */
  concerns(spec: PodSpec): boolean;
}
