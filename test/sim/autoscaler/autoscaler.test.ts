import { describe, expect, test } from 'vitest';
import { parseScenario } from '../../../scenarios/load.ts';
import { summarize } from '../../../studies/run.ts';
import {
  arrivals,
  job,
  node,
  object,
  pod,
  pool,
  scenario,
  service,
  steps,
  summaryOf,
  watch,
} from '../controllers/workloads.ts';
import { yamlOf } from '../play.ts';

const elastic = (name, autoscale = {}, spec = {}, allocatable = {}) =>
  pool(
    name,
    { hourlyCost: 3600, autoscale: { max: 10, provisionTime: '3m', idleTime: '10m', ...autoscale }, ...spec },
    allocatable,
  );
const work = (pods, cpu, options = {}) =>
  job('j', { parallelism: pods, completions: pods }, { cpu, timing: { duration: '1h' }, ...options });
const nodesAt = (time, ...objects) => watch(...objects)(time).names('Node');

describe('scaling up', () => {
  test('starts from zero at the next scan, and a node costs from its order to its removal', () => {
    const summary = summaryOf(elastic('p'), work(1, 1));
    expect(summary.wait.max).toBe(10 + 180);
    expect(summary.waitByCause).toEqual({ nodeProvisioning: 190 });
    // It is found unneeded at the scan after its pod ends.
    expect(summary).toMatchObject({
      cost: 180 + 3600 + 10 + 600,
      endedBecause: 'finished',
      nodes: { max: 1, final: 0 },
    });
  });

  test('packs the pods, and orders no node twice while it is coming', () => {
    expect(nodesAt('30m', elastic('p'), work(7, 3))).toEqual(['p-0', 'p-1', 'p-2', 'p-3']);
  });

  test('puts a later pod on a node that is already coming', () => {
    const later = pod('later', { cpu: 4, timing: { at: '1m' } });
    expect(nodesAt('10m', elastic('p'), work(1, 4), later)).toEqual(['p-0']);
  });

  test('leaves room for DaemonSets', () => {
    expect(nodesAt('4m', elastic('p'), service('DaemonSet', 'logs', {}), work(2, 4))).toHaveLength(2);
  });

  test('stops at max', () => {
    expect(summaryOf(elastic('p', { max: 2 }), work(4, 8))).toMatchObject({ nodes: { max: 2 }, makespan: 190 + 7200 });
  });

  test('adds nothing for a pod that no new node would take, or an expendable one', () => {
    const low = { ...object('scheduling.k8s.io/v1', 'PriorityClass', 'low'), value: -11 };
    const pods = [
      pod('huge', { cpu: 9 }),
      pod('picky', { nodeSelector: { disk: 'ssd' } }),
      pod('spare', { priorityClassName: 'low' }),
    ];
    expect(summaryOf(elastic('p'), low, pods)).toMatchObject({ cost: 0, endedBecause: 'stalled' });
  });

  test('says so in an event when no pool could take a pod', () => {
    const events = watch(elastic('p'), pod('huge', { cpu: 9 }))('1m').list('Event');
    expect(events.map(({ reason }) => reason)).toContain('NotTriggerScaleUp');
  });

  test('grows the pool that wastes least, unless another has a higher priority', () => {
    const big = (autoscale) => elastic('big', autoscale, {}, { cpu: 64 });
    expect(nodesAt('5m', big(), elastic('small'), work(1, 6))).toEqual(['small-0']);
    expect(nodesAt('5m', big({ priority: 1 }), elastic('small'), work(1, 6))).toEqual(['big-0']);
  });

  test("takes priorities from the priority expander's ConfigMap", () => {
    const pools = [elastic('big-spot', {}, {}, { cpu: 64 }), elastic('small'), work(1, 6)];
    const configMap = (priorities) => ({
      ...object('v1', 'ConfigMap', 'cluster-autoscaler-priority-expander'),
      data: { priorities },
    });
    expect(nodesAt('5m', configMap('10: [".*"]\n50:\n  - .*spot'), pools)).toEqual(['big-spot-0']);
    expect(() => nodesAt('5m', configMap('10: ["("]'), pools)).toThrow(/data.priorities.*list of patterns/s);
  });

  test('turns to the next pool one scan after the first is full', () => {
    const summary = summaryOf(elastic('first', { max: 1, priority: 1 }), elastic('second'), work(2, 8));
    expect(summary.wait.max).toBe(20 + 180);
  });

  test('picks a node in the zone that the pod asks for', () => {
    const zoned = elastic('p', {}, { topology: [{ label: 'topology.kubernetes.io/zone', values: ['a', 'b', 'c'] }] });
    expect(nodesAt('5m', zoned, work(2, 8, { nodeSelector: { 'topology.kubernetes.io/zone': 'c' } }))).toEqual([
      'p-2',
      'p-5',
    ]);
  });

  const apart = (topologyKey) => ({
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [
          { topologyKey, labelSelector: { matchLabels: { app: 'web' } } },
        ],
      },
    },
  });

  test('gives pods that repel each other a node each, at once', () => {
    expect(
      nodesAt('190s', elastic('p'), service('Deployment', 'web', { replicas: 3 }, apart('kubernetes.io/hostname'))),
    ).toHaveLength(3);
  });

  const ZONE = 'topology.kubernetes.io/zone';
  const zoned = (count, autoscale = {}) =>
    elastic('p', { max: 50, ...autoscale }, { count, topology: [{ label: ZONE, values: ['a', 'b', 'c'] }] });
  const web = (replicas, options) => service('Deployment', 'web', { replicas }, options);
  const spread = (topologyKey, rest = {}) => ({
    topologySpreadConstraints: [
      {
        topologyKey,
        maxSkew: 1,
        whenUnsatisfiable: 'DoNotSchedule',
        labelSelector: { matchLabels: { app: 'web' } },
        ...rest,
      },
    ],
  });
  const near = (topologyKey, app) => ({
    affinity: {
      podAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: { matchLabels: { app } } }],
      },
    },
  });
  const filler = (name, nodeName, labels = {}) => pod(name, { cpu: 8, nodeName, labels });

  test('gives pods that shun their zone one node in each, and none to those left over', () => {
    const summary = summaryOf(scenario({ until: '1h' }), zoned(0), web(5, apart(ZONE)));
    expect(summary).toMatchObject({ nodes: { max: 3 }, pods: { running: 3, pending: 2 }, cost: 3 * 3590 });
  });

  test('gives up on a pod that a custom filter keeps off the new nodes', () => {
    const plugins = [{ name: 'Never', filter: () => 'no' }];
    const configuration = {
      apiVersion: 'kubescheduler.config.k8s.io/v1',
      kind: 'KubeSchedulerConfiguration',
      profiles: [{ plugins: { filter: { enabled: [{ name: 'Never' }] } } }],
    };
    const summary = summarize(parseScenario(yamlOf(configuration, elastic('p'), work(1, 1)), { plugins }), { plugins });
    expect(summary).toMatchObject({ nodes: { max: 3, final: 0 }, endedBecause: 'stalled' });
  });

  test('orders a node once the pod that was in the way has gone', () => {
    const first = pod('first', { labels: { app: 'web' }, timing: { duration: '1h' }, nodeName: 'small' });
    const at = watch(elastic('p'), node('small', 1), first, web(1, { cpu: 2, ...apart('kubernetes.io/os') }));
    expect([at('63m').names('Node'), at('63m10s').names('Node')]).toEqual([['small'], ['p-0', 'small']]);
  });

  test('orders nodes in the zone of the pod that another needs', () => {
    const db = filler('db', 'p-1', { app: 'db' });
    const objects = [zoned(3), filler('x', 'p-0'), db, filler('y', 'p-2'), web(2, { cpu: 8, ...near(ZONE, 'db') })];
    expect(nodesAt('9m', objects).slice(3)).toEqual(['p-4', 'p-7']);
  });

  test('orders nothing for a pod that needs another on a full node', () => {
    const objects = [zoned(1), filler('db', 'p-0', { app: 'db' }), web(1, near('kubernetes.io/hostname', 'db'))];
    expect(summaryOf(objects).nodes.max).toBe(1);
  });

  test.each(['3m', 'uniform(1m, 3m)'])(
    'spreads pods over zones in one step, with nodes that take %s',
    (provisionTime) => {
      const summary = summaryOf(
        scenario({ until: '9m' }),
        zoned(0, { provisionTime }),
        web(12, spread(ZONE, { minDomains: 3 })),
      );
      expect(summary).toMatchObject({ nodes: { max: 3 }, pods: { running: 12 }, cost: 3 * 530 });
    },
  );

  test('gives each pod a node when a full one keeps the least count at 0', () => {
    const at = watch(zoned(1), filler('x', 'p-0'), web(8, spread('kubernetes.io/hostname')));
    expect([at('190s').names('Node').length, at('190s').running().length]).toEqual([9, 9]);
  });
});

