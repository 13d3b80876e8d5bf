import { isFields, valueAt } from '../../../sim/model/fields.ts';
import { amountOf } from '../../../sim/model/quantity.ts';
import { ValueError } from '../../../sim/model/value-error.ts';
import { InputError } from '../../input-error.ts';
import { type Document, type FieldPath, formatPath, listAt, type RawObject, textAt } from '../../read/document.ts';
import { placeOf } from '../../read/locate.ts';
import type { History, Profile, RecordedJob, RecordedPodSet } from '../history.ts';

type Run = Pick<RecordedJob, 'state' | 'start' | 'duration'>;

/** The second is how v1beta1 spells it. */
const HELD_SECONDS = ['accumulatedPastExecutionTimeSeconds', 'accumulatedPastExexcutionTimeSeconds'];
const KUEUE = 'kueue.x-k8s.io';
const SCHEDULING_FIELDS = [
  ...['resources', 'runtimeClassName', 'priorityClassName', 'schedulerName', 'terminationGracePeriodSeconds'],
  ...['nodeSelector', 'affinity', 'tolerations', 'topologySpreadConstraints', 'hostNetwork'],
];
const CONTAINER_FIELDS = ['name', 'image', 'resources', 'ports', 'restartPolicy'];
/** Set by controllers, and set again in the replay. */
const GENERATED_LABEL =
  /^(?:(?:kueue\.x-k8s\.io|batch\.kubernetes\.io|jobset\.sigs\.k8s\.io)\/|controller-uid$|job-name$)/;
const TOPOLOGY_ANNOTATIONS = new Map([
  ['required', `${KUEUE}/podset-required-topology`],
  ['preferred', `${KUEUE}/podset-preferred-topology`],
  ['unconstrained', `${KUEUE}/podset-unconstrained-topology`],
  ['podSetGroupName', `${KUEUE}/podset-group-name`],
  ['podSetSliceRequiredTopology', `${KUEUE}/podset-slice-required-topology`],
  ['podSetSliceSize', `${KUEUE}/podset-slice-size`],
]);

/** Dumps of Kueue's Workloads, or of Jobs. Dumps may overlap; where a Job and its Workload both appear, the Workload counts. */
export function readWorkloads(dumps: Iterable<Document[]>, history: History): void {
  const owners = new Set<string>();
  const jobs: { document: Document; takenAt: number }[] = [];
  for (const documents of dumps) {
    const takenAt = documents.reduce((latest, document) => Math.max(latest, lastMomentOf(document)), 0);
    for (const document of documents) {
      const { value } = document;
      if (value.kind === 'Job') jobs.push({ document, takenAt });
      if (value.kind !== 'Workload') continue;
      for (const owner of listAt(value, 'metadata', 'ownerReferences')) owners.add(identityOf(value, owner));
      addWorkload(document, takenAt, history);
    }
  }
  for (const { document, takenAt } of jobs) {
    const { value } = document;
    const related = [value.metadata, ...listAt(value, 'metadata', 'ownerReferences')];
    if (!related.some((reference) => owners.has(identityOf(value, reference)))) addJob(document, takenAt, history);
  }
  history.dated = true;
}

function identityOf(object: RawObject, reference: unknown): string {
  return textAt(reference, 'uid') ?? `${textAt(object, 'metadata', 'namespace')}/${textAt(reference, 'name')}`;
}

