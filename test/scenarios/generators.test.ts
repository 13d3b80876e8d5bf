import { describe, expect, test } from 'vitest';
import { parseScenario } from '../../scenarios/load.ts';
import { withDraws } from '../../sim/model/draws.ts';
import { HOUR, MINUTE, SECOND } from '../../sim/model/duration.ts';
import { kubeletLabels } from '../../sim/model/node.ts';
import { summarize } from '../../studies/run.ts';
import { arrivals, errorsIn, job, node, own, pod, podSpec, yaml } from './input.ts';

const template = { status: { allocatable: { cpu: 8 } } };

describe('NodePool', () => {
  const nodesOf = (...documents) => {
    const [pool] = parseScenario(yaml(...documents)).nodePools;
    return Array.from({ length: pool.count }, (_, index) => pool.node(index));
  };

  test('deals values in turn, and groups nodes within the level above', () => {
    const topology = [
      { label: 'zone', values: ['a', 'b'] },
      { label: 'example.com/rack', size: 2 },
    ];
    const nodes = nodesOf(own('NodePool', 'gpu', { count: 6, topology, template }));
    expect(nodes[1].metadata).toEqual({
      name: 'gpu-1',
      labels: { ...kubeletLabels('gpu-1'), 'kubecast/pool': 'gpu', zone: 'b', 'example.com/rack': 'gpu-b-rack-0' },
    });
    expect(nodes.map(({ metadata }) => metadata.labels['example.com/rack'].slice(4))).toEqual([
      'a-rack-0',
      'b-rack-0',
      'a-rack-0',
      'b-rack-0',
      'a-rack-1',
      'b-rack-1',
    ]);
  });

  test("`like` copies a node without its name or its present state, under the template's changes", () => {
    const taints = ['gpu', 'node.kubernetes.io/unreachable'].map((key) => ({ key, effect: 'NoSchedule' }));
    const original = {
      ...node('real', undefined, { type: 'big', 'kubernetes.io/hostname': 'real' }),
      spec: { taints, unschedulable: true },
    };
    expect(nodesOf(own('NodePool', 'more', { count: 1, like: 'type=big', template }), original)).toEqual([
      {
        ...node(
          'more-0',
          { cpu: 8, memory: '8Gi' },
          { ...kubeletLabels('more-0'), type: 'big', 'kubecast/pool': 'more' },
        ),
        spec: { taints: [taints[0]] },
      },
    ]);
  });

  test('starts at the least size when it autoscales', () => {
    expect(nodesOf(own('NodePool', 'p', { autoscale: { min: 2, max: 9 }, template }))).toHaveLength(2);
  });

  test.each([
    [{ template }, /spec.count: is missing/],
    [{ count: 1 }, /no resources/],
    [{ count: 1, like: 'p-2' }, /did you mean "p-1"/],
    [{ count: 2, template }, /p-1 is also defined/],
    [{ count: 1e9, template }, /over the limit/],
    [{ count: 1, template, failures: { every: 0, repair: 0 } }, /under 1s/],
    [{ autoscale: { min: 3, max: 1 }, template }, /above max/],
  ])('refuses %j', (spec, wanted) =>
    expect(errorsIn(node('p-1'), own('NodePool', 'p', spec))).toEqual([expect.stringMatching(wanted)]),
  );
});

