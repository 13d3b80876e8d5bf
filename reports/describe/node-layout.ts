import type { Cluster } from '../../sim/cluster/cluster.ts';
import { amountIn, PODS } from '../../sim/cluster/resources.ts';
import { SECOND } from '../../sim/model/duration.ts';
import { compareText } from '../../sim/model/meta.ts';
import type { Taint } from '../../sim/model/node.ts';
import { formatAmount } from '../../sim/model/quantity.ts';
import { formatAge } from '../objects/age.ts';
import { nodeRoles } from '../objects/columns.ts';
import { nodeObject } from '../objects/node-object.ts';
import { entry, indented, type Line, list, mapping, section, table } from './layout.ts';
import { conditionLines, metadataLines, nameLines } from './object-layouts.ts';

export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

export function nodeLines(cluster: Cluster, node: number): Line[] {
  const { nodes } = cluster;
  const object = nodeObject(cluster, node);
  return [
    ...nameLines(object),
    ...entry('Roles', nodeRoles(object)),
    ...metadataLines(object),
    ...list('Taints', nodes.taints[node].map(formatTaint)),
    ...entry('Unschedulable', object.spec?.unschedulable ?? false),
    ...entry('Responding', nodes.isResponding[node] ? undefined : 'false'),
    ...conditionLines(object),
    ...section('Capacity', mapping(object, 'status.capacity')),
    ...section('Allocatable', mapping(object, 'status.allocatable')),
    ...usageLines(cluster, node),
  ];
}

function usageLines(cluster: Cluster, node: number): Line[] {
  const { nodes, pods, resources, engine } = cluster;
  const key = (pod: number) => `${pods.namespace(pod)}/${pods.name(pod)}`;
  const residents = pods.on(node).sort((a, b) => compareText(key(a), key(b)));
  const shown = nodes.allocatable.flatMap((column, resource) =>
    resource < PODS || (resource > PODS && column[node] + nodes.requested(resource, node) > 0) ? resource : [],
  );
  const requestOf = (pod: number, resource: number) => amountIn(pods.shape[pod].requests, resource);
  const limitOf = (pod: number, resource: number) => {
    const { admitted, draws } = pods.shape[pod];
    const name = resources.names[resource];
    return Math.ceil((admitted.resources.total.limits.get(name)?.milli(draws) ?? 0) / (name === 'cpu' ? 1 : 1000));
  };
  const share = (resource: number, amount: number) => {
    const percent = Math.floor((100 * amount) / nodes.allocatable[resource][node]);
    return `${formatAmount(resources.names[resource], amount)} (${Number.isFinite(percent) ? percent : 0}%)`;
  };
  const extended = shown.filter((resource) => resource > PODS && resources.names[resource].includes('/'));
  const podRows = residents.map((pod) => [
    pods.namespace(pod),
    pods.name(pod),
    ...shown
      .slice(0, PODS)
      .flatMap((resource) => [share(resource, requestOf(pod, resource)), share(resource, limitOf(pod, resource))]),
    ...extended.map((resource) => share(resource, requestOf(pod, resource))),
    formatAge((engine.now - pods.createdAt(pod)) / SECOND),
  ]);
  const totals = shown.map((resource) => [
    resources.names[resource],
    share(resource, nodes.requested(resource, node)),
    share(
      resource,
      residents.reduce((sum, pod) => sum + limitOf(pod, resource), 0),
    ),
  ]);
  const headers = ['Namespace', 'Name', 'CPU Requests', 'CPU Limits', 'Memory Requests', 'Memory Limits'];
  return [
    [`Non-terminated Pods: (${residents.length} in total)`],
    ...indented(table([...headers, ...extended.map((resource) => resources.names[resource]), 'Age'], podRows)),
    ...section('Allocated resources', table(['Resource', 'Requests', 'Limits'], totals)),
  ];
}
