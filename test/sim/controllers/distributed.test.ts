import { describe, expect, test } from 'vitest';
import { job, node, object, pod, steps, summaryOf, template, watch } from './workloads.ts';

const role = (replicas, options = {}, more = {}) => ({ replicas, template: template(options), ...more });
const minute = { duration: '1m' };
const training = (kind, field, roles, timing = minute, name = 'd') =>
  object(kind === 'MPIJob' ? 'kubeflow.org/v2beta1' : 'kubeflow.org/v1', kind, name, { [field]: roles }, timing);
const pytorch = (roles, timing, name) => training('PyTorchJob', 'pytorchReplicaSpecs', roles, timing, name);
const replicated = (name, replicas, spec, options) => ({
  name,
  replicas,
  template: { spec: job(name, spec, options).spec },
});
const jobSet = (replicatedJobs, spec = {}, timing = {}) =>
  object('jobset.x-k8s.io/v1alpha2', 'JobSet', 'd', { replicatedJobs, ...spec }, timing);
const ray = {
  headGroupSpec: { template: template() },
  workerGroupSpecs: [{ groupName: 'gpu', numOfHosts: 2, ...role(2) }],
};

describe('a distributed job', () => {
  test.each([
    [
      'JobSet',
      7,
      jobSet([replicated('driver', 1, {}), replicated('workers', 2, { parallelism: 3, completions: 3 })], {}, minute),
    ],
    ['MPIJob', 3, training('MPIJob', 'mpiReplicaSpecs', { Launcher: role(1), Worker: role(2) })],
    ['PyTorchJob', 4, pytorch({ Master: role(1), Worker: role(3) })],
    ['TFJob', 4, training('TFJob', 'tfReplicaSpecs', { Chief: role(1), PS: role(1), Worker: role(2) })],
    ['JAXJob', 2, training('JAXJob', 'jaxReplicaSpecs', { Worker: role(2) })],
    ['RayJob', 6, object('ray.io/v1', 'RayJob', 'd', { rayClusterSpec: ray }, minute)],
    ['RayCluster', 5, object('ray.io/v1', 'RayCluster', 'd', ray, minute)],
  ])('of kind %s works only once all its %i pods run', (_kind, size, work) => {
    const summary = summaryOf(node('a', size), pod('blocker', { timing: { duration: '5m' } }), work);
    expect(summary).toMatchObject({
      makespan: 360,
      jobs: { succeeded: 2 },
      pods: { created: size + 1 },
      wait: { max: 300 },
    });
  });

  test('deadlocks with another when each has half of its pods', () => {
    const roles = { Master: role(1, { timing: { startup: '1s' } }), Worker: role(3, { priorityClassName: 'low' }) };
    const low = { ...object('scheduling.k8s.io/v1', 'PriorityClass', 'low'), value: -1 };
    const summary = summaryOf(node('a', 4), low, pytorch(roles, minute, 'x'), pytorch(roles, minute, 'y'));
    expect(summary).toMatchObject({ endedBecause: 'stalled', jobs: { succeeded: 0, waiting: 2 } });
  });

  test('ends with its launcher, and then stops its workers', () => {
    const at = watch(
      node('a'),
      training('MPIJob', 'mpiReplicaSpecs', { Launcher: role(1, { timing: minute }), Worker: role(2) }, {}),
    );
    expect(at('59s').names('Pod')).toEqual([expect.stringMatching(/^d-launcher-0-/), 'd-worker-0', 'd-worker-1']);
    expect(at('60s').running()).toEqual([]);
    expect(at('60s').status('MPIJob').conditions.at(-1).type).toBe('Succeeded');
  });

  test('starts its work over when it loses a pod, or from its last checkpoint', () => {
    const run = (timing) =>
      summaryOf(
        steps({ '50s': 'delete pod d-worker-1' }),
        node('a'),
        pytorch({ Master: role(1), Worker: role(2) }, timing),
      ).makespan;
    expect(run(minute)).toBe(110);
    expect(run({ ...minute, checkpoint: '20s' })).toBe(70);
  });

  test('fails when a pod that is never restarted does', () => {
    const roles = {
      Master: role(1),
      Worker: role(1, { timing: { duration: '5s', 'exit-code': 2 } }, { restartPolicy: 'Never' }),
    };
    expect(summaryOf(node('a'), pytorch(roles))).toMatchObject({ simulatedSeconds: 5, jobs: { failed: 1 } });
  });
});

describe('JobSet', () => {
  const short = replicated('short', 1, {}, { timing: { duration: '10s' } });
  const long = replicated('long', 1, {}, { timing: minute });

  test('succeeds with all its Jobs, or with those that its policy names', () => {
    expect(summaryOf(node('a'), jobSet([short, long])).makespan).toBe(60);
    expect(
      summaryOf(
        node('a'),
        jobSet([short, long], { successPolicy: { operator: 'All', targetReplicatedJobs: ['short'] } }),
      ).makespan,
    ).toBe(10);
    expect(summaryOf(node('a'), jobSet([short, long], { successPolicy: { operator: 'Any' } })).makespan).toBe(10);
  });

  test('starts all its pods again after a failure, up to maxRestarts', () => {
    const broken = replicated('broken', 1, { backoffLimit: 0 }, { timing: { duration: '10s', 'exit-code': 1 } });
    const summary = summaryOf(node('a'), jobSet([broken, long], { failurePolicy: { maxRestarts: 2 } }));
    expect(summary).toMatchObject({ simulatedSeconds: 30, jobs: { failed: 1 }, pods: { created: 6 } });
  });
});

describe('LeaderWorkerSet', () => {
  const workerTemplate = template({ timing: { startup: '10s' } });
  const set = (more = {}) =>
    object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', 'l', {
      replicas: 2,
      leaderWorkerTemplate: { size: 2, workerTemplate, ...more },
    });

  test('recreates a whole group when it loses a pod, unless its restartPolicy is None', () => {
    const running = (more) =>
      watch(
        steps({ '20s': 'delete pod l-1-1' }),
        node('a'),
        set(more),
      )('25s')
        .running()
        .map(({ metadata }) => metadata.name);
    expect(running()).toEqual(['l-0', 'l-0-1']);
    expect(running({ restartPolicy: 'None' })).toEqual(['l-0', 'l-0-1', 'l-1']);
  });

  test('makes no progress while a group is half placed', () => {
    const finite = { workerTemplate: template({ timing: { duration: '10s' } }) };
    const succeeded = (pods) =>
      summaryOf(
        steps({ '15s': 'cordon a' }),
        { ...node('a'), status: { allocatable: { cpu: 9, memory: '9Gi', pods } } },
        set(finite),
      ).pods.succeeded;
    expect([succeeded(1), succeeded(4)]).toEqual([0, 8]);
  });

  test('rolls out one group at a time', () => {
    const patch =
      '[{"op":"replace","path":"/spec/leaderWorkerTemplate/workerTemplate/spec/containers/0/image","value":"new"}]';
    const summary = summaryOf(steps({ '1m': `patch leaderworkerset l --type=json -p '${patch}'` }), node('a'), set());
    expect(summary.by.service['default/l']).toMatchObject({ desired: 2, minReady: 1, secondsDegraded: 20 });
  });

  test('that is refused counts as a service that never came up', () => {
    const refused = { ...set(), metadata: { name: 'Not_A_Name' } };
    expect(summaryOf(node('a'), refused).services.neverUp).toBe(1);
  });
});
