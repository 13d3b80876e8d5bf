import { type Amounts, amountsOf, maxOf, NO_AMOUNTS, orElse, sumOf } from '../admission/amount.ts';
import { containerDefaults, type Limits, limitsOf } from '../admission/limit-range.ts';
import { aggregate, type ContainerResources, statedContainers, statedPodLevel } from '../admission/pod-resources.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { PODS } from '../cluster/resources.ts';
import { Drawn, type Draws, numberOf } from '../model/draws.ts';
import type { KueueConfiguration } from '../model/kueue-configuration.ts';
import type { LimitRange, RuntimeClass } from '../model/policy.ts';
import { Demand } from './demand.ts';
import { RELEASE } from './release.ts';
import type { PodSet, PodSetTemplate, WorkloadTemplate } from './workload.ts';

/** A template keeps this many demands on trust, and some more for each that is reused, up to the most. */
const KEPT_DEMANDS = { first: 16, perReuse: 8, most: 16_384 };

/** A rule that the first amounts are not above the second, for any resource that both name. */
interface Bound {
  readonly low: Amounts;
  readonly high: Amounts;
  readonly describe: (resources: string) => string;
}

/** One term of what Kueue charges: a requested resource itself, or an output of its transformation. */
interface Term {
  readonly resource: number;
  readonly amount: (draws: Draws) => number;
}

interface Recipe {
  readonly podSet: PodSetTemplate;
  readonly resources: readonly number[];
  readonly terms: readonly Term[];
  readonly bounds: readonly Bound[];
  readonly variables: readonly Drawn[];
}

/** Demands by the values of their template's variables, one level for each. */
interface Variants {
  demand?: Demand;
  next?: Map<number, Variants>;
}

interface Compiled {
  readonly recipes: readonly Recipe[];
  readonly slots: readonly number[];
  readonly variants: Variants;
  size: number;
  reuses: number;
}

/** Works out what Kueue charges for a workload, once for all that are alike. */
export class Demands {
  readonly #cluster: Cluster;
  readonly #settings: NonNullable<KueueConfiguration['resources']>;
  #compiled = new WeakMap<WorkloadTemplate, Compiled>();

  constructor(cluster: Cluster, config: KueueConfiguration) {
    this.#cluster = cluster;
    this.#settings = config.resources ?? {};
  }

  /** A LimitRange or a RuntimeClass changed. */
  forget(): void {
    this.#compiled = new WeakMap();
  }

  of(template: WorkloadTemplate, draws: Draws): Demand {
    const compiled = this.#compiled.get(template) ?? this.#compile(template);
    let known: Variants | undefined = compiled.variants;
    for (const slot of compiled.slots) known = known?.next?.get(draws[slot]);
    if (known?.demand) {
      compiled.reuses++;
      return known.demand;
    }
    const demand = new Demand(
      template,
      compiled.recipes.map((recipe) => podSetOf(recipe, draws)),
    );
    if (compiled.size < Math.min(KEPT_DEMANDS.first + KEPT_DEMANDS.perReuse * compiled.reuses, KEPT_DEMANDS.most))
      keep(compiled, draws, demand);
    return demand;
  }

  #compile(template: WorkloadTemplate): Compiled {
    const limitRanges = this.#cluster.objects.of<LimitRange>('LimitRange').all;
    const limits = limitRanges.flatMap(({ namespace, manifest }) =>
      namespace === template.namespace ? limitsOf(manifest) : [],
    );
    const recipes = template.podSets.map((podSet, index) => this.#recipeOf(podSet, index, limits));
    const slots = [...new Set(recipes.flatMap(({ variables }) => variables.map(({ slot }) => slot)))];
    const compiled = { recipes, slots, variants: {}, size: 0, reuses: 0 };
    this.#compiled.set(template, compiled);
    return compiled;
  }

