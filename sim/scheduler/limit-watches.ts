import type { CounterWaiter, DomainCounter } from './domain-counter.ts';
import type { DomainLimit } from './domain-limit.ts';

interface Watch extends CounterWaiter {
  readonly limits: readonly DomainLimit[];
}

/** Calls back for a waiter whenever a count changes in a way that could make one of its limits yield. */
export class LimitWatches<Waiter> {
  readonly #watches = new Map<Waiter, Watch>();
  readonly #wake: (waiter: Waiter) => void;

  constructor(wake: (waiter: Waiter) => void) {
    this.#wake = wake;
  }

  /** One that `getsFreedNodes` need not be told of limits that yield only there. */
  add(waiter: Waiter, limits: readonly DomainLimit[], getsFreedNodes: boolean): void {
    if (limits.length === 0) return;
    const mayYield = (limit: DomainLimit, counter: DomainCounter, change: number) =>
      limit.counter === counter && (change < 0 || !limit.rule.needsFewer) && !(getsFreedNodes && limit.isLocal);
    const watch: Watch = {
      limits,
      countChanged: (counter, change) => {
        if (limits.some((limit) => mayYield(limit, counter, change))) this.#wake(waiter);
      },
    };
    this.#watches.set(waiter, watch);
    for (const { counter } of limits) {
      counter.waiters ??= new Set();
      counter.waiters.add(watch);
    }
  }

  remove(waiter: Waiter): void {
    const watch = this.#watches.get(waiter);
    if (!watch) return;
    this.#watches.delete(waiter);
    for (const { counter } of watch.limits) counter.waiters?.delete(watch);
  }

  wakeAll(): void {
    for (const waiter of [...this.#watches.keys()]) this.#wake(waiter);
  }
}
