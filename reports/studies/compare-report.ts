import { counted, listed, plain } from '../text.ts';
import { formatEstimate, formatFigure, keysOf, leadingPaths, queuePaths } from './figures.ts';
import { type Presentation, type Statement, statements } from './presentation.ts';
import type { ComparedScenario, Comparison, Difference } from './results.ts';

export function presentComparison({ scenarios, seeds, notes }: Comparison): Presentation {
  const [baseline, ...others] = scenarios;
  const estimates = scenarios.map(({ metrics }) => metrics);
  const tableOf = (title: string, paths: string[], label: (path: string) => string) => ({
    title,
    header: [title, plain(baseline.name), ...others.flatMap(({ name }) => [plain(name), 'difference'])],
    rows: paths.map((path) => [
      label(path),
      formatFigure(path, baseline.metrics[path]?.mean),
      ...others.flatMap(({ metrics, delta }) => [
        formatFigure(path, metrics[path]?.mean),
        formatDifference(path, delta?.[path]),
      ]),
    ]),
  });
  return {
    title: scenarios.map(({ name }) => name).join(' vs '),
    subtitle: `means over ${counted(seeds.length, 'seed')}; differences are paired, with their 95% interval`,
    statements: [
      ...scenarios.flatMap(problemsOf),
      ...others.flatMap((other) => changesOf(baseline, other)),
      ...statements('caution', notes),
    ],
    tables: [
      tableOf('Overall', leadingPaths(estimates), plain),
      tableOf('By queue', queuePaths(estimates), (path) =>
        plain(`${keysOf(path)[2]} ${keysOf(path).slice(3).join('.')}`),
      ),
    ],
    charts: [],
  };
}

function formatDifference(path: string, difference: Difference | undefined): string {
  if (!difference) return '-';
  if (difference.mean === 0 && !difference.high) return 'same';
  const text = `${difference.mean > 0 ? '+' : ''}${formatEstimate(path, difference)}`;
  return difference.withinNoise && difference.seeds > 1 ? `${text}, within noise` : text;
}

/** Work that is refused or stuck makes the rest look fast, so it comes before any difference. */
export function problemsOf({ name, summaries }: Pick<ComparedScenario, 'name' | 'summaries'>): Statement[] {
  const found = summaries.flatMap(({ findings }) =>
    findings.filter(({ severity, code }) => severity === 'problem' || code === 'ignored'),
  );
  const distinct = found.filter(({ code }, index) => found.findIndex((other) => other.code === code) === index);
  return statements(
    'problem',
    distinct.map(({ text }) => `${name}: ${text}`),
  );
}

function changesOf(baseline: ComparedScenario, { name, metrics, delta = {} }: ComparedScenario): Statement[] {
  const paths = Object.keys(delta).filter((path) => /^(by\.queue.*\.)?wait\.p95$/.test(path));
  if (paths.length === 0 || delta[paths[0]].seeds === 1) return [];
  const clauses = paths
    .filter((path) => delta[path].mean !== 0 && !delta[path].withinNoise)
    .sort((a, b) => Math.abs(delta[b].mean) - Math.abs(delta[a].mean))
    .map((path) => {
      const [before, after] = [baseline.metrics, metrics].map((figures) => formatFigure(path, figures[path].mean));
      return `${delta[path].mean < 0 ? 'falls' : 'rises'} from ${before} to ${after} ${path === 'wait.p95' ? 'overall' : `in ${keysOf(path)[2]}`}`;
    });
  const change = clauses.length > 0 ? listed(clauses, 4) : 'is the same or within noise, overall and in every queue';
  return statements('note', [`With ${name}, the p95 wait ${change}.`]);
}
