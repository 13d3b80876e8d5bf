import type { Peers } from '../../cluster/peers.ts';
import type { PodQuery } from '../../cluster/pod-selection.ts';
import type { PodTable } from '../../cluster/pod-table.ts';
import { requirementsOf } from '../../cluster/selectors.ts';
import { Cause } from '../../cluster/wait-clock.ts';
import { setAt } from '../../engine/columns.ts';
import {
  type Affinity,
  hasPodAffinity,
  type PodAffinity,
  type PodAffinityTerm,
  type PodSpec,
} from '../../model/pod.ts';
import type { PluginArgs } from '../../model/scheduler-configuration.ts';
import type { DomainCounter } from '../domain-counter.ts';
import { DomainLimit, type DomainRule } from '../domain-limit.ts';
import type { MatchCounter } from '../match-counters.ts';
import type { DynamicPlugin, NodeFilter, NodeScorer, PluginContext } from '../plugin.ts';
import { labelValuesOf, NO_POD_MATCHES, QueryPattern } from '../query-pattern.ts';
import { SharedByPods } from '../shared-by-pods.ts';
import type { Topology } from '../topology.ts';
import { AffinityScorer, type Pull } from './inter-pod-affinity-score.ts';
import { type Effect, type Holders, TermHolders } from './term-holders.ts';

const PLUGIN = 'InterPodAffinity';
const UNMET = "node(s) didn't match pod affinity rules";
const common = { plugin: PLUGIN, cause: Cause.TaintsOrAffinity };
const apart = { ...common, refusalIfUnlabelled: undefined, needsFewer: true, needsMore: false };
const AFFINITY: DomainRule = {
  ...common,
  refusalIfUnlabelled: UNMET,
  needsFewer: false,
  needsMore: true,
  refusal: UNMET,
};
const ANTI_AFFINITY: DomainRule = { ...apart, refusal: "node(s) didn't match pod anti-affinity rules" };
const SHUNNED: DomainRule = { ...apart, refusal: "node(s) didn't satisfy existing pods anti-affinity rules" };
const NONE: readonly never[] = [];

interface Terms {
  /** One for each required affinity term, counting only the pods that match them all. */
  needed: readonly MatchCounter[];
  shunned: readonly MatchCounter[];
  preferred: readonly { counter: MatchCounter; weight: number }[];
  held: readonly Holders[];
}

/** A term as its template states it. */
interface Term {
  readonly effect: Effect;
  readonly pattern: QueryPattern;
  readonly topology: Topology;
}

export class InterPodAffinity implements DynamicPlugin {
  readonly #context: PluginContext;
  readonly #pods: PodTable;
  readonly #terms: SharedByPods<Terms>;
  readonly #holders: TermHolders;
  /** By admitted template. */
  readonly #stated: (readonly Term[] | undefined)[] = [];
  #isWatching = false;

  constructor(context: PluginContext) {
    const { cluster } = context;
    this.#context = context;
    this.#pods = cluster.pods;
    this.#terms = new SharedByPods(cluster, (terms) => this.#dispose(terms));
    this.#holders = new TermHolders(context.counters, (pod) => this.#terms.of(pod)?.held ?? NONE);
    cluster.watch({
      podCreated: (pod) => {
        if (this.#hasTerms(pod)) this.#adopt(pod);
      },
    });
  }

  concerns(spec: PodSpec): boolean {
    return hasPodAffinity(spec);
  }

  addFilters(pod: number, _args: PluginArgs, filters: NodeFilter[]): void {
    const terms = this.#terms.of(pod);
    if (terms) {
      for (const counter of terms.needed) filters.push(affinityLimit(counter, pod, terms));
      for (const counter of terms.shunned) filters.push(new DomainLimit(ANTI_AFFINITY, counter, false));
    }
    for (const { effect, counter } of this.#holders.facing(pod))
      if (effect === 'shuns') filters.push(new DomainLimit(SHUNNED, counter, false));
  }

  scorerFor(
    pod: number,
    { hardPodAffinityWeight = 1, ignorePreferredTermsOfExistingPods }: PluginArgs,
  ): NodeScorer | undefined {
    if (!this.#isWatching) return undefined;
    const pulls: Pull[] = this.#terms.of(pod)?.preferred.slice() ?? [];
    if (pulls.length === 0 && ignorePreferredTermsOfExistingPods) return undefined;
    for (const { effect, counter } of this.#holders.facing(pod))
      if (effect !== 'shuns') pulls.push({ counter, weight: effect === 'needs' ? hardPodAffinityWeight : effect });
    return pulls.length > 0 ? new AffinityScorer(pulls) : undefined;
  }

  #hasTerms(pod: number): boolean {
    return this.#pods.shape[pod].admitted.hasPodAffinity === true;
  }

  /** The API server fixes the values of `matchLabelKeys` when the pod is created. */
  #adopt(pod: number): void {
    if (!this.#isWatching) this.#watch();
    const peers = this.#context.selection.peersOf(pod);
    if (this.#terms.follow(pod, peers) === undefined) this.#acquire(pod, peers);
  }

  #acquire(pod: number, peers: Peers): void {
    const { id, spec } = peers.admitted;
    const stated = this.#stated[id] ?? this.#read(spec.affinity ?? {}, this.#pods.namespace(pod));
    setAt(this.#stated, id, stated);
    this.#terms.acquire(pod, id + labelValuesOf(this.#pods, pod, stated), () => this.#compile(pod, stated), peers);
  }

  #read(affinity: Affinity, namespace: string): Term[] {
    return termsOf(affinity).map(({ term, effect }) => ({
      effect,
      pattern: new QueryPattern(queryOf(term, namespace), term),
      topology: this.#context.counters.topologies.of(term.topologyKey),
    }));
  }

  #watch(): void {
    this.#isWatching = true;
    this.#context.cluster.watch({
      podPlaced: (pod) => this.#hasTerms(pod) && this.#holders.podPlaced(pod),
      podReleased: (pod) => this.#hasTerms(pod) && this.#holders.podReleased(pod),
    });
  }

