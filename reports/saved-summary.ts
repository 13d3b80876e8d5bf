import fs from 'node:fs';
import path from 'node:path';
import { type ResultKind, ResultsError, reasonOf } from './results-folder.ts';
import { SCHEMA_VERSION, type Summary } from './summary.ts';

export const SUMMARY_FILE: ResultKind = { name: 'summary.json', begins: '{\n  "generator": "kubecast",\n' };

export function renderJson(summary: Summary): string {
  // JSON escapes only the lower control characters, and a terminal obeys the upper ones too.
  const escaped = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(summary, null, 2).replace(/[\x7f-\x9f]/g, escaped)}\n`;
}

/** Whether the path is a folder that `--out` wrote. */
export function isResultsFolder(folder: string): boolean {
  return fs.existsSync(path.join(folder, SUMMARY_FILE.name));
}

/** Reads a folder that `--out` wrote, or a saved `-o json`. */
export function readSummary(source: string): Summary {
  const file = isResultsFolder(source) ? path.join(source, SUMMARY_FILE.name) : source;
  return checkedSummary(readJson(file), file);
}

/** The caller checks whether it is what it claims to be. */
export function readJson<Claimed>(file: string): Partial<Claimed> | null {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8').trimStart());
  } catch (cause) {
    throw new ResultsError(`cannot read ${file}: ${reasonOf(cause)}`, { cause });
  }
}

export function checkedSummary(summary: Partial<Summary> | null, file: string): Summary {
  if (summary && summary.schemaVersion !== undefined && summary.schemaVersion !== SCHEMA_VERSION) {
    throw new ResultsError(
      `${file} has schemaVersion ${summary.schemaVersion}, and this kubecast reads ${SCHEMA_VERSION}: run its scenario again`,
    );
  }
  if (!isSummary(summary))
    throw new ResultsError(`${file} is not a kubecast summary: make one with kubecast run --out`);
  return summary;
}

function isSummary(summary: Partial<Summary> | null): summary is Summary {
  const parts = [summary?.jobs, summary?.wait, summary?.by, summary?.services, summary?.drains];
  return summary?.generator === 'kubecast' && parts.every((part) => typeof part === 'object' && part !== null);
}
