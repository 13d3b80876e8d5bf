import type { EndReason } from '../sim/ending.ts';
import type { TraceAccount } from '../sim/model/scenario.ts';

/** Raised whenever a field changes its meaning or goes away. Added fields leave it as it is. */
export const SCHEMA_VERSION = 1;

/** Exact statistics of a set of samples. Without samples, everything but `count` is null. */
export interface Statistics {
  count: number;
  mean: number | null;
  p50: number | null;
  p90: number | null;
  p95: number | null;
  p99: number | null;
  max: number | null;
}

/** Where jobs stood at the end. The last five add up to `submitted`. */
export interface JobCounts {
  submitted: number;
  rejected: number;
  succeeded: number;
  failed: number;
  running: number;
  waiting: number;
}

/** `created` is the sum of the last seven. */
export interface PodCounts {
  created: number;
  rejected: number;
  scheduled: number;
  succeeded: number;
  failed: number;
  evicted: number;
  preempted: number;
  deleted: number;
  running: number;
  pending: number;
}

/** The figures of a set of jobs: all of them, or one queue, namespace, priority, class or cluster. Times are seconds. */
export interface GroupSummary {
  jobs: JobCounts;
  /** Jobs that ended without starting, or that nothing could ever start. They miss every waiting target. */
  neverStarted: number;
  /** Jobs that had not started at the end. They count in `wait` with the time so far. */
  stillWaiting: number;
  /** Jobs that started, lost their pods and can never resume. They miss targets on everything but the first wait. */
  stuck: number;
  wait: Statistics;
  totalWait: Statistics;
  admissionWait: Statistics;
  completionTime: Statistics;
  slowdown: Statistics;
  /** The waits that a trace recorded, if it has start times. */
  recordedWait?: Statistics;
  /** Mean seconds of `wait` per job by cause, largest first. The parts add up to `wait.mean`. */
  waitByCause: Record<string, number>;
  evictions: Record<string, number>;
  requeues: number;
  gpuHours: number;
  /** The part of `gpuHours` whose work was thrown away. */
  lostGpuHours: number;
  cost: number;
}

export interface ServiceSummary {
  /** These two are as at the end. */
  desired: number;
  ready: number;
  /** The fewest ready pods since it was first up, or null if it never was. */
  minReady: number | null;
  secondsDown: number;
  secondsDegraded: number;
}

/** Whether a service that had been up was down, or degraded, at the end. */
export function endsShort(service: ServiceSummary, figure: string): boolean {
  const { ready, desired, minReady } = service;
  return minReady !== null && ready < desired && (ready === 0 || figure === 'secondsDegraded');
}

export interface DrainSummary {
  command: string;
  startedAt: number;
  /** Until it ended, or else until the run did. */
  seconds: number;
  finished: boolean;
  blockedBy: string[];
}

/** Something that a reader should know first, as a plain sentence. */
export interface Finding {
  code: string;
  severity: 'problem' | 'caution' | 'note';
  text: string;
}

/** What `kubecast run -o json` prints. docs/metrics.md defines every field. Times are seconds. */
export interface Summary extends GroupSummary {
  generator: 'kubecast';
  schemaVersion: number;
  name: string;
  seed: number;
  simulatedSeconds: number;
  /** `hopeless`: it was given up, as it could no longer meet its targets. */
  endedBecause: EndReason | 'hopeless';
  /** The span that averages over time cover. */
  window: { from: number; to: number };
  findings: Finding[];
  /** The texts of all findings but the notes. */
  warnings: string[];
  /** Features that are not simulated and that `--ignore-unsupported` let through. */
  ignored: string[];
  pods: PodCounts;
  schedulingWait: Statistics;
  /** Pending pods that nothing could ever place. They miss every target on `schedulingWait`. */
  neverScheduled: number;
  throughput: { jobsPerHour: number; podsPerSecond: number };
  makespan: number;
  /** The part of `cost` that no pod's requests account for. */
  idleCost: number;
  nodes: { mean: number; max: number; final: number };
  /** Jobs that wait, over the window. `growing`: it, or a queue's, rose from each quarter of the arrivals to the next. */
  backlog: { mean: number; max: number; growing: boolean; growingQueues: string[] };
  allocation: Record<string, number>;
  goodput: Record<string, number>;
  services: { count: number; neverUp: number; secondsDown: number; secondsDegraded: number };
  drains: DrainSummary[];
  /** What became of each trace's rows. */
  traces: Record<string, TraceAccount>;
  by: {
    queue: Record<string, GroupSummary>;
    namespace: Record<string, GroupSummary>;
    priority: Record<string, GroupSummary>;
    class: Record<string, GroupSummary>;
    cluster: Record<string, GroupSummary & Pick<Summary, 'idleCost' | 'nodes'>>;
    service: Record<string, ServiceSummary>;
  };
}
