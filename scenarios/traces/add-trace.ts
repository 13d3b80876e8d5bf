import type { WorkTemplate } from '../../sim/model/draws.ts';
import { isFields } from '../../sim/model/fields.ts';
import { enabledFrameworks, type KueueConfiguration } from '../../sim/model/kueue-configuration.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import type { WorkSource } from '../../sim/model/scenario.ts';
import { type Decoder, type Part, whole } from '../decoder.ts';
import { filesNamedAt } from '../gather.ts';
import { InputError } from '../input-error.ts';
import { type Inputs, sourceFile } from '../inputs.ts';
import type { Document, RawObject } from '../read/document.ts';
import { decodeTemplate } from '../work.ts';
import type { History, Place } from './history.ts';
import type { TraceContext } from './job-templates.ts';
import { readHistory } from './read-history.ts';
import { trace as schema, type TraceObject } from './schema.ts';
import { traceSource } from './trace-source.ts';

/** The cluster that a Trace is part of, while it is built. */
interface Builder {
  context: { inputs: Inputs; decoder: Decoder; namespace: string };
  parts: Map<Manifest, Part>;
  sources: WorkSource[];
  kueue: KueueConfiguration | undefined;
  addManifest(document: Document, order: number): void;
}

const JOBSET_FRAMEWORK = 'jobset.x-k8s.io/jobset';

/** A study builds many scenarios from the same inputs, and reads each history once. */
const histories = new WeakMap<Inputs, Map<string, History>>();

/** Reads a Trace's files, and adds its work, and the nodes and priority classes that it brings. */
export function addTrace(builder: Builder, document: Document, order: number): void {
  const { decoder, inputs } = builder.context;
  const { findings } = decoder;
  const trace = decoder.strictly(schema, whole(document));
  const errors = findings.problems.length;
  const files = trace ? filesNamedAt(document, ['spec', 'file'], findings) : [];
  if (!trace || findings.problems.length > errors) return;
  const namespace = trace.metadata.namespace ?? builder.context.namespace;
  const source = findings.attempt(document, ['spec'], () =>
    traceSource(trace, historyOf(trace, files, inputs), { namespace, order }, contextOf(builder, document, order)),
  );
  if (source) builder.sources.push({ ...source, files });
}

function historyOf({ metadata, spec }: TraceObject, files: string[], inputs: Inputs): History {
  const { format, columns, units, dateOrder, decimal } = spec;
  const options = { name: metadata.name, columns, units, dateOrder, decimal };
  const known = histories.get(inputs) ?? new Map<string, History>();
  const key = JSON.stringify([files, format, options]);
  const history =
    known.get(key) ??
    readHistory(files, format, options, (file) => {
      const { documents, problems } = sourceFile(inputs, file);
      if (problems.length > 0) throw new InputError(problems);
      return documents;
    });
  histories.set(inputs, known.set(key, history));
  return history;
}

function contextOf(builder: Builder, document: Document, order: number): TraceContext {
  const { decoder } = builder.context;
  const documentAt = (value: RawObject, source: Place): Document => ({ value, source, path: [] });
  const names = new Map<string, Set<string>>();
  for (const { kind, metadata } of builder.parts.keys())
    if (kind.endsWith('Class')) names.set(kind, (names.get(kind) ?? new Set<string>()).add(metadata.name));
  const warn = (message: string) => decoder.findings.warn(document, { message }, `${order} ${message}`);
  return {
    namesOf: (kind) => names.get(kind) ?? new Set(),
    define: (value, place) => builder.addManifest(documentAt(value, place), order),
    warn,
    decodeWork(value, className, variables, recordedAt) {
      const part = recordedAt
        ? whole(documentAt(asDumped(value), recordedAt))
        : { document, path: ['spec', 'template'], value };
      const decoded = decodeTemplate(decoder, part, className, variables);
      if (!decoded) return undefined;
      const template = asNew(decoded);
      builder.parts.set(template.manifest, { document, path: ['spec', 'template'], value });
      if (recordedAt && value.kind === 'JobSet') queueJobSets(builder, warn);
      return template;
    },
  };
}

/** What a cluster recorded may have fields of a newer release, which only a dumped object is forgiven. */
function asDumped(value: RawObject): RawObject {
  return {
    ...value,
    metadata: { ...(isFields(value.metadata) && value.metadata), creationTimestamp: '1970-01-01T00:00:00Z' },
  };
}

/** Its jobs are new objects, not ones to restore. */
function asNew(template: WorkTemplate): WorkTemplate {
  const { creationTimestamp, uid, ownerReferences, deletionTimestamp, ...metadata } = template.manifest.metadata;
  return { ...template, manifest: { ...template.manifest, metadata } };
}

/** Kueue queued these jobs, whatever kind they were, so it must queue the JobSets that stand for them. */
function queueJobSets(builder: Builder, warn: (message: string) => void): void {
  const frameworks = enabledFrameworks(builder.kueue);
  if (frameworks.includes(JOBSET_FRAMEWORK)) return;
  const integrations = { ...builder.kueue?.integrations, frameworks: [...frameworks, JOBSET_FRAMEWORK] };
  builder.kueue = { ...builder.kueue, integrations };
  warn("workloads of several pod sets are replayed as JobSets, so Kueue's JobSet integration is switched on");
}
