/// <reference lib="dom" />
import type UPlot from 'uplot';
import { formatBytes, formatNumber, formatSeconds, formatShare } from '../../text.ts';
import type { Axis, HeatMap, Mark, Series, Unit, View } from '../chart.ts';

declare const uPlot: typeof UPlot;

export function formatIn(unit: Unit, value: number): string {
  return { number: formatNumber, seconds: formatSeconds, share: formatShare, bytes: formatBytes }[unit](value);
}

export function formatX(axis: Axis, value: number): string {
  return axis.categories ? (axis.categories[value] ?? '') : formatIn(axis.unit, value);
}

function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

export function colorOf(series: Series, index: number): string {
  return themeColor(`c${(series.color ?? index) % 10}`);
}

function isStacked({ style }: Series): boolean {
  return style === 'area' || style === 'bars';
}

/** Distances between ticks that read well in that unit. */
function tickSteps(unit: Unit): number[] | undefined {
  if (unit === 'bytes') return Array.from({ length: 64 }, (_, power) => 2 ** power);
  if (unit !== 'seconds') return undefined;
  const days = [1, 2, 7, 14, 30, 90, 365, 3650, 36500].map((count) => count * 86400);
  return [0.001, 0.01, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800]
    .concat([1, 2, 3, 6, 12].map((count) => count * 3600))
    .concat(days);
}

function wholeSteps(): number[] {
  return Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();
}

export function axesOf(x: Axis, view: View): UPlot.Axis[] {
  const font = `11px ${getComputedStyle(document.body).fontFamily}`;
  const grid = { stroke: themeColor('grid'), width: 1 };
  const shared = { stroke: themeColor('muted'), font, labelFont: font, grid, ticks: { show: false } };
  const landmarks = [0.001, 0.01, 0.1, 1, 10, 60, 600, 3600, 21600, 86400, 604800, 2592000, 31536000];
  const across: UPlot.Axis = {
    ...shared,
    size: 26,
    space: 70,
    label: x.label,
    labelSize: 18,
    incrs: x.unit === 'number' && x.values.every(Number.isInteger) ? wholeSteps() : tickSteps(x.unit),
    values: (_, ticks) => ticks.map((tick) => formatX(x, tick)),
  };
  if (x.scale === 'log') {
    across.splits = (_plot, _axis, min, max) => landmarks.filter((tick) => tick >= min && tick <= max);
    across.filter = (_, ticks) => ticks;
  }
  const up: UPlot.Axis = {
    ...shared,
    size: view.heatMap ? 110 : 58,
    space: 36,
    incrs: tickSteps(view.unit),
    values: (_, ticks) => ticks.map((tick) => formatIn(view.unit, tick)),
  };
  if (view.heatMap) {
    const { labels } = view.heatMap;
    const rows = labels.map((_, row) => row + 0.5).filter((_, row) => row % Math.ceil(labels.length / 10) === 0);
    up.splits = rows;
    up.values = rows.map((row) => labels[Math.floor(row)].slice(-17));
  }
  return [across, up];
}

/** The view's series as uPlot takes them: stacked, the top one first so that the lower ones cover its fill. */
export function layersOf(view: View): { lines: UPlot.Series[]; data: (number | null)[][]; bands: UPlot.Band[] } {
  const layers: { line: UPlot.Series; values: (number | null)[] }[] = [];
  const bands: UPlot.Band[] = [];
  let floor: number[] = [];
  for (const [index, series] of view.series.entries()) {
    if (!isStacked(series)) continue;
    floor = series.values.map((value, at) => (value ?? 0) + (floor[at] ?? 0));
    layers.unshift({ line: lineOf(series, colorOf(series, index)), values: floor });
  }
  for (let layer = 1; layer < layers.length; layer++) bands.push({ series: [layer, layer + 1] });
  for (const [index, series] of view.series.entries()) {
    if (isStacked(series)) continue;
    const color = colorOf(series, index);
    layers.push({ line: lineOf(series, color), values: series.values });
    if (!series.interval) continue;
    const line = { stroke: color, width: 0, points: { show: false } };
    layers.push({ line, values: series.interval.high }, { line: { ...line }, values: series.interval.low });
    bands.push({ series: [layers.length - 1, layers.length], fill: `${color}30` });
  }
  return { lines: layers.map(({ line }) => line), data: layers.map(({ values }) => values), bands };
}

