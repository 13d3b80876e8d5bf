import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadScenario } from '../../../../scenarios/load.ts';
import { SECOND } from '../../../../sim/model/duration.ts';
import { Simulation } from '../../../../sim/simulation.ts';
import { summarize } from '../../../../studies/run.ts';
import { folderWith, yaml } from '../../../scenarios/input.ts';
import { configuration, kueueObject, queue, timeline } from '../builders.ts';
import {
  frameworks,
  HIGH,
  highPriority,
  job,
  K,
  node,
  PREEMPTS,
  pod,
  racks,
  required,
  runningIn,
} from '../integrations/work.ts';

const flavor = kueueObject('ResourceFlavor', 'default', {});
const plain = (quota, spec = {}) => [flavor, node('worker', 100), ...queue('main', quota, spec)];

/** A manager with 10 cpu of quota over workers that have these objects. */
async function load(workers, objects, steps = [], managerSpec = {}) {
  const names = Object.keys(workers);
  const scenario = timeline([], {
    timeline: steps,
    clusters: Object.fromEntries(names.map((name) => [name, [`${name}.yaml`]])),
  });
  const parameters = { apiGroup: K, kind: 'MultiKueueConfig', name: 'workers' };
  const clusterSource = { kubeConfig: { locationType: 'Secret', location: 'kubeconfig' } };
  const manager = [
    scenario,
    flavor,
    ...names.map((name) => kueueObject('MultiKueueCluster', name, { clusterSource })),
    kueueObject('MultiKueueConfig', 'workers', { clusters: names }),
    kueueObject('AdmissionCheck', 'dispatch', { controllerName: `${K}/multikueue`, parameters }),
    ...queue('main', 10, { admissionChecksStrategy: { admissionChecks: [{ name: 'dispatch' }] }, ...managerSpec }),
    ...objects,
  ];
  const files = Object.entries({ ...workers, manager }).map(([name, all]) => [`${name}.yaml`, yaml(...all)]);
  return loadScenario([path.join(folderWith(Object.fromEntries(files)), 'manager.yaml')]);
}

async function simulate(...parts: Parameters<typeof load>) {
  const simulation = new Simulation(await load(...parts), { keepFinished: true });
  const log = [];
  const record = (text) => log.push(`${simulation.engine.now / SECOND}s ${text}`);
  simulation.cluster.watch({
    jobRunningChanged: ({ name, isRunning, clusterName }) => isRunning && record(`${name} runs on ${clusterName}`),
    jobEnded: ({ name, outcome }) => record(`${name} ${outcome}`),
    workloadEvicted: ({ owner }, { reason }) => record(`${owner.job.name} ${reason}`),
  });
  const clusterOf = (name) => simulation.clusters.find(({ spec }) => spec.clusterName === name);
  return { simulation, clusterOf, logUntil: (seconds) => simulation.runTo(seconds * SECOND) ?? log };
}

