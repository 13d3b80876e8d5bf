import { parseChunked } from '@discoveryjs/json-ext';
import { InputError } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import { listAt, type SourceFile } from './document.ts';
import { asItemOf, countLines, FileParser } from './file-parser.ts';
import { ObjectLines } from './object-lines.ts';

const BEFORE_DOCUMENT_OR_ITEMS = /\n(?=---\s|items:\s*?\n *-\s)/;
const LIST_OPENING = /^items:\s*?\n( *)-\s/;
const ITEM = /^ *-\s/;
/** Enough to see the whole of any boundary between pieces. */
const LOOK_BACK = 1024;

const itemsOf = (root: unknown): unknown[] => (Array.isArray(root) ? root : listAt(root, 'items'));

function checkSize({ problems }: SourceFile, file: string, objects: number, objectSize: number): void {
  const remedy = 'split the input, or dump fewer kinds';
  if (objectSize > LIMITS.objectSize)
    throw new InputError({ file, message: `one object is over the limit of ${LIMITS.objectSize >> 20} MiB`, remedy });
  if (objects > LIMITS.objects)
    throw new InputError({ file, message: `more than the limit of ${LIMITS.objects} objects`, remedy });
  if (problems.length >= LIMITS.problems) throw new InputError(problems);
}

/** The parser adds a chunk's items to their List only once it is inside the next one, so a chunk ends just there. */
async function* cutInsideItems(chunks: AsyncIterable<string>, lines: ObjectLines): AsyncGenerator<string> {
  for await (const chunk of chunks) {
    lines.scan(chunk);
    const cut = chunk.indexOf('{') + 1;
    yield* [chunk.slice(0, cut), chunk.slice(cut)];
  }
}

/** How deep the part that is still being read lies. */
function openDepth(root: unknown): number {
  let depth = 0;
  for (let value = root; typeof value === 'object' && value !== null; depth++) value = Object.values(value).at(-1);
  return depth;
}

/** The objects in a JSON file of any size, which starts with `head`. Each item of a List is cut down as soon as it is whole. */
export async function parseJsonStream(chunks: AsyncIterable<string>, file: string, head = ''): Promise<SourceFile> {
  const parser = new FileParser();
  const { parsed } = parser;
  const lines = new ObjectLines(head);
  let items = 0;
  let roots = 0;
  const source = () => ({ file, line: lines.lineOf(items, roots) });
  let isList = false;
  let pendingSize = 0;

  function takeItems(root: unknown, unfinished: number): void {
    const waiting = itemsOf(root);
    for (const item of waiting.splice(0, waiting.length - unfinished)) {
      parser.addValue(asItemOf(root, item), source(), ['items', items++]);
      isList = true;
      pendingSize = 0;
    }
  }

  try {
    await parseChunked(cutInsideItems(chunks, lines), {
      mode: 'auto',
      onChunk(_parsedLength, chunk, _pending, { currentRootValue }) {
        pendingSize += chunk?.length ?? 0;
        takeItems(currentRootValue, 1);
        checkSize(parsed, file, items + roots, pendingSize);
        if (openDepth(currentRootValue) > 2 * LIMITS.nesting)
          throw new InputError({ file, message: `nested more than ${LIMITS.nesting} deep`, remedy: 'simplify it' });
      },
      onRootValue(root) {
        takeItems(root, 0);
        if (!isList) parser.addValue(root, source());
        roots++;
        isList = false;
        pendingSize = 0;
      },
    });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's own message quotes the file, which may hold secrets.
    const message = `not valid JSON after ${parsed.documents.length} objects`;
    parsed.problems.push({ ...source(), message, remedy: 'the dump may be cut short: take it again' });
  }
  return parsed;
}

/**
 * The objects in a YAML file of any size. The text is cut before each document, and before each item of a List whose
 * `items` are in block style, as kubectl prints them; each piece is parsed alone.
 */
export async function parseYamlStream(chunks: AsyncIterable<string>, file: string): Promise<SourceFile> {
  const parser = new FileParser();
  /** The present piece is `searched`, which holds no boundary, and the start of `text`. */
  let searched = '';
  // The line break makes the file's first line a boundary like any other.
  let text = '\n';
  let line = 0;
  let pieces = 0;
  let boundary = BEFORE_DOCUMENT_OR_ITEMS;

  function take(length: number): void {
    const piece = searched + text.slice(0, length);
    searched = '';
    text = text.slice(length);
    const indent = LIST_OPENING.exec(text)?.[1];
    // What stands around the items is the List's own kind and metadata.
    const isWanted = boundary === BEFORE_DOCUMENT_OR_ITEMS ? indent === undefined : ITEM.test(piece);
    if (isWanted) parser.addText(piece, { file, line });
    line += countLines(piece);
    pieces++;
    if (indent !== undefined) boundary = new RegExp(`\\n(?=${indent}-\\s|[^\\s#][^]{2})`);
    else if (text.startsWith('---')) boundary = BEFORE_DOCUMENT_OR_ITEMS;
  }

  for await (const chunk of chunks) {
    text += chunk;
    for (let at = text.search(boundary); at >= 0; at = text.search(boundary)) take(at + 1);
    searched += text.slice(0, -LOOK_BACK);
    text = text.slice(-LOOK_BACK);
    checkSize(parser.parsed, file, pieces, searched.length);
  }
  take(text.length);
  return parser.parsed;
}
