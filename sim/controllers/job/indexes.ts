import TinyQueue from 'tinyqueue';

/** `1,3-5` as inclusive ranges. */
export function parseRanges(text = ''): [number, number][] {
  return text
    .split(',')
    .filter(Boolean)
    .map((range) => {
      const [first, last = first] = range.split('-').map(Number);
      return [first, last];
    });
}

export function formatRanges(indexes: Iterable<number>): string {
  const ranges: [number, number][] = [];
  for (const index of [...indexes].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && last[1] === index - 1) last[1] = index;
    else ranges.push([index, index]);
  }
  return ranges
    .map(([first, last]) => (first === last ? first : `${first}${last === first + 1 ? ',' : '-'}${last}`))
    .join();
}

/** Which completion indexes need a pod. The lowest comes first. */
export class Indexes {
  readonly succeeded = new Set<number>();
  readonly failed = new Set<number>();
  readonly #busy = new Set<number>();
  /** Those below `#untried` that have lost their pod. */
  readonly #vacant = new TinyQueue<number>();
  #untried = 0;

  /** The lowest index that needs a pod, if there is one below `limit`. It stays so until it is occupied. */
  next(limit: number): number | undefined {
    const vacant = this.#vacant;
    while (vacant.length > 0 && !this.#isOpen(vacant.data[0])) vacant.pop();
    while (!this.#isOpen(this.#untried)) this.#untried++;
    const index = vacant.peek() ?? this.#untried;
    return index < limit ? index : undefined;
  }

  occupy(index: number): void {
    this.#busy.add(index);
  }

  vacate(index: number): void {
    this.#busy.delete(index);
    if (index < this.#untried && this.#isOpen(index)) this.#vacant.push(index);
  }

  /** An elastic Job has shrunk. */
  truncate(limit: number): void {
    for (const ended of [this.succeeded, this.failed])
      for (const index of ended) if (index >= limit) ended.delete(index);
    this.#untried = 0;
    while (this.#vacant.length > 0) this.#vacant.pop();
  }

  #isOpen(index: number): boolean {
    return !this.#busy.has(index) && !this.succeeded.has(index) && !this.failed.has(index);
  }
}
