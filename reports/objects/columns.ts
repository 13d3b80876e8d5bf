import type { Manifest } from '../../sim/model/meta.ts';
import { ageOf, formatAge } from './age.ts';
import { conditionOf, entriesOf, fieldOf, formatSelector, holds, itemsOf, NONE, textOf } from './fields.ts';

/** A column of `kubectl get`. `now` is milliseconds since 1970. */
export interface Column {
  header: string;
  cell(object: Manifest, now: number): string;
  /** Shown only under `-o wide`. */
  wide?: boolean;
}

const column = (header: string, cell: Column['cell']): Column => ({ header, cell });
const field = (header: string, path: string, otherwise = '') => column(header, (o) => textOf(o, path, otherwise));
const count = (header: string, path: string) => field(header, path, '0');
const age = (header: string, path: string, otherwise = '') =>
  column(header, (o, now) => (fieldOf(o, path) === undefined ? otherwise : ageOf(fieldOf(o, path), now)));
const condition = (header: string, type: string) => column(header, (o) => conditionOf(o, type)?.status ?? '');
const pairs = (header: string, path: string) =>
  column(
    header,
    (o) =>
      entriesOf(o, path)
        .map(([key, value]) => `${key}=${value}`)
        .join() || NONE,
  );
const wide = (...columns: Column[]) => columns.map((narrow) => ({ ...narrow, wide: true }));

const AGE = age('AGE', 'metadata.creationTimestamp');
const READY = column('READY', (o) => `${textOf(o, 'status.readyReplicas', '0')}/${textOf(o, 'spec.replicas', '1')}`);

function templateColumns(spec: string): Column[] {
  const each = (key: string) => (o: Manifest) =>
    itemsOf(o, `${spec}.template.spec.containers`)
      .map((c) => textOf(c, key))
      .join();
  const selector = column('SELECTOR', (o) => formatSelector(fieldOf(o, `${spec}.selector`)));
  return wide(column('CONTAINERS', each('name')), column('IMAGES', each('image')), selector);
}

function podReadiness(pod: Manifest): string {
  const sidecars = itemsOf(pod, 'spec.initContainers').filter((c) => fieldOf(c, 'restartPolicy') === 'Always');
  const total = itemsOf(pod, 'spec.containers').length + sidecars.length;
  return `${holds(pod, 'ContainersReady') ? total : 0}/${total}`;
}

/** The STATUS of a pod, which says more than its phase. */
export function podStatus(pod: Manifest): string {
  const phase = textOf(pod, 'status.phase');
  if (phase === 'Succeeded') return 'Completed';
  if (phase === 'Failed') return textOf(pod, 'status.reason', 'Error');
  if (pod.metadata.deletionTimestamp) return 'Terminating';
  if (itemsOf(pod, 'spec.schedulingGates').length > 0) return 'SchedulingGated';
  return textOf(pod, 'status.containerStatuses.0.state.waiting.reason', phase);
}

function nodeStatus(node: Manifest): string {
  return `${holds(node, 'Ready') ? 'Ready' : 'NotReady'}${fieldOf(node, 'spec.unschedulable') ? ',SchedulingDisabled' : ''}`;
}

export function nodeRoles(node: Manifest): string {
  const roles = entriesOf(node, 'metadata.labels').flatMap(([key, value]) => {
    if (key === 'kubernetes.io/role') return [String(value)];
    return key.startsWith('node-role.kubernetes.io/') ? [key.slice(key.indexOf('/') + 1)] : [];
  });
  return [...new Set(roles)].filter(Boolean).sort().join() || NONE;
}

function jobStatus(job: Manifest): string {
  const ended = ['Complete', 'Failed'].find((type) => holds(job, type));
  if (ended || job.metadata.deletionTimestamp) return ended ?? 'Terminating';
  return ['Suspended', 'FailureTarget', 'SuccessCriteriaMet'].find((type) => holds(job, type)) ?? 'Running';
}

function jobCompletions(job: Manifest): string {
  const parallelism = Number(fieldOf(job, 'spec.parallelism'));
  const wanted = textOf(job, 'spec.completions', parallelism > 1 ? `1 of ${parallelism}` : '1');
  return `${textOf(job, 'status.succeeded', '0')}/${wanted}`;
}

function jobDuration(job: Manifest, now: number): string {
  const [start, end] = ['startTime', 'completionTime'].map((key) => Date.parse(textOf(job, `status.${key}`)));
  return Number.isNaN(start) ? '' : formatAge(((Number.isNaN(end) ? now : end) - start) / 1000);
}

function quotaUsage(header: string, isLimit: boolean): Column {
  return column(header, (quota) => {
    const used = new Map(entriesOf(quota, 'status.used'));
    const hard = entriesOf(quota, 'status.hard').filter(([name]) => name.startsWith('limits.') === isLimit);
    return hard.map(([name, most]) => `${name}: ${used.get(name) ?? 0}/${most}`).join(', ');
  });
}

const EVENT_OBJECT = column(
  'OBJECT',
  (o) => `${textOf(o, 'involvedObject.kind').toLowerCase()}/${textOf(o, 'involvedObject.name')}`,
);
const PENDING_WORKLOADS = count('PENDING WORKLOADS', 'status.pendingWorkloads');
const ADMITTED_WORKLOADS = count('ADMITTED WORKLOADS', 'status.admittedWorkloads');

