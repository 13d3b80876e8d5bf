import { type Draws, withDraws } from '../../model/draws.ts';
import { compareText } from '../../model/meta.ts';
import type { PodTemplateSpec } from '../../model/pod.ts';
import { amountOf } from '../../model/quantity.ts';
import { hashOf } from '../names.ts';

export const POD_TEMPLATE_HASH = 'pod-template-hash';
export const REVISION_HASH = 'controller-revision-hash';

/** The same text whatever the order of keys, the spelling of quantities, or the empty parts. */
function canonical(value: unknown, key = '', parent = ''): string {
  if (value === undefined || value === null || (parent === 'labels' && key === POD_TEMPLATE_HASH)) return '';
  if (parent === 'requests' || parent === 'limits') return String(amountOf(key, String(value)));
  if (typeof value !== 'object') return JSON.stringify(value);
  const parts = Object.entries(value)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, part]) => [name, canonical(part, name, key)])
    .filter(([, text]) => text !== '');
  return parts.length > 0 ? `{${parts.join(';')}}` : '';
}

/** Templates have the same revision if they are equal, apart from a Deployment's hash label. */
export function revisionOf(template: object, draws: Draws): string {
  return hashOf(canonical(withDraws(template, draws)));
}

export function withLabel(template: PodTemplateSpec, key: string, value: string): PodTemplateSpec {
  return { ...template, metadata: { ...template.metadata, labels: { ...template.metadata?.labels, [key]: value } } };
}
