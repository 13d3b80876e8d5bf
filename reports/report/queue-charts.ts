import { isBytes } from '../../sim/model/quantity.ts';
import { sumOf } from '../metrics/samples.ts';
import { longestWaitFirst } from '../overview.ts';
import type { Chart, View } from '../page/chart.ts';
import type { QueueSurvey } from '../survey.ts';
import { GREY, type RunRecord, series, timeChart, view } from './series.ts';

/** Keeps the page under its size, whatever the number of queues. */
const MOST_VIEWS = 100;
const MOST_LINES = 8;

/** Those that waited longest come first. */
function queueNames({ summary, samples }: RunRecord): string[] {
  const surveyed = new Set(samples.flatMap(({ queues }) => [...queues.keys()]));
  const ranked = longestWaitFirst(summary.by.queue).map(([name]) => name);
  return [...new Set([...ranked.filter((name) => surveyed.has(name)), ...surveyed])];
}

export function quotaChart(record: RunRecord): Chart {
  const { samples } = record;
  const names = queueNames(record);
  const views: View[] = [];
  let shown = 0;
  for (const name of names) {
    if (views.length >= MOST_VIEWS) break;
    shown++;
    const surveys = samples.map(({ queues }) => queues.get(name));
    const resources = new Set(surveys.flatMap((survey) => [...(survey?.resources.keys() ?? [])]));
    const ranked = [...resources].map((resource) => ({
      resource,
      use: sumOf(surveys.map((survey) => shareOf(survey, resource))),
    }));
    for (const { resource } of ranked.sort((a, b) => b.use - a.use)) views.push(...quotaView(name, resource, surveys));
  }
  const omitted = shown < names.length ? ` These are the ${shown} of ${names.length} queues that waited longest.` : '';
  const note = `What a ClusterQueue has reserved, over all its flavors.${omitted}`;
  return timeChart(samples, 'Usage against quota', note, views.slice(0, MOST_VIEWS));
}

function quotaView(name: string, resource: string, surveys: readonly (QueueSurvey | undefined)[]): View[] {
  const amounts = surveys.map((survey) => survey?.resources.get(resource) ?? { usage: 0, nominal: 0, borrowed: 0 });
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

function shareOf(survey: QueueSurvey | undefined, resource: string): number {
  const { usage = 0, nominal = 0 } = survey?.resources.get(resource) ?? {};
  return nominal > 0 ? usage / nominal : 0;
}

/** Usage over nominal quota, of the resource for which that is largest. */
function dominantShare(survey: QueueSurvey | undefined): number {
  return Math.max(0, ...[...(survey?.resources.keys() ?? [])].map((resource) => shareOf(survey, resource)));
}

/** Jain's index of the queues' shares. A queue with nothing pending has all it wants, and so counts as the best served. */
function fairness(queues: Iterable<QueueSurvey>): number {
  const entitled = [...queues].filter(({ resources }) => [...resources.values()].some(({ nominal }) => nominal > 0));
  const active = entitled
    .map((queue) => ({ share: dominantShare(queue), wantsMore: queue.pending > 0 }))
    .filter(({ share, wantsMore }) => share > 0 || wantsMore);
  const best = Math.max(0, ...active.map(({ share }) => share));
  const shares = active.map(({ share, wantsMore }) => (wantsMore ? share : best));
  return best > 0 ? (sumOf(shares) * sumOf(shares)) / (shares.length * sumOf(shares.map((share) => share * share))) : 1;
}

export function fairnessChart(record: RunRecord): Chart {
  const { samples } = record;
  const names = queueNames(record);
  const lines = names.slice(0, MOST_LINES).map((name) =>
    series(
      name,
      samples.map(({ queues }) => dominantShare(queues.get(name))),
    ),
  );
  const index = view("Jain's index", 'share', [
    series(
      "Jain's index",
      samples.map(({ queues }) => fairness(queues.values())),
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