  #recipeOf(podSet: PodSetTemplate, index: number, limits: readonly Limits[]): Recipe {
    const { spec } = podSet.template;
    const containers = statedContainers(spec).map((container) => withDefaults(container, limits));
    const runtimeClass = this.#cluster.objects.of<RuntimeClass>('RuntimeClass').get(spec.runtimeClassName ?? '');
    const own = orElse(
      statedPodLevel(spec)?.requests ?? NO_AMOUNTS,
      aggregate(containers, ({ requests }) => requests),
    );
    const total = sumOf(own, amountsOf(spec.overhead ?? runtimeClass?.manifest.overhead?.podFixed));
    const terms = this.#termsOf(total);
    const bounds = boundsOf(`spec.podSets[${index}].template.spec`, containers, total, limits);
    const amounts = [total, ...containers.map((container) => container.limits)].flatMap((list) => [...list.values()]);
    const variables = amounts.flatMap((amount) => amount.variables);
    if (podSet.count instanceof Drawn) variables.push(podSet.count);
    return { podSet, resources: [...new Set(terms.map(({ resource }) => resource))], terms, bounds, variables };
  }

  #termsOf(requests: Amounts): Term[] {
    const { excludeResourcePrefixes = [], transformations = [] } = this.#settings;
    const termOf = (name: string, milli: (draws: Draws) => number): Term => {
      const unit = name === 'cpu' ? 1 : 1000;
      return { resource: this.#cluster.resources.idOf(name), amount: (draws) => milli(draws) / unit };
    };
    return [...requests].flatMap(([name, amount]) => {
      if (excludeResourcePrefixes.some((prefix) => name.startsWith(prefix))) return [];
      const transformation = transformations.findLast(({ input }) => input === name);
      // An input counts in whole units, so 100m of cpu is one.
      const outputs = [...amountsOf(transformation?.outputs)].map(([output, factor]) =>
        termOf(output, (draws) => factor.milli() * Math.ceil(amount.milli(draws) / 1000)),
      );
      return transformation?.strategy === 'Replace'
        ? outputs
        : [termOf(name, (draws) => amount.milli(draws)), ...outputs];
    });
  }
}

function keep(compiled: Compiled, draws: Draws, demand: Demand): void {
  let { variants } = compiled;
  for (const slot of compiled.slots) {
    variants.next ??= new Map();
    const next = variants.next.get(draws[slot]) ?? {};
    variants.next.set(draws[slot], next);
    variants = next;
  }
  variants.demand = demand;
  compiled.size++;
}

function withDefaults(container: ContainerResources, items: readonly Limits[]): ContainerResources {
  const defaults = containerDefaults(items);
  const limits = orElse(container.limits, defaults.limits);
  const stated = RELEASE.chargesDefaultRequestBeforeLimit
    ? container.requests
    : orElse(container.requests, container.limits);
  return { ...container, limits, requests: orElse(orElse(stated, defaults.requests), limits) };
}

function boundsOf(
  path: string,
  containers: readonly ContainerResources[],
  total: Amounts,
  items: readonly Limits[],
): Bound[] {
  const bound = (low: Amounts, high: Amounts, what: string, where: string, rule: string): Bound => ({
    low,
    high,
    describe: (resources) => `${what}: ${where}: Invalid value: ${resources}: requests must not ${rule}`,
  });
  const within = (type: string, where: string, least: Amounts, most: Amounts) =>
    items.flatMap(({ type: itemType, min, max }) => {
      const what = "resources didn't satisfy LimitRange constraints";
      if (itemType !== type) return [];
      return [
        bound(most, max, what, where, 'be above the limitRange max'),
        bound(min, least, what, where, 'be below the limitRange min'),
      ];
    });
  const initCount = containers.filter(({ role }) => role !== 'container').length;
  const pathOf = (i: number) =>
    i < initCount ? `${path}.initContainers[${i}]` : `${path}.containers[${i - initCount}]`;
  return [
    ...containers.map(({ requests, limits }, i) =>
      bound(requests, limits, 'resources validation failed', pathOf(i), 'exceed its limits'),
    ),
    ...containers.flatMap(({ requests, limits }, i) =>
      within('Container', pathOf(i), requests, maxOf(requests, limits)),
    ),
    ...within('Pod', path, total, total),
  ].filter(({ low, high }) => [...high].some(([name, amount]) => (low.get(name) ?? amount) !== amount));
}

function problemOf(bounds: readonly Bound[], draws: Draws): string | undefined {
  for (const { low, high, describe } of bounds) {
    const names: string[] = [];
    for (const [name, amount] of high) if ((low.get(name)?.milli(draws) ?? 0) > amount.milli(draws)) names.push(name);
    if (names.length > 0) return describe(JSON.stringify(names));
  }
  return undefined;
}

function podSetOf({ podSet, resources, terms, bounds }: Recipe, draws: Draws): PodSet {
  const requests = new Float64Array(Math.max(PODS, ...resources) + 1);
  for (const { resource, amount } of terms) requests[resource] += amount(draws);
  for (const resource of resources) requests[resource] = Math.ceil(requests[resource]);
  const { name, template, minCount, topologyRequest } = podSet;
  const count = numberOf(podSet.count, draws);
  return { name, template, count, minCount, topologyRequest, resources, requests, problem: problemOf(bounds, draws) };
}
