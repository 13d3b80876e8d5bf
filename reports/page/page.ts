import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Finding } from '../summary.ts';
import type { Chart, Mark } from './chart.ts';
import { type Content, Html, html, jsonScript } from './html.ts';
import { STYLE } from './style.ts';

/** How every page begins, by which `--out` knows its own. */
export const PAGE_BEGINS = '<!doctype html>\n<!-- kubecast -->\n';

interface Page {
  title: string;
  subtitle: string;
  body: Content;
  marks?: Mark[];
}

/** One file that needs no network. */
export function renderPage({ title, subtitle, body, marks = [] }: Page): string {
  const script = ['uplot/dist/uPlot.iife.min.js', '#page-script'].map(packageFile).join('\n');
  const document = html`<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title} · kubecast</title>
<style>${new Html(packageFile('uplot/dist/uPlot.min.css') + STYLE)}</style>
</head>
<body>
<header><p class="brand">kubecast</p><h1>${title}</h1><p class="muted">${subtitle}</p></header>
<main>${body}</main>
${jsonScript('marks', marks)}
<script>${new Html(script)}</script>
</body>
</html>
`;
  return PAGE_BEGINS + document.markup;
}

function packageFile(name: string): string {
  return readFileSync(createRequire(import.meta.url).resolve(name), 'utf8');
}

/** A heading over a grid of cards, or nothing if there are none. */
export function section(title: string, contents: Content[], note?: string): Content {
  if (!contents.some(Boolean)) return undefined;
  return html`<section><h2>${title}${note && html`<small>${note}</small>`}</h2><div class="cards">${contents}</div></section>`;
}

/** A `wide` card takes a whole row. */
export function card(title: string, note: string, content: Content, wide = true): Html {
  return html`<figure class="card${wide && ' wide'}"><figcaption><h3>${title}</h3><p>${note}</p></figcaption>${content}</figure>`;
}

/** Nothing, if the chart has no view. */
export function chartCard(chart: Chart): Content {
  if (chart.views.length === 0) return undefined;
  const options = chart.views.map((view) => html`<option>${view.name}</option>`);
  const menu = options.length > 1 && html`<select aria-label="${chart.title}">${options}</select>`;
  return html`<figure class="card chart${chart.wide && ' wide'}">
<figcaption><h3>${chart.title}</h3>${menu}<p>${chart.note}</p></figcaption>
<div class="plot" role="img" aria-label="${chart.title}"></div><ul class="legend"></ul>${jsonScript('data', chart)}</figure>`;
}

export function findingList(findings: readonly Pick<Finding, 'severity' | 'text'>[]): Html {
  const items = findings.map(({ severity, text }) => html`<li class="${severity}">${text}</li>`);
  return html`<ul class="findings">${items}</ul>`;
}

export function tiles(figures: readonly { label: string; value: string; detail: string }[]): Html {
  const items = figures.map(
    ({ label, value, detail }) => html`<div class="card"><dt>${label}</dt><dd>${value}</dd><dd>${detail}</dd></div>`,
  );
  return html`<dl class="tiles">${items}</dl>`;
}

/** The first `textColumns` columns are aligned left, and the figures after them right. */
export function table(header: readonly string[], rows: readonly (readonly Content[])[], textColumns = 1): Html {
  const side = (column: number) => (column < textColumns ? 'text' : 'figure');
  const head = header.map((cell, column) => html`<th class="${side(column)}">${cell}</th>`);
  const body = rows.map(
    (row) => html`<tr>${row.map((cell, column) => html`<td class="${side(column)}">${cell}</td>`)}</tr>`,
  );
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}
