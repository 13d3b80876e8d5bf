import { parseDuration } from '../sim/model/duration.ts';
import { type ClusterSpec, type ControlPlaneRates, DEFAULT_EPOCH, type Scenario } from '../sim/model/scenario.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';
import { adviseOnSchedulers } from './advice/placement.ts';
import { adviseOnQuantities } from './advice/quantities.ts';
import { adviseOnQueues } from './advice/queues.ts';
import { Subjects } from './advice/subjects.ts';
import { type BuildContext, ClusterBuilder } from './cluster-builder.ts';
import { parseSchedule } from './cron.ts';
import { Decoder, whole } from './decoder.ts';
import { Findings } from './findings.ts';
import { filesNamedAt, Gatherer } from './gather.ts';
import { InputError } from './input-error.ts';
import { type Inputs, isKubecast, keyOf, type ReadOptions } from './inputs.ts';
import { stepChecker } from './kubectl/check-steps.ts';
import { type Document, isRecord, textAt, valueAt } from './read/document.ts';
import { filesAt } from './read/files.ts';
import { SIMULATED_KINDS } from './schemas/kinds.ts';
import { type ScenarioSpec, scenario as scenarioSchema } from './schemas/kubecast.ts';
import { applySetting } from './settings.ts';
import { isOpenEndedJob, timeOfDump } from './snapshot.ts';
import { checkTimeline } from './timeline.ts';

export interface BuildOptions extends ReadOptions {
  /** Changes, each `PATH=VALUE`, made in order after the overlays. Default: none. */
  set?: readonly string[] | undefined;
  /** Default: the Scenario's, or 1. */
  seed?: number | undefined;
  /** A duration such as `24h`, or a number of seconds. Default: the Scenario's. */
  until?: string | number | undefined;
  /** Of objects that name none. Default: `default`. */
  namespace?: string | undefined;
  /** The names to go on without, or `true` for all. Default: none. */
  ignoreUnsupported?: boolean | readonly string[] | undefined;
  /** The custom plugins that the scheduler's configuration may name. Default: none. */
  plugins?: readonly SchedulerPlugin[] | undefined;
}

/** Each cluster's documents after overlays and `--set`, by name. The main cluster is first, and its name is empty. */
export function gatherClusters(inputs: Inputs, options: BuildOptions, findings: Findings): Map<string, Document[]> {
  const gatherer = () => new Gatherer(inputs, findings, options.namespace ?? 'default');
  const overlays = (options.overlays ?? []).flatMap(filesAt);
  const overlaid = new Set(overlays.map(keyOf));
  const paths = inputs.paths.filter((file) => !overlaid.has(keyOf(file)));
  const { documents } = gatherer().addFiles(paths).addFiles(overlays, true);
  const clusters = new Map([['', documents]]);
  const scenario = documents.find((document) => isKubecast(document, 'Scenario'));
  const workers = valueAt(scenario?.value, 'spec', 'clusters');
  if (scenario && isRecord(workers))
    for (const name of Object.keys(workers).filter(Boolean))
      clusters.set(name, gatherer().addFiles(filesNamedAt(scenario, ['spec', 'clusters', name], findings)).documents);
  // A path would match nothing in a file that could not be read, which is not the mistake to report.
  if (findings.problems.length === 0)
    for (const assignment of options.set ?? []) applySetting([...clusters.values()].flat(), assignment);
  return clusters;
}

interface Settings {
  document: Document;
  spec: ScenarioSpec;
}

function settingsIn(documents: readonly Document[], decoder: Decoder): Settings | undefined {
  const document = documents.find((one) => isKubecast(one, 'Scenario'));
  const spec = document && decoder.strictly(scenarioSchema, whole(document))?.spec;
  return spec && { document, spec };
}

