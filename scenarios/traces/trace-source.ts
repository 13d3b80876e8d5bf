import type { WorkTemplate } from '../../sim/model/draws.ts';
import { SECOND } from '../../sim/model/duration.ts';
import type { WorkSource } from '../../sim/model/scenario.ts';
import { InputError } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import { creationTime } from '../schemas/meta.ts';
import { isQueued } from '../work.ts';
import { accountOf, sentencesOf } from './account.ts';
import type { History } from './history.ts';
import { firstFreeNumber, jobNames } from './job-names.ts';
import { JobTemplates, type TraceContext } from './job-templates.ts';
import { type Replay, replayOf, scaled } from './replay.ts';
import type { TraceObject } from './schema.ts';
import { toSeconds } from './times.ts';
import { TimestampReader } from './timestamps.ts';
import { TraceCursor } from './trace-cursor.ts';

const LONGEST_SECONDS = 100 * 365 * 86_400;

/** The work of a Trace, or nothing if it has errors or its files list only nodes. Problems with no file are about the Trace itself. */
export function traceSource(
  trace: TraceObject,
  history: History,
  { namespace, order }: { namespace: string; order: number },
  context: TraceContext,
): WorkSource | undefined {
  const { metadata, spec } = trace;
  for (const { value, place } of history.nodes) context.define(value, place);
  if (history.length === 0 && history.nodes.length > 0) return undefined;
  const replay = replayOf(history, startOf(spec.from, history));
  const account = accountOf(history, replay);
  checkSize(replay, spec.scale, sentencesOf(account));
  for (const sentence of [...history.notes, ...sentencesOf(account)]) context.warn(sentence);

  const maker = new JobTemplates(trace, namespace, context);
  const used = new Set(replay.rows.map((row) => history.kind[row]));
  const templates: (WorkTemplate | undefined)[] = history.kinds.map(() => undefined);
  for (const id of used) {
    templates[id] = maker.templateOf(history.kinds[id]);
    // A mistake in the Trace's template would be reported again for every kind of job.
    if (!templates[id]) return undefined;
  }
  const mostPods = replay.rows.reduce((most, row) => Math.max(most, history.pods[row]), 0);
  const atOnce = Math.max(mostPods, mostPodsAtOnce(history, replay, templates));
  if (atOnce > LIMITS.podsAtOnce) {
    const message = `it asks for ${atOnce} pods at once, which is over the limit of ${LIMITS.podsAtOnce}`;
    throw new InputError({ field: 'spec.file', message, remedy: 'check its column of pods' });
  }
  if (spec.template?.kind === 'Pod' && mostPods > 1)
    throw new InputError({
      field: 'spec.template',
      message: 'a Pod cannot stand for a job of several pods',
      remedy: 'use a Job',
    });
  const names = jobNames(
    history,
    history.kinds.map((kind) => maker.namespaceOf(kind)),
  );
  const startsAt = creationTime(metadata);
  const key = `Trace/${namespace}/${metadata.name}`;
  const firstNumber = firstFreeNumber(names, metadata.name);
  const submissions = { history, templates, names, firstNumber, key, order, startsAt };
  return {
    kind: 'Trace',
    name: metadata.name,
    namespace,
    account,
    count: Math.round(replay.rows.length * spec.scale),
    until: startsAt + Math.round((replay.at.at(-1) ?? 0) * SECOND),
    open: (seed) => new TraceCursor(submissions, scaled(replay, spec.scale, seed, key), seed),
  };
}

/** Of the jobs that arrive at one instant and are not queued. */
function mostPodsAtOnce(history: History, { rows, at }: Replay, templates: (WorkTemplate | undefined)[]): number {
  const queued = templates.map((template) => template && isQueued(template.manifest));
  let most = 0;
  let pods = 0;
  rows.forEach((row, index) => {
    if (index > 0 && at[index] > at[index - 1]) pods = 0;
    if (!queued[history.kind[row]]) pods += history.pods[row];
    most = Math.max(most, pods);
  });
  return most;
}

/** `spec.from`, on the history's own clock. */
function startOf(from: string | number | undefined, history: History): number | undefined {
  if (from === undefined) return undefined;
  const fail = (): never => {
    const remedy = history.dated ? 'give a date such as 2025-03-01T00:00:00Z' : 'give a duration such as 30d';
    throw new InputError({ field: 'spec.from', message: `"${from}" is not a moment of this history`, remedy });
  };
  return (history.dated ? new TimestampReader(fail).read(String(from)) : toSeconds(String(from))) ?? fail();
}

function checkSize({ rows, at, durations }: Replay, scale: number, sentences: string[]): void {
  if (rows.length === 0) {
    const message = ['it has no job that can be replayed', ...sentences].join(': ');
    throw new InputError({ field: 'spec.file', message, remedy: 'check the file and spec.format' });
  }
  if (rows.length * scale > LIMITS.traceJobs)
    throw new InputError({
      field: 'spec.scale',
      message: `it makes more than the limit of ${LIMITS.traceJobs} jobs`,
      remedy: 'lower it',
    });
  if (at.some((time, index) => time + durations[index] > LONGEST_SECONDS))
    throw new InputError({
      field: 'spec.file',
      message: 'a job ends after the limit of 100 years',
      remedy: 'check the units of its times',
    });
}
