import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { DAY, MILLISECOND } from '../model/duration.ts';

const ROUNDS_ALLOWED = 3;
const PODS_UNTIL_DAMPED = 1000;
const DELAY_PER_POD = 10 * MILLISECOND;

/**
 * One owner's run of pods that never had a chance, which Kubernetes would replace for ever. Past the first thousand,
 * each round lasts a little longer than the last, so that a simulated year costs less than 100,000 rounds.
 */
export class FutileLoop {
  /** No pod is to be created before then. */
  heldUntil = 0;
  #lostPods = 0;
  #lastLossAt = 0;

  /** `size` is how many pods the owner has, and `fate` what happens to them. */
  count(cluster: Cluster, owner: ApiObject, pod: number, size: number, fate: string): void {
    const { now } = cluster.engine;
    if (now - this.#lastLossAt > DAY) this.#lostPods = 0;
    this.#lastLossAt = now;
    this.#lostPods++;
    const excess = this.#lostPods - ROUNDS_ALLOWED * size - PODS_UNTIL_DAMPED;
    const nextRound = cluster.pods.createdAt(pod) + excess * DELAY_PER_POD;
    if (excess <= 0 || nextRound <= now) return;
    const { kind, namespace, name } = owner.owner ?? owner;
    if (this.heldUntil === 0)
      cluster.warn(
        `${kind} ${namespace}/${name} would replace its pods for ever, as they are ${fate}. It was slowed down after ${PODS_UNTIL_DAMPED} pods, so it has fewer pods and more downtime than in a real cluster.`,
      );
    this.heldUntil = Math.max(this.heldUntil, nextRound);
  }
}
