import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { Description } from '../../reports/describe/description.ts';
import { formatAge } from '../../reports/objects/age.ts';
import { Inspection } from '../../reports/objects/inspection.ts';
import { printJson, printTables, printYaml } from '../../reports/objects/print.ts';
import { parseSelector } from '../../scenarios/kubectl/selector.ts';
import { parseScenario } from '../../scenarios/load.ts';
import { findApiResource } from '../../sim/model/api-resources.ts';
import { Simulation } from '../../sim/simulation.ts';
import { arrivals, job, kueue, node, own, pod, podSpec, yaml } from '../scenarios/input.ts';

const lasting = (duration, more) => ({ annotations: { 'kubecast/duration': duration }, ...more });
const jobSpec = (cpu) => podSpec({ cpu }, { restartPolicy: 'Never' });
const core = (kind, name, spec) => ({ apiVersion: 'v1', kind, metadata: { name }, spec });
const timeline = (...steps) => own('Scenario', 's', { timeline: steps });
const QUEUED = { labels: { 'kueue.x-k8s.io/queue-name': 'main' } };
const QUEUES = [
  kueue('ResourceFlavor', 'default', {}),
  kueue('LocalQueue', 'main', { clusterQueue: 'team' }),
  kueue('ClusterQueue', 'team', {
    namespaceSelector: {},
    resourceGroups: [
      { coveredResources: ['cpu'], flavors: [{ name: 'default', resources: [{ name: 'cpu', nominalQuota: 2 }] }] },
    ],
  }),
];
const TWO_QUEUED_JOBS = [
  node('a'),
  ...QUEUES,
  job('first', jobSpec(2), lasting('1m', QUEUED)),
  job('second', jobSpec(1), lasting('1m', QUEUED)),
];

function watched(documents, seconds, attach) {
  const simulation = new Simulation(parseScenario(yaml(...documents)));
  const watcher = attach(simulation.components);
  simulation.runTo(seconds * 1e6);
  return watcher;
}

function get(documents, type, seconds, { print = printTables, selector, ...options } = {}) {
  const resource = findApiResource(type);
  const inspection = watched(documents, seconds, (components) => new Inspection(components, [resource.kind]));
  const objects = inspection.select({ kind: resource.kind, selector });
  const now = inspection.cluster.world.scenario.epoch + seconds * 1000;
  return [...print([{ resource, objects }], { now, ...options })].join('');
}

function described(documents, kind, name, seconds) {
  const targets = [{ kind, name }];
  return [...watched(documents, seconds, (components) => new Description(components, targets)).texts(targets[0])].join(
    '',
  );
}

