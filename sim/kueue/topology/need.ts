import type { NodeTable } from '../../cluster/node-table.ts';
import { hasLabels, selectsNode } from '../../cluster/selectors.ts';
import { untoleratedTaint } from '../../cluster/tolerations.ts';
import type { PodSetTopologyRequest, ResourceFlavor } from '../../model/kueue.ts';
import type { Taint } from '../../model/node.ts';
import type { PodSpec, Toleration } from '../../model/pod.ts';
import { asksForTopology, nodeRulesOf } from '../layout.ts';
import type { PodSet } from '../workload.ts';
import type { Layout } from './choose-domains.ts';
import type { FlavorTopology } from './flavor-topology.ts';
import { type Leaf, podRequests } from './leaf.ts';
import type { Slicing } from './pod-counts.ts';

/** Which requests use up the fullest domains first. */
export type GapFilling = 'never' | 'unconstrained' | 'always';

/** The level that a request names, or stands for. Undefined for `unconstrained: false`. */
export function levelKeyOf(request: PodSetTopologyRequest | undefined, levels: readonly string[]): string | undefined {
  if (!request || !asksForTopology(request)) return levels.at(-1);
  const stated = request.required ?? request.preferred;
  if (stated !== undefined) return stated;
  if (request.podSetSliceRequiredTopology !== undefined) return levels[0];
  return request.unconstrained ? levels.at(-1) : undefined;
}

/** What a pod set needs of one flavor's topology. */
export class Need {
  readonly topology: FlavorTopology;
  readonly flavor: ResourceFlavor;
  readonly requests: readonly number[];
  readonly layout: Layout;
  readonly slicing: Slicing;
  /** Why it can never be placed. */
  readonly problem: string | undefined;
  /** Needs with the same key find room for as many pods in every domain. */
  readonly key: string;
  readonly selectsNodes: boolean;
  readonly #spec: PodSpec;
  readonly #tolerations: readonly Toleration[];

  constructor(topology: FlavorTopology, flavor: ResourceFlavor, podSet: PodSet, gapFilling: GapFilling) {
    const { levels } = topology;
    const request = podSet.topologyRequest;
    const { spec } = podSet.template;
    const levelKey = levelKeyOf(request, levels) ?? '';
    const sliceKey = request?.podSetSliceRequiredTopology;
    const mode = request?.required ? 'required' : request?.preferred ? 'preferred' : 'unconstrained';
    this.topology = topology;
    this.flavor = flavor;
    this.requests = podRequests(podSet.requests);
    this.layout = { level: levels.indexOf(levelKey), mode, fillsGaps: gapFilling === 'always' || gapFilling === mode };
    this.slicing = sliceKey
      ? { level: levels.indexOf(sliceKey), size: request?.podSetSliceSize ?? 0 }
      : { level: levels.length - 1, size: 1 };
    if (this.slicing.size < 1) this.problem = 'slice topology requested, but slice size not provided';
    else if (this.layout.level < 0) this.problem = `no requested topology level: ${levelKey}`;
    else if (this.layout.level > this.slicing.level)
      this.problem = `podset slice topology ${sliceKey} is above the podset topology ${levelKey}`;
    this.selectsNodes = (spec.nodeSelector ?? spec.affinity?.nodeAffinity) !== undefined;
    this.#spec = spec;
    this.#tolerations = [...(spec.tolerations ?? []), ...(flavor.spec?.tolerations ?? [])];
    this.key = JSON.stringify([
      flavor.metadata.name,
      this.requests,
      this.slicing,
      this.#tolerations,
      nodeRulesOf(spec),
    ]);
  }

  /** What keeps its pods off a leaf, whatever the room. Kueue looks at nodes only where they are the leaves. */
  obstacle(nodes: NodeTable, { node }: Leaf): Taint | 'nodeSelector' | 'affinity' | undefined {
    if (node < 0) return undefined;
    const taint = nodes.taints[node].length > 0 && untoleratedTaint(nodes.taints[node], this.#tolerations);
    if (taint) return taint;
    if (selectsNode(this.#spec, nodes.name[node], nodes.labels[node])) return undefined;
    return hasLabels(nodes.labels[node], this.#spec.nodeSelector) ? 'affinity' : 'nodeSelector';
  }
}
