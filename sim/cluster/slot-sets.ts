import { grown } from '../engine/columns.ts';

/** The fields of a link. */
const SLOT = 0;
const NEXT = 1;
const PREVIOUS = 2;
const NEXT_OF_SLOT = 3;
const FIELDS = 4;
/** The first link is never used, so that a new column holds empty lists. */
const END = 0;
const NONE: readonly never[] = [];

/** Only its `SlotSets` changes it. */
export class SlotSet {
  size = 0;
  firstLink = END;
}

/**
 * Which slots, such as the rows of pods, are in which sets. They are links in one shared column, since a `Set` for each
 * Job keeps the collector busy.
 */
export class SlotSets<Type extends SlotSet> {
  #links = new Int32Array(16 * FIELDS);
  /** By link. */
  readonly #sets: (Type | undefined)[] = [undefined];
  /** By slot. */
  #newestLink = new Int32Array(16);
  #firstUnused = END;

  /** The slot's sets, in no order. */
  of(slot: number): readonly Type[] {
    let sets: Type[] | undefined;
    for (let link = this.#newestOf(slot); link !== END; link = this.#links[link * FIELDS + NEXT_OF_SLOT]) {
      const set = this.#sets[link];
      if (set && sets) sets.push(set);
      else if (set) sets = [set];
    }
    return sets ?? NONE;
  }

  /** In no order. */
  slotsIn(set: Type): number[] {
    const slots = [];
    for (let link = set.firstLink; link !== END; link = this.#links[link * FIELDS + NEXT])
      slots.push(this.#links[link * FIELDS + SLOT]);
    return slots;
  }

  /** The slot must not be in it yet. */
  add(set: Type, slot: number): void {
    const link = this.#unusedLink();
    const links = this.#links;
    if (slot >= this.#newestLink.length) this.#newestLink = grown(this.#newestLink, 2 * slot);
    links[link * FIELDS + SLOT] = slot;
    links[link * FIELDS + NEXT] = set.firstLink;
    links[link * FIELDS + PREVIOUS] = END;
    links[link * FIELDS + NEXT_OF_SLOT] = this.#newestLink[slot];
    links[set.firstLink * FIELDS + PREVIOUS] = link;
    this.#sets[link] = set;
    this.#newestLink[slot] = set.firstLink = link;
    set.size++;
  }

  /** The slot must be in it. */
  remove(set: Type, slot: number): void {
    const links = this.#links;
    let newer = END;
    let link = this.#newestLink[slot];
    for (; this.#sets[link] !== set; link = links[link * FIELDS + NEXT_OF_SLOT]) newer = link;
    const next = links[link * FIELDS + NEXT];
    const previous = links[link * FIELDS + PREVIOUS];
    if (newer === END) this.#newestLink[slot] = links[link * FIELDS + NEXT_OF_SLOT];
    else links[newer * FIELDS + NEXT_OF_SLOT] = links[link * FIELDS + NEXT_OF_SLOT];
    if (previous === END) set.firstLink = next;
    else links[previous * FIELDS + NEXT] = next;
    links[next * FIELDS + PREVIOUS] = previous;
    links[link * FIELDS + NEXT] = this.#firstUnused;
    this.#firstUnused = link;
    this.#sets[link] = undefined;
    set.size--;
  }

  /** Takes the slot out of one of its sets, if it has any, and returns that one. */
  pop(slot: number): Type | undefined {
    const set = this.#sets[this.#newestOf(slot)];
    if (set) this.remove(set, slot);
    return set;
  }

  #newestOf(slot: number): number {
    return slot < this.#newestLink.length ? this.#newestLink[slot] : END;
  }

  #unusedLink(): number {
    const link = this.#firstUnused;
    if (link !== END) {
      this.#firstUnused = this.#links[link * FIELDS + NEXT];
      return link;
    }
    if (this.#sets.length * FIELDS === this.#links.length) this.#links = grown(this.#links, 2 * this.#links.length);
    return this.#sets.push(undefined) - 1;
  }
}
