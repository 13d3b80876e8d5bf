import TinyQueue from 'tinyqueue';
import type { JobSpec, RecordedJobStatus } from '../../model/batch.ts';
import { failure, type Verdict } from './batch-controller.ts';
import { failureBackoff } from './failure-backoff.ts';
import { Indexes, parseRanges } from './indexes.ts';
import type { FailureAction } from './pod-failure-policy.ts';

interface SuccessRule {
  ranges: [number, number][] | undefined;
  missing: number;
}

/** An Indexed Job's indexes, with the policies that go by index. */
export class IndexedProgress extends Indexes {
  readonly #spec: JobSpec;
  readonly #rules: SuccessRule[];
  readonly #failures = new Map<number, { counted: number; all: number }>();
  /** Indexes that wait out a backoff of their own, and keep their place meanwhile. */
  readonly #cooling = new TinyQueue<{ index: number; until: number; isCounted: boolean }>(
    [],
    (a, b) => a.until - b.until,
  );

  constructor(spec: JobSpec, recorded: RecordedJobStatus | undefined) {
    super();
    this.#spec = spec;
    this.#rules = (spec.successPolicy?.rules ?? []).map(({ succeededIndexes, succeededCount }) => {
      const ranges = succeededIndexes === undefined ? undefined : parseRanges(succeededIndexes);
      return {
        ranges,
        missing: succeededCount ?? ranges?.reduce((sum, [first, last]) => sum + last - first + 1, 0) ?? Infinity,
      };
    });
    for (const [first, last] of parseRanges(recorded?.completedIndexes))
      for (let index = first; index <= last; index++) this.succeed(index);
    for (const [first, last] of parseRanges(recorded?.failedIndexes))
      for (let index = first; index <= last; index++) this.failed.add(index);
  }

  get coolingCount(): number {
    return this.#cooling.length;
  }

  /** The API shows an index's failed pod only once it has been replaced. */
  get unshownFailures(): number {
    return this.#cooling.data.filter(({ isCounted }) => isCounted).length;
  }

  succeed(index: number): void {
    if (this.succeeded.has(index)) return;
    this.succeeded.add(index);
    this.vacate(index);
    for (const rule of this.#rules)
      if (!rule.ranges || rule.ranges.some(([first, last]) => first <= index && index <= last)) rule.missing--;
  }

  /** Tells whether the index now waits out a backoff of its own. */
  fail(index: number, action: FailureAction, now: number): boolean {
    const limit = this.#spec.backoffLimitPerIndex;
    if (limit === undefined) {
      this.vacate(index);
      return false;
    }
    const failures = this.#failures.get(index) ?? { counted: 0, all: 0 };
    this.#failures.set(index, failures);
    failures.all++;
    if (action !== 'Ignore') failures.counted++;
    if (action === 'FailIndex' || failures.counted > limit) this.failed.add(index);
    else this.#cooling.push({ index, until: now + failureBackoff(failures.all), isCounted: action !== 'Ignore' });
    return !this.failed.has(index);
  }

  /** Frees the indexes whose backoff is over, and returns when the next one is. */
  thaw(now: number): number {
    const cooling = this.#cooling;
    for (; cooling.length > 0 && cooling.data[0].until <= now; cooling.pop()) this.vacate(cooling.data[0].index);
    return cooling.peek()?.until ?? Infinity;
  }

  judge(completions: number): Verdict | undefined {
    const failed = this.failed.size;
    if (failed > (this.#spec.maxFailedIndexes ?? Infinity))
      return failure('MaxFailedIndexesExceeded', 'Job has exceeded the specified maximal number of failed indexes');
    if (failed > 0 && failed + this.succeeded.size >= completions)
      return failure('FailedIndexes', 'Job has failed indexes');
    const met = this.#rules.findIndex(({ missing }) => missing <= 0);
    if (met < 0) return undefined;
    return { outcome: 'succeeded', reason: 'SuccessPolicy', message: `Matched rules at index ${met}` };
  }
}
