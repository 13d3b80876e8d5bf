import fs from 'node:fs';
import path from 'node:path';
import type { Verdict } from '../assertions.ts';
import { PAGE_BEGINS } from '../page/page.ts';
import { type ResultKind, ResultsError, ResultsFolder } from '../results-folder.ts';
import { checkedSummary, readJson, SUMMARY_FILE } from '../saved-summary.ts';
import type { Summary } from '../summary.ts';
import { type Presentation, presentAsPage } from './presentation.ts';
import type { Sweep } from './results.ts';

/** A result as indented JSON, in pieces, as the runs of a large sweep do not fit in one string. */
export function* jsonPieces(result: object): Generator<string> {
  const indented = (value: unknown, depth: number) =>
    JSON.stringify(value, null, 2).replaceAll('\n', `\n${'  '.repeat(depth)}`);
  for (const [place, [key, value]] of Object.entries(result).entries()) {
    yield `${place ? ',' : '{'}\n  "${key}": `;
    if (!Array.isArray(value) || value.length === 0) yield indented(value, 1);
    else {
      for (const [index, item] of value.entries()) yield `${index ? ',' : '['}\n    ${indented(item, 2)}`;
      yield '\n  ]';
    }
  }
  yield '\n}\n';
}

/** A study's `NAME.json` and `NAME.html`, and a CSV file if it has one. Names that are taken are refused at once. */
export class StudyFiles {
  readonly #directory: string;
  readonly #kinds: ResultKind[];

  constructor(directory: string, name: string, csvColumns?: readonly string[]) {
    this.#directory = directory;
    this.#kinds = [
      { name: `${name}.json`, begins: SUMMARY_FILE.begins },
      { name: `${name}.html`, begins: PAGE_BEGINS },
      ...(csvColumns ? [{ name: `${name}.csv`, begins: csvColumns.join() }] : []),
    ];
    this.#draft(() => {});
  }

  write(result: object, presentation: Presentation, verdicts: readonly Verdict[], csv = ''): void {
    this.#draft(([json, page, table], folder) => {
      for (const piece of jsonPieces(result)) json(piece);
      page(presentAsPage(presentation, verdicts));
      table?.(csv);
      folder.commit();
    });
  }

  #draft(fill: (writers: ((content: string) => void)[], folder: ResultsFolder) => void): void {
    const folder = new ResultsFolder(this.#directory, this.#kinds);
    try {
      fill(
        this.#kinds.map((kind) => folder.open(kind)),
        folder,
      );
    } finally {
      folder.discard();
    }
  }
}

/** The summaries of a saved sweep of one point, a seed each; undefined if the folder holds no sweep. */
export function readSweptSummaries(folder: string): Summary[] | undefined {
  const file = path.join(folder, 'sweep.json');
  if (!fs.existsSync(file)) return undefined;
  const sweep = readJson<Sweep>(file);
  if (sweep?.points?.length !== 1 || !Array.isArray(sweep.runs))
    throw new ResultsError(
      `${file} is not a sweep of one point: save one with kubecast sweep FILE --seeds N --out DIR`,
    );
  return sweep.runs.map((run) => checkedSummary(run?.summary, file));
}
