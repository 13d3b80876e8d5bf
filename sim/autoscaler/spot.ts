import type { Cluster } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import { Alarm } from '../engine/alarm.ts';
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
  readonly #timers = new Map<number, Alarm>();

  constructor(cluster: Cluster, budgets: DisruptionBudgets) {
    const { engine, spec } = cluster;
    this.#cluster = cluster;
    this.#budgets = budgets;
    for (const pool of spec.nodePools)
      if (pool.spot)
        this.#lifetimes.set(pool, samplerOf(pool.spot.every, engine.random(`spot/${spec.clusterName}/${pool.name}`)));
    cluster.watch({
      nodeAdded: (node) => this.#begin(node),
      nodeRemoved: (node) => {
        this.#timers.get(node)?.cancel();
        this.#timers.delete(node);
      },
    });
  }

  #begin(node: number): void {
    const cluster = this.#cluster;
    const pool = cluster.nodes.pool[node];
    const lifetime = this.#lifetimes.get(pool)?.();
    if (!pool?.spot || lifetime === undefined) return;
    const endsAt = cluster.engine.now + Math.max(SECOND, lifetime);
    this.#at(node, endsAt - pool.spot.notice, () => {
      setTaint(cluster, node, TAINT, true);
      evictTenants(cluster, this.#budgets, node, { disruption: DISRUPTION, longestGrace: endsAt - cluster.engine.now });
      this.#at(node, endsAt, () => terminate(cluster, node, DISRUPTION));
    });
  }

  #at(node: number, time: number, act: () => void): void {
    const timer = new Alarm(this.#cluster.engine, act, 'background');
    this.#timers.set(node, timer);
    timer.set(time);
  }
}
