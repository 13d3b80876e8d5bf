import { isDnsLabel } from '../../sim/model/names.ts';
import type { History } from './history.ts';

const LONGEST = 63;

/** The nearest name that Kubernetes allows: `Train BERT_v2` becomes `train-bert-v2`. It may be empty. */
export function toDnsLabel(text: string, longest = LONGEST): string {
  if (text.length <= longest && isDnsLabel(text)) return text;
  const letters = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return letters
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, longest)
    .replace(/-$/, '');
}

/**
 * A valid name for each row that has one, and no two alike: a repeat gets `-2`, `-3` and so on. The jobs without one are
 * named `PREFIX-NUMBER` when they are submitted.
 */
export function jobNames(history: History, namespaceOfKind: readonly string[]): (string | undefined)[] {
  const repeats = new Map(namespaceOfKind.map((namespace) => [namespace, new Map<string, number>()]));
  return history.name.map((text, row) => {
    const stem = text && toDnsLabel(text);
    const taken = repeats.get(namespaceOfKind[history.kind[row]]);
    if (!stem || !taken) return undefined;
    let name = stem;
    let count = taken.get(stem) ?? 0;
    while (count > 0 && taken.has(name)) name = `${toDnsLabel(stem, LONGEST - 1 - String(++count).length)}-${count}`;
    taken.set(name, 1);
    if (count > 0) taken.set(stem, count);
    return name;
  });
}

/** Where the numbering of the other jobs starts: above every name that has the same form, as those of SWF and Slurm do. */
export function firstFreeNumber(names: readonly (string | undefined)[], prefix: string): number {
  const start = `${prefix}-`;
  return names.reduce((first: number, name) => {
    const digits = name?.startsWith(start) ? name.slice(start.length) : '';
    return /^\d{1,9}$/.test(digits) ? Math.max(first, Number(digits) + 1) : first;
  }, 0);
}
