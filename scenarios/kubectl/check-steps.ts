import { matchesSelector, requirementsOf } from '../../sim/cluster/selectors.ts';
import { findApiResource } from '../../sim/model/api-resources.ts';
import { withDraws } from '../../sim/model/draws.ts';
import { isFields } from '../../sim/model/fields.ts';
import type { Labels, Manifest } from '../../sim/model/meta.ts';
import { isNode, labelsOfNode, type Node } from '../../sim/model/node.ts';
import { objectKey } from '../../sim/model/object-key.ts';
import type { ClusterSpec } from '../../sim/model/scenario.ts';
import { type PatchAction, type Step, StepRefusal, type Target } from '../../sim/model/steps.ts';
import { suggest } from '../nearest-name.ts';
import { UndecodablePatch } from './patch-verbs.ts';

/** Kinds that controllers make, under names that begin with their owner's. */
const OWNED_KINDS = new Set(['Pod', 'Job', 'ReplicaSet']);
/** Labels that controllers add. */
const ADDED_LABEL = /\.(io|org)\/|^(job-name|controller-uid|controller-revision-hash|pod-template-(hash|generation))$/;

/** Stands in for the draws of a manifest, which has far fewer variables. */
const ANY_DRAWS = new Array<number>(1000).fill(1);

function* labelPairsIn(value: unknown, field = ''): Generator<string> {
  if (field === 'labels' && isFields(value)) for (const pair of Object.entries(value)) yield pair.join('=');
  else if (typeof value === 'object' && value !== null)
    for (const [key, child] of Object.entries(value)) yield* labelPairsIn(child, key);
}

function* pooledNodes({ nodePools }: ClusterSpec): Generator<Node> {
  for (const pool of nodePools)
    for (let index = 0; index < Math.max(pool.count, pool.autoscale?.max ?? 0); index++) yield pool.node(index);
}

/** All that a scenario may ever hold. What a Trace, a patch or an autoscaler could bring gets the benefit of the doubt. */
class Definitions {
  readonly #spec: ClusterSpec;
  readonly #manifests: Manifest[];
  readonly #byKind = new Map<string, Manifest[]>();
  readonly #byName = new Map<string, Manifest>();
  /** `namespace/name` of each namespaced object and source. */
  readonly #owners = new Set<string>();
  /** Those that have not been added yet. */
  readonly #pooled: Generator<Node>;
  readonly #addedLabels: Labels[];
  #labelPairs: Set<string> | undefined;

