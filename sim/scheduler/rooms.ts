/** What some nodes have free, by resource, without those that offer less than another. Its vectors are reused. */
export class Rooms {
  /** The first `count` are in use. */
  readonly list: Float64Array[] = [];
  count = 0;
  readonly #resources: readonly number[];

  /** Only `resources` are kept and compared. */
  constructor(resources: readonly number[]) {
    this.#resources = resources;
  }

  /** Adds a copy, unless another covers it, and drops those that it covers. */
  add(room: Float64Array): void {
    const { list } = this;
    const resources = this.#resources;
    for (let index = 0; index < this.count; index++) if (this.#covers(list[index], room)) return;
    for (let index = this.count - 1; index >= 0; index--) {
      const covered = list[index];
      if (!this.#covers(room, covered)) continue;
      list[index] = list[--this.count];
      list[this.count] = covered;
    }
    if (this.count === list.length) list.push(new Float64Array(room.length));
    const copy = list[this.count++];
    for (let index = 0; index < resources.length; index++) copy[resources[index]] = room[resources[index]];
  }

  #covers(a: Float64Array, b: Float64Array): boolean {
    const resources = this.#resources;
    for (let index = 0; index < resources.length; index++) if (a[resources[index]] < b[resources[index]]) return false;
    return true;
  }
}
