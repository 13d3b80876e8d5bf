import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadScenario, parseScenario } from '../../../scenarios/load.ts';
import { summarize } from '../../../studies/run.ts';
import { temporaryFolder } from '../../reports/scenarios.ts';
import { deployment, node, object, on, play, playScenario, pod, pool, timeline, yamlOf } from '../play.ts';

async function playFiles(files) {
  const folder = temporaryFolder();
  for (const [name, objects] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), yamlOf(objects));
  return playScenario(await loadScenario([path.join(folder, 'main.yaml')]));
}

test('a refused step changes nothing, warns, and the run goes on', () => {
  const run = play(
    timeline(['1s', 'label node a disk=hdd'], ['2s', 'label node a net=fast']),
    node('a', { disk: 'ssd' }),
  ).at('3s');
  expect(run.get('Node', 'a').metadata.labels).toMatchObject({ disk: 'ssd', net: 'fast' });
  expect(run.warnings).toEqual([
    `The step "label node a disk=hdd" at 1s failed: 'disk' already has a value (ssd), and --overwrite is false`,
  ]);
});

test.each([
  [['delete pod web --force', 'delete pod web'], 'pods "web" not found'],
  [['run web --image=app'], 'already exists'],
  [['taint node a absent-'], 'taint "absent" not found'],
  [['set image deploy/api sidecar=new'], 'unable to find container named "sidecar"'],
  [[`patch deploy api --type json -p '[{"op":"remove","path":"/spec/paused"}]'`], 'cannot remove /spec/paused'],
  [[`patch deploy api -p '{"spec":{"paused":true}}'`, 'rollout restart deploy'], "can't restart paused"],
  [[`patch deploy api -p '{"metadata":{"name":"other"}}'`], 'cannot be changed'],
  [[`patch pod web -p '{"spec":{"schedulingGates":[{"name":"hold"}]}}'`], 'only deletion is allowed'],
])('%s warns', (commands, text) => {
  const steps = timeline(...commands.map((command) => ['1s', command]));
  expect(play(steps, node('a'), pod('web'), deployment('api', 1)).at('2s').warnings).toEqual([
    expect.stringContaining(text),
  ]);
});

test('run takes the old --limits and --requests', () => {
  const run = play(timeline(['0s', 'run x --image=app --limits=cpu=2,memory=1Gi --requests cpu=1 -l a=b']), node('a'));
  const { metadata, spec } = run.get('Pod', 'x');
  expect(metadata.labels).toEqual({ a: 'b' });
  expect(spec.containers[0].resources).toEqual({
    limits: { cpu: '2', memory: '1Gi' },
    requests: { cpu: '1', memory: '1Gi' },
  });
});

test('a patch that leaves the template alone rolls nothing, though the template has drawn values', () => {
  const web = deployment('web', 1, {}, { 'kubecast/startup': 'uniform(1s, 5s)' });
  const steps = timeline(
    ['10s', `patch deploy web --type=merge -p 'spec: {replicas: 3}'`],
    ['30s', 'set image deploy web *=v2'],
  );
  const run = play(steps, node('a'), web).at('20s');
  expect([run.list('Pod').length, run.list('ReplicaSet').length]).toEqual([3, 1]);
  expect(
    run
      .at('5m')
      .list('Pod')
      .map(({ spec }) => spec.containers[0].image),
  ).toEqual(['v2', 'v2', 'v2']);
});

test('a deadline that is patched onto a running pod ends it', () => {
  const run = play(timeline(['5s', `patch pod web -p '{"spec":{"activeDeadlineSeconds":9}}'`]), node('a'), pod('web'));
  expect(run.at('8s').get('Pod', 'web').status.phase).toBe('Running');
  expect(run.at('9s').get('Pod', 'web').status).toMatchObject({ phase: 'Failed', reason: 'DeadlineExceeded' });
});

test('apply creates what is new, drops what only the old file stated, and keeps what was scaled', async () => {
  const steps = timeline(
    ['1s', 'scale deploy web --replicas 3'],
    ['2s', 'apply -f next.yaml'],
    ['5m', 'delete -f next.yaml'],
  );
  const run = await playFiles({
    'main.yaml': [steps, node('a'), deployment('web', undefined, on('a'))],
    'next.yaml': [deployment('web', undefined), node('b')],
  });
  const { spec } = run.at('3s').get('Deployment', 'web');
  expect([spec.replicas, spec.template.spec.nodeSelector]).toEqual([3, undefined]);
  expect(run.names('Node')).toEqual(['a', 'b']);
  expect([run.at('10m').names('Node'), run.names('Pod'), run.warnings]).toEqual([['a'], [], []]);
});

