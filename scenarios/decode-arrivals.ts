import { isFields, valueAt } from '../sim/model/fields.ts';
import type { Manifest } from '../sim/model/meta.ts';
import { type Arrivals, expectedCount, meanInterval } from './arrivals.ts';
import { type Decoder, type Part, whole } from './decoder.ts';
import { withoutDrawnSeconds } from './drawn-seconds.ts';
import type { Finding } from './findings.ts';
import { LIMITS } from './limits.ts';
import { type Document, listAt, textAt } from './read/document.ts';
import { arrivals as schema } from './schemas/kubecast.ts';
import { AT_ANNOTATION, creationTime } from './schemas/meta.ts';
import { decodeTemplate, podsOnArrival } from './work.ts';

interface Surroundings {
  order: number;
  /** When the run ends, if that is given. */
  until: number | undefined;
  /** Takes each template's manifest. */
  parts: Map<Manifest, Part>;
}

export function decodeArrivals(
  decoder: Decoder,
  document: Document,
  { order, until, parts }: Surroundings,
): Arrivals | undefined {
  const object = decoder.strictly(schema, whole(document));
  const name = textAt(document.value, 'metadata', 'name') ?? 'arrivals';
  const namespace = textAt(document.value, 'metadata', 'namespace') ?? 'default';
  // The templates are checked even if the rest has errors, so that one pass reports them all.
  const templates = listAt(document.value, 'spec', 'templates').flatMap((entry, index) => {
    const written = templatePart(document, index, name, namespace);
    if (!written) return [];
    const { part, drawnSeconds } = withoutDrawnSeconds(written, decoder.findings);
    const template = decodeTemplate(decoder, part, textAt(entry, 'name') ?? name);
    if (!template) return [];
    parts.set(template.manifest, part);
    if (template.manifest.metadata.annotations?.[AT_ANNOTATION] !== undefined) {
      const path = [...part.path, 'metadata', 'annotations', AT_ANNOTATION];
      decoder.findings.error(document, {
        path,
        message: 'the Arrivals decides when it is created',
        remedy: 'use spec.from',
      });
    }
    const weight = object?.spec.templates[index].weight ?? 1;
    return weight > 0 ? [{ template, drawnSeconds, weight }] : [];
  });
  if (!object) return undefined;
  const { spec, metadata } = object;
  const arrivals = {
    ...spec,
    name,
    namespace,
    order,
    count: spec.count ?? Infinity,
    from: spec.from ?? creationTime(metadata),
    until: spec.until ?? Infinity,
    templates,
  };
  // A Scenario with errors may well have an end.
  const end = until ?? (decoder.findings.mayLack('Scenario') ? 0 : Infinity);
  const mistake = spec.templates.some(({ weight }) => weight > 0)
    ? mistakeIn(arrivals, end)
    : { path: ['spec', 'templates'], message: 'every weight is 0', remedy: 'give at least one a weight above 0' };
  if (mistake) decoder.findings.error(document, mistake);
  return mistake || templates.length === 0 ? undefined : arrivals;
}

/** Each object is named after the Arrivals, and is in its namespace unless it names another. */
function templatePart(document: Document, index: number, name: string, namespace: string): Part | undefined {
  const path = ['spec', 'templates', index, 'object'];
  const value = valueAt(document.value, ...path);
  if (!isFields(value)) return undefined;
  const written = isFields(value.metadata) ? value.metadata : {};
  // A template copied from a cluster makes new objects, not ones to restore.
  const { creationTimestamp, uid, ownerReferences, deletionTimestamp, ...metadata } = written;
  return { document, path, value: { ...value, metadata: { namespace, ...metadata, name } } };
}

function meanPods({ templates }: Arrivals): number {
  const total = templates.reduce((sum, { weight }) => sum + weight, 0);
  return templates.reduce((sum, { template, weight }) => sum + (podsOnArrival(template.manifest) * weight) / total, 0);
}

function mistakeIn(arrivals: Arrivals, runUntil: number): Finding | undefined {
  const { count, from, hourlyRate, interval } = arrivals;
  const at = (field: string, message: string, remedy: string) => ({ path: ['spec', field], message, remedy });
  if (hourlyRate?.every((rate) => rate === 0))
    return at('hourlyRate', 'every rate is 0', 'give at least one hour a rate');
  if (interval.parameters.includes(Infinity)) return at('interval', 'nothing would arrive', 'give a finite time');
  if (arrivals.until < from) return at('until', 'is before "from"', 'both count from time 0, so raise it');
  if (meanInterval(arrivals) < 1) {
    if (count === Infinity) return at('interval', 'is 0 with no count, which is endless at one instant', 'add a count');
    if (count * meanPods(arrivals) > LIMITS.podsAtOnce)
      return at(
        'count',
        `makes more than the limit of ${LIMITS.podsAtOnce} pods at one instant`,
        'lower it, or add an interval',
      );
  }
  const expected = expectedCount({ ...arrivals, until: Math.min(arrivals.until, runUntil) });
  if (expected === Infinity) return at('count', 'the arrivals never end', 'give count or until here, or pass --until');
  if (expected > LIMITS.arrivals)
    return at(
      'interval',
      `about ${expected} would arrive, over the limit of ${LIMITS.arrivals}`,
      'raise it, or end sooner',
    );
  return undefined;
}
