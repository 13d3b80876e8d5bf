/** Counts from this one up are not told apart. */
const MANY = 30;

/**
 * Finds the entries with the smallest counts without a scan: a binary tree in which each node has one bit for every
 * count that occurs beneath it.
 */
export class CountIndex {
  readonly #counts: Int32Array;
  readonly #start: number;
  readonly #width: number;
  readonly #masks: Int32Array;

  /** Covers `counts` from `start` up to `end`. Call `update` after changing one. */
  constructor(counts: Int32Array, start: number, end: number) {
    const width = 1 << (32 - Math.clz32(end - start));
    const masks = new Int32Array(2 * width);
    for (let entry = start; entry < end; entry++) masks[width + entry - start] = 1 << Math.min(counts[entry], MANY);
    for (let node = width - 1; node > 0; node--) masks[node] = masks[2 * node] | masks[2 * node + 1];
    this.#counts = counts;
    this.#start = start;
    this.#width = width;
    this.#masks = masks;
  }

  update(entry: number): void {
    const masks = this.#masks;
    let mask = 1 << Math.min(this.#counts[entry], MANY);
    for (let node = this.#width + entry - this.#start; node > 0 && masks[node] !== mask; node >>= 1) {
      masks[node] = mask;
      mask |= masks[node ^ 1];
    }
  }

  /**
   * The entries whose counts are at least `least`, by count and then position, until they add up to `total`. The large
   * counts come all together, if they are needed.
   */
  smallest(least: number, total: number): number[] {
    const found: number[] = [];
    let missing = total;
    let present = this.#masks[1] & (-1 << Math.min(least, MANY));
    while (present !== 0 && missing > 0) {
      const bit = present & -present;
      present ^= bit;
      const count = 31 - Math.clz32(bit);
      const before = found.length;
      this.#collect(1, bit, found, count === MANY ? Infinity : before + Math.ceil(missing / count));
      missing -= (found.length - before) * count;
    }
    return found;
  }

  #collect(node: number, bit: number, found: number[], most: number): void {
    if ((this.#masks[node] & bit) === 0) return;
    if (node >= this.#width) {
      found.push(node - this.#width + this.#start);
      return;
    }
    this.#collect(2 * node, bit, found, most);
    if (found.length < most) this.#collect(2 * node + 1, bit, found, most);
  }
}
