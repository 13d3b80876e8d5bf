import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../reports/scenarios.ts';

const MAIN = path.resolve('dist/cli/main.js');
const EXAMPLES = 'scenarios/examples';

/** Runs each line in one new folder, and returns all that they print. A comment says which are meant to fail. */
function runAll(lines) {
  const cwd = temporaryFolder();
  return lines
    .map((line) => {
      const [command, comment = ''] = line.split(/\s+# /);
      const { status, stdout, stderr } = spawnSync(process.execPath, [MAIN, ...split(command).slice(1)], {
        cwd,
        encoding: 'utf8',
      });
      expect(status, `${line}\n${stderr}`).toBe(comment === 'exits 1' ? 1 : 0);
      return stdout;
    })
    .join('')
    .replace(/\s+/g, ' ');
}

test("the README's commands work as written", () => {
  const lines = fs.readFileSync('README.md', 'utf8').match(/^kubecast (?!simulates|is ).*/gm);
  expect(runAll(lines)).toMatch(/ simulated, .*NAME COHORT.*base vs fair/);
});

const guides = fs.readFileSync('docs/guides.md', 'utf8').replaceAll('\\\n', '').split('\n## ');

test.each([
  ['Should we turn on fair sharing?', /falls from \d+h\S* to \d+m\S* in vision and rises .* in research\./],
  ['How many nodes for 40% growth?', /Recorded wait.*The least that meets the targets/],
  ['Gating a quota change in CI', /Failed.*research\.wait\.p95 rises by \dh/],
])('the guide "%s" works as written', (title, finding) => {
  expect(runAll(guides.find((guide) => guide.startsWith(title)).match(/^kubecast .*/gm))).toMatch(finding);
});

const examples = fs.readdirSync(EXAMPLES).flatMap((file) => {
  if (!file.endsWith('.yaml')) return [];
  const [first] = fs.readFileSync(path.join(EXAMPLES, file), 'utf8').match(/(?<=^# +)kubecast .*/gm) ?? [];
  return first && !first.includes('shared-cluster') ? [[path.parse(file).name, first]] : [];
});

test.each(examples)('the example %s answers its first command', (name, command) => {
  expect(runAll([`kubecast examples ${name}`, command])).toMatch(/ simulated, | meets the targets|Name:/);
});
