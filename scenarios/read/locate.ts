import type { Problem } from '../input-error.ts';
import { type Document, type FieldPath, flagThatSet, type Source } from './document.ts';
import { parseYaml } from './yaml.ts';

/** A parsed value with the line, from 0, on which it starts. A mapping's children are its keys and values in turn. */
interface Outline {
  line: number;
  value: unknown;
  children: Outline[];
}

// Positions cost time and memory, so a source is only parsed for them once something in it is reported.
const outlines = new WeakMap<Source, Outline>();

/** Where a document's field was written: its file and line, or the flag that set it. */
export function placeOf(document: Document, path: FieldPath): Pick<Problem, 'file' | 'line'> {
  const flag = path.length > 0 ? flagThatSet(document, path) : undefined;
  if (flag) return { file: flag };
  return { file: document.source.file, line: lineOf(document.source, [...document.path, ...path]) };
}

/** The line of the field at `path`, or of the nearest field around it that is written down. */
export function lineOf(source: Source, path: FieldPath): number | undefined {
  if (source.line === undefined || source.text === undefined) return source.line;
  let node = outlines.get(source) ?? outline(source.text);
  outlines.set(source, node);
  let line = node.line;
  for (const key of path) {
    const { children } = node;
    const isItem = typeof key === 'number';
    const index = isItem ? key : children.findLastIndex((child, i) => i % 2 === 0 && String(child.value) === key);
    if (!children[index]) break;
    line = children[index].line;
    node = children[isItem ? index : index + 1] ?? children[index];
  }
  return source.line + line;
}

function outline(text: string): Outline {
  const root: Outline = { line: 0, value: undefined, children: [] };
  const open: Outline[][] = [root.children];
  try {
    parseYaml(text, (event, state) => {
      if (event === 'open') return void open.push([]);
      const children = open.pop() ?? [];
      // The parser wraps a value in a second node while it finds out that the value is not a key.
      const wrapped = children.length === 1 && children[0].value === state.result;
      const node = { line: children[0]?.line ?? state.line, value: state.result, children };
      open.at(-1)?.push(wrapped ? children[0] : node);
    });
  } catch {
    // The rare JSON that is not also YAML: report the start of the file.
    return root;
  }
  return root.children[0] ?? root;
}
