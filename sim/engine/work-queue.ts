import type { Engine, Task } from './engine.ts';

/** A controller's queue: each item that was added is synced once, in order, when the instant's events have fired. */
export class WorkQueue<Item> {
  readonly #items = new Set<Item>();
  readonly #task: Task;

  constructor(engine: Engine, phase: number, sync: (item: Item) => void) {
    this.#task = engine.task(phase, () => {
      let left = this.#items.size;
      for (const item of this.#items) {
        if (left-- === 0) break;
        this.#items.delete(item);
        sync(item);
      }
    });
  }

  add(item: Item): void {
    this.#items.add(item);
    this.#task.request();
  }

  delete(item: Item): void {
    if (this.#items.size > 0) this.#items.delete(item);
  }
}
