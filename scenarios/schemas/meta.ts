import { z } from 'zod';
import { parseDistribution } from '../../sim/model/distribution.ts';
import { type Drawn, drawnUnitAt } from '../../sim/model/draws.ts';
import { parseDuration } from '../../sim/model/duration.ts';
import { annotationOf, type ObjectMeta } from '../../sim/model/meta.ts';
import { ValueError } from '../../sim/model/value-error.ts';
import { suggest } from '../nearest-name.ts';
import { CHECKSUM_ANNOTATION } from '../read/slim.ts';
import {
  attempt,
  drawn,
  fields,
  flag,
  listOf,
  optionalInteger,
  optionalLabels,
  optionalText,
  optionalTexts,
  text,
} from './fields.ts';

export const AT_ANNOTATION = 'kubecast/at';
export const ANNOTATIONS = ['at', 'startup', 'duration', 'exit-code', 'shutdown', 'checkpoint', 'gang'].map(
  (name) => `kubecast/${name}`,
);

/** Kubernetes wants every annotation quoted; kubecast's own may also be bare numbers and booleans. */
function annotationText(key: string, value: string | number | boolean): string {
  if (!key.startsWith('kubecast/') || key === CHECKSUM_ANNOTATION) {
    if (typeof value === 'string') return value;
    throw new ValueError(`expected text, got ${value}: put it in quotes`);
  }
  if (!ANNOTATIONS.includes(key)) throw new ValueError(`unknown annotation; ${suggest(key, ANNOTATIONS)}`);
  const written = String(value);
  const unit = drawnUnitAt('annotations', key);
  if (unit) parseDistribution(unit, written);
  else if (key === AT_ANNOTATION) parseDuration(written);
  else if (written !== 'true' && written !== 'false') throw new ValueError(`"${value}" is neither "true" nor "false"`);
  return written;
}

const annotations = z.record(text, z.union([text, z.number(), z.boolean(), drawn])).transform((written, context) => {
  const checked: Record<string, string | Drawn> = {};
  for (const [key, value] of Object.entries(written))
    checked[key] = typeof value === 'object' ? value : attempt(context, () => annotationText(key, value), [key]);
  return checked;
});

/** When an object is created, once its annotations have been checked. */
export function creationTime(metadata: ObjectMeta): number {
  const at = annotationOf(metadata, AT_ANNOTATION);
  return at === undefined ? 0 : parseDuration(at);
}

const ownerReference = fields(
  { apiVersion: text, kind: text, name: text, uid: optionalText, controller: flag },
  'blockOwnerDeletion',
);

export const objectMeta = fields(
  {
    name: optionalText,
    namespace: optionalText,
    labels: optionalLabels,
    annotations: annotations.optional(),
    ownerReferences: listOf(ownerReference),
    uid: optionalText,
    creationTimestamp: optionalText,
    deletionTimestamp: optionalText,
    deletionGracePeriodSeconds: optionalInteger,
  },
  'generateName generation resourceVersion selfLink finalizers managedFields',
);

const namedMeta = objectMeta.extend({ name: text });

/** A whole object. Its `status` has been removed unless it is a Node's or comes from a dump. */
export function manifest<Shape extends z.ZodRawShape>(shape: Shape, unread = '') {
  return fields(
    { apiVersion: text, kind: text, metadata: namedMeta, status: z.object({}).optional(), ...shape },
    unread,
  );
}

export const conditions = listOf(
  z.object({
    type: text,
    status: text,
    reason: optionalText,
    message: optionalText,
    lastTransitionTime: optionalText,
    lastHeartbeatTime: optionalText,
  }),
);

const LABEL_OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;

export const nodeRequirements = listOf(
  fields({ key: text, operator: z.enum([...LABEL_OPERATORS, 'Gt', 'Lt']), values: optionalTexts }),
);

export const labelSelector = fields({
  matchLabels: optionalLabels,
  matchExpressions: listOf(fields({ key: text, operator: z.enum(LABEL_OPERATORS), values: optionalTexts })),
});
