import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { expect, test, vi } from 'vitest';
import { inputsOf, loadPlugins, parseScenario, readInputs, summarize, sweep } from '../../index.ts';
import { presentAsPage } from '../../reports/studies/presentation.ts';
import { presentSweep } from '../../reports/studies/sweep-report.ts';
import { arrivals, pod, pool, settings, temporaryFolder, yamlOf } from '../reports/scenarios.ts';

const MAIN = path.resolve('dist/cli/main.js');
const COUNT = 'NodePool/pool.spec.count';
const scenario = (count = 200) =>
  yamlOf([settings(), pool(2), arrivals('work', 'exponential(40s)', count, pod('', { duration: 'exponential(1m)' }))]);
const GRID = ['a.yaml', '--vary', `${COUNT}=2,3,4`, '--seeds', '2'];

function workspace(text = scenario()) {
  const cwd = temporaryFolder();
  fs.writeFileSync(path.join(cwd, 'a.yaml'), text);
  const kubecast = (...args) => spawnSync(process.execPath, [MAIN, ...args], { cwd, encoding: 'utf8' });
  return { cwd, kubecast, read: (file) => fs.readFileSync(path.join(cwd, file), 'utf8') };
}

test('each run equals the same run alone, whatever the number of workers', () => {
  const { kubecast } = workspace();
  const [one, three] = ['1', '3'].map(
    (workers) => kubecast('sweep', ...GRID, '-o', 'json', '--workers', workers).stdout,
  );
  expect(one).toBe(three);
  const { runs, points } = JSON.parse(one);
  expect([runs.length, points.length]).toEqual([6, 3]);
  for (const { values, seed, summary } of runs)
    expect(summary).toEqual(summarize(parseScenario(scenario(), { seed, set: [`${COUNT}=${values[COUNT]}`] })));
});

test('one failed run loses no other', async () => {
  const { runs } = await sweep(inputsOf(scenario()), { vary: [`${COUNT}=2,many,3`], workers: 0 });
  expect(runs.map(({ summary }) => summary?.jobs.succeeded)).toEqual([200, undefined, 200]);
  expect(runs[1].error).toContain('expected a number');
  await expect(sweep(inputsOf(scenario()), { vary: ['NodePool/none.spec.count=1,2'], workers: 0 })).rejects.toThrow(
    'matches nothing',
  );
});

test('saved runs are reused until an input or a trace changes', async () => {
  const trace = { apiVersion: 'kubecast/v1', kind: 'Trace', metadata: { name: 'past' }, spec: { file: 'jobs.csv' } };
  const { cwd } = workspace();
  const ran = async (cpu, duration) => {
    fs.writeFileSync(path.join(cwd, 'a.yaml'), yamlOf([settings(), pool(1, { cpu }), trace]));
    fs.writeFileSync(path.join(cwd, 'jobs.csv'), `submit,duration,cpu\n0,${duration},1\n0,${duration},1\n`);
    const onProgress = vi.fn();
    const { runs } = await sweep(await readInputs([path.join(cwd, 'a.yaml')]), {
      out: path.join(cwd, 'out'),
      workers: 0,
      onProgress,
    });
    return [onProgress.mock.calls.length, runs[0].summary.makespan];
  };
  expect([await ran(1, 60), await ran(1, 60), await ran(2, 60), await ran(2, 90)]).toEqual([
    [1, 120],
    [0, 120],
    [1, 60],
    [1, 90],
  ]);
});

test('Ctrl-C keeps what has finished, and the same command resumes', async () => {
  const { cwd, kubecast } = workspace(scenario(20_000));
  const args = ['sweep', 'a.yaml', '--seeds', '40', '--workers', '1', '--out', 'out'];
  const child = spawn(process.execPath, [MAIN, ...args], { cwd });
  const saved = () => fs.readdirSync(path.join(cwd, 'out/runs')).filter((name) => name.endsWith('.json'));
  await vi.waitFor(() => expect(saved()).not.toEqual([]), { timeout: 60_000, interval: 10 });
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  const count = saved().length;
  expect(kubecast(...args)).toMatchObject({ status: 0, stderr: `${count} of 40 runs found saved\n` });
});

