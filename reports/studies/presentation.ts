import type { Verdict } from '../assertions.ts';
import { escapeMarkdown, markdownFinding, markdownTable, markdownVerdict } from '../markdown.ts';
import type { Chart } from '../page/chart.ts';
import { card, chartCard, findingList, renderPage, section, table } from '../page/page.ts';
import type { Finding } from '../summary.ts';
import { findingLines, painter, type Screen, tableLines } from '../terminal.ts';
import { plain } from '../text.ts';

export type Statement = Pick<Finding, 'severity' | 'text'>;

/** A study's result in words, tables and charts, for any medium. */
export interface Presentation {
  title: string;
  subtitle: string;
  statements: Statement[];
  tables: { title: string; header: string[]; rows: string[][] }[];
  charts: Chart[];
}

const MOST_ROWS = 100;
const LONGEST_CELL = 60;

export function statements(severity: Statement['severity'], texts: readonly string[]): Statement[] {
  return texts.map((text) => ({ severity, text: plain(text) }));
}

function shortTables({ tables }: Presentation) {
  return tables.map(({ header, rows }) => ({
    header,
    rows: rows.slice(0, MOST_ROWS),
    omitted: Math.max(0, rows.length - MOST_ROWS),
  }));
}

export function presentInTerminal(study: Presentation, { width = 100, color = false }: Screen = {}): string {
  const paint = painter(color);
  const blocks = [
    [`${paint('bold', plain(study.title))}: ${study.subtitle}`],
    study.statements.flatMap((statement) => findingLines([{ code: 'study', ...statement }], width, paint)),
    ...shortTables(study).map((each) => tableLines(each, paint, LONGEST_CELL)),
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

export function presentInMarkdown(study: Presentation, verdicts: readonly Verdict[]): string {
  const blocks = [
    `### ${escapeMarkdown(study.title)}`,
    `${escapeMarkdown(study.subtitle)}.`,
    [...verdicts.map(markdownVerdict), ...study.statements.map(markdownFinding)].join('\n'),
    ...shortTables(study).map(markdownTable),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export function presentAsPage({ title, subtitle, statements: found, tables, charts }: Presentation): string {
  const cards = tables.map(({ title: name, header, rows }) => rows.length > 0 && card(name, '', table(header, rows)));
  return renderPage({
    title,
    subtitle,
    body: [found.length > 0 && findingList(found), section('Charts', charts.map(chartCard)), section('Figures', cards)],
  });
}
