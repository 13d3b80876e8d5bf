import { InputError } from '../scenarios/input-error.ts';
import { suggest } from '../scenarios/nearest-name.ts';
import { hasLabels } from '../sim/cluster/selectors.ts';
import type { ClusterQueueManifest, FlavorResourceQuota, ResourceFlavor } from '../sim/model/kueue.ts';
import type { Manifest } from '../sim/model/meta.ts';
import { isNode, labelsOfNode, type Node } from '../sim/model/node.ts';
import { amountOf, formatAmount } from '../sim/model/quantity.ts';
import type { Scenario } from '../sim/model/scenario.ts';

/** The nodes that a flavor's labels select, with autoscaled pools at their largest. */
function nodesOf({ setup, nodePools }: Scenario, name: string): Node[] {
  const flavors: ResourceFlavor[] = setup.filter(({ kind }) => kind === 'ResourceFlavor');
  const flavor = flavors.find(({ metadata }) => metadata.name === name);
  if (!flavor) {
    const remedy = suggest(
      name,
      flavors.map(({ metadata }) => metadata.name),
    );
    throw new InputError({ file: '--scale-quota', message: `there is no ResourceFlavor "${name}"`, remedy });
  }
  const pooled = nodePools.flatMap((pool) =>
    Array.from({ length: pool.autoscale?.max ?? pool.count }, (_, index) => pool.node(index)),
  );
  return [...setup.filter(isNode), ...pooled].filter((node) => hasLabels(labelsOfNode(node), flavor.spec?.nodeLabels));
}

function capacityOf(nodes: readonly Node[], resource: string): number {
  const amounts = nodes.map(({ status }) => (status?.allocatable ?? status?.capacity)?.[resource] ?? 0);
  return amounts.reduce<number>((total, quantity) => total + amountOf(resource, quantity), 0);
}

/** By how much a resource of the flavor has grown. One that its nodes do not state goes with their number. */
function growthOf(scenario: Scenario, base: Scenario, flavor: string): (resource: string) => number {
  const [nodes, baseNodes] = [nodesOf(scenario, flavor), nodesOf(base, flavor)];
  if (baseNodes.length === 0) {
    const message = `ResourceFlavor "${flavor}" selects no node as the scenario is written, so there is nothing to scale from`;
    throw new InputError({
      file: '--scale-quota',
      message,
      remedy: 'give its pool the count that its quotas stand for',
    });
  }
  const factors = new Map<string, number>();
  const factorOf = (resource: string) => {
    const before = capacityOf(baseNodes, resource);
    return before > 0 ? capacityOf(nodes, resource) / before : nodes.length / baseNodes.length;
  };
  return (resource) => factors.get(resource) ?? factors.set(resource, factorOf(resource)).get(resource) ?? 1;
}

/** Rounded down, so that quotas which added up to the nodes' capacity do not come to exceed it. */
function scaled(quota: FlavorResourceQuota, factor: number): FlavorResourceQuota {
  const result = { ...quota };
  for (const field of ['nominalQuota', 'borrowingLimit', 'lendingLimit'] as const) {
    const quantity = quota[field];
    if (quantity === undefined || factor === 1) continue;
    result[field] = formatAmount(quota.name, Math.floor(amountOf(quota.name, quantity) * factor + 1e-6));
  }
  return result;
}

/** The scenario with those flavors' quotas grown or shrunk as their nodes have since `base`. */
export function scaleQuota(scenario: Scenario, base: Scenario, flavors: readonly string[]): Scenario {
  const growths = new Map(flavors.map((flavor) => [flavor, growthOf(scenario, base, flavor)]));
  const scale = (manifest: Manifest): ClusterQueueManifest => {
    const { kind, spec }: ClusterQueueManifest = manifest;
    if ((kind !== 'ClusterQueue' && kind !== 'Cohort') || !spec?.resourceGroups) return manifest;
    const resourceGroups = spec.resourceGroups.map((group) => ({
      ...group,
      flavors: group.flavors.map(({ name, resources }) => ({
        name,
        resources: resources.map((quota) => scaled(quota, growths.get(name)?.(quota.name) ?? 1)),
      })),
    }));
    return { ...manifest, spec: { ...spec, resourceGroups } };
  };
  const objects = scenario.objects.map(({ template, ...object }) => ({
    ...object,
    template: { ...template, manifest: scale(template.manifest) },
  }));
  return { ...scenario, setup: scenario.setup.map(scale), objects };
}
