import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { arrivals, folderWith, job, node, pod, podSpec, yaml } from '../scenarios/input.ts';

const MAIN = path.resolve('dist/cli/main.js');
const FOR_A_MINUTE = { annotations: { 'kubecast/duration': '1m' } };
const INPUT = yaml(
  node('node-a', { cpu: 2 }),
  pod('web', podSpec(), { labels: { app: 'web' }, namespace: 'shop' }),
  job('train', podSpec({ cpu: 1 }, { restartPolicy: 'Never' }), FOR_A_MINUTE),
  arrivals('small', { interval: '0s', count: 1 }, pod(undefined, podSpec(), FOR_A_MINUTE)),
);
const kubecast = (command) =>
  spawnSync(process.execPath, [MAIN, ...command.split(' '), '-f', '-'], { encoding: 'utf8', input: INPUT });

test('get selects by kind, namespace and field at a time', () => {
  const { stdout } = kubecast('get po -A --at 30s --field-selector status.phase=Pending --no-headers');
  expect(stdout).toMatch(/^default +small-0 +0\/1 +Pending +0 +30s\n$/);
});

test('get takes KIND/NAME, and prints a List of any length', () => {
  const { kind, items } = JSON.parse(kubecast('get job.batch/train no/node-a -o json').stdout);
  expect([kind, items.map(({ metadata }) => metadata.name)]).toEqual(['List', ['train', 'node-a']]);
  expect(load(kubecast('get pods -l app=web -o yaml').stdout)).toMatchObject({ kind: 'List', items: [] });
});

test('get lists several kinds at once, events among them', () => {
  const { items } = JSON.parse(
    kubecast('get pods,nodes,jobs,resourcequotas,events,workloads,clusterqueues -A --at 1s -o json').stdout,
  );
  expect([...new Set(items.map(({ kind }) => kind))]).toEqual(['Pod', 'Node', 'Job', 'Event']);
});

test('an empty answer is no error', () => {
  expect(kubecast('get deploy')).toMatchObject({
    status: 0,
    stdout: '',
    stderr: 'No resources found in default namespace.\n',
  });
});

test.each([
  ['get pod web', /pods "web" not found.*use -n shop/],
  ['describe pod smal-0', /did you mean "small-0"/],
  ['describe pod train', /did you mean "train-\w+"/],
  ['get pdos', /did you mean "pods"/],
  ['get pods -o jsonpath={.a}', /use wide, json, yaml or name/],
  ['get pods --cluster east', /there is no cluster "east"/],
])('%s is bad usage', (command, message) => {
  expect(kubecast(command)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('describe shows a pod that has long finished', () => {
  expect(kubecast('describe pod small-0').stdout).toMatch(/Status: +Succeeded.*1m +100% +a node with free cpu/s);
});

test('describe, get and validate take the plugin that the scheduler names', () => {
  const profiles = [{ plugins: { filter: { enabled: [{ name: 'Closed' }] } } }];
  const folder = folderWith({
    'closed.mjs': "export default { name: 'Closed', filter: () => 'closed today' };",
    'scheduler.yaml': { apiVersion: 'kubescheduler.config.k8s.io/v1', kind: 'KubeSchedulerConfiguration', profiles },
  });
  const flags = `-f ${folder} --plugin ${folder}/closed.mjs`;
  expect(kubecast(`describe pod small-0 ${flags}`).stdout).toMatch(/Closed +0 +1 +.*closed today/);
  expect(kubecast(`get pod small-0 ${flags}`).stdout).toContain('Pending');
  expect(kubecast(`validate ${flags}`).status).toBe(0);
  expect(kubecast(`validate -f ${folder}`).stderr).toContain('load it with --plugin FILE');
});
