import { findApiResource } from '../sim/model/api-resources.ts';
import { isFields, valueAt } from '../sim/model/fields.ts';
import { InputError } from './input-error.ts';
import { suggest } from './nearest-name.ts';
import { type Document, type FieldPath, formatPath, textAt, withValue } from './read/document.ts';
import { parseText } from './read/file-parser.ts';
import { keepsStatus, SINGLE_KINDS } from './schemas/kinds.ts';

// The paths of --set and --vary: `Kind/name.field[0][name=cpu]["a.b/c"].*`.

type Step = { key: string | number } | { field: string; equals: string } | '*';

interface SettingPath {
  kind: string;
  namespace?: string;
  /** `*` for every one. */
  name: string;
  steps: Step[];
}

const FORM = 'write it like NodePool/gpu.spec.count, or Node/a.status.allocatable["nvidia.com/gpu"]';
/** Names may hold dots, so a name ends where one of an object's top fields begins. */
const TOP_FIELD = /\.(?:spec|metadata|status|value|globalDefault|preemptionPolicy|overhead|scheduling|data)(?=[.[]|$)/;
const STEP = /\.?\[(?:(\d{1,9})|"([^"]*)"|'([^']*)'|([\w-]+)==?("[^"]*"|[^\]]*)|\*)\]|\.([\w-]+)(?=[.[]|$)|\.\*/gy;

const refuse = (text: string, message: string, remedy?: string) => new InputError({ file: text, message, remedy });

/** Splits `PATH=VALUE` at the first `=` outside brackets. */
export function splitAssignment(text: string): [path: string, value: string] {
  const path = /^(?:[^=[]|\[[^\]]*\])*(?==)/.exec(text)?.[0];
  if (!path) throw refuse(text, 'expected PATH=VALUE', "as in 'NodePool/gpu.spec.count=64'");
  return [path.trim(), text.slice(path.length + 1)];
}

function parseSettingPath(text: string): SettingPath {
  const head = /^[^[]*/.exec(text)?.[0] ?? '';
  const firstDot = head.search(/\.|$/);
  const topField = head.slice(0, firstDot).includes('/') ? text.search(TOP_FIELD) : -1;
  const end = topField >= 0 && topField < head.length ? topField : firstDot;
  const [kind, ...names] = text.slice(0, end).split('/');
  const matches = [...text.slice(end).matchAll(STEP)];
  const length = matches.reduce((sum, [step]) => sum + step.length, end);
  if (
    !kind ||
    names.length > 2 ||
    names.includes('') ||
    matches.length === 0 ||
    matches.length > 50 ||
    length < text.length
  )
    throw refuse(text, 'not a path', FORM);
  const steps = matches.map(([, index, quoted, singleQuoted, field, equals, key]): Step => {
    if (field) return { field, equals: equals.replace(/^["']|["']$/g, '') };
    const name = index ? Number(index) : (quoted ?? singleQuoted ?? key);
    if (name === '__proto__') throw refuse(text, 'no object has such a field', FORM);
    return name === undefined ? '*' : { key: name };
  });
  return { kind, namespace: names.at(-2), name: names.at(-1) ?? '', steps };
}

/** The fields under `value` that the steps lead to. A named field need not exist yet; what is selected must. */
function* fieldsAt(value: unknown, steps: readonly Step[], at: FieldPath = []): Generator<FieldPath> {
  if (steps.length === 0) return yield at;
  const [step, ...rest] = steps;
  for (const key of keysOf(value, step)) yield* fieldsAt(valueAt(value, key), rest, [...at, key]);
}

function keysOf(value: unknown, step: Step): FieldPath {
  if (!Array.isArray(value)) {
    if (step === '*') return isFields(value) ? Object.keys(value) : [];
    return 'key' in step && typeof step.key === 'string' && (value === undefined || isFields(value)) ? [step.key] : [];
  }
  return [...value.keys()].filter((index) => {
    if (step === '*') return true;
    if ('key' in step) return String(step.key) === String(index);
    const field = valueAt(value[index], step.field);
    return typeof field !== 'object' && String(field) === step.equals;
  });
}

const nameOf = ({ value }: Document) => textAt(value, 'metadata', 'name') ?? '';
const namespaceOf = ({ value }: Document) => textAt(value, 'metadata', 'namespace');

function documentsAt(documents: readonly Document[], path: SettingPath, text: string): Document[] {
  const kinds = [path.kind.toLowerCase(), findApiResource(path.kind)?.kind.toLowerCase()];
  const ofKind = documents.filter(({ value }) => kinds.includes(textAt(value, 'kind')?.toLowerCase() ?? '?'));
  if (ofKind.length === 0) {
    const present = documents.flatMap(({ value }) => textAt(value, 'kind') ?? []);
    throw refuse(text, `matches nothing, as the input has no ${path.kind}`, suggest(path.kind, present));
  }
  if (path.name === '' && SINGLE_KINDS.has(textAt(ofKind[0].value, 'kind') ?? '')) return ofKind;
  const fits = (wanted: string | undefined, actual?: string) =>
    wanted === undefined || wanted === '*' || wanted === actual;
  const named = ofKind.filter((one) => fits(path.name, nameOf(one)) && fits(path.namespace, namespaceOf(one)));
  const fullName = (one: Document) => [namespaceOf(one), nameOf(one)].filter(Boolean).join('/');
  if (named.length === 0) {
    const wanted = path.namespace ? `${path.namespace}/${path.name}` : path.name;
    const remedy = suggest(wanted, ofKind.map(path.namespace ? fullName : nameOf));
    throw refuse(text, `matches nothing, as no ${path.kind} is named "${wanted}"`, remedy);
  }
  if (path.name !== '*' && !path.namespace && new Set(named.map(namespaceOf)).size > 1)
    throw refuse(
      text,
      'that name is in several namespaces',
      `write ${path.kind}/${fullName(named[0])} or ${path.kind}/*/${path.name}`,
    );
  return named;
}

function matchesOf(documents: readonly Document[], pathText: string, flag: string): [Document, FieldPath][] {
  const path = parseSettingPath(pathText);
  const matches = documentsAt(documents, path, flag).flatMap((document) =>
    [...fieldsAt(document.value, path.steps)]
      .filter(([top]) => top !== 'status' || keepsStatus(document.value))
      .map((field): [Document, FieldPath] => [document, field]),
  );
  if (matches.length > 0) return matches;
  throw refuse(flag, 'matches nothing', 'check each field, and select from a list with [0], [name=cpu] or [*]');
}

/** Applies one `PATH=VALUE` to the documents. The parsed files behind them stay as they are. `null` removes a field. */
export function applySetting(documents: readonly Document[], assignment: string): void {
  const flag = `--set ${assignment}`;
  const [pathText, valueText] = splitAssignment(assignment);
  const value = parseValue(valueText, flag);
  // From the last, as removing an item moves those after it.
  for (const [document, path] of matchesOf(documents, pathText, flag).reverse()) {
    if (/^spec\.(?:include|clusters)\b/.test(formatPath(path)) && document.value.kind === 'Scenario')
      throw refuse(flag, 'the files have been read by now', 'name other files on the command line');
    document.value = withValue(document.value, path, value);
    document.changes = [...(document.changes ?? []), { path, flag }];
  }
}

function parseValue(text: string, flag: string): unknown {
  if (text.trim() === '') throw refuse(flag, 'has no value', 'give one, or null to remove the field');
  const { documents } = parseText(`value:\n${text.replace(/^/gm, ' ')}\nkind: Value`, flag);
  if (documents.length !== 1) throw refuse(flag, 'the value is not valid YAML', 'put text in quotes');
  return documents[0].value.value;
}
