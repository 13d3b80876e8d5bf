import type { Observer } from '../sim/cluster/events.ts';
import type { JobRecord } from '../sim/cluster/job-record.ts';
import { amountIn } from '../sim/cluster/resources.ts';
import { addWait, type Waits } from '../sim/cluster/wait-clock.ts';
import { DAY, HOUR, MILLISECOND, MINUTE, SECOND } from '../sim/model/duration.ts';
import type { Collector } from './metrics/collector.ts';
import { sumOf } from './metrics/samples.ts';
import { type NodeSurvey, surveyNodes } from './node-survey.ts';
import { QueueSurvey } from './queue-survey.ts';

/** The state of a run at one time. Counts and areas (a level times a time) run from its start. */
export interface Sample extends NodeSurvey {
  time: number;
  submitted: number;
  succeeded: number;
  bound: number;
  requeues: number;
  evictions: ReadonlyMap<string, number>;
  running: number;
  waiting: number;
  /** Waiting jobs by cause. */
  backlog: Waits;
  /** Of services. */
  readyPods: number;
  missingPods: number;
  nodes: number;
  cost: number;
  /** By place in `capacity.resources`. */
  allocatableArea: number[];
  allocatedArea: number[];
  lostArea: number[];
  /** See `QueueSurvey`. */
  queues: Float32Array;
}

/** Each divides the next, so that samples can be thinned out as the run goes on. */
const INTERVALS = [
  ...[100 * MILLISECOND, 500 * MILLISECOND, SECOND, 5 * SECOND, 10 * SECOND, 30 * SECOND],
  ...[MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY],
];
const MOST_SAMPLES = 720;
/** The causes of a longer backlog are estimated from this many of its jobs. */
export const MOST_JOBS_ASKED = 1000;

/** Samples a run at even intervals, which grow with it. Advance the run to `nextAt`, then call `sample`. */
export class Timeline implements Observer {
  samples: Sample[] = [];
  nextAt = 0;
  readonly queues: QueueSurvey;
  #interval: number;
  readonly #collector: Collector;
  /** The jobs that are not running, and by slot their places among them. */
  readonly #waiting: JobRecord[] = [];
  readonly #places: number[] = [];

  constructor(collector: Collector) {
    const { scenario, cluster: main } = collector.simulation;
    const span = scenario.until ?? scenario.sources.reduce((last, { until = 0 }) => Math.max(last, until / 2), 0);
    this.#collector = collector;
    this.queues = new QueueSurvey(collector.simulation);
    this.#interval = INTERVALS.find((interval) => interval * MOST_SAMPLES > span) ?? DAY;
    main.watch(this);
    for (const metrics of collector.pods) {
      const { cluster } = metrics;
      cluster.watch({
        workLost: (pod, from) => this.#spreadLoss(cluster.pods.shape[pod].requests, from, metrics.heldUntil(pod)),
      });
    }
  }

  jobSubmitted(job: JobRecord): void {
    this.#places[job.slot] = this.#waiting.push(job) - 1;
  }

  jobRunningChanged(job: JobRecord): void {
    if (job.isRunning) this.#leave(job);
    else this.jobSubmitted(job);
  }

  jobEnded(job: JobRecord): void {
    if (!job.isRunning) this.#leave(job);
  }

  sample(): void {
    this.samples.push(this.#measure());
    if (this.samples.length > MOST_SAMPLES) {
      const interval = INTERVALS.find((longer) => longer > this.#interval) ?? 2 * this.#interval;
      this.#interval = interval;
      this.samples = this.samples.filter(({ time }) => time % interval === 0);
    }
    this.nextAt = (this.samples.at(-1)?.time ?? 0) + this.#interval;
  }

  /** Adds the end of the run. It stands in for a sample close before it, as rates over a sliver of time are noise. */
  finish(): void {
    const last = this.#measure();
    const before = this.samples.at(-1)?.time ?? 0;
    if (before === last.time || (before > 0 && last.time - before < this.#interval / 2)) this.samples.pop();
    this.samples.push(last);
  }

  #leave(job: JobRecord): void {
    const last = this.#waiting.pop();
    if (!last || last === job) return;
    this.#waiting[this.#places[job.slot]] = last;
    this.#places[last.slot] = this.#places[job.slot];
  }

  /** Work is known to be lost only afterwards, so the samples since `from` are corrected. */
  #spreadLoss(requests: Float64Array, from: number, to: number): void {
    const { samples } = this;
    const since = Math.max(0, from);
    for (const [place, { id }] of this.#collector.capacity.resources.entries()) {
      for (let at = samples.length - 1; at >= 0 && samples[at].time > since; at--) {
        const { lostArea, time } = samples[at];
        lostArea[place] = (lostArea[place] ?? 0) + amountIn(requests, id) * Math.max(0, Math.min(time, to) - since);
      }
    }
  }

  #backlog(): Waits {
    const waiting = this.#waiting;
    const asked = Math.min(waiting.length, MOST_JOBS_ASKED);
    const backlog: Waits = [];
    for (let turn = 0; turn < asked; turn++) {
      const job = waiting[Math.floor((turn * waiting.length) / asked)];
      if (!job.isDeactivated) addWait(backlog, job.cause, waiting.length / asked);
    }
    return backlog;
  }

  #measure(): Sample {
    const { simulation, jobs, capacity, pods, services } = this.#collector;
    const { now } = simulation.engine;
    const { liveCount, waitingCount } = simulation.jobs;
    const { resources } = capacity;
    const backlog = this.#backlog();
    return {
      time: now,
      submitted: jobs.submitted,
      succeeded: jobs.succeeded.total,
      bound: sumOf(pods.map(({ bound }) => bound.total)),
      requeues: jobs.requeues,
      evictions: new Map(jobs.evictions),
      running: liveCount - waitingCount,
      waiting: Math.round(sumOf(backlog)),
      backlog,
      readyPods: sumOf(services.map(({ readyPods }) => readyPods)),
      missingPods: sumOf(services.map(({ missingPods }) => missingPods)),
      nodes: capacity.nodes.level,
      cost: capacity.hourlyCost.areaAt(now) / HOUR,
      allocatableArea: resources.map(({ allocatable }) => allocatable.areaAt(now)),
      allocatedArea: resources.map(({ allocated }) => allocated.areaAt(now)),
      lostArea: resources.map(({ lost }) => lost.total),
      queues: this.queues.read(),
      ...surveyNodes(simulation, resources),
    };
  }
}

/** For each sample, how much `part` grew since the one before, over how much `whole` did. The first has nothing before it. */
export function ratios(
  samples: readonly Sample[],
  part: (sample: Sample) => number,
  whole: (sample: Sample) => number,
): (number | null)[] {
  return samples.map((sample, at) => {
    const growth = (field: typeof part) => (field(sample) || 0) - (field(samples[at - 1]) || 0);
    return at > 0 && growth(whole) > 0 ? Math.max(0, growth(part)) / growth(whole) : null;
  });
}

export function allocationOver(samples: readonly Sample[], place: number): (number | null)[] {
  return ratios(
    samples,
    (sample) => sample.allocatedArea[place],
    (sample) => sample.allocatableArea[place],
  );
}

export function goodputOver(samples: readonly Sample[], place: number): (number | null)[] {
  const useful = (sample: Sample) => sample.allocatedArea[place] - sample.lostArea[place];
  return ratios(samples, useful, (sample) => sample.allocatableArea[place]);
}
