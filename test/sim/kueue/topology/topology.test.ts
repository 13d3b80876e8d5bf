import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { configuration } from '../builders.ts';
import {
  frameworks,
  HIGH,
  HOST,
  highPriority,
  job,
  K,
  metadata,
  PREEMPTS,
  pod,
  RACK,
  racks,
  required,
  runningIn,
  simulate,
  template,
} from '../integrations/work.ts';

const preferred = (level = RACK) => ({ [`${K}/podset-preferred-topology`]: level });
const slices = (size, level = HOST) => ({
  [`${K}/podset-slice-required-topology`]: level,
  [`${K}/podset-slice-size`]: `${size}`,
});

function leaderAndWorkers(name, leaderCpu, workers, asks, rest = {}) {
  const annotations = { ...asks, [`${K}/podset-group-name`]: 'all' };
  const pytorchReplicaSpecs = {
    Master: { template: template(leaderCpu, annotations) },
    Worker: { replicas: workers, template: template(2, annotations) },
  };
  return {
    apiVersion: 'kubeflow.org/v1',
    kind: 'PyTorchJob',
    metadata: metadata(name, rest),
    spec: { pytorchReplicaSpecs },
  };
}
const withPyTorch = frameworks('kubeflow.org/pytorchjob');

describe('placement', () => {
  const cluster = racks({ 'r1-a': 4, 'r1-b': 1, 'r2-a': 3, 'r2-b': 3, 'r2-c': 2 });

  test.each([
    ['a required rack is the tightest that fits', 5, required(), 'r1-a r1-a r1-a r1-a r1-b'],
    ['the last node is the tightest for what is left', 8, required(), 'r2-a r2-a r2-a r2-b r2-b r2-b r2-c r2-c'],
    ['a preferred node widens to a rack', 6, preferred(HOST), 'r2-a r2-a r2-a r2-b r2-b r2-b'],
    ['with no request, one node is tried first', 3, {}, 'r2-a r2-a r2-a'],
    ['and then the fullest nodes are used up', 5, {}, 'r1-b r2-a r2-a r2-c r2-c'],
    ['slices are not split', 6, { ...required(), ...slices(2) }, 'r2-a r2-a r2-b r2-b r2-c r2-c'],
  ])('%s', (_, pods, asks, want) => {
    expect(
      simulate([cluster, job('a', 1, { pods, asks })])
        .nodesAt(1)
        .join(' '),
    ).toBe(want);
  });

  test('without TASProfileMixed, pods with no request take as few nodes as they can', () => {
    const settings = configuration({ featureGates: { TASProfileMixed: false } });
    expect(
      simulate([settings, cluster, job('a', 1, { pods: 5 })])
        .nodesAt(1)
        .join(' '),
    ).toBe('r1-a r1-a r1-a r1-a r1-b');
  });

  test('a leader goes on the roomiest node, and the workers that it displaces on the next', () => {
    const run = simulate([withPyTorch, racks({ 'r1-a': 5, 'r1-b': 6 }), leaderAndWorkers('a', 1, 4, required())]);
    expect(run.nodesAt(1, 'a-master')).toEqual(['r1-b']);
    expect(run.nodesAt(1, 'a-worker')).toEqual(['r1-a', 'r1-a', 'r1-b', 'r1-b']);
  });

  test('a leader that is miscounted waits, with a warning, until the room changes', () => {
    const work = [leaderAndWorkers('a', 3, 2, required()), job('behind', 2, { at: 10 })];
    const run = simulate([withPyTorch, racks({ 'r1-a': 1, 'r1-b': 5, 'r2-a': 16 }), work]);
    expect(run.logUntil(20)).toEqual(['10s admitted behind', '10s admitted a']);
    expect(run.warnings.join()).toContain('keeps a workload out of the flavor racks');
  });

  test('a workload that waits says how much fits, and what was left out', () => {
    const run = simulate(
      [cluster, job('a', 2, { pods: 4, asks: required() })],
      [[1, 'taint node r2-c gpu=bad:NoSchedule']],
    );
    run.runTo(2);
    expect(run.list('Workload')[0].status.conditions[0].message).toContain(
      'topology "racks" allows to fit only 2 out of 4 pod(s). Total nodes: 5; excluded: resource "cpu": 1, taint "gpu=bad:NoSchedule": 1',
    );
  });

  test('a node that comes back retries those that wait', () => {
    const run = simulate(
      [cluster, job('a', 4, { at: 2 })],
      [
        [1, 'cordon r1-a'],
        [10, 'uncordon r1-a'],
      ],
    );
    expect(run.logUntil(20)).toEqual(['10s admitted a']);
  });

  test('above the hostname, pods are kept to their rack and the scheduler picks the nodes', () => {
    const run = simulate([
      racks({ 'r1-a': 4, 'r2-a': 1, 'r2-b': 1 }, { levels: [RACK] }),
      job('a', 1, { pods: 2, asks: required() }),
    ]);
    expect(run.nodesAt(1)).toEqual(['r2-a', 'r2-b']);
    expect(run.list('Pod')[0].spec.nodeSelector).toEqual({ pool: 'main', [RACK]: 'r2' });
  });
});