function addWorkload(document: Document, takenAt: number, history: History): void {
  const { value } = document;
  const owner = valueAt(value, 'metadata', 'ownerReferences', 0);
  const ownerKind = textAt(owner, 'kind') ?? 'Job';
  const isPodGroup = textAt(value, 'metadata', 'annotations', `${KUEUE}/is-group-workload`) === 'true';
  const priority = integerAt(document, ['spec', 'priority'], -Infinity);
  const className = textAt(value, 'spec', 'priorityClassRef', 'name') ?? textAt(value, 'spec', 'priorityClassName');
  const podSets = listAt(value, 'spec', 'podSets').map((podSet, index) => ({
    name: textAt(podSet, 'name') ?? 'main',
    count: integerAt(document, ['spec', 'podSets', index, 'count']) ?? 1,
    minCount: integerAt(document, ['spec', 'podSets', index, 'minCount']),
    template: podTemplateOf(valueAt(podSet, 'template'), valueAt(podSet, 'topologyRequest')),
  }));
  const profile = {
    queue: textAt(value, 'spec', 'queueName'),
    priority: className ?? (priority || undefined),
    recordedPriority: priority,
    gang: ownerKind === 'Job' || ownerKind === 'Pod' ? undefined : true,
    podSets,
  };
  const name = isPodGroup ? undefined : textAt(owner, 'name');
  add(document, name, profile, workloadRun(document, takenAt), history);
}

/** Kueue 0.15 sets `Admitted` back to False when a workload finishes or is evicted, and adds up the time that it held. */
function workloadRun(document: Document, takenAt: number): Run {
  const [admitted, end] = [timeWhen(document, 'Admitted'), timeWhen(document, 'Finished')];
  const held = HELD_SECONDS.map((field) => integerAt(document, ['status', field])).find((time) => time !== undefined);
  if (admitted !== undefined || held === undefined) return runOf(admitted, end, takenAt);
  if (end === undefined) return { state: 'running', duration: held };
  // `Evicted` turns False when quota is reserved again, and the run starts over.
  return runOf(Math.max(end - held, timeWhen(document, 'Evicted', 'False') ?? 0), end, takenAt);
}

function runOf(start: number | undefined, end: number | undefined, takenAt: number): Run {
  if (start === undefined) return { state: 'waiting' };
  return { state: end === undefined ? 'running' : 'finished', start, duration: (end ?? takenAt) - start };
}

function addJob(document: Document, takenAt: number, history: History): void {
  const { value } = document;
  const parallelism = integerAt(document, ['spec', 'parallelism']) ?? 1;
  const count = Math.min(parallelism, integerAt(document, ['spec', 'completions']) ?? parallelism);
  const minCount = Number(textAt(value, 'metadata', 'annotations', `${KUEUE}/job-min-parallelism`)) || undefined;
  const profile = {
    queue: textAt(value, 'metadata', 'labels', `${KUEUE}/queue-name`),
    priority: textAt(value, 'metadata', 'labels', `${KUEUE}/priority-class`),
    podSets: [{ name: 'main', count, minCount, template: podTemplateOf(valueAt(value, 'spec', 'template')) }],
  };
  const end =
    timeAt(document, ['status', 'completionTime']) ?? timeWhen(document, 'Complete') ?? timeWhen(document, 'Failed');
  const isSuspended = valueAt(value, 'spec', 'suspend') === true && end === undefined;
  const start = isSuspended ? undefined : timeAt(document, ['status', 'startTime']);
  add(document, undefined, profile, runOf(start, end, takenAt), history);
}

function add(
  document: Document,
  name: string | undefined,
  profile: Profile & { podSets: RecordedPodSet[] },
  run: Run,
  history: History,
): void {
  const { value, source } = document;
  const submit = timeAt(document, ['metadata', 'creationTimestamp']);
  const pods = profile.podSets.reduce((sum, podSet) => sum + podSet.count, 0);
  const job: RecordedJob = {
    name: name ?? textAt(value, 'metadata', 'name'),
    submit,
    ...run,
    pods,
    requests: meanRequests(document, profile.podSets, pods),
  };
  const namespace = textAt(value, 'metadata', 'namespace');
  const identity = `${value.kind} ${identityOf(value, value.metadata)} ${submit}`;
  history.add(job, { ...profile, namespace }, { file: source.file, line: source.line }, identity);
}

