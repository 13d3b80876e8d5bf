import { adviseOnPlacement } from './advice/placement.ts';
import { type BuildOptions, build } from './build.ts';
import type { Problem } from './input-error.ts';
import type { Inputs } from './inputs.ts';

export interface Validation {
  errors: Problem[];
  /** What is legal but almost surely unmeant, and what is skipped. */
  warnings: Problem[];
}

/** Everything that is wrong with the input, without running it. */
export function validate(inputs: Inputs, options: BuildOptions = {}): Validation {
  const { findings, subjects } = build(inputs, options);
  // A run finds this out for itself, and should not pay for it twice.
  subjects.forEach(adviseOnPlacement);
  return { errors: findings.sortedProblems(), warnings: findings.locatedWarnings() };
}