describe('scaling down', () => {
  const two = (autoscale) => elastic('p', autoscale, { count: 2 });
  const web = (options) => service('Deployment', 'web', { replicas: 2 }, options);
  const annotated = (value) => ({ annotations: { 'cluster-autoscaler.kubernetes.io/safe-to-evict': value } });

  test('removes empty nodes after idleTime, ten at a scan, down to min', () => {
    const at = watch(elastic('p', { min: 3, max: 30 }, { count: 25 }));
    expect(['609s', '610s', '620s', '1h'].map((time) => at(time).names('Node').length)).toEqual([25, 15, 5, 3]);
  });

  test('moves the pods of a node that is under half used onto another', () => {
    expect(summaryOf(two(), web())).toMatchObject({
      nodes: { final: 1 },
      evictions: { ScaleDown: 1 },
      pods: { running: 2 },
    });
  });

  test.each([
    ['are half used', [web({ cpu: 4 })]],
    ['have pods that are not safe to evict', [web(annotated('false'))]],
    ['have pods with local storage', [web({ volumes: [{ name: 'scratch', emptyDir: {} }] })]],
    ['have pods without a controller', [pod('x'), pod('y')]],
    [
      'have pods that a budget holds',
      [
        web(),
        object('policy/v1', 'PodDisruptionBudget', 'web', {
          minAvailable: 2,
          selector: { matchLabels: { app: 'web' } },
        }),
      ],
    ],
    [
      'have pods with nowhere to go',
      [web({ containers: [{ name: 'main', image: 'work', ports: [{ containerPort: 80, hostPort: 80 }] }] })],
    ],
  ])('keeps nodes that %s', (_why, objects) => {
    expect(summaryOf(two(), objects)).toMatchObject({
      nodes: { final: 2 },
      pods: { evicted: 0 },
      endedBecause: 'finished',
    });
  });

  test('evicts a pod without a controller if it is marked safe', () => {
    expect(summaryOf(two(), pod('x', annotated('true')), pod('y')).nodes.final).toBe(1);
  });

  test('judges a GPU node by its GPUs alone', () => {
    const gpus = elastic('p', {}, { count: 2 }, { 'nvidia.com/gpu': 2 });
    expect(summaryOf(gpus, web({ limits: { 'nvidia.com/gpu': 1 } })).nodes.final).toBe(2);
  });

  test('looks at a stuck node again once its pod has somewhere to go', () => {
    const at = watch(
      steps({ '1h': 'uncordon spare' }),
      elastic('p', {}, { count: 1 }),
      node('spare', 8, { unschedulable: true }),
      web(),
    );
    expect(at('74m').names('Node')).toEqual(['p-0', 'spare']);
    expect(at('76m').names('Node')).toEqual(['spare']);
  });

  test('removes a failed node, though its pods never finish stopping', () => {
    const outage = scenario({ timeline: [{ at: '1h', fail: 'p-0' }] });
    const at = watch(outage, two(), web({ cpu: 8, terminationGracePeriodSeconds: 30 }));
    expect([at('75m').names('Node'), at('77m').names('Node')]).toEqual([
      ['p-0', 'p-1', 'p-2'],
      ['p-1', 'p-2'],
    ]);
  });

  test('waits for delayAfterAdd after any pool has grown', () => {
    const late = pod('late', { cpu: 16, timing: { at: '5m' } });
    const at = watch(elastic('idle', {}, { count: 1 }), elastic('big', {}, {}, { cpu: 16 }), late);
    expect(at('15m').names('Node')).toContain('idle-0');
    expect(at('15m10s').names('Node')).toEqual(['big-0']);
  });

  test('gives the same run for the same seed, and finishes every job under a changing load', () => {
    const load = arrivals(
      { interval: 'exponential(1m)', count: 500, hourlyRate: [3, 0.2] },
      job('j', {}, { cpu: 'choice(1, 3, 5)', timing: { duration: 'exponential(20m)' } }),
    );
    const run = () =>
      summaryOf(
        elastic('a', { provisionTime: 'uniform(1m, 4m)' }),
        elastic('b'),
        service('DaemonSet', 'logs', {}),
        load,
      );
    expect(run()).toEqual(run());
    expect(run()).toMatchObject({ jobs: { succeeded: 500 }, nodes: { final: 0 } });
  });
});

