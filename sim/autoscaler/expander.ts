import { amountIn, CPU, MEMORY } from '../cluster/resources.ts';
import type { Random } from '../engine/random.ts';
import type { NodeGroup, Option, PlannedNode } from './node-group.ts';
import type { Need } from './packing.ts';

/** The unused share of the new nodes' cpu, plus that of their memory. */
function waste({ group, nodes, placements }: Option): number {
  const unused = (resource: number) => {
    const used = placements.reduce((sum, { need, count }) => sum + count * amountIn(need.shape.requests, resource), 0);
    return 1 - used / (nodes.length * group.allocatable[resource] || 1);
  };
  return unused(CPU) + unused(MEMORY);
}

function least<Item>(items: readonly Item[], measure: (item: Item) => number): Item[] {
  const measures = items.map(measure);
  const lowest = Math.min(...measures);
  return items.filter((_, at) => measures[at] === lowest);
}

/** Chooses the pool to grow: by the `priority` expander, then by `least-waste`, then at random. */
export function bestOption<Of extends Need>(
  groups: readonly NodeGroup[],
  needs: readonly Of[],
  random: Random,
  planned?: readonly PlannedNode[],
): Option<Of> | undefined {
  const options = groups.map((group) => group.estimate(needs, planned)).filter(({ nodes }) => nodes.length > 0);
  const preferred = least(options, ({ group }) => -(group.pool.autoscale?.priority ?? 0));
  const best = least(preferred, waste);
  return best.length > 1 ? best[Math.floor(random() * best.length)] : best.at(0);
}
