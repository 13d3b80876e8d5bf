import type { Cluster } from '../cluster/cluster.ts';
import type { ResourceVector } from '../cluster/resources.ts';
import type { Shape } from '../cluster/shape.ts';
import type { PodSpec } from '../model/pod.ts';
import type { PluginArgs, SchedulerProfile } from '../model/scheduler-configuration.ts';
import type { SchedulerPlugin } from './custom-plugin.ts';
import { DEFAULT_SCHEDULER, enabledPlugins } from './enabled-plugins.ts';
import type { DynamicPlugin, StaticPlugin } from './plugin.ts';
import { STATIC_PLUGINS } from './plugins/index.ts';
import { NodeResourcesBalancedAllocation } from './plugins/node-resources-balanced-allocation.ts';
import { isEvenCpuAndMemory, NodeResourcesFit } from './plugins/node-resources-fit.ts';

export const FIT = 'NodeResourcesFit';
export const BALANCE = 'NodeResourcesBalancedAllocation';
const FEWEST_NODES_TO_FIND = 100;
const NO_REQUESTS = new Float64Array(0);

export interface Configured<Plugin> {
  readonly name: string;
  readonly plugin: Plugin;
  readonly args: PluginArgs;
}

/** One scheduler name's plugins, with their weights and arguments. */
export class Profile {
  readonly name: string;
  /** In the order in which they run. */
  readonly filterNames: readonly string[];
  readonly weights: ReadonlyMap<string, number>;
  readonly staticFilters: readonly Configured<StaticPlugin>[];
  readonly staticScores: readonly Configured<StaticPlugin>[];
  readonly dynamicFilters: readonly Configured<DynamicPlugin>[];
  readonly dynamicScores: readonly Configured<DynamicPlugin>[];
  readonly fit: NodeResourcesFit;
  readonly fitWeight: number;
  readonly balance: NodeResourcesBalancedAllocation;
  readonly balanceWeight: number;
  /** Whether both look at just CPU and memory, evenly; and whether the fit then prefers free nodes. */
  readonly isUsual: boolean;
  readonly spreads: boolean;
  /** DefaultPreemption's arguments, if it is enabled. */
  readonly preemption: PluginArgs | undefined;
  readonly #stated: SchedulerProfile;
  readonly #enforcesFit: boolean;
  readonly #percentage: number;
  #nodeCount = -1;
  #nodesToFind = 0;

  constructor(
    { nodes, resources, spec }: Cluster,
    stated: SchedulerProfile,
    dynamic: ReadonlyMap<string, DynamicPlugin>,
    custom: readonly SchedulerPlugin[],
  ) {
    this.#stated = stated;
    this.name = stated.schedulerName ?? DEFAULT_SCHEDULER;
    this.filterNames = [...enabledPlugins(stated, 'filter', custom).keys()];
    this.weights = enabledPlugins(stated, 'score', custom);
    this.staticFilters = this.#configure(this.filterNames, STATIC_PLUGINS);
    this.staticScores = this.#configure(this.weights.keys(), STATIC_PLUGINS).filter(({ plugin }) => plugin.score);
    this.dynamicFilters = this.#configure(this.filterNames, dynamic);
    this.dynamicScores = this.#configure(this.weights.keys(), dynamic);
    this.fit = new NodeResourcesFit(nodes, resources, this.argsOf(FIT));
    this.fitWeight = this.weights.get(FIT) ?? 0;
    this.balance = new NodeResourcesBalancedAllocation(nodes, resources, this.argsOf(BALANCE));
    this.balanceWeight = this.weights.get(BALANCE) ?? 0;
    this.isUsual = this.fit.isLinear && isEvenCpuAndMemory(this.balance.resources);
    this.spreads = this.fit.type === 'LeastAllocated';
    const preempts = enabledPlugins(stated, 'postFilter', custom).has('DefaultPreemption');
    this.preemption = preempts ? this.argsOf('DefaultPreemption') : undefined;
    this.#enforcesFit = this.filterNames.includes(FIT);
    this.#percentage = stated.percentageOfNodesToScore ?? spec.scheduler?.percentageOfNodesToScore ?? 0;
    nodes.coverResources();
  }

  argsOf(plugin: string): PluginArgs {
    return this.#stated.pluginConfig?.find(({ name }) => name === plugin)?.args ?? {};
  }

  /** Whether a dynamic plugin has something to do for a pod of this spec. */
  concerns(spec: PodSpec): boolean {
    return [...this.dynamicFilters, ...this.dynamicScores].some(({ plugin }) => plugin.concerns(spec));
  }

  /** The requests that a node must have room for. */
  enforced({ requests }: Shape): ResourceVector {
    return this.#enforcesFit ? this.fit.enforced(requests) : NO_REQUESTS;
  }

  /** The search stops at this many feasible nodes. */
  nodesToFind(nodeCount: number): number {
    if (nodeCount !== this.#nodeCount) this.#nodesToFind = this.#sampleSize(nodeCount);
    this.#nodeCount = nodeCount;
    return this.#nodesToFind;
  }

  #sampleSize(nodeCount: number): number {
    if (this.weights.size === 0) return 1;
    const percentage = this.#percentage || Math.max(5, 50 - ((nodeCount / 125) | 0));
    return Math.max(FEWEST_NODES_TO_FIND, ((nodeCount * percentage) / 100) | 0);
  }

  #configure<Plugin>(names: Iterable<string>, table: ReadonlyMap<string, Plugin>): Configured<Plugin>[] {
    return [...names].flatMap((name) => {
      const plugin = table.get(name);
      return plugin ? { name, plugin, args: this.argsOf(name) } : [];
    });
  }
}
