import type { Distribution } from './distribution.ts';
import type { Draws, WorkTemplate } from './draws.ts';
import type { KueueConfiguration } from './kueue-configuration.ts';
import type { Manifest } from './meta.ts';
import type { NodePool } from './node.ts';
import type { SchedulerConfiguration } from './scheduler-configuration.ts';
import type { Step } from './steps.ts';

/** The `index` of an object that has its manifest's own name. */
export const NO_INDEX = -1;

/** One object to create. */
export interface Submission {
  template: WorkTemplate;
  draws: Draws;
  /** It is named `NAME-INDEX` after its manifest, unless this is `NO_INDEX` or it has a `name`. */
  index: number;
  name?: string | undefined;
  /** How long it waited in the history that it comes from. */
  recordedWait?: number | undefined;
}

/** The next submission of a source. `advance` overwrites it, draws included, so that arrivals allocate nothing. */
export interface WorkCursor extends Submission {
  /** `Infinity` after the last. */
  time: number;
  /** Its place in the files, which settles ties in time. */
  order: number;
  advance(): void;
}

/** The jobs of a history that cannot be replayed for one cause. Amounts are cores, bytes or devices. */
export interface LeftOutJobs {
  cause: string;
  jobs: number;
  pods: number;
  requests: Record<string, number>;
  /** Of those whose run time is known. */
  resourceHours: Record<string, number>;
}

/** What became of a history's jobs, before any scaling. */
export interface TraceAccount {
  jobs: number;
  replayed: number;
  runningAtStart: number;
  runningAtEnd: number;
  leftOut: LeftOutJobs[];
}

/** An Arrivals or a Trace. It can be opened for any number of runs. */
export interface WorkSource {
  kind: 'Arrivals' | 'Trace';
  name: string;
  namespace: string;
  /** How many submissions it has, roughly, if that is known. */
  count?: number;
  /** The time of its last submission, roughly, if that is known. */
  until?: number;
  /** For a Trace. */
  account?: TraceAccount;
  files?: readonly string[];
  /** The cursor starts on the first submission. */
  open(seed: number): WorkCursor;
}

/** Work from a plain manifest, or any object with a `kubecast/at`. */
export interface TimedObject {
  time: number;
  order: number;
  template: WorkTemplate;
}

/** API rate limits. Each is upstream's default when absent, and `Infinity` for `controlPlane: instant`. */
export interface ControlPlaneRates {
  bindsPerSecond?: number;
  podCreationsPerSecond?: number;
  admissionsPerSecond?: number;
}

export interface ClusterSpec {
  /** Empty for the main cluster. */
  clusterName: string;
  /** Nodes, policies, quotas and queues that exist before time 0, in any order. */
  setup: readonly Manifest[];
  nodePools: readonly NodePool[];
  /** In file order. */
  objects: readonly TimedObject[];
  sources: readonly WorkSource[];
  timeline: readonly Step[];
  scheduler?: SchedulerConfiguration | undefined;
  /** Present when any of Kueue's objects is. */
  kueue?: KueueConfiguration | undefined;
}

/** Present when the input holds a dump of a live cluster. */
export interface Snapshot {
  jobs: 'keep' | 'drop';
  /** How much longer a running job with no known duration runs; for ever if absent. */
  remaining?: Distribution | undefined;
}

/** The checked input of a run, which never changes it. Times are microseconds. */
export interface Scenario extends ClusterSpec {
  name: string;
  seed: number;
  until?: number | undefined;
  warmup: number;
  /** The date of time 0, in milliseconds since 1970: when a dump was taken, or else `DEFAULT_EPOCH`. */
  epoch: number;
  /** A CronJob's schedule, as the first date in it after a given one. It throws a `ValueError` for a bad one. */
  parseSchedule(schedule: string, timeZone?: string): (after: number) => number;
  controlPlane: ControlPlaneRates;
  snapshot?: Snapshot | undefined;
  /** MultiKueue's workers. */
  clusters: readonly ClusterSpec[];
  /** What reading the input found, for every report. */
  warnings: readonly string[];
  /** What `--ignore-unsupported` let through. */
  ignored: readonly string[];
}

/** A Monday at midnight, UTC. */
export const DEFAULT_EPOCH = Date.UTC(2024, 0, 1);
