import { describe, expect, test } from 'vitest';
import { configuration, kueueObject, patch, queue, resourceGroup } from '../builders.ts';
import {
  frameworks,
  HIGH,
  highPriority,
  job,
  K,
  metadata,
  node,
  PREEMPTS,
  required,
  simulate,
  template,
} from './work.ts';

const worker = node('worker', 100);

function pytorch(name, workers, rest = {}) {
  const pytorchReplicaSpecs = {
    Master: { template: template(1) },
    Worker: { replicas: workers, template: template(2) },
  };
  return {
    apiVersion: 'kubeflow.org/v1',
    kind: 'PyTorchJob',
    metadata: metadata(name, rest),
    spec: { pytorchReplicaSpecs },
  };
}

describe('a queued job', () => {
  test('is charged for all its roles, but only where its kind is integrated', () => {
    const work = [worker, queue('main', 7), pytorch('a', 3, { duration: 10 }), pytorch('b', 1, { duration: 10 })];
    expect(simulate([frameworks('kubeflow.org/pytorchjob'), ...work]).logUntil(30)).toEqual([
      '0s admitted a',
      '10s admitted b',
    ]);
    expect(simulate(work).nodesAt(1)).toHaveLength(6);
  });

  test('of a JobSet gives back the quota of each replicated job that is done', () => {
    const part = (name, duration) => ({
      name,
      template: { spec: { template: template(2, { 'kubecast/duration': duration }) } },
    });
    const spec = { replicatedJobs: [part('short', '10s'), part('long', '50s')] };
    const set = { apiVersion: 'jobset.x-k8s.io/v1alpha2', kind: 'JobSet', metadata: metadata('set'), spec };
    const run = simulate([frameworks('jobset.x-k8s.io/jobset'), worker, queue('main', 4), set, job('next', 2)]);
    expect(run.logUntil(20)).toEqual(['0s admitted set', '10s admitted next']);
  });

  test('loses its first flavor when it is admitted to another', () => {
    const flavor = (name) => kueueObject('ResourceFlavor', name, { nodeLabels: { pool: name } });
    const resourceGroups = [resourceGroup({ a: { cpu: 2 }, b: { cpu: 1 } })];
    const pools = ['a', 'b'].flatMap((name) => [flavor(name), node(name, 10, { pool: name })]);
    const work = [job('low', 1), job('urgent', 2, { at: 5, labels: HIGH })];
    const run = simulate([pools, highPriority, queue('main', 0, { resourceGroups, ...PREEMPTS }), work]);
    expect([run.nodesAt(1, 'low'), run.nodesAt(10, 'low')]).toEqual([['a'], ['b']]);
  });

  test('waits for its priority class to exist', () => {
    const late = { ...highPriority, metadata: { name: 'high', annotations: { 'kubecast/at': '20s' } } };
    const run = simulate([worker, queue('main', 4), job('a', 1, { labels: HIGH }), late]);
    expect(run.logUntil(30)).toEqual(['20s admitted a']);
    expect(run.warnings.join()).toContain('WorkloadPriorityClass "high"');
  });

  test('stays suspended in a namespace that Kueue leaves out', () => {
    const settings = configuration({ managedJobsNamespaceSelector: { matchLabels: { managed: 'yes' } } });
    const run = simulate([settings, worker, queue('main', 4), job('a', 1)]);
    expect(run.nodesAt(10)).toEqual([]);
    expect(run.warnings.join()).toContain('managedJobsNamespaceSelector');
  });

  test('frees its quota and loses its Workload when it is deleted', () => {
    const run = simulate([worker, queue('main', 1), job('a', 1), job('b', 1)], [[5, 'delete job a']]);
    expect(run.logUntil(10)).toEqual(['0s admitted a', '5s admitted b']);
    expect(run.list('Workload').map((one) => one.metadata.ownerReferences[0].name)).toEqual(['b']);
  });

  test('gets a new Workload, behind those that wait, when a user deletes its own', () => {
    const work = [job('a', 1), job('b', 1, { at: 6, duration: 10 })];
    const run = simulate([worker, queue('main', 1), work], [[5, 'delete workloads --all']]);
    expect(run.logUntil(10)).toEqual(['0s admitted a', '5s admitted a']);
    expect(run.nodesAt(10, 'a')).toEqual(['worker']);
  });

  test('is not started by a user who resumes it', () => {
    const run = simulate(
      [worker, queue('main', 1), job('a', 2, { spec: { suspend: true } })],
      [patch(5, 'job a', { suspend: false })],
    );
    expect(run.nodesAt(10)).toEqual([]);
  });

  test('is deleted some time after Kueue deactivates it, if the retention policy says so', () => {
    const settings = configuration({ objectRetentionPolicies: { workloads: { afterDeactivatedByKueue: '1m' } } });
    const run = simulate([
      settings,
      worker,
      queue('main', 1),
      job('a', 1, { labels: { [`${K}/max-exec-time-seconds`]: '10' } }),
    ]);
    run.runTo(69);
    expect(run.outcomes).toEqual([]);
    run.runTo(71);
    expect(run.outcomes).toEqual(['a failed']);
  });
});

