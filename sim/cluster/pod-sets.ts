import { grown } from '../engine/columns.ts';

/** The fields of a link. */
const POD = 0;
const NEXT = 1;
const PREVIOUS = 2;
const NEXT_OF_POD = 3;
const FIELDS = 4;
/** The first link is never used, so that a new column holds empty lists. */
const END = 0;
const NONE: readonly never[] = [];

/** Only its `PodSets` changes it. */
export class PodSet {
  size = 0;
  firstLink = END;
}

/** Which pods, or slots of peers, are in which sets: links in one shared column, since a `Set` for each Job keeps the collector busy. */
export class PodSets<Type extends PodSet> {
  #links = new Int32Array(16 * FIELDS);
  /** By link. */
  readonly #sets: (Type | undefined)[] = [undefined];
  /** By pod. */
  #newestLink = new Int32Array(16);
  #firstUnused = END;

  /** The pod's sets, in no order. */
  of(pod: number): readonly Type[] {
    let sets: Type[] | undefined;
    for (let link = this.#newestOf(pod); link !== END; link = this.#links[link * FIELDS + NEXT_OF_POD]) {
      const set = this.#sets[link];
      if (set && sets) sets.push(set);
      else if (set) sets = [set];
    }
    return sets ?? NONE;
  }

  /** In no order. */
  podsIn(set: Type): number[] {
    const pods = [];
    for (let link = set.firstLink; link !== END; link = this.#links[link * FIELDS + NEXT])
      pods.push(this.#links[link * FIELDS + POD]);
    return pods;
  }

  /** The pod must not be in it yet. */
  add(set: Type, pod: number): void {
    const link = this.#unusedLink();
    const links = this.#links;
    if (pod >= this.#newestLink.length) this.#newestLink = grown(this.#newestLink, 2 * pod);
    links[link * FIELDS + POD] = pod;
    links[link * FIELDS + NEXT] = set.firstLink;
    links[link * FIELDS + PREVIOUS] = END;
    links[link * FIELDS + NEXT_OF_POD] = this.#newestLink[pod];
    links[set.firstLink * FIELDS + PREVIOUS] = link;
    this.#sets[link] = set;
    this.#newestLink[pod] = set.firstLink = link;
    set.size++;
  }

  /** The pod must be in it. */
  remove(set: Type, pod: number): void {
    const links = this.#links;
    let newer = END;
    let link = this.#newestLink[pod];
    for (; this.#sets[link] !== set; link = links[link * FIELDS + NEXT_OF_POD]) newer = link;
    const next = links[link * FIELDS + NEXT];
    const previous = links[link * FIELDS + PREVIOUS];
    if (newer === END) this.#newestLink[pod] = links[link * FIELDS + NEXT_OF_POD];
    else links[newer * FIELDS + NEXT_OF_POD] = links[link * FIELDS + NEXT_OF_POD];
    if (previous === END) set.firstLink = next;
    else links[previous * FIELDS + NEXT] = next;
    links[next * FIELDS + PREVIOUS] = previous;
    links[link * FIELDS + NEXT] = this.#firstUnused;
    this.#firstUnused = link;
    this.#sets[link] = undefined;
    set.size--;
  }

  /** Takes the pod out of one of its sets, if it has any, and returns that one. */
  pop(pod: number): Type | undefined {
    const set = this.#sets[this.#newestOf(pod)];
    if (set) this.remove(set, pod);
    return set;
  }

  #newestOf(pod: number): number {
    return pod < this.#newestLink.length ? this.#newestLink[pod] : END;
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
