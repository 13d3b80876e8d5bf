import type { Cluster } from '../cluster/cluster.ts';
import { PodPhase } from '../cluster/pod-table.ts';
import { TokenBucket } from '../engine/token-bucket.ts';

const DEFAULT_RATE = { qps: 50, burst: 100 };

/** Reserves a pod's node at once, and binds it when the scheduler's API client has a token. */
export class Binder {
  readonly #cluster: Cluster;
  readonly #bucket: TokenBucket | undefined;

  constructor(cluster: Cluster) {
    const { bindsPerSecond } = cluster.world.scenario.controlPlane;
    const { qps, burst } = cluster.spec.scheduler?.clientConnection ?? {};
    const perSecond = bindsPerSecond ?? (qps || DEFAULT_RATE.qps);
    const scale = bindsPerSecond === undefined ? 1 : bindsPerSecond / DEFAULT_RATE.qps;
    const isLimited = perSecond > 0 && perSecond < Infinity;
    this.#cluster = cluster;
    this.#bucket = isLimited
      ? new TokenBucket({ perSecond, burst: burst || Math.max(1, scale * DEFAULT_RATE.burst) })
      : undefined;
  }

  assign(pod: number, node: number): void {
    const { engine, lifecycle } = this.#cluster;
    const time = this.#bucket?.take(engine.now) ?? engine.now;
    lifecycle.place(pod, node);
    if (time > engine.now) this.#bindAt(time, pod);
    else lifecycle.bind(pod);
  }

  #bindAt(time: number, pod: number): void {
    const { engine, lifecycle, pods } = this.#cluster;
    const sequence = pods.sequence(pod);
    engine.call(time, () => {
      if (pods.sequence(pod) === sequence && pods.phase[pod] === PodPhase.Binding) lifecycle.bind(pod);
    });
  }
}
