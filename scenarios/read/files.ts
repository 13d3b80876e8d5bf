import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip, gunzipSync } from 'node:zlib';
import { compareText } from '../../sim/model/meta.ts';
import { InputError } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import { nearestName } from '../nearest-name.ts';
import type { SourceFile } from './document.ts';
import { JSON_START, parseText } from './file-parser.ts';

/** What `-` is called among the files. */
export const STANDARD_INPUT = '(standard input)';

const MANIFEST_FILE = /\.(?:ya?ml|json)(?:\.gz)?$/i;
/** A file of more characters is parsed as a stream, and its errors point at an object instead of a field. */
const STREAM_FROM = 8 * 2 ** 20;
/** Small enough for the garbage of one chunk to die young. */
const CHUNK_BYTES = 2 ** 16;

export const isManifestFile = (name: string) => MANIFEST_FILE.test(name) && !name.startsWith('.');

/** The files that a path stands for: itself, or a folder's manifests by name. As in kubectl, not its subfolders. */
export function filesAt(given: string): string[] {
  if (given === '-') return [STANDARD_INPUT];
  if (!isFolder(given)) return [given];
  const names = readdirSync(given).filter(isManifestFile);
  const files = names.sort(compareText).map((name) => path.join(given, name));
  if (files.length > 0) return files.filter((file) => !isFolder(file));
  throw new InputError({
    file: given,
    message: 'no .yaml, .yml or .json file here',
    remedy: 'subfolders are not read',
  });
}

/** The files that a path or glob in the file `from` stands for, by name. */
export function filesMatching(pattern: string, from: string): string[] {
  const cwd = path.dirname(from);
  const beside = (file: string) => (path.isAbsolute(file) ? file : path.join(cwd, file));
  if (!/[*?[{]/.test(pattern) || !isMissing(beside(pattern))) return filesAt(beside(pattern));
  // Loading it takes 9 ms, which few runs need.
  const { globSync }: typeof import('tinyglobby') = createRequire(import.meta.url)('tinyglobby');
  return globSync(pattern, { cwd }).sort(compareText).map(beside);
}

export const isMissing = (file: string) => !existsSync(file);

export function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory();
  } catch {
    // Reading it will say what is wrong.
    return false;
  }
}

/** Reads a file of any size, or standard input. What goes wrong is among the result's problems. */
export async function readSourceFile(file: string): Promise<SourceFile> {
  const chunks = textChunks(file);
  let head = '';
  try {
    while (head.length < STREAM_FROM) {
      const { done, value } = await chunks.next();
      if (done) return parseText(head, file);
      head += value;
    }
    const { parseJsonStream, parseYamlStream } = await import('./parse-stream.ts');
    const isJson = JSON_START.test(head) && !/^---/m.test(head);
    const text = resume(head, chunks);
    return await (isJson ? parseJsonStream(text, file, head) : parseYamlStream(text, file));
  } catch (error) {
    return unreadable(file, error);
  }
}

/** Reads a file in one piece, for the files that are only named while a scenario is built. */
export function readSourceFileSync(file: string): SourceFile {
  try {
    if (statSync(file).size > LIMITS.objectSize || !statSync(file).isFile())
      throw new InputError({ file, message: 'cannot be read from here', remedy: 'give it on the command line' });
    const bytes = readFileSync(file);
    const plain = file.endsWith('.gz') ? gunzipSync(bytes, { maxOutputLength: LIMITS.objectSize }) : bytes;
    return parseText(new TextDecoder().decode(plain), file);
  } catch (error) {
    return unreadable(file, error);
  }
}

async function* textChunks(file: string): AsyncGenerator<string> {
  let stream: Readable =
    file === STANDARD_INPUT ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  // A failure anywhere in the pipeline surfaces in the loop below.
  if (file.endsWith('.gz')) stream = pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  let size = 0;
  const decoder = new TextDecoder();
  for await (const bytes of stream) {
    yield decoder.decode(bytes, { stream: true });
    size += bytes.length;
    if (size > LIMITS.fileSize)
      throw new InputError({ file, message: `over the limit of ${LIMITS.fileSize / 2 ** 30} GiB`, remedy: 'split it' });
  }
}

async function* resume(head: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  for (let at = 0; at < head.length; at += CHUNK_BYTES) yield head.slice(at, at + CHUNK_BYTES);
  yield* rest;
}

export function unreadable(file: string, error: unknown): SourceFile {
  if (error instanceof InputError) return { documents: [], problems: error.problems };
  if (!(error instanceof Error && 'code' in error)) throw error;
  const isBadArchive = String(error.code).startsWith('Z_');
  const missing = error.code === 'ENOENT';
  const message = missing ? 'no such file' : `cannot be read (${error.message})`;
  return {
    documents: [],
    problems: [
      {
        file,
        message,
        remedy:
          (missing && similarFile(file)) ||
          (isBadArchive ? 'give a whole gzip file, or drop the .gz' : 'check the path'),
      },
    ],
  };
}

function similarFile(file: string): string | undefined {
  const folder = path.dirname(file);
  const nearest = isFolder(folder) ? nearestName(path.basename(file), readdirSync(folder)) : undefined;
  return nearest && `did you mean "${path.join(folder, nearest)}"?`;
}
