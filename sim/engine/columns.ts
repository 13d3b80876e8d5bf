export type Column = Float64Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Uint8Array;

/** A longer copy of a column, with `fill` in the new rows. */
export function grown<Type extends Column>(column: Type, length: number, fill = 0): Type {
  const longer = new (column.constructor as new (length: number) => Type)(length);
  longer.set(column);
  if (fill !== 0) longer.fill(fill, column.length);
  return longer;
}

/** Stores into a list that may be too short. A gap or a store past the end would slow down all that reads it. */
export function setAt<Item>(items: (Item | undefined)[], index: number, item: Item): void {
  while (items.length <= index) items.push(undefined);
  items[index] = item;
}
