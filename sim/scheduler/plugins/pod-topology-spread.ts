import type { Peers } from '../../cluster/peers.ts';
import { queryOf } from '../../cluster/pod-selection.ts';
import type { PodTable } from '../../cluster/pod-table.ts';
import type { AdmittedTemplate } from '../../cluster/shape.ts';
import { Cause } from '../../cluster/wait-clock.ts';
import { setAt } from '../../engine/columns.ts';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../model/node.ts';
import type { PodSpec, TopologySpreadConstraint } from '../../model/pod.ts';
import type { PluginArgs } from '../../model/scheduler-configuration.ts';
import { DefaultSelector } from '../default-selector.ts';
import { DomainLimit, type DomainRule } from '../domain-limit.ts';
import type { MatchCounter } from '../match-counters.ts';
import type { DynamicPlugin, NodeFilter, NodeScorer, PluginContext } from '../plugin.ts';
import { labelValuesOf, NO_POD_MATCHES, QueryPattern } from '../query-pattern.ts';
import { SharedByPods } from '../shared-by-pods.ts';
import type { Topology } from '../topology.ts';
import { type SoftConstraint, SpreadScorer } from './pod-topology-spread-score.ts';

const PLUGIN = 'PodTopologySpread';
const SKEW: DomainRule = {
  plugin: PLUGIN,
  cause: Cause.Topology,
  refusalIfUnlabelled: "node(s) didn't match pod topology spread constraints (missing required label)",
  needsFewer: false,
  needsMore: false,
  refusal: "node(s) didn't match pod topology spread constraints",
};

const SYSTEM_DEFAULTS: readonly TopologySpreadConstraint[] = [
  { topologyKey: HOSTNAME_LABEL, whenUnsatisfiable: 'ScheduleAnyway', maxSkew: 3 },
  { topologyKey: ZONE_LABEL, whenUnsatisfiable: 'ScheduleAnyway', maxSkew: 5 },
];

/** What all the pods of a template are spread by. */
interface Blueprint {
  readonly constraints: readonly { stated: TopologySpreadConstraint; pattern: QueryPattern; topology: Topology }[];
  readonly hasHard: boolean;
  /** The scheduler's configuration gives them, and they count the pods of the same Services and controller. */
  readonly isDefault: boolean;
  readonly needsAllLabels: boolean;
}

interface HardConstraint {
  readonly stated: TopologySpreadConstraint;
  readonly counter: MatchCounter;
  /** An empty selector matches the pod itself, and yet counts nobody. */
  readonly isEmpty: boolean;
}

interface Spread {
  readonly counters: readonly MatchCounter[];
  readonly hard: readonly HardConstraint[];
  readonly scorer: NodeScorer | undefined;
}

export class PodTopologySpread implements DynamicPlugin {
  readonly #context: PluginContext;
  readonly #pods: PodTable;
  readonly #defaults: DefaultSelector;
  readonly #spreads: SharedByPods<Spread>;
  /** By admitted template. */
  readonly #blueprints: (Blueprint | undefined)[] = [];

