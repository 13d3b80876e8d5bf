import type { Cluster } from '../cluster/cluster.ts';
import { Alarm } from '../engine/alarm.ts';
import type { Urgency } from '../engine/engine.ts';
import { samplerOf } from '../model/distribution.ts';
import { SECOND } from '../model/duration.ts';

/** Fails and repairs the nodes of the pools that have `failures`. Each node draws from a stream of its own. */
export class NodePoolFailures {
  readonly #cluster: Cluster;
  readonly #timers = new Map<number, Alarm>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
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
    const { nodes, pods, engine, spec } = cluster;
    const failures = nodes.pool[node]?.failures;
    if (!failures) return;
    const random = engine.random(`failures/${spec.clusterName}/${nodes.name[node]}`);
    const [uptime, repairTime] = [samplerOf(failures.every, random), samplerOf(failures.repair, random)];
    const awaitFailure = () => this.#after(node, Math.max(SECOND, uptime()), 'background', fail);
    const fail = () => {
      // A node that a step has failed stays down until a step recovers it.
      const isOurs = nodes.isResponding[node] === 1;
      const holdsFiniteWork = pods.on(nodes, node).some((pod) => pods.duration(pod) !== Infinity);
      cluster.setResponding(node, false);
      this.#after(node, repairTime(), isOurs && holdsFiniteWork ? 'foreground' : 'background', () => {
        if (isOurs) cluster.setResponding(node, true);
        awaitFailure();
      });
    };
    awaitFailure();
  }

  #after(node: number, delay: number, urgency: Urgency, act: () => void): void {
    const { engine } = this.#cluster;
    const timer = new Alarm(engine, act, urgency);
    this.#timers.set(node, timer);
    timer.set(engine.now + delay);
  }
}
