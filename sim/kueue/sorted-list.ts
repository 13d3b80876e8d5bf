const WIDEST = 12;

/** A run of neighbouring items: a leaf holds them, any other block holds blocks. */
export class Block<Item, Note> {
  items: Item[] = [];
  children: Block<Item, Note>[] = [];
  size = 0;
  /** Meaningless while it is empty. */
  first: Item = this.items[0];
  /** Something the list's user found to hold for every item here. An insertion erases it. */
  note: Note | undefined = undefined;

  /** To be called when its items or children have changed. */
  findFirst(): void {
    if (this.size > 0) this.first = this.children.length > 0 ? this.children[0].first : this.items[0];
  }

  /** Moves the second half into a new block. */
  split(): Block<Item, Note> {
    const half = new Block<Item, Note>();
    half.items = this.items.splice(WIDEST / 2);
    half.children = this.children.splice(WIDEST / 2);
    half.size = half.children.reduce((size, child) => size + child.size, half.items.length);
    half.findFirst();
    this.size -= half.size;
    return half;
  }

  get isOverfull(): boolean {
    return this.items.length + this.children.length > WIDEST;
  }
}

/** A B-tree that knows each item's rank. No two items tie, and none changes its place in the order while it is here. */
export class SortedList<Item, Note> {
  root = new Block<Item, Note>();
  readonly #precedes: (a: Item, b: Item) => boolean;

  constructor(precedes: (a: Item, b: Item) => boolean) {
    this.#precedes = precedes;
  }

  get size(): number {
    return this.root.size;
  }

  at(rank: number): Item {
    let block = this.root;
    let rest = rank;
    while (block.children.length > 0) {
      let child = 0;
      for (; rest >= block.children[child].size; child++) rest -= block.children[child].size;
      block = block.children[child];
    }
    return block.items[rest];
  }

  /** Returns the item's rank. */
  insert(item: Item): number {
    const rank = this.#insert(this.root, item);
    if (this.root.isOverfull) {
      const root = new Block<Item, Note>();
      root.size = this.root.size;
      root.children = [this.root, this.root.split()];
      root.findFirst();
      this.root = root;
    }
    return rank;
  }

  /** Returns the rank that the item had. */
  remove(item: Item): number {
    const rank = this.#remove(this.root, item);
    while (this.root.children.length === 1) this.root = this.root.children[0];
    return rank;
  }

  #insert(block: Block<Item, Note>, item: Item): number {
    const { items, children } = block;
    block.size++;
    block.note = undefined;
    if (children.length === 0) {
      let rank = items.length;
      items.push(item);
      for (; rank > 0 && this.#precedes(item, items[rank - 1]); rank--) items[rank] = items[rank - 1];
      items[rank] = item;
      block.findFirst();
      return rank;
    }
    const index = this.#childFor(children, item);
    const child = children[index];
    const rank = sizeBefore(children, index) + this.#insert(child, item);
    if (child.isOverfull) children.splice(index + 1, 0, child.split());
    if (rank === 0) block.findFirst();
    return rank;
  }

  #remove(block: Block<Item, Note>, item: Item): number {
    const { items, children } = block;
    block.size--;
    if (children.length === 0) {
      const rank = items.indexOf(item);
      for (let i = rank + 1; i < items.length; i++) items[i - 1] = items[i];
      items.pop();
      block.findFirst();
      return rank;
    }
    const index = this.#childFor(children, item);
    const rank = sizeBefore(children, index) + this.#remove(children[index], item);
    if (children[index].size === 0) children.splice(index, 1);
    if (rank === 0) block.findFirst();
    return rank;
  }

  /** The last child that does not start after the item, or else the first. */
  #childFor(children: readonly Block<Item, Note>[], item: Item): number {
    let low = 0;
    let high = children.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#precedes(item, children[middle].first)) high = middle - 1;
      else low = middle;
    }
    return low;
  }
}

function sizeBefore(blocks: readonly { size: number }[], index: number): number {
  let size = 0;
  for (let i = 0; i < index; i++) size += blocks[i].size;
  return size;
}
