import { describe, expect, test } from 'vitest';
import { inputsOf, parseScenario } from '../../scenarios/load.ts';
import { arrivals, DUMPED, errorsIn, job, manifestsOf, node, own, pod, podSpec, yaml } from './input.ts';

const running = (object, status = { phase: 'Running' }) => ({ ...object, status });
const newWork = arrivals('a', { interval: '1m', count: 5 });

describe('a dump of a live cluster', () => {
  test('may carry fields of newer releases, which a written manifest may not', () => {
    const spec = podSpec({}, { workloadRef: { name: 'w' } });
    expect(manifestsOf(parseScenario(yaml(pod('p', spec, DUMPED))))[0].spec).toEqual(podSpec({}));
    expect(errorsIn(pod('p', spec))).toHaveLength(1);
  });

  test('keeps a pod that has a choice from a newer release, with a warning', () => {
    const scenario = parseScenario(
      yaml(pod('p', podSpec({}, { tolerations: [{ key: 'k', operator: 'Gt' }] }), DUMPED)),
    );
    expect(manifestsOf(scenario)[0].spec.tolerations).toEqual([{ key: 'k' }]);
    expect(scenario.warnings).toEqual([expect.stringContaining('"Gt" is not a supported value in this release')]);
  });

  test('keeps the status of dumped objects only', () => {
    const scenario = parseScenario(yaml(running(pod('p', podSpec(), DUMPED)), running(pod('q'))));
    expect(manifestsOf(scenario).map(({ status }) => status)).toEqual([{ phase: 'Running' }, undefined]);
  });

  test('starts at the last moment that it records', () => {
    const beating = { ...node('a'), metadata: { name: 'a', ...DUMPED } };
    beating.status.conditions = [{ type: 'Ready', status: 'True', lastHeartbeatTime: '2025-03-02T00:00:00Z' }];
    const leaving = pod('p', podSpec(), {
      ...DUMPED,
      deletionTimestamp: '2025-03-02T00:10:00Z',
      deletionGracePeriodSeconds: 3600,
    });
    expect(parseScenario(yaml(beating, leaving))).toMatchObject({
      epoch: Date.UTC(2025, 2, 2),
      snapshot: { jobs: 'keep' },
    });
  });

  test('may list an object twice', () => {
    const listed = pod('p', podSpec(), { ...DUMPED, uid: 'u' });
    expect(parseScenario(yaml({ kind: 'List', items: [listed, listed] })).objects).toHaveLength(1);
  });

  test('loses its Secrets and env as it is read', () => {
    const spec = { containers: [{ name: 'c', env: [{ name: 'TOKEN', value: 'hunter2' }] }] };
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': 'hunter2',
      'kapp.k14s.io/original': 'hunter2',
    };
    const data = { apiVersion: 'v1', metadata: { name: 's', annotations }, data: { token: 'hunter2' } };
    const text = yaml(
      pod('p', spec, { ...DUMPED, annotations, labels: { env: 'prod' } }),
      pod('q', spec),
      { ...data, kind: 'Secret' },
      { ...data, kind: 'ConfigMap' },
    );
    const kept = JSON.stringify([...inputsOf(text).files.values()][0].documents.map(({ value }) => value));
    expect(kept).not.toMatch(/hunter2|TOKEN/);
    expect(kept).toContain('"env":"prod"');
  });
});

describe('new work on top of a dump', () => {
  const openEnded = job('j', podSpec(), DUMPED);

  test('needs a choice about the jobs that are running', () => {
    expect(errorsIn(openEnded, newWork)).toEqual([expect.stringContaining('spec.snapshot')]);
    expect(errorsIn(openEnded, newWork, own('Scenario', 's', { snapshot: { jobs: 'keep' } }))).toHaveLength(1);
    for (const snapshot of [{ jobs: 'drop' }, { remaining: 'exponential(4h)' }])
      expect(errorsIn(openEnded, newWork, own('Scenario', 's', { snapshot }))).toEqual([]);
  });

  test('needs none for services and finished jobs', () => {
    const service = running(pod('web', podSpec({}, { restartPolicy: 'Always' }), DUMPED));
    const finished = running(openEnded, { conditions: [{ type: 'Complete', status: 'True' }] });
    expect(
      errorsIn(service, finished, running(pod('done', podSpec(), DUMPED), { phase: 'Succeeded' }), newWork),
    ).toEqual([]);
  });
});