/** The columns after NAME. Those about what is not simulated, such as addresses, are left out. */
const COLUMNS: Record<string, Column[]> = {
  Pod: [
    column('READY', podReadiness),
    column('STATUS', podStatus),
    count('RESTARTS', 'status.containerStatuses.0.restartCount'),
    AGE,
    ...wide(field('IP', 'status.podIP', NONE), field('NODE', 'spec.nodeName', NONE)),
    ...wide(
      field('NOMINATED NODE', 'status.nominatedNodeName', NONE),
      column('READINESS GATES', () => NONE),
    ),
  ],
  Node: [
    column('STATUS', nodeStatus),
    column('ROLES', nodeRoles),
    AGE,
    field('VERSION', 'status.nodeInfo.kubeletVersion'),
    ...wide(...['INTERNAL-IP', 'EXTERNAL-IP'].map((header) => column(header, () => NONE))),
    ...wide(...['OS-IMAGE', 'KERNEL-VERSION', 'CONTAINER-RUNTIME'].map((header) => column(header, () => '<unknown>'))),
  ],
  Namespace: [field('STATUS', 'status.phase', 'Active'), AGE],
  Event: [
    age('LAST SEEN', 'lastTimestamp'),
    field('TYPE', 'type'),
    field('REASON', 'reason'),
    EVENT_OBJECT,
    ...wide(field('SUBOBJECT', 'involvedObject.fieldPath'), field('SOURCE', 'source.component')),
    field('MESSAGE', 'message'),
    ...wide(age('FIRST SEEN', 'firstTimestamp'), count('COUNT', 'count'), field('NAME', 'metadata.name')),
  ],
  Service: [AGE, ...wide(pairs('SELECTOR', 'spec.selector'))],
  LimitRange: [field('CREATED AT', 'metadata.creationTimestamp')],
  ResourceQuota: [quotaUsage('REQUEST', false), quotaUsage('LIMIT', true), AGE],
  PriorityClass: [
    count('VALUE', 'value'),
    field('GLOBAL-DEFAULT', 'globalDefault', 'false'),
    AGE,
    field('PREEMPTIONPOLICY', 'preemptionPolicy', 'PreemptLowerPriority'),
  ],
  RuntimeClass: [field('HANDLER', 'handler'), AGE],
  PodDisruptionBudget: [
    field('MIN AVAILABLE', 'spec.minAvailable', 'N/A'),
    field('MAX UNAVAILABLE', 'spec.maxUnavailable', 'N/A'),
    count('ALLOWED DISRUPTIONS', 'status.disruptionsAllowed'),
    AGE,
  ],
  Deployment: [
    READY,
    count('UP-TO-DATE', 'status.updatedReplicas'),
    count('AVAILABLE', 'status.availableReplicas'),
    AGE,
    ...templateColumns('spec'),
  ],
  ReplicaSet: [
    field('DESIRED', 'spec.replicas', '1'),
    count('CURRENT', 'status.replicas'),
    count('READY', 'status.readyReplicas'),
    AGE,
    ...templateColumns('spec'),
  ],
  StatefulSet: [READY, AGE, ...templateColumns('spec').slice(0, 2)],
  DaemonSet: [
    count('DESIRED', 'status.desiredNumberScheduled'),
    count('CURRENT', 'status.currentNumberScheduled'),
    count('READY', 'status.numberReady'),
    count('UP-TO-DATE', 'status.updatedNumberScheduled'),
    count('AVAILABLE', 'status.numberAvailable'),
    pairs('NODE SELECTOR', 'spec.template.spec.nodeSelector'),
    AGE,
    ...templateColumns('spec'),
  ],
  Job: [
    column('STATUS', jobStatus),
    column('COMPLETIONS', jobCompletions),
    column('DURATION', jobDuration),
    AGE,
    ...templateColumns('spec'),
  ],
  CronJob: [
    field('SCHEDULE', 'spec.schedule'),
    field('TIMEZONE', 'spec.timeZone', NONE),
    column('SUSPEND', (o) => (fieldOf(o, 'spec.suspend') ? 'True' : 'False')),
    column('ACTIVE', (o) => String(itemsOf(o, 'status.active').length)),
    age('LAST SCHEDULE', 'status.lastScheduleTime', NONE),
    AGE,
    ...templateColumns('spec.jobTemplate.spec'),
  ],
  ClusterQueue: [
    field('COHORT', 'spec.cohortName'),
    ...wide(field('STRATEGY', 'spec.queueingStrategy', 'BestEffortFIFO')),
    PENDING_WORKLOADS,
    ...wide(ADMITTED_WORKLOADS),
  ],
  LocalQueue: [field('CLUSTERQUEUE', 'spec.clusterQueue'), PENDING_WORKLOADS, ADMITTED_WORKLOADS],
  Workload: [
    field('QUEUE', 'spec.queueName'),
    field('RESERVED IN', 'status.admission.clusterQueue'),
    condition('ADMITTED', 'Admitted'),
    condition('FINISHED', 'Finished'),
    AGE,
    ...wide(
      column('WAITS BECAUSE', (o) =>
        holds(o, 'QuotaReserved') || holds(o, 'Finished') ? '' : (conditionOf(o, 'QuotaReserved')?.message ?? ''),
      ),
    ),
  ],
  WorkloadPriorityClass: [count('VALUE', 'value')],
  MultiKueueCluster: [condition('CONNECTED', 'Active'), AGE],
};

/** The last condition that holds, which is what the operators of distributed jobs print. */
const STATE = column('STATE', (o) =>
  textOf(
    itemsOf(o, 'status.conditions').findLast((c) => fieldOf(c, 'status') === 'True'),
    'type',
  ),
);

export function columnsOf(kind: string): Column[] {
  if (Object.hasOwn(COLUMNS, kind)) return COLUMNS[kind];
  return kind.endsWith('Job') || kind === 'JobSet' || kind === 'RayCluster' ? [STATE, AGE] : [AGE];
}