describe('Arrivals', () => {
  function submissions(documents, seed = 1) {
    const cursor = parseScenario(yaml(...documents)).sources[0].open(seed);
    const all = [];
    for (; cursor.time < Infinity; cursor.advance())
      all.push({ time: cursor.time, index: cursor.index, template: cursor.template, draws: [...cursor.draws] });
    return all;
  }
  const timesOf = (spec) => submissions([arrivals('a', spec)]).map(({ time }) => time / SECOND);
  const drawn = pod(undefined, podSpec({ cpu: 'uniform(1, 4)' }));

  test('waits an interval before each arrival, between from and until', () => {
    expect(timesOf({ interval: '10s', count: 3 })).toEqual([10, 20, 30]);
    expect(timesOf({ interval: '10s', from: '1m', until: '80s' })).toEqual([70, 80]);
    expect(timesOf({ interval: 0, count: 2 })).toEqual([0, 0]);
  });

  test('hourlyRate multiplies the pace of each hour, and repeats', () => {
    const perHour = Array(6).fill(0);
    for (const time of timesOf({ interval: 'exponential(1s)', until: '6h', hourlyRate: [0, 0.5, 3] }))
      perHour[Math.floor((time * SECOND) / HOUR)]++;
    expect(perHour.map((count) => Math.round(count / 900) / 4)).toEqual([0, 0.5, 3, 0, 0.5, 3]);
    expect(timesOf({ interval: '5h', count: 1, hourlyRate: [0, 2] })).toEqual([(5.5 * HOUR) / SECOND]);
  });

  test('picks templates by weight', () => {
    const templates = [3, 0, 1].map((weight) => ({ name: `w${weight}`, weight, object: job(undefined) }));
    const classes = submissions([arrivals('a', { interval: 1, count: 8000, templates })]).map(
      (one) => one.template.className,
    );
    expect(classes.filter((name) => name === 'w3').length / 8000).toBeCloseTo(0.75, 1);
    expect(new Set(classes)).toEqual(new Set(['w3', 'w1']));
  });

  test('draws counts, quantities and durations for each object', () => {
    const object = job(undefined, podSpec({ cpu: 'choice(2)' }), {
      annotations: { 'kubecast/duration': 'uniform(1m, 1m)' },
    });
    object.spec.parallelism = 'choice(5)';
    const [{ template, draws }] = submissions([arrivals('a', { interval: 1, count: 1 }, object)]);
    expect(draws).toContain(MINUTE);
    expect(withDraws(template.manifest, draws)).toMatchObject({
      metadata: { name: 'a', namespace: 'default' },
      spec: { parallelism: 5, template: { spec: podSpec({ cpu: '2' }) } },
    });
  });

  test("a source's work depends on the seed, and on nothing else in the scenario", () => {
    const source = (interval) => arrivals('a', { interval, count: 20 }, drawn);
    const alone = submissions([source('exponential(1m)')]);
    expect(
      submissions([node('n'), source('exponential(1m)'), arrivals('b', { interval: 1, count: 5 }, drawn)]),
    ).toEqual(alone);
    expect(submissions([source('exponential(1m)')], 2)).not.toEqual(alone);
    expect(submissions([source('5s')]).map(({ draws }) => draws)).toEqual(alone.map(({ draws }) => draws));
  });

  test('may go on for as long as the run does', () => {
    expect(errorsIn(own('Scenario', 's', { until: '1h' }), arrivals('a', { interval: '1m' }))).toEqual([]);
  });

  test.each([
    [{ interval: '1m' }, /never end/],
    [{ interval: 0, until: '1h' }, /endless at one instant/],
    [{ interval: 'exponential(0s)', count: 50_000_000 }, /at one instant/],
    [
      {
        interval: 0,
        count: 1e6,
        templates: [{ object: { ...job('j'), spec: { ...job('j').spec, parallelism: 1000 } } }],
      },
      /pods at one instant/,
    ],
    [{ interval: '1us', until: '365d' }, /over the limit/],
    [{ interval: 1, count: 1, hourlyRate: [0] }, /every rate is 0/],
    [{ interval: 'normal(1, 2)', count: 1 }, /not a distribution/],
    [{ interval: 1, count: 1, templates: [{ object: node('n') }] }, /not work/],
    [
      { interval: 1, count: 1, templates: [{ object: pod('p', podSpec({ cpu: 'uniform(4, 1)' })) }] },
      /templates\[0\].object.*cpu: .*smaller value first/,
    ],
  ])('refuses %j', (spec, wanted) => expect(errorsIn(arrivals('a', spec))).toEqual([expect.stringMatching(wanted)]));
});

test('a pool with kubecast/at joins then, and costs from then on', () => {
  const pool = own('NodePool', 'late', { count: 2, hourlyCost: 3, template: { status: { allocatable: { cpu: 4 } } } });
  pool.metadata.annotations = { 'kubecast/at': '2h' };
  const work = job('j', podSpec(), { annotations: { 'kubecast/duration': '1h' } });
  expect(summarize(parseScenario(yaml(pool, work)))).toMatchObject({ wait: { max: 7200 }, makespan: 10_800, cost: 6 });
});

test("a distribution may stand in the API's own durations", () => {
  const endless = { ...job('j'), spec: { ...job('j').spec, activeDeadlineSeconds: 'choice(1m, 300)' } };
  const source = arrivals('a', { interval: '1h', count: 20 }, endless);
  const { jobs, completionTime } = summarize(parseScenario(yaml(node('a'), source)));
  expect(jobs.failed).toBe(20);
  // Each ends once its pod's grace period of 30 s is over.
  expect(completionTime.max).toBe(330);
  expect(completionTime.mean).toBeGreaterThan(90);
  expect(completionTime.mean).toBeLessThan(330);
  endless.spec.activeDeadlineSeconds = 'uniform(2m, 1m)';
  expect(errorsIn(source)).toEqual([expect.stringMatching(/activeDeadlineSeconds: .*smaller value first/)]);
});
