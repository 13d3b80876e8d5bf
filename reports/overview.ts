import type { Split } from './metrics/group-summary.ts';
import { sumOf } from './metrics/samples.ts';
import type { GroupSummary, Statistics, Summary } from './summary.ts';
import { counted, formatNumber, formatSeconds, formatShare, listed, plain } from './text.ts';

// What the terminal, Markdown and the page all say, as plain text.

export interface Table {
  header: string[];
  rows: string[][];
  /** How many rows were left out. */
  omitted: number;
}

const ENDINGS: Record<Summary['endedBecause'], string> = {
  until: 'until the stated end',
  finished: 'until all finite work was done',
  stalled: 'until nothing more could happen',
  retrying: 'until a day had passed with nothing but retries',
  hopeless: 'until its targets could no longer be met',
};

export function headline({ simulatedSeconds, endedBecause, seed }: Summary): string {
  return `${formatSeconds(simulatedSeconds)} simulated, ${ENDINGS[endedBecause]} (seed ${seed})`;
}

/** `3 succeeded, 1 failed`, without what is 0. */
export function tallies(counts: object, most = Infinity): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  const shown = parts.slice(0, most).map(([name, count]) => `${formatNumber(count)} ${plain(name)}`);
  return [...shown, ...(parts.length > most ? ['…'] : [])].join(', ');
}

function shares(byResource: Record<string, number>): string {
  const largest = Object.entries(byResource).filter(([, share]) => share > 0);
  return listed(
    largest.map(([resource, share]) => `${plain(resource)} ${formatShare(share)}`),
    4,
  );
}

/** A label and a line for each thing that there is something to say about. */
export function facts(summary: Summary): [label: string, text: string][] {
  const { throughput, window, services, nodes, evictions, requeues, cost } = summary;
  const { submitted, ...jobs } = summary.jobs;
  const { created, scheduled, rejected, ...pods } = summary.pods;
  const span = `${formatSeconds(window.from)} to ${formatSeconds(window.to)}`;
  const pace = `${submitted > 0 ? `${formatNumber(throughput.jobsPerHour)} jobs/hour, ` : ''}${formatNumber(throughput.podsPerSecond)} pods/s`;
  const [allocation, goodput] = [shares(summary.allocation), shares(summary.goodput)];
  const isSteady = nodes.mean === nodes.max && nodes.max === nodes.final;
  const nodeRange = `${formatNumber(nodes.mean)} on average, ${formatNumber(nodes.max)} at most`;
  const outages = `${formatSeconds(services.secondsDown)} down and ${formatSeconds(services.secondsDegraded)} degraded`;
  const lines: [string, string | false][] = [
    ['Jobs', submitted > 0 && `${formatNumber(submitted)} submitted: ${tallies(jobs)}`],
    [
      'Pods',
      [`${formatNumber(created)} created${created ? `: ${tallies(pods)}` : ''}`, tallies({ rejected })]
        .filter(Boolean)
        .join('; '),
    ],
    ['Nodes', isSteady ? formatNumber(nodes.final) : `${nodeRange}, ${formatNumber(nodes.final)} at the end`],
    [
      'Throughput',
      window.to > window.from && `${pace}${summary.makespan ? `; makespan ${formatSeconds(summary.makespan)}` : ''}`,
    ],
    ['Allocation', allocation !== '' && `${allocation} (averages cover ${span})`],
    ['Goodput', goodput !== allocation && (goodput || '0%')],
    ['Evictions', [tallies(evictions, 4), requeues > 0 && counted(requeues, 'requeue')].filter(Boolean).join('; ')],
    ['Services', services.count > 0 && `${formatNumber(services.count)}, with ${outages} in all`],
    ['Cost', cost > 0 && `${formatNumber(cost)}, of which ${formatNumber(summary.idleCost)} idle`],
  ];
  return lines.flatMap(([label, text]) => (text ? [[label, text]] : []));
}

const PARTS = ['mean', 'p50', 'p95', 'p99', 'max'] as const;

/** Leaves out what has no samples, or only repeats the wait. */
export function timesTable(summary: Summary): Table {
  const { wait, totalWait } = summary;
  const figures: [string, Statistics | undefined][] = [
    ['Wait', wait],
    ['Recorded wait', summary.recordedWait],
    ['Total wait', totalWait.mean === wait.mean ? undefined : totalWait],
    ['Admission wait', summary.admissionWait],
    ['Scheduling wait', summary.schedulingWait],
    ['Completion time', summary.completionTime],
  ];
  const rows = figures.flatMap(([label, figure]) =>
    figure?.count ? [[label, ...PARTS.map((part) => formatSeconds(figure[part]))]] : [],
  );
  return { header: ['', ...PARTS], rows, omitted: 0 };
}

type Column = [title: string, value: (group: GroupSummary) => number | null, format: (value: number) => string];

const FIXED_COLUMNS: Column[] = [
  ['jobs', (group) => group.jobs.submitted, formatNumber],
  ['mean wait', (group) => group.wait.mean, formatSeconds],
  ['p95 wait', (group) => group.wait.p95, formatSeconds],
];
const OPTIONAL_COLUMNS: Column[] = [
  ['p95 recorded', (group) => group.recordedWait?.p95 ?? null, formatSeconds],
  ['p95 total', (group) => group.totalWait.p95, formatSeconds],
  ['evictions', (group) => sumOf(Object.values(group.evictions)), formatNumber],
  ['requeues', (group) => group.requeues, formatNumber],
  ['lost GPU-h', (group) => group.lostGpuHours, formatNumber],
  ['cost', (group) => group.cost, formatNumber],
];

export function longestWaitFirst(groups: Record<string, GroupSummary>): [string, GroupSummary][] {
  return Object.entries(groups).sort(([, a], [, b]) => (b.wait.p95 ?? -1) - (a.wait.p95 ?? -1));
}

/** The groups that waited longest, with the columns that have something in them. */
export function splitTable(summary: Summary, by: Split, most: number): Table {
  const groups = longestWaitFirst(summary.by[by]);
  const repeatsWait = summary.totalWait.mean === summary.wait.mean;
  const optional = OPTIONAL_COLUMNS.filter(
    ([title, value]) => !(title === 'p95 total' && repeatsWait) && groups.some(([, group]) => value(group)),
  );
  const columns = [...FIXED_COLUMNS, ...optional];
  const rows = groups.slice(0, most).map(([name, group]) => [
    plain(name),
    ...columns.map(([, value, format]) => {
      const figure = value(group);
      return figure === null ? '-' : format(figure);
    }),
  ]);
  const header = [by[0].toUpperCase() + by.slice(1), ...columns.map(([title]) => title)];
  return { header, rows, omitted: groups.length - rows.length };
}

/** The splits that tell groups apart, the most telling first. */
export function tellingSplits({ by }: Summary): Split[] {
  const splits: Split[] = ['queue', 'cluster', 'class', 'namespace', 'priority'];
  const queues = new Set(Object.values(by.queue));
  const repeatsQueues = (split: Split) =>
    split === 'namespace' && Object.values(by[split]).every((group) => queues.has(group));
  return splits.filter((split) => Object.keys(by[split]).length > 1 && !repeatsQueues(split));
}
