import type { Observer } from '../sim/cluster/events.ts';
import type { JobRecord } from '../sim/cluster/job-record.ts';
import { causeKey, mainCause } from './causes.ts';
import type { Collector } from './metrics/collector.ts';
import type { JobGroup } from './metrics/job-groups.ts';
import { type JobState, stateOf } from './metrics/job-metrics.ts';

export interface Waiter {
  name: string;
  group: JobGroup;
  state: JobState;
  pods: number;
  submittedAt: number;
  wait: number;
  cause: string;
}

const MOST_WAITERS = 15;
const BINS_PER_DECADE = 12;
/** Microseconds. The first bin holds all waits up to this. */
const SHORTEST_WAIT = 1000;

/** The longest wait that a bin holds, in microseconds. */
export function topOfBin(bin: number): number {
  return SHORTEST_WAIT * Math.exp((Math.LN10 * bin) / BINS_PER_DECADE);
}

function addToBins(histograms: number[][], index: number, bin: number): void {
  histograms[index] ??= [];
  const bins = histograms[index];
  while (bins.length <= bin) bins.push(0);
  bins[bin]++;
}

/** What the page shows of waits beyond the summary: their distributions, and who waited longest. */
export class WaitDetails implements Observer {
  /** Histograms by group. */
  readonly byGroup: number[][] = [];
  /** Histograms by size: for 1 pod, up to 4, up to 16 and so on. */
  readonly bySize: number[][] = [];
  /** Longest first. */
  readonly longest: Waiter[] = [];
  readonly #collector: Collector;

  constructor(collector: Collector) {
    this.#collector = collector;
  }

  jobEnded(job: JobRecord): void {
    const { simulation, jobs } = this.#collector;
    if (job.outcome === 'rejected' || job.submittedAt < simulation.scenario.warmup) return;
    const wait = job.wait(simulation.engine.now);
    const group = jobs.groups.of(job);
    const bin = wait > SHORTEST_WAIT ? Math.ceil(BINS_PER_DECADE * Math.log10(wait / SHORTEST_WAIT)) : 0;
    addToBins(this.byGroup, group.id, bin);
    addToBins(this.bySize, job.size > 1 ? Math.ceil(Math.log2(job.size) / 2) : 0, bin);
    if (wait > 0 && wait > (this.longest[MOST_WAITERS - 1]?.wait ?? 0)) this.#rank(job, group, wait);
  }

  #rank(job: JobRecord, group: JobGroup, wait: number): void {
    const { engine, cluster } = this.#collector.simulation;
    const cause = causeKey(mainCause(job.waits(engine.now)) ?? job.cause, cluster.resources.names);
    const waiter = {
      name: job.name,
      group,
      state: stateOf(job),
      pods: job.size,
      submittedAt: job.submittedAt,
      wait,
      cause,
    };
    this.longest.splice(this.longest.findLastIndex((other) => other.wait >= wait) + 1, 0, waiter);
    if (this.longest.length > MOST_WAITERS) this.longest.pop();
  }
}
