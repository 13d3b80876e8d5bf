import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { arrivals, job, node, scenario, steps, summaryOf, template, watch } from '../controllers/workloads.ts';

// What `kubectl get ... -A -o json` printed for a 1.34.3 control plane with stand-in kubelets. It has three nodes, a
// Deployment and a DaemonSet that were each rolled out once, a StatefulSet, a finished Job, an Indexed Job half-way
// through, a static pod, an operator's pod, a pod too large for any node, and a quota far below its usage.
const { items } = JSON.parse(gunzipSync(readFileSync(new URL('dump.json.gz', import.meta.url))).toString());
const without = (...kinds) => items.filter(({ kind }) => !kinds.includes(kind));
const roomy = without('ResourceQuota');
/** The dump as a cluster without kubecast's annotations would give it. */
const plain = JSON.parse(JSON.stringify(roomy, (key, value) => (key.startsWith('kubecast/') ? undefined : value)));
const placesOf = (pods) =>
  pods
    .filter(({ status }) => status.phase === 'Running')
    .map(({ metadata, spec }) => `${metadata.name} on ${spec.nodeName}`)
    .sort();
const dumpedPlaces = placesOf(items.filter(({ kind }) => kind === 'Pod'));

describe('a dump of a live cluster', () => {
  test.each([
    ['whole', items],
    ['in reverse order', items.toReversed()],
    ['without ReplicaSets', without('ReplicaSet')],
    ['without any owner', without('ReplicaSet', 'Deployment', 'StatefulSet', 'DaemonSet', 'Job')],
  ])('%s, keeps every running pod where it is, and makes no other', (_how, dump) => {
    const { list, names } = watch(dump)('5s');
    expect(placesOf(list('Pod'))).toEqual(dumpedPlaces);
    expect(names('Pod')).toHaveLength(dumpedPlaces.length + 1);
  });

  test('overdraws a quota and a node as the cluster did', () => {
    const shrunk = items.map((item) =>
      item.kind === 'Node' ? { ...item, status: { ...item.status, allocatable: { cpu: '100m' } } } : item,
    );
    const state = watch(shrunk)('5s');
    expect(placesOf(state.list('Pod'))).toEqual(dumpedPlaces);
    expect(state.status('ResourceQuota').used).toEqual({ 'requests.cpu': '39' });
  });

  test('replaces a pod in the start-up time that its conditions recorded', () => {
    const summary = summaryOf(steps({ '1m': 'delete pod db-1' }), plain);
    expect(summary.by.service['default/db']).toMatchObject({ minReady: 1, secondsDegraded: 1 + 4 });
    expect(summary.by.service['default/web']).toMatchObject({ minReady: 3, secondsDegraded: 0 });
    expect(summary.warnings.join()).not.toMatch(/start-up time of 0/);
  });

  test("gives a ReplicaSet with no ready pod its Deployment's start-up time", () => {
    const newest = plain.find(({ kind, spec }) => kind === 'ReplicaSet' && spec.replicas > 0);
    const oldest = plain.find(({ kind, spec }) => kind === 'ReplicaSet' && spec.replicas === 0);
    const startupOf = (sets, { metadata }) =>
      sets.find((set) => set.metadata.name === metadata.name).metadata.annotations['kubecast/startup'];
    const sets = watch(plain)('1s').list('ReplicaSet');
    expect(startupOf(sets, oldest)).toMatch(/^[1-9]/);
    expect(startupOf(sets, oldest)).toBe(startupOf(sets, newest));
  });

  test('rolls its pods once their template changes', () => {
    const changes = steps({ '10s': 'set image deployment/web statefulset/db daemonset/logs main=next' });
    const updated = watch(
      changes,
      roomy,
    )('2m')
      .running()
      .filter(({ spec }) => spec.containers[0].image === 'next');
    expect(updated).toHaveLength(3 + 2 + 3);
  });

  test('lets a Job finish from where it was, in the time that its pods have left', () => {
    const at = watch(roomy);
    expect(at('5s').status('Job')).toMatchObject({ succeeded: 2, active: 2 });
    expect(at('13s').status('Job')).toMatchObject({ completedIndexes: '0-3', completionTime: expect.any(String) });
  });

  test('gives jobs of unknown duration the remaining time', () => {
    const summary = summaryOf(scenario({ snapshot: { jobs: 'keep', remaining: '2h' } }), plain);
    expect(summary).toMatchObject({ jobs: { succeeded: 1 }, completionTime: { max: 7200 } });
  });

  test('drops jobs and keeps services, static pods and the pods of other operators', () => {
    const later = arrivals({ interval: '1h', count: 1 }, job('j', {}));
    const state = watch(scenario({ snapshot: { jobs: 'drop' } }), plain, later)('1m');
    expect(placesOf(state.list('Pod'))).toEqual(dumpedPlaces.filter((place) => !place.startsWith('train')));
    expect(state.list('Job')).toEqual([]);
  });

  describe('with a CronJob', () => {
    const creationTimestamp = '2025-03-01T10:00:00Z';
    const { spec } = job('j', {});
    const cronJob = {
      apiVersion: 'batch/v1',
      kind: 'CronJob',
      metadata: { name: 'hourly', creationTimestamp },
      spec: { schedule: '30 * * * *', jobTemplate: { spec } },
    };
    const ownerReferences = [{ apiVersion: 'batch/v1', kind: 'CronJob', name: 'hourly', controller: true }];
    const past = {
      ...job('j', {}),
      metadata: { name: 'hourly-1', creationTimestamp, ownerReferences },
      status: {
        startTime: '2025-03-01T09:30:00Z',
        completionTime: '2025-03-01T09:32:00Z',
        conditions: [{ type: 'Complete', status: 'True' }],
      },
    };

    test.each([
      ['runs its Jobs as long as its past ones ran', { jobs: 'keep', remaining: '5m' }, [past], 3, 120],
      ['or else for the remaining time', { jobs: 'keep', remaining: '5m' }, [], 3, 300],
      ['drops it with the jobs', { jobs: 'drop' }, [past], 0, null],
    ])('%s', (_how, snapshot, history, count, max) => {
      const summary = summaryOf(scenario({ until: '3h', snapshot }), node('a'), cronJob, history);
      expect(summary).toMatchObject({ jobs: { submitted: count, succeeded: count }, completionTime: { max } });
    });
  });

  test("gives a JobSet the pods of its operator's Jobs", () => {
    const { creationTimestamp } = items[0].metadata;
    const dumped = (apiVersion, kind, name, spec, owner, labels) => ({
      apiVersion,
      kind,
      metadata: {
        name,
        namespace: 'default',
        creationTimestamp,
        labels,
        ownerReferences: owner && [{ apiVersion, ...owner, controller: true }],
      },
      spec,
    });
    const { spec } = job('j', { parallelism: 2, completions: 2 });
    const worker = (name) => ({
      ...dumped(
        'v1',
        'Pod',
        name,
        template({ nodeName: 'a', restartPolicy: 'Never' }).spec,
        { kind: 'Job', name: 'set-w-0' },
        { 'jobset.sigs.k8s.io/replicatedjob-name': 'w' },
      ),
      status: { phase: 'Running' },
    });
    const summary = summaryOf(
      scenario({ snapshot: { jobs: 'keep', remaining: '1h' } }),
      items.filter(({ kind }) => kind === 'Node'),
      dumped('jobset.x-k8s.io/v1alpha2', 'JobSet', 'set', { replicatedJobs: [{ name: 'w', template: { spec } }] }),
      dumped('batch/v1', 'Job', 'set-w-0', spec, { kind: 'JobSet', name: 'set' }),
      worker('set-w-0-0-abcde'),
      worker('set-w-0-1-fghij'),
    );
    expect(summary).toMatchObject({ jobs: { submitted: 1, succeeded: 1 }, pods: { created: 2 }, makespan: 3600 });
  });
});
