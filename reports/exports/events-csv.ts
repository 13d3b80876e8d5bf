import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Note } from '../../sim/cluster/events.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { type CsvWriter, csvFile } from '../csv.ts';
import { podObserver, refusalObserver, rejectionObserver } from '../objects/event-log.ts';

export const EVENT_COLUMNS = ['time', 'cluster', 'kind', 'namespace', 'name', 'type', 'reason', 'message'];

export const EVENTS_FILE = csvFile('events.csv', EVENT_COLUMNS);

const OUTCOME_REASONS = { succeeded: 'JobSucceeded', failed: 'JobFailed', rejected: 'JobRejected' };

/** Writes a row for each of a cluster's Events, and for each step in the life of a job. */
export function writeEvents(cluster: Cluster, csv: CsvWriter): void {
  const noted = ({ kind, namespace, name, type, reason, message }: Note) => {
    csv.millionths(cluster.engine.now);
    csv.word(cluster.spec.clusterName);
    csv.word(kind);
    csv.word(namespace);
    csv.text(name);
    csv.word(type);
    csv.word(reason);
    csv.text(message);
    csv.endRow();
  };
  const noteJob = ({ template, namespace, name }: JobRecord, reason: string) =>
    noted({ kind: template.manifest.kind, namespace, name, type: 'Normal', reason, message: '' });
  cluster.watch({
    noted,
    jobSubmitted: (job) => noteJob(job, 'JobSubmitted'),
    jobRunningChanged: (job) => noteJob(job, job.isRunning ? 'JobRunning' : 'JobInterrupted'),
    jobEnded: (job) => noteJob(job, OUTCOME_REASONS[job.outcome ?? 'failed']),
  });
  cluster.watch(rejectionObserver(noted));
  cluster.watch(refusalObserver(noted));
  cluster.watch(podObserver(cluster, () => true, noted));
}
