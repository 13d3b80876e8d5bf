import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { InputError } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import { unreadable } from '../read/files.ts';

/** Small enough for the garbage of one block to die young. */
const CHUNK_BYTES = 2 ** 16;

/** A file's text in blocks of whole lines, each ending in `\n`. A history can pass the limit on a string's length. */
export function* lineBlocks(file: string): Generator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for (const bytes of chunksOf(file)) {
    const chunk = decoder.decode(bytes, { stream: true });
    if (chunk.includes('\0') || rest.length > LIMITS.objectSize)
      throw new InputError({
        file,
        message: 'is not lines of UTF-8 text',
        remedy: 'save it as UTF-8, such as "CSV UTF-8"',
      });
    // A carriage return at the very end may be half of a CRLF.
    const end = Math.max(chunk.lastIndexOf('\n'), chunk.lastIndexOf('\r', chunk.length - 2)) + 1;
    if (end > 0) yield (rest + chunk.slice(0, end)).replace(/\r\n?/g, '\n');
    rest = end > 0 ? chunk.slice(end) : rest + chunk;
  }
  if (rest) yield `${rest.replace(/\r/g, '\n')}\n`;
}

function* chunksOf(file: string): Generator<Uint8Array> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    if (file.endsWith('.gz')) {
      // Node unzips a stream only asynchronously.
      const bytes = gunzipSync(readFileSync(descriptor), { maxOutputLength: 2 ** 31 });
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
      return;
    }
    const buffer = new Uint8Array(CHUNK_BYTES);
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer))
      yield buffer.subarray(0, size);
  } catch (error) {
    throw new InputError(unreadable(file, error).problems);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
