import { DOUBLE_ZERO } from '../engine/double-zero.ts';

export const NO_ROW = -1;

/** Something that waits for room. */
export interface Requester {
  readonly request: Float64Array;
  /** Its place among those of equal priority: see `byArrival`. */
  readonly head: { readonly since: number; readonly sequence: number };
  /** Where a `RequestTree` holds it, or `NO_ROW`. */
  leaf: number;
}

/** The fields of a row, which is a leaf if its size is 1. `FIRST` is the leaf below it that is first in the queue. */
const PARENT = 0;
const SIZE = 1;
const FIRST = 2;
/** A branch's. */
const LOW = 3;
const HIGH = 4;
const AXIS = 5;
const BOUNDARY = 6;
/** A leaf's. */
const SINCE = 5;
const SEQUENCE = 6;
/** From here on, the smallest request below, axis by axis. */
const LEAST = 7;

const MOST_IMBALANCE = 0.75;
const SLACK = 4;
const MEDIAN_SAMPLE = 63;

/**
 * A k-d tree over request vectors. It finds the first item, in queue order, that some room could hold, without walking
 * those that it could not. Lopsided branches are rebuilt. All is in one array of numbers, in which a row is named by
 * its offset, so that a step costs one cache miss.
 */
export class RequestTree<Item extends Requester> {
  /** The resource of each axis. */
  readonly #resources: readonly number[];
  readonly #order: ((a: Item, b: Item) => number) | undefined;
  /** With no resources there is still one axis, on which all is 0. */
  readonly #stride: number;
  readonly #rows: number[] = [];
  readonly #items: (Item | undefined)[] = [];
  #root = NO_ROW;
  /** Unused rows are chained through `PARENT`. */
  #unused = NO_ROW;

  /** Only `resources` are compared. Without an order, items go by arrival. */
  constructor(resources: readonly number[], order?: (a: Item, b: Item) => number) {
    this.#resources = resources;
    this.#order = order;
    this.#stride = LEAST + Math.max(1, resources.length);
  }

  get isEmpty(): boolean {
    return this.#root === NO_ROW;
  }

  get first(): Item | undefined {
    return this.#root === NO_ROW ? undefined : this.#itemAt(this.#rows[this.#root + FIRST]);
  }

  add(item: Item): void {
    const rows = this.#rows;
    const leaf = this.#leafFor(item);
    let parent = NO_ROW;
    let lopsided = NO_ROW;
    let row = this.#root;
    while (row !== NO_ROW && rows[row + SIZE] > 1) {
      const low = rows[row + LOW];
      const high = rows[row + HIGH];
      const side = rows[leaf + LEAST + rows[row + AXIS]] - rows[row + BOUNDARY] || rows[low + SIZE] - rows[high + SIZE];
      rows[row + SIZE]++;
      this.#summarize(row, row, leaf);
      parent = row;
      row = side < 0 ? low : high;
      if (lopsided === NO_ROW && rows[row + SIZE] > MOST_IMBALANCE * rows[parent + SIZE] + SLACK) lopsided = parent;
    }
    this.#replace(parent, row, row === NO_ROW ? leaf : this.#pair(row, leaf, parent));
    if (lopsided === NO_ROW) return;
    const above = rows[lopsided + PARENT];
    this.#replace(above, lopsided, this.#build(this.#dismantle(lopsided, []), above));
  }

  remove(item: Item): void {
    const rows = this.#rows;
    const { leaf } = item;
    if (leaf === NO_ROW) return;
    const parent = rows[leaf + PARENT];
    item.leaf = NO_ROW;
    if (parent === NO_ROW) this.#root = NO_ROW;
    else {
      const above = rows[parent + PARENT];
      this.#replace(above, parent, rows[parent + (rows[parent + LOW] === leaf ? HIGH : LOW)]);
      this.#free(parent);
      let isStale = true;
      for (let row = above; row !== NO_ROW; row = rows[row + PARENT]) {
        rows[row + SIZE]--;
        isStale &&= this.#restsOn(row, leaf);
        if (isStale) this.#summarize(row, rows[row + LOW], rows[row + HIGH]);
      }
    }
    this.#items[leaf / this.#stride] = undefined;
    this.#free(leaf);
  }

