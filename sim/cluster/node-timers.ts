import { Alarm } from '../engine/alarm.ts';
import type { Urgency } from '../engine/engine.ts';
import type { Cluster } from './cluster.ts';

/** One timer for each node, which goes when its node does. */
export class NodeTimers {
  readonly #cluster: Cluster;
  readonly #alarms = new Map<number, Alarm>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    cluster.watch({
      nodeRemoved: (node) => {
        this.#alarms.get(node)?.cancel();
        this.#alarms.delete(node);
      },
    });
  }

  /** The node's last timer must have fired. */
  set(node: number, time: number, urgency: Urgency, act: () => void): void {
    const alarm = new Alarm(this.#cluster.engine, act, urgency);
    this.#alarms.set(node, alarm);
    alarm.set(time);
  }
}