describe('drain', () => {
  const drainsOf = (...objects) => summarize(parseScenario(yamlOf(...objects))).drains;
  const budget = object('policy/v1', 'PodDisruptionBudget', 'web', {
    spec: { minAvailable: 1, selector: { matchLabels: { app: 'web' } } },
  });

  test("takes the sum of its nodes' grace periods", () => {
    const pods = [0, 1, 2].map((index) => pod(`on-${index}`, {}, on(`old-${index}`)));
    const drains = drainsOf(timeline(['1m', 'drain -l kubecast/pool=old --force']), pool('old', 3), pods);
    expect(drains).toMatchObject([{ startedAt: 60, seconds: 90, finished: true, blockedBy: [] }]);
  });

  test('is not cut short when it takes more than a day', () => {
    const pods = Array.from({ length: 40 }, (_, index) => pod(`on-${index}`, {}, on(`old-${index}`)));
    const steps = timeline(['0s', 'drain -l kubecast/pool=old --force --grace-period 3600']);
    expect(drainsOf(steps, pool('old', 40), pods)).toMatchObject([{ seconds: 40 * 3600, finished: true }]);
  });

  test('names the budget that blocks it', () => {
    const drains = drainsOf(timeline(['1m', 'drain a']), node('a'), budget, deployment('web', 1));
    expect(drains).toMatchObject([{ finished: false, blockedBy: ['PodDisruptionBudget default/web'] }]);
  });

  test('gives up at its timeout', () => {
    const drains = drainsOf(timeline(['1m', 'drain a --timeout=2m']), node('a'), budget, deployment('web', 1));
    expect(drains).toMatchObject([{ seconds: 120, finished: false }]);
  });

  test('waits on a dead node, unless it is told how long', () => {
    const drainOf = (flags) =>
      drainsOf(timeline(['1s', 'fail a'], ['1m', `drain a --force ${flags}`]), node('a'), pod('web'))[0];
    expect(drainOf('')).toMatchObject({ finished: false, blockedBy: [expect.stringContaining('does not respond')] });
    expect(drainOf('--skip-wait-for-delete-timeout=10')).toMatchObject({ finished: true, seconds: 40 });
  });

  test('that is refused is unfinished, and says which flag it needs', () => {
    const drains = drainsOf(timeline(['1m', 'drain a']), node('a'), pod('web'));
    expect(drains).toMatchObject([{ seconds: 0, finished: false, blockedBy: [expect.stringContaining('--force')] }]);
  });
});

describe('env', () => {
  function web(mode, replicas = 1) {
    const manifest = deployment('web', replicas);
    manifest.spec.template.spec.containers[0].env = [{ name: 'MODE', value: mode }];
    return manifest;
  }
  const strategic = (env) =>
    `patch deploy web -p '${JSON.stringify({ spec: { template: { spec: { containers: [{ name: 'main', env }] } } } })}'`;
  const json = (op, path) =>
    `patch deploy web --type=json -p '[{"op":"${op}","path":"/spec/template/spec/containers/0/${path}","value":"b"}]'`;

  test.each([
    [strategic([{ name: 'MODE', value: 'b' }]), 2],
    [strategic([{ name: 'MODE', $patch: 'delete' }]), 2],
    [strategic(null), 2],
    [json('replace', 'env/0/value'), 2],
    [json('remove', 'env/0'), 2],
    ['apply -f changed.yaml', 2],
    ['apply -f scaled.yaml', 1],
    [`patch deploy web -p '{"spec":{"replicas":2}}'`, 1],
  ])('%s, twice, leaves %i ReplicaSets', async (command, replicaSets) => {
    const run = await playFiles({
      'main.yaml': [timeline(['1s', command], ['2s', command]), node('a'), web('a')],
      'changed.yaml': web('b'),
      'scaled.yaml': web('a', 2),
    });
    expect([run.at('1m').list('ReplicaSet').length, run.warnings]).toEqual([replicaSets, []]);
  });
});