  /** Call when an item's place in the queue has changed. */
  reorder({ leaf, head }: Item): void {
    const rows = this.#rows;
    if (leaf === NO_ROW) return;
    rows[leaf + SINCE] = head.since;
    rows[leaf + SEQUENCE] = head.sequence;
    for (let row = rows[leaf + PARENT] | 0; row !== NO_ROW; row = rows[row + PARENT] | 0)
      rows[row + FIRST] = this.#firstOf(rows[row + LOW], rows[row + HIGH]);
  }

  /** The first item that one of the first `count` rooms, which are by resource, holds. */
  firstWithin(rooms: readonly Float64Array[], count = rooms.length): Item | undefined {
    let best = NO_ROW;
    if (this.#root !== NO_ROW)
      for (let index = 0; index < count; index++) best = this.#search(this.#root, rooms[index], best);
    return best === NO_ROW ? undefined : this.#itemAt(best);
  }

  #search(row: number, room: Float64Array, rival: number): number {
    const rows = this.#rows;
    const first = rows[row + FIRST] | 0;
    if (!this.#fits(row, room) || (rival !== NO_ROW && !this.#precedes(first, rival))) return rival;
    if (this.#fits(first, room)) return first;
    const low = rows[row + LOW] | 0;
    const high = rows[row + HIGH] | 0;
    // Larger items have waited longer, so one that is found among them prunes more of the rest.
    return this.#search(low, room, this.#search(high, room, rival));
  }

  #fits(row: number, room: Float64Array): boolean {
    const resources = this.#resources;
    for (let axis = 0; axis < resources.length; axis++)
      if (this.#rows[row + LEAST + axis] > room[resources[axis]]) return false;
    return true;
  }

  #precedes(a: number, b: number): boolean {
    const rows = this.#rows;
    if (this.#order !== undefined) return this.#precedesByOrder(a, b, this.#order);
    const gap = rows[a + SINCE] - rows[b + SINCE];
    return gap === 0 ? rows[a + SEQUENCE] < rows[b + SEQUENCE] : gap < 0;
  }

  #precedesByOrder(a: number, b: number, order: (a: Item, b: Item) => number): boolean {
    const one = this.#itemAt(a);
    const other = this.#itemAt(b);
    return one !== undefined && other !== undefined && order(one, other) < 0;
  }

  #firstOf(a: number, b: number): number {
    const one = this.#rows[(a | 0) + FIRST] | 0;
    const other = this.#rows[(b | 0) + FIRST] | 0;
    return this.#precedes(other, one) ? other : one;
  }

  /** Gives a branch the first item and the least requests of two rows. */
  #summarize(branch: number, a: number, b: number): void {
    const rows = this.#rows;
    rows[branch + FIRST] = this.#firstOf(a, b);
    for (let at = LEAST; at < LEAST + this.#resources.length; at++)
      rows[branch + at] = Math.min(rows[a + at], rows[b + at]);
  }

  /** Whether a branch's summary may change without the leaf. If not, those above it cannot either. */
  #restsOn(branch: number, leaf: number): boolean {
    const rows = this.#rows;
    const low = rows[branch + LOW];
    const high = rows[branch + HIGH];
    for (let at = LEAST; at < LEAST + this.#resources.length; at++)
      if (rows[branch + at] < rows[low + at] && rows[branch + at] < rows[high + at]) return true;
    return rows[branch + FIRST] === leaf;
  }

