import { Inspection } from '../../reports/objects/inspection.ts';
import { parseScenario } from '../../scenarios/load.ts';
import { parseDuration } from '../../sim/model/duration.ts';
import { Simulation } from '../../sim/simulation.ts';

/** A run to look into at any time. `play` takes objects, and `playScenario` what was loaded from files. */
export function playScenario(scenario) {
  const simulation = new Simulation(scenario);
  const inspection = new Inspection(simulation.components, ['Pod', 'Event']);
  const warnings = [];
  const rejections = {};
  simulation.cluster.watch({
    warned: (message) => warnings.push(message),
    submissionRejected: ({ template, index }, refusal) => {
      const name = template.manifest.metadata.name + (index < 0 ? '' : `-${index}`);
      rejections[name] = refusal.message(name);
    },
  });
  const view = {
    simulation,
    warnings,
    rejections,
    at(time) {
      simulation.runTo(parseDuration(time));
      return view;
    },
    list: (kind) => [...inspection.select({ kind })],
    names: (kind) => view.list(kind).map(({ metadata }) => metadata.name),
    get: (kind, name) => view.list(kind).find(({ metadata }) => metadata.name === name),
  };
  return view.at(0);
}

export const yamlOf = (...objects) =>
  objects
    .flat()
    .map((object) => JSON.stringify(object))
    .join('\n---\n');
export const play = (...objects) => playScenario(parseScenario(yamlOf(...objects)));

export const object = (apiVersion, kind, name, fields = {}) => ({
  apiVersion,
  kind,
  ...fields,
  metadata: { name, ...fields.metadata },
});

/** Steps are `[time, command]`, where the command may also be `fail NODES` or `recover NODES`. */
export function timeline(...steps) {
  const stepOf = ([at, command]) => {
    const [, verb, nodes] = /^(fail|recover) (.*)/.exec(command) ?? [];
    return verb ? { at, [verb]: nodes } : { at, kubectl: command };
  };
  return object('kubecast/v1', 'Scenario', 'test', { spec: { controlPlane: 'instant', timeline: steps.map(stepOf) } });
}

const STATUS = { allocatable: { cpu: 64, memory: '256Gi' } };
export const node = (name, labels = {}) => object('v1', 'Node', name, { metadata: { labels }, status: STATUS });
export const pool = (name, count, labels = {}, spec = {}) =>
  object('kubecast/v1', 'NodePool', name, {
    spec: { count, template: { metadata: { labels }, status: STATUS }, ...spec },
  });

const podSpec = (resources, spec) => ({ containers: [{ name: 'main', image: 'app', resources }], ...spec });
export const pod = (name, resources = {}, spec = {}, metadata = {}) =>
  object('v1', 'Pod', name, { metadata, spec: podSpec(resources, spec) });

export function deployment(name, replicas, spec = {}, annotations = {}) {
  const template = { metadata: { labels: { app: name }, annotations }, spec: podSpec({}, spec) };
  return object('apps/v1', 'Deployment', name, {
    spec: { replicas, selector: { matchLabels: { app: name } }, template },
  });
}

export const quota = (name, hard, spec = {}) => object('v1', 'ResourceQuota', name, { spec: { hard, ...spec } });
export const limitRange = (...limits) => object('v1', 'LimitRange', 'limits', { spec: { limits } });
export const on = (name) => ({ nodeSelector: { 'kubernetes.io/hostname': name } });
