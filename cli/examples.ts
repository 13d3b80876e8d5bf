import { constants, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { InputError } from '../scenarios/input-error.ts';
import { suggest } from '../scenarios/nearest-name.ts';
import { defineCommand } from './command.ts';

const FOLDER = path.join(createRequire(import.meta.url).resolve('kubecast/package.json'), '../scenarios/examples');

const textOf = (file: string) => readFileSync(path.join(FOLDER, file), 'utf8');

function list(names: string[]): void {
  const width = Math.max(...names.map((name) => name.length));
  for (const name of names) console.log(`${name.padEnd(width)}  ${/^# *(.*)/.exec(textOf(`${name}.yaml`))?.[1] ?? ''}`);
  console.log('\nCopy one into this folder with: kubecast examples NAME');
}

/** An example comes with the files that it names, such as its trace, or the scenario that it is an overlay for. */
function filesOf(example: string): Set<string> {
  const entries = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' });
  const all = entries.filter((entry) => path.extname(entry)).map((file) => file.replaceAll(path.sep, '/'));
  const files = new Set([example]);
  for (const file of files)
    for (const word of textOf(file).split(/[^\w./-]+|\.(?!\w)/)) if (all.includes(word)) files.add(word);
  return files;
}

function copy(files: Set<string>, folder: string): void {
  const [example] = files;
  const isEdited = (file: string) => readFileSync(path.join(folder, file), 'utf8') !== textOf(file);
  if (existsSync(path.join(folder, example)) && isEdited(example))
    throw new InputError({
      file: path.join(folder, example),
      message: 'already exists',
      remedy: 'move it, or name another folder',
    });
  for (const file of files) {
    const target = path.join(folder, file);
    const exists = existsSync(target);
    mkdirSync(path.dirname(target), { recursive: true });
    if (!exists) copyFileSync(path.join(FOLDER, file), target, constants.COPYFILE_EXCL);
    console.log(exists ? `Kept ${target}, which was already there` : `Wrote ${target}`);
  }
}

export default defineCommand(
  (parser) =>
    parser
      .positional('name', { type: 'string', describe: 'The example to copy out' })
      .positional('folder', { type: 'string', default: '.', describe: 'Where to put it' }),
  ({ name, folder }) => {
    // Subfolders hold the parts that are no examples by themselves.
    const files = readdirSync(FOLDER).filter((file) => file.endsWith('.yaml'));
    const names = files.sort().map((file) => path.basename(file, '.yaml'));
    const wanted = name?.replace(/\.yaml$/, '');
    if (wanted === undefined) list(names);
    else if (names.includes(wanted)) copy(filesOf(`${wanted}.yaml`), folder);
    else throw new InputError({ message: `there is no example "${name}"`, remedy: suggest(wanted, names) });
  },
);
