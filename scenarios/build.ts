import { parseDuration } from '../sim/model/duration.ts';
import { isFields, valueAt } from '../sim/model/fields.ts';
import type { ClusterSpec, ControlPlaneRates, Scenario } from '../sim/model/scenario.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';
import { adviseOnNodes, adviseOnSchedulers } from './advice/placement.ts';
import { adviseOnQuantities } from './advice/quantities.ts';
import { adviseOnQueues } from './advice/queues.ts';
import { adviseOnSpelling } from './advice/spelling.ts';
import { Subjects } from './advice/subjects.ts';
import { type BuildContext, ClusterBuilder } from './cluster-builder.ts';
import { parseSchedule } from './cron.ts';
import { Decoder, whole } from './decoder.ts';
import { Findings } from './findings.ts';
import { filesNamedAt, Gatherer } from './gather.ts';
import { InputError } from './input-error.ts';
import { type Inputs, isKubecast, keyOf, type ReadOptions } from './inputs.ts';
import { stepChecker } from './kubectl/check-steps.ts';
import { type Document, textAt } from './read/document.ts';
import { filesAt } from './read/files.ts';
import { type ScenarioSpec, scenario as scenarioSchema } from './schemas/kubecast.ts';
import { applySetting } from './settings.ts';
import { snapshotOf } from './snapshot.ts';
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

const scenarioIn = (documents: readonly Document[]) => documents.find((one) => isKubecast(one, 'Scenario'));

/** Each cluster's documents after overlays and `--set`, by name. The main cluster is first, and its name is empty. */
function gatherClusters(inputs: Inputs, options: BuildOptions, findings: Findings): Map<string, Document[]> {
  const gatherer = () => new Gatherer(inputs, findings, options.namespace ?? 'default');
  const overlays = (options.overlays ?? []).flatMap(filesAt);
  const overlaid = new Set(overlays.map(keyOf));
  const paths = inputs.paths.filter((file) => !overlaid.has(keyOf(file)));
  const { documents } = gatherer().addFiles(paths).addFiles(overlays, true);
  const clusters = new Map([['', documents]]);
  const scenario = scenarioIn(documents);
  const workers = valueAt(scenario?.value, 'spec', 'clusters');
  if (scenario && isFields(workers))
    for (const name of Object.keys(workers).filter(Boolean))
      clusters.set(name, gatherer().addFiles(filesNamedAt(scenario, ['spec', 'clusters', name], findings)).documents);
  // A path would match nothing in a file that could not be read, which is not the mistake to report.
  if (findings.problems.length === 0)
    for (const assignment of options.set ?? []) applySetting([...clusters.values()].flat(), assignment);
  return clusters;
}

function specOf(documents: readonly Document[], decoder: Decoder): ScenarioSpec | undefined {
  const document = scenarioIn(documents);
  return document && decoder.strictly(scenarioSchema, whole(document))?.spec;
}

interface Built {
  /** It is fit to run only if `findings` has no problems. */
  scenario: Scenario;
  findings: Findings;
  /** Of each cluster. */
  subjects: Subjects[];
}

export function build(inputs: Inputs, options: BuildOptions): Built {
  const findings = new Findings(options.ignoreUnsupported);
  const decoder = new Decoder(findings);
  const gathered = [...gatherClusters(inputs, options, findings)];
  if (findings.problems.length === 0 && [...inputs.files.values()].every((file) => file.documents.length === 0))
    throw new InputError({ message: 'the input holds no objects', remedy: 'check the files, or what is piped in' });
  const [spec] = gathered.map(([, documents]) => specOf(documents, decoder));
  const until = options.until === undefined ? spec?.until : parseDuration(options.until);
  const context = { inputs, decoder, until, namespace: options.namespace ?? 'default', plugins: options.plugins ?? [] };
  const built = gathered.map(([name, documents]) => buildCluster(name, context, documents));
  const [main, ...clusters] = built.map(({ cluster }) => cluster);
  const subjects = built.map((one) => one.subjects);
  const scenario: Scenario = {
    ...main,
    name: textAt(scenarioIn(gathered[0][1])?.value, 'metadata', 'name') ?? 'scenario',
    seed: options.seed ?? spec?.seed ?? 1,
    until,
    warmup: spec?.warmup ?? 0,
    parseSchedule,
    controlPlane: ratesOf(spec?.controlPlane),
    ...snapshotOf(
      subjects.map(({ builder }) => builder),
      spec?.snapshot,
      findings,
    ),
    clusters,
    warnings: findings.warningTexts(),
    ignored: [...findings.ignored].sort(),
  };
  return { scenario, findings, subjects };
}

function buildCluster(
  name: string,
  context: BuildContext,
  documents: readonly Document[],
): { cluster: ClusterSpec; subjects: Subjects } {
  const { findings } = context.decoder;
  const builder = new ClusterBuilder(context, documents);
  const cluster = builder.finish(name);
  const scenario = scenarioIn(documents);
  if (scenario) checkTimeline(scenario, builder.steps, stepChecker(cluster, builder.parts.keys()), findings);
  const subjects = new Subjects(builder);
  adviseOnQuantities(documents, findings);
  adviseOnQueues(subjects);
  adviseOnNodes(subjects);
  adviseOnSchedulers(subjects);
  adviseOnSpelling(subjects);
  return { cluster, subjects };
}

function ratesOf(controlPlane: ScenarioSpec['controlPlane'] = {}): ControlPlaneRates {
  if (controlPlane !== 'instant') return controlPlane;
  return { bindsPerSecond: Infinity, podCreationsPerSecond: Infinity, admissionsPerSecond: Infinity };
}
