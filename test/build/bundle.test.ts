import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import * as source from '../../index.ts';

const EXAMPLES = fs.readdirSync('scenarios/examples').filter((file) => file.endsWith('.yaml'));
const PLUGIN = 'scenarios/examples/shortest-first.mjs';

async function summaryOf({ loadPlugins, loadScenario, run }, file) {
  const plugins = await loadPlugins([PLUGIN]);
  return JSON.stringify(await run(await loadScenario([file], { until: '6h', plugins }), { plugins }));
}

// The other tests run the source, which the build rewrites.
test.each(EXAMPLES)('the built command line and library agree with the source on %s', async (example) => {
  const file = `scenarios/examples/${example}`;
  const want = await summaryOf(source, file);
  const command = ['dist/cli/main.js', 'run', file, '--until', '6h', '--plugin', PLUGIN, '-o', 'json'];
  expect(JSON.parse(execFileSync(process.execPath, command, { stdio: 'pipe' }))).toEqual(JSON.parse(want));
  expect(await summaryOf(await import('../../dist/index.js'), file)).toBe(want);
});

test('the compiled code is named after the build of Node that wrote it, so that no other loads it', () => {
  expect(fs.readdirSync('dist/cli').filter((file) => file.endsWith('.cache'))).toEqual([
    `program.cjs.${process.version}-${process.platform}-${process.arch}.cache`,
  ]);
});

test('V8 accepts the compiled code', () => {
  const [cache] = fs.readdirSync('dist/cli').filter((file) => file.endsWith('.cache'));
  const check = `new vm.Script(require('node:module').wrap(fs.readFileSync('program.cjs', 'utf8')), {
    cachedData: fs.readFileSync(process.argv[1]),
  }).cachedDataRejected`;
  expect(execFileSync(process.execPath, ['-p', check, cache], { cwd: 'dist/cli', encoding: 'utf8' })).toMatch(/^false/);
});
