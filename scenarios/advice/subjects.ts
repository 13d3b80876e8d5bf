import { NO_REQUIREMENTS, PodResources } from '../../sim/admission/pod-resources.ts';
import { isFields, valueAt } from '../../sim/model/fields.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import type { PodTemplateSpec } from '../../sim/model/pod.ts';
import type { ClusterBuilder } from '../cluster-builder.ts';
import type { Finding, Findings } from '../findings.ts';
import type { FieldPath } from '../read/document.ts';

/** A pod template inside a piece of work. */
export interface PodPart {
  owner: Manifest;
  path: FieldPath;
  template: PodTemplateSpec;
}

/** A cluster's objects as advice sees them: what users wrote, without what controllers made from it. */
export class Subjects {
  readonly builder: ClusterBuilder;
  readonly findings: Findings;
  readonly pods: PodPart[];
  readonly #byKind = new Map<string, Manifest[]>();

  constructor(builder: ClusterBuilder) {
    this.builder = builder;
    this.findings = builder.context.decoder.findings;
    const isWritten = ({ kind, invalid, metadata }: Manifest) =>
      !invalid && (kind === 'Node' || !metadata.ownerReferences?.length);
    const manifests = [...builder.parts.keys()].filter(isWritten);
    this.pods = manifests.flatMap((owner) => [...podsIn(owner, owner, [])]);
    for (const manifest of [...manifests, ...builder.appliedBySteps()]) {
      if (!this.#byKind.has(manifest.kind)) this.#byKind.set(manifest.kind, []);
      this.#byKind.get(manifest.kind)?.push(manifest);
    }
  }

  /** With those that the timeline creates. The schemas have checked that a kind's manifests have its type. */
  of<Type extends Manifest>(kind: string): Type[] {
    return (this.#byKind.get(kind) ?? []) as Type[];
  }

  warn(manifest: Manifest, { path = [], ...finding }: Finding): void {
    const part = this.builder.parts.get(manifest);
    if (part) this.findings.warn(part.document, { ...finding, path: [...part.path, ...path] });
  }
}

function isPodTemplate(value: object): value is PodTemplateSpec {
  return Array.isArray(valueAt(value, 'spec', 'containers'));
}

/** Every kind keeps its pod templates under `spec`, at some depth. */
function* podsIn(owner: Manifest, value: unknown, path: FieldPath): Generator<PodPart> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* podsIn(owner, item, [...path, index]);
  else if (!isFields(value)) return;
  else if (isPodTemplate(value)) yield { owner, path, template: value };
  else
    for (const key of path.length === 0 ? ['spec'] : Object.keys(value))
      yield* podsIn(owner, value[key], [...path, key]);
}

/** What a pod requests by itself, in thousandths. A drawn value counts as its largest, or if it has none, a usual one. */
export function requestsOf({ template }: PodPart): Map<string, number> {
  const requests = new Map<string, number>();
  for (const [resource, amount] of new PodResources(template.spec, NO_REQUIREMENTS).total.requests) {
    const draws: number[] = [];
    for (const { slot, distribution } of amount.variables) {
      const { family, parameters = [0] } = distribution ?? {};
      draws[slot] = family === 'lognormal' ? parameters[0] : Math.max(...parameters);
    }
    if (amount.milli(draws) > 0) requests.set(resource, amount.milli(draws));
  }
  return requests;
}
