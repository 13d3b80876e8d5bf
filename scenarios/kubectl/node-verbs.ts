import { SECOND } from '../../sim/model/duration.ts';
import { isLabelValue, isQualifiedName } from '../../sim/model/names.ts';
import type { Taint } from '../../sim/model/node.ts';
import type { TaintEffect } from '../../sim/model/pod.ts';
import type { Target } from '../../sim/model/steps.ts';
import { suggest } from '../nearest-name.ts';
import type { CommandLine } from './command-line.ts';
import type { KubectlContext, Verb } from './context.ts';
import { KubectlError } from './kubectl-error.ts';
import { parseSelector } from './selector.ts';
import { onlyKinds, SELECTOR_FLAGS, splitChanges, targetsOf } from './targets.ts';

const EFFECTS: readonly TaintEffect[] = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
const TAINT_FORMS = 'KEY=VALUE:EFFECT or KEY:EFFECT, or KEY- to remove one';

function parseTaint(text: string): { key: string; value?: string; effect?: TaintEffect } {
  const [, key = '', value, effectText] = /^([^=:]+)(?:=([^=:]*)(?=:))?(?::([^:]*))?$/.exec(text) ?? [];
  if (!isQualifiedName(key) || !isLabelValue(value ?? ''))
    throw new KubectlError(`"${text}" is not a taint: write ${TAINT_FORMS}`);
  const effect = EFFECTS.find((candidate) => candidate === effectText);
  if (effectText !== undefined && !effect)
    throw new KubectlError(`"${effectText}" is not a taint effect: ${suggest(effectText, EFFECTS)}`);
  return value ? { key, value, effect } : { key, effect };
}

function parseNewTaint(text: string): Taint {
  const { effect, ...rest } = parseTaint(text);
  if (!effect) throw new KubectlError(`"${text}" is not a taint: write ${TAINT_FORMS}`);
  return { ...rest, effect };
}

export const taint: Verb = {
  flags: [...SELECTOR_FLAGS, 'overwrite'],
  parse(line, context) {
    const [objects, changes] = splitChanges(line, /[=:]|-$/, TAINT_FORMS);
    const add = changes.filter((text) => !text.endsWith('-')).map(parseNewTaint);
    const remove = changes.filter((text) => text.endsWith('-')).map((text) => parseTaint(text.slice(0, -1)));
    const twice = add.find(({ key, effect }, index) =>
      [...add.slice(0, index), ...remove].some((other) => other.key === key && (other.effect ?? effect) === effect),
    );
    if (twice) throw new KubectlError(`the taint ${twice.key}:${twice.effect} is changed twice: keep one change`);
    const targets = onlyKinds(targetsOf(objects, line, context), ['Node']);
    return { verb: 'taint', targets, add, remove, overwrite: line.isOn('overwrite') };
  },
};

/** `cordon` and `drain` take bare names, or `node/NAME`. */
function nodesOf(line: CommandLine, context: KubectlContext): Target[] {
  if (line.positionals.length === 0 && !line.text('selector'))
    throw new KubectlError('it names no node: add a name or -l SELECTOR');
  const words = line.positionals.map((word) => (word.includes('/') ? word : `node/${word}`));
  return onlyKinds(targetsOf(words.length > 0 ? words : ['nodes'], line, context), ['Node']);
}

export function cordon(verb: 'cordon' | 'uncordon'): Verb {
  return { flags: ['l,selector='], parse: (line, context) => ({ verb, targets: nodesOf(line, context) }) };
}

export const drain: Verb = {
  flags: [
    'chunk-size=',
    'delete-local-data',
    'skip-wait-for-delete-timeout=',
    'disable-eviction',
    'pod-selector=',
    'grace-period=',
    'timeout=',
    'force',
    'delete-emptydir-data',
    'ignore-daemonsets',
    'l,selector=',
  ],
  parse(line, context) {
    const gracePeriod = line.count('grace-period');
    return {
      verb: 'drain',
      targets: nodesOf(line, context),
      force: line.isOn('force'),
      ignoreDaemonSets: line.isOn('ignore-daemonsets'),
      deleteEmptyDirData: line.isOn('delete-emptydir-data') || line.isOn('delete-local-data'),
      disableEviction: line.isOn('disable-eviction'),
      podSelector: parseSelector(line.text('pod-selector') ?? ''),
      gracePeriod: gracePeriod === undefined ? undefined : gracePeriod * SECOND,
      timeout: line.duration('timeout') || Infinity,
      skipWaitAfter: (line.count('skip-wait-for-delete-timeout') || Infinity) * SECOND,
    };
  },
};

/** The nodes of a `fail` or `recover` step: a name, or a label selector. */
export function parseNodes(text: string): Target {
  const worker = /^cluster\/([^=!<>(,/\s]+)$/.exec(text.trim())?.[1];
  if (worker) return { kind: 'MultiKueueCluster', name: worker };
  const name = text.trim().replace(/^nodes?\//, '');
  if (name === '') throw new KubectlError('it names no node: give a name or a label selector');
  return /[=!<>(,/]/.test(name) ? { kind: 'Node', selector: parseSelector(text) } : { kind: 'Node', name };
}
