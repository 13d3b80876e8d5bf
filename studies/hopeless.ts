import type { Assertion } from '../reports/assertions.ts';
import type { Collector } from '../reports/metrics/collector.ts';
import { joined, sumOf } from '../reports/metrics/samples.ts';
import { SECOND } from '../sim/model/duration.ts';

/** Where only the end of a source is known, it is taken to bring at most this many times its count so far, pro rata. */
const RATE_MARGIN = 3;

/** Whether the run so far already misses an upper bound on the overall `wait`, however well the rest of it goes. */
export function isHopeless(collector: Collector, targets: readonly Assertion[]): boolean {
  const bounds = targets.flatMap(({ path: [figure, part], operator, target }) => {
    const isWait =
      figure !== '*' && figure.key === 'wait' && part !== undefined && part !== '*' && part.key !== 'count';
    const isBound = isWait && operator.startsWith('<') && typeof target === 'number';
    return isBound ? [{ part: part.key, longest: target * SECOND }] : [];
  });
  if (bounds.length === 0) return false;
  if (collector.jobs.groups.all().some((group) => group.rejected + group.neverStarted > 0)) return true;
  const waits = waitsSoFar(collector);
  const jobs = mostJobs(collector);
  return bounds.some(({ part, longest }) => {
    if (part === 'mean') return sumOf(waits.map(sumOf)) > longest * jobs;
    const late = sumOf(waits.map((list) => list.filter((wait) => wait > longest).length));
    return part === 'max' ? late > 0 : late > (1 - Number(part.slice(1)) / 100) * jobs + 1;
  });
}

function waitsSoFar({ simulation, jobs }: Collector): Float64Array[] {
  const { engine, scenario } = simulation;
  const live = simulation.jobs.live().filter((job) => job.submittedAt >= scenario.warmup);
  return [joined(jobs.groups.all().map((group) => group.wait)), Float64Array.from(live, (job) => job.wait(engine.now))];
}

function mostJobs({ simulation: { scenario, engine }, jobs }: Collector): number {
  if (scenario.objects.some(({ template }) => template.manifest.kind === 'CronJob')) return Infinity;
  if (!engine.hasInput) return jobs.submitted;
  const counts = scenario.sources.map((source) => source.count ?? Number.NaN);
  const stated = sumOf(counts) + scenario.objects.length;
  if (stated >= jobs.submitted) return stated;
  const end = scenario.until ?? Math.max(...scenario.sources.map((source) => source.until ?? Infinity));
  return engine.now > end / 10 ? jobs.submitted * (1 + RATE_MARGIN * Math.max(0, end / engine.now - 1)) : Infinity;
}
