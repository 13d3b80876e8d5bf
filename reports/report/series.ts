import { SECOND } from '../../sim/model/duration.ts';
import type { Collector } from '../metrics/collector.ts';
import { sumOf } from '../metrics/samples.ts';
import type { Axis, Chart, Series, Unit, View } from '../page/chart.ts';
import { PALETTE_SIZE } from '../page/style.ts';
import type { QueueSurvey } from '../queue-survey.ts';
import type { Summary } from '../summary.ts';
import type { Sample } from '../timeline.ts';
import type { WaitDetails } from '../wait-details.ts';

/** All that report.html is made from. */
export interface RunRecord {
  summary: Summary;
  collector: Collector;
  samples: readonly Sample[];
  queues: QueueSurvey;
  waits: WaitDetails;
}

/** The palette's grey, for what is left over or only a reference. */
export const GREY = PALETTE_SIZE - 1;

/** Four digits are more than a chart can show, and keep the page small. */
export function series(
  name: string,
  values: readonly (number | null)[],
  style?: Series['style'],
  color?: number,
): Series {
  return { name, values: values.map((value) => value && Number(value.toPrecision(4))), style, color };
}

/** A view, unless it would show nothing but zeros. */
export function view(name: string, unit: Unit, all: Series[]): View[] {
  return all.some(({ values }) => values.some(Boolean)) ? [{ name, unit, series: all }] : [];
}

/** A figure for the interval before each sample, with the first interval's also standing at its start. */
export function fromStart(values: (number | null)[]): (number | null)[] {
  return values.with(0, values[1] ?? null);
}

export function timeChart(samples: readonly Sample[], title: string, note: string, views: View[]): Chart {
  const x: Axis = { values: samples.map(({ time }) => time / SECOND), scale: 'time', unit: 'seconds' };
  return { title, note, x, views: samples.length > 1 ? views : [] };
}

/** Stacks the parts that have a colour of their own, and the rest as one. */
export function stack(
  parts: readonly { name: string; values: (number | null)[]; color: number }[],
  style: Series['style'],
): Series[] {
  const shown = parts.filter(({ values }) => values.some(Boolean));
  const own = shown.filter(({ color }) => color < GREY).sort((a, b) => a.color - b.color);
  const rest = shown.filter(({ color }) => color >= GREY);
  const other = rest[0]?.values.map((_, at) => sumOf(rest.map(({ values }) => values[at] ?? 0)));
  return [
    ...own.map(({ name, values, color }) => series(name, values, style, color)),
    ...(other ? [series('other', other, style, GREY)] : []),
  ];
}
