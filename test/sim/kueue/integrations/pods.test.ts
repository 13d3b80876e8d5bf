import { describe, expect, test } from 'vitest';
import { queue } from '../builders.ts';
import {
  frameworks,
  HIGH,
  highPriority,
  job,
  K,
  member,
  metadata,
  node,
  PREEMPTS,
  pod,
  service,
  simulate,
  template,
} from './work.ts';

const worker = node('worker', 100);

describe('plain pods', () => {
  test('are each a job, which waits for quota', () => {
    const run = simulate([
      frameworks('pod'),
      worker,
      queue('main', 1),
      pod('a', 1, { duration: 10 }),
      pod('b', 1, { duration: 10 }),
    ]);
    expect(run.logUntil(30)).toEqual(['0s admitted a', '10s admitted b']);
    expect(run.outcomes).toEqual(['a succeeded', 'b succeeded']);
    expect(Object.values(run.waitsOf('b'))).toEqual([10]);
  });

  test('are charged their limit where they have no request, whatever a LimitRange defaults', () => {
    const limits = [{ type: 'Container', defaultRequest: { cpu: '100m' } }];
    const range = { apiVersion: 'v1', kind: 'LimitRange', metadata: { name: 'defaults' }, spec: { limits } };
    const podSpec = { containers: [{ name: 'main', image: 'work', resources: { limits: { cpu: 2 } } }] };
    const run = simulate([
      frameworks('pod'),
      worker,
      range,
      queue('main', 3),
      pod('a', 0, { podSpec }),
      pod('b', 0, { podSpec }),
    ]);
    expect(run.logUntil(1)).toEqual(['0s admitted a']);
  });

  test('move to another queue when they are relabelled', () => {
    const objects = [frameworks('pod'), worker, queue('main', 1), queue('spare', 2), pod('a', 2)];
    const run = simulate(objects, [[5, `label pod a ${K}/queue-name=spare --overwrite`]]);
    expect(run.logUntil(10)).toEqual(['5s admitted a']);
  });

  test('are gated for good where only a kind that needs their webhook is integrated', () => {
    const run = simulate([frameworks('deployment'), worker, queue('main', 4), pod('a', 1)]);
    expect(run.nodesAt(10)).toEqual([]);
    expect(run.warnings.join()).toContain('`pod` is not in integrations.frameworks');
  });

  test.each([
    ['cannot be set until all schedulingGates', { podSpec: { nodeName: 'worker' } }],
    ['should be set', { labels: { [`${K}/pod-group-name`]: 'group' } }],
  ])('are refused: %s', (message, fields) => {
    expect(simulate([frameworks('pod'), worker, queue('main', 4), pod('a', 1, fields)]).logUntil(1)[0]).toContain(
      message,
    );
  });
});

describe('a pod group', () => {
  test('is one job, from its first pod until its last succeeds', () => {
    const group = [member('g', 0, 2, 1, { duration: 5 }), member('g', 1, 2, 2, { at: 10, duration: 20 })];
    const run = simulate([frameworks('pod'), worker, queue('main', 3), group]);
    expect(run.logUntil(29)).toEqual(['10s admitted g']);
    expect(run.outcomes).toEqual([]);
    run.runTo(30);
    expect(run.outcomes).toEqual(['g succeeded']);
  });

  test('is admitted with its first pod under fast admission', () => {
    const annotations = { [`${K}/pod-group-fast-admission`]: 'true' };
    const run = simulate([
      frameworks('pod'),
      worker,
      queue('main', 3),
      member('g', 0, 3, 1, { annotations }),
      job('next', 1),
    ]);
    expect(run.logUntil(5)).toEqual(['0s admitted g']);
  });

  test('gets no Workload if its pods disagree on their number', () => {
    const run = simulate([frameworks('pod'), worker, queue('main', 3), member('g', 0, 2, 1), member('g', 1, 3, 1)]);
    expect(run.logUntil(5)).toEqual([]);
    expect(run.warnings.join()).toContain('default/g');
  });

  test('keeps a deleted pod, which fails once it is collected, and its quota even with no pod left', () => {
    const work = [job('first', 2, { duration: 30 }), member('g', 0, 2, 1), member('g', 1, 2, 1)];
    const run = simulate([frameworks('pod'), worker, queue('main', 2), work], [[5, 'delete pod g-0 g-1']]);
    const phasesAt = (time) =>
      run.runTo(time) ??
      run
        .list('Pod')
        .slice(-2)
        .map(({ status }) => status.phase);
    expect([...phasesAt(10), ...phasesAt(25)]).toEqual(['Pending', 'Pending', 'Failed', 'Failed']);
    expect(run.logUntil(40)).toContain('30s admitted g');
    expect(run.warnings.join()).toContain('nothing replaces them');
  });

  test('gets its Workload once the pod that disagreed is replaced', () => {
    const work = [member('g', 0, 2, 1), member('g', 1, 3, 1), member('g', 2, 2, 1, { at: 6 })];
    const run = simulate([frameworks('pod'), worker, queue('main', 2), work], [[5, 'delete pod g-1']]);
    expect(run.logUntil(10)).toEqual(['6s admitted g']);
  });

  test('takes a replacement at once for a pod that was deleted while it waited', () => {
    const work = [job('first', 2, { duration: 10 }), member('g', 0, 2, 1), member('g', 1, 2, 1)];
    const late = member('g', 2, 2, 1, { at: 6 });
    const run = simulate([frameworks('pod'), worker, queue('main', 2), work, late], [[5, 'delete pod g-1']]);
    expect(run.nodesAt(11, 'g-')).toEqual(['worker', 'worker']);
  });

  test('runs for as long as its pods sleep, whatever they print', () => {
    const containers = [{ name: 'main', image: 'work', command: ['sh', '-c', 'echo "hello" && sleep 3; date'] }];
    const run = simulate([
      frameworks('pod'),
      worker,
      queue('main', 2),
      member('g', 0, 1, 1, { podSpec: { containers } }),
    ]);
    expect([run.nodesAt(2), run.nodesAt(4)]).toEqual([['worker'], []]);
  });

  test('fails, and frees its quota, when all its pods are deleted along with its Workload', () => {
    const work = [member('g', 0, 2, 1), member('g', 1, 2, 1), job('next', 2)];
    const run = simulate([frameworks('pod'), worker, queue('main', 2), work], [[5, 'delete workload g']]);
    expect(run.logUntil(10)).toEqual(['0s admitted g', '5s admitted next']);
    expect(run.outcomes).toEqual(['g failed']);
  });
});

