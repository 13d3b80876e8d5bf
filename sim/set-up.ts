import { submissionOf } from './cluster/api-object.ts';
import type { Cluster } from './cluster/cluster.ts';
import type { Components } from './components.ts';
import type { Input } from './engine/engine.ts';
import { drawerOf, NO_DRAWS, type WorkTemplate } from './model/draws.ts';
import { compareText, labelOf, type Manifest } from './model/meta.ts';
import { isNode, type Node, type NodePool, REGION_LABEL, ZONE_LABEL } from './model/node.ts';
import { NO_INDEX, type Submission, type WorkCursor } from './model/scenario.ts';
import { Restorer } from './snapshot/restorer.ts';

/** What is referred to comes before what refers to it. Kinds that are not listed come last. */
const KIND_ORDER = [
  'Namespace',
  'PriorityClass',
  'RuntimeClass',
  'LimitRange',
  'Service',
  'PersistentVolume',
  'PersistentVolumeClaim',
  'PodDisruptionBudget',
  'Topology',
  'ResourceFlavor',
  'WorkloadPriorityClass',
  'ProvisioningRequestConfig',
  'MultiKueueCluster',
  'MultiKueueConfig',
  'AdmissionCheck',
  'Cohort',
  'ClusterQueue',
  'LocalQueue',
];

function compareObjects(a: Manifest, b: Manifest): number {
  return (
    (KIND_ORDER.indexOf(a.kind) >>> 0) - (KIND_ORDER.indexOf(b.kind) >>> 0) ||
    compareText(a.kind, b.kind) ||
    compareText(a.metadata.namespace ?? '', b.metadata.namespace ?? '') ||
    compareText(a.metadata.name, b.metadata.name)
  );
}

/** kube-scheduler takes one node from each zone in turn, so that any sample spans them all. */
function addNodes(cluster: Cluster, plain: readonly Node[], pools: readonly NodePool[]): void {
  const zones = new Map<string, [Node, NodePool?][]>();
  const file = (node: Node, pool?: NodePool) => {
    const { labels } = node.metadata;
    const zone = `${labelOf(labels, REGION_LABEL)}/${labelOf(labels, ZONE_LABEL)}`;
    if (!zones.has(zone)) zones.set(zone, []);
    zones.get(zone)?.push([node, pool]);
  };
  for (const node of plain) file(node);
  for (const pool of pools) for (let index = 0; index < pool.count; index++) file(pool.node(index), pool);
  for (let turn = 0; zones.size > 0; turn++)
    for (const [zone, members] of zones) {
      cluster.addNode(...members[turn]);
      if (turn + 1 === members.length) zones.delete(zone);
    }
}

/** Its nodes come before the work of the same instant. */
function latePool(cluster: Cluster, pool: NodePool): Input {
  const input = {
    time: pool.createdAt,
    order: -1,
    deliver() {
      input.time = Infinity;
      addNodes(cluster, [], [pool]);
    },
  };
  return input;
}

/** A plain manifest draws from a stream of its own, so other objects do not change its values. */
export function drawnSubmission(cluster: Cluster, template: WorkTemplate): Submission {
  if (template.variables.length === 0) return { template, draws: NO_DRAWS, index: NO_INDEX };
  const { kind, metadata } = template.manifest;
  const draws: number[] = [];
  drawerOf(template.variables, cluster.engine.random(`${kind}/${metadata.namespace}/${metadata.name}`))(draws);
  return { template, draws, index: NO_INDEX };
}

function timedObjects(cluster: Cluster, restorer: Restorer | undefined): Input {
  const objects = cluster.spec.objects
    .filter(({ template }) => !restorer?.dump.templates.has(template.manifest))
    .sort((a, b) => b.time - a.time || b.order - a.order);
  return {
    get time() {
      return objects.at(-1)?.time ?? Infinity;
    },
    get order() {
      return objects.at(-1)?.order ?? 0;
    },
    deliver() {
      const object = objects.pop();
      if (object) cluster.submit(drawnSubmission(cluster, object.template));
    },
  };
}

class SourceInput implements Input {
  time = Number.NaN;
  order: number;
  readonly #cluster: Cluster;
  readonly #cursor: WorkCursor;

  constructor(cluster: Cluster, cursor: WorkCursor) {
    this.#cluster = cluster;
    this.#cursor = cursor;
    this.time = cursor.time;
    this.order = cursor.order;
  }

  deliver(): void {
    this.#cluster.submit(this.#cursor);
    this.#cursor.advance();
    this.time = this.#cursor.time;
  }
}

/** Creates what exists before time 0, in an order that the files' own does not affect, and lines up the work. */
export function setUp({ cluster, controllers }: Components): void {
  const { spec, engine } = cluster;
  const objects = spec.setup.toSorted(compareObjects);
  const pools = spec.nodePools.toSorted((a, b) => compareText(a.name, b.name));
  addNodes(
    cluster,
    objects.filter(isNode),
    pools.filter(({ createdAt }) => createdAt === 0),
  );
  for (const pool of pools) if (pool.createdAt > 0) engine.addInput(latePool(cluster, pool));
  for (const manifest of objects) if (!isNode(manifest)) cluster.submit(submissionOf(manifest));
  const { snapshot } = cluster.world.scenario;
  const restorer =
    snapshot && new Restorer(cluster, snapshot, controllers, (template) => drawnSubmission(cluster, template));
  if (restorer) engine.addInput(restorer);
  engine.addInput(timedObjects(cluster, restorer));
  for (const source of spec.sources) engine.addInput(new SourceInput(cluster, source.open(engine.seed)));
}
