import { SECOND } from '../../sim/model/duration.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import { isLabelValue, isQualifiedName } from '../../sim/model/names.ts';
import type { DeleteAction } from '../../sim/model/steps.ts';
import { type CommandLine, parsePair } from './command-line.ts';
import type { KubectlContext, Verb } from './context.ts';
import { KubectlError } from './kubectl-error.ts';
import { mergeApplied } from './strategic-merge.ts';
import { FILE_FLAGS, filesOf, manifestsOf, onlyKinds, SELECTOR_FLAGS, splitChanges, targetsOf } from './targets.ts';

const LISTING_FLAGS = [...FILE_FLAGS, 'field-selector=', 'A,all-namespaces', ...SELECTOR_FLAGS];

export const label: Verb = {
  flags: [...LISTING_FLAGS, 'overwrite'],
  parse(line, context) {
    const [objects, changes] = splitChanges(line, /=|-$/, 'KEY=VALUE, or KEY- to remove a label');
    const isRemoval = (text: string) => text.endsWith('-') && !text.includes('=');
    const remove = changes.filter(isRemoval).map((text) => text.slice(0, -1));
    const pairs = changes.filter((text) => !isRemoval(text)).map(parsePair);
    for (const [key, value] of pairs) {
      if (!isQualifiedName(key) || !isLabelValue(value))
        throw new KubectlError(`"${key}=${value}" is not a label: use at most 63 letters, digits, "-", "_" and "."`);
      if (remove.includes(key)) throw new KubectlError(`the label ${key} is both set and removed: keep one change`);
    }
    const targets = targetsOf(objects, line, context);
    return { verb: 'label', targets, set: Object.fromEntries(pairs), remove, overwrite: line.isOn('overwrite') };
  },
};

export const scale: Verb = {
  flags: [...FILE_FLAGS, 'timeout=', ...SELECTOR_FLAGS, 'current-replicas=', 'replicas='],
  parse(line, context) {
    const replicas = line.count('replicas');
    if (replicas === undefined) throw new KubectlError('--replicas is missing or negative: add --replicas=COUNT');
    const scalable = ['Deployment', 'ReplicaSet', 'StatefulSet', 'LeaderWorkerSet'];
    const targets = onlyKinds(targetsOf(line.positionals, line, context), scalable);
    return { verb: 'scale', targets, replicas, currentReplicas: line.count('current-replicas') };
  },
};

/** kubectl deletes at once only with `--force`; a bare `--grace-period=0` means 1. */
function gracePeriodOf(line: CommandLine): number | undefined {
  const stated = line.count('grace-period');
  if (line.isOn('now') && stated !== undefined) throw new KubectlError('both --now and --grace-period: keep one');
  if (line.isOn('now')) return SECOND;
  if (stated) return stated * SECOND;
  if (line.isOn('force')) return 0;
  return stated === 0 ? SECOND : undefined;
}

function cascadeOf(line: CommandLine): DeleteAction['cascade'] {
  const cascade = line.choice('cascade', ['background', 'foreground', 'orphan', 'true', 'false']);
  return cascade === 'true' ? 'background' : cascade === 'false' ? 'orphan' : cascade;
}

export const deletion: Verb = {
  flags: ['timeout=', 'wait', 'now', 'ignore-not-found', 'cascade', 'force', 'grace-period=', ...LISTING_FLAGS],
  parse: (line, context) => ({
    verb: 'delete',
    targets: targetsOf(line.positionals, line, context),
    cascade: cascadeOf(line),
    gracePeriod: gracePeriodOf(line),
    ignoreNotFound: line.isOn('ignore-not-found'),
  }),
};

function manifestsToSubmit(line: CommandLine, context: KubectlContext): Manifest[] {
  if (filesOf(line).length === 0 || line.positionals.length > 0)
    throw new KubectlError('only the form with -f is simulated: put the objects in a file and write -f FILE');
  return manifestsOf(line, context);
}

export const create: Verb = {
  flags: FILE_FLAGS,
  parse: (line, context) => ({ verb: 'create', manifests: manifestsToSubmit(line, context) }),
};

export const apply: Verb = {
  flags: ['timeout=', 'wait', 'overwrite', 'server-side', 'force-conflicts', ...FILE_FLAGS],
  parse: (line, context) => ({ verb: 'apply', manifests: manifestsToSubmit(line, context), merge: mergeApplied }),
};
