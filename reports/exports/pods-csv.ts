import type { Observer } from '../../sim/cluster/events.ts';
import { CPU, MEMORY } from '../../sim/cluster/resources.ts';
import { type CsvWriter, csvFile } from '../csv.ts';
import type { PodMetrics } from '../metrics/pod-metrics.ts';

export const POD_COLUMNS = [
  ...['name', 'namespace', 'job', 'cluster', 'node', 'state', 'reason', 'cpu', 'memory', 'gpu'],
  ...['created', 'schedulable', 'bound', 'started', 'stopped'],
];

export const PODS_FILE = csvFile('pods.csv', POD_COLUMNS);

/** A row for each of one cluster's pods, written as it stops. */
export class PodsCsv implements Observer {
  readonly #metrics: PodMetrics;
  readonly #csv: CsvWriter;

  constructor(metrics: PodMetrics, csv: CsvWriter) {
    this.#metrics = metrics;
    this.#csv = csv;
  }

  podStopped(pod: number): void {
    const { pods, nodes, spec } = this.#metrics.cluster;
    const csv = this.#csv;
    const { requests } = pods.shape[pod];
    const { disruption = '', reason = disruption } = pods.details(pod);
    csv.text(pods.name(pod));
    csv.word(pods.namespace(pod));
    const job = pods.job(pod);
    if (job) csv.text(job.name);
    else csv.word('');
    csv.word(spec.clusterName);
    csv.word(pods.boundAt(pod) >= 0 ? nodes.name[pods.node(pod)] : '');
    csv.word(this.#metrics.stateOf(pod));
    csv.word(reason);
    csv.millionths(requests[CPU] * 1000);
    csv.count(requests[MEMORY]);
    csv.count(this.#metrics.gpusIn(requests));
    csv.millionths(pods.createdAt(pod));
    csv.millionths(pods.schedulableAt(pod));
    csv.millionths(pods.boundAt(pod));
    csv.millionths(pods.startedAt(pod));
    csv.millionths(pods.isActive(pod) ? Number.NaN : pods.stoppedAt(pod));
    csv.endRow();
  }

  /** Writes the pods that outlive the run. */
  finish(): void {
    const { pods } = this.#metrics.cluster;
    for (const pod of pods.list()) if (pods.isActive(pod)) this.podStopped(pod);
  }
}