describe('a service', () => {
  test('that is a Deployment replaces a preempted pod with one that waits', () => {
    const work = [service('Deployment', 'web', 2, 1), job('urgent', 1, { at: 5, duration: 10, labels: HIGH })];
    const run = simulate([frameworks('deployment'), worker, highPriority, queue('main', 2, PREEMPTS), work]);
    expect([1, 10, 20].map((time) => run.nodesAt(time, 'web').length)).toEqual([2, 1, 2]);
  });

  test('that is a StatefulSet can only be resized to and from zero', () => {
    const scale = (at, replicas) => [at, `patch statefulset db -p '{"spec":{"replicas":${replicas}}}'`];
    const objects = [frameworks('statefulset'), worker, queue('main', 9), service('StatefulSet', 'db', 2, 1)];
    const run = simulate(objects, [scale(5, 3), scale(15, 0), scale(25, 3)]);
    expect([10, 20, 30].map((time) => run.nodesAt(time).length)).toEqual([2, 0, 3]);
    expect(run.warnings.join()).toContain('spec.replicas: Invalid value: 3: field is immutable');
  });

  test('that is a StatefulSet keeps its Workload as it is under kubectl scale, which no webhook sees', () => {
    const scale = (at, replicas) => [at, `scale statefulset db --replicas=${replicas}`];
    const objects = [
      frameworks('statefulset'),
      worker,
      queue('main', 3),
      service('StatefulSet', 'db', 3, 1),
      job('next', 1, { at: 1 }),
    ];
    const run = simulate(objects, [scale(5, 2), scale(15, 4)]);
    expect([10, 20].map((time) => run.nodesAt(time).length)).toEqual([2, 3]);
    expect(run.log).toHaveLength(1);
    expect(run.warnings.join()).toContain('its further pods never run');
  });

  test.each(['Deployment', 'StatefulSet'])('that is a %s with no ready pod moves to a new queue', (kind) => {
    const objects = [
      frameworks(kind.toLowerCase()),
      worker,
      queue('main', 1),
      queue('large', 9),
      service(kind, 'db', 2, 2),
    ];
    const run = simulate(objects, [[5, `label ${kind.toLowerCase()} db ${K}/queue-name=large --overwrite`]]);
    expect([4, 10].map((time) => run.nodesAt(time).length)).toEqual([0, 2]);
  });

  test('that is a LeaderWorkerSet is admitted replica by replica', () => {
    const always = { restartPolicy: 'Always' };
    const leaderWorkerTemplate = {
      size: 3,
      leaderTemplate: template(1, {}, always),
      workerTemplate: template(2, {}, always),
    };
    const spec = { replicas: 3, leaderWorkerTemplate };
    const set = { apiVersion: 'leaderworkerset.x-k8s.io/v1', kind: 'LeaderWorkerSet', metadata: metadata('llm'), spec };
    const objects = [frameworks('leaderworkerset.x-k8s.io/leaderworkerset'), worker, queue('main', 14), set];
    const run = simulate(objects, [[10, 'scale leaderworkerset llm --replicas=1']]);
    expect(run.nodesAt(5)).toHaveLength(6);
    expect(
      run.list('Workload').map((one) => one.spec.podSets.map(({ name, count }) => `${name} ${count}`).join()),
    ).toEqual(Array(3).fill('leader 1,worker 2'));
    expect(run.nodesAt(15)).toHaveLength(3);
    expect(run.list('Workload')).toHaveLength(1);
  });
});
