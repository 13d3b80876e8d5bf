import fs from 'node:fs';
import path from 'node:path';
import { dump } from 'js-yaml';
import type { Argv } from 'yargs';
import type { Verdict } from '../reports/assertions.ts';
import { formatValues } from '../reports/studies/figures.ts';
import type { Sweep } from '../reports/studies/results.ts';
import { StudyFiles } from '../reports/studies/study-files.ts';
import { errorsOf, presentSweep, SWEEP_COLUMNS, sweepCsv } from '../reports/studies/sweep-report.ts';
import { listed } from '../reports/text.ts';
import { InputError, type Inputs, readInputs } from '../scenarios/load.ts';
import { isFolder, isManifestFile } from '../scenarios/read/files.ts';
import { ValueError } from '../sim/model/value-error.ts';
import { indexedJobOf } from '../studies/sweep/indexed-job.ts';
import { type Shard, sweep } from '../studies/sweep/sweep.ts';
import { defineCommand } from './command.ts';
import { outFlag } from './output.ts';
import { pathsOf, repeatable, single } from './scenario-flags.ts';
import {
  positiveNumber,
  printNote,
  printStudy,
  printWarningsOf,
  runStudy,
  SCALE_QUOTA_FLAG,
  studyFlags,
} from './study.ts';

const ON_KUBERNETES = 'On Kubernetes:';
const DEFAULT_SHARDS = 4;
/** The flags that a pod of the Job is given as they were typed. */
const PASSED_ON = [
  'namespace',
  'overlay',
  'set',
  'seed',
  'until',
  'ignore-unsupported',
  'seeds',
  'plugin',
  'vary',
  'each',
  'scale-quota',
  'out',
] as const;

/** Shard N of N is shard 0, so that counting from 0 and from 1 both cover all the runs. */
function shardOf(text: string): Shard {
  const [, index, count] = (/^(\d{1,6})\/(\d{1,6})$/.exec(text) ?? []).map(Number);
  if (!(count > 0 && index <= count))
    throw new ValueError(`"${text}" is not a shard: write I/N, as in 0/4 for the first of four`);
  return { index: index % count, count };
}

function flags(parser: Argv) {
  const group = ON_KUBERNETES;
  return studyFlags(parser, 1)
    .options({
      vary: repeatable('PATH=V1,V2 or PATH=LOW..HIGH:STEP. Every combination is run'),
      each: single(
        'each',
        'A folder in which each file or subfolder is a scenario, to which the files are added',
        String,
      ),
      'scale-quota': SCALE_QUOTA_FLAG,
      out: outFlag('Save runs here as they finish, resume from it, and write sweep.csv, sweep.json and sweep.html'),
      shard: { ...single('shard', 'I/N: do every Nth run into --out. Count from 0 or from 1', shardOf), group },
      'emit-job': { type: 'boolean', describe: 'Print an Indexed Job that does the shards', group },
      shards: {
        ...single('shards', `How many pods, of --workers cores each [default: ${DEFAULT_SHARDS}]`, positiveNumber),
        group,
      },
      image: { ...single('image', 'The image of kubecast [default: kubecast]', String), group },
      claim: {
        ...single('claim', 'A PersistentVolumeClaim with the files, writable by every pod [default: kubecast]', String),
        group,
      },
      queue: { ...single('queue', 'A Kueue LocalQueue for the Job', String), group },
    })
    .example('$0 cluster.yaml --vary NodePool/gpu.spec.count=32,48,64 --seeds 5 --out grid', '')
    .example('$0 scenarios/', 'Run each scenario in a folder');
}

type SweepArguments = Awaited<ReturnType<typeof flags>['argv']>;

/** A folder by itself, with nothing to vary, is a folder of scenarios. */
async function scenariosOf(args: SweepArguments): Promise<Inputs | Map<string, Inputs>> {
  const paths = pathsOf(args);
  const options = { overlays: args.overlay };
  const isLoneFolder = args.each === undefined && !args.vary && paths.length === 1 && isFolder(paths[0]);
  const folder = isLoneFolder ? paths.pop() : args.each;
  if (folder === undefined) return readInputs(paths, options);
  const scenarios = new Map<string, Inputs>();
  for (const name of isFolder(folder) ? fs.readdirSync(folder).sort() : []) {
    const own = path.join(folder, name);
    const isScenario = isFolder(own) ? fs.readdirSync(own).some(isManifestFile) : isManifestFile(name);
    const isOutput = args.out !== undefined && path.resolve(own) === path.resolve(args.out);
    if (isScenario && !isOutput) scenarios.set(name, await readInputs([...paths, own], options));
  }
  if (scenarios.size === 0)
    throw new InputError({ file: folder, message: 'holds no scenarios', remedy: 'name a folder of .yaml files' });
  return scenarios;
}

function jobOf(args: SweepArguments): object {
  const { shards = DEFAULT_SHARDS, image = 'kubecast', claim = 'kubecast', workers: cpus = 1, queue } = args;
  const paths = pathsOf(args);
  const missing = paths.find((file) => !fs.existsSync(file));
  if (paths.length === 0 || missing !== undefined)
    throw new InputError({
      file: missing,
      message: 'the Job needs files on its volume',
      remedy: 'run this in a folder that is laid out as the volume is',
    });
  const passed = PASSED_ON.flatMap((flag) => [args[flag] ?? []].flat().map((value) => `--${flag}=${value}`));
  const files = paths.map((file) => `--filename=${file}`);
  return indexedJobOf({ args: ['sweep', ...files, ...passed], shards, image, claim, cpus, queue });
}

function verdictsOf({ points }: Sweep): Verdict[] {
  return points.flatMap(({ values, failures = [] }) =>
    failures.length > 0 ? { assertion: formatValues(values) || 'sweep', passed: false, message: listed(failures) } : [],
  );
}

export default defineCommand(flags, async (args) => {
  const { vary, out, shard, scaleQuota } = args;
  if ((shard || args.emitJob) && out === undefined)
    throw new InputError({
      file: shard ? '--shard' : '--emit-job',
      message: 'shards meet in a shared folder',
      remedy: 'add --out DIR',
    });
  if (args.emitJob) {
    process.stdout.write(
      args.output === 'json' ? `${JSON.stringify(jobOf(args), null, 2)}\n` : dump(jobOf(args), { lineWidth: -1 }),
    );
    return;
  }
  const scenarios = await scenariosOf(args);
  const files = out === undefined || shard ? undefined : new StudyFiles(out, 'sweep', SWEEP_COLUMNS);
  const result = await runStudy(args, (options) =>
    sweep(scenarios, { ...options, vary, out, shard, scaleQuota, onNote: printNote }),
  );
  if (!result) {
    if (out !== undefined) printNote(`Stopped. Finished runs are saved in ${out}, and the same command resumes.`);
    return;
  }
  const presentation = presentSweep(result);
  const verdicts = verdictsOf(result);
  files?.write(result, presentation, verdicts, sweepCsv(result));
  const errors = errorsOf(result.runs);
  if (errors.length > 0) process.exitCode = 1;
  if (args.output === 'json' || !process.stdout.isTTY) errors.forEach(printNote);
  printWarningsOf(result.runs.map(({ summary }) => summary));
  await printStudy(args.output, result, presentation, verdicts);
});
