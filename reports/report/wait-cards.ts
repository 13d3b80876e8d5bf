import { HOUR, SECOND } from '../../sim/model/duration.ts';
import { causeInWords, causeKey } from '../causes.ts';
import { splitBy } from '../metrics/group-summary.ts';
import { sumOf } from '../metrics/samples.ts';
import { longestWaitFirst, tellingSplits } from '../overview.ts';
import type { Chart, View } from '../page/chart.ts';
import { type Content, html } from '../page/html.ts';
import { card, table } from '../page/page.ts';
import type { GroupSummary } from '../summary.ts';
import { counted, formatNumber, formatSeconds, formatShare } from '../text.ts';
import { MOST_JOBS_ASKED, ratios } from '../timeline.ts';
import { topOfBin } from '../wait-details.ts';
import { fromStart, GREY, type RunRecord, series, stack, timeChart, view } from './series.ts';

const MOST_BARS = 8;
/** A smaller part would be thinner than the gap beside it. */
const LEAST_SHARE_OF_A_BAR = 0.005;

export function throughputChart({ samples }: RunRecord): Chart {
  const rate = (count: Parameters<typeof ratios>[1], unit: number) =>
    fromStart(ratios(samples, count, ({ time }) => time / unit));
  return timeChart(samples, 'Throughput', 'When submissions outrun successes, work piles up.', [
    ...view('Jobs per hour', 'number', [
      series(
        'jobs submitted per hour',
        rate(({ submitted }) => submitted, HOUR),
        'line',
        GREY,
      ),
      series(
        'jobs succeeded per hour',
        rate(({ succeeded }) => succeeded, HOUR),
        'line',
        0,
      ),
    ]),
    ...view('Pods per second', 'number', [
      series(
        'pods scheduled per second',
        rate(({ bound }) => bound, SECOND),
      ),
    ]),
  ]);
}

/** Gives each cause the same colour all over the page, the largest first. */
function causeColors({ summary, samples, collector }: RunRecord): (key: string) => number {
  const { names } = collector.simulation.cluster.resources;
  const sampled = samples.flatMap(({ backlog }) =>
    backlog.flatMap((jobs, cause) => (jobs ? causeKey(cause, names) : [])),
  );
  const keys = [...new Set([...Object.keys(summary.waitByCause), ...sampled])];
  return (key) => Math.min(GREY, keys.indexOf(key) >>> 0);
}

export function backlogChart(record: RunRecord): Chart {
  const { samples, collector } = record;
  const colorOf = causeColors(record);
  const causes = Math.max(...samples.map(({ backlog }) => backlog.length));
  const parts = Array.from({ length: causes }, (_, cause) => {
    const key = causeKey(cause, collector.simulation.cluster.resources.names);
    return { name: causeInWords(key), values: samples.map(({ backlog }) => backlog[cause] ?? 0), color: colorOf(key) };
  });
  const isEstimated = samples.some(({ waiting }) => waiting > MOST_JOBS_ASKED);
  const estimate = isEstimated ? ` Above ${counted(MOST_JOBS_ASKED, 'job')}, the split is an estimate.` : '';
  return timeChart(samples, 'Backlog', `Jobs that are not running, by what they wait for.${estimate}`, [
    ...view('Waiting jobs', 'number', stack(parts, 'area')),
    ...view('Waiting and running jobs', 'number', [
      series(
        'running',
        samples.map(({ running }) => running),
        'area',
        2,
      ),
      series(
        'waiting',
        samples.map(({ waiting }) => waiting),
        'area',
        1,
      ),
    ]),
  ]);
}

/** For each bin, the share of the histograms' jobs that are in it or below. */
function cumulative(histograms: readonly (number[] | undefined)[], bins: number): number[] {
  const counts = Array.from({ length: bins }, (_, bin) => sumOf(histograms.map((histogram) => histogram?.[bin] ?? 0)));
  const jobs = sumOf(counts);
  let total = 0;
  return counts.map((count) => {
    total += count;
    return total / (jobs || 1);
  });
}

function sizeLabel(size: number): string {
  const most = 1 << (2 * size);
  return size === 0 ? '1 pod' : `${formatNumber(most / 4 + 1)} to ${formatNumber(most)} pods`;
}

