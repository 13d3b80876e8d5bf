// Nodes are handled in blocks of 32 rows, so that a set of them is one integer.
export const BLOCK_SHIFT = 5;
export const BLOCK_SIZE = 1 << BLOCK_SHIFT;

export function blockOf(node: number): number {
  return node >> BLOCK_SHIFT;
}

/** JavaScript shifts by the count modulo 32. */
export function bitOf(node: number): number {
  return 1 << node;
}

export function firstNodeOf(block: number, bits: number): number {
  return (block << BLOCK_SHIFT) | (31 - Math.clz32(bits & -bits));
}

/** The row that follows the last of these nodes. */
export function nodeAfter(block: number, bits: number): number {
  return (block << BLOCK_SHIFT) + BLOCK_SIZE - Math.clz32(bits);
}

export function withoutFirst(bits: number): number {
  return bits & ((bits - 1) | 0);
}

export function hasNode(set: Int32Array, node: number): boolean {
  return (set[blockOf(node)] & bitOf(node)) !== 0;
}

/** Without a branch: one that has never been taken makes V8 compile the callers again when it is. */
export function setNode(set: Int32Array, node: number, isIn: boolean): void {
  set[blockOf(node)] = (set[blockOf(node)] & ~bitOf(node)) | (Number(isIn) << node);
}

export function countBits(bits: number): number {
  const pairs = ((bits | 0) - ((bits >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}

/** Clears the lowest `count` of the bits that are set. */
export function dropBits(bits: number, count: number): number {
  if (bits === -1 && count < BLOCK_SIZE) return -1 << count;
  let rest = bits;
  for (let left = count; left > 0; left--) rest = withoutFirst(rest);
  return rest;
}

/** The bits of a word, which stands for 32 things, for the things from `first` to `last`. */
export function rangeIn(word: number, first: number, last: number): number {
  return (word === first >> BLOCK_SHIFT ? -1 << first : -1) & (word === last >> BLOCK_SHIFT ? ~(-2 << last) : -1);
}
