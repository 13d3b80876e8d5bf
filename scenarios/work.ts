import { KueueLabel } from '../sim/kueue/integrations/labels.ts';
import { looksLikeDistribution, parseDistribution } from '../sim/model/distribution.ts';
import { Drawn, drawnUnitAt, templateOf, type WorkTemplate } from '../sim/model/draws.ts';
import { isFields, valueAt } from '../sim/model/fields.ts';
import { annotationOf, labelOf, type Manifest } from '../sim/model/meta.ts';
import { type Decoder, type Part, typeOf } from './decoder.ts';
import { LIMITS } from './limits.ts';
import { type RawObject, textAt, visitLeaves } from './read/document.ts';
import { SIMULATED_KINDS } from './schemas/kinds.ts';

const PREBUILT_WORKLOAD = 'kueue.x-k8s.io/prebuilt-workload-name';
const ELASTIC_JOB = 'kueue.x-k8s.io/elastic-job';

/** The template of an Arrivals or a Trace, in which distributions, and the `given` variables, may stand. */
export function decodeTemplate(
  decoder: Decoder,
  part: Part,
  className: string,
  given: Drawn[] = [],
): WorkTemplate | undefined {
  const { document, path, value } = part;
  const { findings } = decoder;
  const { kind } = typeOf(value);
  if (SIMULATED_KINDS.get(kind)?.isWork === false || kind === 'ConfigMap') {
    findings.error(document, {
      path: [...path, 'kind'],
      message: `a ${kind} is not work`,
      remedy: 'use a Job, a Pod or the like',
    });
    return undefined;
  }
  const errors = findings.problems.length;
  visitLeaves(value, (leaf, at) => {
    const unit = looksLikeDistribution(leaf) && drawnUnitAt(String(at.at(-2)), String(at.at(-1)));
    if (unit) findings.attempt(document, [...path, ...at], () => parseDistribution(unit, leaf));
  });
  if (findings.problems.length > errors) return undefined;
  const metadata = { ...(isFields(value.metadata) && value.metadata), name: textAt(value, 'metadata', 'name') ?? '' };
  const template = templateOf({ ...value, ...typeOf(value), metadata }, className, given);
  const manifest = decoder.manifest({ ...part, value: { ...template.manifest } });
  if (manifest) checkWork(decoder, part, manifest);
  return manifest && { ...template, manifest };
}

/** What no schema sees: the labels that switch on features of Kueue, and the size of the whole. */
export function checkWork({ findings }: Decoder, { document, path }: Part, manifest: Manifest): void {
  const { metadata } = manifest;
  if (!metadata.creationTimestamp && labelOf(metadata.labels, PREBUILT_WORKLOAD))
    findings.unsupported(document, [...path, 'metadata', 'labels', PREBUILT_WORKLOAD], 'prebuilt-workload-name');
  if (annotationOf(metadata, ELASTIC_JOB) === 'true')
    findings.unsupported(document, [...path, 'metadata', 'annotations', ELASTIC_JOB], 'elastic-job');
  const pods = podsOf(manifest);
  if (pods > LIMITS.podsAtOnce) {
    const message = `asks for ${pods} pods at once, which is over the limit of ${LIMITS.podsAtOnce}`;
    findings.error(document, { path: [...path, 'spec'], message, remedy: 'lower its count of pods' });
  }
}

const podsOf = (manifest: Manifest) => (manifest.kind === 'Pod' ? 1 : podsAskedBy(valueAt(manifest, 'spec')));

/** Queued work has no pods until it is admitted, so any amount of it can wait. */
export function isQueued({ kind, metadata }: Manifest): boolean {
  return kind === 'Workload' || labelOf(metadata.labels, KueueLabel.Queue) !== undefined;
}

/** The pods that an object makes when it is submitted, counting itself as one if it makes none. */
export function podsOnArrival(manifest: Manifest): number {
  return isQueued(manifest) ? 1 : Math.max(1, podsOf(manifest));
}

/** How many pods an object's spec asks for at once. Counts multiply on the way down to each pod template. */
export function podsAskedBy(spec: unknown): number {
  if (typeof spec !== 'object' || spec === null || spec instanceof Drawn) return 0;
  if (Object.hasOwn(spec, 'containers')) return 1;
  const below = Object.values(spec).reduce((total: number, child) => total + podsAskedBy(child), 0);
  return isFields(spec) && below > 0 ? below * copiesIn(spec) : below;
}

function copiesIn(spec: RawObject): number {
  const largest = (key: string, absent = 1) => {
    const value = spec[key];
    if (value instanceof Drawn) return Math.max(1, ...(value.distribution?.parameters ?? []));
    return typeof value === 'number' ? Math.max(0, value) : absent;
  };
  const atOnce = Math.min(largest('parallelism'), largest('completions', Infinity));
  return atOnce * largest('replicas') * largest('count') * largest('size') * largest('numOfHosts');
}
