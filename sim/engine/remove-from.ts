export function removeFrom<Item>(items: Item[] | undefined, item: Item): void {
  const index = items?.indexOf(item) ?? -1;
  if (index >= 0) items?.splice(index, 1);
}