describe('a spot pool', () => {
  const spot = pool('s', { count: 1, spot: { every: '1h', notice: '2m' } });

  test('is drained at the notice, loses the node at its end, and gets another', () => {
    const at = watch(spot, service('Deployment', 'web', {}));
    const state = (time) => [at(time).names('Node').length, at(time).running().length];
    expect(['57m', '58m', '60m', '63m'].map(state)).toEqual([
      [1, 1],
      [1, 0],
      [0, 0],
      [1, 1],
    ]);
  });

  test('keeps getting nodes for a pod, however many are taken back as they join', () => {
    const fleeting = elastic('p', {}, { spot: { every: 'choice(1s, 1s, 1s, 1s, 1s, 1s, 1s, 1s, 1s, 2h)' } });
    expect(summaryOf(fleeting, work(5, 8)).jobs.succeeded).toBe(1);
  });

  test('lets a job longer than any node finish only if it has checkpoints', () => {
    const run = (timing) =>
      summaryOf(scenario({ until: '1d' }), spot, work(1, 1, { timing: { duration: '80m', ...timing } }));
    expect(run({})).toMatchObject({ jobs: { failed: 1 }, evictions: { SpotReclaim: 7 } });
    // 50 of the first 58 minutes are saved, and the other 30 run from minute 63.
    expect(run({ checkpoint: '10m' }).completionTime.max).toBe((63 + 30) * 60);
  });
});

