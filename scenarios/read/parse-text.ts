import { YAMLException } from 'js-yaml';
import { type FieldPath, formatPath, isRecord, type Source, type SourceFile, textAt, valueAt } from './document.ts';
import { lineOf } from './locate.ts';
import { OversizeError, slim } from './slim.ts';
import { parseYaml } from './yaml.ts';

const SEPARATOR = /^(?=---(?:\s|$))/m;
const DIRECTIVES = /^%(?:YAML|TAG) .*/gm;
/** The start of a Go template action, outside comments: `{{ .Values.x }}`, `{{- if`, `{{ include`. */
const TEMPLATE_ACTION = /^[^#\n]*?\{\{-?\s*(?:[.$]|\/\*|(?:if|range|with|include|template|define|toYaml|tpl)\b)/m;

/** Text that opens like `{"` or `[{` is tried as JSON first. */
export const JSON_START = /^\s*(?:\[\s*)?\{\s*"/;

/** The objects in a whole file of YAML or JSON. */
export function parseText(text: string, file: string, firstLine = 1): SourceFile {
  const parsed: SourceFile = { documents: [], problems: [] };
  let line = firstLine;
  for (const part of text.split(SEPARATOR)) {
    if (!addJson(parsed, { file, line, text: part })) addYaml(parsed, part, { file, line, text: part });
    line += countLines(part);
  }
  return parsed;
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Adds one JSON value, or several that each start a line, as `jq '.items[]'` prints them. */
function addJson(parsed: SourceFile, source: Required<Source>): boolean {
  if (!JSON_START.test(source.text)) return false;
  const texts = source.text.split(/(?<=\}\s*\n)(?=\{)/);
  let values: unknown[];
  try {
    values = texts.map((text) => JSON.parse(text));
  } catch {
    // It may still be YAML; if not, that parser's message gives the line without quoting the file.
    return false;
  }
  let { line } = source;
  texts.forEach((text, index) => {
    addValue(parsed, values[index], { file: source.file, line, text }, []);
    line += countLines(text);
  });
  return true;
}

/** Adds the objects of one YAML document, or its syntax error. */
export function addYaml(parsed: SourceFile, text: string, source: Source): void {
  try {
    for (const value of parseYaml(text.replace(DIRECTIVES, ''))) addValue(parsed, value, source, []);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (addTemplateProblem(parsed, text, source)) return;
    const lastLine = countLines(text.trimEnd());
    parsed.problems.push({
      file: source.file,
      line: (source.line ?? 1) + Math.min(error.mark?.line ?? 0, lastLine),
      message: `not valid ${JSON_START.test(text) ? 'JSON' : 'YAML'}: ${error.reason.slice(0, 100)}`,
      remedy: syntaxRemedy(error.reason),
    });
  }
}

function syntaxRemedy(reason: string): string {
  if (reason.includes('tab char')) return 'indent with spaces';
  if (reason.includes('end of the stream')) return 'close every bracket and quote, and put --- between objects';
  if (/non-printable|null byte/.test(reason)) return 'save the file as UTF-8 text';
  if (/maxDepth|maxTotal/.test(reason)) return 'simplify the object';
  return 'check the indentation, quotes and brackets on this line and the one before';
}

function addTemplateProblem(parsed: SourceFile, text: string, source: Source): boolean {
  const action = TEMPLATE_ACTION.exec(text);
  if (!action) return false;
  parsed.problems.push({
    file: source.file,
    line: (source.line ?? 1) + countLines(text.slice(0, action.index)),
    message: 'this is an unrendered template ({{ ... }})',
    remedy: 'render it first, as in: helm template CHART | kubecast run -',
  });
  return true;
}

/** Adds an object, or each item of a List or an array. */
export function addValue(parsed: SourceFile, value: unknown, source: Source, path: FieldPath): void {
  const report = (message: string, remedy: string) =>
    void parsed.problems.push({
      file: source.file,
      line: lineOf(source, path),
      field: formatPath(path),
      message,
      remedy,
    });
  if (value === null || value === undefined) return;
  if (path.length === 0 && (Array.isArray(value) || isList(value))) {
    addItems(parsed, value, source);
  } else if (!isRecord(value)) {
    report('not a Kubernetes object', 'give manifests with apiVersion and kind; from kubectl, use -o json or -o yaml');
  } else if (!(holdsTemplate(value, source) && addTemplateProblem(parsed, source.text ?? '', source))) {
    try {
      if (Object.keys(value).length > 0) parsed.documents.push({ value: slim(value), source, path });
    } catch (error) {
      if (!(error instanceof OversizeError)) throw error;
      report(`the object has ${error.message}`, 'simplify it');
    }
  }
}

function isList(value: unknown): boolean {
  return isRecord(value) && 'items' in value && (textAt(value, 'kind') ?? 'List').endsWith('List');
}

function addItems(parsed: SourceFile, list: unknown, source: Source): void {
  const items = Array.isArray(list) ? list : (valueAt(list, 'items') ?? []);
  const path = Array.isArray(list) ? [] : ['items'];
  for (const [index, item] of [items].flat().entries())
    addValue(parsed, asItemOf(list, item), source, [...path, index]);
}

/** The API server leaves the kind out of the items of a typed list such as PodList. */
export function asItemOf(list: unknown, item: unknown): unknown {
  const kind = textAt(list, 'kind')?.slice(0, -'List'.length);
  return kind && isRecord(item) && !item.kind ? { ...item, kind, apiVersion: textAt(list, 'apiVersion') } : item;
}

/** `name: {{ .Values.name }}` is valid YAML: a mapping whose key is a mapping, which is read as this text. */
function holdsTemplate(object: unknown, source: Source): boolean {
  if (!source.text?.includes('{{') || !isRecord(object)) return false;
  const seen = new Set<unknown>();
  const visit = (value: unknown): boolean => {
    if (typeof value !== 'object' || value === null || seen.has(value)) return false;
    seen.add(value);
    return Object.hasOwn(value, '[object Object]') || Object.values(value).some(visit);
  };
  return visit(object) || (textAt(object, 'metadata', 'name')?.includes('{{') ?? false);
}
