import type { Cluster } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { NodeTimers } from '../cluster/node-timers.ts';
import { samplerOf } from '../model/distribution.ts';
import { SECOND } from '../model/duration.ts';
import type { NodePool } from '../model/node.ts';
import { evictTenants, setTaint, terminate } from './node-removal.ts';

const TAINT = 'kubecast/spot-reclaim';
const DISRUPTION = 'SpotReclaim';

/** Takes back the nodes of spot pools. At the notice a node is drained, as the clouds' termination handlers do. */
export class SpotReclaim {
  readonly #cluster: Cluster;
  readonly #budgets: DisruptionBudgets;
  readonly #lifetimes = new Map<NodePool | undefined, () => number>();
  readonly #timers: NodeTimers;

  constructor(cluster: Cluster, budgets: DisruptionBudgets) {
    const { engine, spec } = cluster;
    this.#cluster = cluster;
    this.#budgets = budgets;
    for (const pool of spec.nodePools)
      if (pool.spot)
        this.#lifetimes.set(pool, samplerOf(pool.spot.every, engine.random(`spot/${spec.clusterName}/${pool.name}`)));
    this.#timers = new NodeTimers(cluster);
    cluster.watch({ nodeAdded: (node) => this.#begin(node) });
  }

  #begin(node: number): void {
    const cluster = this.#cluster;
    const pool = cluster.nodes.pool[node];
    const lifetime = this.#lifetimes.get(pool)?.();
    if (!pool?.spot || lifetime === undefined) return;
    const endsAt = cluster.engine.now + Math.max(SECOND, lifetime);
    this.#timers.set(node, endsAt - pool.spot.notice, 'background', () => {
      setTaint(cluster, node, TAINT, true);
      evictTenants(cluster, this.#budgets, node, { disruption: DISRUPTION, longestGrace: endsAt - cluster.engine.now });
      this.#timers.set(node, endsAt, 'background', () => terminate(cluster, node, DISRUPTION));
    });
  }
}
