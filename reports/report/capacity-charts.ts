import { HOUR } from '../../sim/model/duration.ts';
import { compareText, labelOf } from '../../sim/model/meta.ts';
import { ZONE_LABEL } from '../../sim/model/node.ts';
import { NO_NODE_THERE } from '../node-survey.ts';
import type { Chart, HeatMap } from '../page/chart.ts';
import { counted } from '../text.ts';
import { allocationOver, goodputOver, ratios, type Sample } from '../timeline.ts';
import { fromStart, GREY, type RunRecord, series, stack, timeChart, view } from './series.ts';

const MOST_ROWS = 100;
const MOST_RESOURCES = 8;
/** A longer run's events are gathered into fewer, wider bars. */
const MOST_BARS = 120;

export function allocationChart({ samples, summary, collector }: RunRecord): Chart {
  const used = [...collector.capacity.resources.entries()].filter(([place]) => samples.at(-1)?.allocatedArea[place]);
  const resources = used.slice(0, MOST_RESOURCES).map(([place, { name }], color) => ({
    name,
    allocation: series(name, fromStart(allocationOver(samples, place)), 'line', color),
    goodput: series(`${name} goodput`, fromStart(goodputOver(samples, place)), 'dashed', color),
  }));
  const lossy = resources.filter(({ name }) => summary.goodput[name] < summary.allocation[name]);
  const note = `Requests as a share of allocatable. ${lossy.length > 0 ? 'Goodput leaves out work that was lost.' : 'No work was lost, so goodput is the same.'}`;
  return timeChart(samples, 'Allocation and goodput', note, [
    ...view('All resources', 'share', [
      ...resources.map(({ allocation }) => allocation),
      ...lossy.map(({ goodput }) => goodput),
    ]),
    ...lossy.flatMap(({ name, allocation, goodput }) =>
      view(name, 'share', [allocation, { ...goodput, style: 'area' }]),
    ),
  ]);
}

export function freeGpusChart({ samples }: RunRecord): Chart {
  const parts = [
    series(
      'stranded on partly used nodes',
      samples.map(({ strandedGpus }) => strandedGpus),
      'area',
      3,
    ),
    series(
      'on whole free nodes',
      samples.map(({ wholeGpus }) => wholeGpus),
      'area',
      GREY,
    ),
  ];
  const views = [...view('All free GPUs', 'number', parts), ...view('Stranded only', 'number', parts.slice(0, 1))];
  return timeChart(
    samples,
    'Free GPUs',
    'A pod that needs a whole node cannot use those stranded in fragments.',
    views,
  );
}

/** Only where there is more to see than a flat line. */
export function nodesChart({ samples, summary }: RunRecord): Chart {
  const hourly = fromStart(
    ratios(
      samples,
      ({ cost }) => cost,
      ({ time }) => time / HOUR,
    ),
  );
  const views = [
    ...view('Nodes', 'number', [
      series(
        'nodes',
        samples.map(({ nodes }) => nodes),
        'area',
      ),
    ]),
    ...view('Cost per hour', 'number', [series('cost per hour', hourly, 'area', 2)]),
    ...view('Cost so far', 'number', [
      series(
        'cost so far',
        samples.map(({ cost }) => cost),
        'line',
        2,
      ),
    ]),
  ];
  const isElastic = samples.some(({ nodes }) => nodes !== summary.nodes.final);
  const note = 'A node costs from when it is requested until it is removed.';
  return timeChart(samples, 'Nodes and cost', note, isElastic ? views : []);
}

export function servicesChart({ samples }: RunRecord): Chart {
  const ready = samples.map(({ readyPods }) => readyPods);
  const missing = samples.map(({ missingPods }) => missingPods);
  const parts = [series('ready', ready, 'area', 2), series('desired but not ready', missing, 'area', 3)];
  const views = [...view('All pods', 'number', parts), ...view('Missing only', 'number', parts.slice(1))];
  return timeChart(samples, 'Service pods', 'The pods of all Deployments and StatefulSets.', views);
}

export function evictionsChart({ samples, summary }: RunRecord): Chart {
  const stride = Math.ceil(samples.length / MOST_BARS);
  const ends = samples.filter(
    (_, at) => (at % stride === 0 && at < samples.length - stride / 2) || at === samples.length - 1,
  );
  const growth = (count: (sample: Sample) => number) =>
    ends.map((sample, at) => count(sample) - (at ? count(ends[at - 1]) : 0));
  const reasons = Object.keys(summary.evictions).map((name, color) => ({
    name,
    color,
    values: growth(({ evictions }) => evictions.get(name) ?? 0),
  }));
  const requeues =
    summary.requeues > 0
      ? [
          series(
            'requeues',
            growth((sample) => sample.requeues),
            'line',
            GREY,
          ),
        ]
      : [];
  const note = 'Evictions by reason since the bar before: of workloads by Kueue, and of pods by Kubernetes.';
  return timeChart(ends, 'Evictions and requeues', note, view('', 'number', [...stack(reasons, 'bars'), ...requeues]));
}

/** Every node's row, with its neighbours: by cluster, pool, zone and name. */
function nodesInOrder({ collector }: RunRecord) {
  const all = collector.simulation.clusters.flatMap(({ nodes }, cluster) =>
    nodes.name.map((name, node) => {
      const place = [
        nodes.pool[node]?.name,
        labelOf(nodes.labels[node], ZONE_LABEL),
        name.replace(/\d+/g, (digits) => digits.padStart(9, '0')),
      ];
      return { cluster, node, name, key: place.join(' ') };
    }),
  );
  return all.sort((a, b) => a.cluster - b.cluster || compareText(a.key, b.key));
}

export function heatMapChart(record: RunRecord): Chart {
  const nodes = nodesInOrder(record);
  const perRow = Math.ceil(nodes.length / MOST_ROWS);
  const heatMap: HeatMap = { rows: [], labels: [] };
  for (let first = 0; first < nodes.length; first += perRow) {
    const members = nodes.slice(first, first + perRow);
    heatMap.labels.push(members[0].name);
    heatMap.rows.push(record.samples.map((sample) => cellOf(sample, members)).join(''));
  }
  const rows = perRow > 1 ? ` Each row is the mean of ${counted(perRow, 'node')}.` : '';
  const note = `How much of each node's fullest resource is requested, by pool and zone. Failed and absent nodes are blank.${rows}`;
  const views = nodes.length > 0 ? [{ name: '', unit: 'share' as const, series: [], heatMap }] : [];
  return { ...timeChart(record.samples, 'Nodes over time', note, views), wide: true };
}

function cellOf({ fullness }: Sample, members: readonly { cluster: number; node: number }[]): string {
  let total = 0;
  let present = 0;
  for (const { cluster, node } of members) {
    if (node >= fullness[cluster].length || fullness[cluster][node] === NO_NODE_THERE) continue;
    total += fullness[cluster][node];
    present++;
  }
  return present > 0 ? String.fromCharCode(48 + Math.round(total / present / 2.5)) : ' ';
}
