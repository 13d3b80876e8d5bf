import type { Cluster } from '../cluster/cluster.ts';
import type { Peers } from '../cluster/peers.ts';
import { grown, setAt } from '../engine/columns.ts';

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
  /** By pod, whether it has one. Most have none, and this stays in the processor's cache. */
  #hasShare = new Uint8Array(0);
  readonly #bySlot: (Share<Value> | undefined)[] = [];

  constructor(cluster: Cluster, dispose: (value: Value) => void) {
    this.#cluster = cluster;
    this.#dispose = dispose;
  }

  of(pod: number): Value | undefined {
    return this.#shareOf(pod)?.value;
  }

  #shareOf(pod: number): Share<Value> | undefined {
    return pod < this.#hasShare.length && this.#hasShare[pod] === 1 ? this.#byPod[pod] : undefined;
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
    if (peers) setAt(this.#bySlot, peers.slot, share);
    return this.#attach(pod, share);
  }

  /** Acquires what one of the pod's peers did, if any has, which spares making the key. */
  follow(pod: number, peers: Peers): Value | undefined {
    const share = peers.slot < this.#bySlot.length ? this.#bySlot[peers.slot] : undefined;
    return share !== undefined && share.peers === peers ? this.#attach(pod, share) : undefined;
  }

  #watch(): void {
    this.#cluster.watch({
      podStopped: (pod) => this.#release(pod),
      podsDue: (due, count) => {
        let sum = 0;
        for (let next = 0; next < count; next++) sum ^= this.#shareOf(due[next])?.users ?? 0;
        this.#cluster.engine.prefetched = sum;
      },
    });
  }

  #attach(pod: number, share: Share<Value>): Value {
    if (this.#shareOf(pod) !== share) {
      share.users++;
      this.#release(pod);
      if (pod >= this.#hasShare.length) this.#hasShare = grown(this.#hasShare, this.#cluster.pods.capacity);
      this.#hasShare[pod] = 1;
      setAt(this.#byPod, pod, share);
    }
    return share.value;
  }

  #release(pod: number): void {
    const share = this.#shareOf(pod);
    if (share === undefined) return;
    this.#hasShare[pod] = 0;
    this.#byPod[pod] = undefined;
    if (--share.users > 0) return;
    if (share.peers && this.#bySlot[share.peers.slot] === share) this.#bySlot[share.peers.slot] = undefined;
    share.peers = undefined;
    this.#byKey.delete(share.key);
    this.#dispose(share.value);
  }
}
