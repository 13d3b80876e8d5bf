import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { ResultsError, writeResults } from '../../reports/results-folder.ts';
import { readSummary, renderJson, SUMMARY_FILE } from '../../reports/saved-summary.ts';
import type { Summary } from '../../reports/summary.ts';

export function digestOf(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 32);
}

/** The finished runs of sweeps in one folder, each under a key that stands for everything that went into it. */
export class SavedRuns {
  readonly #runs: string;
  readonly #shards: string;

  constructor(folder: string) {
    this.#runs = path.join(folder, 'runs');
    this.#shards = path.join(folder, 'shards');
    // A folder that cannot be written is refused before the work.
    writeResults(this.#runs, []);
  }

  has(key: string): boolean {
    return fs.existsSync(path.join(this.#runs, `${key}.json`));
  }

  /** A file that was damaged counts as not run. */
  read(key: string): Summary | undefined {
    const file = path.join(this.#runs, `${key}.json`);
    try {
      return this.has(key) ? readSummary(file) : undefined;
    } catch (error) {
      if (!(error instanceof ResultsError)) throw error;
      return undefined;
    }
  }

  /** The key in its name shows that the file is ours, whatever has become of its content. */
  save(key: string, summary: Summary): void {
    writeResults(this.#runs, [{ name: `${key}.json`, begins: '', content: renderJson(summary) }]);
  }

  /** Records that this sweep is being done in that many shards. */
  markSharded(sweepKey: string, shards: number): void {
    const content = `${SUMMARY_FILE.begins}  "shards": ${shards}\n}\n`;
    writeResults(this.#shards, [{ name: `${sweepKey}-${shards}.json`, begins: '', content }]);
  }

  shardsOf(sweepKey: string): number | undefined {
    const names = fs.existsSync(this.#shards) ? fs.readdirSync(this.#shards).sort() : [];
    const marker = names.findLast((name) => name.startsWith(`${sweepKey}-`));
    return marker === undefined ? undefined : Number.parseInt(marker.slice(sweepKey.length + 1), 10);
  }
}
