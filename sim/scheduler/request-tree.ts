/** Something that waits for room. */
export interface Requester {
  readonly request: Float64Array;
  /** Where a `RequestTree` holds it. */
  leaf: Branch<this> | undefined;
}

export class Branch<Item> {
  size = 0;
  /** The first of everything below, in queue order. */
  first: Item | undefined = undefined;
  items: Item[] = [];
  low: Branch<Item> | undefined = undefined;
  high: Branch<Item> | undefined = undefined;
  resource = 0;
  boundary = 0;
  readonly parent: Branch<Item> | undefined;
  /** The smallest request below, resource by resource. */
  readonly least: number[];

  constructor(parent: Branch<Item> | undefined, width: number) {
    this.parent = parent;
    this.least = new Array(width).fill(Infinity);
  }
}

const LEAF_SIZE = 4;
const MOST_IMBALANCE = 0.75;

/**
 * A k-d tree over request vectors. It finds the first item, in queue order, that some room could hold, without walking
 * those that it could not. Lopsided branches are rebuilt.
 */
export class RequestTree<Item extends Requester> {
  readonly #resources: readonly number[];
  readonly #precedes: (a: Item, b: Item) => boolean;
  readonly #root: Branch<Item>;

  /** Only `resources` are compared. */
  constructor(resources: readonly number[], precedes: (a: Item, b: Item) => boolean) {
    this.#resources = resources;
    this.#precedes = precedes;
    this.#root = new Branch(undefined, resources.length);
  }

  add(item: Item): void {
    let branch = this.#root;
    while (branch.low && branch.high) {
      const side = item.request[branch.resource] - branch.boundary || branch.low.size - branch.high.size;
      branch = side < 0 ? branch.low : branch.high;
    }
    branch.items.push(item);
    item.leaf = branch;
    this.#repair(branch);
  }

  remove(item: Item): void {
    const { leaf } = item;
    if (!leaf) return;
    leaf.items.splice(leaf.items.indexOf(item), 1);
    item.leaf = undefined;
    this.#repair(leaf);
  }

  /** Call when an item's place in the queue has changed. */
  reorder(item: Item): void {
    for (let branch = item.leaf; branch; branch = branch.parent) this.#findFirst(branch);
  }

  mayPrecede(rival: Item | undefined): boolean {
    const { first } = this.#root;
    return first !== undefined && (!rival || this.#precedes(first, rival));
  }

  /** The first item that one of the rooms holds, if it precedes `rival`; otherwise `rival`. */
  firstWithin(rooms: readonly ArrayLike<number>[], rival: Item | undefined): Item | undefined {
    let best = rival;
    for (const room of rooms) best = this.#search(this.#root, room, best);
    return best;
  }

  #search(branch: Branch<Item>, room: ArrayLike<number>, rival: Item | undefined): Item | undefined {
    const { first, least, low, high } = branch;
    if (!first || (rival && !this.#precedes(first, rival))) return rival;
    const resources = this.#resources;
    for (let index = 0; index < resources.length; index++) if (least[index] > room[resources[index]]) return rival;
    if (this.#fits(first, room)) return first;
    if (low && high) {
      // Starting on the side that has the first item prunes more of the other.
      const isLowFirst = low.first === first;
      return this.#search(isLowFirst ? high : low, room, this.#search(isLowFirst ? low : high, room, rival));
    }
    let best = rival;
    for (const item of branch.items) if (this.#fits(item, room) && (!best || this.#precedes(item, best))) best = item;
    return best;
  }

  #fits({ request }: Item, room: ArrayLike<number>): boolean {
    const resources = this.#resources;
    for (let index = 0; index < resources.length; index++)
      if (request[resources[index]] > room[resources[index]]) return false;
    return true;
  }

  #repair(leaf: Branch<Item>): void {
    let lopsided: Branch<Item> | undefined;
    for (let branch: Branch<Item> | undefined = leaf; branch; branch = branch.parent) {
      this.#summarize(branch);
      const heavier = branch.low && branch.high ? Math.max(branch.low.size, branch.high.size) : branch.size;
      if (heavier > MOST_IMBALANCE * branch.size + LEAF_SIZE / 2) lopsided = branch;
    }
    if (lopsided) this.#build(lopsided, itemsUnder(lopsided));
  }

  #build(branch: Branch<Item>, items: Item[]): void {
    const isLeaf = items.length <= LEAF_SIZE;
    branch.items = isLeaf ? items : [];
    branch.low = isLeaf ? undefined : new Branch(branch, this.#resources.length);
    branch.high = isLeaf ? undefined : new Branch(branch, this.#resources.length);
    if (branch.low && branch.high) {
      const resource = this.#nextResource(items, branch.parent?.resource);
      const middle = items.length >> 1;
      items.sort((a, b) => a.request[resource] - b.request[resource]);
      branch.resource = resource;
      branch.boundary = items[middle].request[resource];
      this.#build(branch.low, items.slice(0, middle));
      this.#build(branch.high, items.slice(middle));
    } else for (const item of items) item.leaf = branch;
    this.#summarize(branch);
  }

  /** Takes the resources in turn, passing over those in which all items are alike. */
  #nextResource(items: Item[], previous = -1): number {
    const varying = this.#resources.filter((resource) =>
      items.some((item) => item.request[resource] !== items[0].request[resource]),
    );
    return varying.find((resource) => resource > previous) ?? varying[0] ?? 0;
  }

  #summarize(branch: Branch<Item>): void {
    const { low, high, items, least } = branch;
    branch.size = low && high ? low.size + high.size : items.length;
    for (let index = 0; index < least.length; index++) {
      least[index] = low && high ? Math.min(low.least[index], high.least[index]) : Infinity;
      for (const { request } of items) least[index] = Math.min(least[index], request[this.#resources[index]]);
    }
    this.#findFirst(branch);
  }

  #findFirst(branch: Branch<Item>): void {
    let first = branch.low?.first;
    const other = branch.high?.first;
    if (other && (!first || this.#precedes(other, first))) first = other;
    for (const item of branch.items) if (!first || this.#precedes(item, first)) first = item;
    branch.first = first;
  }
}

function itemsUnder<Item>({ low, high, items }: Branch<Item>): Item[] {
  return low && high ? itemsUnder(low).concat(itemsUnder(high)) : items;
}