describe('the webhook', () => {
  const slices = (size) => ({ [`${K}/podset-slice-required-topology`]: 'rack', [`${K}/podset-slice-size`]: size });

  test.each([
    ['should be between 0 and 1', { annotations: { [`${K}/job-min-parallelism`]: '2' } }],
    [
      'should not be enabled for NonIndexed jobs',
      { annotations: { [`${K}/job-completions-equal-parallelism`]: 'true' } },
    ],
    ['should be greater than 0', { labels: { [`${K}/max-exec-time-seconds`]: '0' } }],
    ['RFC 1123 subdomain', { labels: { [`${K}/queue-name`]: 'Main' } }],
    ['more than one topology annotation', { asks: { ...required(), [`${K}/podset-preferred-topology`]: 'rack' } }],
    ['must be a boolean value', { asks: { [`${K}/podset-unconstrained-topology`]: 'yes' } }],
    ['must not be greater than pod set count 2', { asks: slices('3') }],
    ['must be a numeric value', { asks: slices('two') }],
    ['may not be set when neither', { asks: { [`${K}/podset-group-name`]: 'all' } }],
  ])('refuses a new Job: %s', (message, fields) => {
    const [line] = simulate([worker, queue('main', 4), job('a', 1, { pods: 2, ...fields })]).logUntil(1);
    expect(line).toMatch(/^admission webhook "vjob.kb.io" denied the request: /);
    expect(line).toContain(message);
  });

  test.each([
    ['field is immutable', [5, `label job a ${K}/queue-name=other --overwrite`]],
    ['cannot be added to a non-suspended workload', [5, `label job a ${K}/priority-class=high`]],
    ['cannot change when partial admission is enabled', patch(5, 'job a', { parallelism: 3 })],
  ])('refuses a change to a running Job: %s', (message, step) => {
    const running = job('a', 1, { pods: 4, annotations: { [`${K}/job-min-parallelism`]: '1' } });
    const run = simulate([worker, highPriority, queue('main', 4), running], [step]);
    expect(run.nodesAt(10)).toHaveLength(4);
    expect(run.warnings.join()).toContain(message);
  });

  test('refuses a RayJob that would keep its cluster', () => {
    const spec = { rayClusterSpec: { headGroupSpec: { template: template(1) } } };
    const ray = { apiVersion: 'ray.io/v1', kind: 'RayJob', metadata: metadata('ray'), spec };
    const [line] = simulate([frameworks('ray.io/rayjob'), worker, queue('main', 4), ray]).logUntil(1);
    expect(line).toContain('should delete the cluster after finishing');
  });
});
