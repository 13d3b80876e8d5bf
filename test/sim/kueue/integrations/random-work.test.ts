import fc from 'fast-check';
import { expect, test } from 'vitest';
import { configuration } from '../builders.ts';
import {
  HIGH,
  HOST,
  highPriority,
  job,
  member,
  PREEMPTS,
  pod,
  RACK,
  racks,
  required,
  service,
  simulate,
} from './work.ts';

const KINDS = ['Job', 'Pod', 'group', 'Deployment', 'StatefulSet'];
const SIZES = { 'r1-a': 2, 'r1-b': 3, 'r1-c': 1, 'r2-a': 4, 'r2-b': 2 };
const WIPE = 'delete deployments,statefulsets,jobs,pods --all --grace-period=0 --force';

function objectsOf({ kind, pods, at, duration, grace, isHigh }, index) {
  const name = `w${index}`;
  const common = { at, duration, podSpec: { terminationGracePeriodSeconds: grace } };
  const labels = isHigh ? HIGH : {};
  if (kind === 'Job') return job(name, 1, { ...common, labels, pods, asks: required() });
  if (kind === 'Pod') return pod(name, pods, { ...common, labels });
  if (kind !== 'group') return service(kind, name, pods, 1, { at, labels });
  return Array.from({ length: pods + (index % 2) }, (_, rank) =>
    member(name, rank, pods, 1, { ...common, at: at + rank }),
  );
}

test('whatever happens to queued work of every kind, all its quota and nodes come free once it is deleted', () => {
  const time = fc.integer({ min: 1, max: 400 });
  const pods = fc.integer({ min: 1, max: 3 });
  const work = fc.record({
    kind: fc.constantFrom(...KINDS),
    pods,
    at: time,
    duration: time,
    grace: fc.nat(40),
    isHigh: fc.boolean(),
  });
  const node = fc.constantFrom(...Object.keys(SIZES));
  const command = fc.oneof(
    fc.constantFrom('delete pods --all', 'delete workloads --all', 'scale statefulset --all --replicas=0'),
    node.map((name) => `taint node ${name} broken=yes:NoExecute`),
  );
  const step = fc.oneof(fc.record({ at: time, kubectl: command }), fc.record({ at: time, fail: node }));
  const inputs = [
    fc.array(work, { minLength: 3, maxLength: 10 }),
    fc.array(step, { maxLength: 3 }),
    fc.boolean(),
  ] as const;
  const property = fc.property(...inputs, (all, steps, isByNode) => {
    const settings = configuration({
      integrations: { frameworks: ['batch/job', 'pod', 'deployment', 'statefulset'] },
      waitForPodsReady: { timeout: '2m', recoveryTimeout: '1m' },
    });
    const cluster = racks(SIZES, { levels: isByNode ? [RACK, HOST] : [RACK], quota: 12, ...PREEMPTS });
    const whole = job('whole', 1, { at: 3000, pods: 12 });
    const cleanUp = [
      { at: 1500, recover: 'pool=main' },
      [1500, 'taint node --all broken-'],
      [2000, WIPE],
      [2100, WIPE],
      [2200, 'delete workloads --all'],
    ];
    const run = simulate([settings, highPriority, cluster, all.flatMap(objectsOf), whole], [...steps, ...cleanUp]);
    expect(run.nodesAt(3001)).toHaveLength(12);
    expect(run.simulation.jobs.live().map(({ name }) => name)).toEqual(['whole']);
  });
  fc.assert(property, { numRuns: 30, seed: 1 });
});
