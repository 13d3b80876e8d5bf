import { LIMITS } from '../limits.ts';
import { isDumped, isRecord, type RawObject, textAt } from './document.ts';

/** An object that passes one of the limits on nesting and size. */
export class OversizeError extends Error {}

/** Never kept: these hold secrets, or are bulk that scheduling does not read. */
const DROPPED = new Set(['env', 'envFrom', 'runtimeEnvYAML', 'managedFields', 'openAPIV3Schema']);

/** Also left out of dumped objects, which are not checked for misspellings and come in great numbers. */
const DROPPED_FROM_DUMPS = new Set([
  ...DROPPED,
  ...['volumeMounts', 'livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle', 'securityContext'],
  ...['terminationMessagePath', 'terminationMessagePolicy', 'imagePullPolicy', 'imagePullSecrets', 'dnsPolicy'],
  ...['containerStatuses', 'initContainerStatuses', 'ephemeralContainerStatuses', 'ephemeralContainers'],
  ...['projected', 'configMap', 'secret', 'downwardAPI', 'hostIPs', 'podIPs', 'resourceVersion', 'selfLink'],
]);

/** Maps whose keys are the user's own, so that a label called `env` stays. */
const FREE_KEYS = new Set([
  'labels',
  'annotations',
  'matchLabels',
  'nodeSelector',
  'nodeLabels',
  'selector',
  'clusters',
]);

/** Deployment tools copy whole manifests, `env` included, into annotations of their own. */
const KEPT_ANNOTATION = /^(?:kubecast|[^/]*(?:kubernetes\.io|k8s\.io|kubeflow\.org|ray\.io))\//;
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

const KUEUE_CONFIGURATION = /apiVersion\W{1,9}config\.kueue\.x-k8s\.io\//;
export const PRIORITY_EXPANDER = 'cluster-autoscaler-priority-expander';

/**
 * A copy of an object with only what scheduling can need. Null fields go, as Kubernetes treats them as absent, and
 * aliases are expanded, so that the copy is a tree.
 */
export function slim(object: RawObject): RawObject {
  const dumped = isDumped(object);
  const dropped = dumped ? DROPPED_FROM_DUMPS : DROPPED;
  let budget = LIMITS.values;

  function copy(value: unknown, name: string, depth: number): unknown {
    if (--budget < 0) throw new OversizeError(`more than ${LIMITS.values} values, with its aliases expanded`);
    if (depth > LIMITS.nesting) throw new OversizeError(`nested more than ${LIMITS.nesting} deep, or inside itself`);
    if (Array.isArray(value)) return value.map((item) => copy(item, '', depth + 1));
    return isRecord(value) ? copyFields(value, name, depth) : value;
  }

  function copyFields(fields: RawObject, name: string, depth: number): RawObject {
    const result: RawObject = {};
    const free = FREE_KEYS.has(name);
    for (const key of Object.keys(fields)) {
      const value = fields[key];
      if (value === null || key === '__proto__' || (!free && dropped.has(key))) continue;
      if (name === 'annotations' && (key === LAST_APPLIED || (dumped && !KEPT_ANNOTATION.test(key)))) continue;
      result[key] = copy(value, key, depth + 1);
    }
    return result;
  }

  return copyFields(withoutData(object), '', 0);
}

function withoutData(object: RawObject): RawObject {
  const { apiVersion, kind, metadata, data } = object;
  if (kind === 'Secret') return { apiVersion, kind, metadata: { name: textAt(metadata, 'name') } };
  if (kind !== 'ConfigMap' || textAt(metadata, 'name') === PRIORITY_EXPANDER) return object;
  const kept = Object.entries(isRecord(data) ? data : {}).filter(
    ([, text]) => typeof text === 'string' && KUEUE_CONFIGURATION.test(text),
  );
  return { apiVersion, kind, metadata, data: Object.fromEntries(kept) };
}