describe('get', () => {
  test('prints pods in every state as kubectl does', () => {
    const annotated = (name, annotations) => pod(name, podSpec(), { annotations });
    const documents = [
      node('a', { cpu: 8 }),
      annotated('done', { 'kubecast/duration': '1s' }),
      annotated('failed', { 'kubecast/duration': '1s', 'kubecast/exit-code': '3' }),
      annotated('slow', { 'kubecast/startup': '1h' }),
      pod('gated', podSpec({ cpu: 1 }, { schedulingGates: [{ name: 'wait' }] })),
      pod('huge', podSpec({ cpu: 9 })),
      pod('leaving'),
      pod('up'),
      timeline({ at: '190s', kubectl: 'delete pod leaving' }),
    ];
    expect(get(documents, 'pods', 200)).toBe(
      `NAME      READY   STATUS              RESTARTS   AGE
done      0/1     Completed           0          3m20s
failed    0/1     Error               0          3m20s
gated     0/1     SchedulingGated     0          3m20s
huge      0/1     Pending             0          3m20s
leaving   1/1     Terminating         0          3m20s
slow      0/1     ContainerCreating   0          3m20s
up        1/1     Running             0          3m20s
`,
    );
  });

  test('selects by label, and shows labels, cordons and failures', () => {
    const nodes = [node('a', undefined, { rack: 'r1' }), node('b', undefined, { rack: 'r2' })];
    const documents = [...nodes, timeline({ at: 1, kubectl: 'cordon a' }, { at: 2, fail: 'a' })];
    const options = { selector: parseSelector('rack!=r2'), labelColumns: ['rack'], showLabels: true, noHeaders: true };
    expect(get(documents, 'no', 100, options)).toMatch(
      /^a +NotReady,SchedulingDisabled .* r1 +kubernetes.io\/arch=amd64,.*rack=r1\n$/,
    );
  });

  test("prints Kueue's kinds, and the jobs that it holds", () => {
    expect(get(TWO_QUEUED_JOBS, 'cq', 10)).toBe('NAME   COHORT   PENDING WORKLOADS\nteam            1\n');
    expect(get(TWO_QUEUED_JOBS, 'wl', 10, { wide: true })).toMatch(
      /job-first-\w+ +main +team +True +10s\n.*second.*insufficient unused quota/,
    );
    expect(get(TWO_QUEUED_JOBS, 'jobs', 70)).toMatch(/first +Complete +1\/1 +60s +70s\nsecond +Running +0\/1 +10s/);
    expect(get(TWO_QUEUED_JOBS, 'jobs', 10)).toMatch(/second +Suspended/);
  });

  test('JSON and YAML hold the same objects, with drawn values written out and no environment', () => {
    const spec = podSpec({ cpu: 'choice(1500m)' });
    spec.containers[0].env = [{ name: 'TOKEN', value: 'hunter2' }];
    const documents = [
      node('a'),
      arrivals('p', { interval: '1s', count: 2 }, pod(undefined, spec, lasting('choice(90s)'))),
    ];
    const json = get(documents, 'pods', 5, { print: printJson });
    expect(json).toBe(`${JSON.stringify(JSON.parse(json), null, 4)}\n`);
    expect(load(get(documents, 'pods', 5, { print: printYaml }))).toEqual(JSON.parse(json));
    expect(JSON.parse(json).items[1]).toMatchObject({
      metadata: {
        name: 'p-1',
        creationTimestamp: '2024-01-01T00:00:02Z',
        annotations: { 'kubecast/duration': '1m30s' },
      },
      spec: { nodeName: 'a', containers: [{ resources: { requests: { cpu: '1500m' } } }] },
    });
    expect(json).not.toContain('hunter2');
  });

  test('events expire after an hour, but rejections stay', () => {
    const documents = [node('a'), core('ResourceQuota', 'q', { hard: { pods: 1 } }), pod('in'), pod('out')];
    expect(get(documents, 'events', 5)).toMatch(/Scheduled +pod\/in +Successfully assigned default\/in to a/);
    expect(get(documents, 'events', 4000, { noHeaders: true })).toMatch(
      /^66m +Warning +Rejected +pod\/out +pods "out" is forbidden.*\n$/,
    );
  });

  test('a long table has one header and every row', () => {
    const lines = get([arrivals('p', { interval: '0s', count: 5100 })], 'pods', 0)
      .trimEnd()
      .split('\n');
    expect([lines.length, lines.filter((line) => line.startsWith('NAME')).length]).toEqual([5101, 1]);
  });

  test('rounds ages as kubectl does', () => {
    const ages = [0, 119, 120, 599, 600, 10_799, 11_000, 28_800, 180_000, 700_000, 8e7];
    expect(ages.map(formatAge)).toEqual([
      '0s',
      '119s',
      '2m',
      '9m59s',
      '10m',
      '179m',
      '3h3m',
      '8h',
      '2d2h',
      '8d',
      '2y195d',
    ]);
  });
});

