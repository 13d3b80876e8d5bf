import { bitOf, blockOf } from './node-bits.ts';

const MOST_CLASSES = 8;

/** Sets of nodes, of which each node is in one. */
export type Classes = readonly Int32Array[];

/** Sorts the nodes by a value. `undefined` if it takes too many values to be of use. */
export function classify(values: Int32Array, rows: number): Classes | undefined {
  const sets = new Map<number, Int32Array>();
  for (let node = 0; node < rows; node++) {
    let set = sets.get(values[node]);
    if (!set) {
      if (sets.size === MOST_CLASSES) return undefined;
      set = new Int32Array(blockOf(values.length));
      sets.set(values[node], set);
    }
    set[blockOf(node)] |= bitOf(node);
  }
  return [...sets.values()];
}

/** Which nodes the scorers treat alike: those of one class, apart from the exceptions. */
export class Likeness {
  classes: Classes | undefined = undefined;
  readonly exceptions: Int32Array[] = [];

  clear(): void {
    this.classes = undefined;
    while (this.exceptions.length > 0) this.exceptions.pop();
  }

  /** Only one way of classing is followed. Returns whether this one is. */
  splitBy(classes: Classes | undefined): boolean {
    if (classes?.length === 1) return true;
    this.classes ??= classes;
    return classes !== undefined && classes === this.classes;
  }
}
