import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderWith, node, pod, podSpec, yaml } from '../scenarios/input.ts';

const MAIN = path.resolve('dist/cli/main.js');
const kubecast = (args, options = {}) => spawnSync(process.execPath, [MAIN, ...args], { encoding: 'utf8', ...options });

describe('validate', () => {
  test.each([[['-']], [['-f', '-']]])('reads standard input from %j', (args) => {
    const result = kubecast(['validate', ...args], { input: yaml(node('a'), pod('p', podSpec({ memory: '400m' }))) });
    expect(result).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^warning: \(standard input\):3: Pod\/p/),
    });
  });

  test('exits 2 with one line for each error', () => {
    const { status, stderr, stdout } = kubecast(['validate', '-'], {
      input: yaml(node('a', { cpu: 'x' }), node('b', { cpu: 'y' })),
    });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^error: .*:1: Node\/a.*\nerror: .*:3: Node\/b.*\n$/);
  });

  test('a bare --ignore-unsupported does not take the file after it', () => {
    const folder = folderWith({ 'flow.yaml': { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow' } });
    expect(kubecast(['validate', '--ignore-unsupported', folder]).status).toBe(0);
  });
});

test('without arguments it lists the commands', () => {
  expect(kubecast([])).toMatchObject({ status: 0, stdout: expect.stringContaining('kubecast examples') });
});

test.each([
  [['get', 'pods'], /no input; write -f FILE/],
  [['valdate'], /Did you mean validate/],
  [['validate', '--sed', '1'], /Unknown argument: sed/],
  [['validate', '-', '--until', 'soon'], /--until: "soon" is not a duration/],
])('bad usage exits 2 with one line: %j', (args, wanted) => {
  const { status, stderr } = kubecast(args);
  expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringMatching(wanted)]]);
});

test.runIf(fs.existsSync('/dev/full'))('a full disk is an error without a stack trace', () => {
  const full = fs.openSync('/dev/full', 'w');
  const { status, stderr } = kubecast(['examples'], { stdio: ['ignore', full, 'pipe'] });
  fs.closeSync(full);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^error: cannot write the output.*\n$/)]);
});

test('compare says when saved results have fewer seeds than were asked for', () => {
  const cwd = folderWith({ 'cluster.yaml': yaml(node('a'), pod('p')) });
  kubecast(['run', 'cluster.yaml', '--out', 'saved'], { cwd });
  const { status, stderr } = kubecast(['compare', 'saved', 'cluster.yaml', '--seeds', '3'], { cwd });
  expect([status, stderr]).toEqual([0, expect.stringContaining('saved results have only 1 seed')]);
});

describe('examples', () => {
  test('lists each by its question', () => {
    const { stdout } = kubecast(['examples']);
    expect(stdout).toMatch(/^quota-surprise +Why is a pod/m);
    expect(stdout).not.toMatch(/^multikueue-worker/m);
  });

  test('copies one out with the files that it needs, and overwrites nothing', () => {
    const cwd = folderWith({});
    expect(kubecast(['examples', 'fair-sharing'], { cwd }).status).toBe(0);
    expect(fs.readdirSync(cwd)).toEqual(expect.arrayContaining(['fair-sharing.yaml', 'shared-cluster.yaml']));
    fs.writeFileSync(`${cwd}/fair-sharing.yaml`, 'mine');
    expect(kubecast(['examples', 'fair-sharing'], { cwd }).status).toBe(2);
    expect(fs.readFileSync(`${cwd}/fair-sharing.yaml`, 'utf8')).toBe('mine');
  });
});
