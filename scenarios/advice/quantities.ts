import { isFields } from '../../sim/model/fields.ts';
import { amountOf, isBytes } from '../../sim/model/quantity.ts';
import { typeOf } from '../decoder.ts';
import type { Finding, Findings } from '../findings.ts';
import { type Document, type FieldPath, listAt, textAt } from '../read/document.ts';
import { OWN_KINDS, SIMULATED_KINDS } from '../schemas/kinds.ts';

const RESOURCE_LISTS = new Set('requests limits allocatable capacity hard min max default defaultRequest'.split(' '));
const QUOTA_FIELDS = new Set(['nominalQuota', 'borrowingLimit', 'lendingLimit']);
const SMALL_UNIT = /^\d{1,20}(?:\.\d{1,9})?m?$/;
const LARGE_UNIT = /^\d{1,20}(?:\.\d{1,9})?(?:[KMG]i|[MG])$/;

/** Warns of quantities whose suffix is almost surely the wrong one. */
export function adviseOnQuantities(documents: readonly Document[], findings: Findings): void {
  for (const document of documents) {
    const { kind } = typeOf(document.value);
    const isWritten = listAt(document.value, 'metadata', 'ownerReferences').length === 0;
    if (isWritten && (SIMULATED_KINDS.has(kind) || OWN_KINDS.has(kind)))
      visit(document.value, [], (finding) => findings.warn(document, finding));
  }
}

function visit(value: unknown, path: FieldPath, warn: (finding: Finding) => void): void {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) visit(item, [...path, index], warn);
  if (!isFields(value)) return;
  const isList = RESOURCE_LISTS.has(String(path.at(-1)));
  for (const key in value) {
    const field = value[key];
    if (typeof field === 'object') visit(field, [...path, key], warn);
    else if (isList || QUOTA_FIELDS.has(key)) {
      const resource = isList ? key.replace(/^(?:requests|limits)\./, '') : (textAt(value, 'name') ?? '');
      const doubt = doubtAbout(resource, String(field));
      if (doubt) warn({ ...doubt, path: [...path, key] });
    }
  }
}

function doubtAbout(resource: string, text: string): Finding | undefined {
  const number = Number.parseFloat(text);
  if (resource === 'cpu' && number > 0 && LARGE_UNIT.test(text))
    return { message: `cpu: ${text} is ${amountOf('cpu', text) / 1000} cores`, remedy: `did you mean ${number}m?` };
  if (!isBytes(resource) || !SMALL_UNIT.test(text)) return undefined;
  // The API server itself prints 1.2Gi as 1288490188800m.
  const bytes = text.endsWith('m') ? number / 1000 : number;
  if (bytes === 0 || bytes >= 100_000) return undefined;
  return { message: `${resource}: ${text} is only ${bytes} bytes`, remedy: `did you mean ${number}Mi?` };
}
