import type { Cluster } from '../cluster/cluster.ts';

interface Share<Value> {
  readonly key: string;
  readonly value: Value;
  users: number;
}

/** Something that pods with the same key share, and that is disposed of when the last of them stops. */
export class SharedByPods<Value> {
  readonly #cluster: Cluster;
  readonly #dispose: (value: Value) => void;
  readonly #byKey = new Map<string, Share<Value>>();
  readonly #byPod: (Share<Value> | undefined)[] = [];

  constructor(cluster: Cluster, dispose: (value: Value) => void) {
    this.#cluster = cluster;
    this.#dispose = dispose;
  }

  of(pod: number): Value | undefined {
    return pod < this.#byPod.length ? this.#byPod[pod]?.value : undefined;
  }

  /** It replaces what the pod had under another key. */
  acquire(pod: number, key: string, make: () => Value): Value {
    if (this.#byPod.length === 0) this.#cluster.watch({ podStopped: (stopped) => this.#release(stopped) });
    while (this.#byPod.length <= pod) this.#byPod.push(undefined);
    let share = this.#byKey.get(key);
    if (!share) {
      share = { key, value: make(), users: 0 };
      this.#byKey.set(key, share);
    }
    share.users++;
    this.#release(pod);
    this.#byPod[pod] = share;
    return share.value;
  }

  #release(pod: number): void {
    const share = pod < this.#byPod.length ? this.#byPod[pod] : undefined;
    if (!share) return;
    this.#byPod[pod] = undefined;
    if (--share.users > 0) return;
    this.#byKey.delete(share.key);
    this.#dispose(share.value);
  }
}
