// Each reads a column at some rows, to bring them into the processor's cache, and returns a number that depends on the
// reads. The shorter a loop, the more of them are under way at once.

export function touchIntegers(column: Int32Array, rows: Int32Array, count: number, stride = 1, offset = 0): number {
  let sum = 0;
  for (let next = 0; next < count; next++) sum ^= column[(Math.imul(rows[next], stride) + offset) | 0];
  return sum;
}

export function touchBytes(column: Uint8Array, rows: Int32Array, count: number): number {
  let sum = 0;
  for (let next = 0; next < count; next++) sum ^= column[rows[next]];
  return sum;
}

export function touchObjects(column: readonly unknown[], rows: Int32Array, count: number): number {
  let absent = 0;
  for (let next = 0; next < count; next++) absent += Number(column[rows[next]] === undefined);
  return absent;
}
