import {
  type Assertion,
  checkAssertions,
  holds,
  parseAssertion,
  refuseUncheckable,
  unfinishedDrains,
  type Verdict,
  whyTargetIsMissed,
} from '../reports/assertions.ts';
import { assertedEstimates, formatEstimate, formatFigure } from '../reports/studies/figures.ts';
import type { ComparedScenario } from '../reports/studies/results.ts';
import { listed } from '../reports/text.ts';
import { ValueError } from '../sim/model/value-error.ts';

/** Each assertion's verdict on each scenario but the first, which is the baseline. Figures are means over the seeds. */
export function judgeComparison(
  [baseline, ...others]: readonly ComparedScenario[],
  assertions: readonly Assertion[],
): Verdict[] {
  if (assertions.length === 0) return [];
  return others.flatMap((scenario) => {
    const drains = scenario.summaries.map(unfinishedDrains).find((verdicts) => verdicts.length > 0) ?? [];
    const verdicts = [...assertions.map((assertion) => judge(baseline, scenario, assertion)), ...drains];
    return verdicts.map((verdict) => ({ ...verdict, message: `${scenario.name}: ${verdict.message}` }));
  });
}

/** Reads an assertion whose path may start with `delta`, and refuses one that no comparison could check. */
export function parseComparison(text: string): Assertion {
  const written = parseAssertion(text);
  refuseUncheckable(withoutDelta(written).assertion);
  return written;
}

function withoutDelta(written: Assertion) {
  const [first, ...rest] = written.path;
  const isDelta = first !== '*' && first.key === 'delta';
  if (isDelta && (rest.length === 0 || written.unit === 'word'))
    throw new ValueError(
      `'${written.text}': follow delta with a figure and compare it to a number, like 'delta.wait.p95 < 10m'`,
    );
  // A percentage of anything is a change relative to the baseline.
  const isRelative = isDelta && written.unit === 'percentage';
  const assertion: Assertion = {
    ...written,
    path: isDelta ? rest : written.path,
    unit: isRelative ? 'number' : written.unit,
  };
  return { assertion, isDelta, isRelative };
}

function judge(baseline: ComparedScenario, scenario: ComparedScenario, written: Assertion): Verdict {
  const verdict = (passed: boolean, message: string) => ({ assertion: written.text, passed, message });
  const { assertion, isDelta, isRelative } = withoutDelta(written);
  const checked = scenario.summaries.map((summary) => checkAssertions(summary, [assertion])[0]);
  if (assertion.unit === 'word') return checked.find(({ passed }) => !passed) ?? checked[0];
  const missed = scenario.summaries.map((summary) => whyTargetIsMissed(summary, assertion)).find(Boolean);
  if (missed) return verdict(false, missed);

  const results = Object.entries(assertedEstimates(scenario.summaries, assertion)).flatMap(([path, own]) => {
    // A tally that neither scenario lists is 0 in both, and a figure that the baseline lacks has no difference.
    const difference = scenario.delta?.[path] ?? (path in scenario.metrics ? undefined : own);
    const estimate = isDelta ? difference : own;
    if (!estimate) return [];
    const before = baseline.metrics[path]?.mean ?? 0;
    const value = isRelative && estimate.mean !== 0 ? estimate.mean / Math.abs(before) : estimate.mean;
    const change = `${estimate.mean < 0 ? 'falls' : 'rises'} by ${formatEstimate(path, estimate).replace(/^-/, '')} from ${formatFigure(path, before)}`;
    const text = !isDelta ? `is ${formatEstimate(path, estimate)}` : estimate.mean === 0 ? 'stays the same' : change;
    return [{ passed: holds(assertion, value), text: `${path} ${text}` }];
  });
  if (results.length === 0) return verdict(false, 'there are no samples');
  const failures = results.filter(({ passed }) => !passed);
  return verdict(failures.length === 0, listed((failures.length > 0 ? failures : results).map(({ text }) => text)));
}
