import type { Document } from '../read/document.ts';
import { readCsv } from './formats/csv.ts';
import { readOpenb } from './formats/openb.ts';
import { readSacct } from './formats/sacct.ts';
import { readSwf } from './formats/swf.ts';
import { readWorkloads } from './formats/workloads.ts';
import { History } from './history.ts';
import type { ReadOptions } from './options.ts';

const LINE_FORMATS = { csv: readCsv, swf: readSwf, sacct: readSacct, openb: readOpenb };

export type Format = keyof typeof LINE_FORMATS | 'workloads';

/** The jobs of all the files, as one history. `documentsIn` reads a file of Kubernetes objects. */
export function readHistory(
  files: string[],
  format: Format,
  options: ReadOptions,
  documentsIn: (file: string) => Document[],
): History {
  const history = new History();
  if (format === 'workloads') readWorkloads(files.map(documentsIn), history);
  else for (const file of files) LINE_FORMATS[format](file, options, history);
  return history;
}
