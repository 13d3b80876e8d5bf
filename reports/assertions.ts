import { parseDuration, SECOND } from '../sim/model/duration.ts';
import type { Scenario } from '../sim/model/scenario.ts';
import { ValueError } from '../sim/model/value-error.ts';
import { endsShort, type GroupSummary, type Summary } from './summary.ts';
import { summaryOutline } from './summary-outline.ts';
import { ANY_KEY, formatPath, lookUp, type Match, type PathStep, parsePath } from './summary-path.ts';
import { counted, formatNumber, formatSeconds, formatShare, listed, plain } from './text.ts';

const OPERATORS = {
  '<': (value: number, target: number) => value < target,
  '<=': (value: number, target: number) => value <= target,
  '>': (value: number, target: number) => value > target,
  '>=': (value: number, target: number) => value >= target,
  '==': (value: number, target: number) => value === target,
  '!=': (value: number, target: number) => value !== target,
};

type Operator = keyof typeof OPERATORS;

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

/**
 * Throws the `ValueError` that `checkAssertions` would throw for any run at all, or any of that scenario, so that none is
 * wasted on it. Which classes, resources and the like there are is known only afterwards.
 */
export function refuseUncheckable(assertion: Assertion, scenario?: Scenario): void {
  const matches = lookUp(summaryOutline(scenario), assertion.path);
  const refusals = matches.flatMap((match) => refusalOf(assertion, match) ?? []);
  if (refusals.length === matches.length) throw refusals[0];
}

/** `parseAssertion` for one that is about a summary. */
export function parseSummaryAssertion(text: string): Assertion {
  const assertion = parseAssertion(text);
  refuseUncheckable(assertion);
  return assertion;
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

function comparable(summary: Summary, assertion: Assertion, match: Match): number | string | boolean | null {
  const { keys, value } = match;
  const refusal = refusalOf(assertion, match);
  if (refusal) throw refusal;
  if (keys[0] === 'services' && keys[1].startsWith('seconds') && summary.services.count === 0) return null;
  return typeof value === 'number' || typeof value === 'string' || typeof value === 'boolean' ? value : null;
}

/** Why the assertion's target cannot be compared to what its path leads to. */
function refusalOf(assertion: Assertion, { keys, value }: Match): ValueError | undefined {
  const refusal = (reason: string) => new ValueError(`'${assertion.text}': ${formatPath(keys)} ${reason}`);
  if (typeof value === 'string' || typeof value === 'boolean')
    return assertion.unit === 'word' ? undefined : refusal('is not a number: compare it to a word with == or !=');
  if (value !== null && typeof value !== 'number') {
    const part = Array.isArray(value) ? 'length' : Object.keys(Object(value)).find((key) => key !== 'count');
    return refusal(`is not one figure: name a part of it, such as ${formatPath([...keys, part ?? ANY_KEY])}`);
  }
  const unit = unitOf(keys);
  if (assertion.unit === 'number' || assertion.unit === unit) return undefined;
  return refusal(`is a ${unit === 'percentage' ? 'share' : unit}: compare it to a ${unit}`);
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
  if (keys[0] === 'services' && keys[1]?.startsWith('seconds')) {
    if (neverUp > 0) return `${counted(neverUp, 'service')} never came up`;
    return Object.keys(summary.by.service)
      .map((name) => serviceMisses(summary, name, keys[1]))
      .find(Boolean);
  }
  const reason = jobsMiss(summary, keys);
  if (reason || keys[0] !== 'schedulingWait' || keys[1] === 'count' || summary.neverScheduled === 0) return reason;
  return `${counted(summary.neverScheduled, 'pod')} can never be scheduled`;
}

function groupMisses(summary: Summary, [, by, name, ...rest]: readonly string[], isEvery: boolean): string | undefined {
  if (by === 'service') return rest[0]?.startsWith('seconds') ? serviceMisses(summary, name, rest[0]) : undefined;
  // A job whose LocalQueue is missing is in no ClusterQueue, yet "every queue" must not pass over it.
  if (isEvery) return jobsMiss(summary, rest);
  const { service: _, ...groupings } = summary.by;
  const group = new Map(Object.entries(groupings)).get(by)?.[name];
  return group && jobsMiss(group, rest);
}

/** Without `until`, the end of the run stops the clock of an outage that would go on. */
function serviceMisses({ by, endedBecause }: Summary, name: string, figure: string): string | undefined {
  const service = by.service[name];
  if (service.minReady === null) return `${plain(name)} never came up`;
  if (endedBecause === 'until' || endedBecause === 'hopeless' || !endsShort(service, figure)) return undefined;
  return `${plain(name)} does not recover: ${service.ready} of ${service.desired} pods are ready at the end`;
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
