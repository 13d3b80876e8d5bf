import type { Argv } from 'yargs';
import type { Inspection } from '../reports/objects/inspection.ts';
import { listed, plain } from '../reports/text.ts';
import { InputError } from '../scenarios/input-error.ts';
import { parseFieldSelector, parseSelector } from '../scenarios/kubectl/selector.ts';
import { kindsAndNames, resourceOf } from '../scenarios/kubectl/targets.ts';
import { loadScenario } from '../scenarios/load.ts';
import { suggest } from '../scenarios/nearest-name.ts';
import type { Components } from '../sim/components.ts';
import { qualifiedPlural } from '../sim/model/api-resources.ts';
import { formatDuration, parseDuration } from '../sim/model/duration.ts';
import type { Scenario } from '../sim/model/scenario.ts';
import type { Target } from '../sim/model/steps.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';
import { Simulation } from '../sim/simulation.ts';
import { loadPlugins } from '../studies/plugins.ts';
import { buildOptionsOf, pathsOf, printWarnings, scenarioFlags, single } from './scenario-flags.ts';

// What `get` and `describe` share.

export function inspectFlags(parser: Argv) {
  const describe = 'KIND, KIND NAME..., KIND,KIND or KIND/NAME...';
  return scenarioFlags(parser.positional('objects', { type: 'string', array: true, describe })).options({
    at: single('at', 'The time to show, such as 10m [default: the end of the run]', parseDuration),
    'all-namespaces': { type: 'boolean', alias: 'A', describe: 'Look in every namespace' },
    selector: {
      ...single('selector', 'Only objects with these labels, as in app=web,tier!=db', parseSelector),
      alias: 'l',
    },
    cluster: single('cluster', 'A MultiKueue worker [default: the manager]', String),
  });
}

type InspectArguments = Awaited<ReturnType<typeof inspectFlags>['argv']>;

export function targetsOf(args: InspectArguments, fieldSelector?: string): Target[] {
  const { objects = [], selector, allNamespaces } = args;
  if (objects.length === 0)
    throw new InputError({ message: 'no kind is named', remedy: 'add one, as in: pods, or node NAME' });
  const file = objects.find((word) => /\.(?:ya?ml|json)(?:\.gz)?$/.test(word)) ?? 'FILE';
  if (pathsOf(args).length === 0) throw new InputError({ message: 'no input', remedy: `write -f ${file}` });
  return kindsAndNames(objects).map(([type, name]) => {
    const { kind, namespaced } = resourceOf(type);
    if (name !== undefined && selector)
      throw new InputError({ message: `"${name}" is given beside a selector`, remedy: 'keep one' });
    const namespace = namespaced && !allNamespaces ? (args.namespace ?? 'default') : undefined;
    return { kind, namespace, name, selector, fields: fieldSelector ? parseFieldSelector(fieldSelector, kind) : [] };
  });
}

interface Loaded {
  scenario: Scenario;
  plugins: SchedulerPlugin[];
}

export async function load(args: InspectArguments): Promise<Loaded> {
  const options = buildOptionsOf(args);
  const plugins = await loadPlugins(args.plugin);
  // The time asked for is also an end to sources that have none.
  const until = args.at === undefined ? options.until : formatDuration(args.at);
  const scenario = await loadScenario(pathsOf(args), { ...options, until, plugins });
  printWarnings([...scenario.warnings, ...scenario.ignored.map((name) => `${name} is not simulated, and was ignored`)]);
  return { scenario, plugins };
}

/** Runs the scenario to the time asked for, under the eyes of the watcher that `attach` makes. */
export function runAndWatch<Watcher>(
  { scenario, plugins }: Loaded,
  args: InspectArguments,
  attach: (components: Components) => Watcher,
): Watcher {
  const simulation = new Simulation(scenario, { plugins });
  const watcher = attach(componentsOf(simulation, args.cluster ?? ''));
  if (args.at === undefined) simulation.run();
  else simulation.runTo(args.at);
  return watcher;
}

export function printWarningsOf({ cluster }: Components): void {
  cluster.watch({ warned: (message) => printWarnings([message]) });
}

function componentsOf({ allComponents }: Simulation, name: string): Components {
  const names = allComponents.map(({ cluster }) => cluster.spec.clusterName);
  if (names.includes(name)) return allComponents[names.indexOf(name)];
  const remedy = suggest(name, names.slice(1)) ?? 'the Scenario lists no workers under clusters';
  throw new InputError({ file: '--cluster', message: `there is no cluster "${name}"`, remedy });
}

/** kubectl's words for an empty answer. */
export function reportNothingFound(targets: Target[], inspection: Inspection): void {
  const namespace = targets.find((target) => target.namespace)?.namespace;
  const elsewhere = targets.flatMap(({ kind }) => inspection.subjects(kind).map((subject) => subject.namespace));
  const namespaces = [...new Set(elsewhere)].filter((name) => name !== namespace).sort();
  const hint = namespaces.length > 0 ? ` There are some in ${listed(namespaces)}: use -n or -A.` : '';
  process.stderr.write(
    `${plain(namespace ? `No resources found in ${namespace} namespace.${hint}` : 'No resources found')}\n`,
  );
}

export function notFound({ kind, name = '' }: Target, inspection: Inspection): InputError {
  const others = inspection.subjects(kind);
  const elsewhere = others.find((other) => other.name === name);
  // Generated names are longer than what people remember of them.
  const names = others.map((other) => other.name);
  const longer = names.find((other) => other.startsWith(`${name}-`) || other.includes(`-${name}-`));
  const remedy = elsewhere
    ? `there is one in the namespace ${elsewhere.namespace}: use -n ${elsewhere.namespace}`
    : (suggest(longer ?? name, longer ? [longer] : names) ?? 'there are none; try another time with --at');
  const now = formatDuration(inspection.cluster.engine.now);
  return new InputError({ message: `${qualifiedPlural(kind)} "${name}" not found at ${now}`, remedy });
}