  constructor(context: PluginContext) {
    this.#context = context;
    this.#pods = context.cluster.pods;
    this.#defaults = new DefaultSelector(context.cluster, context.selection);
    this.#spreads = new SharedByPods(context.cluster, ({ counters }) => {
      for (const counter of counters) counter.release();
    });
  }

  concerns(spec: PodSpec): boolean {
    return !!spec.topologySpreadConstraints?.length;
  }

  addFilters(pod: number, args: PluginArgs, filters: NodeFilter[]): void {
    if (this.#blueprintOf(pod, args).hasHard) this.#addLimits(pod, args, filters);
  }

  #addLimits(pod: number, args: PluginArgs, filters: NodeFilter[]): void {
    for (const { stated, counter, isEmpty } of this.#spreadOf(pod, args)?.hard ?? []) {
      const set = (limit: DomainLimit) => {
        const least = counter.topology.size < (stated.minDomains ?? 1) ? 0 : counter.least;
        limit.most = least + stated.maxSkew - Number(limit.isOwnKind);
      };
      const key = `${stated.maxSkew}/${stated.minDomains}`;
      filters.push(new DomainLimit(SKEW, counter, isEmpty || counter.includes(pod), { key, set, spread: stated }));
    }
  }

  scorerFor(pod: number, args: PluginArgs): NodeScorer | undefined {
    return this.#spreadOf(pod, args)?.scorer;
  }

  #blueprintOf(pod: number, args: PluginArgs): Blueprint {
    const { admitted } = this.#pods.shape[pod];
    const known = admitted.id < this.#blueprints.length ? this.#blueprints[admitted.id] : undefined;
    if (known) return known;
    const blueprint = this.#read(admitted, args);
    setAt(this.#blueprints, admitted.id, blueprint);
    return blueprint;
  }

  #read({ spec, template }: AdmittedTemplate, { defaultingType, defaultConstraints = [] }: PluginArgs): Blueprint {
    const { topologySpreadConstraints: own = [] } = spec;
    const all = own.length > 0 ? own : defaultingType === 'List' ? defaultConstraints : SYSTEM_DEFAULTS;
    const needsAllLabels = all !== SYSTEM_DEFAULTS;
    const constraints = all.map((stated) => {
      const others = all.filter((other) => needsAllLabels && other !== stated && isHard(other) === isHard(stated));
      const topology = this.#context.counters.topologies.of(stated.topologyKey, {
        labels: others.map(({ topologyKey }) => topologyKey),
        selectedBy: stated.nodeAffinityPolicy === 'Ignore' ? undefined : spec,
        toleratedBy: stated.nodeTaintsPolicy === 'Honor' ? (spec.tolerations ?? []) : undefined,
      });
      const query = stated.labelSelector ? queryOf(stated.labelSelector, template.namespace) : NO_POD_MATCHES;
      return { stated, pattern: new QueryPattern(query, stated), topology };
    });
    return { constraints, hasHard: all.some(isHard), isDefault: all !== own, needsAllLabels };
  }

  #spreadOf(pod: number, args: PluginArgs): Spread | undefined {
    const blueprint = this.#blueprintOf(pod, args);
    if (!blueprint.isDefault) {
      const peers = this.#context.selection.peersOf(pod);
      return this.#spreads.follow(pod, peers) ?? this.#acquire(pod, blueprint, '', peers);
    }
    const selector = this.#defaults.keyOf(pod);
    return selector === '' ? undefined : this.#acquire(pod, blueprint, selector, undefined);
  }

  #acquire(pod: number, blueprint: Blueprint, selector: string, peers: Peers | undefined): Spread {
    const { id } = this.#pods.shape[pod].admitted;
    const key = `${id} ${selector}${labelValuesOf(this.#pods, pod, blueprint.constraints)}`;
    return this.#spreads.acquire(pod, key, () => this.#compile(pod, blueprint), peers);
  }

  #compile(pod: number, { constraints, isDefault, needsAllLabels }: Blueprint): Spread {
    const counters: MatchCounter[] = [];
    const hard: HardConstraint[] = [];
    const soft: SoftConstraint[] = [];
    for (const { stated, pattern, topology } of constraints) {
      const query = isDefault ? this.#defaults.queryOf(pod) : pattern.queryFor(this.#pods, pod);
      const isEmpty = query.requirements.length === 0 && query !== NO_POD_MATCHES;
      const counter = this.#context.counters.acquire(isEmpty ? NO_POD_MATCHES : query, topology, true);
      counters.push(counter);
      if (isHard(stated)) hard.push({ stated, counter, isEmpty });
      else soft.push({ topologyKey: stated.topologyKey, maxSkew: stated.maxSkew, counter });
    }
    // Copies, as these last as long as the pods, and a list that was pushed to keeps room for many more.
    const scorer = soft.length > 0 ? new SpreadScorer(soft.slice(), needsAllLabels) : undefined;
    return { counters: counters.slice(), hard, scorer };
  }
}

function isHard({ whenUnsatisfiable }: TopologySpreadConstraint): boolean {
  return whenUnsatisfiable === 'DoNotSchedule';
}