describe('a checkpoint', () => {
  const timing = { duration: '2h', checkpoint: '30m' };

  test('saves whole periods of work, and goodput leaves out the rest', () => {
    const summary = summaryOf(steps({ '70m': 'delete pods --all' }), node('n', 1), work(1, 1, { timing }));
    // The Job controller backs off for 10 s.
    expect(summary.completionTime.max).toBe(130 * 60 + 10);
    expect(summary.goodput.cpu).toBeCloseTo(7200 / (130 * 60 + 10));
  });

  test('does not shorten the retry of a pod that fails by itself', () => {
    const failing = job('j', { backoffLimit: 1 }, { timing: { ...timing, duration: '70m', 'exit-code': 1 } });
    expect(summaryOf(node('n'), failing)).toMatchObject({ completionTime: { max: 8410 }, goodput: { cpu: 0 } });
  });

  test('is not written once the node has failed', () => {
    const outage = scenario({ timeline: [{ at: '58m', fail: 'first' }] });
    const spare = { ...node('spare'), metadata: { name: 'spare', annotations: { 'kubecast/at': '1m' } } };
    const { completionTime } = summaryOf(outage, node('first'), spare, work(1, 1, { timing }));
    // It is evicted six minutes after the failure, with 90 minutes left.
    expect(Math.round(completionTime.max / 60)).toBe(58 + 6 + 90);
  });

  test('of a pod that nothing replaces is no use to the next pod', () => {
    const pods = arrivals({ interval: '3h', count: 2 }, pod('p', { timing, restartPolicy: 'Never' }));
    expect(summaryOf(steps({ '4h': 'delete pods --all' }), node('n'), pods).completionTime.max).toBe(2 * 3600);
  });
});
