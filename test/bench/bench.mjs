// Prints each benchmark's whole-process CPU time as a multiple of bare-loop.mjs, measured in the same run.
// Usage: npm run bench -- [--runs N] [--seed N] [--stress] [NAME...]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { STRESS } from './stress.mjs';

const here = (file) => path.join(import.meta.dirname, file);
const main = process.env.KUBECAST_MAIN ?? here('../../dist/cli/main.js');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'kubecast-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

const run = (name, ...flags) => ['run', here(`${name}.yaml`), '-o', 'json', ...flags];
const SUITE = {
  steady: { ratio: 3, mib: 400, args: () => run('steady') },
  'steady-out': { ratio: 7, mib: 500, args: () => run('steady', '--out', path.join(scratch, 'out')) },
  varied: { ratio: 6, mib: 400, args: () => run('varied') },
  backlog: { ratio: 4, mib: 400, args: () => run('backlog') },
  constrained: { ratio: 8, mib: 500, args: () => run('constrained') },
  queues: { ratio: 8, mib: 500, args: () => run('queues') },
  topology: { ratio: 10, mib: 500, args: () => run('topology') },
};

function measure(args) {
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--require', here('usage.cjs'), ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${output[2]}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
  const pods = /"pods": ?\{\s*"created": ?(\d+)/.exec(output[1])?.[1];
  return {
    cpu: (userCPUTime + systemCPUTime) / 1e6,
    wall: (performance.now() - started) / 1e3,
    mib: maxRSS / 1024,
    pods,
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    seed: { type: 'string', default: '1' },
    stress: { type: 'boolean' },
  },
});
const benchmarks = { ...SUITE, ...STRESS };
const names = positionals.length > 0 ? positionals : Object.keys(values.stress ? STRESS : SUITE);
const median = (runs) => runs.toSorted((a, b) => a.cpu - b.cpu)[runs.length >> 1];
const print = (name, ...cells) => console.log(name.padEnd(20) + cells.map((cell) => `${cell}`.padStart(10)).join(''));

console.log(
  `Node ${process.version}, ${os.availableParallelism()} cores, ${os.cpus()[0].model}; median of ${values.runs}\n`,
);
print('benchmark', 'CPU s', 'wall s', 'bare s', 'ratio', 'at most', 'MiB', 'at most', 'µs/pod');
for (const name of names) {
  if (!benchmarks[name]) throw new Error(`no benchmark ${name}: there are ${Object.keys(benchmarks).join(', ')}`);
  const { ratio, mib, args } = benchmarks[name];
  const command = [main, ...args(scratch), '--seed', values.seed];
  const pairs = Array.from({ length: values.runs }, () => [measure([here('bare-loop.mjs')]), measure(command)]);
  const [bare, ours] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  const times = [ours.cpu, ours.wall, bare.cpu, ours.cpu / bare.cpu].map((figure) => figure.toFixed(2));
  const perPod = ours.pods > 1000 ? ((ours.cpu * 1e6) / ours.pods).toFixed(1) : '';
  const isOver = ours.cpu / bare.cpu > ratio || ours.mib > mib;
  print(name, ...times, ratio ?? '', ours.mib.toFixed(0), mib ?? '', perPod, isOver ? 'OVER' : '');
  if (isOver) process.exitCode = 1;
}
