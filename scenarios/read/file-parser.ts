import { YAMLException } from 'js-yaml';
import { isFields } from '../../sim/model/fields.ts';
import { type Problem, UNRENDERED } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import {
  type Document,
  type FieldPath,
  formatPath,
  isDumped,
  type Source,
  type SourceFile,
  textAt,
} from './document.ts';
import { lineOf } from './locate.ts';
import { slim, withEnvChecksum } from './slim.ts';
import { parseYaml } from './yaml.ts';

const SEPARATOR = /^(?=---(?:\s|$))/m;
const DIRECTIVES = /^%(?:YAML|TAG) .*/gm;
/** The start of a template's action, outside comments: `{{ .Values.x }}`, `{{- if`, `{{ include`, `{% for`. */
const TEMPLATE_ACTION = /^[^#\n]*?\{[{%]-?\s*(?:[.$]|\/\*|(?:if|for|range|with|include|template|define|toYaml|tpl)\b)/m;
const TEMPLATE_VALUE = /^[^#\n]*?\{\{/m;
/** `name: {{ name }}` is valid YAML: a mapping whose key is a mapping, which is read as this text. */
const MAPPING_AS_KEY = '[object Object]';

/** Text that opens like `{"` or `[{"` is tried as JSON first. */
export const JSON_START = /^(?:---)?\s*(?:\[\s*)?\{\s*"/;

/** The objects in a whole file of YAML or JSON. */
export function parseText(text: string, file: string, firstLine = 1): SourceFile {
  const parser = new FileParser();
  let line = firstLine;
  for (const part of text.split(SEPARATOR)) {
    parser.addText(part, { file, line, text: part });
    line += countLines(part);
  }
  return parser.parsed;
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Collects one file's objects, piece by piece. */
export class FileParser {
  readonly #documents: Document[] = [];
  readonly #problems: Problem[] = [];
  readonly parsed: SourceFile = { documents: this.#documents, problems: this.#problems };
  /** How many more values there may be. Each character brings one, so only aliases can use it up. */
  #allowance: number = LIMITS.aliasedValues;
  #hasTemplateValue = false;

  /** One YAML document, or JSON values that each start a line, as `jq '.items[]'` prints them. */
  addText(text: string, source: Source): void {
    if (this.#allowance < 0 || this.#problems.length >= LIMITS.problems || this.#addJson(text, source)) return;
    try {
      for (const value of parseYaml(text.replace(DIRECTIVES, ''))) this.#addYaml(value, text, source);
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const line = Math.min(error.mark?.line ?? 0, countLines(text.trimEnd()));
      const message = `not valid ${JSON_START.test(text) ? 'JSON' : 'YAML'}: ${error.reason.slice(0, 100)}`;
      if (!this.#reportTemplate(TEMPLATE_ACTION, text, source))
        this.#report(source, line, message, syntaxRemedy(error.reason, text));
    }
  }

  /** An object, or each item of a List or an array. */
  addValue(value: unknown, source: Source, path: FieldPath = []): void {
    if (value === null || value === undefined) return;
    const [items, base] = isList(value) ? [value.items ?? [], [...path, 'items']] : [value, path];
    if (Array.isArray(items) && path.length < LIMITS.nesting) {
      for (const [index, item] of items.entries()) this.addValue(asItemOf(value, item), source, [...base, index]);
      return;
    }
    const object = isFields(value) ? slim(isDumped(value) ? value : withEnvChecksum(value)) : undefined;
    if (object && Object.keys(object).length > 0) this.#documents.push({ value: object, source, path });
    if (object || this.#problems.length >= LIMITS.problems) return;
    const [message, remedy] = isFields(value)
      ? [`nested more than ${LIMITS.nesting} deep`, 'simplify it']
      : ['not a Kubernetes object', 'give manifests with apiVersion and kind; from kubectl, use -o json or -o yaml'];
    this.#problems.push({ file: source.file, line: lineOf(source, path), field: formatPath(path), message, remedy });
  }

  #addJson(text: string, source: Source): boolean {
    if (!JSON_START.test(text)) return false;
    const texts = text.replace(/^---/, '').split(/(?<=\n)(?=\{)/);
    let values: unknown[];
    try {
      values = texts.map((one) => JSON.parse(one));
    } catch {
      // It may still be YAML; if not, that parser's message gives the line without quoting the file.
      return false;
    }
    let line = source.line ?? 1;
    for (const [index, one] of texts.entries()) {
      this.addValue(values[index], { file: source.file, line, text: source.text && one });
      line += countLines(one);
    }
    return true;
  }

  #addYaml(value: unknown, text: string, source: Source): void {
    this.#allowance = Math.min(this.#allowance, LIMITS.aliasedValues) + text.length;
    this.#hasTemplateValue = false;
    if (text.includes('*') || text.includes('{{')) this.#survey(value, 0);
    if (this.#allowance < 0) {
      const message = `its aliases expand to more than ${LIMITS.aliasedValues} values, or one is inside itself`;
      this.#report(source, 0, message, 'use fewer aliases within aliases');
    } else if (!(this.#hasTemplateValue && this.#reportTemplate(TEMPLATE_VALUE, text, source))) {
      // Parsed strings are slices that keep the whole text alive. A file too large to keep must not be kept that way.
      this.addValue(source.text === undefined ? JSON.parse(JSON.stringify(value ?? null)) : value, source);
    }
  }

  #survey(value: unknown, depth: number): void {
    this.#allowance -= depth > LIMITS.nesting ? Infinity : 1 + (typeof value === 'string' ? value.length >> 6 : 0);
    if (typeof value !== 'object' || value === null) return;
    if (Object.hasOwn(value, MAPPING_AS_KEY)) this.#hasTemplateValue = true;
    for (const child of Object.values(value)) if (this.#allowance >= 0) this.#survey(child, depth + 1);
  }

  #reportTemplate(sign: RegExp, text: string, source: Source): boolean {
    const found = sign.exec(text);
    if (found) this.#report(source, countLines(text.slice(0, found.index)), UNRENDERED.message, UNRENDERED.remedy);
    return found !== null;
  }

  #report({ file, line = 1 }: Source, linesIn: number, message: string, remedy: string): void {
    this.#problems.push({ file, line: line + linesIn, message, remedy });
  }
}

function syntaxRemedy(reason: string, text: string): string {
  if (/non-printable|null byte/.test(reason))
    return 'save the file as UTF-8 text; if it is zipped, name it .gz or unzip it';
  if (/^```/m.test(text)) return 'remove the ``` lines of the Markdown fence';
  if (text.includes('\u00a0')) return 'replace the non-breaking spaces, which come from a web page, with plain ones';
  if (/^ *\/[/*]/m.test(text)) return 'remove the // or /* comments: JSON has none, and those of YAML start with #';
  if (reason.includes('tab char')) return 'indent with spaces';
  if (reason.includes('end of the stream')) return 'close every bracket and quote, and put --- between objects';

  if (/maxDepth|maxTotal/.test(reason)) return 'simplify the object';
  return 'check the indentation, quotes and brackets on this line and the one before';
}

/** As in kubectl, whatever its kind. */
function isList(value: unknown): value is { items: unknown } {
  return isFields(value) && 'items' in value;
}

/** The API server leaves the kind out of the items of a typed list such as PodList. */
export function asItemOf(list: unknown, item: unknown): unknown {
  const kind = /^(\w+)List$/.exec(textAt(list, 'kind') ?? '')?.[1];
  return kind && isFields(item) && !item.kind ? { ...item, kind, apiVersion: textAt(list, 'apiVersion') } : item;
}
