/** Counts from this one up share a bit. */
const LARGE = 30;
const NONE = 2 ** 31 - 1;

function bitOf(count: number): number {
  return 1 << Math.max(0, Math.min(count, LARGE));
}

/**
 * Finds the entries with the smallest counts without a scan: a binary tree in which each node has one bit for every
 * count that occurs beneath it, and the least of the large counts there.
 */
export class CountIndex {
  readonly #counts: Int32Array;
  /** From an entry to its node. */
  readonly #offset: number;
  readonly #width: number;
  readonly #masks: Int32Array;
  readonly #leastLarge: Int32Array;

  /** Covers `counts` from `start` up to `end`. Call `update` after changing one. */
  constructor(counts: Int32Array, start: number, end: number) {
    const width = 1 << (32 - Math.clz32(end - start));
    const masks = new Int32Array(2 * width);
    const leastLarge = new Int32Array(2 * width).fill(NONE);
    const offset = width - start;
    for (let entry = start; entry < end; entry++) {
      masks[entry + offset] = bitOf(counts[entry]);
      if (counts[entry] >= LARGE) leastLarge[entry + offset] = counts[entry];
    }
    for (let node = width - 1; node > 0; node--) {
      masks[node] = masks[2 * node] | masks[2 * node + 1];
      leastLarge[node] = Math.min(leastLarge[2 * node], leastLarge[2 * node + 1]);
    }
    this.#counts = counts;
    this.#offset = offset;
    this.#width = width;
    this.#masks = masks;
    this.#leastLarge = leastLarge;
  }

  update(entry: number): void {
    const masks = this.#masks;
    const leastLarge = this.#leastLarge;
    const count = this.#counts[entry];
    const first = entry + this.#offset;
    const wasLarge = masks[first] === 1 << LARGE;
    let mask = bitOf(count);
    for (let node = first; node > 0 && masks[node] !== mask; node >>= 1) {
      masks[node] = mask;
      mask |= masks[node ^ 1];
    }
    if (!wasLarge && count < LARGE) return;
    let least = count < LARGE ? NONE : count;
    for (let node = first; node > 0 && leastLarge[node] !== least; node >>= 1) {
      leastLarge[node] = least;
      least = Math.min(least, leastLarge[node ^ 1]);
    }
  }

  /**
   * The entries whose counts are at least `least`, by count and then position, until they add up to `total`. If that
   * takes more than one large entry, all the large ones come, in any order.
   */
  smallest(least: number, total: number): number[] {
    const found: number[] = [];
    let missing = total;
    let present = this.#masks[1] & (-1 << Math.min(least, LARGE));
    while (present !== 0 && missing > 0) {
      const bit = present & -present;
      present ^= bit;
      const count = 31 - Math.clz32(bit);
      const before = found.length;
      if (count < LARGE) this.#collect(1, bit, found, before + Math.ceil(missing / count));
      else if (this.#leastLarge[1] >= Math.max(least, missing)) found.push(this.#firstLeastLarge());
      else this.#collect(1, bit, found, Infinity);
      missing -= (found.length - before) * count;
    }
    return found;
  }

  #firstLeastLarge(): number {
    const leastLarge = this.#leastLarge;
    let node = 1;
    while (node < this.#width) node = 2 * node + (leastLarge[2 * node] === leastLarge[1] ? 0 : 1);
    return node - this.#offset;
  }

  #collect(node: number, bit: number, found: number[], most: number): void {
    if ((this.#masks[node] & bit) === 0) return;
    if (node >= this.#width) {
      found.push(node - this.#offset);
      return;
    }
    this.#collect(2 * node, bit, found, most);
    if (found.length < most) this.#collect(2 * node + 1, bit, found, most);
  }
}
