import { Drawn } from '../../sim/model/draws.ts';
import { isFields, valueAt } from '../../sim/model/fields.ts';
import type { LabelSelector, Labels } from '../../sim/model/meta.ts';
import { listAt, type RawObject } from '../read/document.ts';
import type { RecordedPodSet } from './history.ts';

/** What a kind of job adds to the Trace's template. */
export interface Filling {
  name: string;
  namespace: string;
  labels: Labels;
  gang?: boolean;
  priorityClassName?: string;
  nodeSelector?: LabelSelector;

  podSets?: readonly RecordedPodSet[];
}

/** A row's draws are its duration, its pod count, and then its requests. */
export const DURATION = new Drawn(0, 'duration');
export const PODS = new Drawn(1, 'count');

export function variablesOf(resources: readonly string[]): Drawn[] {
  return [DURATION, PODS, ...resources.map((resource, index) => new Drawn(2 + index, resource))];
}

const DEFAULT_TEMPLATE = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'job' }] } } },
};

/** A manifest, as a user would write it, with `variables` wherever the rows differ. */
export function fillTemplate(template: RawObject | undefined, filling: Filling, variables: Drawn[]): RawObject {
  const manifest: RawObject = filling.podSets
    ? fromPodSets(filling.podSets, template)
    : structuredClone(template ?? DEFAULT_TEMPLATE);
  const metadata = Object.assign(recordAt(manifest, 'metadata'), { name: filling.name, namespace: filling.namespace });
  Object.assign(recordAt(metadata, 'labels'), filling.labels);
  const annotations = recordAt(metadata, 'annotations');
  annotations['kubecast/duration'] = DURATION;
  if (filling.gang !== undefined) annotations['kubecast/gang'] = String(filling.gang);

  const sites = podSites(manifest, undefined);
  for (const { pod } of sites) {
    const podAnnotations = valueAt(pod, 'metadata', 'annotations');
    if (isFields(podAnnotations) && 'kubecast/duration' in podAnnotations)
      podAnnotations['kubecast/duration'] = DURATION;
    if (filling.priorityClassName) recordAt(pod, 'spec').priorityClassName = filling.priorityClassName;
    if (filling.nodeSelector) selectNodes(recordAt(pod, 'spec'), filling.nodeSelector);
  }
  const workers = sites.at(-1);
  if (workers && !filling.podSets) {
    request(workers.pod, variables.slice(2));
    if (workers.holder) Object.assign(workers.holder, countFields(manifest.kind));
  }
  return manifest;
}

function countFields(kind: unknown): RawObject {
  if (kind === 'Job' || kind === 'JobSet') return { parallelism: PODS, completions: PODS };
  if (kind === 'LeaderWorkerSet') return { size: PODS };
  return kind === 'Workload' ? { count: PODS } : { replicas: PODS };
}

/** One pod set makes a Job, and several a JobSet. The template lends its metadata, and a Job's other fields. */
function fromPodSets(podSets: readonly RecordedPodSet[], template: RawObject | undefined): RawObject {
  const jobSpec = ({ count, template: pods }: RecordedPodSet) => ({
    parallelism: count,
    completions: count,
    template: pods,
  });
  const metadata = structuredClone(template?.metadata ?? {});
  if (podSets.length > 1) {
    const replicatedJobs = podSets.map((podSet) => ({ name: podSet.name, template: { spec: jobSpec(podSet) } }));
    return structuredClone({
      apiVersion: 'jobset.x-k8s.io/v1alpha2',
      kind: 'JobSet',
      metadata,
      spec: { replicatedJobs },
    });
  }
  const [podSet] = podSets;
  const settings = template?.kind === 'Job' && isFields(template.spec) ? template.spec : {};
  const job: RawObject = structuredClone({ ...DEFAULT_TEMPLATE, metadata, spec: { ...settings, ...jobSpec(podSet) } });
  if (podSet.minCount === undefined) return job;
  Object.assign(recordAt(recordAt(job, 'metadata'), 'annotations'), {
    'kueue.x-k8s.io/job-min-parallelism': String(podSet.minCount),
    'kueue.x-k8s.io/job-completions-equal-parallelism': 'true',
  });
  return job;
}

/** Every pod or pod template in a manifest, with the object that has it as a field. */
function podSites(value: unknown, holder: RawObject | undefined): { pod: RawObject; holder?: RawObject }[] {
  if (Array.isArray(value)) return value.flatMap((item) => podSites(item, holder));
  if (!isFields(value)) return [];
  if (Array.isArray(valueAt(value, 'spec', 'containers'))) return [{ pod: value, holder }];
  return Object.values(value).flatMap((field) => podSites(field, value));
}

function request(pod: RawObject, amounts: Drawn[]): void {
  const [container] = listAt(pod, 'spec', 'containers');
  if (!isFields(container)) return;
  const resources = recordAt(container, 'resources');
  for (const amount of amounts) {
    recordAt(resources, 'requests')[amount.unit] = amount;
    // An extended resource needs a limit equal to its request, and no limit may be below it.
    if (amount.unit.includes('/') || valueAt(resources, 'limits', amount.unit) !== undefined)
      recordAt(resources, 'limits')[amount.unit] = amount;
  }
}

function selectNodes(spec: RawObject, { matchLabels, matchExpressions = [] }: LabelSelector): void {
  Object.assign(recordAt(spec, 'nodeSelector'), matchLabels);
  if (matchExpressions.length === 0) return;
  const required = recordAt(
    recordAt(recordAt(spec, 'affinity'), 'nodeAffinity'),
    'requiredDuringSchedulingIgnoredDuringExecution',
  );
  const terms = listAt(required, 'nodeSelectorTerms').filter(isFields);
  required.nodeSelectorTerms = (terms.length > 0 ? terms : [{}]).map((term) => ({
    ...term,
    matchExpressions: [...listAt(term, 'matchExpressions'), ...matchExpressions],
  }));
}

/** The mapping at `key`, which is added if need be. */
function recordAt(parent: RawObject, key: string): RawObject {
  const present = parent[key];
  const record = isFields(present) ? present : {};
  parent[key] = record;
  return record;
}
