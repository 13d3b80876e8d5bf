import type { Random } from '../sim/engine/random.ts';
import { type Distribution, looksLikeDistribution, parseDistribution, samplerOf } from '../sim/model/distribution.ts';
import type { WorkTemplate } from '../sim/model/draws.ts';
import { SECOND } from '../sim/model/duration.ts';
import type { Part } from './decoder.ts';
import type { Findings } from './findings.ts';
import { type FieldPath, type RawObject, visitLeaves, withValue } from './read/document.ts';

// Distributions in the API's own durations, such as `activeDeadlineSeconds`. These are whole seconds and so take few
// values, which lets each value have a manifest of its own, and the controllers read plain numbers.

export interface DrawnSeconds {
  path: FieldPath;
  distribution: Distribution;
}

const LARGEST_INT32 = 2 ** 31 - 1;

/** A template with a number in place of each such distribution, for its schema to check. */
export function withoutDrawnSeconds(part: Part, findings: Findings): { part: Part; drawnSeconds: DrawnSeconds[] } {
  const drawnSeconds: DrawnSeconds[] = [];
  let { value } = part;
  visitLeaves(value, (leaf, path) => {
    const isSeconds = /^\w+Seconds(?:AfterFinished)?$/.test(String(path.at(-1))) && !path.includes('metadata');
    if (!isSeconds || !looksLikeDistribution(leaf)) return;
    const distribution = findings.attempt(part.document, [...part.path, ...path], () =>
      parseDistribution('duration', leaf),
    );
    if (distribution) drawnSeconds.push({ path, distribution });
    value = withValue(value, path, 1);
  });
  return { part: { ...part, value }, drawnSeconds };
}

/** Returns a function that gives the template of the next object. Times are rounded up, as a deadline may not be 0. */
export function templateDrawer(
  template: WorkTemplate,
  fields: readonly DrawnSeconds[],
  random: Random,
): () => WorkTemplate {
  if (fields.length === 0) return () => template;
  const samplers = fields.map(({ distribution }) => samplerOf(distribution, random));
  const variants = new Map<string, WorkTemplate>();
  return () => {
    const seconds = samplers.map((sample) => Math.min(LARGEST_INT32, Math.ceil(sample() / SECOND)));
    const key = seconds.join();
    let variant = variants.get(key);
    if (!variant) {
      const { manifest } = template;
      const filled = fields.reduce<RawObject>((object, { path }, i) => withValue(object, path, seconds[i]), {
        ...manifest,
      });
      variant = { ...template, manifest: { ...manifest, ...filled } };
      variants.set(key, variant);
    }
    return variant;
  };
}
