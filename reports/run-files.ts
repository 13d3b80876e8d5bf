import type { Observer } from '../sim/cluster/events.ts';
import { CsvWriter } from './csv.ts';
import { EVENT_COLUMNS, EVENTS_FILE, writeEvents } from './exports/events-csv.ts';
import { JOBS_FILE, JobsCsv } from './exports/jobs-csv.ts';
import { PerfettoTrace, TRACE_FILE } from './exports/perfetto.ts';
import { POD_COLUMNS, PODS_FILE, PodsCsv } from './exports/pods-csv.ts';
import { PROMETHEUS_FILE, PrometheusMetrics } from './exports/prometheus.ts';
import { renderTimelineCsv, TIMELINE_FILE } from './exports/timeline-csv.ts';
import { MARKDOWN_BEGINS, renderMarkdown } from './markdown.ts';
import type { Collector } from './metrics/collector.ts';
import { PAGE_BEGINS } from './page/page.ts';
import { renderReport } from './report/report.ts';
import { type ResultKind, ResultsFolder } from './results-folder.ts';
import { renderJson, SUMMARY_FILE } from './saved-summary.ts';
import type { Summary } from './summary.ts';
import { Timeline } from './timeline.ts';
import { WaitDetails } from './wait-details.ts';

const REPORT_FILE = { name: 'report.html', begins: PAGE_BEGINS };
const MARKDOWN_FILE = { name: 'summary.md', begins: MARKDOWN_BEGINS };
const FILES = [
  ...[SUMMARY_FILE, JOBS_FILE, TIMELINE_FILE, REPORT_FILE, MARKDOWN_FILE, PROMETHEUS_FILE],
  ...[PODS_FILE, EVENTS_FILE, TRACE_FILE],
];

/** The files that one run writes under `--out`. The long ones are written as it goes. */
export class RunFiles {
  readonly timeline: Timeline;
  readonly #folder: ResultsFolder;
  readonly #collector: Collector;
  /** They are also given the jobs that outlive the run. */
  readonly #jobWatchers: Observer[] = [];
  readonly #finishers: ((summary: Summary) => void)[] = [];

  constructor(directory: string, collector: Collector) {
    this.#folder = new ResultsFolder(directory, FILES);
    this.#collector = collector;
    this.timeline = new Timeline(collector);
  }

  /** Call it before the run starts. */
  open(detail: boolean): void {
    const collector = this.#collector;
    const { timeline } = this;
    const prometheus = new PrometheusMetrics(collector.simulation);
    const waits = new WaitDetails(collector);
    const jobs = new JobsCsv(collector, this.#folder.open(JOBS_FILE));
    this.#jobWatchers.push(jobs, waits);
    this.#finishers.push(() => jobs.finish());
    this.#renderAtEnd(SUMMARY_FILE, renderJson);
    this.#renderAtEnd(MARKDOWN_FILE, renderMarkdown);
    this.#renderAtEnd(PROMETHEUS_FILE, () => prometheus.render());
    this.#renderAtEnd(TIMELINE_FILE, () => renderTimelineCsv(timeline.samples, collector.capacity.resources));
    this.#renderAtEnd(REPORT_FILE, (summary) =>
      renderReport({ summary, collector, samples: timeline.samples, queues: timeline.queues, waits }),
    );
    if (detail) this.#openDetail();
    for (const watcher of this.#jobWatchers) collector.simulation.cluster.watch(watcher);
  }

  commit(summary: Summary): void {
    this.timeline.finish();
    for (const job of this.#collector.simulation.jobs.live())
      for (const watcher of this.#jobWatchers) watcher.jobEnded?.(job);
    for (const finish of this.#finishers) finish(summary);
    this.#folder.commit();
  }

  discard(): void {
    this.#folder.discard();
  }

  #renderAtEnd(file: ResultKind, render: (summary: Summary) => string): void {
    const write = this.#folder.open(file);
    this.#finishers.push((summary) => write(render(summary)));
  }

  #openDetail(): void {
    const pods = new CsvWriter(this.#folder.open(PODS_FILE), POD_COLUMNS);
    const events = new CsvWriter(this.#folder.open(EVENTS_FILE), EVENT_COLUMNS);
    const trace = new PerfettoTrace(this.#collector.simulation, this.#folder.open(TRACE_FILE));
    for (const metrics of this.#collector.pods) {
      const rows = new PodsCsv(metrics, pods);
      metrics.cluster.watch(rows);
      writeEvents(metrics.cluster, events);
      this.#finishers.push(() => rows.finish());
    }
    this.#jobWatchers.push(trace);
    this.#finishers.push(
      () => pods.flush(),
      () => events.flush(),
      () => trace.finish(),
    );
  }
}
