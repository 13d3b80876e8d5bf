import type { Cluster } from '../cluster/cluster.ts';
import type { Peers } from '../cluster/peers.ts';
import { setAt } from '../engine/columns.ts';

interface Share<Value> {
  readonly key: string;
  readonly value: Value;
  users: number;
  /** Those that it was last acquired for. */
  peers: Peers | undefined;
}

/** Something that pods with the same key share, and that is disposed of when the last of them stops. */
export class SharedByPods<Value> {
  readonly #cluster: Cluster;
  readonly #dispose: (value: Value) => void;
  readonly #byKey = new Map<string, Share<Value>>();
  readonly #byPod: (Share<Value> | undefined)[] = [];
  readonly #bySlot: (Share<Value> | undefined)[] = [];

  constructor(cluster: Cluster, dispose: (value: Value) => void) {
    this.#cluster = cluster;
    this.#dispose = dispose;
  }

  of(pod: number): Value | undefined {
    return pod < this.#byPod.length ? this.#byPod[pod]?.value : undefined;
  }

  /** It replaces what the pod had under another key. Pass its `peers` if they are sure to have the same key. */
  acquire(pod: number, key: string, make: () => Value, peers?: Peers): Value {
    if (this.#byPod.length === 0) this.#watch();
    let share = this.#byKey.get(key);
    if (!share) {
      share = { key, value: make(), users: 0, peers };
      this.#byKey.set(key, share);
    }
    share.peers = peers;
    if (peers) {
      setAt(this.#bySlot, peers.slot, share);
    }
    return this.#attach(pod, share);
  }

  /** Acquires what one of the pod's peers did, if any has, which spares making the key. */
  follow(pod: number, peers: Peers): Value | undefined {
    const share = peers.slot < this.#bySlot.length ? this.#bySlot[peers.slot] : undefined;
    return share !== undefined && share.peers === peers ? this.#attach(pod, share) : undefined;
  }

  #watch(): void {
    const byPod = this.#byPod;
    this.#cluster.watch({
      podStopped: (pod) => this.#release(pod),
      podsDue: (due, count) => {
        let sum = 0;
        for (let next = 0; next < count; next++) if (due[next] < byPod.length) sum ^= byPod[due[next]]?.users ?? 0;
        this.#cluster.engine.prefetched = sum;
      },
    });
  }

  #attach(pod: number, share: Share<Value>): Value {
    while (this.#byPod.length <= pod) this.#byPod.push(undefined);
    if (this.#byPod[pod] !== share) {
      share.users++;
      this.#release(pod);
      this.#byPod[pod] = share;
    }
    return share.value;
  }

  #release(pod: number): void {
    const share = pod < this.#byPod.length ? this.#byPod[pod] : undefined;
    if (share === undefined) return;
    this.#byPod[pod] = undefined;
    if (--share.users > 0) return;
    if (share.peers && this.#bySlot[share.peers.slot] === share) this.#bySlot[share.peers.slot] = undefined;
    share.peers = undefined;
    this.#byKey.delete(share.key);
    this.#dispose(share.value);
  }
}
