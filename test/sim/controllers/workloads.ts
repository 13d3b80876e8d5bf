import { parseScenario } from '../../../scenarios/load.ts';
import { summarize } from '../../../studies/run.ts';
import { play, yamlOf } from '../play.ts';

const annotationsOf = (timing) =>
  Object.fromEntries(Object.entries(timing).map(([name, value]) => [`kubecast/${name}`, String(value)]));

export const summaryOf = (...objects) => summarize(parseScenario(yamlOf(...objects)));

/** `at(time)` moves the clock on, and gives the objects as `get` would. */
export function watch(...objects) {
  const view = play(...objects);
  const list = (kind) => JSON.parse(JSON.stringify(view.list(kind)));
  const names = (kind) =>
    list(kind)
      .map(({ metadata }) => metadata.name)
      .sort();
  const running = () =>
    list('Pod').filter(({ status, metadata }) => status.phase === 'Running' && !metadata.deletionTimestamp);
  return (time) => {
    view.at(time);
    return { list, names, running, status: (kind) => list(kind)[0].status };
  };
}

export const scenario = (spec) => ({ apiVersion: 'kubecast/v1', kind: 'Scenario', metadata: { name: 'test' }, spec });

/** A scenario with kubectl steps, given by time. */
export const steps = (commands, spec = {}) =>
  scenario({ ...spec, timeline: Object.entries(commands).map(([at, kubectl]) => ({ at, kubectl })) });

export const node = (name, cpu = 64, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Node',
  metadata: { name },
  spec,
  status: { allocatable: { cpu, memory: '256Gi', pods: 10_000 } },
});

export const pool = (name, spec, allocatable = {}) => ({
  apiVersion: 'kubecast/v1',
  kind: 'NodePool',
  metadata: { name },
  spec: { template: { status: { allocatable: { cpu: 8, memory: '32Gi', ...allocatable } } }, ...spec },
});

/** `timing` holds `kubecast/` annotations. */
export const template = ({ cpu = 1, timing = {}, annotations = {}, labels = {}, limits, ...spec } = {}) => ({
  metadata: { labels, annotations: { ...annotationsOf(timing), ...annotations } },
  spec: {
    terminationGracePeriodSeconds: 0,
    containers: [{ name: 'main', image: 'work', resources: { requests: { cpu }, limits } }],
    ...spec,
  },
});

export const object = (apiVersion, kind, name, spec, timing = {}) => ({
  apiVersion,
  kind,
  metadata: { name, annotations: annotationsOf(timing) },
  spec,
});

export function pod(name, options) {
  const { metadata, spec } = template(options);
  return { apiVersion: 'v1', kind: 'Pod', metadata: { name, ...metadata }, spec };
}

export const job = (name, spec, options = {}, timing = {}) =>
  object('batch/v1', 'Job', name, { ...spec, template: template({ restartPolicy: 'Never', ...options }) }, timing);

/** A Deployment, ReplicaSet, StatefulSet or DaemonSet. */
export const service = (kind, name, spec, options = {}, timing = {}) =>
  object(
    'apps/v1',
    kind,
    name,
    { ...spec, selector: { matchLabels: { app: name } }, template: template({ labels: { app: name }, ...options }) },
    timing,
  );

export const arrivals = (spec, work) =>
  object('kubecast/v1', 'Arrivals', 'work', { ...spec, templates: [{ object: work }] });
