import { NO_SLOT } from '../engine/roster.ts';
import { type Draws, NO_DRAWS, type WorkTemplate } from '../model/draws.ts';
import { type Labels, type Manifest, NO_LABELS } from '../model/meta.ts';
import { NO_INDEX, type Submission } from '../model/scenario.ts';
import type { JobRecord } from './job-record.ts';

export function nameOf(template: WorkTemplate, index: number): string {
  const { name } = template.manifest.metadata;
  return index === NO_INDEX ? name : `${name}-${index}`;
}

/** The submission of one manifest under its own name. */
export function submissionOf(manifest: Manifest, draws = NO_DRAWS): Submission {
  return { template: { manifest, variables: [], className: manifest.metadata.name }, draws, index: NO_INDEX };
}

/** A stored object of any kind but Pod and Node. Arrivals share a manifest, so take its name from here. */
export class ApiObject<Type extends Manifest = Manifest> {
  manifest: Type;
  /** As the webhooks last saw it, if it has been scaled since. */
  unscaled: Manifest | undefined = undefined;
  readonly template: WorkTemplate;
  readonly draws: Draws;
  readonly index: number;
  /** Its place in the order of creation, and its identity. */
  readonly sequence: number;
  readonly createdAt: number;
  /** Its controller, such as a ReplicaSet's Deployment. */
  owner: ApiObject | undefined = undefined;
  /** Set for the kinds in `cluster.jobKinds`. */
  job: JobRecord | undefined = undefined;
  isDeleted = false;
  /** Where its kind's store and its kind's controller keep it. */
  storeSlot = NO_SLOT;
  reconcilerSlot = NO_SLOT;
  #name: string | undefined;

  constructor({ template, draws, index, name }: Submission, sequence: number, now: number) {
    this.manifest = template.manifest as Type;
    this.template = template;
    this.draws = draws.length === 0 ? NO_DRAWS : draws.slice();
    this.index = index;
    this.sequence = sequence;
    this.createdAt = now;
    this.#name = name;
  }

  get kind(): string {
    return this.manifest.kind;
  }

  get name(): string {
    this.#name ??= nameOf(this.template, this.index);
    return this.#name;
  }

  /** Empty for a cluster-scoped object. */
  get namespace(): string {
    return this.manifest.metadata.namespace ?? '';
  }

  get labels(): Labels {
    return this.manifest.metadata.labels ?? NO_LABELS;
  }

  get uid(): string {
    return this.manifest.metadata.uid ?? uidOf(this.sequence);
  }
}

export function uidOf(sequence: number): string {
  return `00000000-0000-4000-8000-${sequence.toString(16).padStart(12, '0')}`;
}