test('shards merge into the same files, and a missing one is named', () => {
  const { kubecast, read } = workspace();
  kubecast('sweep', ...GRID, '--out', 'whole');
  const job = load(kubecast('sweep', ...GRID, '--out', 'shared', '--emit-job', '--shards', '3').stdout);
  expect(job.spec).toMatchObject({ completionMode: 'Indexed', completions: 3 });
  for (const index of ['0', '2'])
    expect(
      kubecast(...job.spec.template.spec.containers[0].args.map((arg) => arg.replace('$(JOB_COMPLETION_INDEX)', index)))
        .status,
    ).toBe(0);
  expect(kubecast('sweep', ...GRID, '--out', 'shared').stderr).toContain('missing shard 1/3: doing 2 runs here');
  for (const file of ['sweep.csv', 'sweep.json', 'sweep.html'])
    expect(read(`shared/${file}`)).toBe(read(`whole/${file}`));
  expect(read('whole/sweep.csv').trim().split('\n')).toHaveLength(7);
});

test('a folder is a set of scenarios', () => {
  const { cwd, kubecast } = workspace();
  fs.writeFileSync(path.join(cwd, 'b.yaml'), scenario(50));
  const { runs } = JSON.parse(kubecast('sweep', '.', '-o', 'json').stdout);
  expect(runs.map(({ values, summary }) => [values.scenario, summary.jobs.submitted])).toEqual([
    ['a.yaml', 200],
    ['b.yaml', 50],
  ]);
});

test("a user's own file is never overwritten", () => {
  const { cwd, kubecast, read } = workspace();
  fs.writeFileSync(path.join(cwd, 'sweep.csv'), 'mine');
  expect([kubecast('sweep', ...GRID, '--out', '.').status, read('sweep.csv')]).toEqual([2, 'mine']);
});

test('compare takes the folders that run and sweep saved', () => {
  const { kubecast } = workspace();
  kubecast('sweep', 'a.yaml', '--seeds', '3', '--out', 'swept');
  kubecast('run', 'a.yaml', '--seed', '2', '--out', 'ran');
  expect(JSON.parse(kubecast('compare', 'swept', 'a.yaml', '-o', 'json').stdout).seeds).toEqual([1, 2, 3]);
  expect(
    JSON.parse(kubecast('compare', 'swept', 'ran', '-o', 'json').stdout).scenarios[1].delta['wait.mean'].mean,
  ).toBe(0);
});

test('a point with no nodes fails a target on allocation, and the page says that its jobs never ran', async () => {
  const options = { vary: [`${COUNT}=0,2`], assert: ['allocation.cpu > 10%'], workers: 0 };
  const result = await sweep(inputsOf(scenario()), options);
  expect(result.points.map(({ passed }) => passed)).toEqual([false, true]);
  expect(presentAsPage(presentSweep(result), [])).toContain('pool count=0: 200 jobs can never start');
});

test.each(['wiat.p95 < 1m', 'by.queue.none.wait.p95 < 1m'])('a sweep refuses %s', async (assertion) => {
  await expect(sweep(inputsOf(scenario()), { assert: [assertion], workers: 0 })).rejects.toThrow('matches nothing');
});

test("what a plugin throws is laid at the plugin's door", async () => {
  const file = path.join(temporaryFolder(), 'faulty.mjs');
  fs.writeFileSync(file, 'export default { name: "Faulty", score() { throw new Error("boom"); } };');
  const [plugin] = await loadPlugins([file]);
  expect(() => plugin.score()).toThrow('faulty.mjs: the plugin Faulty threw Error: boom');
});
