import { type Amounts, amountsOf, formatMilli } from '../../sim/admission/amount.ts';
import { selectsNode } from '../../sim/cluster/selectors.ts';
import { untoleratedTaint } from '../../sim/cluster/tolerations.ts';
import type { ResourceFlavor } from '../../sim/model/kueue.ts';
import { type Labels, labelOf } from '../../sim/model/meta.ts';
import { labelsOfNode, type Node } from '../../sim/model/node.ts';
import type { Toleration } from '../../sim/model/pod.ts';
import type { RuntimeClass } from '../../sim/model/policy.ts';
import { isBytes } from '../../sim/model/quantity.ts';
import { DEFAULT_SCHEDULER } from '../../sim/scheduler/enabled-plugins.ts';
import type { Finding } from '../findings.ts';
import { nearestName, suggest } from '../nearest-name.ts';
import { type PodPart, requestsOf, type Subjects } from './subjects.ts';

/** Warns of pods that no scheduler will pick up. */
export function adviseOnSchedulers(subjects: Subjects): void {
  if (subjects.findings.mayLack('KubeSchedulerConfiguration')) return;
  const profiles = subjects.builder.scheduler?.profiles;
  const names = (profiles?.length ? profiles : [{}]).map(({ schedulerName }) => schedulerName ?? DEFAULT_SCHEDULER);
  for (const { owner, path, template } of subjects.pods) {
    const name = template.spec.schedulerName || DEFAULT_SCHEDULER;
    if (names.includes(name) || template.spec.nodeName) continue;
    const nearest = nearestName(name, names);
    subjects.warn(owner, {
      path: [...path, 'spec', 'schedulerName'],
      message: `there is no scheduler "${name}", so its pods wait for ever`,
      remedy: nearest ? `did you mean "${nearest}"?` : 'add a profile of that name to the KubeSchedulerConfiguration',
    });
  }
}

/** Warns of nodes that offer nothing. */
export function adviseOnNodes(subjects: Subjects): void {
  for (const node of subjects.of<Node>('Node'))
    if (!node.status?.allocatable && !node.status?.capacity)
      subjects.warn(node, { message: 'it has no resources to offer', remedy: 'give it status.allocatable' });
}

/** Nodes with the same resources. */
interface Size {
  allocatable: Amounts;
  nodes: { name: string; labels: Labels; spec: Node['spec'] }[];
}

function sizesOf(subjects: Subjects): Size[] {
  const sizes = new Map<string, Size>();
  const add = (node: Node) => {
    const list = node.status?.allocatable ?? node.status?.capacity;
    const key = JSON.stringify(list);
    if (!sizes.has(key)) sizes.set(key, { allocatable: amountsOf(list), nodes: [] });
    sizes.get(key)?.nodes.push({ name: node.metadata.name, labels: labelsOfNode(node), spec: node.spec });
  };
  subjects.of<Node>('Node').forEach(add);
  for (const pool of subjects.builder.nodePools)
    for (let index = 0; index < Math.max(pool.count, pool.autoscale?.max ?? 0); index++) add(pool.node(index));
  return [...sizes.values()];
}

