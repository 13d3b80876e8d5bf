import { matchesSelector } from '../sim/cluster/selectors.ts';
import { SECOND } from '../sim/model/duration.ts';
import { labelOf } from '../sim/model/meta.ts';
import { isDnsSubdomain } from '../sim/model/names.ts';
import { HOSTNAME_LABEL, kubeletLabels, type Node, type NodePool, POOL_LABEL } from '../sim/model/node.ts';
import { ValueError } from '../sim/model/value-error.ts';
import { type Decoder, whole } from './decoder.ts';
import type { Finding } from './findings.ts';
import { parseNodes } from './kubectl/index.ts';
import { suggest } from './nearest-name.ts';
import type { Document } from './read/document.ts';
import { type NodePoolObject, nodePool as schema } from './schemas/kubecast.ts';
import { creationTime } from './schemas/meta.ts';

/** A level of a pool's topology, with the last part of its label. */
type Level = NodePoolObject['spec']['topology'][number] & { word: string };

/** These tell of one node's present state, which its copies do not share. */
const PASSING_TAINT =
  /^(?:node\.kubernetes\.io\/|node\.cloudprovider\.|karpenter\.sh\/|ToBeDeletedBy|DeletionCandidateOf)/;

/** `nodes` are those that the input has at time 0. */
export function decodeNodePool(decoder: Decoder, document: Document, nodes: readonly Node[]): NodePool | undefined {
  const { findings } = decoder;
  const object = decoder.strictly(schema, whole(document));
  if (!object) return undefined;
  const mistake = mistakeIn(object, nodes);
  if (mistake) return void findings.error(document, mistake);
  const { like } = object.spec;
  return findings.attempt(document, ['spec', 'like'], () =>
    nodePoolOf(object, like ? nodeLike(like, nodes) : undefined),
  );
}

function mistakeIn({ metadata, spec }: NodePoolObject, nodes: readonly Node[]): Finding | undefined {
  const { count, autoscale, template, like, failures, spot } = spec;
  const at = (path: string, message: string, remedy: string) => ({ path: path.split('.'), message, remedy });
  if (!isDnsSubdomain(metadata.name) || metadata.name.length > 56)
    return at(
      'metadata.name',
      'cannot start the name of a node',
      'use at most 56 lower-case letters, digits and dashes',
    );
  if (autoscale && creationTime(metadata) > 0)
    return at('metadata.annotations', 'an autoscaled pool is there from the start', 'remove kubecast/at');
  if (count === undefined && !autoscale)
    return at('spec.count', 'is missing', 'give the number of nodes, or autoscale');
  if (!like && !template?.status?.allocatable && !template?.status?.capacity)
    return at('spec.template', 'the nodes have no resources', 'give template.status.allocatable, or like: NODE');
  for (const [field, every] of [['failures', failures?.every] as const, ['spot', spot?.every] as const])
    if (every?.parameters.every((time) => time < SECOND)) return at(`spec.${field}.every`, 'is under 1s', 'raise it');
  const size = Math.max(count ?? 0, autoscale?.max ?? 0);
  const numberIn = (name: string) => (name.startsWith(`${metadata.name}-`) ? name.slice(metadata.name.length + 1) : '');
  const names = nodes.map((node) => node.metadata.name);
  const taken = names.find((name) => /^(?:0|[1-9]\d*)$/.test(numberIn(name)) && Number(numberIn(name)) < size);
  return taken ? at('metadata.name', `its node ${taken} is also defined as a Node`, 'rename one of them') : undefined;
}

/** The node that `like` names, as a pattern for others. */
function nodeLike(nameOrSelector: string, nodes: readonly Node[]): Node {
  const { name, selector } = parseNodes(nameOrSelector);
  const matches = nodes.filter(
    ({ metadata }) => metadata.name === name || matchesSelector(selector, metadata.labels ?? {}),
  );
  if (matches.length === 0) {
    const remedy =
      name &&
      suggest(
        name,
        nodes.map(({ metadata }) => metadata.name),
      );
    throw new ValueError(
      `no Node in the input matches "${nameOrSelector}"; ${remedy || 'give a name or a label selector'}`,
    );
  }
  const { metadata, spec, status } = matches.reduce((a, b) => (b.metadata.name < a.metadata.name ? b : a));
  const { [HOSTNAME_LABEL]: _, ...labels } = metadata.labels ?? {};
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: metadata.name, labels },
    spec: { taints: spec?.taints?.filter(({ key }) => !PASSING_TAINT.test(key)) },
    status: { allocatable: status?.allocatable, capacity: status?.capacity, images: status?.images },
  };
}

/** What the template states goes on top of the node that the pool is like. */
function nodePoolOf({ metadata, spec }: NodePoolObject, like?: Node): NodePool {
  const { name } = metadata;
  const { template, topology, hourlyCost, failures, autoscale, spot } = spec;
  const stated = { ...like?.metadata.labels, ...template?.metadata?.labels, [POOL_LABEL]: name };
  const common = { ...kubeletLabels(''), ...stated };
  const levels = topology.map((level) => ({ ...level, word: level.label.slice(level.label.lastIndexOf('/') + 1) }));
  const annotations = template?.metadata?.annotations;
  const nodeSpec = { ...like?.spec, ...template?.spec };
  const status = { ...like?.status, ...template?.status };
  const inherited = like?.status?.allocatable ?? like?.status?.capacity;
  if (inherited)
    status.allocatable = { ...inherited, ...(template?.status?.allocatable ?? template?.status?.capacity) };
  return {
    name,
    count: spec.count ?? autoscale?.min ?? 0,
    createdAt: creationTime(metadata),
    hourlyCost,
    failures,
    autoscale,
    spot,
    node(index) {
      const labels: Record<string, string> = { ...common };
      const metadata = { name: `${name}-${index}`, labels, annotations };
      labels[HOSTNAME_LABEL] = labelOf(stated, HOSTNAME_LABEL) ?? metadata.name;
      addPlace(labels, name, levels, index);
      return { apiVersion: 'v1', kind: 'Node', metadata, spec: nodeSpec, status };
    },
  };
}

/** A group's value spells out the way to it, such as `gpu-a-rack-3`, which makes it unique. */
function addPlace(labels: Record<string, string>, pool: string, levels: readonly Level[], index: number): void {
  let way = pool;
  // The node's number within the domain reached so far.
  let rank = index;
  for (const { label, word, values, size = 1 } of levels) {
    way += values ? `-${values[rank % values.length]}` : `-${word}-${Math.floor(rank / size)}`;
    labels[label] = values ? values[rank % values.length] : way;
    rank = values ? Math.floor(rank / values.length) : rank % size;
  }
}