function lineOf({ style }: Series, color: string): UPlot.Series {
  const points = { show: style === 'points', size: 7, fill: color };
  if (style === 'bars') return { fill: color, width: 0, points, paths: uPlot.paths.bars?.({ size: [0.85, 40] }) };
  if (style === 'area') return { fill: `${color}b0`, width: 0, points };
  return { stroke: color, width: 1.75, dash: style === 'dashed' ? [6, 5] : undefined, points };
}

export function scalesOf(x: Axis, view: View): UPlot.Scales {
  const across: UPlot.Scale = { time: false, distr: x.scale === 'log' ? 3 : 1, range: (_, min, max) => [min, max] };
  if (x.scale === 'linear')
    across.range = (_, min, max) => [min - ((max - min) / 25 || 1), max + ((max - min) / 25 || 1)];
  if (x.categories) across.range = (_, min, max) => [min - 0.5, max + 0.5];
  if (view.heatMap) return { x: across, y: { dir: -1, range: [0, view.heatMap.rows.length] } };
  const top = (max: number) => (view.unit === 'share' && max > 0.6 && max <= 1 ? 1 : max * 1.08);
  return { x: across, y: { range: (_, min, max) => [Math.min(0, min), max > 0 ? top(max) : 1] } };
}

/** Paints inside the plot's area only. */
function clipped({ ctx, bbox }: UPlot, paint: (context: CanvasRenderingContext2D) => void): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  paint(ctx);
  ctx.restore();
}

export function drawMarks(plot: UPlot, marks: Mark[]): void {
  const { top, height } = plot.bbox;
  const pixel = devicePixelRatio;
  clipped(plot, (context) => {
    context.strokeStyle = context.fillStyle = themeColor('muted');
    context.lineWidth = pixel;
    context.setLineDash([2 * pixel, 3 * pixel]);
    context.font = `bold ${10 * pixel}px sans-serif`;
    context.textAlign = 'left';
    context.textBaseline = 'top';
    let free = -Infinity;
    for (const [index, mark] of marks.entries()) {
      const left = Math.round(plot.valToPos(mark.at, 'x', true)) + 0.5;
      if (left < free) continue;
      free = left + 14 * pixel;
      context.beginPath();
      context.moveTo(left, top);
      context.lineTo(left, top + height);
      context.stroke();
      context.fillText(String(index + 1), left + 3 * pixel, top + 2 * pixel);
    }
  });
}

/** The level of a heat map's cell, from 0 to 1, or -1 where there is none. */
export function levelAt({ rows }: HeatMap, row: number, column: number): number {
  const level = (rows[row]?.charCodeAt(column) ?? 0) - 48;
  return level >= 0 ? level / 40 : -1;
}

export function drawHeatMap(plot: UPlot, heatMap: HeatMap, times: number[]): void {
  const image = new ImageData(times.length, heatMap.rows.length);
  const heat = Number.parseInt(themeColor('heat').slice(1), 16);
  for (let cell = 0; cell < image.width * image.height; cell++) {
    const level = levelAt(heatMap, Math.floor(cell / image.width), cell % image.width);
    image.data.set([heat >> 16, (heat >> 8) & 255, heat & 255, level < 0 ? 0 : 18 + 237 * level], 4 * cell);
  }
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  const step = times[1] - times[0] || 1;
  const [left, right] = [-0.5, times.length - 0.5].map((column) => plot.valToPos(times[0] + column * step, 'x', true));
  clipped(plot, (context) => {
    context.imageSmoothingEnabled = false;
    context.drawImage(canvas, left, plot.bbox.top, right - left, plot.bbox.height);
  });
}
