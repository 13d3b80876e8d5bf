import { describe, expect, test } from 'vitest';
import { parseScenario } from '../../scenarios/load.ts';
import { DUMPED, kueue, manifestsOf, node, own, pod, podSpec, yaml } from './input.ts';

const resources = ['cpu', 'nvidia.com/gpu'].map((name) => ({ name, nominalQuota: 4 }));
const queue = (name) =>
  kueue('ClusterQueue', name, { resourceGroups: [{ coveredResources: [], flavors: [{ name: 'f', resources }] }] });
const text = yaml(
  own('Scenario', 's', {}),
  node('ip-10.ec2.internal'),
  queue('a'),
  queue('b'),
  pod('p', podSpec(), DUMPED),
  pod('p', podSpec(), { namespace: 'other' }),
);
const withSet = (...set) => parseScenario(text, { set });
const QUOTAS = 'ClusterQueue/*.spec.resourceGroups[*].flavors[0].resources';

describe('--set', () => {
  test('takes names with dots, and keys in brackets', () => {
    const { setup } = withSet('Node/ip-10.ec2.internal.status.allocatable["nvidia.com/gpu"]=8');
    expect(setup[0].status.allocatable).toEqual({ cpu: 4, memory: '8Gi', 'nvidia.com/gpu': 8 });
  });

  test('selects by index, by field and with *', () => {
    const queues = manifestsOf(withSet(`${QUOTAS}[name=nvidia.com/gpu].nominalQuota=16`)).filter(
      ({ kind }) => kind === 'ClusterQueue',
    );
    const quotas = queues.flatMap(({ spec }) => spec.resourceGroups[0].flavors[0].resources);
    expect(quotas.map(({ nominalQuota }) => nominalQuota)).toEqual([4, 16, 4, 16]);
  });

  test('adds a field that is absent, takes YAML, and removes with null', () => {
    const scenario = withSet(
      'Scenario.spec.seed=7',
      'cq/a.spec.preemption={withinClusterQueue: LowerPriority}',
      'ClusterQueue/a.spec.resourceGroups=null',
    );
    expect(scenario.seed).toBe(7);
    expect(scenario.setup[1].spec).toEqual({ preemption: { withinClusterQueue: 'LowerPriority' } });
  });

  test('tells namespaces apart', () => {
    expect(
      manifestsOf(withSet('Pod/other/p.spec.priority=5'))
        .slice(-2)
        .map(({ spec }) => spec.priority),
    ).toEqual([undefined, 5]);
  });

  test.each([
    ['ClusterQueue/a.spec', /expected PATH=VALUE/],
    ['ClusterQueues/c.spec.cohortName=x', /no ClusterQueues is named "c"/],
    ['Nod/a.spec.unschedulable=true', /did you mean "Node"/],
    ['Pod/p.spec.priority=5', /several namespaces/],
    [`${QUOTAS}[name=memory].nominalQuota=1`, /matches nothing/],
    [`${QUOTAS}[2].nominalQuota=1`, /matches nothing/],
    ['Node/*.status.allocatable.nvidia.com/gpu=8', /not a path/],
    ['Node/*.metadata.__proto__.x=1', /no object has such a field/],
    ['ClusterQueue/a.spec.cohortName=[', /not valid YAML/],
    ['ClusterQueue/a.spec.cohortNmae=x', /^--set ClusterQueue\/a.spec.cohortNmae=x: .*did you mean "cohortName"/],
    ['Pod/default/p.spec.priorty=5', /did you mean "priority"/],
    ['ClusterQueue/a.status.pendingWorkloads=5', /matches nothing/],
    ['ClusterQueue/a.spec.queueingStrategy=Strict', /not a supported value/],
  ])('refuses %s', (assignment, wanted) => expect(() => withSet(assignment)).toThrow(wanted));
});
