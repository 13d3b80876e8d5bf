import type { Peers } from '../../cluster/peers.ts';
import type { PodTable } from '../../cluster/pod-table.ts';
import { requirementsOf } from '../../cluster/selectors.ts';
import { Cause } from '../../cluster/wait-clock.ts';
import type { Requirement } from '../../model/meta.ts';
import { HOSTNAME_LABEL, ZONE_LABEL } from '../../model/node.ts';
import type { PodSpec, TopologySpreadConstraint } from '../../model/pod.ts';
import type { PluginArgs } from '../../model/scheduler-configuration.ts';
import { DefaultSelector } from '../default-selector.ts';
import { DomainLimit, type DomainRule } from '../domain-limit.ts';
import { labelRequirements, NO_POD_MATCHES } from '../label-keys.ts';
import type { MatchCounter } from '../match-counters.ts';
import type { DynamicPlugin, NodeFilter, NodeScorer, PluginContext } from '../plugin.ts';
import { SharedByPods } from '../shared-by-pods.ts';
import { SpreadScorer } from './pod-topology-spread-score.ts';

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

interface Constraint {
  readonly stated: TopologySpreadConstraint;
  readonly counter: MatchCounter;
  /** An empty selector matches the pod itself, and yet counts nobody. */
  readonly isEmpty: boolean;
}

interface Spread {
  readonly all: readonly Constraint[];
  readonly hard: readonly Constraint[];
  readonly scorer: NodeScorer | undefined;
}

export class PodTopologySpread implements DynamicPlugin {
  readonly #context: PluginContext;
  readonly #pods: PodTable;
  readonly #defaults: DefaultSelector;
  readonly #spreads: SharedByPods<Spread>;

  constructor(context: PluginContext) {
    this.#context = context;
    this.#pods = context.cluster.pods;
    this.#defaults = new DefaultSelector(context.cluster, context.selection);
    this.#spreads = new SharedByPods(context.cluster, ({ all }) => {
      for (const { counter } of all) counter.release();
    });
  }

  concerns(spec: PodSpec): boolean {
    return !!spec.topologySpreadConstraints?.length;
  }

  addFilters(pod: number, args: PluginArgs, filters: NodeFilter[]): void {
    if (this.#statedFor(pod, args).some(isHard)) this.#addLimits(pod, args, filters);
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

  #statedFor(pod: number, args: PluginArgs): readonly TopologySpreadConstraint[] {
    const own = this.#pods.shape[pod].admitted.spec.topologySpreadConstraints;
    if (own?.length) return own;
    return args.defaultingType === 'List' ? (args.defaultConstraints ?? []) : SYSTEM_DEFAULTS;
  }

  #spreadOf(pod: number, args: PluginArgs): Spread | undefined {
    const stated = this.#statedFor(pod, args);
    if (stated === this.#pods.shape[pod].admitted.spec.topologySpreadConstraints) {
      const peers = this.#context.selection.peersOf(pod);
      return this.#spreads.follow(pod, peers) ?? this.#acquire(pod, stated, 'own', peers);
    }
    const key = this.#defaults.keyOf(pod);
    return key === '' ? undefined : this.#acquire(pod, stated, key, undefined);
  }

  /** Without `peers`, the constraints are the default ones, whose selector may change. */
  #acquire(
    pod: number,
    stated: readonly TopologySpreadConstraint[],
    selector: string,
    peers: Peers | undefined,
  ): Spread {
    let key = `${this.#pods.shape[pod].admitted.id} ${selector}`;
    for (const { matchLabelKeys } of stated)
      if (matchLabelKeys) for (const label of matchLabelKeys) key += ` ${this.#pods.label(pod, label) ?? '!'}`;
    return this.#spreads.acquire(pod, key, () => this.#compile(pod, stated, !peers), peers);
  }

  #compile(pod: number, stated: readonly TopologySpreadConstraint[], isDefault: boolean): Spread {
    const needsAllLabels = stated !== SYSTEM_DEFAULTS;
    const all = stated.map((constraint) => {
      const peers = stated.filter(
        (other) => needsAllLabels && other !== constraint && isHard(other) === isHard(constraint),
      );
      const requirements = isDefault ? this.#defaults.requirementsOf(pod) : this.#requirementsOf(pod, constraint);
      return this.#count(
        pod,
        constraint,
        requirements,
        peers.map(({ topologyKey }) => topologyKey),
      );
    });
    const soft = all.filter((constraint) => !isHard(constraint.stated));
    const scorer =
      soft.length > 0
        ? new SpreadScorer(
            soft.map(({ stated: { topologyKey, maxSkew }, counter }) => ({ topologyKey, maxSkew, counter })),
            needsAllLabels,
          )
        : undefined;
    return { all, hard: all.filter((constraint) => isHard(constraint.stated)), scorer };
  }

  #requirementsOf(pod: number, { labelSelector, matchLabelKeys }: TopologySpreadConstraint): Requirement[] | undefined {
    return (
      labelSelector && [...labelRequirements(this.#pods, pod, matchLabelKeys, 'In'), ...requirementsOf(labelSelector)]
    );
  }

  #count(
    pod: number,
    stated: TopologySpreadConstraint,
    requirements: Requirement[] | undefined,
    labels: string[],
  ): Constraint {
    const { counters } = this.#context;
    const { spec } = this.#pods.shape[pod].admitted;
    const topology = counters.topologies.of(stated.topologyKey, {
      labels,
      selectedBy: stated.nodeAffinityPolicy === 'Ignore' ? undefined : spec,
      toleratedBy: stated.nodeTaintsPolicy === 'Honor' ? (spec.tolerations ?? []) : undefined,
    });
    const query = requirements?.length
      ? { requirements, scopes: [{ names: [this.#pods.namespace(pod)] }] }
      : NO_POD_MATCHES;
    return { stated, counter: counters.acquire(query, topology, true), isEmpty: requirements?.length === 0 };
  }
}

function isHard({ whenUnsatisfiable }: TopologySpreadConstraint): boolean {
  return whenUnsatisfiable === 'DoNotSchedule';
}
