import type { Manifest } from '../../sim/model/meta.ts';
import { compareText } from '../../sim/model/meta.ts';
import type { PodTemplateSpec } from '../../sim/model/pod.ts';
import { formatAge } from '../objects/age.ts';
import { entriesOf, fieldOf, formatSelector, itemsOf, labelPairs, textOf } from '../objects/fields.ts';
import { entry, type Line, list, outline, section, table } from './layout.ts';
import { constraintLines, containerLines } from './pod-layout.ts';

export function nameLines({ metadata }: Manifest): Line[] {
  return [...entry('Name', metadata.name), ...entry('Namespace', metadata.namespace)];
}

export function metadataLines(object: Manifest): Line[] {
  const owner = object.metadata.ownerReferences?.find(({ controller }) => controller);
  return [
    ...list('Labels', labelPairs(object.metadata.labels)),
    ...list(
      'Annotations',
      entriesOf(object, 'metadata.annotations').map(([key, value]) => `${key}: ${value}`),
    ),
    ...entry('CreationTimestamp', formatDate(object.metadata.creationTimestamp)),
    ...entry('Controlled By', owner && `${owner.kind}/${owner.name}`),
  ];
}

/** As kubectl writes dates: `Mon, 01 Jan 2024 00:00:00 +0000`. */
export function formatDate(timestamp: unknown): string | undefined {
  return typeof timestamp === 'string' ? new Date(timestamp).toUTCString().replace('GMT', '+0000') : undefined;
}

export function conditionLines(object: Manifest): Line[] {
  const fields = ['type', 'status', 'reason', 'message'];
  const rows = itemsOf(object, 'status.conditions').map((condition) => fields.map((field) => textOf(condition, field)));
  return section('Conditions', table(['Type', 'Status', 'Reason', 'Message'], rows));
}

function isPodTemplate(value: unknown): value is PodTemplateSpec {
  return Array.isArray(fieldOf(value, 'spec.containers'));
}

function templateLines(template: unknown): Line[] {
  if (!isPodTemplate(template)) return [];
  const annotations = entriesOf(template, 'metadata.annotations').map(([key, value]) => `${key}: ${value}`);
  return section('Pod Template', [
    ...list('Labels', labelPairs(template.metadata?.labels)),
    ...(annotations.length > 0 ? list('Annotations', annotations) : []),
    ...entry('Priority Class Name', template.spec.priorityClassName),
    ...containerLines(template.spec),
    ...constraintLines(template.spec),
  ]);
}

function jobLines(job: Manifest): Line[] {
  const [active, ready, succeeded, failed] = ['active', 'ready', 'succeeded', 'failed'].map((key) =>
    textOf(job, `status.${key}`, '0'),
  );
  const [started, completed] = ['startTime', 'completionTime'].map((key) => textOf(job, `status.${key}`) || undefined);
  const deadline = fieldOf(job, 'spec.activeDeadlineSeconds');
  return [
    ...entry('Parallelism', textOf(job, 'spec.parallelism', '1')),
    ...entry(
      'Completions',
      textOf(job, 'spec.completions', fieldOf(job, 'spec.parallelism') === undefined ? '1' : '<unset>'),
    ),
    ...entry('Completion Mode', textOf(job, 'spec.completionMode', 'NonIndexed')),
    ...entry('Suspend', textOf(job, 'spec.suspend', 'false')),
    ...entry(
      'Backoff Limit',
      textOf(job, 'spec.backoffLimit', fieldOf(job, 'spec.backoffLimitPerIndex') === undefined ? '6' : ''),
    ),
    ...entry('TTL Seconds After Finished', fieldOf(job, 'spec.ttlSecondsAfterFinished')),
    ...entry('Start Time', formatDate(started)),
    ...entry('Completed At', formatDate(completed)),
    ...entry('Duration', started && completed && formatAge((Date.parse(completed) - Date.parse(started)) / 1000)),
    ...entry('Active Deadline Seconds', deadline && `${deadline}s`),
    ...entry('Pods Statuses', `${active} Active (${ready} Ready) / ${succeeded} Succeeded / ${failed} Failed`),
    ...entry('Completed Indexes', fieldOf(job, 'status.completedIndexes')),
    ...templateLines(fieldOf(job, 'spec.template')),
    ...conditionLines(job),
  ];
}

