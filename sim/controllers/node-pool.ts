import type { Cluster } from '../cluster/cluster.ts';
import { NodeTimers } from '../cluster/node-timers.ts';
import { samplerOf } from '../model/distribution.ts';
import { SECOND } from '../model/duration.ts';

/** Fails and repairs the nodes of the pools that have `failures`. Each node draws from a stream of its own. */
export class NodePoolFailures {
  readonly #cluster: Cluster;
  readonly #timers: NodeTimers;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#timers = new NodeTimers(cluster);
    cluster.watch({ nodeAdded: (node) => this.#begin(node) });
  }

  #begin(node: number): void {
    const cluster = this.#cluster;
    const { nodes, pods, engine, spec } = cluster;
    const failures = nodes.pool[node]?.failures;
    if (!failures) return;
    const random = engine.random(`failures/${spec.clusterName}/${nodes.name[node]}`);
    const [uptime, repairTime] = [samplerOf(failures.every, random), samplerOf(failures.repair, random)];
    const awaitFailure = () => this.#timers.set(node, engine.now + Math.max(SECOND, uptime()), 'background', fail);
    const fail = () => {
      // A node that a step has failed stays down until a step recovers it.
      const isOurs = nodes.isResponding[node] === 1;
      const holdsFiniteWork = pods.on(node).some((pod) => pods.duration(pod) !== Infinity);
      cluster.setResponding(node, false);
      this.#timers.set(node, engine.now + repairTime(), isOurs && holdsFiniteWork ? 'foreground' : 'background', () => {
        if (isOurs) cluster.setResponding(node, true);
        awaitFailure();
      });
    };
    awaitFailure();
  }
}
