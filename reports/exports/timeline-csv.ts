import { SECOND } from '../../sim/model/duration.ts';
import { type Cell, csvFile, toCsv } from '../csv.ts';
import type { ResourceUse } from '../metrics/capacity.ts';
import { sumOf } from '../metrics/samples.ts';
import { allocationOver, goodputOver, type Sample } from '../timeline.ts';

const COLUMNS: Record<string, (sample: Sample) => number> = {
  time: (sample) => sample.time / SECOND,
  jobsWaiting: (sample) => sample.waiting,
  jobsRunning: (sample) => sample.running,
  jobsSubmitted: (sample) => sample.submitted,
  jobsSucceeded: (sample) => sample.succeeded,
  podsScheduled: (sample) => sample.bound,
  evictions: (sample) => sumOf([...sample.evictions.values()]),
  requeues: (sample) => sample.requeues,
  nodes: (sample) => sample.nodes,
  cost: (sample) => sample.cost,
  strandedGpus: (sample) => sample.strandedGpus,
};

export const TIMELINE_FILE = csvFile('timeline.csv', Object.keys(COLUMNS));

export function renderTimelineCsv(samples: readonly Sample[], resources: readonly ResourceUse[]): string {
  const columns: [string, (number | null)[]][] = Object.entries(COLUMNS).map(([name, field]) => [
    name,
    samples.map(field),
  ]);
  for (const [place, { name }] of resources.entries()) {
    if (!samples.at(-1)?.allocatableArea[place]) continue;
    columns.push(
      [`allocation.${name}`, allocationOver(samples, place)],
      [`goodput.${name}`, goodputOver(samples, place)],
    );
  }
  const rows = samples.map((_, at): Cell[] => columns.map(([, values]) => values[at] && Number(values[at].toFixed(6))));
  return toCsv([columns.map(([name]) => name), ...rows]);
}
