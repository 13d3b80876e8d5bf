import { describe, expect, test } from 'vitest';
import { Cause } from '../../../sim/cluster/wait-clock.ts';
import { SECOND } from '../../../sim/model/duration.ts';
import {
  arrivals,
  configuration,
  HOST,
  node,
  object,
  pod,
  podTemplate,
  pool,
  priorityClass,
  scenario,
  start,
  ZONE,
} from './builders.ts';

const GPU = 'nvidia.com/gpu';
const zoned = (name, zone, allocatable) => node(name, allocatable, { labels: { [ZONE]: zone } });
const withArgs = (name, args) => configuration({ profiles: [{ pluginConfig: [{ name, args }] }] });

describe('sampling', () => {
  const documents = (extra) => [pool('n', 299), node('z-huge', { cpu: 400, memory: '1600Gi' }), extra];
  const scoredCount = (run) => run.scheduler.explain(run.rowOf('p')).nodes.filter(({ scores }) => scores).length;

  test.each([
    ['the adaptive share', [], 144],
    ['a stated share', configuration({ percentageOfNodesToScore: 70 }), 210],
    ['never fewer than 100', configuration({ percentageOfNodesToScore: 1 }), 100],
    [
      "a profile's own share",
      configuration({ percentageOfNodesToScore: 1, profiles: [{ percentageOfNodesToScore: 100 }] }),
      300,
    ],
  ])('%s of the nodes is scored', (_, settings, want) => {
    expect(scoredCount(start([...documents(settings), pod('p', { cpu: 1 })]).runTo(1))).toBe(want);
  });

  test('each search resumes where the last one stopped, so the best node is not always seen', () => {
    const { log } = start([...documents([]), scenario(), arrivals('p', 2, '1s', pod('p', { cpu: 1 }))]).runTo(5);
    expect(log.map((entry) => entry.node === 'z-huge')).toEqual([true, false]);
  });

  test('ties are broken evenly', () => {
    const work = arrivals('p', 2000, '1s', pod('p', { cpu: 1 }, { duration: '100ms' }));
    const { log } = start([pool('n', 4), work]).runTo(3000);
    for (const index of [0, 1, 2, 3])
      expect(log.filter((entry) => entry.node === `n-${index}`).length / 2000).toBeCloseTo(0.25, 1);
  });
});