function podTemplateOf(template: unknown, topologyRequest?: unknown): RecordedPodSet['template'] {
  const labels = entriesAt(template, 'metadata', 'labels').filter(([key]) => !GENERATED_LABEL.test(key));
  const stated = entriesAt(template, 'metadata', 'annotations').filter(([key]) => key.startsWith(`${KUEUE}/podset-`));
  const requested = entriesAt(topologyRequest).flatMap(([field, value]) => {
    const annotation = TOPOLOGY_ANNOTATIONS.get(field);
    return annotation && value !== false ? [[annotation, String(value)]] : [];
  });
  const containers = (field: string) =>
    listAt(template, 'spec', field).map((container) => pick(container, CONTAINER_FIELDS));
  return {
    metadata: { labels: Object.fromEntries(labels), annotations: Object.fromEntries([...stated, ...requested]) },
    spec: {
      ...pick(valueAt(template, 'spec'), SCHEDULING_FIELDS),
      containers: containers('containers'),
      initContainers: containers('initContainers'),
      restartPolicy: 'Never',
    },
  };
}

/** Only to measure the demand of jobs that are left out. */
function meanRequests(document: Document, podSets: RecordedPodSet[], pods: number): Record<string, number> {
  const means = new Map<string, number>();
  for (const { count, template } of podSets) {
    for (const container of listAt(template.spec, 'containers')) {
      const stated = [...entriesAt(container, 'resources', 'limits'), ...entriesAt(container, 'resources', 'requests')];
      for (const [resource, quantity] of new Map(stated)) {
        try {
          means.set(resource, (means.get(resource) ?? 0) + (amountOf(resource, String(quantity)) * count) / pods);
        } catch (error) {
          throw error instanceof ValueError ? faultAt(document, ['spec'], error.message) : error;
        }
      }
    }
  }
  return Object.fromEntries(means);
}

/** A dump does not say when it was taken: the last thing that happened in it is the nearest. */
function lastMomentOf(document: Document): number {
  const conditions = listAt(document.value, 'status', 'conditions');
  const paths = [
    ['metadata', 'creationTimestamp'],
    ['status', 'startTime'],
    ['status', 'completionTime'],
    ...conditions.map((_, index) => ['status', 'conditions', index, 'lastTransitionTime']),
  ];
  return paths.reduce((latest, path) => Math.max(latest, timeAt(document, path) ?? 0), 0);
}

function timeWhen(document: Document, type: string, status = 'True'): number | undefined {
  const index = listAt(document.value, 'status', 'conditions').findIndex(
    (condition) => textAt(condition, 'type') === type && textAt(condition, 'status') === status,
  );
  return timeAt(document, ['status', 'conditions', index, 'lastTransitionTime']);
}

function timeAt(document: Document, path: FieldPath): number | undefined {
  const value = valueAt(document.value, ...path);
  if (value === undefined) return undefined;
  if (typeof value === 'string' && /^\d{4}-.*(?:Z|[+-]\d\d:?\d\d)$/.test(value) && Date.parse(value) >= 0)
    return Date.parse(value) / 1000;
  throw faultAt(document, path, 'is not a timestamp', 'write it like 2025-03-01T14:30:00Z');
}

function integerAt(document: Document, path: FieldPath, least = 0): number | undefined {
  const value = valueAt(document.value, ...path);
  if (value === undefined || (typeof value === 'number' && Number.isInteger(value) && value >= least)) return value;
  throw faultAt(document, path, `${JSON.stringify(value).slice(0, 80)} is not a whole number`, 'correct it');
}

function faultAt(document: Document, path: FieldPath, message: string, remedy?: string): InputError {
  const object = `${document.value.kind}/${textAt(document.value, 'metadata', 'name')}`;
  return new InputError({ ...placeOf(document, path), object, field: formatPath(path), message, remedy });
}

function entriesAt(root: unknown, ...path: FieldPath): [string, unknown][] {
  const value = valueAt(root, ...path);
  return isFields(value) ? Object.entries(value) : [];
}

function pick(object: unknown, fields: string[]): RawObject {
  return Object.fromEntries(
    fields.map((field) => [field, valueAt(object, field)]).filter(([, value]) => value !== undefined),
  );
}