describe('a failed node', () => {
  const cluster = racks({ 'r1-a': 1, 'r1-b': 1, 'r1-c': 1, 'r1-d': 1, 'r2-a': 4, 'r2-b': 4 });
  const train = job('train', 1, { pods: 2, asks: required() });

  test('is kept if it recovers before its pods are evicted', () => {
    const run = simulate(
      [cluster, train],
      [
        { at: 10, fail: 'r1-a' },
        { at: 200, recover: 'r1-a' },
      ],
    );
    expect(run.nodesAt(1000)).toEqual(['r1-a', 'r1-b']);
  });

  test('is replaced in the same rack without an eviction', () => {
    const run = simulate([cluster, train], [{ at: 10, fail: 'r1-a' }]);
    expect(run.nodesAt(1000)).toEqual(['r1-b', 'r1-c']);
    expect(run.log).toEqual(['0s admitted train']);
  });

  test('is not replaced if its hostname label is not its name', () => {
    const renamed = structuredClone(cluster);
    renamed[0].metadata.labels[HOST] = 'r1-a.example.com';
    expect(simulate([renamed, train], [{ at: 10, fail: 'r1-a' }]).nodesAt(1000)).toEqual(['r1-b']);
  });

  test('evicts the workload if another fails with it', () => {
    const run = simulate([cluster, train], [[10, 'delete node r1-a r1-b']]);
    expect(run.logUntil(20)).toEqual(['0s admitted train', '10s NodeFailures train', '10s admitted train']);
    expect(run.nodesAt(20)).toEqual(['r1-c', 'r1-d']);
  });

  test('that breaks a slice is replaced beside the rest of the slice', () => {
    const sliced = job('train', 1, { pods: 2, asks: slices(2, RACK) });
    const run = simulate([racks({ 'r0-a': 1, 'r1-a': 1, 'r1-b': 1, 'r1-c': 1 }), sliced], [{ at: 10, fail: 'r1-a' }]);
    expect(run.nodesAt(1000)).toEqual(['r1-b', 'r1-c']);
  });
});

test('on random clusters the caches change nothing, and every admitted pod finds its node', () => {
  const asks = fc.constantFrom(
    {},
    required(),
    preferred(),
    preferred(HOST),
    slices(2),
    { ...preferred(), ...slices(2, RACK) },
    'leader',
    'other',
  );
  const work = fc.record({
    asks,
    pairs: fc.integer({ min: 1, max: 4 }),
    cpu: fc.constantFrom('100m', 1, 2),
    at: fc.nat(40),
    isHigh: fc.boolean(),
  });
  const cpus = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 3, maxLength: 12 });
  const property = fc.property(cpus, fc.array(work, { minLength: 5, maxLength: 25 }), (sizes, jobs) => {
    const cluster = racks(Object.fromEntries(sizes.map((cpu, index) => [`r${index % 3}-${index}`, cpu])), PREEMPTS);
    const objects = jobs.map(({ asks, pairs, cpu, at, isHigh }, index) => {
      const rest = { at, duration: 15 + index, labels: isHigh ? HIGH : {} };
      if (asks === 'leader')
        return leaderAndWorkers(`j${index}`, cpu, pairs, index % 2 ? required() : preferred(), rest);
      return asks === 'other' ? pod(`j${index}`, cpu, rest) : job(`j${index}`, cpu, { pods: 2 * pairs, asks, ...rest });
    });
    const steps = [
      [12, 'cordon r0-0'],
      [18, `label node r1-1 ${RACK}=r9 --overwrite`],
      [25, 'uncordon r0-0'],
    ];
    const [cached, plain] = [true, false].map((caches) => {
      const run = simulate([withPyTorch, highPriority, cluster, objects], steps, { caches });
      const { pods, nodes } = run.simulation.cluster;
      run.simulation.cluster.watch({
        podBound: (row) => run.log.push(`${pods.name(row)} ${nodes.name[pods.node(row)]}`),
      });
      run.runTo(5000);
      return {
        log: run.log,
        unbound: run.list('Pod').filter(({ metadata, spec }) => metadata.ownerReferences && !spec.nodeName),
      };
    });
    expect(cached.log).toEqual(plain.log);
    expect(cached.unbound).toEqual([]);
  });
  fc.assert(property, { numRuns: 25, seed: 1 });
});

test('a long line that lacks only topology is passed over, and that changes nothing', () => {
  const nodes = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`r${index % 3}-${index}`, 6 + index]));
  const kinds = [{}, required(), preferred(), required(HOST)];
  const jobs = Array.from({ length: 300 }, (_, index) => {
    const cpu = `${1000 + ((index * 617) % 3000)}m`;
    return job(`j${index}`, cpu, { pods: 1 + (index % 3), asks: kinds[index % 4], at: index / 10, duration: 40 });
  });
  const [cached, plain] = [true, false].map((caches) => {
    const run = simulate([racks(nodes), jobs], [], { caches });
    const tries = vi.spyOn(run.simulation.components.kueue.scheduler.assigner, 'nominate');
    run.runTo(200);
    return { log: run.log, running: runningIn(run.simulation.cluster), tries: tries.mock.calls.length };
  });
  expect(cached.log).toEqual(plain.log);
  expect(cached.running).toEqual(plain.running);
  expect(cached.tries).toBeLessThan(plain.tries / 10);
});