/** Warns of pods that would not fit on any node even if it were empty. */
export function adviseOnPlacement(subjects: Subjects): void {
  const { steps, scheduler } = subjects.builder;
  // Work that is sent to other clusters needs no node here.
  if (subjects.of('MultiKueueCluster').length > 0 || subjects.findings.mayLack('Node', 'NodePool')) return;
  const sizes = sizesOf(subjects);
  const mayRelabel = [...steps.keys()].some(({ action }) => ['label', 'taint', 'patch'].includes(action.verb));
  const mayIgnoreResources = /"ignoredResource|"disabled"/.test(JSON.stringify(scheduler ?? {}));
  const addedTolerations = [
    ...subjects.of<ResourceFlavor>('ResourceFlavor').flatMap(({ spec }) => spec?.tolerations ?? []),
    ...subjects.of<RuntimeClass>('RuntimeClass').flatMap(({ scheduling }) => scheduling?.tolerations ?? []),
  ];
  const verdicts = new Map<string, Finding | undefined>();
  for (const pod of subjects.pods) {
    // A DaemonSet is often meant for a kind of node that this cluster lacks.
    if (pod.owner.kind === 'DaemonSet' || pod.template.spec.nodeName) continue;
    const requests = mayIgnoreResources ? new Map() : requestsOf(pod);
    const { nodeSelector, affinity, tolerations } = pod.template.spec;
    const key = JSON.stringify([[...requests], nodeSelector, affinity?.nodeAffinity, tolerations]);
    if (!verdicts.has(key)) {
      const roomy = sizes.filter(({ allocatable }) =>
        [...requests].every(([name, milli]) => milli <= milliIn(allocatable, name)),
      );
      const obstacle = roomy.length === 0 ? tooLarge(requests, sizes) : undefined;
      verdicts.set(key, obstacle ?? (mayRelabel ? undefined : keptOff(pod, roomy, addedTolerations)));
    }
    const verdict = verdicts.get(key);
    if (verdict)
      subjects.warn(pod.owner, {
        ...verdict,
        path: [...pod.path, 'spec'],
        message: `its pod fits no node: ${verdict.message}`,
      });
  }
}

const milliIn = (amounts: Amounts, resource: string) => amounts.get(resource)?.milli() ?? 0;

function tooLarge(requests: Map<string, number>, sizes: Size[]): Finding {
  if (sizes.length === 0) return { message: 'the input has none', remedy: 'add Nodes or a NodePool' };
  for (const [resource, milli] of requests) {
    const most = sizes.reduce((largest, { allocatable }) => Math.max(largest, milliIn(allocatable, resource)), 0);
    if (milli <= most) continue;
    const text = (amount: number) => formatMilli(amount, isBytes(resource) ? 'BinarySI' : 'DecimalSI');
    const nearest =
      most === 0 &&
      nearestName(
        resource,
        sizes.flatMap(({ allocatable }) => [...allocatable.keys()]),
      );
    return {
      message: `it requests ${text(milli)} of ${resource}, and the most that one has is ${text(most)}`,
      remedy: nearest && nearest !== resource ? `did you mean "${nearest}"?` : 'request less, or add larger nodes',
    };
  }
  return {
    message: `none has enough of all of ${[...requests.keys()].join(', ')}`,
    remedy: 'request less, or add larger nodes',
  };
}

function keptOff({ template: { spec } }: PodPart, sizes: Size[], addedTolerations: Toleration[]): Finding | undefined {
  const tolerations = [...(spec.tolerations ?? []), ...addedTolerations];
  let taint: string | undefined;
  for (const { nodes } of sizes)
    for (const node of nodes) {
      if (!selectsNode(spec, node.name, node.labels)) continue;
      taint = untoleratedTaint(node.spec?.taints ?? [], tolerations)?.key;
      if (taint === undefined) return undefined;
    }
  if (taint)
    return {
      message: `it does not tolerate the taints of those that are left, such as ${taint}`,
      remedy: 'add a toleration',
    };
  const remedy = misspeltLabel(spec.nodeSelector ?? {}, sizes) ?? "check them against the nodes' labels";
  return { message: 'none that is large enough matches its nodeSelector and node affinity', remedy };
}

function misspeltLabel(nodeSelector: Labels, sizes: Size[]): string | undefined {
  const nodes = sizes.flatMap((size) => size.nodes);
  for (const [key, value] of Object.entries(nodeSelector)) {
    const values = new Set(nodes.flatMap(({ labels }) => labelOf(labels, key) ?? []));
    if (!values.has(value)) return `none has ${key}=${value}: ${suggest(value, values) ?? 'check the key'}`;
  }
  return undefined;
}
