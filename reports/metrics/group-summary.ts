import { addWaits, type Waits } from '../../sim/cluster/wait-clock.ts';
import { HOUR, SECOND } from '../../sim/model/duration.ts';
import { compareText } from '../../sim/model/meta.ts';
import { causeKey } from '../causes.ts';
import { addTo, entryOf } from '../maps.ts';
import type { GroupSummary } from '../summary.ts';
import type { JobGroup } from './job-groups.ts';
import { joined, type Samples, statisticsOf } from './samples.ts';

export type Split = 'queue' | 'namespace' | 'priority' | 'class' | 'cluster';

/** The groups by their value of that field, in order of name. Those without one are left out. */
export function splitBy<Group extends Pick<JobGroup, Split>>(groups: readonly Group[], by: Split): [string, Group[]][] {
  const parts = new Map<string, Group[]>();
  for (const group of groups) {
    if (group[by] === undefined) continue;
    entryOf(parts, String(group[by]), () => []).push(group);
  }
  return [...parts].sort(([a], [b]) => compareText(a, b));
}

/** Summarises sets of groups. One team's queue and namespace are often the same set, and then share the work. */
export function groupSummarizer(resources: readonly string[]): (groups: readonly JobGroup[]) => GroupSummary {
  const known = new Map<string, GroupSummary>();
  return (groups) => {
    const key = groups.map((group) => group.id).join();
    return entryOf(known, key, () => summaryOf(groups, resources));
  };
}

function summaryOf(groups: readonly JobGroup[], resources: readonly string[]): GroupSummary {
  const sum = (field: (group: JobGroup) => number) => groups.reduce((total, group) => total + field(group), 0);
  const times = (field: (group: JobGroup) => Samples) => statisticsOf(groups.map(field), SECOND);
  const states = {
    rejected: sum((group) => group.rejected),
    succeeded: sum((group) => group.succeeded),
    failed: sum((group) => group.failed),
    running: sum((group) => group.running),
    waiting: sum((group) => group.waiting),
  };
  const wait = times((group) => group.wait);
  const recordedWait = times((group) => group.recordedWait);
  const evictions = new Map<string, number>();
  for (const group of groups) for (const [reason, count] of group.evictions) addTo(evictions, reason, count);
  return {
    jobs: { submitted: Object.values(states).reduce((total, count) => total + count), ...states },
    neverStarted: sum((group) => group.neverStarted),
    stillWaiting: sum((group) => group.stillWaiting),
    stuck: sum((group) => group.stuck),
    wait,
    ...(recordedWait.count > 0 && { recordedWait }),
    totalWait: times((group) => group.totalWait),
    admissionWait: times((group) => group.admissionWait),
    completionTime: times((group) => group.completionTime),
    slowdown: statisticsOf(
      groups.map((group) => group.slowdown),
      1,
    ),
    waitByCause: meanWaitByCause(groups, resources, wait.count),
    evictions: largestFirst(evictions),
    requeues: sum((group) => group.requeues),
    gpuHours: sum((group) => group.gpuTime) / HOUR,
    lostGpuHours: sum((group) => group.lostGpuTime) / HOUR,
    cost: tidy(sum((group) => group.cost)),
  };
}

function meanWaitByCause(groups: readonly JobGroup[], resources: readonly string[], jobs: number) {
  const totals: Waits = [];
  for (const group of groups) addWaits(totals, group.waits);
  const parts = [...totals.entries()].filter(([, time]) => time > 0);
  return largestFirst(new Map(parts.map(([cause, time]) => [causeKey(cause, resources), time / jobs / SECOND])));
}

export function largestFirst(amounts: ReadonlyMap<string, number>): Record<string, number> {
  return Object.fromEntries([...amounts].sort(([a, x], [b, y]) => y - x || compareText(a, b)));
}

/** Drops the rounding noise of long sums, so that a full cluster reads exactly 1. */
export function tidy(value: number): number {
  return Number(value.toFixed(9)) + 0;
}

const LEAST_GROWTH = 5;
const LEAST_SHARE_OF_ARRIVALS = 0.02;

/**
 * Whether the backlog of these jobs was still rising when their arrivals ended: its mean rose in every quarter of the span,
 * by a real share of all that arrived.
 */
export function isGrowing(groups: readonly JobGroup[]): boolean {
  const from = groups.reduce((first, group) => Math.min(first, group.firstSubmittedAt), Infinity);
  const to = groups.reduce((last, group) => Math.max(last, group.lastSubmittedAt), -Infinity);
  if (to <= from) return false;
  const waits = joined(groups.map((group) => group.wait));
  const starts = joined(groups.map((group) => group.waitedFrom));
  const length = (to - from) / 4;
  const means = [0, 1, 2, 3].map((quarter) => meanBacklog(starts, waits, from + quarter * length, length));
  const jobs = groups.reduce((total, { wait }) => total + wait.stored + wait.atFloor, 0);
  const isRising = means[0] < means[1] && means[1] < means[2] && means[2] < means[3];
  return isRising && means[3] - means[0] >= Math.max(LEAST_GROWTH, LEAST_SHARE_OF_ARRIVALS * jobs);
}

function meanBacklog(starts: Float64Array, waits: Float64Array, from: number, length: number): number {
  let area = 0;
  for (let job = 0; job < waits.length; job++) {
    const overlap = Math.min(starts[job] + waits[job], from + length) - Math.max(starts[job], from);
    if (overlap > 0) area += overlap;
  }
  return area / length;
}
