/// <reference lib="dom" />
import type UPlot from 'uplot';
import type { Chart, Mark, Series, View } from '../chart.ts';
import { axesOf, colorOf, drawHeatMap, drawMarks, formatIn, formatX, layersOf, levelAt, scalesOf } from './draw.ts';

declare const uPlot: typeof UPlot;

interface Card {
  chart: Chart;
  box: HTMLElement;
  legend: Element;
  menu: HTMLSelectElement | null;
  plot?: UPlot;
}

interface Board {
  cards: Card[];
  marks: Mark[];
  zoom?: { min: number; max: number };
}

export function showCharts(): void {
  const board: Board = { cards: [], marks: JSON.parse(document.querySelector('.marks')?.textContent ?? '[]') };
  for (const figure of document.querySelectorAll('.chart')) {
    const box = figure.querySelector<HTMLElement>('.plot');
    const legend = figure.querySelector('.legend');
    const data = figure.querySelector('.data')?.textContent;
    if (!box || !legend || !data) continue;
    const card = { chart: JSON.parse(data), box, legend, menu: figure.querySelector('select') };
    card.menu?.addEventListener('change', () => showCard(board, card));
    board.cards.push(card);
  }
  const showAll = () => {
    for (const card of board.cards) showCard(board, card);
  };
  for (const query of ['(prefers-color-scheme: dark)', 'print']) matchMedia(query).addEventListener('change', showAll);
  addEventListener('resize', () => {
    for (const { plot, box } of board.cards) plot?.setSize({ width: box.clientWidth, height: plot.height });
  });
  showAll();
}

function showCard(board: Board, card: Card): void {
  const { x, views } = card.chart;
  const view = views[card.menu?.selectedIndex ?? 0];
  const { lines, data, bands } = layersOf(view);
  const isTime = x.scale === 'time';
  const tip = element('div', 'tip');
  tip.hidden = true;
  const paint = (plot: UPlot) => {
    if (view.heatMap) drawHeatMap(plot, view.heatMap, x.values);
    if (isTime) drawMarks(plot, board.marks);
  };
  const options: UPlot.Options = {
    width: card.box.clientWidth,
    height: view.heatMap ? Math.min(340, 80 + 24 * view.heatMap.rows.length) : 220,
    padding: [8, 16, 0, 0],
    series: [{}, ...(view.heatMap ? [{}] : lines)],
    bands,
    axes: axesOf(x, view),
    scales: scalesOf(x, view),
    legend: { show: false },
    cursor: { y: false, points: { show: false }, sync: isTime ? { key: 'time' } : undefined },
    hooks: {
      draw: [paint],
      setCursor: [(plot) => showTip(tip, plot, card.chart, view)],
      setScale: isTime ? [(plot) => keepZoom(board, card, plot)] : [],
    },
  };
  const zoom = board.zoom;
  card.plot?.destroy();
  card.plot = new uPlot(options, [x.values, ...(view.heatMap ? [x.values.map(() => null)] : data)], card.box);
  if (isTime && zoom) card.plot.setScale('x', zoom);
  card.plot.over.append(tip);
  card.legend.replaceChildren(...legendOf(view));
}

/** uPlot shares a drag or a double click between synced charts; this keeps the result for those drawn later. */
function keepZoom(board: Board, card: Card, plot: UPlot): void {
  const { min, max } = plot.scales.x;
  if (min === undefined || max === undefined) return;
  board.zoom = { min, max };
  card.box.dataset.range = `${min} ${max}`;
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function swatch(series: Series, index: number): HTMLElement {
  const made = element('span', `swatch ${series.style ?? 'line'}`);
  made.style.color = colorOf(series, index);
  return made;
}

function legendOf(view: View): HTMLElement[] {
  if (view.heatMap) return [element('li', '', 'empty', element('span', 'swatch ramp'), 'full')];
  return view.series.map((series, index) => element('li', '', swatch(series, index), series.name));
}

function showTip(tip: HTMLElement, plot: UPlot, { x }: Chart, view: View): void {
  const { idx: at, left = 0, top = 0 } = plot.cursor;
  tip.hidden = typeof at !== 'number' || !plot.over.matches(':hover');
  if (typeof at !== 'number' || tip.hidden) return;
  const line = (label: (Node | string)[], value: string) => element('p', '', ...label, element('b', '', value));
  const lines = view.series.flatMap((series, index) => {
    const value = series.values[at];
    const ends = [series.interval?.low[at], series.interval?.high[at]].filter((end) => typeof end === 'number');
    const interval = ends.length > 0 ? ` (${ends.map((end) => formatIn(view.unit, end)).join(' to ')})` : '';
    const label = [swatch(series, index), series.name];
    return value === null ? [] : [line(label, formatIn(view.unit, value) + interval)];
  });
  if (view.heatMap) {
    const row = Math.floor(plot.posToVal(top, 'y'));
    const level = levelAt(view.heatMap, row, at);
    if (level >= 0) lines.push(line([view.heatMap.labels[row]], formatIn('share', level)));
  }
  tip.replaceChildren(element('p', 'muted', formatX(x, x.values[at])), ...lines);
  tip.style.left = `${left > plot.over.clientWidth / 2 ? left - tip.offsetWidth - 12 : left + 12}px`;
}