describe('plugins', () => {
  test('an image is worth its size, scaled by the share of nodes that hold it', () => {
    const images = [{ names: ['model:latest'], sizeBytes: 1000 * 2 ** 20 }];
    const run = start([
      node('cached', {}, { images }),
      node('roomy', { cpu: 8, memory: '32Gi' }),
      pod('p', { cpu: 1 }, { image: 'model' }),
    ]).runTo(1);
    const [best] = run.scheduler.explain(run.rowOf('p')).nodes;
    expect(run.nodeOf('p')).toBe('cached');
    expect(best.scores).toContainEqual({ plugin: 'ImageLocality', score: 48, weight: 1 });
  });

  test('ignored extended resources need not fit', () => {
    const pods = [pod('named', { 'a.com/x': 1 }), pod('grouped', { 'b.com/y': 1 }), pod('other', { 'c.com/z': 1 })];
    const settings = withArgs('NodeResourcesFit', { ignoredResources: ['a.com/x'], ignoredResourceGroups: ['b.com'] });
    expect(
      start([settings, node('n'), pods])
        .runTo(1)
        .log.map((entry) => entry.pod),
    ).toEqual(['named', 'grouped']);
  });

  test("listed default constraints bind a Service's pods, and no others", () => {
    const defaultConstraints = [{ topologyKey: ZONE, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }];
    const run = start([
      withArgs('PodTopologySpread', { defaultingType: 'List', defaultConstraints }),
      [zoned('a', 'a', { cpu: 64 }), zoned('b', 'b', { cpu: 1 })],
      object('v1', 'Service', 'web', { spec: { selector: { app: 'web' } } }),
      arrivals('web', 5, '1s', pod('p', { cpu: 1 }, { labels: { app: 'web' } })),
      pod('loner', { cpu: 1 }, { at: '9s' }),
    ]).runTo(10);
    expect(run.log.map((entry) => entry.pod)).toEqual(['web-0', 'web-1', 'web-2', 'loner']);
  });

  describe('volumes', () => {
    const nodes = [zoned('a', 'a', { cpu: 64 }), zoned('b', 'b')];
    const inZoneB = {
      required: { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: 'In', values: ['b'] }] }] },
    };
    const volume = object('v1', 'PersistentVolume', 'disk', { spec: { nodeAffinity: inZoneB } });
    const claim = (name) => object('v1', 'PersistentVolumeClaim', name, { spec: { volumeName: 'disk' } });
    const user = (cpu) =>
      pod('p', { cpu }, { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });

    test.each([
      ["follows its volume's node affinity", [volume, claim('data')], 'b'],
      [
        "follows its volume's zone label",
        [object('v1', 'PersistentVolume', 'disk', { spec: {} }, { labels: { [ZONE]: 'b__c' } }), claim('data')],
        'b',
      ],
      ['goes anywhere if its claim has no known volume', [volume], 'a'],
    ])('a pod %s', (_, storage, want) => {
      expect(
        start([nodes, storage, user(1)])
          .runTo(1)
          .nodeOf('p'),
      ).toBe(want);
    });

    test('the message names the volume', () => {
      const run = start([nodes, volume, claim('data'), user(8)]).runTo(1);
      expect(run.scheduler.unschedulableMessage(run.rowOf('p'))).toContain(
        "1 Insufficient cpu, 1 node(s) didn't match PersistentVolume's node affinity.",
      );
    });

    test('each pod of a StatefulSet follows its own claim', () => {
      const labels = { app: 'db' };
      const template = podTemplate({ cpu: 1 }, { labels, nodeSelector: {} });
      const spec = {
        replicas: 2,
        selector: { matchLabels: labels },
        template,
        volumeClaimTemplates: [{ metadata: { name: 'data' } }],
      };
      const run = start([nodes, volume, claim('data-db-0'), object('apps/v1', 'StatefulSet', 'db', { spec })]).runTo(5);
      expect([run.nodeOf('db-0'), run.nodeOf('db-1')]).toEqual(['b', 'a']);
    });
  });
});

describe('binding', () => {
  const lastBind = (settings) => {
    const run = start([settings, pool('n', 20), arrivals('p', 1600, '0s', pod('p'))]).runTo(100);
    return Math.max(...run.cluster.pods.list().map((row) => run.cluster.pods.boundAt(row))) / SECOND;
  };

  test.each([
    ['the default limit', [], 30],
    ['clientConnection', configuration({ clientConnection: { qps: 100, burst: 600 } }), 10],
    ['a negative qps', configuration({ clientConnection: { qps: -1 } }), 0],
    ['an instant control plane', scenario(), 0],
  ])('1,600 pods under %s', (_, settings, want) => {
    expect(lastBind(settings)).toBeCloseTo(want);
  });

  test('a pod holds its room before it is bound', () => {
    const slow = configuration({ clientConnection: { qps: 0.1, burst: 1 } });
    const run = start([slow, node('n'), ['a', 'b', 'c'].map((name) => pod(name, { cpu: 2 }))]).runTo(1);
    expect(run.cluster.pods.boundAt(run.rowOf('b'))).toBeNaN();
    expect(run.scheduler.unschedulablePods()).toEqual([run.rowOf('c')]);
  });
});

