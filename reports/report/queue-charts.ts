import { isBytes } from '../../sim/model/quantity.ts';
import { sumOf } from '../metrics/samples.ts';
import { longestWaitFirst } from '../overview.ts';
import type { Chart, View } from '../page/chart.ts';
import type { QueueState } from '../queue-survey.ts';
import { GREY, type RunRecord, series, timeChart, view } from './series.ts';

/** Keeps the page under its size, whatever the number of queues. */
const MOST_VIEWS = 100;
const MOST_LINES = 8;

/** Those that waited longest come first. */
function queueNames({ summary, queues }: RunRecord): string[] {
  const surveyed = new Set(queues.names);
  const ranked = longestWaitFirst(summary.by.queue).map(([name]) => name);
  return [...new Set([...ranked.filter((name) => surveyed.has(name)), ...surveyed])];
}

export function quotaChart(record: RunRecord): Chart {
  const { samples, queues } = record;
  const names = queueNames(record);
  const views: View[] = [];
  let shown = 0;
  for (const name of names) {
    if (views.length >= MOST_VIEWS) break;
    shown++;
    const states = samples.map((sample) => queues.stateIn(sample.queues, name));
    const resources = states[0].resources.keys();
    const ranked = [...resources].map((resource) => ({
      resource,
      use: sumOf(states.map((state) => shareOf(state, resource))),
    }));
    for (const { resource } of ranked.sort((a, b) => b.use - a.use)) views.push(...quotaView(name, resource, states));
  }
  const omitted = shown < names.length ? ` These are the ${shown} of ${names.length} queues that waited longest.` : '';
  const note = `What a ClusterQueue has reserved, over all its flavors.${omitted}`;
  return timeChart(samples, 'Usage against quota', note, views.slice(0, MOST_VIEWS));
}

function quotaView(name: string, resource: string, states: readonly QueueState[]): View[] {
  const amounts = states.map((state) => state.resources.get(resource) ?? { usage: 0, nominal: 0, borrowed: 0 });
  const unit = resource === 'cpu' ? 1000 : 1;
  return view(`${name}: ${resource}`, isBytes(resource) ? 'bytes' : 'number', [
    series(
      'within quota',
      amounts.map(({ usage, borrowed }) => (usage - borrowed) / unit),
      'area',
      0,
    ),
    series(
      'borrowed',
      amounts.map(({ borrowed }) => borrowed / unit),
      'area',
      1,
    ),
    series(
      `nominal quota of ${resource}`,
      amounts.map(({ nominal }) => nominal / unit),
      'dashed',
      GREY,
    ),
  ]);
}

function shareOf(state: QueueState, resource: string): number {
  const { usage = 0, nominal = 0 } = state.resources.get(resource) ?? {};
  return nominal > 0 ? usage / nominal : 0;
}

/** Usage over nominal quota, of the resource for which that is largest. */
function dominantShare(state: QueueState): number {
  return Math.max(0, ...[...state.resources.keys()].map((resource) => shareOf(state, resource)));
}

/** Jain's index of the queues' shares. A queue with nothing pending has all it wants, and so counts as the best served. */
function fairness(queues: readonly QueueState[]): number {
  const entitled = queues.filter(({ resources }) => [...resources.values()].some(({ nominal }) => nominal > 0));
  const active = entitled
    .map((queue) => ({ share: dominantShare(queue), wantsMore: queue.pending > 0 }))
    .filter(({ share, wantsMore }) => share > 0 || wantsMore);
  const best = active.reduce((most, { share }) => Math.max(most, share), 0);
  const shares = active.map(({ share, wantsMore }) => (wantsMore ? share : best));
  return best > 0 ? (sumOf(shares) * sumOf(shares)) / (shares.length * sumOf(shares.map((share) => share * share))) : 1;
}

export function fairnessChart(record: RunRecord): Chart {
  const { samples, queues } = record;
  const names = queueNames(record);
  const lines = names.slice(0, MOST_LINES).map((name) =>
    series(
      name,
      samples.map((sample) => dominantShare(queues.stateIn(sample.queues, name))),
    ),
  );
  const index = view("Jain's index", 'share', [
    series(
      "Jain's index",
      samples.map((sample) => fairness(names.map((name) => queues.stateIn(sample.queues, name)))),
    ),
  ]);
  const shares = view(
    `Share of own quota${names.length > MOST_LINES ? ` (${MOST_LINES} queues)` : ''}`,
    'share',
    lines,
  );
  const note = "Usage over nominal quota. Jain's index is 100% while no waiting queue gets less than another.";
  return timeChart(samples, 'Fairness between queues', note, names.length > 1 ? [...shares, ...index] : []);
}
