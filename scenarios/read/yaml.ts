import { FAILSAFE_SCHEMA, type LoadOptions, loadAll, Type } from 'js-yaml';
import { LIMITS } from '../limits.ts';

const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const NULL = /^(?:~|null|Null|NULL)$/;
const OTHER_BASE = /^([-+]?)0(?:(x[\da-f]+|b[01]+)|o?([0-7]+))$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;

function toNumber(text: string): number {
  if (!/^[-+.\d]/.test(text)) return Number.NaN;
  const digits = text.replaceAll('_', '');
  const based = OTHER_BASE.exec(digits);
  if (based) return (based[1] === '-' ? -1 : 1) * Number(based[2] ? `0${based[2]}` : `0o${based[3]}`);
  return DECIMAL.test(digits) ? Number(digits) : Number.NaN;
}

function scalar(tag: string, resolve: (text: string) => boolean, construct: (text: string) => unknown): Type {
  return new Type(`tag:yaml.org,2002:${tag}`, { kind: 'scalar', resolve: (text) => resolve(text ?? ''), construct });
}

const isNumber = (text: string) => Number.isFinite(toNumber(text));
const same = (text: string) => text;

/** YAML as kubectl reads it: version 1.1's booleans and octals, with dates left as text. */
const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar(
      'null',
      (text) => text === '' || NULL.test(text),
      () => null,
    ),
    scalar(
      'bool',
      (text) => TRUE.test(text) || FALSE.test(text),
      (text) => TRUE.test(text),
    ),
    scalar('float', isNumber, toNumber),
    scalar('merge', (text) => text === '<<', same),
  ],
  explicit: [
    scalar('int', isNumber, toNumber),
    scalar('binary', () => true, same),
    scalar('timestamp', () => true, same),
  ],
});

// `json` lets the last of two equal keys win, as it does in kubectl.
const options = { schema, json: true, maxDepth: LIMITS.nesting, maxTotalMergeKeys: LIMITS.aliasedValues };

/** Every document in `text`. Throws js-yaml's YAMLException. */
export function parseYaml(text: string, listener?: LoadOptions['listener']): unknown[] {
  return loadAll(text, null, { ...options, listener });
}
