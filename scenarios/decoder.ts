import type { z } from 'zod';
import type { Manifest } from '../sim/model/meta.ts';
import type { Finding, Findings } from './findings.ts';
import { nearestName } from './nearest-name.ts';
import { BYSTANDER_KINDS, treatmentOf } from './other-kinds.ts';
import {
  type Document,
  type FieldPath,
  flagThatSet,
  formatPath,
  isDumped,
  type RawObject,
  textAt,
  withValue,
} from './read/document.ts';
import { type Fault, faultsOf, listKnownFields } from './schemas/issues.ts';
import { keepsStatus, OWN_KINDS, SIMULATED_KINDS } from './schemas/kinds.ts';
import { objectMeta } from './schemas/meta.ts';

/** An object, and where it is written. An Arrivals' template is a part of its document. */
export interface Part {
  document: Document;
  path: FieldPath;
  value: RawObject;
  /** A misspelling in a patch must not pass for a newer release's field, even on a dumped object. */
  isPatched?: boolean;
}

const isSetByFlag = (part: Part, path: FieldPath) => flagThatSet(part.document, [...part.path, ...path]) !== undefined;

export const whole = (document: Document): Part => ({ document, path: [], value: document.value });

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.lastIndexOf('/')));
}

/** Checks objects against their schemas, and reports to `findings`. */
export class Decoder {
  readonly findings: Findings;

  constructor(findings: Findings) {
    this.findings = findings;
  }

  /** For what no API server sees, such as kubecast's own kinds: here every fault is an error. */
  strictly<Value>(schema: z.ZodType<Value>, part: Part): Value | undefined {
    const { value, faults } = this.#parse(schema, part);
    this.#report(part, faults);
    return value;
  }

  /** An object of the Kubernetes API. There is none if it has errors, or if its kind is not simulated. */
  manifest(part: Part): Manifest | undefined {
    const { apiVersion, kind } = typeOf(part.value);
    const schema = SIMULATED_KINDS.get(kind)?.schemas.get(apiVersion);
    if (!schema) return void this.#explainKind(part);
    const checked =
      keepsStatus(part.value) || !('status' in part.value)
        ? part
        : { ...part, value: withValue(part.value, ['status'], undefined) };
    const { value, faults } = this.#parse(schema, checked);
    if (faults.length === 0) return value;
    const isRefusal = ({ apiMessage, path }: Fault) =>
      apiMessage !== undefined && formatPath(path) !== 'metadata.name' && !isSetByFlag(part, path);
    if (faults.every(isRefusal)) return this.#invalid(part, faults);
    return void this.#report(part, faults);
  }

