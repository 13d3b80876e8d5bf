import { counted, listed, plain } from '../text.ts';
import { estimateIn, formatEstimate, formatFigure, keysOf, leadingPaths, queuePaths } from './figures.ts';
import { type Presentation, type Statement, type StudyTable, statements } from './presentation.ts';
import { problemsOf } from './problems.ts';
import type { ComparedScenario, Comparison, Difference } from './results.ts';

export function presentComparison({ scenarios, seeds, notes }: Comparison): Presentation {
  const [baseline, ...others] = scenarios;
  const estimates = scenarios.map(({ metrics }) => metrics);
  const tableOf = (title: string, paths: string[], label: (path: string) => string) =>
    withoutEmptyColumns({
      title,
      header: [title, plain(baseline.name), ...others.flatMap(({ name }) => [plain(name), 'difference', ''])],
      rows: paths.map((path) => [
        label(path),
        formatFigure(path, estimateIn(baseline.metrics, path)?.mean),
        ...others.flatMap(({ metrics, delta }) => [
          formatFigure(path, estimateIn(metrics, path)?.mean),
          formatDifference(path, delta?.[path]),
          delta?.[path]?.withinNoise && delta[path].seeds > 1 ? 'within noise' : '',
        ]),
      ]),
    });
  return {
    title: scenarios.map(({ name }) => name).join(' vs '),
    subtitle:
      seeds.length > 1
        ? `means over ${counted(seeds.length, 'seed')}; differences are paired, with their 95% interval`
        : `seed ${seeds[0]}`,
    statements: [
      ...problemsOf(scenarios),
      ...others.flatMap((other) => changesOf(baseline, other)),
      ...statements('caution', notes),
    ],
    tables: [
      tableOf('Overall', leadingPaths(estimates), plain),
      tableOf('By queue', queuePaths(estimates), (path) =>
        plain(`${keysOf(path)[2]} ${keysOf(path).slice(3).join('.')}`),
      ),
    ],
    sections: [],
  };
}

function withoutEmptyColumns({ title, header, rows }: StudyTable): StudyTable {
  const isUsed = header.map((name, column) => name !== '' || rows.some((row) => row[column] !== ''));
  const kept = (row: string[]) => row.filter((_, column) => isUsed[column]);
  return { title, header: kept(header), rows: rows.map(kept) };
}

function formatDifference(path: string, difference: Difference | undefined): string {
  if (!difference) return '-';
  if (difference.mean === 0 && !difference.high) return 'same';
  return `${difference.mean > 0 ? '+' : ''}${formatEstimate(path, difference)}`;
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
