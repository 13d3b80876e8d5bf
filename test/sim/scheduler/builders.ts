import { parseScenario } from '../../../scenarios/load.ts';
import { SECOND } from '../../../sim/model/duration.ts';
import { Simulation } from '../../../sim/simulation.ts';

export const ZONE = 'topology.kubernetes.io/zone';
export const HOST = 'kubernetes.io/hostname';

export const object = (apiVersion, kind, name, rest = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...rest,
});

export const scenario = (spec = {}) =>
  object('kubecast/v1', 'Scenario', 'test', { spec: { controlPlane: 'instant', ...spec } });

export const configuration = (fields) => ({
  apiVersion: 'kubescheduler.config.k8s.io/v1',
  kind: 'KubeSchedulerConfiguration',
  ...fields,
});

export const priorityClass = (name, value, rest = {}) =>
  object('scheduling.k8s.io/v1', 'PriorityClass', name, { value, ...rest });

export const node = (name, allocatable = {}, { labels, images, taints, at } = {}) =>
  object(
    'v1',
    'Node',
    name,
    { spec: { taints }, status: { allocatable: { cpu: 4, memory: '16Gi', ...allocatable }, images } },
    { labels, annotations: { 'kubecast/at': at } },
  );

export const pool = (name, count, allocatable = { cpu: 4, memory: '16Gi' }, zones = ['a', 'b', 'c']) =>
  object('kubecast/v1', 'NodePool', name, {
    spec: { count, topology: [{ label: ZONE, values: zones }], template: { status: { allocatable } } },
  });

export const podTemplate = (requests, { labels, duration, at, startup, image = 'app', ports, ...spec } = {}) => ({
  metadata: { labels, annotations: { 'kubecast/duration': duration, 'kubecast/at': at, 'kubecast/startup': startup } },
  spec: { containers: [{ name: 'main', image, ports, resources: { requests, limits: extended(requests) } }], ...spec },
});

const extended = (requests) => Object.fromEntries(Object.entries(requests).filter(([name]) => name.includes('/')));

export function pod(name, requests = {}, options = {}) {
  const { metadata, spec } = podTemplate(requests, options);
  return object('v1', 'Pod', name, { spec }, metadata);
}

export const arrivals = (name, count, interval, work) =>
  object('kubecast/v1', 'Arrivals', name, { spec: { count, interval, templates: [{ object: work }] } });

export const textOf = (documents) =>
  documents
    .flat()
    .map((document) => JSON.stringify(document))
    .join('\n---\n');

/** A simulation that logs each placement and preemption. */
export function start(documents, options = {}) {
  const simulation = new Simulation(parseScenario(textOf(documents), { plugins: options.plugins }), options);
  const { cluster, engine } = simulation;
  const { pods, nodes } = cluster;
  const log = [];
  cluster.watch({
    podPlaced: (row) => log.push({ pod: pods.name(row), node: nodes.name[pods.node(row)], at: engine.now / SECOND }),
    podPreempting: (victim, by) => log.push({ victim: pods.name(victim), by: pods.name(by), at: engine.now / SECOND }),
  });
  return {
    simulation,
    cluster,
    scheduler: simulation.components.scheduler,
    log,
    runTo(seconds) {
      simulation.runTo(seconds * SECOND);
      return this;
    },
    rowOf: (name) => pods.list().find((row) => pods.name(row) === name),
    nodeOf: (name) => log.findLast((entry) => entry.pod === name)?.node,
  };
}