  constructor(spec: ClusterSpec, written: Iterable<Manifest>) {
    const actions = spec.timeline.map(({ action }) => action);
    this.#spec = spec;
    this.#pooled = pooledNodes(spec);
    this.#manifests = [...written, ...actions.flatMap((action) => ('manifests' in action ? action.manifests : []))];
    this.#addedLabels = actions.flatMap((action) => (action.verb === 'label' ? [action.set] : []));
    for (const manifest of this.#manifests) this.#add(manifest);
    for (const { namespace, name } of spec.sources) this.#owners.add(`${namespace}/${name}`);
  }

  #add(manifest: Manifest): void {
    const { kind, metadata } = manifest;
    if (!this.#byKind.has(kind)) this.#byKind.set(kind, []);
    this.#byKind.get(kind)?.push(manifest);
    this.#byName.set(objectKey(kind, metadata), manifest);
    if (metadata.namespace && kind !== 'Pod') this.#owners.add(`${metadata.namespace}/${metadata.name}`);
  }

  /** Adds the pools' nodes up to the first that will do, as they may be many. */
  #hasNode(isWanted: (node: Node) => boolean): boolean {
    if (this.#byKind.get('Node')?.some((node) => isNode(node) && isWanted(node))) return true;
    for (let next = this.#pooled.next(); !next.done; next = this.#pooled.next()) {
      this.#add(next.value);
      if (isWanted(next.value)) return true;
    }
    return false;
  }

  #addAllNodes(): void {
    for (const node of this.#pooled) this.#add(node);
  }

  /** One manifest that the target may stand for. */
  sample({ kind, namespace, name, selector = {} }: Target): Manifest | undefined {
    if (kind === 'Node') this.#addAllNodes();
    const named = this.#byName.get(objectKey(kind, { namespace, name }));
    return named ?? this.#byKind.get(kind)?.find(({ metadata }) => matchesSelector(selector, metadata.labels ?? {}));
  }

  faultOf(target: Target): string | undefined {
    if (findApiResource(target.kind)?.namespaced && this.#spec.sources.some(({ kind }) => kind === 'Trace'))
      return undefined;
    return target.name === undefined ? this.#selectorFault(target) : this.#nameFault(target, target.name);
  }

  #nameFault({ kind, namespace }: Target, name: string): string | undefined {
    if (kind === 'Node') this.#addAllNodes();
    if (this.#byName.has(objectKey(kind, { namespace, name })) || this.#mayBeMade(kind, namespace, name))
      return undefined;
    const others = (this.#byKind.get(kind) ?? []).map(({ metadata }) => metadata);
    const elsewhere = others.find((other) => other.name === name);
    const near = others.filter((other) => other.namespace === namespace).map((other) => other.name);
    const remedy = elsewhere ? `add -n ${elsewhere.namespace}` : (suggest(name, near) ?? 'add it, or drop the step');
    return `the scenario has no ${kind} "${name}"${namespace ? ` in the namespace "${namespace}"` : ''}: ${remedy}`;
  }

  #mayBeMade(kind: string, namespace: string | undefined, name: string): boolean {
    if (kind === 'Workload') return this.#spec.kueue !== undefined;
    if (kind === 'Namespace')
      return name === 'default' || this.#manifests.some(({ metadata }) => metadata.namespace === name);
    const prefixes = [...name.matchAll(/-/g)].map(({ index }) => name.slice(0, index));
    if (kind === 'Node') return this.#spec.nodePools.some((pool) => pool.autoscale && pool.name === prefixes.at(-1));
    if (kind === 'PersistentVolumeClaim')
      return (this.#byKind.get('StatefulSet') ?? []).some(
        ({ metadata }) => metadata.namespace === namespace && prefixes.at(-1)?.endsWith(`-${metadata.name}`),
      );
    if (OWNED_KINDS.has(kind)) return prefixes.some((prefix) => this.#owners.has(`${namespace}/${prefix}`));
    return (
      /-\d+$/.test(name) &&
      this.#spec.sources.some((one) => one.namespace === namespace && one.name === prefixes.at(-1))
    );
  }

  #selectorFault({ kind, selector = {} }: Target): string | undefined {
    const { timeline } = this.#spec;
    if (timeline.some(({ action }) => action.verb === 'patch')) return undefined;
    const requirements = requirementsOf(selector);
    if (kind === 'Node' && requirements.length > 0 && this.#addedLabels.length === 0)
      return this.#hasNode((node) => matchesSelector(selector, labelsOfNode(node)))
        ? undefined
        : 'no Node of the scenario matches the selector: check it against `kubecast get nodes --show-labels`';
    if (kind === 'Node') return undefined;
    const pairs = this.#allLabelPairs();
    const unmet = requirements.find(
      ({ key, operator, values = [] }) =>
        operator === 'In' && !ADDED_LABEL.test(key) && !values.some((value) => pairs.has(`${key}=${value}`)),
    );
    const pair = unmet && `${unmet.key}=${unmet.values?.[0]}`;
    return (
      pair && `nothing in the scenario has the label ${pair}: ${suggest(pair, pairs) ?? 'add it, or drop the step'}`
    );
  }

  #allLabelPairs(): Set<string> {
    this.#labelPairs ??= new Set(labelPairsIn([this.#manifests, this.#addedLabels.map((labels) => ({ labels }))]));
    return this.#labelPairs;
  }
}

/** Tries a patch on an object as it is written. Whether it applies at its time is found out then. */
function decodingFault({ patch }: PatchAction, sample: Manifest | undefined): string | undefined {
  if (!sample || sample.invalid) return undefined;
  try {
    patch(withDraws(sample, ANY_DRAWS), 0);
  } catch (error) {
    if (error instanceof UndecodablePatch) return `the patched ${sample.kind} cannot be decoded: ${error.message}`;
    if (!(error instanceof StepRefusal)) throw error;
  }
  return undefined;
}

/** Returns a function that gives a step's fault: a target that the scenario never defines, or a patch that cannot be decoded. */
export function stepChecker(spec: ClusterSpec, written: Iterable<Manifest>): (step: Step) => string | undefined {
  let definitions: Definitions | undefined;
  return ({ action }) => {
    if (!('targets' in action)) return undefined;
    definitions ??= new Definitions(spec, written);
    for (const target of action.targets) {
      const isOptional = action.verb === 'delete' && action.ignoreNotFound;
      const fault =
        (isOptional ? undefined : definitions.faultOf(target)) ??
        (action.verb === 'patch' ? decodingFault(action, definitions.sample(target)) : undefined);
      if (fault) return fault;
    }
    return undefined;
  };
}
