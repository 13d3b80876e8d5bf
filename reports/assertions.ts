import { parseDuration, SECOND } from '../sim/model/duration.ts';
import { ValueError } from '../sim/model/value-error.ts';
import type { GroupSummary, Summary } from './summary.ts';
import { formatPath, lookUp, type Match, type PathStep, parsePath } from './summary-path.ts';
import { counted, formatNumber, formatSeconds, formatShare, listed, plain } from './text.ts';

const OPERATORS = {
  '<': (value: number, target: number) => value < target,
  '<=': (value: number, target: number) => value <= target,
  '>': (value: number, target: number) => value > target,
  '>=': (value: number, target: number) => value >= target,
  '==': (value: number, target: number) => value === target,
  '!=': (value: number, target: number) => value !== target,
};

export type Operator = keyof typeof OPERATORS;

export interface Assertion {
  text: string;
  path: PathStep[];
  operator: Operator;
  /** Seconds for a duration, a share for a percentage. */
  target: number | string;
  unit: 'duration' | 'percentage' | 'number' | 'word';
}

export interface Verdict {
  assertion: string;
  passed: boolean;
  /** The value found, or why it fails. */
  message: string;
}

const FORM = /^((?:"[^"]*"|'[^']*'|[^"'<>=!])+)(<=|>=|==|!=|<|>|=)([^<>=!]+)$/;
const NUMBER = /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/i;
const FIRST_WAITS = new Set(['wait', 'admissionWait', 'schedulingWait']);
const WAITING_FIGURES = new Set([...FIRST_WAITS, 'totalWait', 'completionTime', 'slowdown']);
const IN_SECONDS =
  /(^|\.)((wait|\w+Wait|completionTime)\.(mean|p\d\d|max)|waitByCause\..*|window\.\w+|makespan|startedAt|\w*[sS]econds\w*)$/;
const A_SHARE = /^(allocation|goodput)\./;

/** Reads `wait.p95 < 5m`. Throws a `ValueError` that says what is wrong. */
export function parseAssertion(text: string): Assertion {
  const [, path, sign, value] = FORM.exec(text.trim()) ?? [];
  const operator = sign === '=' ? '==' : sign;
  if (!isOperator(operator)) {
    throw new ValueError(
      `"${plain(text)}" is not an assertion: write a path, one of < <= > >= == != and a value, in quotes, like 'wait.p95 < 5m'`,
    );
  }
  const canBeWord = operator === '==' || operator === '!=';
  return { text: plain(text.trim()), path: parsePath(path.trim()), operator, ...parseTarget(value.trim(), canBeWord) };
}

function isOperator(text: string): text is Operator {
  return Object.hasOwn(OPERATORS, text);
}

function parseTarget(text: string, canBeWord: boolean): Pick<Assertion, 'target' | 'unit'> {
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[+-]/, '');
  if (NUMBER.test(digits)) return { target: sign * Number(digits), unit: 'number' };
  const percent = digits.slice(0, -1).trimEnd();
  if (digits.endsWith('%') && NUMBER.test(percent))
    return { target: (sign * Number(percent)) / 100, unit: 'percentage' };
  if (canBeWord && /^[a-z"']/i.test(text)) return { target: text.replace(/^(["'])(.*)\1$/, '$2'), unit: 'word' };
  return { target: (sign * parseDuration(plain(digits))) / SECOND, unit: 'duration' };
}

/** Whether a value meets the assertion's target. */
export function holds({ operator, target }: Assertion, value: number | string | boolean): boolean {
  if (typeof value === 'number' && typeof target === 'number') return OPERATORS[operator](value, target);
  return (String(value) === target) === (operator === '==');
}

/**
 * One verdict per assertion, and one more for each unfinished drain.
 * Throws a `ValueError` for a path that matches nothing or a target in the wrong unit.
 */
export function checkAssertions(summary: Summary, assertions: readonly Assertion[]): Verdict[] {
  if (assertions.length === 0) return [];
  return [...assertions.map((assertion) => check(summary, assertion)), ...unfinishedDrains(summary)];
}

/** A failing verdict for each drain that had not finished when the run ended. */
export function unfinishedDrains(summary: Summary): Verdict[] {
  return summary.drains
    .filter((drain) => !drain.finished)
    .map(({ command, blockedBy }) => ({
      assertion: `${plain(command)} finishes`,
      passed: false,
      message: blockedBy.length > 0 ? `blocked by ${plain(listed(blockedBy))}` : 'it had not finished at the end',
    }));
}

function check(summary: Summary, assertion: Assertion): Verdict {
  const verdict = (passed: boolean, message: string) => ({ assertion: assertion.text, passed, message });
  const matches = lookUp(summary, assertion.path);
  const sampled = matches.flatMap((match) => {
    const value = comparable(summary, assertion, match);
    return value === null ? [] : [{ value, text: `${formatPath(match.keys)} is ${formatValue(match.keys, value)}` }];
  });
  const missed = whyTargetIsMissed(summary, assertion);
  if (missed) return verdict(false, missed);
  if (sampled.length === 0) return verdict(false, 'there are no samples');
  const failures = sampled.filter(({ value }) => !holds(assertion, value));
  const shown = (failures.length > 0 ? failures : sampled).map(({ text }) => text);
  return verdict(failures.length === 0, listed(shown));
}

function comparable(summary: Summary, assertion: Assertion, { keys, value }: Match): number | string | boolean | null {
  const path = formatPath(keys);
  const refusal = (reason: string) => new ValueError(`'${assertion.text}': ${path} ${reason}`);
  if (typeof value === 'string' || typeof value === 'boolean') {
    if (assertion.unit !== 'word') throw refusal('is not a number: compare it to a word with == or !=');
    return value;
  }
  if (value !== null && typeof value !== 'number') {
    const part = Array.isArray(value) ? 'length' : Object.keys(Object(value)).find((key) => key !== 'count');
    throw refusal(`is not one figure: name a part of it, such as ${formatPath([...keys, part ?? '*'])}`);
  }
  const unit = unitOf(keys);
  if (assertion.unit !== 'number' && assertion.unit !== unit) {
    throw refusal(`is a ${unit === 'percentage' ? 'share' : unit}: compare it to a ${unit}`);
  }
  return keys[0] === 'services' && keys[1].startsWith('seconds') && summary.services.count === 0 ? null : value;
}

export function unitOf(keys: readonly string[]): Assertion['unit'] {
  const path = keys.join('.');
  return IN_SECONDS.test(path) ? 'duration' : A_SHARE.test(path) ? 'percentage' : 'number';
}

/** A figure of the summary, in the unit that its path has. */
export function formatValue(keys: readonly string[], value: number | string | boolean): string {
  if (typeof value !== 'number') return plain(String(value));
  const unit = unitOf(keys);
  return unit === 'duration' ? formatSeconds(value) : unit === 'percentage' ? formatShare(value) : formatNumber(value);
}

/**
 * Work that never runs has no finite wait, so it misses every upper bound on waiting, whatever the figures of the rest.
 * Returns the reason if that is so of the work that the assertion is about.
 */
export function whyTargetIsMissed(summary: Summary, { path, operator }: Assertion): string | undefined {
  if (operator !== '<' && operator !== '<=' && operator !== '==') return undefined;
  for (const { keys } of lookUp(summary, path)) {
    const reason = keys[0] === 'by' ? groupMisses(summary, keys, path[2] === '*') : runMisses(summary, keys);
    if (reason) return reason;
  }
  return undefined;
}

function runMisses(summary: Summary, keys: readonly string[]): string | undefined {
  const { neverUp } = summary.services;
  if (keys[0] === 'services' && keys[1]?.startsWith('seconds') && neverUp > 0) {
    return `${counted(neverUp, 'service')} never came up`;
  }
  const reason = jobsMiss(summary, keys);
  if (reason || keys[0] !== 'schedulingWait' || keys[1] === 'count' || summary.neverScheduled === 0) return reason;
  return `${counted(summary.neverScheduled, 'pod')} can never be scheduled`;
}

function groupMisses(summary: Summary, [, by, name, ...rest]: readonly string[], isEvery: boolean): string | undefined {
  if (by === 'service') {
    const isNeverUp = rest[0]?.startsWith('seconds') && summary.by.service[name].minReady === null;
    return isNeverUp ? `${plain(name)} never came up` : undefined;
  }
  // A job whose LocalQueue is missing is in no ClusterQueue, yet "every queue" must not pass over it.
  if (isEvery) return jobsMiss(summary, rest);
  const { service: _, ...groupings } = summary.by;
  const group = new Map(Object.entries(groupings)).get(by)?.[name];
  return group && jobsMiss(group, rest);
}

function jobsMiss({ jobs, neverStarted, stuck }: GroupSummary, [figure, part]: readonly string[]): string | undefined {
  if (!WAITING_FIGURES.has(figure) || part === 'count') return undefined;
  const reasons = [
    jobs.rejected > 0 && `${counted(jobs.rejected, 'job')} rejected`,
    neverStarted > 0 && `${counted(neverStarted, 'job')} can never start`,
    stuck > 0 && !FIRST_WAITS.has(figure) && `${counted(stuck, 'job')} can never resume`,
  ].filter((reason) => reason !== false);
  return reasons.length > 0 ? `${listed(reasons)}, which misses every waiting target` : undefined;
}