  #replace(parent: number, child: number, successor: number): void {
    this.#rows[successor + PARENT] = parent;
    if (parent === NO_ROW) this.#root = successor;
    else this.#rows[parent + (this.#rows[parent + LOW] === child ? LOW : HIGH)] = successor;
  }

  /** Frees the branches from a row down, and adds its leaves to the list. */
  #dismantle(row: number, leaves: number[]): number[] {
    const rows = this.#rows;
    if (rows[row + SIZE] === 1) leaves.push(row);
    else {
      this.#dismantle(rows[row + HIGH], this.#dismantle(rows[row + LOW], leaves));
      this.#free(row);
    }
    return leaves;
  }

  #build(leaves: readonly number[], parent: number): number {
    if (leaves.length === 1) return leaves[0];
    const rows = this.#rows;
    const row = this.#newRow();
    const axis = this.#nextAxis(leaves, parent === NO_ROW ? -1 : rows[parent + AXIS]);
    const boundary = this.#median(leaves, axis);
    const low: number[] = [];
    const high: number[] = [];
    for (const leaf of leaves)
      if (rows[leaf + LEAST + axis] !== boundary) (rows[leaf + LEAST + axis] < boundary ? low : high).push(leaf);
    for (const leaf of leaves)
      if (rows[leaf + LEAST + axis] === boundary) (low.length < high.length ? low : high).push(leaf);
    rows[row + AXIS] = axis;
    return this.#branch(row, boundary, this.#build(low, row), this.#build(high, row));
  }

  /** `#build` for two leaves, as every addition needs it. */
  #pair(a: number, b: number, parent: number): number {
    const rows = this.#rows;
    const row = this.#newRow();
    const axis = this.#nextAxis([a, b], parent === NO_ROW ? -1 : rows[parent + AXIS]);
    const one = rows[a + LEAST + axis];
    const other = rows[b + LEAST + axis];
    rows[row + AXIS] = axis;
    return this.#branch(row, (one + other) / 2, one < other ? a : b, one < other ? b : a);
  }

  #branch(row: number, boundary: number, low: number, high: number): number {
    const rows = this.#rows;
    rows[row + SIZE] = rows[low + SIZE] + rows[high + SIZE];
    rows[row + BOUNDARY] = boundary;
    rows[row + LOW] = low;
    rows[row + HIGH] = high;
    rows[low + PARENT] = rows[high + PARENT] = row;
    this.#summarize(row, low, high);
    return row;
  }

  /** Takes the axes in turn, passing over those on which all leaves are alike. */
  #nextAxis(leaves: readonly number[], previous: number): number {
    const rows = this.#rows;
    for (let step = 1; step <= this.#resources.length; step++) {
      const axis = (previous + step) % this.#resources.length;
      for (const leaf of leaves) if (rows[leaf + LEAST + axis] !== rows[leaves[0] + LEAST + axis]) return axis;
    }
    return 0;
  }

  #median(leaves: readonly number[], axis: number): number {
    const rows = this.#rows;
    const step = Math.ceil(leaves.length / MEDIAN_SAMPLE);
    const sample = [];
    for (let index = 0; index < leaves.length; index += step) sample.push(rows[leaves[index] + LEAST + axis]);
    return sample.sort((a, b) => a - b)[sample.length >> 1];
  }

  #leafFor(item: Item): number {
    const rows = this.#rows;
    const leaf = this.#newRow();
    rows[leaf + PARENT] = NO_ROW;
    rows[leaf + SIZE] = 1;
    rows[leaf + FIRST] = item.leaf = leaf;
    this.#items[leaf / this.#stride] = item;
    for (let axis = 0; axis < this.#resources.length; axis++)
      rows[leaf + LEAST + axis] = item.request[this.#resources[axis]];
    this.reorder(item);
    return leaf;
  }

  #itemAt(leaf: number): Item | undefined {
    return this.#items[leaf / this.#stride];
  }

  #newRow(): number {
    const row = this.#unused;
    if (row !== NO_ROW) {
      this.#unused = this.#rows[row + PARENT] | 0;
      return row;
    }
    for (let field = 0; field < this.#stride; field++) this.#rows[this.#rows.length] = DOUBLE_ZERO;
    this.#items[this.#items.length] = undefined;
    return this.#rows.length - this.#stride;
  }

  #free(row: number): void {
    this.#rows[row + PARENT] = this.#unused;
    this.#unused = row | 0;
  }
}
