import TinyQueue from 'tinyqueue';

/** A priority queue for entries that mostly come in order, which then need no heap. */
export class Line<Entry> {
  readonly #order: (a: Entry, b: Entry) => number;
  #overtakers: TinyQueue<Entry> | undefined = undefined;
  /** From `#next` to `#end`. */
  readonly #inOrder: (Entry | undefined)[] = [undefined];
  #next = 0;
  #end = 0;

  constructor(order: (a: Entry, b: Entry) => number) {
    this.#order = order;
  }

  get isEmpty(): boolean {
    return this.#next === this.#end && (this.#overtakers === undefined || this.#overtakers.length === 0);
  }

  push(entry: Entry): void {
    const last = this.#end > this.#next ? this.#inOrder[this.#end - 1] : undefined;
    if (!last || this.#order(last, entry) < 0) this.#inOrder[this.#end++] = entry;
    else {
      this.#overtakers ??= new TinyQueue([], this.#order);
      this.#overtakers.push(entry);
    }
  }

  peek(): Entry | undefined {
    const entry = this.#next < this.#end ? this.#inOrder[this.#next] : undefined;
    const overtaker = this.#overtakers?.length ? this.#overtakers.peek() : undefined;
    return overtaker && (!entry || this.#order(overtaker, entry) < 0) ? overtaker : entry;
  }

  pop(): Entry | undefined {
    const entry = this.peek();
    const inOrder = this.#inOrder;
    if (this.#next === this.#end || entry !== inOrder[this.#next]) return this.#overtakers?.pop();
    inOrder[this.#next++] = undefined;
    const left = this.#end - this.#next;
    if (left > this.#next) return entry;
    for (let index = 0; index < left; index++) {
      inOrder[index] = inOrder[this.#next + index];
      inOrder[this.#next + index] = undefined;
    }
    this.#next = 0;
    this.#end = left;
    return entry;
  }

  /** In no order. */
  entries(): Entry[] {
    return [...this.#inOrder.filter((entry) => entry !== undefined), ...(this.#overtakers?.data ?? [])];
  }
}