describe('describe', () => {
  test('says where each request and limit came from', () => {
    const limits = core('LimitRange', 'l', { limits: [{ type: 'Container', default: { memory: '1Gi' } }] });
    const spec = { containers: [{ name: 'c', image: 'x', resources: { limits: { cpu: 2 } } }] };
    expect(described([node('a'), limits, pod('p', spec)], 'Pod', 'p', 1)).toContain(`
    Limits:
      cpu:     2    (stated)
      memory:  1Gi  (default of a LimitRange)
    Requests:
      cpu:     2    (copied from the limit)
      memory:  1Gi  (default of a LimitRange)
`);
    expect(described([limits], 'LimitRange', 'l', 0)).toMatch(/Container +memory +- +- +1Gi +1Gi +-/);
  });

  test("gives each filter's verdict on a pod that waits", () => {
    const tainted = { ...node('b'), spec: { taints: [{ key: 'gpu', effect: 'NoSchedule' }] } };
    const text = described([node('a', { cpu: 1 }), tainted, pod('p', podSpec({ cpu: 2 }))], 'Pod', 'p', 90);
    expect(text).toMatch(/Waited: +1m30s so far/);
    expect(text).toMatch(/TaintToleration +1 +1 +1 node\(s\) had untolerated taint/);
    expect(text).toMatch(/\n +a +NodeResourcesFit: Insufficient cpu\n/);
  });

  test('gives the scores as they were when the pod was placed', () => {
    const memory = '8Gi';
    const documents = [
      node('big', { cpu: 8, memory }),
      node('small', { cpu: 2, memory }),
      pod('p', podSpec({ cpu: 1, memory: '2Gi' })),
    ];
    const text = described([...documents, timeline({ at: 5, kubectl: 'cordon big' })], 'Pod', 'p', 10);
    expect(text).toMatch(/Weight +big \(chosen\) +small\n/);
    expect(text).toMatch(/NodeResourcesFit +1 +81 +62\n/);
  });

  test("splits a queued job's wait by cause, and tells its Workload's history", () => {
    expect(described(TWO_QUEUED_JOBS, 'Job', 'second', 30)).toMatch(
      /Waiting For: +queue quota.*Why: +.*1 more needed.*default +cpu +2 +2 +0 +0/s,
    );
    const text = described(TWO_QUEUED_JOBS, 'Job', 'second', 200);
    expect(text).toMatch(/1m +100% +queue quota/);
    expect(text).toMatch(/Pending +0s +workload.*Admitted +1m +workload.*Completed +2m/s);
    expect(text).not.toContain('first');
  });

  test('lists what waits in a queue', () => {
    expect(described(TWO_QUEUED_JOBS, 'ClusterQueue', 'team', 30)).toMatch(
      /default\/job-second-\w+ +0 +30s +couldn't assign.*Admitted +0s +workload\/job-first/s,
    );
  });

  test("shows a node's load and what happened to it", () => {
    const documents = [
      node('a'),
      pod('p'),
      pod('q', podSpec({ cpu: 2 }), lasting('5s')),
      timeline({ at: 9, kubectl: 'taint node a x=y:NoSchedule' }),
    ];
    expect(described(documents, 'Node', 'a', 10)).toMatch(
      /Pods: \(1 in total\).*cpu +1 \(25%\).*Completed +5s +pod\/q.*TaintAdded +9s +x=y:NoSchedule/s,
    );
  });

  test('finds what was refused or deleted', () => {
    const documents = [
      node('a'),
      core('ResourceQuota', 'q', { hard: { pods: 1 } }),
      pod('in'),
      pod('out'),
      timeline({ at: 9, kubectl: 'delete pod in' }),
    ];
    expect(described(documents, 'Pod', 'out', 99)).toMatch(/does not exist.*Rejected.*exceeded quota/s);
    expect(described(documents, 'Pod', 'in', 99)).toMatch(/Deleted At: +9s.*Killing +9s.*Deleted +39s/s);
    expect(described(documents, 'ResourceQuota', 'q', 5)).toMatch(/pods +1 +1\n/);
  });

  test('one job of many is shown whole, though the others are not kept', () => {
    const documents = [
      node('a'),
      ...QUEUES,
      arrivals('j', { interval: '1m', count: 50 }, job(undefined, jobSpec(1), lasting('30s', QUEUED))),
    ];
    const target = { kind: 'Job', name: 'j-20' };
    const description = watched(documents, 9999, (components) => new Description(components, [target]));
    const text = [...description.texts(target)].join('');
    expect(description.inspection.subjects('Job').length).toBeLessThan(4);
    expect(text).toMatch(/State: +Finished.*1 Succeeded/s);
    expect(described(documents, 'Job', undefined, 9999)).toContain(text);
  });

  test('keeps the beginning and the end of a long history, and strips control characters', () => {
    const loud = { ...node('a'), metadata: { name: 'a', annotations: { note: 'x\u001b[2Jy' } } };
    const text = described(
      [loud, arrivals('p', { interval: '1s', count: 100 }, pod(undefined, podSpec(), lasting('1s')))],
      'Node',
      'a',
      999,
    );
    expect(text).toMatch(/note: x \[2Jy.*pod\/p-0 .*251 more events.*pod\/p-99 /s);
  });
});
