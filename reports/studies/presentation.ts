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
  tables: StudyTable[];
  /** For the page alone. */
  sections: { title: string; charts: Chart[] }[];
}

export interface StudyTable {
  title: string;
  header: string[];
  rows: string[][];
  /** From 0 to 1, for each row. A terminal draws them in place of a chart. */
  bars?: number[];
}

const MOST_ROWS = 100;
const LONGEST_CELL = 60;
const BAR_WIDTH = 16;

export function statements(severity: Statement['severity'], texts: readonly string[]): Statement[] {
  return texts.map((text) => ({ severity, text: plain(text) }));
}

function shortened({ header, rows }: StudyTable) {
  return { header, rows: rows.slice(0, MOST_ROWS), omitted: Math.max(0, rows.length - MOST_ROWS) };
}

function withBars({ bars, ...table }: StudyTable): StudyTable {
  if (!bars) return table;
  const barOf = (share: number) => '█'.repeat(Math.ceil(BAR_WIDTH * share)).padEnd(BAR_WIDTH);
  return { ...table, header: [...table.header, ''], rows: table.rows.map((row, at) => [...row, barOf(bars[at])]) };
}

export function presentInTerminal(study: Presentation, { width = 100, color = false }: Screen = {}): string {
  const paint = painter(color);
  const blocks = [
    [`${paint('bold', plain(study.title))}: ${study.subtitle}`],
    study.statements.flatMap((statement) => findingLines([{ code: 'study', ...statement }], width, paint)),
    ...study.tables.map((each) => tableLines(shortened(withBars(each)), paint, LONGEST_CELL)),
  ];
  return `${blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

export function presentInMarkdown(study: Presentation, verdicts: readonly Verdict[]): string {
  const blocks = [
    `### ${escapeMarkdown(study.title)}`,
    `${escapeMarkdown(study.subtitle)}.`,
    [...verdicts.map(markdownVerdict), ...study.statements.map(markdownFinding)].join('\n'),
    ...study.tables.map(shortened).map(markdownTable),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

export function presentAsPage(study: Presentation, verdicts: readonly Verdict[]): string {
  const judged = verdicts.flatMap(({ assertion, passed, message }) =>
    statements(passed ? 'note' : 'problem', [`${passed ? 'Passed' : 'Failed'} ${assertion}: ${message}`]),
  );
  const found = [...study.statements, ...judged];
  const cards = study.tables.map(({ title, header, rows }) => {
    const columns = header.map((name) => (name === title ? '' : name));
    return rows.length > 0 && card(title, '', table(columns, rows));
  });
  const sections = study.sections.map(({ title, charts }) => section(title, charts.map(chartCard)));
  return renderPage({
    title: study.title,
    subtitle: study.subtitle,
    body: [found.length > 0 && findingList(found), sections, section('Figures', cards)],
  });
}
