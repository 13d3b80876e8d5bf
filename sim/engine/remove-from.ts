export function removeFrom<Item>(items: Item[] | undefined, item: Item): void {
  const index = items?.indexOf(item) ?? -1;
  if (index >= 0) items?.splice(index, 1);
}

/** For hot callers, which would allocate at every call if they had this closure in them. */
export function without<Item>(items: readonly Item[], item: Item): Item[] {
  return items.filter((other) => other !== item);
}
