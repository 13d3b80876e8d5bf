import type { Cluster } from '../../cluster/cluster.ts';
import { compareText } from '../../model/meta.ts';
import type { Leaf } from './leaf.ts';
import type { Need } from './need.ts';
import type { PodCounts } from './pod-counts.ts';

function exclusionOf({ nodes, resources }: Cluster, need: Need, leaf: Leaf): string | undefined {
  const obstacle = need.obstacle(nodes, leaf);
  if (typeof obstacle === 'string') return obstacle;
  if (obstacle) return `taint "${obstacle.key}${obstacle.value ? `=${obstacle.value}` : ''}:${obstacle.effect}"`;
  const lacking = resources.names.filter((_, id) => need.requests[id] > Math.max(0, leaf.free(id, false)));
  return lacking.length > 0 ? `resource "${lacking.sort(compareText)[0]}"` : undefined;
}

/** Kueue's account of why `count` pods do not fit. */
export function describeShortfall(cluster: Cluster, need: Need, room: PodCounts, count: number): string {
  const { topology, layout } = need;
  const leaves = topology.leaves.filter((leaf) => leaf.usableCount > 0);
  if (leaves.length === 0) return `no topology domains at level: ${topology.levels[layout.level]}`;
  const fitting =
    layout.mode === 'required'
      ? room.tree.domainsAt(layout.level).reduce((most, domain) => Math.max(most, room.slices[domain]), 0)
      : room.totalSlices;
  const wanted = `${Math.floor(count / room.sliceSize)} ${room.sliceSize === 1 ? 'pod' : 'slice'}(s)`;
  const verdict =
    fitting === 0
      ? `topology "${topology.name}" doesn't allow to fit any of ${wanted}`
      : `topology "${topology.name}" allows to fit only ${fitting} out of ${wanted}`;
  const excluded = new Map<string, number>();
  for (const leaf of leaves) {
    const reason = exclusionOf(cluster, need, leaf);
    if (reason) excluded.set(reason, (excluded.get(reason) ?? 0) + 1);
  }
  const reasons = [...excluded].map(([reason, nodes]) => `${reason}: ${nodes}`).sort(compareText);
  return reasons.length === 0 ? verdict : `${verdict}. Total nodes: ${leaves.length}; excluded: ${reasons.join(', ')}`;
}
