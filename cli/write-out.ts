import { once } from 'node:events';

const WRITE_SIZE = 2 ** 16;

/** Writes pieces of text as fast as they are read, and says whether there were any. */
export async function writeOut(pieces: Iterable<string>): Promise<boolean> {
  let pending = '';
  let hasWritten = false;
  for (const piece of pieces) {
    hasWritten = true;
    pending += piece;
    if (pending.length < WRITE_SIZE) continue;
    if (!process.stdout.write(pending)) await once(process.stdout, 'drain');
    pending = '';
  }
  process.stdout.write(pending);
  return hasWritten;
}
