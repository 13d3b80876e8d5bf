import { parseScenario } from '../../../scenarios/load.ts';
import { SECOND } from '../../../sim/model/duration.ts';
import { Simulation } from '../../../sim/simulation.ts';

export function kueueObject(kind, name, spec, annotations?) {
  return { apiVersion: 'kueue.x-k8s.io/v1beta2', kind, metadata: { name, annotations }, spec };
}

export function configuration(settings) {
  return { apiVersion: 'config.kueue.x-k8s.io/v1beta2', kind: 'Configuration', ...settings };
}

/** `quotas` is by flavor, then by resource: a nominal quota, or an object with limits too. */
export function resourceGroup(quotas) {
  const flavors = Object.entries(quotas).map(([name, byResource]) => ({
    name,
    resources: Object.entries(byResource).map(([resource, quota]) => ({
      name: resource,
      ...(typeof quota === 'object' ? quota : { nominalQuota: quota }),
    })),
  }));
  return { coveredResources: flavors[0].resources.map(({ name }) => name), flavors };
}

/** A ClusterQueue with this much cpu of the default flavor, and a LocalQueue of the same name. */
export function queue(name, cpu, spec = {}) {
  const resourceGroups = [resourceGroup({ default: { cpu } })];
  return [
    kueueObject('ClusterQueue', name, { namespaceSelector: {}, resourceGroups, ...spec }),
    kueueObject('LocalQueue', name, { clusterQueue: name }),
  ];
}

export function podTemplate(requests) {
  return { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'work', resources: { requests } }] } };
}

/** Times are seconds. */
export function workload(name, queueName, cpu, { at = 0, duration = 1000, startup = 0, count = 1, ...spec } = {}) {
  const annotations = { 'kubecast/at': `${at}`, 'kubecast/duration': `${duration}`, 'kubecast/startup': `${startup}` };
  const podSets = [{ name: 'main', count, template: podTemplate({ cpu }) }];
  return kueueObject('Workload', name, { queueName, podSets, ...spec }, annotations);
}

/** A step is its time and a kubectl command. */
export function timeline(steps, spec = {}) {
  return {
    apiVersion: 'kubecast/v1',
    kind: 'Scenario',
    metadata: { name: 'test' },
    spec: { controlPlane: 'instant', timeline: steps.map(([at, kubectl]) => ({ at, kubectl })), ...spec },
  };
}

export function patch(at, target, spec) {
  return [at, `patch ${target} --type=merge -p '${JSON.stringify({ spec })}'`];
}

/** A simulation of the objects and the default flavor, with a log of what Kueue did. */
export function start(objects, options = {}) {
  const documents = [kueueObject('ResourceFlavor', 'default', {}), ...objects.flat()];
  const scenario = parseScenario(documents.map((object) => JSON.stringify(object)).join('\n---\n'));
  const simulation = new Simulation(scenario, { keepFinished: true, ...options });
  const { cluster, engine } = simulation;
  const log = [];
  const jobs = new Map();
  const record = (what, { name, owner }) =>
    log.push(`${Math.floor(engine.now / SECOND)}s ${what} ${owner.job?.name ?? name}`);
  cluster.watch({
    workloadAdmitted: (admitted) => record('admitted', admitted),
    workloadEvicted: (evicted, { reason }) => record(reason, evicted),
    jobSubmitted: (job) => jobs.set(job.name, job),
    submissionRejected: ({ template }, refusal) => log.push(refusal.message(template.manifest.metadata.name)),
  });
  const runTo = (seconds) => simulation.runTo(seconds * SECOND);
  return {
    simulation,
    log,
    runTo,
    logUntil: (seconds) => runTo(seconds) ?? log,
    /** Seconds by cause. */
    waitsOf: (name) =>
      Object.fromEntries(
        jobs
          .get(name)
          .waits(engine.now)
          .flatMap((time, cause) => (time > 0 ? [[cause, time / SECOND]] : [])),
      ),
    statusOf(kind, name) {
      const store = cluster.objects.of(kind);
      return store.statusOf(store.get(name) ?? store.get(name, 'default'));
    },
  };
}
