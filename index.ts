export { type Assertion, checkAssertions, parseAssertion, type Verdict } from './reports/assertions.ts';
export { renderMarkdown } from './reports/markdown.ts';
export { ResultsError } from './reports/results-folder.ts';
export { readSummary } from './reports/saved-summary.ts';
export type { Estimate } from './reports/studies/estimate.ts';
export type {
  ComparedScenario,
  Comparison,
  Difference,
  Fit,
  FittedWork,
  Plan,
  Sweep,
  SweepPoint,
  SweepRun,
  Trial,
} from './reports/studies/results.ts';
export type {
  DrainSummary,
  Finding,
  GroupSummary,
  JobCounts,
  PodCounts,
  ServiceSummary,
  Statistics,
  Summary,
} from './reports/summary.ts';
export { renderTerminal, type Screen } from './reports/terminal.ts';
export {
  type BuildOptions,
  buildScenario,
  InputError,
  type Inputs,
  inputsOf,
  loadScenario,
  type Problem,
  parseScenario,
  readInputs,
} from './scenarios/load.ts';
export { type Validation, validate } from './scenarios/validate.ts';
export type { Observer } from './sim/cluster/events.ts';
export type { Scenario } from './sim/model/scenario.ts';
export { ValueError } from './sim/model/value-error.ts';
export type { NodeView, PodSpecView, PodView, SchedulerPlugin } from './sim/scheduler/custom-plugin.ts';
export { Simulation, type SimulationOptions } from './sim/simulation.ts';
export { type Contender, compare } from './studies/compare.ts';
export { type FitOptions, fit } from './studies/fit/fit.ts';
export { type PlanOptions, plan } from './studies/plan/plan.ts';
export { loadPlugins } from './studies/plugins.ts';
export { type RunOptions, type RunProgress, run, type SummarizeOptions, summarize } from './studies/run.ts';
export type { StudyOptions, StudyProgress } from './studies/runner.ts';
export { type SweepOptions, sweep } from './studies/sweep/sweep.ts';
