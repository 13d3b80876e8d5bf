import { parseChunked } from '@discoveryjs/json-ext';
import { InputError } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import { listAt, type Source, type SourceFile } from './document.ts';
import { addValue, addYaml, asItemOf, countLines } from './parse-text.ts';

function checkSize(parsed: SourceFile, file: string, objectSize: number): void {
  const remedy = 'split the input, or dump fewer kinds';
  if (objectSize > LIMITS.objectSize)
    throw new InputError({ file, message: `one object is over the limit of ${LIMITS.objectSize >> 20} MiB`, remedy });
  if (parsed.documents.length > LIMITS.objects)
    throw new InputError({ file, message: `more than the limit of ${LIMITS.objects} objects`, remedy });
  if (parsed.problems.length > LIMITS.problems) throw new InputError(parsed.problems);
}

/** The objects in a JSON file of any size. Each item of a List is cut down as soon as it is whole. */
export async function parseJsonStream(chunks: AsyncIterable<string>, file: string): Promise<SourceFile> {
  const parsed: SourceFile = { documents: [], problems: [] };
  const source: Source = { file };
  let taken = 0;
  let pendingSize = 0;

  function takeItems(root: unknown, unfinished: number): number {
    const items = Array.isArray(root) ? root : listAt(root, 'items');
    for (; taken < items.length - unfinished; taken++) {
      addValue(parsed, asItemOf(root, items[taken]), source, ['items', taken]);
      items[taken] = null;
      pendingSize = 0;
    }
    return items.length;
  }

  try {
    await parseChunked(chunks, {
      mode: 'auto',
      onChunk(_parsedLength, chunk, _pending, { currentRootValue }) {
        pendingSize += chunk?.length ?? 0;
        takeItems(currentRootValue, 1);
        checkSize(parsed, file, pendingSize);
      },
      onRootValue(root) {
        if (takeItems(root, 0) === 0) addValue(parsed, root, source, []);
        taken = pendingSize = 0;
      },
    });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's own message quotes the file, which may hold secrets.
    const message = `not valid JSON after ${parsed.documents.length} objects`;
    parsed.problems.push({ file, message, remedy: 'the dump may be cut short: take it again' });
  }
  return parsed;
}

/**
 * The objects in a YAML file of any size. The text is cut before each document, and before each item of a List whose
 * `items` are in block style, as kubectl prints them; each piece is parsed alone.
 */
export async function parseYamlStream(chunks: AsyncIterable<string>, file: string): Promise<SourceFile> {
  const parsed: SourceFile = { documents: [], problems: [] };
  let text = '';
  let line = 1;
  /** Matches the start of the next piece. */
  let boundary = IN_DOCUMENT;

  function take(length: number): void {
    const piece = text.slice(0, length);
    // What stands around the items is the List's own kind and metadata.
    if (boundary === IN_DOCUMENT ? !LIST_OPENING.test(text.slice(length)) : ITEM.test(piece))
      addYaml(parsed, piece, { file, line });
    line += countLines(piece);
    text = text.slice(length);
    const indent = LIST_OPENING.exec(text)?.[1];
    if (indent !== undefined) boundary = new RegExp(`\\n(?=${indent}-\\s|[^\\s#][^]{2})`);
    else if (text.startsWith('---')) boundary = IN_DOCUMENT;
  }

  for await (const chunk of chunks) {
    text += chunk;
    for (let at = text.search(boundary); at >= 0; at = text.search(boundary)) take(at + 1);
    checkSize(parsed, file, text.length);
  }
  take(text.length);
  return parsed;
}

const IN_DOCUMENT = /\n(?=---\s|items:\s*?\n *-\s)/;
const LIST_OPENING = /^items:\s*?\n( *)-\s/;
const ITEM = /^ *-\s/;
