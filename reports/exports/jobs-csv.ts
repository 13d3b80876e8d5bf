import type { Observer } from '../../sim/cluster/events.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { NO_INDEX } from '../../sim/model/scenario.ts';
import { causeKey, mainCause } from '../causes.ts';
import { CsvWriter, csvFile, encodeCells } from '../csv.ts';
import type { Collector } from '../metrics/collector.ts';
import { admissionWaitOf, stateOf } from '../metrics/job-metrics.ts';
import type { Write } from '../results-folder.ts';

const COLUMNS = [
  ...['name', 'kind', 'namespace', 'queue', 'class', 'priority', 'cluster', 'state', 'pods'],
  ...['submit', 'start', 'end', 'duration', 'wait', 'totalWait', 'admissionWait', 'recordedWait', 'mainCause'],
];

export const JOBS_FILE = csvFile('jobs.csv', COLUMNS);

/** A row for each job, written as it ends. */
export class JobsCsv implements Observer {
  readonly #collector: Collector;
  readonly #csv: CsvWriter;
  /** By group. */
  readonly #groupCells: Uint8Array[] = [];

  constructor(collector: Collector, write: Write) {
    this.#collector = collector;
    this.#csv = new CsvWriter(write, COLUMNS);
  }

  jobEnded(job: JobRecord): void {
    const { simulation, jobs } = this.#collector;
    const { now } = simulation.engine;
    const csv = this.#csv;
    const group = jobs.groups.of(job);
    const { kind, metadata } = job.template.manifest;
    const wait = job.outcome === 'rejected' ? Number.NaN : job.wait(now);
    const cause = wait > 0 ? mainCause(job.waits(now)) : undefined;
    this.#groupCells[group.id] ??= encodeCells(
      group.namespace,
      group.queue,
      group.class,
      group.priority,
      group.cluster,
    );
    if (job.givenName === undefined && job.index !== NO_INDEX) csv.numbered(metadata.name, job.index);
    else csv.text(job.name);
    csv.word(kind);
    csv.cells(this.#groupCells[group.id]);
    csv.word(stateOf(job));
    csv.count(job.size);
    csv.millionths(job.submittedAt);
    csv.millionths(job.startedAt);
    csv.millionths(job.outcome ? now : Number.NaN);
    csv.millionths(job.duration);
    csv.millionths(wait);
    csv.millionths(wait >= 0 ? job.totalWait(now) : wait);
    csv.millionths(admissionWaitOf(job, now));
    csv.millionths(job.recordedWait);
    csv.word(cause === undefined ? '' : causeKey(cause, simulation.cluster.resources.names));
    csv.endRow();
  }

  finish(): void {
    this.#csv.flush();
  }
}
