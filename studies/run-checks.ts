import { type Assertion, checkAssertions } from '../reports/assertions.ts';
import { lacks } from '../reports/studies/figures.ts';
import type { Summary } from '../reports/summary.ts';

/** Why one run of a study misses the assertions. A queue or resource that only this run lacks is no bad usage. */
export function failuresIn(summary: Summary, assertions: readonly Assertion[]): string[] {
  const absent = assertions.filter(({ path }) => lacks(summary, path));
  const verdicts = checkAssertions(
    summary,
    assertions.filter((assertion) => !absent.includes(assertion)),
  );
  return [
    ...absent.map(({ text }) => `there are no samples for ${text}`),
    ...verdicts.flatMap(({ passed, message }) => (passed ? [] : message)),
  ].map((message) => `${message} (seed ${summary.seed})`);
}

/** Throws for an assertion whose path none of the runs has. */
export function requirePaths(summaries: readonly Summary[], assertions: readonly Assertion[]): void {
  const unknown = assertions.filter(({ path }) => summaries.every((summary) => lacks(summary, path)));
  if (summaries.length > 0) checkAssertions(summaries[0], unknown);
}
