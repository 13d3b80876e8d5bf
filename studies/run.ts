import { setImmediate } from 'node:timers/promises';
import type { Assertion } from '../reports/assertions.ts';
import { Collector } from '../reports/metrics/collector.ts';
import type { Summary } from '../reports/summary.ts';
import { SECOND } from '../sim/model/duration.ts';
import type { Scenario } from '../sim/model/scenario.ts';
import { Simulation, type SimulationOptions } from '../sim/simulation.ts';
import { Hopelessness } from './hopeless.ts';

export interface SummarizeOptions extends Pick<SimulationOptions, 'seed' | 'plugins' | 'caches'> {
  /** Gives up, with `endedBecause: 'hopeless'`, once one of these can no longer be met. Default: never. */
  giveUpOn?: readonly Assertion[] | undefined;
}

export interface RunProgress {
  simulatedSeconds: number;
  jobsSubmitted: number;
  /** From 0 to 1; undefined if the scenario does not say how much there is to do. */
  share: number | undefined;
}

export interface RunOptions extends Pick<SimulationOptions, 'seed' | 'plugins' | 'caches'> {
  /** A folder for summary.json, jobs.csv, timeline.csv, report.html and the exports. Default: none. */
  out?: string | undefined;
  /** Also writes pods.csv, events.csv and trace.json into `out`. Default: false. */
  detail?: boolean | undefined;
  /** Called after the first few steps, and then several times a second. */
  onProgress?: ((progress: RunProgress) => void) | undefined;
  /** Stops the run, which then rejects with the signal's reason and writes nothing. */
  signal?: AbortSignal | undefined;
  /** Called before the run starts, to attach observers of your own. */
  observe?: ((simulation: Simulation) => void) | undefined;
}

const STEPS_TO_FIRST_CHECK = 20_000;
/** Few, as one step can take milliseconds where many pods preempt, and Ctrl-C is heard only in a pause. */
const STEPS_AT_A_TIME = 256;
const MILLISECONDS_BETWEEN_PAUSES = 100;

/** Simulates a scenario without pausing, and returns its summary. */
export function summarize(scenario: Scenario, { giveUpOn, ...options }: SummarizeOptions = {}): Summary {
  const simulation = new Simulation(scenario, options);
  const collector = new Collector(simulation);
  const hopelessness = giveUpOn && new Hopelessness(collector, giveUpOn);
  if (!hopelessness) simulation.run();
  // A check looks at every job so far, so they grow further apart.
  for (let steps = STEPS_TO_FIRST_CHECK; hopelessness; steps *= 1.5) {
    simulation.advance(Infinity, steps);
    if (simulation.endedBecause || hopelessness.isCertain()) break;
  }
  return collector.finish();
}

/** Simulates a scenario, pausing now and then for the event loop, and returns its summary. */
export async function run(scenario: Scenario, options: RunOptions = {}): Promise<Summary> {
  const { out, detail = false, onProgress, signal, observe, ...simulationOptions } = options;
  signal?.throwIfAborted();
  const simulation = new Simulation(scenario, simulationOptions);
  const collector = new Collector(simulation);
  observe?.(simulation);
  const files = out === undefined ? out : new (await import('../reports/run-files.ts')).RunFiles(out, collector);
  try {
    files?.open(detail);
    for (let pausedAt = -Infinity; !simulation.endedBecause; ) {
      if (simulation.advance(files?.timeline.nextAt ?? Infinity, STEPS_AT_A_TIME)) files?.timeline.sample();
      if (performance.now() - pausedAt < MILLISECONDS_BETWEEN_PAUSES) continue;
      onProgress?.(progressOf(collector));
      await setImmediate();
      signal?.throwIfAborted();
      pausedAt = performance.now();
    }
    const summary = collector.finish();
    files?.commit(summary);
    return summary;
  } finally {
    files?.discard();
  }
}

function progressOf({ simulation: { scenario, engine, jobs }, jobs: { submitted } }: Collector): RunProgress {
  const { sources, objects, until } = scenario;
  const expected = sources.reduce((total, source) => total + (source.count ?? Number.NaN), objects.length);
  const lastArrival = Math.max(...sources.map((source) => source.until ?? Number.NaN));
  // Each job counts half when it arrives and half when it ends.
  const byJobs = (submitted - jobs.liveCount / 2) / expected;
  const shares = [byJobs, engine.now / (until ?? lastArrival)].filter((share) => share > 0);
  const share = shares.length > 0 ? Math.min(1, Math.max(...shares)) : undefined;
  return { simulatedSeconds: engine.now / SECOND, jobsSubmitted: submitted, share };
}
