import type { Verdict } from './assertions.ts';
import { facts, headline, splitTable, type Table, tellingSplits, timesTable } from './overview.ts';
import type { Finding, Summary } from './summary.ts';
import { formatNumber, plain } from './text.ts';

export const MARKDOWN_BEGINS = '<!-- kubecast summary -->\n';

const LABELS = { problem: '**Problem:** ', caution: '**Caution:** ', note: '' };
const MOST_FINDINGS = 30;
const MOST_GROUPS = 20;

/** Text that cannot become markup or a mention. */
export function escapeMarkdown(text: string): string {
  return plain(text)
    .replace(/[\\`*_[\]|~#$]/g, '\\$&')
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/@|:(?=\/\/)/g, '$&<!-- -->');
}

/** The first column is aligned left, and the others right. */
export function markdownTable({ header, rows, omitted }: Table): string {
  if (rows.length === 0) return '';
  const line = (cells: readonly string[]) => `| ${cells.map(escapeMarkdown).join(' | ')} |`;
  const rule = `|${header.map((_, column) => (column ? ' --: ' : ' :-- ')).join('|')}|`;
  return [line(header), rule, ...rows.map(line), ...andMore(omitted)].join('\n');
}

function andMore(omitted: number): string[] {
  return omitted > 0 ? [`\nAnd ${formatNumber(omitted)} more.`] : [];
}

export function markdownFinding({ severity, text }: Pick<Finding, 'severity' | 'text'>): string {
  return `- ${LABELS[severity]}${escapeMarkdown(text)}`;
}

export function markdownVerdict({ assertion, passed, message }: Verdict): string {
  return `- ${passed ? 'Passed' : '**Failed**'}: ${escapeMarkdown(`${assertion}: ${message}`)}`;
}

/** The summary as a comment for a pull request. */
export function renderMarkdown(summary: Summary, verdicts: readonly Verdict[] = []): string {
  const { findings } = summary;
  const findingLines = findings.slice(0, MOST_FINDINGS).map(markdownFinding);
  const factLines = facts(summary).map(([label, text]) => `| ${label} | ${escapeMarkdown(text)} |`);
  const blocks = [
    `### ${escapeMarkdown(summary.name)}`,
    `${headline(summary)}.`,
    [...verdicts.map(markdownVerdict), ...findingLines, ...andMore(findings.length - MOST_FINDINGS)].join('\n'),
    ['| | |', '| :-- | :-- |', ...factLines].join('\n'),
    markdownTable(timesTable(summary)),
    ...tellingSplits(summary)
      .slice(0, 2)
      .map((by) => markdownTable(splitTable(summary, by, MOST_GROUPS))),
  ];
  return `${MARKDOWN_BEGINS}${blocks.filter(Boolean).join('\n\n')}\n`;
}
