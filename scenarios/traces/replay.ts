import { randomStream } from '../../sim/engine/random.ts';
import type { History } from './history.ts';

const HOUR = 3600;

const CAUSES = {
  noSubmit: 'no submit time',
  neverStarted: 'never started, so no run time is known',
  noDuration: 'no run time',
  negativeDuration: 'a negative run time',
  noPods: 'no pods or processors',
  beforeStart: 'ended before the start',
} as const;
export type Cause = (typeof CAUSES)[keyof typeof CAUSES];

/** Jobs to submit, as columns. Times are seconds from time 0. */
export interface Schedule {
  rows: Int32Array;
  at: Float64Array;
  durations: Float64Array;
  /** 0 for a recorded job, and 1, 2, ... for the copies that `scale` adds. */
  copies: Uint16Array;
}

/** Which jobs of a history are submitted and when, and what became of the others. */
export interface Replay extends Schedule {
  /** The history's moment that is time 0. */
  origin: number;
  leftOut: Map<Cause, number[]>;
  runningAtStart: number;
  runningAtEnd: number;
}

function emptySchedule(capacity: number): Schedule {
  return {
    rows: new Int32Array(capacity),
    at: new Float64Array(capacity),
    durations: new Float64Array(capacity),
    copies: new Uint16Array(capacity),
  };
}

/** Puts a history on the simulated clock, in order. `from` is a moment of the history at which to begin. */
export function replayOf(history: History, from: number | undefined): Replay {
  const origin = from ?? (history.dated ? earliestOf(history) : 0);
  const replay: Replay = {
    ...emptySchedule(history.length),
    origin,
    leftOut: new Map(),
    runningAtStart: 0,
    runningAtEnd: 0,
  };
  let count = 0;
  for (let row = 0; row < history.length; row++) {
    const cause = addJob(replay, count, history, row);
    if (cause === undefined) count++;
    else if (!replay.leftOut.get(cause)?.push(row)) replay.leftOut.set(cause, [row]);
  }
  const ordered = inOrder(replay, count);
  for (let index = 0; ordered.at[index] < 0; index++) ordered.at[index] = 0;
  return { ...replay, ...ordered };
}

function earliestOf({ submit, start }: History): number {
  const earliest = (times: Float64Array) =>
    times.reduce((least, time) => (Number.isNaN(time) ? least : Math.min(time, least)), Infinity);
  return earliest(submit) < Infinity ? earliest(submit) : earliest(start);
}

function addJob(replay: Replay, position: number, history: History, row: number): Cause | undefined {
  const state = history.state(row);
  const start = history.start[row];
  const submit = Number.isNaN(history.submit[row]) ? start : history.submit[row];
  const began = Number.isNaN(start) ? submit : start;
  let duration = history.duration[row];
  if (Number.isNaN(submit)) return CAUSES.noSubmit;
  if (state === 'waiting') return CAUSES.neverStarted;
  if (state === 'running' && Number.isNaN(duration)) duration = history.end - began;
  if (Number.isNaN(duration)) return CAUSES.noDuration;
  if (duration < 0) return CAUSES.negativeDuration;
  if (history.pods[row] === 0) return CAUSES.noPods;

  let at = submit - replay.origin;
  if (at < 0 && began < replay.origin) {
    duration -= replay.origin - began;
    if (duration <= 0) return CAUSES.beforeStart;
    // Ahead of the jobs that were only waiting, so that it gets its room back.
    at = -Infinity;
    replay.runningAtStart++;
  }
  if (state === 'running') replay.runningAtEnd++;
  replay.rows[position] = row;
  replay.at[position] = at;
  replay.durations[position] = duration;
  return undefined;
}

/** The first `count` jobs by time. Those of one moment keep their order. */
function inOrder({ rows, at, durations, copies }: Schedule, count: number): Schedule {
  const order = Int32Array.from({ length: count }, (_, index) => index);
  if (order.some((index) => index > 0 && at[index - 1] > at[index])) order.sort((a, b) => at[a] - at[b] || a - b);
  const sorted = emptySchedule(count);
  order.forEach((from, to) => {
    sorted.rows[to] = rows[from];
    sorted.at[to] = at[from];
    sorted.durations[to] = durations[from];
    sorted.copies[to] = copies[from];
  });
  return sorted;
}

/**
 * A replay with `scale` times as many jobs. Each job is there a whole number of times, and a random sample once more;
 * a larger scale only adds to a smaller one. Copies arrive within the hour of their original, and come after it.
 */
export function scaled(replay: Replay, scale: number, seed: number, key: string): Schedule {
  if (scale === 1) return replay;
  const count = replay.rows.length;
  const result = emptySchedule(count * Math.ceil(scale));
  let size = 0;
  for (let round = 0; round < scale; round++) {
    const random = randomStream(seed, `${key}/${round}`);
    const ranks = Float64Array.from(replay.rows, () => random());
    const cutOff = ranks.toSorted()[Math.round((scale - round) * count)] ?? 1;
    for (let index = 0; index < count; index++) {
      const share = random();
      if (ranks[index] >= cutOff) continue;
      result.rows[size] = replay.rows[index];
      result.copies[size] = round;
      result.at[size] = round === 0 ? replay.at[index] : withinHour(replay, replay.at[index], share);
      result.durations[size++] = replay.durations[index];
    }
  }
  return inOrder(result, size);
}

/** A moment in the same hour as `time`, both on the trace's calendar and on the simulated clock. */
function withinHour({ origin, at }: Replay, time: number, share: number): number {
  const starts = [time - (time % HOUR), time - ((origin + time) % HOUR)];
  const from = Math.max(at[0], ...starts);
  const to = Math.min(at[at.length - 1], Math.min(...starts) + HOUR);
  // What is there at time 0 stays there.
  return time === 0 ? 0 : from + share * (to - from);
}
