import type { Assertion } from '../reports/assertions.ts';
import type { Collector } from '../reports/metrics/collector.ts';
import { joined, sumOf } from '../reports/metrics/samples.ts';
import { SECOND } from '../sim/model/duration.ts';
import { enabledFrameworks } from '../sim/model/kueue-configuration.ts';
import type { Manifest } from '../sim/model/meta.ts';
import type { Simulation } from '../sim/simulation.ts';

/** An upper bound on one statistic of the overall `wait`, in seconds. */
interface Bound {
  statistic: string;
  longest: number;
}

/** Kinds whose pods come and go for ever, and the integrations under which Kueue makes jobs of those pods. */
const SERVICE_KINDS = ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'LeaderWorkerSet'];
const POD_FRAMEWORKS = /^(pod|deployment|statefulset|leaderworkerset.*)$/;

/** Tells when a run has missed a target on waiting for certain, even if no job were to wait from now on. */
export class Hopelessness {
  readonly #collector: Collector;
  readonly #bounds: readonly Bound[];
  #mostJobs: number | undefined;

  constructor(collector: Collector, targets: readonly Assertion[]) {
    this.#collector = collector;
    this.#bounds = targets.flatMap(({ path: [figure, part], operator, target }) => {
      const statistic = figure !== '*' && figure.key === 'wait' && part !== '*' ? (part?.key ?? '') : '';
      const isBound = /^(mean|p\d\d|max)$/.test(statistic) && operator.startsWith('<') && typeof target === 'number';
      return isBound ? [{ statistic, longest: target }] : [];
    });
  }

  isCertain(): boolean {
    if (this.#bounds.length === 0) return false;
    const { simulation, jobs } = this.#collector;
    if (jobs.groups.all().some((group) => group.rejected + group.neverStarted > 0)) return true;
    const waits = waitsSoFar(this.#collector);
    const timed = sumOf(jobs.groups.all().map(({ wait }) => wait.atFloor)) + waits.length;
    const isMissedAmong = (count: number) => this.#bounds.some((bound) => isMissed(bound, waits, count));
    // Counting the jobs to come takes a pass over the arrivals, which a run that is going well is spared.
    if (!isMissedAmong(timed)) return false;
    this.#mostJobs ??= mostJobsOf(simulation);
    return isMissedAmong(this.#mostJobs);
  }
}

/** The margins of one job and of a microsecond leave no room for rounding. */
function isMissed({ statistic, longest }: Bound, waits: Float64Array, jobs: number): boolean {
  const limit = longest * SECOND + 1;
  if (statistic === 'mean') return sumOf(waits) > limit * jobs;
  const late = waits.filter((wait) => wait > limit).length;
  return statistic === 'max' ? late > 0 : late > (1 - Number(statistic.slice(1)) / 100) * jobs + 1;
}

/** Of the jobs that count, but for those that have ended without waiting. */
function waitsSoFar({ simulation, jobs }: Collector): Float64Array {
  const { engine, scenario } = simulation;
  const ended = joined(jobs.groups.all().map((group) => group.wait));
  const live = simulation.jobs.live().filter((job) => job.submittedAt >= scenario.warmup);
  const waits = new Float64Array(ended.length + live.length);
  waits.set(ended);
  for (const [index, job] of live.entries()) waits[ended.length + index] = job.wait(engine.now);
  return waits;
}

/** No more jobs than this count in the whole run. Sources are replayed, as their own `count` is only an expectation. */
function mostJobsOf({ scenario, engine, clusters }: Simulation): number {
  const { warmup, until = Infinity } = scenario;
  let jobs = 0;
  for (const { spec } of clusters) {
    const arePodsJobs = enabledFrameworks(spec.kueue).some((name) => POD_FRAMEWORKS.test(name));
    const add = ({ kind }: Manifest, time: number) => {
      if (kind === 'CronJob' || (arePodsJobs && SERVICE_KINDS.includes(kind))) jobs = Infinity;
      else if (time >= warmup) jobs++;
    };
    for (const { template, time } of spec.objects) add(template.manifest, time);
    for (const { action } of spec.timeline)
      for (const manifest of 'manifests' in action ? action.manifests : []) add(manifest, warmup);
    for (const source of spec.sources)
      for (const next = source.open(engine.seed); next.time <= until && next.time + jobs < Infinity; next.advance())
        add(next.template.manifest, next.time);
  }
  return jobs;
}
