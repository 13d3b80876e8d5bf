import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import { SECOND } from '../../sim/model/duration.ts';
import { causeInWords, causeKey } from '../causes.ts';
import { formatSeconds, formatShare } from '../text.ts';
import { entry, type Line, section, table } from './layout.ts';

export const formatTime = (time: number) => formatSeconds(time / SECOND);

/** How long a job has waited, and for what. */
export function waitLines({ engine: { now }, resources }: Cluster, job: JobRecord, title: string): Line[] {
  const inWords = (cause: number) => causeInWords(causeKey(cause, resources.names));
  const parts = job
    .waits(now)
    .map((time, cause) => ({ time, cause }))
    .filter(({ time }) => time > 0)
    .sort((a, b) => b.time - a.time);
  const wait = parts.reduce((sum, { time }) => sum + time, 0);
  const rows = parts.map(({ time, cause }) => [formatTime(time), formatShare(time / wait), inWords(cause)]);
  const afterwards = job.outcome || !job.hasStarted ? 0 : job.totalWait(now) - wait;
  const ending = job.hasStarted ? '' : job.outcome ? ', and it never started' : ' so far';
  return section(title, [
    ...entry('Submitted At', formatTime(job.submittedAt)),
    ...entry('Waited', `${formatTime(wait)}${ending}`),
    ...entry('Recorded Wait', job.recordedWait >= 0 ? formatTime(job.recordedWait) : undefined),
    ...entry('Stopped Since Then', afterwards > 0 ? formatTime(afterwards) : undefined),
    ...entry('Waiting For', job.isRunning || job.outcome ? undefined : inWords(job.cause)),
    ...section('By Cause', table(['Time', 'Share', 'Waiting For'], rows)),
  ]);
}
