import type { Cluster } from '../cluster/cluster.ts';
import type { Engine } from '../engine/engine.ts';
import { TokenBucket } from '../engine/token-bucket.ts';

const DEFAULT_CALLS_PER_SECOND = 20;
/** The default burst of 30 grows and shrinks with the rate. */
const BURST_SECONDS = 1.5;
const WORKERS = 5;
const MOST_CREATIONS_PER_TURN = 500;

interface Caller {
  requestSync(): void;
}

interface Turn {
  /** When the token that it waits for is there; NaN if it has not asked for one. */
  tokenAt: number;
  creations: number;
}

/** One controller's rate limit. While tokens are short, five objects take turns at them and the others queue. */
export class ApiClient {
  readonly #engine: Engine;
  readonly #bucket: TokenBucket;
  /** What a dump's objects seem to do as they are restored was done before. */
  readonly #restoredAt: number;
  readonly #turns = new Map<Caller, Turn>();
  readonly #queued = new Set<Caller>();

  constructor({ engine, world }: Cluster) {
    const perSecond = world.scenario.controlPlane.podCreationsPerSecond ?? DEFAULT_CALLS_PER_SECOND;
    this.#engine = engine;
    this.#restoredAt = world.scenario.snapshot ? 0 : -1;
    this.#bucket = new TokenBucket({ perSecond, burst: Math.max(1, perSecond * BURST_SECONDS) });
  }

  /** Other writes take effect at once, but use up tokens. */
  spend(calls: number): void {
    if (this.#engine.now > this.#restoredAt) this.#bucket.take(this.#engine.now, calls);
  }

  /** When the caller may create a pod: now, later (ask again then), or `Infinity` until it is told to sync. */
  permit(caller: Caller): number {
    const { now } = this.#engine;
    if (this.#turns.size === 0 && this.#bucket.nextAt(now) === now) return this.#bucket.take(now);
    if (this.#turns.get(caller)?.creations === MOST_CREATIONS_PER_TURN) this.leave(caller);
    const turn = this.#turns.get(caller) ?? this.#join(caller);
    if (!turn) return Infinity;
    if (Number.isNaN(turn.tokenAt)) turn.tokenAt = this.#bucket.take(now);
    if (turn.tokenAt > now) return turn.tokenAt;
    turn.tokenAt = Number.NaN;
    turn.creations++;
    return now;
  }

  /** The caller has nothing to create. */
  leave(caller: Caller): void {
    if (this.#turns.size === 0) return;
    this.#queued.delete(caller);
    if (!this.#turns.delete(caller)) return;
    const [next] = this.#queued;
    if (!next) return;
    this.#queued.delete(next);
    this.#join(next);
    next.requestSync();
  }

  #join(caller: Caller): Turn | undefined {
    if (this.#turns.size < WORKERS) this.#turns.set(caller, { tokenAt: Number.NaN, creations: 0 });
    else this.#queued.add(caller);
    return this.#turns.get(caller);
  }
}
