import { API_RESOURCES, type ApiResource, findApiResource } from '../../sim/model/api-resources.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import type { Target } from '../../sim/model/steps.ts';
import { suggest } from '../nearest-name.ts';
import type { CommandLine } from './command-line.ts';
import type { KubectlContext } from './context.ts';
import { KubectlError } from './kubectl-error.ts';
import { parseFieldSelector, parseSelector } from './selector.ts';

export const FILE_FLAGS = ['f,filename=', 'R,recursive'];
export const SELECTOR_FLAGS = ['l,selector=', 'all'];

/** What `all` stands for. */
const ALL = 'pods,services,daemonsets,deployments,replicasets,statefulsets,cronjobs,jobs';

const UNSTORED_KINDS = ['ConfigMap', 'Secret', 'Event', 'ReplicationController'];

export function filesOf(line: CommandLine): string[] {
  return line.all('filename').flatMap((list) => list.split(','));
}

export function namespaceOf(line: CommandLine, context: KubectlContext): string {
  return line.text('namespace') || context.namespace;
}

export function manifestsOf(line: CommandLine, context: KubectlContext): Manifest[] {
  const stated = line.text('namespace');
  return filesOf(line).flatMap((path) => {
    if (path === '-' || path.includes('://'))
      throw new KubectlError(`-f ${path}: a step reads only local files; save it beside the scenario`);
    const manifests = context.objectsIn(path, namespaceOf(line, context));
    const stray = manifests.find(({ metadata }) => stated && (metadata.namespace ?? stated) !== stated);
    if (stray)
      throw new KubectlError(`${path} has an object in "${stray.metadata.namespace}", not "${stated}": leave out -n`);
    return manifests;
  });
}

export function resourceOf(text: string): ApiResource {
  const resource = findApiResource(text);
  if (resource) return resource;
  const names = API_RESOURCES.flatMap(({ kind, plural }) => [kind.toLowerCase(), plural]);
  throw new KubectlError(`"${text}" is not a kind that is simulated: ${suggest(text, names)}`);
}

/** Reads `KIND NAME...`, `KIND/NAME...`, `KIND,KIND` with `-l`, `--field-selector` or `--all`, and `-f`. */
export function targetsOf(
  words: readonly string[],
  line: CommandLine,
  context: KubectlContext,
  selectsAll = line.isOn('all'),
): Target[] {
  if (filesOf(line).length > 0) {
    if (words.length > 0) throw new KubectlError('both -f and a kind are given: keep one');
    return manifestsOf(line, context).map(({ kind, metadata: { name, namespace } }) => ({ kind, namespace, name }));
  }
  if (words.length === 0) throw new KubectlError('it names no object: add KIND NAME, KIND/NAME or KIND -l SELECTOR');
  const [labels, fields] = [line.text('selector'), line.text('field-selector')];
  const isSelection = Boolean(labels || fields) || line.isOn('all');
  const namespace = line.isOn('all-namespaces') ? undefined : namespaceOf(line, context);
  if (line.isOn('all') && (labels || fields)) throw new KubectlError('both --all and a selector are given: keep one');
  return kindsAndNames(words).map(([type, name]) => {
    const { kind, namespaced } = resourceOf(type);
    if (UNSTORED_KINDS.includes(kind)) throw new KubectlError(`a step on a ${kind} is not simulated: drop the step`);
    const scope = namespaced && namespace ? { kind, namespace } : { kind };
    if (name === undefined) {
      if (!isSelection && !selectsAll) throw new KubectlError(`it names no ${kind}: add a name, -l SELECTOR or --all`);
      return {
        ...scope,
        selector: parseSelector(labels ?? ''),
        fields: fields ? parseFieldSelector(fields, kind) : [],
      };
    }
    if (isSelection) throw new KubectlError(`"${name}" is given beside a selector or --all: keep one`);
    if (namespaced && !namespace) throw new KubectlError(`-A cannot find "${name}" by name: use -n NAMESPACE`);
    return { ...scope, name };
  });
}

export function kindsAndNames(words: readonly string[]): [type: string, name?: string][] {
  if (words.some((word) => word.includes('/')))
    return words.map((word) => {
      const [, type, name] = /^([^/]+)\/([^/]+)$/.exec(word) ?? [];
      if (!type) throw new KubectlError(`"${word}" is not KIND/NAME: write every object in that form, or none`);
      return [type, name];
    });
  const [list, ...names] = words;
  const types = list.split(',').flatMap((type) => (type === 'all' ? ALL.split(',') : type));
  if (names.length === 0) return types.map((type) => [type]);
  return types.flatMap((type) => names.map((name): [string, string] => [type, name]));
}

export function onlyKinds(targets: Target[], kinds: readonly string[]): Target[] {
  const stray = targets.find(({ kind }) => !kinds.includes(kind));
  if (stray) throw new KubectlError(`this does not work on a ${stray.kind}: name a ${kinds.join(' or ')}`);
  return targets;
}

/** Splits the arguments of `label` and its like into the objects and the changes that follow them. */
export function splitChanges(line: CommandLine, marks: RegExp, form: string): [string[], string[]] {
  const first = line.positionals.findIndex((word) => marks.test(word));
  if (first < 0) throw new KubectlError(`it changes nothing: add ${form}`);
  return [line.positionals.slice(0, first), line.positionals.slice(first)];
}
