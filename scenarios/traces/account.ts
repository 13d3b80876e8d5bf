import { counted, formatNumber } from '../../sim/model/numbers.ts';
import { isBytes } from '../../sim/model/quantity.ts';
import type { LeftOutJobs, TraceAccount } from '../../sim/model/scenario.ts';
import type { History } from './history.ts';
import type { Replay } from './replay.ts';

/** What became of a history's jobs. */
export function accountOf(history: History, replay: Replay): TraceAccount {
  return {
    jobs: history.length,
    replayed: replay.rows.length,
    runningAtStart: replay.runningAtStart,
    runningAtEnd: replay.runningAtEnd,
    leftOut: [...replay.leftOut].map(([cause, rows]) => ({ cause, ...demandOf(history, rows) })),
  };
}

function demandOf(history: History, rows: number[]): Omit<LeftOutJobs, 'cause'> {
  const [requests, resourceHours] = [new Map<string, number>(), new Map<string, number>()];
  let pods = 0;
  for (const row of rows) {
    const hours = history.duration[row] / 3600;
    pods += history.pods[row];
    history.kinds[history.kind[row]].resources.forEach((resource, index) => {
      const amount = (history.pods[row] * history.amount(row, index)) / (resource === 'cpu' ? 1000 : 1);
      requests.set(resource, (requests.get(resource) ?? 0) + amount);
      if (hours > 0) resourceHours.set(resource, (resourceHours.get(resource) ?? 0) + amount * hours);
    });
  }
  return {
    jobs: rows.length,
    pods,
    requests: Object.fromEntries(requests),
    resourceHours: Object.fromEntries(resourceHours),
  };
}

/** The account in sentences, where there is something to tell. */
export function sentencesOf({ jobs, runningAtStart, runningAtEnd, leftOut }: TraceAccount): string[] {
  const sentences = leftOut.map(({ cause, requests, resourceHours, ...counts }) => {
    const demand = [counted(counts.pods, 'pod'), ...amounts(requests, ''), ...amounts(resourceHours, '-hours')];
    return `leaves out ${formatNumber(counts.jobs)} of ${counted(jobs, 'job')} (${cause}), with a demand of ${demand.join(', ')}`;
  });
  if (runningAtStart > 0)
    sentences.push(
      `begins with ${counted(runningAtStart, 'job')} already running, there at time 0 with the rest of the run time`,
    );
  if (runningAtEnd > 0)
    sentences.push(`ends with ${counted(runningAtEnd, 'job')} still running, replayed only for the time observed`);
  return sentences;
}

function amounts(totals: Record<string, number>, suffix: string): string[] {
  return Object.entries(totals).map(([resource, total]) => {
    const rounded = Number((isBytes(resource) ? total / 2 ** 30 : total).toFixed(2));
    return isBytes(resource) ? `${rounded} GiB${suffix} of ${resource}` : `${rounded} ${resource}${suffix}`;
  });
}
