import { ValueError } from '../../sim/model/value-error.ts';
import { type Assertion, formatValue } from '../assertions.ts';
import type { Summary } from '../summary.ts';
import { formatPath, lookUp, parsePath } from '../summary-path.ts';
import { plain } from '../text.ts';
import { type Estimate, estimateOf } from './estimate.ts';
import type { Values } from './results.ts';

/** Every number in a summary, by its path as `--assert` takes it. */
export type Figures = Map<string, number>;

const NOT_MEASURED = new Set(['schemaVersion', 'seed', 'window']);
const NAMED_BY_INPUT = new Set(['by', 'allocation', 'goodput', 'traces']);
/** A tally lists only what happened, so what is missing from one is 0. */
const TALLY = /(^|\.)(evictions|waitByCause)[.[]/;

export function figuresOf(summary: Summary): Figures {
  const figures: Figures = new Map();
  const collect = (value: unknown, path: string) => {
    if (typeof value === 'number') figures.set(path, value);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return;
    for (const [key, part] of Object.entries(value)) {
      const step = formatPath([key]);
      if (path || !NOT_MEASURED.has(key)) collect(part, path && step[0] !== '[' ? `${path}.${step}` : path + step);
    }
  };
  collect(summary, '');
  return figures;
}

/** Undefined where the run has no samples. */
export function figureIn(figures: Figures, path: string): number | undefined {
  return figures.get(path) ?? (TALLY.test(path) ? 0 : undefined);
}

/** Undefined where no run has samples, or none finished. */
export function estimateIn(estimates: Record<string, Estimate>, path: string): Estimate | undefined {
  const seeds = estimates.cost?.seeds;
  return estimates[path] ?? (seeds && TALLY.test(path) ? estimateOf(Array(seeds).fill(0)) : undefined);
}

export function pathsIn(runs: readonly Figures[]): string[] {
  return [...new Set(runs.flatMap((figures) => [...figures.keys()]))];
}

/** Each figure over several seeds. */
export function estimatesOf(runs: readonly Figures[]): Record<string, Estimate> {
  const entries = pathsIn(runs).map((path) => [path, estimateOf(runs.flatMap((run) => figureIn(run, path) ?? []))]);
  return Object.fromEntries(entries);
}

/** Whether the path names a queue, class, resource or the like that this run does not have. */
export function lacks(summary: Summary, path: Assertion['path']): boolean {
  const [first] = path;
  if (first === '*' || !NAMED_BY_INPUT.has(first.key)) return false;
  try {
    return lookUp(summary, path).length === 0;
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    return true;
  }
}

/** The figures that an assertion names, each over the seeds that have samples of it. */
export function assertedEstimates(
  summaries: readonly Summary[],
  { path }: Pick<Assertion, 'path'>,
): Record<string, Estimate> {
  const samples = new Map<string, number[]>();
  for (const { keys, value } of summaries.flatMap((summary) => (lacks(summary, path) ? [] : lookUp(summary, path)))) {
    const found = formatPath(keys);
    if (typeof value === 'number') samples.set(found, [...(samples.get(found) ?? []), value]);
  }
  return Object.fromEntries([...samples].map(([found, values]) => [found, estimateOf(values)]));
}

export function keysOf(path: string): string[] {
  return parsePath(path).map((step) => (step === '*' ? step : step.key));
}

export function formatFigure(path: string, value: number | null | undefined): string {
  return typeof value === 'number' ? formatValue(keysOf(path), value) : '-';
}

/** `4m10s ± 12s`. */
export function formatEstimate(path: string, estimate: Estimate | undefined): string {
  if (!estimate) return '-';
  const margin = (estimate.high ?? estimate.mean) - estimate.mean;
  return formatFigure(path, estimate.mean) + (margin > 0 ? ` ± ${formatFigure(path, margin)}` : '');
}

const ALWAYS_SHOWN = /^(wait\.(mean|p95)|throughput\.jobsPerHour)$/;
const SHOWN_UNLESS_ZERO = [
  /^wait\.(mean|p95|p99)$/,
  /^(totalWait|admissionWait|completionTime)\.p95$/,
  /^jobs\.(rejected|failed|waiting)$/,
  /^neverStarted$/,
  /^throughput\.jobsPerHour$/,
  /^allocation(?!\.pods)/,
  /^evictions/,
  /^(requeues|lostGpuHours|cost)$/,
  /^services\.seconds/,
];

/** The overall figures that tables and charts show, among those that these estimates have. */
export function leadingPaths(estimates: readonly Record<string, Estimate>[]): string[] {
  const paths = [...new Set(estimates.flatMap(Object.keys))];
  const isTelling = (path: string) => ALWAYS_SHOWN.test(path) || estimates.some((each) => each[path]?.mean);
  return SHOWN_UNLESS_ZERO.flatMap((pattern) => paths.filter((path) => pattern.test(path) && isTelling(path)));
}

/** The same for each ClusterQueue. */
export function queuePaths(estimates: readonly Record<string, Estimate>[]): string[] {
  const paths = [...new Set(estimates.flatMap(Object.keys))].filter((path) => path.startsWith('by.queue'));
  const isTelling = (path: string) => estimates.some((each) => each[path]?.mean);
  return paths.filter(
    (path) => /\.wait\.(mean|p95)$/.test(path) || (/\.(requeues|lostGpuHours)$/.test(path) && isTelling(path)),
  );
}

/** `NodePool/gpu.spec.count=64`. */
export function formatValues(values: Values): string {
  return plain(
    Object.entries(values)
      .map(([path, value]) => `${path}=${value}`)
      .join(', '),
  );
}

/** `gpu count=64`, where that is unambiguous. */
export function shortValues(values: Values): string {
  const labels = shortLabels(Object.keys(values));
  return formatValues(Object.fromEntries(Object.values(values).map((value, index) => [labels[index], value])));
}

/** Column titles for `--vary` paths: the object and the last field, such as `gpu count`, if that tells them apart. */
export function shortLabels(paths: readonly string[]): string[] {
  const labels = paths.map((path) => {
    const [, object, field] = /^(?:\w+\/)?([^.]+)\..*?([\w/-]+)["'\]]*$/.exec(path) ?? [];
    return plain(object ? `${object} ${field}` : path);
  });
  return new Set(labels).size === labels.length ? labels : paths.map(plain);
}