export function distributionChart({ summary, collector, waits }: RunRecord): Chart {
  const sizes = waits.bySize.flatMap((histogram, size) => [{ histogram, size }]);
  const bins = Math.max(0, ...sizes.map(({ histogram }) => histogram.length)) + 1;
  const overall = cumulative(waits.bySize, bins);
  // The axis starts where the curve begins to rise, and spans a decade at least.
  const rise = overall.findIndex((share) => share > overall[0] + 0.01);
  const first = Math.max(0, Math.min(rise - 6, bins - 14));
  const curve = (name: string, histograms: (number[] | undefined)[]) =>
    series(name, cumulative(histograms, bins).slice(first));
  const views: View[] = tellingSplits(summary).flatMap((by) => {
    const groups = new Map(splitBy(collector.jobs.groups.all(), by));
    const ranked = longestWaitFirst(summary.by[by]).filter(([, group]) => group.wait.count > 0);
    const curves = ranked
      .slice(0, MOST_BARS)
      .map(([name]) => curve(name, groups.get(name)?.map(({ id }) => waits.byGroup[id]) ?? []));
    const all = { ...curve('all jobs', waits.bySize), style: 'dashed' as const, color: GREY };
    return view(`By ${by}${ranked.length > MOST_BARS ? ` (longest ${MOST_BARS})` : ''}`, 'share', [...curves, all]);
  });
  views.push(
    ...view(
      'By size',
      'share',
      sizes.map(({ histogram, size }) => curve(sizeLabel(size), [histogram])),
    ),
  );
  const values = overall.map((_, bin) => Number((topOfBin(bin) / SECOND).toPrecision(4))).slice(first);
  const note = 'The share of jobs that started within a given time. Higher is better.';
  return {
    title: 'Wait distribution',
    note,
    x: { values, scale: 'log', unit: 'seconds' },
    views: summary.wait.max ? views : [],
  };
}

export function causeCard(record: RunRecord): Content {
  const { summary } = record;
  if (!summary.wait.mean) return undefined;
  const colorOf = causeColors(record);
  const paint = (key: string) => `background:var(--c${colorOf(key)})`;
  const [by] = tellingSplits(summary);
  const groups = Object.entries(by ? summary.by[by] : {}).filter(([, { wait }]) => wait.mean);
  groups.sort(([, a], [, b]) => (b.wait.mean ?? 0) - (a.wait.mean ?? 0));
  const rows: [string, GroupSummary][] = [['All jobs', summary], ...groups.slice(0, MOST_BARS)];
  const longest = Math.max(...rows.map(([, { wait }]) => wait.mean ?? 0));
  const bars = rows.map(([name, { wait, waitByCause }]) => {
    const mean = wait.mean ?? 0;
    const parts = Object.entries(waitByCause)
      .filter(([, time]) => time >= LEAST_SHARE_OF_A_BAR * mean)
      .sort(([a], [b]) => colorOf(a) - colorOf(b))
      .map(
        ([key, time]) =>
          html`<span style="flex:${((1000 * time) / mean).toFixed(1)};${paint(key)}" title="${causeInWords(key)}: ${formatSeconds(time)}"></span>`,
      );
    return html`<span>${name}</span><div class="bar" style="width:${((100 * mean) / longest).toFixed(2)}%">${parts}</div><span class="figure">${formatSeconds(mean)}</span>`;
  });
  const causes = Object.entries(summary.waitByCause).map(([key, time]) => [
    html`<span class="swatch" style="${paint(key)}"></span>${causeInWords(key)}`,
    formatSeconds(time),
    formatShare(time / (summary.wait.mean ?? 1)),
  ]);
  const note = `The mean wait${by ? `, overall and by ${by}` : ''}, split by what jobs waited for.`;
  return card(
    'Wait by cause',
    note,
    html`<div class="causes">${bars}</div>${table(['All jobs waited for', 'per job', 'share'], causes)}`,
    false,
  );
}

export function longestWaitersCard({ waits }: RunRecord): Content {
  if (waits.longest.length === 0) return undefined;
  const rows = waits.longest.map(({ name, group, state, cause, pods, submittedAt, wait }) => [
    ...[`${group.namespace}/${name}`, group.queue ?? '-', group.class, state, causeInWords(cause)],
    ...[formatNumber(pods), formatSeconds(submittedAt / SECOND), formatSeconds(wait / SECOND)],
  ]);
  const header = ['Job', 'queue', 'class', 'at the end', 'waited mostly for', 'pods', 'submitted', 'wait'];
  return card('Longest waiters', 'kubecast describe tells the story of any one of them.', table(header, rows, 5));
}
