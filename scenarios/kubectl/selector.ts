import type { LabelSelector, Requirement } from '../../sim/model/meta.ts';
import { isLabelValue, isQualifiedName } from '../../sim/model/names.ts';
import type { FieldRequirement } from '../../sim/model/steps.ts';
import { KubectlError } from './kubectl-error.ts';

const FORMS = 'write it like app=web, tier!=db, "zone in (a,b)", gpu or !gpu, with commas between';
const COMPARISON = /^([^\s=!<>]+)\s*(==|=|!=|<|>)\s*(\S*)$/;
const MEMBERSHIP = /^(\S+)\s+(in|notin)\s*\(([^()]*)\)$/;
const OPERATORS: Record<string, Requirement['operator']> = {
  '=': 'In',
  '==': 'In',
  in: 'In',
  '!=': 'NotIn',
  notin: 'NotIn',
  '<': 'Lt',
  '>': 'Gt',
};

/** Parses what follows `-l`. An empty text selects everything. */
export function parseSelector(text: string): LabelSelector {
  if (text.trim() === '') return {};
  const matchExpressions = splitOutsideBrackets(text).map((part) => parseRequirement(part.trim()));
  if (!matchExpressions.every(isWellFormed)) throw new KubectlError(`"${text}" is not a label selector: ${FORMS}`);
  return { matchExpressions };
}

function splitOutsideBrackets(text: string): string[] {
  const parts = [''];
  let isInside = false;
  for (const character of text) {
    if (character === '(' || character === ')') isInside = character === '(';
    if (character === ',' && !isInside) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts;
}

function parseRequirement(text: string): Requirement {
  const [, key, operator, values] = COMPARISON.exec(text) ?? MEMBERSHIP.exec(text) ?? [];
  if (key) return { key, operator: OPERATORS[operator], values: values.split(',').map((value) => value.trim()) };
  return text.startsWith('!')
    ? { key: text.slice(1).trim(), operator: 'DoesNotExist' }
    : { key: text, operator: 'Exists' };
}

function isWellFormed({ key, operator, values = [] }: Requirement): boolean {
  if (operator === 'Gt' || operator === 'Lt') return isQualifiedName(key) && /^\d+$/.test(values[0]);
  return isQualifiedName(key) && values.every(isLabelValue);
}

const FIELDS_BY_KIND = new Map([
  ['Pod', ['spec.nodeName', 'spec.restartPolicy', 'spec.schedulerName', 'status.phase']],
  ['Node', ['spec.unschedulable']],
  ['Job', ['status.successful']],
  ['Event', ['reason', 'type', 'involvedObject.kind', 'involvedObject.name', 'involvedObject.namespace']],
]);

/** Parses what follows `--field-selector`. */
export function parseFieldSelector(text: string, kind: string): FieldRequirement[] {
  const known = ['metadata.name', 'metadata.namespace', ...(FIELDS_BY_KIND.get(kind) ?? [])];
  return text.split(',').map((part) => {
    const [, path, operator, value] = /^([\w.]+)(==|=|!=)(.*)$/.exec(part.trim()) ?? [];
    if (!path) throw new KubectlError(`"${text}" is not a field selector: write it like status.phase=Succeeded`);
    if (!known.includes(path))
      throw new KubectlError(`a ${kind} cannot be selected by ${path}: use one of ${known.join(', ')}`);
    return { path, value, isEqual: operator !== '!=' };
  });
}