/** Deployments, ReplicaSets, StatefulSets and DaemonSets. */
function replicatedLines(object: Manifest): Line[] {
  const { template, selector, ...spec } = Object(fieldOf(object, 'spec'));
  const { conditions: _, ...status } = Object(fieldOf(object, 'status'));
  return [
    ...entry('Selector', formatSelector(selector)),
    ...outline(spec),
    ...section('Status', outline(status)),
    ...templateLines(template),
    ...conditionLines(object),
  ];
}

function workloadLines(workload: Manifest): Line[] {
  const { podSets: _, ...spec } = Object(fieldOf(workload, 'spec'));
  const podSets = itemsOf(workload, 'spec.podSets').flatMap((podSet) => {
    const { name = 'main', template, ...rest } = Object(podSet);
    return section(name, [...outline(rest), ...templateLines(template)]);
  });
  return [...section('Spec', [...outline(spec), ...section('Pod Sets', podSets)]), ...statusLines(workload)];
}

function statusLines(object: Manifest): Line[] {
  const { conditions: _, ...status } = Object(fieldOf(object, 'status'));
  return [...section('Status', outline(status)), ...conditionLines(object)];
}

function quotaLines(quota: Manifest): Line[] {
  const used = new Map(entriesOf(quota, 'status.used'));
  const scopes = itemsOf(quota, 'spec.scopeSelector.matchExpressions').map((scope) =>
    `${textOf(scope, 'scopeName')} ${textOf(scope, 'operator')} ${itemsOf(scope, 'values')}`.trim(),
  );
  const rows = entriesOf(quota, 'status.hard').map(([name, hard]) => [name, String(used.get(name) ?? 0), String(hard)]);
  return [
    ...entry('Scopes', [...itemsOf(quota, 'spec.scopes'), ...scopes].join(', ')),
    ...table(['Resource', 'Used', 'Hard'], rows),
  ];
}

function limitRangeLines(limitRange: Manifest): Line[] {
  const fields = ['min', 'max', 'defaultRequest', 'default', 'maxLimitRequestRatio'];
  const rows = itemsOf(limitRange, 'spec.limits').flatMap((item) => {
    const lists = fields.map((field) => new Map(entriesOf(item, field)));
    const resources = [...new Set(lists.flatMap((amounts) => [...amounts.keys()]))].sort(compareText);
    return resources.map((resource) => [
      textOf(item, 'type'),
      resource,
      ...lists.map((amounts) => String(amounts.get(resource) ?? '-')),
    ]);
  });
  return table(['Type', 'Resource', 'Min', 'Max', 'Default Request', 'Default Limit', 'Max Limit/Request Ratio'], rows);
}

function genericLines(object: Manifest): Line[] {
  const { apiVersion, kind, metadata: _metadata, status: _status, ...rest } = Object(object);
  return [...entry('API Version', apiVersion), ...entry('Kind', kind), ...outline(rest), ...statusLines(object)];
}

const BARE_LAYOUTS = new Map([
  ['ResourceQuota', quotaLines],
  ['LimitRange', limitRangeLines],
]);
const LAYOUTS = new Map([
  ['Job', jobLines],
  ['Workload', workloadLines],
  ...['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet'].map((kind) => [kind, replicatedLines] as const),
]);

/** Any object but a pod or a node. */
export function objectLines(object: Manifest): Line[] {
  const bare = BARE_LAYOUTS.get(object.kind);
  if (bare) return [...nameLines(object), ...bare(object)];
  return [...nameLines(object), ...metadataLines(object), ...(LAYOUTS.get(object.kind) ?? genericLines)(object)];
}