  #compile(pod: number, stated: readonly Term[]): Terms {
    const { counters } = this.#context;
    const terms: Terms = { needed: NONE, shunned: NONE, preferred: NONE, held: NONE };
    for (const { effect, pattern, topology } of stated) {
      const query = pattern.queryFor(this.#pods, pod);
      const counter = counters.acquire(effect === 'needs' ? this.#allNeeds(pod, stated) : query, topology, false);
      // These last as long as the pods, and a list that is pushed to keeps room for many more.
      if (effect === 'needs') terms.needed = terms.needed.concat([counter]);
      else if (effect === 'shuns') terms.shunned = terms.shunned.concat([counter]);
      else terms.preferred = terms.preferred.concat([{ counter, weight: effect }]);
      terms.held = terms.held.concat([this.#holders.acquire(query, effect, topology, terms.held)]);
    }
    return terms;
  }

  #allNeeds(pod: number, stated: readonly Term[]): PodQuery {
    const needs = stated.filter(({ effect }) => effect === 'needs');
    const queries = needs.map(({ pattern }) => pattern.queryFor(this.#pods, pod));
    return {
      requirements: queries.flatMap(({ requirements }) => requirements),
      scopes: queries.flatMap(({ scopes }) => scopes),
    };
  }

  #dispose({ needed, shunned, preferred, held }: Terms): void {
    for (const counter of needed) counter.release();
    for (const counter of shunned) counter.release();
    for (const { counter } of preferred) counter.release();
    for (const holders of held) this.#holders.release(holders);
  }
}

/** The first of a group that needs its own kind may go wherever the labels are. */
function affinityLimit(counter: DomainCounter, pod: number, { needed }: Terms): DomainLimit {
  const set = (limit: DomainLimit) => {
    limit.least = limit.isOwnKind && needed.every(({ total }) => total === 0) ? 0 : 1;
    limit.most = 2 ** 30;
  };
  return new DomainLimit(AFFINITY, counter, counter.includes(pod), { key: 'near', set });
}

function queryOf({ labelSelector, namespaces = [], namespaceSelector }: PodAffinityTerm, namespace: string): PodQuery {
  if (!labelSelector) return NO_POD_MATCHES;
  const names = namespaces.length > 0 || namespaceSelector ? namespaces : [namespace];
  return { requirements: requirementsOf(labelSelector), scopes: [{ names, selector: namespaceSelector }] };
}

function termsOf({ podAffinity, podAntiAffinity }: Affinity): { term: PodAffinityTerm; effect: Effect }[] {
  const terms: { term: PodAffinityTerm; effect: Effect }[] = [];
  const add = (rules: PodAffinity | undefined, effect: Effect, sign: number) => {
    for (const term of rules?.requiredDuringSchedulingIgnoredDuringExecution ?? []) terms.push({ term, effect });
    for (const { podAffinityTerm, weight } of rules?.preferredDuringSchedulingIgnoredDuringExecution ?? [])
      terms.push({ term: podAffinityTerm, effect: sign * weight });
  };
  add(podAffinity, 'needs', 1);
  add(podAntiAffinity, 'shuns', -1);
  return terms;
}
