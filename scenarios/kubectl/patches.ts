import { createRequire } from 'node:module';
import type { Operation } from 'rfc6902';
import { isFields } from '../../sim/model/fields.ts';
import { StepRefusal } from '../../sim/model/steps.ts';
import { containersOf } from '../read/slim.ts';
import { KubectlError } from './kubectl-error.ts';
import { strategicMerge } from './strategic-merge.ts';

export const PATCH_TYPES = ['strategic', 'merge', 'json'] as const;
type PatchType = (typeof PATCH_TYPES)[number];

/** Returns a changed copy, which may no longer fit its schema. */
type Patch = (live: unknown) => unknown;

// Few scenarios patch anything, so these libraries are loaded on first use.
const require = createRequire(import.meta.url);
const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];
/** `env` is not kept, so an operation on it is taken to apply. */
const ENV_PATH = /\/(?:containers|initContainers)\/\d+\/env(?:From)?(?:\/|$)/;
const MOST_PATCH_VALUES = 100_000;

function isOperation(value: unknown): value is Operation {
  if (!isFields(value) || typeof value.op !== 'string' || !OPERATIONS.includes(value.op)) return false;
  const isPointer = (path: unknown) => typeof path === 'string' && path.startsWith('/');
  if (value.op === 'move' || value.op === 'copy') return isPointer(value.path) && isPointer(value.from);
  return isPointer(value.path) && (value.op === 'remove' || 'value' in value);
}

/** A patch may be YAML too, and so may hold aliases that multiply or loop. */
function parseBody(text: string): unknown {
  const yaml: typeof import('js-yaml') = require('js-yaml');
  let values = 0;
  const count = (_: string, value: unknown) => {
    if (++values > MOST_PATCH_VALUES) throw new RangeError(`it has more than ${MOST_PATCH_VALUES} values`);
    return value;
  };
  try {
    return JSON.parse(JSON.stringify(yaml.load(text, { schema: yaml.CORE_SCHEMA, json: true }) ?? null, count));
  } catch (error) {
    const [reason] = String(error instanceof Error ? error.message : error).split('\n');
    throw new KubectlError(`the patch cannot be read (${reason}): write JSON, inside single quotes`);
  }
}

function changesEnv(body: unknown): boolean {
  if (Array.isArray(body)) return body.filter(isOperation).some(({ op, path }) => op !== 'test' && ENV_PATH.test(path));
  return containersOf(body).some((container) => isFields(container) && ('env' in container || 'envFrom' in container));
}

function jsonPatch(body: unknown): Patch {
  if (!Array.isArray(body) || !body.every(isOperation))
    throw new KubectlError('this is no JSON patch: write a list like [{"op": "replace", "path": "/a/0", "value": 1}]');
  const { applyPatch }: typeof import('rfc6902') = require('rfc6902');
  return (live) => {
    const copy = JSON.parse(JSON.stringify(live));
    for (const operation of body.filter(({ path }) => !ENV_PATH.test(path))) {
      const fails = (step: Operation) => applyPatch(copy, [structuredClone(step)])[0] !== null;
      // The API server lets `replace` set a field that is not there yet.
      if (fails(operation) && (operation.op !== 'replace' || fails({ ...operation, op: 'add' })))
        throw new StepRefusal(`the patch does not apply: cannot ${operation.op} ${operation.path}`);
    }
    return copy;
  };
}

export function parsePatch(text: string, type: PatchType): { change: Patch; changesEnv: boolean } {
  const body = parseBody(text);
  return { change: patchOf(body, type), changesEnv: changesEnv(body) };
}

function patchOf(body: unknown, type: PatchType): Patch {
  if (type === 'json') return jsonPatch(body);
  if (!isFields(body)) throw new KubectlError(`a ${type} patch is an object: for a list of operations add --type=json`);
  if (type === 'strategic') return (live) => strategicMerge(live, body);
  const { apply }: typeof import('json-merge-patch') = require('json-merge-patch');
  return (live) => apply(JSON.parse(JSON.stringify(live)), body);
}