  /** Leaves out the fields that may be left out, and tries again without them. */
  #parse<Value>(schema: z.ZodType<Value>, part: Part): { value?: Value; faults: Fault[] } {
    const dumped = isDumped(part.value);
    // Compiling a schema pays off only over the many objects of a dump.
    const result = schema.safeParse(part.value, { jitless: !dumped, reportInput: true, error: listKnownFields });
    if (result.success) return { value: result.data, faults: [] };
    const faults = faultsOf(result.error.issues);
    const harmless = faults.filter(({ type, path, message }) => {
      if (type === 'unknown-field' || type === 'unknown-choice')
        return dumped && !part.isPatched && !isSetByFlag(part, path);
      return type === 'unset' || (type === 'unsupported' && this.findings.ignores(message));
    });
    if (harmless.length === 0) return { faults };
    for (const { type, path, message } of harmless)
      if (type === 'unknown-choice')
        this.findings.warn(part.document, {
          path: [...part.path, ...path],
          message: `${message} in this release, so the field is left out`,
        });
    const value = harmless.reduceRight((object, { path }) => withValue(object, path, undefined), part.value);
    return this.#parse(schema, { ...part, value });
  }

  #report({ document, path: base }: Part, faults: Fault[]): void {
    const parentOf = (fault: Fault) => formatPath(fault.path.slice(0, -1));
    const misspelt = new Set(faults.filter(({ type }) => type === 'unknown-field').map(parentOf));
    for (const fault of faults) {
      const path = [...base, ...fault.path];
      if (fault.type === 'unsupported') this.findings.unsupported(document, path, fault.message);
      // A field that is missing beside an unknown one is most likely the same mistake.
      else if (fault.type !== 'missing' || !misspelt.has(parentOf(fault)))
        this.findings.error(document, { ...fault, path });
    }
  }

  /** What the API server decodes and then refuses is a result of the run, not an error in its input. */
  #invalid({ document, path: base, value }: Part, faults: Fault[]): Manifest {
    for (const { path, message, remedy } of faults)
      this.findings.warn(
        document,
        {
          path: [...base, ...path],
          message: `${message}, so the API server rejects the object`,
          remedy,
        },
        formatPath(path) + message,
      );
    const messages = faults.map(({ path, apiMessage }) => `${formatPath(path)}: ${apiMessage}`);
    // Without its creation time and owners, so that nothing tries to restore it as part of a dump.
    const { namespace, labels, annotations } = objectMeta.loose().safeParse(value.metadata).data ?? {};
    const metadata = { name: textAt(value, 'metadata', 'name') ?? '', namespace, labels, annotations };
    return { ...typeOf(value), metadata, invalid: messages.length > 1 ? `[${messages.join(', ')}]` : messages[0] };
  }

  #explainKind({ document, path, value }: Part): void {
    const { apiVersion, kind } = typeOf(value);
    const treatment = treatmentOf(groupOf(apiVersion), kind, value);
    const mistake = treatment === 'skip' ? undefined : (unrendered(document, kind) ?? mistakenType(apiVersion, kind));
    if (mistake) this.findings.error(document, { ...mistake, path: [...path, ...(mistake.path ?? [])] });
    else if (treatment === 'refuse') {
      const name = SIMULATED_KINDS.has(kind) || OWN_KINDS.has(kind) ? `${kind}.${groupOf(apiVersion)}` : kind;
      this.findings.unsupported(document, [...path, 'kind'], name, { alias: kind });
    } else if (treatment === 'autoscaler')
      this.findings.warn(document, { message: `a ${kind} is not simulated, so its target stays as it is` });
    else if (treatment === 'unknown')
      this.findings.warn(document, {
        message: `skipped, as ${kind} (${apiVersion}) is not a kind that kubecast knows`,
      });
  }
}

export function typeOf(object: RawObject): { apiVersion: string; kind: string } {
  return { apiVersion: textAt(object, 'apiVersion') ?? '', kind: textAt(object, 'kind') ?? '' };
}

function versionsOf(kind: string): string[] {
  return OWN_KINDS.get(kind) ?? [...(SIMULATED_KINDS.get(kind)?.schemas.keys() ?? [])];
}

/** The source of manifests, given in their place. */
function unrendered({ source }: Document, kind: string): Finding | undefined {
  if (/(?:^|[\\/])kustomization\.ya?ml$/.test(source.file))
    return {
      message: 'this is an unrendered kustomization',
      remedy: 'render it first: kustomize build FOLDER | kubecast run -',
    };
  if (!kind && /(?:^|[\\/])(?:Chart|values)\.yaml$/.test(source.file))
    return {
      message: 'this is part of an unrendered chart',
      remedy: 'render it first: helm template CHART | kubecast run -',
    };
  return undefined;
}

/** A known kind under the wrong apiVersion, or a misspelt kind in a known group. */
function mistakenType(apiVersion: string, kind: string): Finding | undefined {
  if (!kind) return { path: ['kind'], message: 'is missing', remedy: 'give each object an apiVersion and a kind' };
  const group = groupOf(apiVersion);
  const [preferred] = versionsOf(kind);
  if (!apiVersion)
    return { path: ['apiVersion'], message: 'is missing', remedy: `add it${preferred ? `: ${preferred}` : ''}` };
  if (versionsOf(kind).includes(apiVersion))
    return { path: ['kind'], message: `a ${kind} cannot stand here`, remedy: "put it among the scenario's own files" };
  if (preferred && (!group.includes('.') || nearestName(group, [groupOf(preferred)])))
    return { path: ['apiVersion'], message: `there is no ${kind} in "${apiVersion}"`, remedy: `use ${preferred}` };
  const kinds = [...OWN_KINDS.keys(), ...SIMULATED_KINDS.keys()].filter(
    (name) => groupOf(versionsOf(name)[0]) === group,
  );
  // Other projects add kinds to their groups, but Kubernetes' and our own are all known.
  const nearest =
    group === 'kubeflow.org' ? undefined : nearestName(kind, [...kinds, ...(group ? [] : BYSTANDER_KINDS)]);
  if (!nearest && group !== 'kubecast') return undefined;
  const remedy = nearest ? `did you mean "${nearest}"?` : `use one of: ${kinds.join(', ')}`;
  return { path: ['kind'], message: `there is no kind "${kind}" in ${apiVersion}`, remedy };
}
