import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { originOf } from '../../../sim/admission/pod-resources.ts';
import { amountOf } from '../../../sim/model/quantity.ts';
import { deployment, limitRange, node, object, on, play, pod, quota, timeline } from '../play.ts';

const defaults = limitRange({ type: 'Container', default: { cpu: 1 }, defaultRequest: { cpu: '500m' } });

function arrivals(count, { metadata: { name, ...metadata }, ...rest }) {
  const templates = [{ object: { ...rest, metadata } }];
  return object('kubecast/v1', 'Arrivals', name, { spec: { interval: '1s', count, templates } });
}

test('a pod with only a limit requests that limit, not the default, and so exceeds the quota', () => {
  const run = play(
    node('a'),
    defaults,
    quota('cpu', { 'requests.cpu': 1 }),
    pod('big', { limits: { cpu: 2 } }),
    pod('plain'),
  );
  expect(run.rejections).toEqual({
    big: 'pods "big" is forbidden: exceeded quota: cpu, requested: requests.cpu=2, used: requests.cpu=0, limited: requests.cpu=1',
  });
  expect(run.get('Pod', 'plain').spec.containers[0].resources).toEqual({
    limits: { cpu: '1' },
    requests: { cpu: '500m' },
  });
});

test('each request and limit knows where it came from', () => {
  const { cluster } = play(node('a'), defaults, pod('web', { limits: { memory: '1Gi' } })).simulation;
  const [container] = cluster.pods.shape[cluster.findBarePod('web', 'default')].admitted.resources.containers;
  expect(originOf(container, 'limits', 'memory')).toBe('stated');
  expect(originOf(container, 'requests', 'memory')).toBe('limit');
  expect(originOf(container, 'requests', 'cpu')).toBe('LimitRange');
});

describe('drawn amounts', () => {
  test('are checked against a LimitRange pod by pod', () => {
    const bounds = limitRange({ type: 'Container', max: { cpu: 2 } });
    const run = play(node('a'), bounds, arrivals(40, pod('work', { limits: { cpu: 'choice(1, 3)' } }))).at('1m');
    const messages = Object.values(run.rejections);
    expect(new Set(run.list('Pod').map(({ spec }) => spec.containers[0].resources.requests.cpu))).toEqual(
      new Set(['1']),
    );
    expect(new Set(messages.map((text) => text.split(': ')[1]))).toEqual(
      new Set(['maximum cpu usage per Container is 2, but limit is 3']),
    );
    expect(messages.length + run.list('Pod').length).toBe(40);
  });

  test('decide the QoS class, and with it the scopes that apply', () => {
    const idle = quota('idle', { pods: 100 }, { scopes: ['BestEffort'] });
    const run = play(node('a'), idle, arrivals(40, pod('work', { requests: { cpu: 'choice(0, 1)' } }))).at('1m');
    const bestEffort = run.list('Pod').filter(({ status }) => status.qosClass === 'BestEffort').length;
    expect(bestEffort).toBeGreaterThan(5);
    expect(bestEffort).toBeLessThan(35);
    expect(run.get('ResourceQuota', 'idle').status.used).toEqual({ pods: String(bestEffort) });
  });

  test("keep a quota's usage equal to its active pods' requests, and within its limit", () => {
    const requests = { cpu: 'uniform(100m, 4)', memory: 'lognormal(1Gi, 4Gi)' };
    const work = pod(
      'work',
      { requests },
      { restartPolicy: 'Never' },
      { annotations: { 'kubecast/duration': 'exponential(20s)' } },
    );
    const check = (cpu, seconds) => {
      const run = play(node('a'), quota('all', { cpu, memory: '1Ti' }), arrivals(60, work)).at(seconds);
      const active = run.list('Pod').filter(({ status }) => status.phase !== 'Succeeded');
      const { used } = run.get('ResourceQuota', 'all').status;
      for (const resource of ['cpu', 'memory']) {
        const amounts = active.map(({ spec }) => amountOf(resource, spec.containers[0].resources.requests[resource]));
        expect(amountOf(resource, used[resource])).toBe(amounts.reduce((sum, amount) => sum + amount, 0));
      }
      expect(amountOf('cpu', used.cpu)).toBeLessThanOrEqual(cpu * 1000);
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 40 }), fc.nat(200), check), { numRuns: 15 });
  });
});

test('a pod that is stuck on a dead node gives its quota back in the end', () => {
  const steps = timeline(['1s', 'fail a'], ['2s', 'delete pod stuck']);
  const run = play(steps, node('a'), node('b'), quota('pods', { pods: 1 }), pod('stuck', {}, on('a')));
  expect(run.at('4m').get('ResourceQuota', 'pods').status.used).toEqual({ pods: '1' });
  expect(run.at('6m').get('ResourceQuota', 'pods').status.used).toEqual({ pods: '0' });
  expect(run.names('Pod')).toEqual(['stuck']);
});

test("a dump's pod keeps its resources and priority, and shows its class to new pods", () => {
  const dumped = { creationTimestamp: '2024-01-01T00:00:00Z' };
  const old = pod('old', { requests: { cpu: 8 } }, { nodeName: 'a', priorityClassName: 'high', priority: 7 }, dumped);
  const fresh = pod(
    'new',
    { limits: { cpu: 0 } },
    { priorityClassName: 'high' },
    { annotations: { 'kubecast/at': '1s' } },
  );
  const run = play(node('a'), defaults, quota('cpu', { cpu: 1 }), { ...old, status: { phase: 'Running' } }, fresh).at(
    '2s',
  );
  expect(run.rejections).toEqual({});
  expect(run.list('Pod').map(({ spec }) => spec.priority)).toEqual([7, 7]);
  expect(run.get('ResourceQuota', 'cpu').status.used).toEqual({ cpu: '8' });
});

test.each([
  [pod('x', { requests: { cpu: 2 }, limits: { cpu: 1 } }), 'must be less than or equal to cpu limit of 1'],
  [pod('x', { limits: { 'hugepages-big': 1, cpu: 1 } }), 'is not positive integer multiple of hugepages-big'],
  [
    pod(
      'x',
      {},
      { hostNetwork: true, containers: [{ name: 'a', image: 'a', ports: [{ containerPort: 1, hostPort: 2 }] }] },
    ),
    'must match `containerPort`',
  ],
  [deployment('x', -1), 'Deployment.apps "x" is invalid: spec.replicas: Invalid value: -1'],
  [
    object('policy/v1', 'PodDisruptionBudget', 'x', { spec: { minAvailable: 1, maxUnavailable: 1 } }),
    'cannot be both set',
  ],
  [limitRange({ type: 'Container', maxLimitRequestRatio: { cpu: '500m' } }), 'ratio 500m is less than 1'],
  [
    quota('x', { pods: 1 }, { scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In' }] } }),
    'must be given',
  ],
])('an invalid object is a rejection that says why: %#', (invalid, text) => {
  expect(Object.values(play(node('a'), invalid).rejections)).toEqual([expect.stringContaining(text)]);
});