describe('MultiKueue', () => {
  test('runs a job on the first worker to admit it, and withdraws it from the others', async () => {
    const work = [job('big', 4, { duration: 100 }), job('next', 3, { at: 1, duration: 50 })];
    const run = await simulate({ small: plain(1), large: plain(4) }, work);
    expect(run.logUntil(120)).toEqual(['0s big runs on large', '100s big succeeded', '100s next runs on large']);
    expect(['small', 'large'].map((name) => run.clusterOf(name).objects.of('Job').size)).toEqual([0, 1]);
    const jobs = run.simulation.cluster.objects.of('Job');
    expect(jobs.statusOf(jobs.get('big', 'default'))).toMatchObject({ succeeded: 1 });
  });

  test("counts a job once, and keeps to the manager's quota", async () => {
    const work = ['a', 'b', 'c'].map((name) => job(name, 5, { duration: 100 }));
    const summary = summarize(await load({ east: plain(50), west: plain(50) }, work));
    expect(summary.jobs).toMatchObject({ submitted: 3, succeeded: 3 });
    expect(summary.pods.created).toBe(3);
    expect(summary.wait.max).toBe(100);
  });

  test("splits jobs, nodes and cost by worker, with a worker's own jobs", async () => {
    const pool = (spec) => ({
      apiVersion: 'kubecast/v1',
      kind: 'NodePool',
      metadata: { name: 'pool' },
      spec: { hourlyCost: 3600, template: { status: { allocatable: { cpu: 8, memory: '8Gi' } } }, ...spec },
    });
    const worker = (quota, spec) => [flavor, pool(spec), ...queue('main', quota)];
    const workers = {
      elastic: worker(4, { autoscale: { max: 1, provisionTime: '1m', idleTime: '10m' } }),
      fixed: [...worker(2, { count: 1 }), job('own', 2, { duration: 100 })],
      unused: worker(1, { count: 2 }),
    };
    const { by, cost } = summarize(await load(workers, [job('a', 4, { duration: 1000 })]));
    // The elastic node is ordered at 10 s, is empty from 1,070 s, and goes at 1,680 s.
    expect(by.cluster).toMatchObject({
      elastic: { jobs: { succeeded: 1 }, cost: 1670, idleCost: 1670 - 500, nodes: { max: 1, final: 0 } },
      fixed: { jobs: { succeeded: 1 }, cost: 1680, idleCost: 1680 - 25 },
      unused: { jobs: { submitted: 0 }, cost: 2 * 1680, idleCost: 2 * 1680 },
    });
    expect([cost, by.queue.main.cost]).toEqual([1670 + 3 * 1680, 525]);
  });

  test("gives a copy's Workload the name of the manager's", async () => {
    const run = await simulate({ east: [job('own', 1), ...plain(4)] }, [job('a', 1)]);
    run.logUntil(1);
    const [[original], [, copy]] = run.simulation.allComponents.map(({ kueue }) => kueue.workloads.live());
    expect(copy.name).toBe(original.name);
  });

  test('asks three more workers every five minutes when it is incremental', async () => {
    const settings = configuration({ multiKueue: { dispatcherName: `${K}/multikueue-dispatcher-incremental` } });
    const workers = Object.fromEntries([...'abcdefg'].map((name) => [name, plain(name === 'g' ? 4 : 1)]));
    expect((await simulate(workers, [settings, job('big', 4)])).logUntil(1000)).toEqual(['600s big runs on g']);
  });

  describe('when a worker is lost', () => {
    const busy = [...plain(4), job('local', 4, { duration: 50 })];
    const objects = [
      configuration({ multiKueue: { workerLostTimeout: '2m' } }),
      job('a', 4, { at: 1, duration: 1000 }),
    ];
    const outage = (until) => [
      { at: 100, fail: 'cluster/east' },
      { at: until, recover: 'cluster/east' },
    ];
    const ofA = (log) => log.filter((line) => line.includes(' a '));

    test('requeues its job after workerLostTimeout', async () => {
      const run = await simulate({ east: plain(4), west: busy }, objects, outage(500));
      const want = ['1s a runs on east', '220s a AdmissionCheck', '220s a runs on west', '1220s a succeeded'];
      expect(ofA(run.logUntil(2000))).toEqual(want);
    });

    test('resumes its job elsewhere from the last checkpoint before the outage', async () => {
      const saving = job('a', 4, { at: 1, duration: 1000, annotations: { 'kubecast/checkpoint': '40s' } });
      const run = await simulate({ east: plain(4), west: busy }, [objects[0], saving], outage(500));
      expect(ofA(run.logUntil(2000)).at(-1)).toBe(`${220 + 1000 - 80}s a succeeded`);
    });

    test('leaves the job there if it is back in time', async () => {
      const run = await simulate({ east: plain(4), west: busy }, objects, outage(200));
      expect(ofA(run.logUntil(2000))).toEqual(['1s a runs on east', '1001s a succeeded']);
    });

    test('requeues its job too if only its MultiKueueCluster is deleted', async () => {
      const run = await simulate({ east: plain(4), west: busy }, objects, [
        { at: 100, kubectl: 'delete multikueuecluster east' },
      ]);
      expect(ofA(run.logUntil(300))).toEqual(['1s a runs on east', '220s a AdmissionCheck', '220s a runs on west']);
      expect(runningIn(run.clusterOf('east'))).toEqual([]);
    });

    test('or preempts the job and does not admit it again, requeues it too', async () => {
      const east = [...plain(4, PREEMPTS), highPriority, job('urgent', 4, { at: 100, labels: HIGH })];
      const run = await simulate({ east, west: busy }, objects);
      expect(ofA(run.logUntil(300))).toEqual(['1s a runs on east', '220s a AdmissionCheck', '220s a runs on west']);
    });
  });

  test("stops a job on its worker when the manager preempts it, at the manager's priority", async () => {
    const work = [highPriority, job('low', 8), job('urgent', 8, { at: 10, duration: 20, labels: HIGH })];
    const run = await simulate({ east: plain(8) }, work, [], PREEMPTS);
    expect(run.logUntil(40).slice(1)).toEqual([
      '10s low Preempted',
      '10s urgent runs on east',
      '30s urgent succeeded',
      '30s low runs on east',
    ]);
  });

  test('counts a job that a worker admits in part as running', async () => {
    const elastic = job('a', 1, { pods: 4, duration: 10, annotations: { [`${K}/job-min-parallelism`]: '1' } });
    const log = (await simulate({ east: plain(2) }, [elastic])).logUntil(30);
    expect([log[0], log.at(-1)]).toEqual(['0s a runs on east', '20s a succeeded']);
  });

  test('leaves topology to the worker', async () => {
    const topology = racks({}).filter(({ kind }) => kind === 'Topology' || kind === 'ResourceFlavor');
    const resourceGroups = racks({}).find(({ kind }) => kind === 'ClusterQueue').spec.resourceGroups;
    const work = [...topology, job('a', 1, { pods: 3, asks: required() })];
    const run = await simulate({ east: racks({ 'r1-a': 2, 'r2-a': 2, 'r2-b': 1 }) }, work, [], { resourceGroups });
    run.logUntil(1);
    expect(runningIn(run.clusterOf('east'))).toEqual(['r2-a', 'r2-a', 'r2-b']);
  });

  describe('with plain pods', () => {
    const member = (name, options = {}) =>
      pod(name, 2, {
        duration: 100,
        ...options,
        labels: { [`${K}/pod-group-name`]: 'group' },
        annotations: { [`${K}/pod-group-total-count`]: '2' },
      });
    const workers = { small: plain(1), large: [frameworks('pod'), ...plain(4)] };

    test('runs a twin on the worker, and counts the pod once', async () => {
      const work = [
        frameworks('pod'),
        pod('a', 4, { duration: 100 }),
        pod('b', 4, { duration: 'choice(50s, 50s)' }),
        pod('c', 4),
      ];
      const summary = summarize(await load(workers, work));
      expect(summary).toMatchObject({
        jobs: { submitted: 3, succeeded: 2, running: 1 },
        pods: { created: 3, succeeded: 2, running: 1, pending: 0 },
        wait: { max: 150 },
        by: { cluster: { large: { jobs: { submitted: 3 } } } },
      });
    });

    test('runs a group together, and is ready when the twins are', async () => {
      const settings = configuration({ integrations: { frameworks: ['pod'] }, waitForPodsReady: { timeout: '10s' } });
      const run = await simulate(workers, [settings, member('a'), member('b', { at: 5 })]);
      expect(run.logUntil(50)).toEqual(['5s group runs on large']);
      expect(runningIn(run.clusterOf('large'))).toHaveLength(2);
      expect(run.logUntil(200).at(-1)).toBe('105s group succeeded');
    });

    test('stops the twin of a pod that is deleted or preempted', async () => {
      const work = [frameworks('pod'), highPriority, pod('a', 4), pod('b', 4), pod('c', 8, { at: 20, labels: HIGH })];
      const run = await simulate({ east: plain(8) }, work, [{ at: 10, kubectl: 'delete pod a' }], PREEMPTS);
      expect(run.logUntil(100).slice(2)).toEqual([
        '10s a failed',
        '20s b Preempted',
        '20s b failed',
        '20s c runs on east',
      ]);
      expect(runningIn(run.clusterOf('east'))).toHaveLength(1);
    });

    test('fails a pod whose worker is lost, or preempts it', async () => {
      const work = [frameworks('pod'), pod('a', 4)];
      const lost = await simulate({ east: plain(4) }, work, [{ at: 100, fail: 'cluster/east' }]);
      expect(lost.logUntil(2000).at(-1)).toBe('1000s a failed');
      const east = [...plain(4, PREEMPTS), highPriority, job('urgent', 4, { at: 100, labels: HIGH })];
      expect((await simulate({ east }, work)).logUntil(200)).toEqual(
        expect.arrayContaining(['100s a failed', '100s urgent runs on east']),
      );
    });
  });
});
