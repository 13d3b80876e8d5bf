import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { checkAssertions, parseAssertion } from '../../reports/assertions.ts';
import { parseScenario } from '../../scenarios/load.ts';
import { run, summarize } from '../../studies/run.ts';

const own = (kind, name, spec) => ({ apiVersion: 'kubecast/v1', kind, metadata: { name }, spec });
const kueue = (kind, name, spec) => ({ apiVersion: 'kueue.x-k8s.io/v1beta2', kind, metadata: { name }, spec });

export const settings = (spec = {}) => own('Scenario', 'test', { controlPlane: 'instant', ...spec });

export const pool = (count, allocatable = {}, spec = {}) =>
  own('NodePool', 'pool', {
    count,
    template: { status: { allocatable: { cpu: 1, memory: '4Gi', ...allocatable } } },
    ...spec,
  });

export function podTemplate({ cpu = 1, gpus = 0, duration = '60s', startup = '0s', restartPolicy = 'Never' } = {}) {
  const annotations = {
    'kubecast/startup': startup,
    'kubecast/shutdown': '0s',
    ...(duration && { 'kubecast/duration': duration }),
  };
  const resources = { requests: { cpu }, ...(gpus && { limits: { 'nvidia.com/gpu': gpus } }) };
  return {
    metadata: { annotations },
    spec: { restartPolicy, containers: [{ name: 'main', image: 'work', resources }] },
  };
}

export function pod(name, { at = '0s', ...options } = {}) {
  const { metadata, spec } = podTemplate(options);
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name, annotations: { ...metadata.annotations, 'kubecast/at': at } },
    spec,
  };
}

export function job(name, { at = '0s', queue = '', priority = '', pods = 1, ...options } = {}) {
  const labels = {
    ...(queue && { 'kueue.x-k8s.io/queue-name': queue }),
    ...(priority && { 'kueue.x-k8s.io/priority-class': priority }),
  };
  const spec = { parallelism: pods, completions: pods, template: podTemplate(options) };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, labels, annotations: { 'kubecast/at': at } }, spec };
}

export function deployment(name, replicas, options = {}) {
  const { metadata, spec } = podTemplate({ duration: '', restartPolicy: 'Always', ...options });
  const template = { metadata: { ...metadata, labels: { app: name } }, spec };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { replicas, selector: { matchLabels: { app: name } }, template },
  };
}

export function arrivals(name, interval, count, work, className = name) {
  const object = structuredClone(work);
  delete object.metadata.name;
  delete object.metadata.annotations['kubecast/at'];
  return own('Arrivals', name, { interval, count, templates: [{ name: className, object }] });
}

export const flavor = kueue('ResourceFlavor', 'plain', {});
export const urgent = { ...kueue('WorkloadPriorityClass', 'urgent', undefined), value: 100 };

/** A ClusterQueue, and a LocalQueue of the same name. */
export function queue(name, quotas, spec = {}) {
  const resources = Object.entries(quotas).map(([resource, nominalQuota]) => ({ name: resource, nominalQuota }));
  const resourceGroups = [{ coveredResources: Object.keys(quotas), flavors: [{ name: 'plain', resources }] }];
  return [
    kueue('ClusterQueue', name, { namespaceSelector: {}, resourceGroups, ...spec }),
    kueue('LocalQueue', name, { clusterQueue: name }),
  ];
}

export const yamlOf = (objects) =>
  objects
    .flat()
    .map((object) => JSON.stringify(object))
    .join('\n---\n');
export const scenarioOf = (...objects) => parseScenario(yamlOf(objects));
export const summaryOf = (...objects) => summarize(scenarioOf(...objects));
export const passes = (summary, text) => checkAssertions(summary, [parseAssertion(text)]).every(({ passed }) => passed);
export const findingOf = (summary, code) => summary.findings.find((finding) => finding.code === code)?.text;

export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'kubecast-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs with `--out --detail`. */
export async function resultsOf(...objects) {
  const out = temporaryFolder();
  const summary = await run(scenarioOf(...objects), { out, detail: true });
  return { summary, out, read: (name) => fs.readFileSync(path.join(out, name), 'utf8') };
}

/** One job preempts another after 10 minutes, and takes 5. */
export const preemption = [
  settings(),
  pool(1, { 'nvidia.com/gpu': 6 }, { hourlyCost: 12 }),
  flavor,
  urgent,
  ...queue('main', { cpu: 1, 'nvidia.com/gpu': 6 }, { preemption: { withinClusterQueue: 'LowerPriority' } }),
  job('victim', { queue: 'main', gpus: 6, duration: '105m' }),
  job('winner', { queue: 'main', gpus: 3, duration: '5m', at: '10m', priority: 'urgent' }),
];
