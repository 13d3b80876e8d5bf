import { findApiResource, qualifiedPlural } from '../../sim/model/api-resources.ts';
import { formatDuration } from '../../sim/model/duration.ts';
import { valueAt } from '../../sim/model/fields.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import { type PatchAction, StepRefusal, type Target } from '../../sim/model/steps.ts';
import { CHECKSUM_ANNOTATION, checksumOf } from '../read/slim.ts';
import { parsePair } from './command-line.ts';
import type { KubectlContext, Verb } from './context.ts';
import { KubectlError } from './kubectl-error.ts';
import { PATCH_TYPES, parsePatch } from './patches.ts';
import { withServerDefaults } from './server-defaults.ts';
import { strategicMerge } from './strategic-merge.ts';
import { FILE_FLAGS, onlyKinds, SELECTOR_FLAGS, splitChanges, targetsOf } from './targets.ts';

/** A patch whose result does not fit its kind's schema. */
export class UndecodablePatch extends StepRefusal {}

const TEMPLATE = ['spec', 'template'];
const ROLLING_KINDS = ['Deployment', 'StatefulSet', 'DaemonSet'];
const POD_SPEC_KINDS = [...ROLLING_KINDS, 'ReplicaSet', 'Job', 'CronJob', 'Pod'];

function mergeAt(live: unknown, path: readonly string[], part: object): unknown {
  return strategicMerge(
    live,
    path.reduceRight((inner, key) => ({ [key]: inner }), part),
  );
}

function annotateTemplate(live: unknown, key: string, value: string): unknown {
  return mergeAt(live, TEMPLATE, { metadata: { annotations: { [key]: value } } });
}

function decodePatched(changed: unknown, context: KubectlContext): Manifest {
  try {
    return context.decode(changed);
  } catch (error) {
    throw new UndecodablePatch(error instanceof Error ? error.message : String(error));
  }
}

type Change = (live: Manifest, now: number) => unknown;

function patchAction(targets: Target[], context: KubectlContext, change: Change): PatchAction {
  return { verb: 'patch', targets, patch: (live, now) => decodePatched(change(live, now), context) };
}

function isCustomResource({ kind }: Target): boolean {
  return /\.(x-k8s\.io|org)$|^ray\.io$/.test(findApiResource(kind)?.group ?? '');
}

export const patch: Verb = {
  flags: [...FILE_FLAGS, 'type=', 'p,patch='],
  parse(line, context) {
    const type = line.choice('type', PATCH_TYPES);
    const text = line.required('patch');
    const { change, changesEnv } = parsePatch(text, type);
    const targets = targetsOf(line.positionals, line, context);
    return patchAction(targets, context, (live) => {
      if (type === 'strategic' && isCustomResource(live))
        throw new StepRefusal(`${qualifiedPlural(live.kind)} take no strategic merge patch: add --type=merge`);
      const changed = change(withServerDefaults(live));
      const rolls = changesEnv && ROLLING_KINDS.includes(live.kind);
      return rolls ? annotateTemplate(changed, CHECKSUM_ANNOTATION, checksumOf(text)) : changed;
    });
  },
};

function podSpecPath(kind: string): string[] {
  if (kind === 'Pod') return ['spec'];
  return [...(kind === 'CronJob' ? ['spec', 'jobTemplate'] : []), ...TEMPLATE, 'spec'];
}

/** Merges `change` into the init containers and containers whose name is `pattern`, where `*` is any text. */
function changeContainers(live: unknown, kind: string, pattern: string, change: object): unknown {
  const path = podSpecPath(kind);
  const lists = ['initContainers', 'containers'].flatMap((field) => {
    const containers = valueAt(live, ...path, field);
    const names = Array.isArray(containers) ? containers.map((container) => String(valueAt(container, 'name'))) : [];
    const chosen = names.filter((name) => matchesWildcard(name, pattern));
    return chosen.length > 0 ? [[field, chosen.map((name) => ({ name, ...change }))]] : [];
  });
  if (lists.length === 0) throw new StepRefusal(`unable to find container named "${pattern}"`);
  return mergeAt(live, path, Object.fromEntries(lists));
}

function matchesWildcard(name: string, pattern: string): boolean {
  const [first, ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return name === first;
  let from = first.length;
  for (const part of others) {
    const at = name.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return name.startsWith(first) && name.slice(from).endsWith(last);
}

export const setResources: Verb = {
  flags: [...FILE_FLAGS, ...SELECTOR_FLAGS, 'c,containers=', 'limits=', 'requests='],
  parse(line, context) {
    const stated = ['requests', 'limits'].filter((field) => line.text(field));
    if (stated.length === 0) throw new KubectlError('it changes nothing: add --requests or --limits, like cpu=1');
    const resources = Object.fromEntries(stated.map((field) => [field, line.pairs(field)]));
    const targets = onlyKinds(targetsOf(line.positionals, line, context), POD_SPEC_KINDS);
    const pattern = line.text('containers') ?? '*';
    return patchAction(targets, context, (live) => changeContainers(live, live.kind, pattern, { resources }));
  },
};

export const setImage: Verb = {
  flags: [...FILE_FLAGS, ...SELECTOR_FLAGS],
  parse(line, context) {
    const [objects, changes] = splitChanges(line, /=/, 'CONTAINER=IMAGE');
    const images = changes.map(parsePair);
    const targets = onlyKinds(targetsOf(objects, line, context), POD_SPEC_KINDS);
    return patchAction(targets, context, (live) =>
      images.reduce<unknown>((object, [name, image]) => changeContainers(object, live.kind, name, { image }), live),
    );
  },
};

export const rolloutRestart: Verb = {
  flags: [...FILE_FLAGS, 'l,selector='],
  parse(line, context) {
    const targets = onlyKinds(targetsOf(line.positionals, line, context, true), ROLLING_KINDS);
    return patchAction(targets, context, (live, now) => {
      if (valueAt(live, 'spec', 'paused')) throw new StepRefusal("can't restart paused deployment");
      return annotateTemplate(live, 'kubectl.kubernetes.io/restartedAt', formatDuration(now));
    });
  },
};
