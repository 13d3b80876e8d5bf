import type { Verdict } from '../assertions.ts';
import type { Summary } from '../summary.ts';
import type { Estimate } from './estimate.ts';

// What the studies return, and print with `-o json`. Figures are keyed by their path in the summary.

interface Result {
  generator: 'kubecast';
  schemaVersion: number;
}

/** What each `--vary` path was set to. */
export type Values = Record<string, string | number | boolean>;

export interface Difference extends Estimate {
  withinNoise: boolean;
}

export interface ComparedScenario {
  name: string;
  metrics: Record<string, Estimate>;
  /** This scenario minus the first, paired by seed. The first has none. */
  delta?: Record<string, Difference>;
  /** One for each seed. */
  summaries: Summary[];
}

export interface Comparison extends Result {
  seeds: number[];
  scenarios: ComparedScenario[];
  /** What the intervals do and do not cover. */
  notes: string[];
  assertions: Verdict[];
}

export interface SweepRun {
  values: Values;
  seed: number;
  /** Null if the run failed. */
  summary: Summary | null;
  error?: string;
}

export interface SweepPoint {
  values: Values;
  metrics: Record<string, Estimate>;
  /** Whether the assertions hold on every seed. Absent without assertions. */
  passed?: boolean;
  failures?: string[];
}

export interface Sweep extends Result {
  runs: SweepRun[];
  points: SweepPoint[];
  notes: string[];
}

export interface Trial {
  values: Values;
  passed: boolean;
  /** How many seeds were run. One that fails settles it, and the search first goes by one seed alone. */
  seeds: number;
  /** It was stopped once it could not pass, so its figures are those until then. */
  gaveUp: boolean;
  /** The most jobs on one seed that were rejected or can never start. Its waits then understate the trouble. */
  unserved: number;
  /** The figures that the assertions name, with cost and wait. */
  metrics: Record<string, Estimate>;
  failures: string[];
}

export interface Plan extends Result {
  /** Null if no value meets the targets. */
  values: Values | null;
  /** The first seed's, at those values or else at the largest. */
  summary: Summary;
  assertions: Verdict[];
  notes: string[];
  tried: Trial[];
}

export interface FittedWork {
  kind: string;
  namespace: string;
  name: string;
  /** Nothing but start-up, rate limits or the shutdown of its victims stands in its way. */
  startsNow: boolean;
  /** Seconds from submission until all its pods run; null if they never do. */
  wait: number | null;
  /** Seconds by cause. */
  waitByCause: Record<string, number>;
  /** What Kueue, the scheduler or the API server says while it cannot start. */
  reason: string | null;
  clusterQueue: string | null;
  flavors: string[];
  /** How many of its pods go to each node. */
  nodes: Record<string, number>;
  preempts: string[];
}

export interface Fit extends Result {
  /** When it is submitted, in seconds. */
  at: number;
  startsNow: boolean;
  work: FittedWork[];
  /** How many copies of all the work fit in the room and quota that are free then. */
  copies: number;
  copiesWithPreemption: number;
  /** Counting stopped at its limit, with room to spare. */
  moreCopiesFit: boolean;
  warnings: string[];
}
