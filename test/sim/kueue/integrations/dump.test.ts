import { describe, expect, test } from 'vitest';
import { kueueObject, patch, queue, resourceGroup } from '../builders.ts';
import {
  frameworks,
  HIGH,
  highPriority,
  job,
  K,
  member,
  node,
  PREEMPTS,
  pod,
  racks,
  required,
  service,
  simulate,
} from './work.ts';

const WORK = ['Deployment', 'ReplicaSet', 'StatefulSet', 'Job', 'Pod', 'Workload'];

/** The work of a run at 100 s, as `get -o json` prints it, in reverse order. */
function dumpOf(objects, kinds = WORK) {
  const run = simulate(objects);
  run.runTo(100);
  const withoutTimes = (key, value) => (key === 'kubecast/at' ? undefined : value);
  return JSON.parse(JSON.stringify(kinds.flatMap(run.list).reverse(), withoutTimes));
}

const usageOf = (run) => run.statusOf('ClusterQueue', 'main').flavorsReservation[0].resources[0].total;

describe('a dump of a live cluster', () => {
  const worker = node('worker', 100);

  test('keeps admitted jobs running beyond a lowered quota, and the order of those that wait', () => {
    const dump = dumpOf([
      worker,
      queue('main', 4),
      job('a', 2, { pods: 2 }),
      job('z', 1, { at: 10 }),
      job('b', 1, { at: 20 }),
    ]);
    const run = simulate([worker, queue('main', 1), dump], [[50, 'delete job a']]);
    expect(run.nodesAt(1)).toHaveLength(2);
    expect(usageOf(run)).toBe('4');
    expect(run.list('Workload')).toHaveLength(3);
    expect(run.logUntil(60).slice(1)).toEqual(['50s admitted z']);
    expect(run.simulation.jobs.liveCount).toBe(2);
  });

  test('matches pods, groups and services to their Workloads, even without the Configuration', () => {
    const work = [
      pod('alone', 1),
      [member('g', 0, 2, 2), member('g', 1, 2, 2, { duration: 10 })],
      service('Deployment', 'web', 2, 4),
      service('StatefulSet', 'db', 2, 8),
      pod('waiting', 10, { at: 20 }),
    ].flat();
    const dump = dumpOf([frameworks('pod', 'deployment', 'statefulset'), worker, queue('main', 30), work]);
    const run = simulate([worker, queue('main', 30), dump], [[10, 'delete statefulset db']]);
    expect(run.nodesAt(1)).toHaveLength(6);
    expect(usageOf(run)).toBe('27');
    expect(run.nodesAt(20, 'waiting')).toEqual(['worker']);
    expect(usageOf(run)).toBe('21');
  });

  test('keeps the nodes that a job was assigned, also for a pod that replaces another', () => {
    const cluster = racks({ 'r1-a': 2, 'r1-b': 1, 'r2-a': 2 });
    const dump = dumpOf([cluster, job('a', 1, { pods: 3, asks: required() })]);
    const lost = dump.find(({ kind, spec }) => kind === 'Pod' && spec.nodeName === 'r1-b').metadata.name;
    const run = simulate([cluster, dump, job('next', 1, { at: 2 })], [[1, `delete pod ${lost}`]]);
    expect(run.nodesAt(30, 'a')).toEqual(['r1-a', 'r1-a', 'r1-b']);
    expect(run.nodesAt(30, 'next')).toEqual(['r2-a']);
  });

  test('lets a preempted job move to another flavor, and a relabelled one run on', () => {
    const flavor = (name) =>
      kueueObject('ResourceFlavor', name, {
        nodeLabels: { pool: name },
        tolerations: [{ key: name, operator: 'Exists' }],
      });
    const resourceGroups = [resourceGroup({ a: { cpu: 2 }, b: { cpu: 1 } })];
    const pools = ['a', 'b'].flatMap((name) => [flavor(name), node(name, 10, { pool: name })]);
    const cluster = [...pools, highPriority, ...queue('main', 0, { resourceGroups, ...PREEMPTS })];
    const dump = dumpOf([cluster, job('low', 1)]);
    const steps = [[1, 'label job low team=x'], patch(2, 'job low', { backoffLimit: 9 })];
    const run = simulate([cluster, dump, job('urgent', 2, { at: 5, labels: HIGH })], steps);
    expect(run.logUntil(4)).toEqual(['0s admitted low']);
    expect(run.nodesAt(10, 'low')).toEqual(['b']);
  });

  test('says so if it lacks the Workloads', () => {
    const dump = dumpOf(
      [worker, queue('main', 4), job('a', 2, { labels: { [`${K}/queue-name`]: 'main' } })],
      ['Job', 'Pod'],
    );
    const run = simulate([worker, queue('main', 4), dump]);
    expect(run.nodesAt(1)).toEqual(['worker']);
    expect(run.warnings.join()).toContain('Add `workloads`');
  });
});
