import { SECOND } from '../../sim/model/duration.ts';
import { sumOf } from '../metrics/samples.ts';
import { facts, headline, splitTable, type Table, tallies, tellingSplits, timesTable } from '../overview.ts';
import type { Mark } from '../page/chart.ts';
import { type Content, html } from '../page/html.ts';
import { card, chartCard, findingList, renderPage, section, table, tiles } from '../page/page.ts';
import type { Summary } from '../summary.ts';
import { counted, formatNumber, formatSeconds, formatShare } from '../text.ts';
import {
  allocationChart,
  evictionsChart,
  freeGpusChart,
  heatMapChart,
  nodesChart,
  servicesChart,
} from './capacity-charts.ts';
import { fairnessChart, quotaChart } from './queue-charts.ts';
import type { RunRecord } from './series.ts';
import { backlogChart, causeCard, distributionChart, longestWaitersCard, throughputChart } from './wait-cards.ts';

const MOST_FINDINGS = 12;
const MOST_ROWS = 50;
const MOST_MARKS = 200;

/** report.html: findings first, then the charts that explain them. */
export function renderReport(record: RunRecord): string {
  const { summary } = record;
  const marks = marksOf(record);
  const findings = summary.findings.filter(({ code }, place) => place < MOST_FINDINGS || code === 'ignored');
  const others = summary.findings.filter((finding) => !findings.includes(finding)).slice(0, MOST_MARKS);
  const zoom = 'Drag across a chart to zoom them all; double-click to go back.';
  const waiting = [
    chartCard(throughputChart(record)),
    chartCard(backlogChart(record)),
    chartCard(distributionChart(record)),
    causeCard(record),
  ];
  const body = [
    findings.length > 0 && findingList(findings),
    tiles(keyFigures(summary)),
    section('Waiting', waiting, zoom),
    section(
      'Capacity',
      [allocationChart, freeGpusChart, nodesChart, heatMapChart].map((chart) => chartCard(chart(record))),
    ),
    section(
      'Queues',
      [quotaChart, fairnessChart].map((chart) => chartCard(chart(record))),
    ),
    section('Disruptions', [
      chartCard(servicesChart(record)),
      chartCard(evictionsChart(record)),
      stepsCard(marks),
      servicesCard(summary),
    ]),
    section('Figures', [...figureCards(summary), longestWaitersCard(record)]),
    section('More findings', [others.length > 0 && findingList(others)]),
  ];
  return renderPage({ title: summary.name, subtitle: headline(summary), body, marks });
}

function keyFigures({ jobs, wait, throughput, allocation, goodput, evictions, ...summary }: Summary) {
  const { submitted, ...states } = jobs;
  const [resource, share] = Object.entries(allocation).sort(([, a], [, b]) => b - a)[0] ?? [];
  const evicted = sumOf(Object.values(evictions));
  const { services, cost, idleCost, requeues } = summary;
  const figures: [boolean, string, string, string][] = [
    [submitted > 0, 'Jobs', formatNumber(submitted), tallies(states).replace(/(\d) /g, '$1\u00a0')],
    [
      wait.count > 0,
      'Wait, p95',
      formatSeconds(wait.p95),
      `mean ${formatSeconds(wait.mean)}, max ${formatSeconds(wait.max)}`,
    ],
    [
      submitted > 0,
      'Jobs per hour',
      formatNumber(throughput.jobsPerHour),
      `${formatNumber(throughput.podsPerSecond)} pods a second`,
    ],
    [
      resource !== undefined,
      `Allocation, ${resource}`,
      formatShare(share),
      `goodput ${formatShare(goodput[resource])}`,
    ],
    [true, 'Evictions', formatNumber(evicted), counted(requeues, 'requeue')],
    [
      services.count > 0,
      'Services down',
      formatSeconds(services.secondsDown),
      `${formatSeconds(services.secondsDegraded)} degraded`,
    ],
    [cost > 0, 'Cost', formatNumber(cost), `${formatShare(idleCost / cost)} idle`],
  ];
  return figures.filter(([isShown]) => isShown).map(([, label, value, detail]) => ({ label, value, detail }));
}

function marksOf({ collector: { simulation } }: RunRecord): Mark[] {
  const steps = simulation.clusters
    .flatMap(({ spec }) => spec.timeline)
    .filter(({ at }) => at <= simulation.engine.now);
  const marks = steps.map(({ at, command }) => ({ at: at / SECOND, label: command }));
  return marks.sort((a, b) => a.at - b.at).slice(0, MOST_MARKS);
}

function stepsCard(marks: readonly Mark[]): Content {
  const rows = marks.map(({ at, label }, index) => [index + 1, formatSeconds(at), label]);
  return (
    rows.length > 0 &&
    card('Timeline', 'Each step is marked by its number on the charts.', table(['', 'at', 'step'], rows, 3), false)
  );
}

function servicesCard({ by }: Summary): Content {
  const services = Object.entries(by.service).sort(
    ([, a], [, b]) => b.secondsDown - a.secondsDown || b.secondsDegraded - a.secondsDegraded,
  );
  const rows = services
    .slice(0, MOST_ROWS)
    .map(([name, { desired, minReady, secondsDown, secondsDegraded }]) => [
      ...[name, formatNumber(desired), minReady === null ? 'never up' : formatNumber(minReady)],
      ...[formatSeconds(secondsDown), formatSeconds(secondsDegraded)],
    ]);
  const header = ['Service', 'desired', 'fewest ready', 'down', 'degraded'];
  return tableCard('Services', 'Down: no pod ready. Degraded: fewer than desired.', {
    header,
    rows,
    omitted: services.length - rows.length,
  });
}

function figureCards(summary: Summary): Content[] {
  const lines = facts(summary).map(([label, text]) => html`<tr><th>${label}</th><td>${text}</td></tr>`);
  return [
    card('Totals', 'Counts and cost cover the whole run.', html`<table class="facts">${lines}</table>`, false),
    tableCard('Times', 'A job that still waits counts with its wait so far.', timesTable(summary), false),
    ...tellingSplits(summary).map((by) =>
      tableCard(
        `By ${by}`,
        'The longest waits come first.',
        splitTable(summary, by, by === 'queue' ? MOST_ROWS : MOST_FINDINGS),
      ),
    ),
  ];
}

function tableCard(title: string, note: string, { header, rows, omitted }: Table, wide = true): Content {
  const more = omitted > 0 ? ` summary.json has ${formatNumber(omitted)} more.` : '';
  return rows.length > 0 && card(title, note + more, table(header, rows), wide);
}
