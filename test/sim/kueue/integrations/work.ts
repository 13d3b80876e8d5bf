import { Inspection } from '../../../../reports/objects/inspection.ts';
import { PodFlag, PodPhase } from '../../../../sim/cluster/pod-table.ts';
import { configuration, kueueObject, podTemplate, queue, resourceGroup, start, timeline } from '../builders.ts';

export const K = 'kueue.x-k8s.io';
const IN_MAIN = { [`${K}/queue-name`]: 'main' };
export const HIGH = { [`${K}/priority-class`]: 'high' };
export const highPriority = { ...kueueObject('WorkloadPriorityClass', 'high'), value: 100 };
export const PREEMPTS = { preemption: { withinClusterQueue: 'LowerPriority' } };

export const frameworks = (...names) => configuration({ integrations: { frameworks: ['batch/job', ...names] } });

export function node(name, cpu, labels = {}, spec = {}) {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    spec,
    status: { allocatable: { cpu, memory: '1Ti' } },
  };
}

export function template(cpu, annotations = {}, spec = {}) {
  return {
    metadata: { annotations },
    spec: { ...podTemplate({ cpu }).spec, terminationGracePeriodSeconds: 0, ...spec },
  };
}

/** Times are seconds. */
export function metadata(name, { at = 0, duration = undefined, labels = {}, annotations = {} } = {}) {
  const timing = { 'kubecast/at': `${at}`, ...(duration && { 'kubecast/duration': `${duration}` }) };
  return { name, labels: { ...IN_MAIN, ...labels }, annotations: { ...timing, ...annotations } };
}

export function job(name, cpu, { pods = 1, asks = {}, podSpec = {}, spec = {}, ...rest } = {}) {
  const whole = { parallelism: pods, completions: pods, template: template(cpu, asks, podSpec), ...spec };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: metadata(name, rest), spec: whole };
}

export function pod(name, cpu, { podSpec = {}, ...rest } = {}) {
  return { apiVersion: 'v1', kind: 'Pod', metadata: metadata(name, rest), spec: template(cpu, {}, podSpec).spec };
}

export function member(group, index, total, cpu, { annotations = {}, ...rest } = {}) {
  return pod(`${group}-${index}`, cpu, {
    labels: { [`${K}/pod-group-name`]: group },
    annotations: { [`${K}/pod-group-total-count`]: `${total}`, ...annotations },
    ...rest,
  });
}

export function service(kind, name, replicas, cpu, rest = {}) {
  const labels = { app: name };
  const pods = { metadata: { labels }, spec: template(cpu, {}, { restartPolicy: 'Always' }).spec };
  const spec = { replicas, selector: { matchLabels: labels }, template: pods };
  return { apiVersion: 'apps/v1', kind, metadata: metadata(name, rest), spec };
}

export const RACK = 'example.com/rack';
export const HOST = 'kubernetes.io/hostname';
export const required = (level = RACK) => ({ [`${K}/podset-required-topology`]: level });

/** Nodes named `RACK-NAME` with so much cpu, and a queue `main` over them. */
export function racks(cpus, { levels = [RACK, HOST], quota = 1000, ...spec } = {}) {
  return [
    ...Object.entries(cpus).map(([name, cpu]) => node(name, cpu, { pool: 'main', [RACK]: name.split('-')[0] })),
    kueueObject('Topology', 'racks', { levels: levels.map((nodeLabel) => ({ nodeLabel })) }),
    kueueObject('ResourceFlavor', 'racks', { nodeLabels: { pool: 'main' }, topologyName: 'racks' }),
    ...queue('main', quota, { resourceGroups: [resourceGroup({ racks: { cpu: quota } })], ...spec }),
  ];
}

/** The nodes of the pods that run and whose names start so, sorted. */
export function runningIn({ pods, nodes }, prefix = '') {
  const runs = (row) => pods.phase[row] === PodPhase.Running && !pods.has(row, PodFlag.Deleted);
  const rows = pods.list().filter((row) => runs(row) && pods.name(row).startsWith(prefix));
  return rows.map((row) => nodes.name[pods.node(row)]).sort();
}

/** As `start`, with no rate limits. A step is its time and a kubectl command, or is written out. */
export function simulate(objects, steps = [], options = {}) {
  const scenario = timeline([]);
  scenario.spec.timeline = steps.map((step) => (Array.isArray(step) ? { at: step[0], kubectl: step[1] } : step));
  const run = start([scenario, ...objects], options);
  const { cluster, components } = run.simulation;
  const view = new Inspection(components, ['Pod', 'Workload']);
  const warnings = [];
  const outcomes = [];
  cluster.watch({
    warned: (message) => warnings.push(message),
    jobEnded: ({ name, outcome }) => outcomes.push(`${name} ${outcome}`),
  });
  return {
    ...run,
    warnings,
    outcomes,
    nodesAt: (seconds, prefix = '') => run.runTo(seconds) ?? runningIn(cluster, prefix),
    list: (kind) => [...view.select({ kind })],
  };
}