/** The scenario, which is only fit to run if `findings` has no problems. */
export function build(
  inputs: Inputs,
  options: BuildOptions,
): { scenario: Scenario; findings: Findings; subjects: Subjects[] } {
  const findings = new Findings(options.ignoreUnsupported);
  const decoder = new Decoder(findings);
  const [[, documents], ...workers] = gatherClusters(inputs, options, findings);
  const errors = findings.problems.length;
  const settings = settingsIn(documents, decoder);
  const until = options.until === undefined ? settings?.spec.until : parseDuration(options.until);
  const context: BuildContext = {
    inputs,
    decoder,
    namespace: options.namespace ?? 'default',
    // A Scenario with errors may well have an end, so its sources are not also called endless.
    until: findings.problems.length > errors ? 0 : until,
    plugins: options.plugins ?? [],
  };
  const main = buildCluster('', context, documents, settings);
  const clusters = workers.map(([name, own]) => buildCluster(name, context, own, settingsIn(own, decoder)));
  if (findings.problems.length === 0 && [...inputs.files.values()].every((file) => file.documents.length === 0))
    throw new InputError({
      message: 'the input holds no objects',
      remedy: 'check the files, or the command that is piped in',
    });
  const scenario: Scenario = {
    ...main.spec,
    name: textAt(settings?.document.value, 'metadata', 'name') ?? 'scenario',
    seed: options.seed ?? settings?.spec.seed ?? 1,
    until,
    warmup: settings?.spec.warmup ?? 0,
    parseSchedule,
    controlPlane: ratesOf(settings?.spec.controlPlane),
    ...snapshotOf(
      [main, ...clusters].map(({ builder }) => builder),
      settings,
      findings,
    ),
    clusters: clusters.map(({ spec }) => spec),
    warnings: findings.warningTexts(),
    ignored: [...findings.ignored],
  };
  return { scenario, findings, subjects: [main, ...clusters].map(({ subjects }) => subjects) };
}

function buildCluster(
  name: string,
  context: BuildContext,
  documents: readonly Document[],
  settings: Settings | undefined,
): { builder: ClusterBuilder; spec: ClusterSpec; subjects: Subjects } {
  const builder = new ClusterBuilder(context, documents);
  if (settings) builder.addTimeline(settings.document, settings.spec);
  const spec = builder.finish(name);
  if (settings)
    checkTimeline(settings.document, builder.steps, stepChecker(spec, builder.parts.keys()), context.decoder.findings);
  const subjects = new Subjects(builder);
  adviseOnQuantities(documents, context.decoder.findings);
  adviseOnQueues(subjects);
  adviseOnSchedulers(subjects);
  return { builder, spec, subjects };
}

function ratesOf(controlPlane: ScenarioSpec['controlPlane'] = {}): ControlPlaneRates {
  if (controlPlane !== 'instant') return controlPlane;
  return { bindsPerSecond: Infinity, podCreationsPerSecond: Infinity, admissionsPerSecond: Infinity };
}

function snapshotOf(
  builders: ClusterBuilder[],
  settings: Settings | undefined,
  findings: Findings,
): Pick<Scenario, 'epoch' | 'snapshot'> {
  const dumped = builders.flatMap(({ parts }) => [...parts].filter(([{ metadata }]) => metadata.creationTimestamp));
  if (dumped.length === 0) return { epoch: DEFAULT_EPOCH };
  const snapshot = settings?.spec.snapshot ?? { jobs: 'keep' };
  const isUndecided =
    snapshot.jobs === 'keep' && !snapshot.remaining && builders.some(({ sources }) => sources.length > 0);
  const open = isUndecided && dumped.find(([one]) => SIMULATED_KINDS.get(one.kind)?.isWork && isOpenEndedJob(one));
  if (open)
    findings.error(open[1].document, {
      message: "the dump's jobs, such as this one, have no known duration, so new work would wait behind them for ever",
      remedy: 'in a Scenario, set spec.snapshot to {jobs: drop}, or to {jobs: keep, remaining: exponential(4h)}',
    });
  return { epoch: timeOfDump(dumped.map(([manifest]) => manifest)) ?? DEFAULT_EPOCH, snapshot };
}
