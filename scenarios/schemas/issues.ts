import { z } from 'zod';
import { looksLikeDistribution } from '../../sim/model/distribution.ts';
import { Drawn } from '../../sim/model/draws.ts';
import type { Finding } from '../findings.ts';
import { UNRENDERED } from '../input-error.ts';
import { nearestName, suggest } from '../nearest-name.ts';
import type { FieldPath } from '../read/document.ts';

type Issue = z.core.$ZodIssue;

/** One way in which a value does not fit its schema. */
export interface Fault extends Finding {
  path: FieldPath;
  /** `unset` is the empty text that Go reads as an absent choice. */
  type: 'unknown-field' | 'unsupported' | 'unset' | 'unknown-choice' | 'missing' | 'malformed';
  /** Present if the API server would decode the value, and then refuse it in these words. */
  apiMessage?: string;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
  record: 'a mapping',
};

/** A finished issue no longer has its schema, so an object's field names travel in the message. */
export function listKnownFields(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined;
  return issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape).join(' ') : '';
}

export function faultsOf(issues: readonly Issue[], base: FieldPath = []): Fault[] {
  return issues.flatMap((issue): Fault[] => {
    const path = [...base, ...issue.path.map((key) => (typeof key === 'symbol' ? String(key) : key))];
    if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownField(path, key, issue.message));
    if (typeof issue.input === 'string' && issue.input.includes('{{'))
      return [{ type: 'malformed', path, ...UNRENDERED }];
    if (issue.code !== 'invalid_union') return [faultOf(issue, path)];
    const near = issue.errors.find((branch) => expectedBy(branch).length === 0);
    return near ? faultsOf(near, path) : [mismatch(path, issue.errors.flatMap(expectedBy), issue.input)];
  });
}

/** What a branch of a union takes, if the value is not even of that type. */
function expectedBy([issue]: Issue[]): string[] {
  if (issue.path.length > 0) return [];
  if (issue.code === 'invalid_type') return [issue.expected];
  if (issue.code === 'invalid_value') return issue.values.map((value) => JSON.stringify(value));
  return issue.code === 'invalid_union' ? issue.errors.flatMap(expectedBy) : [];
}

function faultOf(issue: Issue, path: FieldPath): Fault {
  const malformed = (message: string, remedy?: string): Fault => ({ type: 'malformed', path, message, remedy });
  switch (issue.code) {
    case 'invalid_type':
      return mismatch(path, [issue.expected], issue.input);
    case 'invalid_value':
      return badChoice(path, issue.values.map(String), issue.input);
    case 'too_small':
      if (issue.origin === 'array') return malformed('is empty', 'give at least one item');
      return malformed(
        `${issue.input} is too small`,
        `use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`,
      );
    case 'too_big':
      return malformed(`${issue.input} is over the limit of ${issue.maximum}`, 'lower it');
    default: {
      const name: unknown = issue.code === 'custom' && issue.params?.unsupported;
      return typeof name === 'string' ? { type: 'unsupported', path, message: name } : malformed(issue.message);
    }
  }
}

function unknownField(parent: FieldPath, key: string, knownFields: string): Fault {
  return {
    type: 'unknown-field',
    path: [...parent, key],
    message: 'unknown field',
    // The unknown fields of a large dump are never shown, and should not pay for a suggestion.
    get remedy() {
      if (key === 'enable') return 'remove it: in v1beta2 a section that is present is switched on';
      const known = knownFields.split(' ').filter(Boolean);
      const overlaps = (name: string) => key.length > 3 && (name.startsWith(key) || key.startsWith(name));
      const nearest = nearestName(key, known) ?? known.find(overlaps);
      return nearest ? `did you mean "${nearest}"?` : 'check its spelling and indentation, or remove it';
    },
  };
}

function badChoice(path: FieldPath, choices: string[], input: unknown): Fault {
  if (typeof input !== 'string') return mismatch(path, ['string'], input);
  const supported = choices.map((choice) => `"${choice}"`).join(', ');
  return {
    type: input === '' ? 'unset' : 'unknown-choice',
    path,
    message: `${describe(input)} is not a supported value`,
    remedy: suggest(input, choices),
    apiMessage: `Unsupported value: ${describe(input)}: supported values: ${supported}`,
  };
}

function mismatch(path: FieldPath, expected: string[], input: unknown): Fault {
  if (input === undefined)
    return { type: 'missing', path, message: 'is missing', remedy: 'add it', apiMessage: 'Required value' };
  const fault = (message: string, remedy: string): Fault => ({ type: 'malformed', path, message, remedy });
  if (input instanceof Drawn) return fault('a distribution cannot stand here', 'use a fixed value');
  if (expected.includes('Drawn') && looksLikeDistribution(input))
    return fault(`${describe(input)} cannot be drawn here`, 'use a fixed value, or move the object into an Arrivals');
  const names = new Set(expected.filter((name) => name !== 'Drawn').map((name) => TYPE_NAMES[name] ?? name));
  return fault(`expected ${[...names].join(' or ')}, got ${describe(input)}`, typeRemedy(expected, input));
}

function typeRemedy(expected: string[], input: unknown): string {
  if (expected.includes('array')) return 'start each item with "- ", or write [a, b]';
  if (typeof input === 'object' || expected.includes('object') || expected.includes('record'))
    return 'check the indentation and dashes here';
  if (expected.includes('string')) return 'put it in quotes';
  return typeof input === 'string' && /^(?:-?[\d.]+|true|false)$/.test(input)
    ? 'remove the quotes'
    : 'correct the value';
}

function describe(input: unknown): string {
  if (typeof input === 'string') return JSON.stringify(input.length > 60 ? `${input.slice(0, 60)}...` : input);
  if (typeof input !== 'object') return String(input);
  return input === null ? 'nothing' : TYPE_NAMES[Array.isArray(input) ? 'array' : 'object'];
}