describe('why a pod waits', () => {
  const gpuNodes = [node('a', { [GPU]: 8 }), node('b', { [GPU]: 8 })];
  const holding = (count, duration) =>
    ['a', 'b'].map((name) => pod(`on-${name}`, { [GPU]: count }, { nodeName: name, duration }));
  const labels = { app: 'x' };
  const rule = { topologyKey: HOST, labelSelector: { matchLabels: labels } };
  const spread = {
    labels,
    topologySpreadConstraints: [{ ...rule, maxSkew: 1, minDomains: 2, whenUnsatisfiable: 'DoNotSchedule' }],
  };
  const apart = { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [rule] } } };
  const noGpu = Cause.NoRoom + 3;
  const jobOf = (run) => run.cluster.pods.job(run.rowOf('p'));

  test.each([
    ['a full cluster', [gpuNodes, holding(8), pod('p', { [GPU]: 1 })], noGpu],
    ['room only in fragments', [gpuNodes, holding(1), pod('p', { [GPU]: 8 })], Cause.Fragments],
    ['a pod larger than any node', [gpuNodes, pod('p', { [GPU]: 9 })], noGpu],
    ['a selector', [node('a'), pod('p', {}, { nodeSelector: { disk: 'ssd' } })], Cause.TaintsOrAffinity],
    ['anti-affinity', [node('a'), pod('q', {}, { labels }), pod('p', {}, apart)], Cause.TaintsOrAffinity],
    ['spreading', [node('a'), pod('q', {}, spread), pod('p', {}, spread)], Cause.Topology],
    ['a gate', [node('a'), pod('p', {}, { schedulingGates: [{ name: 'wait' }] })], Cause.Held],
    [
      'victims',
      [node('a'), priorityClass('high', 9), pod('q', { cpu: 4 }), pod('p', { cpu: 4 }, { priorityClassName: 'high' })],
      Cause.Preempting,
    ],
  ])('%s', (_, documents, want) => {
    expect(jobOf(start(documents.flat()).runTo(1)).cause).toBe(want);
  });

  test('the cause changes when room is freed only in fragments', () => {
    const brief = holding(7, '10s').map((held) => ({
      ...held,
      metadata: { ...held.metadata, name: `brief-${held.spec.nodeName}` },
    }));
    const waits = jobOf(start([gpuNodes, holding(1), brief, pod('p', { [GPU]: 8 })]).runTo(30)).waits(30 * SECOND);
    expect([waits[noGpu], waits[Cause.Fragments]]).toEqual([10 * SECOND, 20 * SECOND]);
  });

  test('the message names node affinity terms that no node can meet', () => {
    const matchFields = ['a', 'b'].map((name) => ({ key: 'metadata.name', operator: 'In', values: [name] }));
    const torn = pod('p', { cpu: 1 });
    torn.spec.affinity = {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchFields }] } },
    };
    const run = start([node('a'), node('b'), torn]).runTo(1);
    expect(run.scheduler.unschedulableMessage(run.rowOf('p'))).toBe(
      '0/2 nodes are available: pod affinity terms conflict. not found',
    );
  });

  test('the message says why preempting would not help', () => {
    const run = start([node('full'), node('small', { cpu: 1 }), pod('q', { cpu: 4 }), pod('p', { cpu: 2 })]).runTo(1);
    expect(run.scheduler.unschedulableMessage(run.rowOf('p'))).toBe(
      '0/2 nodes are available: 2 Insufficient cpu. no new claims to deallocate, preemption: 0/2 nodes are available: ' +
        '1 No preemption victims found for incoming pod, 1 Preemption is not helpful for scheduling.',
    );
    expect(run.scheduler.canNeverFit(run.rowOf('p'))).toBe(false);
  });
});

test("a job's wait follows a pod that still waits once another is placed", () => {
  const { metadata, spec } = pod('p', { cpu: 4 }, { priorityClassName: 'high' });
  const template = { metadata: { annotations: metadata.annotations }, spec: { ...spec, restartPolicy: 'Never' } };
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'j' }, spec: { parallelism: 2, template } };
  const late = { ...node('a'), spec: { taints: [{ key: 'closed', effect: 'NoSchedule' }] } };
  const low = pod('low', { cpu: 4 }, { tolerations: [{ operator: 'Exists' }] });
  const opening = scenario({ timeline: [{ at: '10s', kubectl: 'taint node a closed-' }] });
  const { cluster } = start([opening, late, priorityClass('high', 9), low, job]).runTo(600);
  const waits = cluster.jobs
    .live()
    .find(({ name }) => name === 'j')
    .waits(600 * SECOND);
  expect([waits[Cause.Preempting], waits[Cause.NoRoom]]).toEqual([30 * SECOND, 560 * SECOND]);
});
