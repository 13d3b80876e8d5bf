import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { arrivals, pod, pool, settings, temporaryFolder, yamlOf } from '../reports/scenarios.ts';

const RUN = [path.resolve('dist/cli/main.js'), 'run', '-'];
const input = yamlOf([settings(), pool(1), pod('a'), pod('b')]);

const run = (args, options = {}) =>
  spawnSync(process.execPath, [...RUN, ...args], { input, encoding: 'utf8', ...options });

test('prints the summary without colour into a pipe', () => {
  const { status, stdout, stderr } = run(['--assert', 'wait.max <= 1m']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toContain('Jobs waited 30s on average (p95 1m), for a node with free cpu (100%).');
  expect(stdout).toContain('PASS wait.max <= 1m: wait.max is 1m');
  expect(stdout).not.toContain('\u001b');
});

test('a failed assertion exits 1 and leaves the JSON whole', () => {
  const { status, stdout, stderr } = run(['-o', 'json', '--assert', 'wait.max < 1m']);
  expect({ status, stderr }).toEqual({ status: 1, stderr: 'FAIL wait.max < 1m: wait.max is 1m\n' });
  expect(JSON.parse(stdout).wait.max).toBe(60);
});

test.each([
  ['markdown', '| Wait | 30s | 0s | 1m | 1m | 1m |'],
  ['prometheus', 'scheduler_pod_scheduling_sli_duration_seconds_sum 60'],
])('prints %s', (format, line) => {
  expect(run(['-o', format]).stdout.split('\n')).toContain(line);
});

test.each([
  [['--assert', 'wait.p97 < 1m'], 'matches nothing'],
  [['-o', 'xml'], 'use one of text, json'],
  [['--detail'], 'add --out DIR'],
  [['--plugin', 'missing.mjs'], 'missing.mjs'],
])('%j exits 2', (args, message) => {
  expect(run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a bad assertion is refused before the scenario is even read', () => {
  expect(run(['--assert', 'wait.p97 < 1m'], { input: '{' }).stderr).toContain('wait.p97 matches nothing');
});

test('--plugin gives the scheduler a policy', () => {
  const file = path.join(temporaryFolder(), 'shortest.mjs');
  fs.writeFileSync(file, "export default { name: 'Shortest', queueSort: (a, b) => a.duration - b.duration };");
  const profiles = [{ plugins: { queueSort: { enabled: [{ name: 'Shortest' }], disabled: [{ name: '*' }] } } }];
  const scheduler = { apiVersion: 'kubescheduler.config.k8s.io/v1', kind: 'KubeSchedulerConfiguration', profiles };
  const objects = [settings(), scheduler, pool(1), pod('first'), pod('long', { duration: '1h' }), pod('short')];
  expect(JSON.parse(run(['--plugin', file, '-o', 'json'], { input: yamlOf(objects) }).stdout).wait.max).toBe(120);
});

test.runIf(fs.existsSync('/dev/full'))('a full disk ends with a message', () => {
  const full = fs.openSync('/dev/full', 'w');
  const { status, stderr } = run([], { stdio: ['pipe', full, 'pipe'] });
  fs.closeSync(full);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(/^error: .*no space left.*\n$/) });
});

test('a closed pipe ends quietly, with the verdict', async () => {
  const child = spawn(process.execPath, [...RUN, '-o', 'json', '--assert', 'wait.max < 1m']);
  child.stdout.destroy();
  child.stdin.end(input);
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  expect({ status, stderr: stderr.join('') }).toEqual({ status: 1, stderr: 'FAIL wait.max < 1m: wait.max is 1m\n' });
});

test('Ctrl-C stops a run and leaves no partial files', async () => {
  const out = temporaryFolder();
  const child = spawn(process.execPath, [...RUN, '--out', out]);
  child.stdin.end(yamlOf([settings(), pool(9), arrivals('work', '10s', 10_000_000, pod(''))]));
  await vi.waitUntil(() => fs.readdirSync(out).length > 0, { timeout: 30_000 });
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([130, null]);
  expect(fs.readdirSync(out)).toEqual([]);
});
